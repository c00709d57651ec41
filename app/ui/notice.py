"""A message over the centre of the table, for what someone has to put right."""

from PySide6.QtCore import QPointF, QRectF

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.touch import Control
from assets.words import tr

MOST_MESSAGES, LONG = 4, 240


class Notice(Control):
    def __init__(self, parent: Panel) -> None:
        super().__init__(parent, layout.SHEET)
        self._messages: list[str] = []
        button = QRectF(self.area.center().x() - 60, self.area.bottom() - 56, 120, 40)
        self._close = TouchButton(self, button, tr("Close"), self.hide, primary=True)
        self.hide()

    @property
    def message(self) -> str:
        return "\n\n".join(self._messages)

    def tell(self, message: str) -> None:
        """Below those that have not been closed yet."""
        unread = [] if self.isHidden() else [each for each in self._messages if each != message]
        self._messages = [*unread, message][-MOST_MESSAGES:]
        self.raise_()
        self.show()
        self.update()

    def translate(self) -> None:
        self._close.restyle(tr("Close"), primary=True)

    def withdraw(self, message: str) -> None:
        self._messages = [each for each in self._messages if each != message]
        self.update() if self._messages else self.hide()

    def press(self, point: QPointF) -> None:
        """What lies under the notice cannot be pressed."""

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.area, theme.SURFACE)
        canvas.outline(self.area, theme.CAUTION, 1)
        canvas.caption(
            layout.band(self.area, 24, 30), "warning", tr("Please call a supervisor"), theme.TITLE, theme.CAUTION
        )
        style = theme.SMALL if len(self.message) > LONG else theme.KEY
        canvas.text(layout.band(self.area, 60, 138).adjusted(24, 0, -24, 0), self.message, style, theme.INK, MIDDLE)
