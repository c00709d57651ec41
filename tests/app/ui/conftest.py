import threading

import pytest

from app.ui.application import make_application
from app.ui.supervisor.files import FileChooser
from app.ui.window import Window
from config.folders import Realm
from scripts.finger import Finger, pause, wait_until


@pytest.fixture
def open_window(qtbot, data):
    """Opens the window on `data`, after closing the one that was open. Nothing may outlive the last."""
    windows, threads = [], set(threading.enumerate())

    def open_(realm=Realm.SIMULATED, *, folder=data, size=(1366, 768)):
        make_application()
        if windows:
            windows[-1].close()
        windows.append(window := Window(folder, realm))
        window.setGeometry(70, 130, *size)
        with qtbot.waitExposed(window):
            window.show()
        return Finger(window)

    yield open_
    for window in windows:
        window.close()
        window.deleteLater()
    pause(0.01)
    wait_until(lambda: set(threading.enumerate()) <= threads, 5)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The user's own folder, which the file chooser offers as Home."""
    (folder := tmp_path / "user").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setattr(FileChooser, "last_folder", None)
    return folder


def start_as_guest(finger):
    for label in ("Go as a guest", "Skip", "Start"):
        finger.tap(label)
    return finger


@pytest.fixture
def demonstration(open_window):
    return start_as_guest(open_window(Realm.SIMULATED))


@pytest.fixture
def by_hand(open_window):
    """A real table with no camera."""
    return start_as_guest(open_window(Realm.REAL))
