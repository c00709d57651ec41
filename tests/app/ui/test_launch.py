import json
import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtGui import QGuiApplication

from app.recovery import recover
from app.settings import read_settings
from app.station import Station
from app.ui import layout
from app.ui.launch import show_window
from app.ui.screens import examine_screen
from config.errors import UserError
from config.folders import Realm, home
from scripts.finger import Finger, pause

FAILING_DISK = """
import sqlite3, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from app.ui.launch import open_table
from app.ui.application import make_application
from scripts.finger import Finger, pause

def use():
    (window,) = make_application().topLevelWidgets()
    finger = Finger(window)
    pause(0.2)
    for label in ("Real parts", "Go as a guest", "Skip", "Start"):
        finger.tap(label)
    sqlite3.connect(Path(sys.argv[1], "records.db")).execute("ALTER TABLE events RENAME TO away")
    finger.tap("Next")
    print(window.notice.isVisible(), finger.guidance.state, window.notice.message)
    window.close()

QTimer.singleShot(0, make_application(), use)
open_table(Path(sys.argv[1]), fullscreen=False)
"""


def test_a_failure_to_store_is_shown_on_the_table_and_the_step_stays_open(data):
    done = subprocess.run([sys.executable, "-c", FAILING_DISK, data], capture_output=True, text=True, timeout=60)
    assert done.stdout.startswith(f"True 0 {data / 'records.db'}: no such table"), done.stderr
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


def test_a_table_sized_screen_is_filled_true_to_size(qtbot, data):
    (data / "settings.toml").write_text("screen.width_mm = 1210")
    with closing(show_window(data)) as window:
        qtbot.waitUntil(lambda: window.size() == window.screen().size())
        assert window.isFullScreen()
        assert window.root.width() / window.width() == pytest.approx(layout.TABLE.width() / 1210, abs=0.003)
        assert window.root.geometry().bottom() == pytest.approx(window.height(), abs=2)


def test_a_laptop_gets_a_window(qtbot, data):
    with closing(show_window(data)) as window:
        assert not window.isFullScreen()


def test_another_screen_stands_in_for_one_that_is_unplugged(qtbot, data):
    (data / "settings.toml").write_text("screen = { name = 'HDMI-9', width_mm = 952 }")
    with closing(show_window(data)) as window:
        assert window.true_px_per_mm is None
        assert examine_screen(read_settings(data).screen).advice.startswith("HDMI-9 is not connected.")


UNEXPECTED = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from app.ui.launch import open_table
from app.ui.application import make_application
from scripts.finger import Finger, pause

def use():
    (window,) = make_application().topLevelWidgets()
    finger = Finger(window)
    pause(0.2)
    finger.go("Real parts", "Go as a guest", "Skip", "Start", "Next")
    window.station.session.poll = lambda: 1 / 0
    pause(0.5)
    finger.go("Close", "Resume")
    print(finger.guidance.state)
    window.close()

