"""A table of rows that can be tapped, a screenful at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel

Item = TypeVar("Item")

HEADER_MM, ROW_MM, ROW_GAP, PAGER_MM, PADDING_MM = 16, 31, 2.8, 36, 9


class Cell(NamedTuple):
    text: str
    colour: QColor = theme.INK
    icon: str | None = None
    note: str = ""


class Listing(Panel, Generic[Item]):
    """`columns` has each heading with its share of the width. Only the rows on show are made, so `items` may be long.

    `place` is kept up to date with the first row on show, so that the same listing made anew comes back to it.
    """

    def __init__(
        self,
        parent: Panel,
        area: QRectF,
        columns: Sequence[tuple[str, float]],
        items: Sequence[Item],
        cells: Callable[[Item], Sequence[Cell | str]],
        pick: Callable[[Item], object] | None = None,
        *,
        chosen: Callable[[Item], bool] = lambda _: False,
        place: list[int] | None = None,
    ) -> None:
        super().__init__(parent, area)
        self._headings, self.items, self._cells, self._pick, self._chosen = (
            [name for name, _ in columns],
            items,
            cells,
            pick,
            chosen,
        )
        self._body = area.adjusted(0, HEADER_MM * any(self._headings), 0, 0)
        self.fit = int((self._body.height() + ROW_GAP) // (ROW_MM + ROW_GAP))
        self._place, self._pagers = [0] if place is None else place, []
        self.rows: list[Row] = []
        if len(items) > self.fit:
            strip = layout.band(self._body, 0, self.fit * (ROW_MM + ROW_GAP) - ROW_GAP).adjusted(
                area.width() - PAGER_MM, 0, 0, 0
            )
            height = (strip.height() - 40) / 2
            self._count = layout.band(strip, height, 40)
            for name, top, by in (("up", 0, -1), ("down", height + 40, 1)):
                button = TouchButton(
                    self, layout.band(strip, top, height), "", partial(self.turn, by), icon=name, repeats=True
                )
                button.setObjectName(name)
                self._pagers.append(button)
            self._body.setRight(strip.left() - 5)
        self._spans, x, room = [], self._body.left() + PADDING_MM, self._body.width() - PADDING_MM
        for _, share in columns:
            width = room * share / sum(each for _, each in columns)
            self._spans.append((x, width - PADDING_MM))
            x += width
        self.turn(0)

    def turn(self, screenfuls: int) -> None:
        last = max(0, len(self.items) - 1) // self.fit * self.fit
        first = self._place[0] = min(last, max(0, self._place[0] + screenfuls * self.fit))
        for row in self.rows:
            row.discard()
        self.rows = []
        for number, item in enumerate(self.items[first : first + self.fit]):
            cells = [Cell(cell) if isinstance(cell, str) else cell for cell in self._cells(item)]
            area = layout.band(self._body, number * (ROW_MM + ROW_GAP), ROW_MM)
            self.rows.append(
                row := Row(self, area, cells, self._spans, self._pick and partial(self._pick, item), self._chosen(item))
            )
            row.show()
        for button, possible in zip(self._pagers, (first > 0, first < last), strict=False):
            button.setEnabled(possible)
        self.update()

    def reveal(self, number: int) -> None:
        self._place[0] = number // self.fit * self.fit
        self.turn(0)

    def draw(self, canvas: Canvas) -> None:
        for heading, (x, width) in zip(self._headings, self._spans, strict=True):
            canvas.text(QRectF(x, self.area.top(), width, HEADER_MM - 2), heading, theme.SMALL, theme.MUTED)
        if self._pagers:
            pages = f"{self._place[0] // self.fit + 1}\nof {(len(self.items) - 1) // self.fit + 1}"
            canvas.text(self._count, pages, theme.TINY, theme.MUTED, MIDDLE)


class Row(TouchButton):
    def __init__(
        self,
        parent: Panel,
        area: QRectF,
        cells: Sequence[Cell],
        spans: Sequence[tuple[float, float]],
        action: Callable[[], object] | None,
        chosen: bool,
    ) -> None:
        super().__init__(parent, area, cells[0].text, action or bool)
        self.cells, self._spans, self._chosen = cells, spans, chosen
        self.setEnabled(action is not None)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.area, theme.PRESSED if self.presses else theme.ACCENT_DIM if self._chosen else theme.SURFACE, 5)
        if self._chosen:
            canvas.outline(self.area, theme.ACCENT, 0.8, 5)
        for number, (cell, (x, width)) in enumerate(zip(self.cells, self._spans, strict=True)):
            area = QRectF(x, self.area.top() + 2, width, self.area.height() - 4)
            if cell.icon:
                canvas.icon(cell.icon, QPointF(x + 6, area.center().y()), 12, cell.colour)
                area.setLeft(x + 17)
            if cell.note:
                canvas.text(layout.band(area, 14.5, 12), cell.note, theme.TINY, theme.MUTED)
                area.setHeight(15)
            canvas.text(area, cell.text, theme.SMALL if number else theme.SMALL_BOLD, cell.colour)
