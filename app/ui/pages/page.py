"""What all pages share."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QKeyEvent

from app.ui import layout, theme
from app.ui.canvas import Canvas
from app.ui.panel import Panel
from app.ui.trays import Cue


class Page(Panel):
    """Fills the centre of the table, round the work area.

    A `lasting` page holds nothing that is lost if it is made again. On a `hands_on` one the parts are handled.
    """

    lasting = hands_on = signed_in = False

    def __init__(self, parent: Panel) -> None:
        super().__init__(parent, layout.CENTRE)

    def cue(self) -> tuple[str | None, Cue] | None:
        """The part whose storage area should blink, and why. No part is the finished product."""
        return None

    def key(self, event: QKeyEvent) -> None:
        """A key went down on a keyboard or a pedal."""


def draw_heading(canvas: Canvas, title: str, subtitle: str, area: QRectF = layout.SHEET) -> None:
    canvas.text(layout.band(area, 0, 24), title, theme.TITLE)
    canvas.text(layout.band(area, 24, 15), subtitle, theme.BODY, theme.MUTED)
