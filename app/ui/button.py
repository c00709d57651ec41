"""Buttons that work while other things rest on the glass."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QTimer
from shiboken6 import isValid

from app.ui import theme
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.touch import Control, Gesture

LONGEST_PRESS_MS = 3000
SLIDE_MM = 8


class TouchButton(Control):
    """Acts when a contact lifts, unless that stayed so long that it was a hand or a part resting there.

    A double tap counts once, except on a button that `repeats`, such as a key.
    """

    def __init__(
        self,
        parent: Panel,
        area: QRectF,
        label: str,
        action: Callable[[], object],
        *,
        icon: str | None = None,
        primary: bool = False,
        repeats: bool = False,
        style: theme.Type = theme.LABEL,
    ) -> None:
        super().__init__(parent, area)
        self.action, self.repeats, self._style = action, repeats, style
        self.presses, self.destructive = 0, False
        self.label, self._icon, self._primary = label, icon, primary

    def restyle(self, label: str, icon: str | None = None, *, primary: bool = False) -> None:
        if (label, icon, primary) != (self.label, self._icon, self._primary):
            self.label, self._icon, self._primary = label, icon, primary
            self.update()

    def press(self, point: QPointF) -> Gesture:
        return _Press(self, self.action_at_press())

    def action_at_press(self) -> Callable[[], object]:
        return self.action

    def draw(self, canvas: Canvas) -> None:
        if not self.isEnabled():
            fill, ink = theme.SURFACE, theme.FAINT
        elif self.destructive:
            fill, ink = theme.INK if self.presses else theme.FAULT, theme.ON_BRIGHT
        elif self._primary:
            fill, ink = theme.ACCENT_PRESSED if self.presses else theme.ACCENT, theme.ON_BRIGHT
        else:
            fill, ink = theme.PRESSED if self.presses else theme.RAISED, theme.INK
        area, inner = self.area, self.area.adjusted(3, 2, -3, -2)
        canvas.box(area, fill)
        if not self._icon:
            canvas.text(inner, self.label, self._style, ink, MIDDLE)
        elif not self.label:
            canvas.icon(self._icon, area.center(), 15, ink)
        elif area.width() > 2 * area.height():
            canvas.caption(inner, self._icon, self.label, self._style, ink)
        else:
            size = 0.32 * area.height()
            canvas.icon(self._icon, area.center() - QPointF(0, 0.14 * area.height()), size, ink)
            canvas.text(
                inner.adjusted(0, 0.53 * area.height(), 0, -0.08 * area.height()), self.label, self._style, ink, MIDDLE
            )


class _Press:
    def __init__(self, button: TouchButton, action: Callable[[], object]) -> None:
        self._button, self._action, self._alive = button, action, True
        self._count(+1)
        QTimer.singleShot(LONGEST_PRESS_MS, button, self.cancel)

    def move(self, point: QPointF) -> None:
        if not self._button.area.adjusted(-SLIDE_MM, -SLIDE_MM, SLIDE_MM, SLIDE_MM).contains(point):
            self.cancel()

    def lift(self, point: QPointF) -> bool:
        self.move(point)
        button = self._button
        tapped = self._alive and isValid(button) and button.isVisible() and button.isEnabled()
        self.cancel()
        if tapped:
            self._action()
        return tapped and not button.repeats

    def cancel(self) -> None:
        if self._alive and isValid(self._button):
            self._count(-1)
        self._alive = False

    def _count(self, change: int) -> None:
        self._button.presses += change
        self._button.update()
