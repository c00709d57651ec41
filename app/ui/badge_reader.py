"""Telling a keyboard-type badge reader from someone typing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

SHORTEST, LONGEST_GAP_S = 4, 0.06


class BadgeReader:
    """A badge is a burst of letters and digits, quicker than fingers, that ends with Enter."""

    def __init__(self) -> None:
        self._burst, self._last_s = "", 0.0

    def hear(self, event: QKeyEvent, now_s: float) -> str | None:
        burst = self._burst if now_s - self._last_s < LONGEST_GAP_S and not event.isAutoRepeat() else ""
        self._burst, self._last_s = burst + event.text() * event.text().isprintable(), now_s
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return None
        self._burst = ""
        return burst if len(burst) >= SHORTEST else None
