"""An idle table. The touch that wakes it does nothing else."""

from PySide6.QtCore import QPointF

from app.ui import layout, theme
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.touch import Control
from assets.words import tr


class Sleep(Control):
    """It takes every touch, but covers only the controls: the parts' areas and the camera's grey stay as they are."""

    def __init__(self, parent: Panel) -> None:
        super().__init__(parent, layout.TABLE)
        self.tidying = False
        self.hide()

    def begin(self) -> None:
        self.raise_()
        self.show()

    def tidy(self, tidying: bool) -> None:
        """Meanwhile it cannot be woken."""
        if tidying != self.tidying:
            self.tidying = tidying
            self.update()

    def wake(self) -> None:
        self.setVisible(self.tidying)

    def press(self, point: QPointF) -> "_Waking":
        self.wake()
        return _Waking()

    def draw(self, canvas: Canvas) -> None:
        for area in (layout.SHEET, *layout.LEFT_BUTTONS, *layout.RIGHT_BUTTONS, *layout.CORNER_BUTTONS):
            canvas.box(area.adjusted(-1, -1, 1, 1), theme.BACKGROUND, 0)
        canvas.icon("hand", layout.band(layout.SHEET, 80, 60).center(), 52, theme.ACCENT)
        words = "…" if self.tidying else tr("Touch the table to begin")
        canvas.text(layout.band(layout.SHEET, 150, 30), words, theme.TITLE, align=MIDDLE)


class _Waking:
    def move(self, point: QPointF) -> None:
        pass

    def lift(self, point: QPointF) -> bool:
        return True

    def cancel(self) -> None:
        pass
