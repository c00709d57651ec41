"""A scale on which people give their height."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from shiboken6 import isValid

from app.ui import theme
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.touch import Control

SHORTEST_CM, TALLEST_CM = 130, 210


class HeightRuler(Control):
    """Touch it, or slide along it, to give a height."""

    def __init__(self, parent: Panel, area: QRectF, answer: Callable[[int | None], None]) -> None:
        super().__init__(parent, area)
        self.setObjectName("height")
        self._answer = answer
        self._scale = area.adjusted(26, 0, -26, 0)
        self._height_cm: int | None = None

    def press(self, point: QPointF) -> "_Slide":
        self.point_to(point)
        return _Slide(self)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.area, theme.RAISED)
        for height_cm in range(SHORTEST_CM, TALLEST_CM + 1, 2):
            x, long = self._x(height_cm), height_cm % 10 == 0
            canvas.box(QRectF(x - 0.3, self.area.top() + 8, 0.6, 10 if long else 5), theme.MUTED, 0.3)
            if long:
                canvas.text(
                    QRectF(x - 12, self.area.top() + 23, 24, 14), str(height_cm), theme.SMALL, theme.MUTED, MIDDLE
                )
        if self._height_cm:
            knob = QRectF(self._x(self._height_cm) - 24, self.area.top() + 2, 48, self.area.height() - 4)
            canvas.box(knob, theme.ACCENT, 6)
            canvas.text(knob, f"{self._height_cm} cm", theme.LABEL, theme.ON_BRIGHT, MIDDLE)

    def _x(self, height_cm: int) -> float:
        return self._scale.left() + self._scale.width() * (height_cm - SHORTEST_CM) / (TALLEST_CM - SHORTEST_CM)

    def point_to(self, point: QPointF) -> None:
        share = min(1, max(0, (point.x() - self._scale.left()) / self._scale.width()))
        self.set(round(SHORTEST_CM + share * (TALLEST_CM - SHORTEST_CM)))

    def set(self, height_cm: int | None) -> None:
        self._height_cm = height_cm
        self._answer(height_cm)
        self.update()


class _Slide:
    def __init__(self, ruler: HeightRuler) -> None:
        self._ruler = ruler

    def move(self, point: QPointF) -> None:
        if isValid(self._ruler):
            self._ruler.point_to(point)

    def lift(self, point: QPointF) -> bool:
        self.move(point)
        return False

    def cancel(self) -> None:
        pass
