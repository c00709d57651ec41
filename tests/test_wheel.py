import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

OPEN_THE_TABLE = """
import pathlib, app, assets
from app.ui.launch import show_window
from app.ui.application import make_application
from config.folders import Realm, choose_realm
assert pathlib.Path.cwd() in pathlib.Path(assets.__file__).resolve().parents
choose_realm(Realm.SIMULATED)
application, window = make_application(), show_window(None)
assert not window.grab().isNull()
window.close()
"""


def test_the_wheel_has_every_asset_and_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (path,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(tmp_path / "site")
    for asset in (path for path in (ROOT / "assets").rglob("*.*") if path.suffix != ".pyc"):
        assert (tmp_path / "site" / asset.relative_to(ROOT)).is_file()
    done = subprocess.run([sys.executable, "-c", OPEN_THE_TABLE], cwd=tmp_path / "site", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
