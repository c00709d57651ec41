"""The first start's question: real parts, or a demonstration."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.pages.page import Page
from app.ui.panel import Panel
from config.folders import Realm

CHOICES = {
    Realm.SIMULATED: ("simulated", "Demonstration", "Simulated parts that you drag on the screen. No hardware needed."),
    Realm.REAL: ("cube", "Real parts", "Lay your own kit on the glass, and keep real training records."),
}


class ChoicePage(Page):
    def __init__(self, parent: Panel, choose: Callable[[Realm], None]) -> None:
        super().__init__(parent)
        for realm, area in zip(CHOICES, layout.split(layout.band(layout.SHEET, 140, 170), 2, 12), strict=True):
            _Card(self, area, *CHOICES[realm], partial(choose, realm))

    def draw(self, canvas: Canvas) -> None:
        sheet = layout.SHEET
        canvas.text(layout.band(sheet, 62, 34), "Welcome to Tablecoach", theme.DISPLAY, align=MIDDLE)
        canvas.text(layout.band(sheet, 98, 20), "How will this table be used?", theme.KEY, theme.MUTED, MIDDLE)
        note = "Each keeps its own records, and you can switch later."
        canvas.text(layout.band(sheet, 324, 16), note, theme.BODY, theme.MUTED, MIDDLE)


class _Card(TouchButton):
    def __init__(
        self, parent: Panel, area: QRectF, icon: str, title: str, text: str, action: Callable[[], None]
    ) -> None:
        super().__init__(parent, area, title, action)
        self._symbol, self._text = icon, text

    def draw(self, canvas: Canvas) -> None:
        area = self.area
        canvas.box(area, theme.PRESSED if self.presses else theme.RAISED, 10)
        canvas.icon(self._symbol, QPointF(area.center().x(), area.top() + 48), 44, theme.ACCENT)
        canvas.text(layout.band(area, 82, 26), self.label, theme.TITLE, align=MIDDLE)
        canvas.text(layout.band(area, 110, 36).adjusted(16, 0, -16, 0), self._text, theme.BODY, theme.MUTED, MIDDLE)
