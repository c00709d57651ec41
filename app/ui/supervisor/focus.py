"""Working the panel from a keyboard."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent
from shiboken6 import isValid

from app.ui import theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.panel import Panel

DIRECTIONS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
PRESS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space


class Focus:
    """Tab and the arrows move a ring from button to button, and Enter or Space presses."""

    def __init__(self) -> None:
        self._ring: _Ring | None = None
        self._last = QPointF()

    def key(self, event: QKeyEvent, within: Panel) -> None:
        buttons = [each for each in within.findChildren(TouchButton) if each.isVisible() and each.isEnabled()]
        buttons.sort(key=lambda button: (round(button.area.top()), button.area.left()))
        ringed = self._ring.parent() if self._ring and isValid(self._ring) and self._ring.isVisible() else None
        current, key = next((each for each in buttons if each is ringed), None), Qt.Key(event.key())
        if key in PRESS and current and not event.isAutoRepeat():
            current.action_at_press()()
        elif buttons and key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab, *DIRECTIONS):
            if not current:
                self._move_to(min(buttons, key=lambda each: (each.area.topLeft() - self._last).manhattanLength()))
            elif key in DIRECTIONS:
                self._move_to(min(buttons, key=lambda each: _distance(current.area, each.area, *DIRECTIONS[key])))
            else:
                self._move_to(buttons[(buttons.index(current) + (1 if key == Qt.Key.Key_Tab else -1)) % len(buttons)])

    def _move_to(self, button: TouchButton) -> None:
        if self._ring and isValid(self._ring):
            self._ring.discard()
        self._ring, self._last = _Ring(button, button.area), button.area.topLeft()
        self._ring.show()


def has_focus(panel: Panel) -> bool:
    """Whether one of its buttons has the ring."""
    return any(ring.isVisible() for ring in panel.findChildren(_Ring))


def drop_focus(panel: Panel) -> None:
    for ring in panel.findChildren(_Ring):
        ring.discard()


class _Ring(Panel):
    def draw(self, canvas: Canvas) -> None:
        canvas.outline(self.area, theme.INK, 1.4)


def _distance(start: QRectF, end: QRectF, right: int, down: int) -> float:
    """Staying put is better than any button that does not lie that way."""
    gap_x = max(end.left() - start.right(), start.left() - end.right(), 0)
    gap_y = max(end.top() - start.bottom(), start.top() - end.bottom(), 0)
    offset = end.center() - start.center()
    along, across = (gap_x, gap_y) if right else (gap_y, gap_x)
    if along <= 0 or offset.x() * right + offset.y() * down <= 0:
        return 1e6 + offset.manhattanLength()
    return along + 5 * across + 0.01 * offset.manhattanLength()
