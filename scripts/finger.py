"""Using the real window by touch events, for the screenshots, the benchmarks and the tests."""

import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimerEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.training.guidance import Guidance
from app.training.teach_in import teaching_steps
from app.ui.button import TouchButton
from app.ui.pages.camera import SIMULATED, CameraPage
from app.ui.supervisor.desk import Desk
from app.ui.table import Table
from app.ui.touch import DOUBLE_TAP_S
from app.ui.window import Window
from assets.words import tr


class _TimedLoop(QEventLoop):
    """It needs no connection to a timer, with each of which PySide loses a little memory."""

    def timerEvent(self, event: QTimerEvent) -> None:
        self.killTimer(event.timerId())
        self.quit()


def pause(seconds: float) -> None:
    """Let the window run. Unlike QTest.qWait, this lets Python's other threads run too."""
    loop = _TimedLoop()
    loop.startTimer(round(1000 * seconds), Qt.TimerType.PreciseTimer)
    loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_until(condition: Callable[[], object], most_s: float = 120) -> None:
    deadline = time.monotonic() + most_s
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {most_s} s")
        pause(0.005)


class Finger:
    """Points are millimetres on the table. Contacts stay on the glass until they are lifted."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self._device = QTest.createTouchDevice()
        self._resting: dict[int, QPoint] = {}
        self._tapped: dict[tuple[float, float], float] = {}

    @property
    def table(self) -> Table:
        table = self.window.door.previewed.table if self.window.door.previewed else self.window.table
        assert table
        return table

    @property
    def desk(self) -> Desk:
        assert self.window.door.desk
        return self.window.door.desk

    @property
    def guidance(self) -> Guidance:
        station = self.window.door.previewed.station if self.window.door.previewed else self.window.station
        assert station
        return station.session.guidance

    def buttons(self) -> dict[str, TouchButton]:
        door = self.window.door
        within = door.dialog or (door.desk and door.desk.dialog) or self.window
        shown = (button for button in within.findChildren(TouchButton) if button.isVisible())
        return {button.objectName() or button.label: button for button in shown}

    def down(self, point: QPointF, contact: int = 0) -> None:
        self._send("press", contact, self.window.pixel_at(point).toPoint())

    def move(self, point: QPointF, contact: int = 0) -> None:
        self._send("move", contact, self.window.pixel_at(point).toPoint())

    def up(self, contact: int = 0) -> None:
        self._send("release", contact, self._resting[contact])
        del self._resting[contact]

    def tap(self, label: str, *, hastily: bool = False) -> None:
        """Unless `hastily`, wait until this cannot be taken for the second half of a double tap."""
        button = self.buttons()[label]
        centre = button.area.center()
        if not hastily:
            near = (at for (x, y), at in self._tapped.items() if abs(x - centre.x()) < 30 and abs(y - centre.y()) < 30)
            pause(max(0, max(near, default=0) + DOUBLE_TAP_S + 0.02 - time.monotonic()))
        repeats = button.repeats
        self.down(centre)
        self.up()
        if not repeats:
            self._tapped[centre.x(), centre.y()] = time.monotonic()

    def type(self, text: str) -> None:
        for character in text:
            if character == " ":
                self.tap(tr("Space"))
                continue
            if character.swapcase() not in self.buttons() and character not in self.buttons():
                self.tap("abc" if "abc" in self.buttons() else "123 ăö")
            if character not in self.buttons():
                self.tap("shift")
            self.tap(character)

    def go(self, *labels: str) -> None:
        """Tap each in turn, and wait for the supervisor's panel to answer."""
        for label in (None, *labels):
            if label:
                self.tap(label)
            wait_until(lambda: not self.window.door.busy)

    def unlock(self, pin: str = "2580") -> Desk:
        """From the welcome page to the supervisor's panel. The PIN is chosen if there is none."""
        self.tap(tr("Supervisor"))
        while self.window.door.dialog:
            self.type(pin)
            self.go("OK")
        return self.desk

    def drag(self, start: QPointF, end: QPointF) -> None:
        self.down(start)
        self.move((start + end) / 2)
        self.move(end)
        self.up()

    def place(self, part: str, slot: str) -> None:
        self.drag(self.table.kit.home_of(part), self.table.kit.slot_area(slot, part).center())

    def remove(self, slot: str) -> None:
        kit = self.table.kit
        part = kit.table.contents[slot]
        self.drag(kit.slot_area(slot, part).center(), kit.home_of(part))

    def follow(self) -> None:
        """Do what the table says, once."""
        move = self.guidance.move
        assert move.step
        if move.only_turn or not move.part:
            self.tap(tr("Turn over") if move.only_turn else tr("Next"))
        elif move.outward:
            self.remove(move.step)
        else:
            self.place(move.part, move.step)

    def settle(self) -> None:
        """Wait for every picture."""
        pause(0.03)
        door = self.window.door
        wait_until(lambda: not door.busy and not (door.desk and door.desk.drawing))
        if door.previewed:
            wait_until(lambda: not self.table.pictures.busy)
        elif (table := self.window.table) and not door.desk:
            wait_until(lambda: table.pictures.complete and not table.pictures.busy)
        pause(0.01)

    def _send(self, action: str, contact: int, pixel: QPoint) -> None:
        handle = self.window.windowHandle()
        sequence = QTest.touchEvent(handle, self._device, False)
        for other, at in self._resting.items():
            if other != contact:
                sequence.move(other, at, handle)
        getattr(sequence, action)(contact, pixel, handle)
        self._resting[contact] = pixel
        sequence.commit()


def open_camera_pages(finger: Finger) -> None:
    finger.unlock()
    finger.go("Devices", "Camera: Set up and test")


def set_up_simulated_camera(finger: Finger) -> Iterator[str]:
    """From the list of cameras to a taught one, by touch. Yields the name of each stage."""

    def ready(label: str) -> None:
        wait_until(lambda: label in finger.buttons() and finger.buttons()[label].isEnabled())

    finger.tap(SIMULATED.name)
    ready("Calibrate")
    yield "uncalibrated"
    finger.tap("Calibrate")
    yield "calibration"
    finger.settle()
    finger.tap("Start")
    pause(0.5)
    yield "pattern"
    ready("Teach")
    finger.tap("Teach")
    for number, step in enumerate(teaching_steps(finger.table.product)):
        ready("Next")
        if number == 3:
            yield "teaching"
        if step.move.only_turn:
            finger.tap("Turn over")
        elif step.move.step and step.move.part:
            finger.place(step.move.part, step.move.step)
        finger.settle()
        finger.tap("Next")
    ready("Done")
    yield "taught"
    finger.tap("Done")
    finger.tap("Turn over")
    page = finger.table.page
    assert isinstance(page, CameraPage)
    wait_until(lambda: "back is up" in page.status)
    pause(0.4)
    yield "live"
