"""The far edge of the table: who is here, whether this is a simulation, and what does not work."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from app.ui import layout, theme
from app.ui.canvas import Canvas, text_width
from app.ui.panel import Panel


class Badge(NamedTuple):
    icon: str
    text: str
    caution: bool = False


class Header(Panel):
    def __init__(self, parent: Panel) -> None:
        super().__init__(parent, layout.HEADER)
        self.badges: Sequence[Badge] = ()

    def show_badges(self, badges: Sequence[Badge]) -> None:
        if badges != self.badges:
            self.badges = badges
            self.update()

    def draw(self, canvas: Canvas) -> None:
        area = self.area
        canvas.icon("cube", QPointF(area.left() + 8, area.center().y()), 15, theme.ACCENT)
        canvas.text(QRectF(area.left() + 20, area.top(), 90, area.height()), "Tablecoach", theme.Type(11, bold=True))
        right = area.right()
        for icon, text, caution in reversed(self.badges):
            width = min(205, text_width(text, theme.SMALL_BOLD) + 32)
            badge = QRectF(right - width, area.center().y() - 10, width, 20)
            canvas.box(badge, theme.CAUTION_DIM if caution else theme.SURFACE, 10)
            canvas.caption(
                badge.adjusted(6, 0, -6, 0), icon, text, theme.SMALL_BOLD, theme.CAUTION if caution else theme.INK
            )
            right -= width + 5