QTimer.singleShot(0, make_application(), use)
open_table(Path(sys.argv[1]), fullscreen=False)
"""


def test_an_unexpected_error_is_logged_and_the_table_comes_back_with_the_build(data):
    done = subprocess.run([sys.executable, "-c", UNEXPECTED, data], capture_output=True, text=True, timeout=60)
    assert done.stdout == "32\n", done.stderr
    assert (home() / "tablecoach.log").read_text().count("ZeroDivisionError") == 1


@pytest.mark.parametrize("set_in_the_panel", [True, False])
@pytest.mark.parametrize(
    "damage",
    [b"", b"\0" * 300, b"[privacy]\nbadge_on", b"product = 'tablett'", b"variant = 'x'", b"prediction.predictor = 'x'"],
    ids=["empty", "zeros", "cut off", "product", "variant", "predictor"],
)
def test_damaged_settings_give_way_to_the_last_good_ones(open_window, data, damage, set_in_the_panel):
    if set_in_the_panel:
        open_window().window.station.change_settings({"privacy.badge_only": True})
    else:
        (data / "settings.toml").write_text("speech.enabled = false\nprivacy.badge_only = true")
        open_window()
    (data / "settings.toml").write_bytes(damage)
    with pytest.raises(UserError, match=r"settings\.toml"):
        Station(data, Realm.SIMULATED, headless=True)
    assert "last good" in open_window().window.notice.message
    assert read_settings(data).privacy.badge_only
    assert (data / "settings.damaged.toml").read_bytes() == damage


def test_settings_that_are_cut_off_anywhere_never_count(data):
    whole = b"speech.enabled = false\n\n[privacy]\nbadge_only = true\nkeep_months = 24\n"
    (path := data / "settings.toml").write_bytes(whole)
    assert recover(data, Realm.REAL) == []
    for damage in (b"\n", *(whole[:length] for length in range(len(whole) - 1))):
        path.write_bytes(damage)
        assert "settings.damaged.toml: it is empty or cut off" in recover(data, Realm.REAL)[0]
        assert path.read_bytes() == whole
    for meant, months in ((whole.replace(b"24", b"2"), 2), (b"speech.enabled = false\n#", 0)):
        path.write_bytes(meant)
        assert (recover(data, Realm.REAL), read_settings(data).privacy.keep_months) == ([], months)


def test_a_change_keeps_an_edit_by_hand_and_makes_no_wrong_one_the_last_good(run, data):
    (data / "settings.toml").write_text("language = 'de'")
    run.station.change_settings({"privacy.badge_only": True})
    assert (read_settings(data).language, read_settings(data).privacy.badge_only) == ("de", True)
    (data / "settings.toml").write_text("product = 'tablett'")
    with pytest.raises(UserError, match="tablett"):
        run.station.change_settings({"language": "ro"})
    run.station.close()
    assert (len(recover(data, Realm.SIMULATED)), read_settings(data).language) == (1, "de")


def test_every_fault_at_the_start_is_told_with_its_cause(open_window, data):
    open_window()
    (data / "settings.toml").write_text("coach.hints = 'often'")
    (data / "camera").mkdir()
    (data / "camera" / "choice.toml").write_text("driver = 'zed'\ndepth = 'deep'")
    window = open_window().window
    window.tell("One more thing.")
    assert all(each in window.notice.message for each in ("'often' will not do", "'DEEP' will not do", "One more"))


def test_records_that_do_not_reopen_after_an_error_can_be_tried_again(open_window, data, qtbot):
    finger = open_window()
    finger.window.start_again("An error.")
    (data / "settings.last-good.toml").unlink()
    (data / "settings.toml").write_text("wrong")
    with qtbot.captureExceptions() as errors:
        pause(0.1)
    assert [kind for kind, *_ in errors] == [UserError]
    (data / "settings.toml").write_text("speech.enabled = false")
    finger.go("Close", "Demonstration", "Go as a guest", "Skip", "Start")
    assert finger.guidance.running


@pytest.mark.parametrize(
    ("name", "damage"),
    [("choice", ""), ("choice", "driver = 'webcm'"), ("choice", "driver = 'simulated'"), ("calibration", "size = [")],
)
def test_a_damaged_camera_file_is_set_aside_and_the_table_works_by_hand(open_window, data, name, damage):
    (data / "camera").mkdir()
    (data / "camera" / f"{name}.toml").write_text(damage)
    finger = open_window(Realm.REAL)
    assert "again under Devices" in finger.window.notice.message
    finger.go("Close", "Go as a guest", "Skip", "Start", "Next")
    assert (finger.guidance.state, (data / "camera" / f"{name}.damaged.toml").read_text()) == (32, damage)


@pytest.mark.parametrize(("ahead_s", "told"), [(0, False), (86_400, True)])
def test_a_clock_that_has_been_set_back_is_pointed_out(open_run, open_window, ahead_s, told):
    run = open_run(wall_clock=lambda: time.time() + ahead_s)
    run("tap start")
    run.station.close()
    assert ("Set the clock" in open_window().window.notice.message) == told


def test_a_damaged_answer_to_the_first_question_is_asked_for_again(qtbot):
    home().mkdir()
    (home() / "choice.toml").touch()
    with closing(show_window(None)) as window:
        assert "Real parts" in Finger(window).buttons()


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["gone", "empty"])
def test_lost_records_are_not_taken_for_a_new_table_and_that_is_logged(tablecoach, data, damage):
    tablecoach.output("simulate", "--builds", 1, "--data", data)
    tablecoach.output("backup", backup := data / "backups" / "daily-2026-01-01.zip", "--data", data)
    damage(data / "records.db")
    assert "tablecoach restore" in tablecoach.error("--data", data)
    assert "missing or empty" in (home() / "tablecoach.log").read_text()
    assert tablecoach.json("doctor", "--data", data)["devices"][-1]["status"] == "problem"
    tablecoach.output("restore", backup, "--data", data)
    assert len(tablecoach.json("report", "--data", data)["skills"]) == 1


SCREENS = """
import sys
from pathlib import Path
from app.ui import layout
from app.ui.launch import show_window
from app.ui.application import make_application
from scripts.finger import pause

make_application()
window = show_window(Path(sys.argv[1]))
pause(0.2)
left, right = (window.pixel_at(point).x() for point in (layout.WORK_AREA.topLeft(), layout.WORK_AREA.topRight()))
print(window.screen().name(), round((right - left) * window.devicePixelRatioF() * 952 / 3840))
window.close()
"""


@pytest.mark.parametrize("scale", ["1", "1.5", "2", "3"])
def test_the_table_keeps_its_true_size_at_any_scaling_beside_another_screen(data, tmp_path, scale):
    screens = [
        {"name": "desk", "x": -1920, "width": 1920, "height": 1080},
        {"name": "table", "width": 3840, "height": 2160},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    (data / "settings.toml").write_text("screen = { name = 'table', width_mm = 952 }")
    system = {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
        "QT_SCALE_FACTOR": scale,
        "PYTHONPATH": str(Path.cwd()),
    }
    done = subprocess.run(
        [sys.executable, "-c", SCREENS, data], cwd=tmp_path, env=os.environ | system, capture_output=True, text=True
    )
    assert done.stdout == "table 260\n", done.stderr


def test_the_table_finds_its_screen_again_when_that_comes_back(qtbot, data):
    (data / "settings.toml").write_text("screen.width_mm = 952")
    with closing(show_window(data)) as window:
        window.showNormal()
        window.resize(900, 500)
        QGuiApplication.instance().screenAdded.emit(window.screen())
        qtbot.waitUntil(window.isFullScreen)
