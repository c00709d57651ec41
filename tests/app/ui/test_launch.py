import subprocess
import sys
from contextlib import closing

import pytest

from app.ui import layout
from app.ui.launch import show_window
from app.ui.screens import examine_screen
from config.settings import read_settings

FAILING_DISK = """
import sqlite3, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from app.ui.launch import make_application, open_table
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
