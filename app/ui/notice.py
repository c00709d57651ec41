"""A message over the centre of the table, for what someone has to put right."""

from PySide6.QtCore import QPointF, QRectF

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.touch import Control
from assets.words import tr


class Notice(Control):
    def __init__(self, parent: Panel) -> None:
        super().__init__(parent, layout.SHEET)
        self.message = ""
        button = QRectF(self.area.center().x() - 60, self.area.bottom() - 56, 120, 40)
        TouchButton(self, button, tr("Close"), self.hide, primary=True)
        self.hide()

    def tell(self, message: str) -> None:
        self.message = message
        self.raise_()
        self.show()
        self.update()

    def press(self, point: QPointF) -> None:
        """What lies under the notice cannot be pressed."""

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.area, theme.SURFACE)
        canvas.outline(self.area, theme.CAUTION, 1)
        canvas.caption(
            layout.band(self.area, 24, 30), "warning", tr("Please call a supervisor"), theme.TITLE, theme.CAUTION
        )
        canvas.text(layout.band(self.area, 64, 130).adjusted(24, 0, -24, 0), self.message, theme.KEY, theme.INK, MIDDLE)
