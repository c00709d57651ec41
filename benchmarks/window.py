"""Frames and taps in the real window, at the table's 3840 × 2160."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from app.training.guidance import Advice
from app.ui.application import make_application
from app.ui.pages.build import BuildPage
from app.ui.window import Window
from benchmarks.results import Result, p99_ms, probe, scratch_home
from config.folders import Realm
from scripts.finger import Finger, pause, wait_until

SIZE = 3840, 2160
FRAMES_PER_MOVE = 180


@contextmanager
def signed_in(realm: Realm, data: Path | None = None) -> Iterator[Finger]:
    make_application()
    with scratch_home(), closing(Window(data, realm)) as window:
        window.resize(*SIZE)
        window.show()
        finger = Finger(window)
        finger.tap("Go as a guest")
        finger.tap("Skip")
        if not data:
            finger.settle()
        yield finger


def measure() -> Iterator[Result]:
    baseline, note = _opengl_frame_ms()
    yield Result("Animation frame, p99", p99_ms(list(_frames())), "ms", 8, baseline, lead=20, note=note)
    painted, animated = zip(*_taps(), strict=True)
    yield Result("Tap to changed pixels, p99", p99_ms(painted), "ms", 33)
    yield Result("Tap to the first frame of the new animation, p99", p99_ms(animated), "ms")


def _frames() -> Iterator[float]:
    """Three seconds of every move of a build with a mistake, and of taking it apart. Blinks are included."""
    with signed_in(Realm.SIMULATED) as finger:
        finger.tap("Start")
        finger.place("speaker", "top_right")
        finger.place("battery", "top_left")
        while finger.guidance.move.contents:
            if finger.guidance.advice is Advice.DONE:
                finger.tap("Next build")
            yield from frames_of_move(finger)
            finger.follow()


def frames_of_move(finger: Finger) -> Iterator[float]:
    page = finger.table.page
    assert isinstance(page, BuildPage)
    finger.settle()
    for frame in range(FRAMES_PER_MOVE):
        pause(0.004)
        began = time.perf_counter()
        page.stage.freeze(frame / 60)
        for tray in finger.table.trays.values():
            tray.signal(tray.cue, lit=frame // 27 % 2 == 0)
        QApplication.processEvents()
        yield time.perf_counter() - began


class _PaintWatch(QObject):
    painted = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.painted |= event.type() is QEvent.Type.Paint
        return False


def _taps() -> Iterator[tuple[float, float]]:
    """From the finger's lift until the window is repainted, the event being on the disk by then."""
    build = ["Start", *["Next"] * 3, "Previous", "Repeat", *["Next"] * 5, "Next build", *["Next"] * 7, "Start", "Next"]
    visit = ["Sign out", "Resume", "Sign out", "Enter your name", "A", "Back", "Go as a guest", "Skip", "Next"]
    with signed_in(Realm.REAL) as finger:
        watch = _PaintWatch()
        finger.window.root.installEventFilter(watch)
        for label in (build + visit) * 5:
            pause(0.42)
            finger.down(finger.buttons()[label].area.center())
            pause(0.03)
            watch.painted, began = False, time.perf_counter()
            finger.up()
            while not watch.painted:
                QApplication.processEvents()
            painted = time.perf_counter() - began
            wait_until(lambda: not finger.table.pictures.busy)
            yield painted, time.perf_counter() - began


def _opengl_frame_ms() -> tuple[float | None, str]:
    if not shutil.which("xvfb-run"):
        return None, "no baseline: pyqtgraph.opengl needs xvfb-run"
    screen = ["xvfb-run", "-a", "-s", f"-screen 0 {SIZE[0]}x{SIZE[1]}x24"]
    try:
        return float(probe("benchmarks.opengl_scene", before=screen, QT_QPA_PLATFORM="xcb")), "against pyqtgraph.opengl"
    except subprocess.CalledProcessError as error:
        return None, f"no baseline: {error.stderr.strip().splitlines()[-1]}"
