import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from app.events import Mode
from app.simulation.sample_class import add_sample_class
from app.simulation.script import play_script
from app.station import Station
from assets.catalogue import Catalogue
from assets.words import use_language
from config.folders import Realm
from scripts.servers import MOSQUITTO, POSTGRES, Mosquitto, Postgres

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"

SHARED = Path(__file__).parents[2] / "shared"

# Order rules, repeated parts, both sides, and a step that places nothing.
PUMP = """
format = 1
id = "pump"
name = "pump"
revision = 1
base = { name = "housing", size_mm = [160, 100, 20], colour = "#7a8794" }

[parts]
gasket = { name = "gasket", size_mm = [60, 60, 2], colour = "#d9534f" }
cover = { name = "cover", size_mm = [64, 64, 6] }
screw = { name = "screw", size_mm = [12, 12, 8], colour = "#e2b24f" }
plate = { name = "name plate", size_mm = [50, 20, 1] }

[[steps]]
id = "gasket"
name = "groove"
part = "gasket"
at_mm = [0, 0, 10]

[[steps]]
id = "cover"
name = "opening"
part = "cover"
at_mm = [0, 0, 12]
after = ["gasket"]

[[steps]]
id = "left"
name = "left hole"
part = "screw"
at_mm = [-55, 0, 10]
after = ["cover"]

[[steps]]
id = "right"
name = "right hole"
part = "screw"
at_mm = [55, 0, 10]
after = ["cover"]

[[steps]]
id = "tighten"
name = "tighten both screws"
at_mm = [55, 0, 18]
after = ["left", "right"]

[[steps]]
id = "plate"
name = "recess"
part = "plate"
side = "front"
at_mm = [0, 0, 10]
"""


@pytest.fixture(scope="session")
def _common(tmp_path_factory):
    """Test processes that run side by side share this folder, so that what is slow to make is made once."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, _common, monkeypatch):
    monkeypatch.setenv("TABLECOACH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TABLECOACH_CACHE", str(_common / "cache"))


@pytest.fixture(autouse=True)
def _no_discovery(monkeypatch):
    """mDNS is tested only in processes that have a network namespace of their own."""
    monkeypatch.setattr("hardware.services.discovery.Zeroconf", lambda: pytest.fail("a test would have sent mDNS"))


@pytest.fixture
def classroom(data, _common):
    """The data folder, with the simulated class in it."""
    with FileLock(_common / "class.lock"):
        if not (folder := _common / "class").exists():
            add_sample_class(folder)
    shutil.copy(folder / "records.db", data)
    return data


@pytest.fixture
def data(tmp_path):
    """A data folder for a silent table, with the pump installed beside the built-in product."""
    folder = tmp_path / "data"
    (folder / "products" / "pump").mkdir(parents=True)
    (folder / "products" / "pump" / "product.toml").write_text(PUMP, encoding="utf-8")
    (folder / "settings.toml").write_text("[speech]\nenabled = false\n", encoding="utf-8")
    return folder


@pytest.fixture
def tablet(data):
    return Catalogue(data).load("tablet")


@pytest.fixture
def pump(data):
    return Catalogue(data).load("pump")


class Run:
    """A headless table, driven by script lines separated by semicolons."""

    def __init__(self, data, **options):
        self.station = Station(data, Realm.SIMULATED, headless=True, **options)
        self.session = self.station.session
        self.session.choose_mode(Mode.GUIDED)

    def __call__(self, lines):
        *_, answer = play_script(self.station, lines.split(";"), "test")
        return answer["advice"], answer["slot"]

    @property
    def guidance(self):
        return self.session.guidance


@pytest.fixture
def open_run(data):
    """Opens the table on `data`, after closing the one that was open there."""
    runs = []

    def open_(**options):
        if runs:
            runs[-1].station.close()
        runs.append(Run(data, **options))
        return runs[-1]

    yield open_
    for run in runs:
        run.station.close()


@pytest.fixture
def run(open_run):
    return open_run()


class Command:
    def __call__(self, *arguments, stdin=""):
        command = [sys.executable, "-m", "app", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", check=False)

    def output(self, *arguments, stdin=""):
        done = self(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments):
        return json.loads(self.output(*arguments, "--json"))

    def error(self, *arguments, stdin=""):
        """The message of a command that must fail as a user's error does."""
        done = self(*arguments, stdin=stdin)
        assert done.returncode != 0
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr


@pytest.fixture
def tablecoach():
    return Command()


@pytest.fixture
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("the recorded data sets are not beside this checkout")
    return SHARED


@pytest.fixture(autouse=True)
def _english():
    use_language("en")


@pytest.fixture(scope="session")
def postgres():
    if not POSTGRES:
        pytest.skip("scripts/setup-services installs PostgreSQL")
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def mosquitto():
    if not MOSQUITTO:
        pytest.skip("scripts/setup-services installs Mosquitto")
    with closing(Mosquitto()) as server:
        yield server
