"""The table on an X server and a session bus of the test's own."""

import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["Xvfb", "xrandr", "dbus-daemon"])),
    reason="scripts/setup-services installs Xvfb and D-Bus",
)

REPORTING = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from app.ui import layout
from app.ui.launch import open_table
from app.ui.application import make_application

def report():
    (window,) = make_application().topLevelWidgets()
    width = round(layout.WORK_AREA.width() * window.root.to_pixels.m11())
    print(window.screen().name(), "notice" if window.notice.isVisible() else width, window.isFullScreen())

timer = QTimer(make_application(), interval=100)
timer.timeout.connect(report)
timer.start()
open_table(Path(sys.argv[1]), fullscreen=None)
"""


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_the_table_moves_off_a_screen_that_is_unplugged_and_comes_back_true_to_size(classroom, monkeypatch):
    def plug(name, geometry):
        subprocess.run(["xrandr", "--setmonitor", name, *geometry.split()], check=True, capture_output=True)

    def shows(words):
        deadline = time.monotonic() + 20
        while not (line := table.stdout.readline()).startswith(words):
            assert line
            assert time.monotonic() < deadline, line

    with ExitStack() as stack:
        server = stack.enter_context(
            running("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "3200x1080x24")
        )
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        plug("*desk", "1280/300x720/170+0+0 screen")
        plug("table", "1920/952x1080/535+1280+0 none")
        table = stack.enter_context(running(sys.executable, "-u", "-c", REPORTING, classroom))
        shows("table 524 True")
        subprocess.run(["xrandr", "--delmonitor", "table"], check=True)
        shows("desk notice False")
        plug("table", "1440/952x810/535+1280+0 none")
        shows("table 393 True")
    assert table.returncode == 0


def test_the_screen_is_kept_awake_while_the_table_is_open(data, tmp_path, monkeypatch):
    from jeepney import HeaderFields, MessageType, new_method_return
    from jeepney.bus_messages import message_bus
    from jeepney.io.blocking import open_dbus_connection

    def answer():
        while (call := saver.receive(timeout=30)).header.message_type is not MessageType.method_call:
            pass
        name = call.header.fields[HeaderFields.member]
        saver.send(new_method_return(call, *(["u", (7,)] if name == "Inhibit" else [])))
        return name

    (tmp_path / "bus.conf").write_text(
        "<busconfig><listen>unix:tmpdir=/tmp</listen><policy context='default'><allow own='*'/>"
        "<allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"
    )
    with running("dbus-daemon", f"--config-file={tmp_path / 'bus.conf'}", "--print-address") as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address := bus.stdout.readline().strip())
        with open_dbus_connection(address) as saver:
            saver.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
            with running(sys.executable, "-m", "app", "--data", data) as table:
                assert answer() == "Inhibit"
                table.terminate()
                assert answer() == "UnInhibit"
                assert table.wait(20) == 0
