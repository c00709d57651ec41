"""Following every contact on its own.

Qt makes mouse events from the first contact only, and on this table that may be a palm or a part. So one
filter on the window hands each contact to the control under it.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt
from PySide6.QtGui import QEventPoint, QInputDevice, QMouseEvent, QTouchEvent

from app.ui.panel import Panel
from config.errors import UserError, in_words

DOUBLE_TAP_S = 0.4
DOUBLE_TAP_MM = 30
PALM_MM = 40
MOUSE = -1

_TOUCHES = (QEvent.Type.TouchBegin, QEvent.Type.TouchUpdate, QEvent.Type.TouchEnd)
_CLICKS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


@contextmanager
def reporting_errors(tell: Callable[[str], None]) -> Iterator[None]:
    """Round the user's actions. PySide keeps an event handler's error to itself until the event loop ends."""
    try:
        yield
    except (UserError, OSError) as error:
        tell(in_words(error))
    except Exception:
        sys.excepthook(*sys.exc_info())


class Gesture(Protocol):
    """What one contact does, from the moment it comes down."""

    def move(self, point: QPointF) -> None: ...

    def lift(self, point: QPointF) -> bool:
        """True if it did something that a double tap must not do twice, or follow up by accident."""

    def cancel(self) -> None: ...


class Control(Panel):
    def press(self, point: QPointF) -> Gesture | None:
        raise NotImplementedError


def _topmost_first(panel: Panel) -> Iterator[Control]:
    for child in reversed(panel.children()):
        if isinstance(child, Panel) and child.isVisible():
            yield from _topmost_first(child)
            if isinstance(child, Control):
                yield child


class TouchRouter(QObject):
    def __init__(self, root: Panel, tell: Callable[[str], None]) -> None:
        super().__init__(root)
        self._tell = tell
        self._root, self.touched_s = root, 0.0
        self._gestures: dict[int, tuple[Gesture, QPointF]] = {}
        self._last_tap = QPointF(), -DOUBLE_TAP_S

    def cancel_all(self) -> None:
        gestures, self._gestures = self._gestures, {}
        for gesture, _ in gestures.values():
            gesture.cancel()

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.TouchCancel, QEvent.Type.FocusOut):
            self.cancel_all()
        elif kind in _TOUCHES and isinstance(event, QTouchEvent):
            if event.deviceType() is not QInputDevice.DeviceType.TouchScreen:
                return False
            with reporting_errors(self._tell):
                self._touch(event)
            event.accept()
            return True
        elif isinstance(event, QMouseEvent):
            # Windows repeats the first contact as a mouse.
            if event.deviceType() is not QInputDevice.DeviceType.TouchScreen:
                with reporting_errors(self._tell):
                    self._mouse(event)
            return True
        return False

    def _touch(self, event: QTouchEvent) -> None:
        palm_px = PALM_MM * self._root.to_pixels.m11()
        for point in event.points():
            size = point.ellipseDiameters()
            if max(size.width(), size.height()) > palm_px:
                self._cancel(point.id())
            elif point.state() is QEventPoint.State.Pressed:
                self._press(point.id(), point.position())
            elif point.state() is QEventPoint.State.Updated:
                self._move(point.id(), point.position())
            elif point.state() is QEventPoint.State.Released:
                self._lift(point.id(), point.position())

    def _mouse(self, event: QMouseEvent) -> None:
        if event.type() is QEvent.Type.MouseMove:
            self._move(MOUSE, event.position())
        elif event.button() is Qt.MouseButton.LeftButton:
            (self._press if event.type() in _CLICKS else self._lift)(MOUSE, event.position())

    def _press(self, contact: int, pixel: QPointF) -> None:
        self._cancel(contact)
        self.touched_s = time.monotonic()
        point, (last_point, last_time) = self._on_table(pixel), self._last_tap
        if time.monotonic() - last_time < DOUBLE_TAP_S and QLineF(point, last_point).length() < DOUBLE_TAP_MM:
            return
        for control in _topmost_first(self._root):
            if control.area.contains(point):
                if control.isEnabled() and (gesture := control.press(point)):
                    self._gestures[contact] = gesture, point
                return

    def _move(self, contact: int, pixel: QPointF) -> None:
        if contact in self._gestures:
            self._gestures[contact][0].move(self._on_table(pixel))

    def _lift(self, contact: int, pixel: QPointF) -> None:
        if contact in self._gestures:
            gesture, pressed_at = self._gestures.pop(contact)
            if gesture.lift(self._on_table(pixel)):
                self._last_tap = pressed_at, time.monotonic()

    def _cancel(self, contact: int) -> None:
        if contact in self._gestures:
            self._gestures.pop(contact)[0].cancel()

    def _on_table(self, pixel: QPointF) -> QPointF:
        return self._root.to_pixels.inverted()[0].map(pixel)
