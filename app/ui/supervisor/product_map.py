"""The product from above, each side that has steps, with marks on its slots."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor

from app.ui import layout, theme
from app.ui.canvas import MIDDLE, Canvas, Picture, text_width
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from config.product import Product, Side

MARK_MM, PART_MM, NAME_MM = 17, 27, 14


class Mark(NamedTuple):
    """With a `part`, its picture stands above the text."""

    text: str
    colour: QColor = theme.ACCENT
    part: str | None = None


class ProductMap(Panel):
    def __init__(self, parent: Panel, area: QRectF, product: Product, pictures: Pictures) -> None:
        super().__init__(parent, area)
        sides = [side for side in Side if any(step.side is side for step in product.steps)]
        self._product, self._pictures = product, pictures
        self._halves = dict(zip(sides, layout.split(area, len(sides)), strict=True))
        self._views: dict[Side, Picture] = {}
        self._parts: dict[str, Picture] = {}
        self.marks: Mapping[str, Mark] = {}

    def mark(self, marks: Mapping[str, Mark], contents: Mapping[str, str] | None = None) -> None:
        """On the finished product, or on one that holds the `contents`."""
        product, pictures, sides = self._product, self._pictures, list(self._halves)
        self.marks = {step: mark for step, mark in marks.items() if step in product.step}
        held = dict(product.slots if contents is None else contents)
        parts = {mark.part for mark in self.marks.values() if mark.part and mark.part in product.parts}
        pictures.ask(
            self,
            lambda: [
                (
                    {side: pictures.workpiece(held, side) for side in sides},
                    {part: pictures.piece(part) for part in parts},
                )
            ],
            self._show,
        )

    def draw(self, canvas: Canvas) -> None:
        for side, half in self._halves.items():
            room = half.adjusted(0, 0, 0, -NAME_MM)
            if not (view := self._views.get(side)):
                canvas.icon("cube", room.center(), 50, theme.RAISED)
                continue
            fitted = view.within(room.size(), most=8)
            view, zoom = fitted, view.px_per_mm / fitted.px_per_mm
            origin = room.center() - view.area(QPointF()).center()
            canvas.picture(view, origin)
            if len(self._halves) > 1:
                below = QRectF(half.left(), view.area(origin).bottom(), half.width(), NAME_MM)
                canvas.text(below, side.capitalize(), theme.SMALL, theme.MUTED, MIDDLE)
            taken: list[QPointF] = []
            for step in (self._product.step[step] for step in self.marks if self._product.step[step].side is side):
                centre = origin + QPointF(step.at_mm[0], -step.at_mm[1]) * (zoom * self._pictures.bench_scale)
                while any((centre - other).manhattanLength() < MARK_MM for other in taken):
                    centre += QPointF(MARK_MM + 1, 0)
                taken.append(centre)
                self._draw_mark(canvas, centre, self.marks[step.id])

    def _draw_mark(self, canvas: Canvas, centre: QPointF, mark: Mark) -> None:
        pill = QRectF(0, 0, max(MARK_MM, text_width(mark.text, theme.SMALL_BOLD) + 8), MARK_MM)
        pill.moveCenter(centre)
        if part := self._parts.get(mark.part or ""):
            frame = QRectF(0, 0, PART_MM + 5, PART_MM + 5)
            frame.moveCenter(centre - QPointF(0, 6))
            pill.translate(0, PART_MM / 2 + 1)
            canvas.box(frame, mark.colour, 6)
            canvas.picture(part.within(QSizeF(PART_MM, PART_MM), most=8), frame.center())
        canvas.box(pill.adjusted(-1, -1, 1, 1), theme.BACKGROUND, MARK_MM / 2 + 1)
        canvas.box(pill, mark.colour, MARK_MM / 2)
        canvas.text(pill, mark.text, theme.SMALL_BOLD, theme.ON_BRIGHT, MIDDLE)

    def _show(self, pictures: tuple[dict[Side, Picture], dict[str, Picture]]) -> None:
        self._views, self._parts = pictures
        self.update()
