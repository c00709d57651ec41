"""Trying the screen's touch and its true size."""

from PySide6.QtCore import QPointF, QRectF

from app.ui import layout, theme
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.supervisor.dialogs import Dialog

RULE_MM, DOT_MM = 300, 14


class ScreenTest(Dialog):
    def __init__(self, parent: Panel) -> None:
        super().__init__(
            parent, "Touch anywhere", "A dot should appear right under each finger, in the corners too.", body_mm=70
        )
        self.dots: list[QRectF] = []
        self.offer({"Done": self.discard}, cancel=None)

    def press(self, point: QPointF) -> None:
        self.dots.append(dot := QRectF(point.x() - DOT_MM / 2, point.y() - DOT_MM / 2, DOT_MM, DOT_MM))
        self.redraw(dot)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        canvas.box(QRectF(self.body.center().x() - RULE_MM / 2, self.body.top() + 8, RULE_MM, 8), theme.INK, 0)
        words = f"On the table, this bar is {RULE_MM} mm long. If it is not, set the true width under Settings."
        canvas.text(layout.band(self.body, 24, 30), words, theme.BODY, theme.MUTED, MIDDLE)
        for dot in self.dots:
            canvas.box(dot, theme.ACCENT, DOT_MM / 2)
