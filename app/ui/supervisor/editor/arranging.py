"""Dragging the storage areas about, at true size."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF
from shiboken6 import isValid

from app.authoring import edits
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.storage import FINISHED, can_lie_together, movable_areas, storage_areas
from app.ui.supervisor.editor.page import EditorPage
from app.ui.touch import Control, Gesture
from app.ui.trays import Tray

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

GRID_MM = 4


class ArrangingPage(EditorPage):
    """It takes the whole table, as the storage areas will."""

    def __init__(self, desk: "Desk", product_id: str) -> None:
        super().__init__(desk, product_id)
        self.centre_on(layout.TABLE.center(), layout.TABLE.size())

    def present(self, _: None) -> None:
        from app.ui.supervisor.editor.steps import StepsPage

        self.covers_tabs, pictures = True, self.desk.pictures(self.product, self.folder)
        self._storages = movable_areas(self.product)
        self.board = _Board(self)
        self.trays = [
            Tray(self.board, each, self.product, pictures, pictured=True) for each in storage_areas(self.product)
        ]
        actions: dict[str, Callable[[], object]] = {
            "Automatic": partial(self.change, edits.set_product, storage={}),
            "Undo": self.undo,
            "Done": partial(self.desk.turn_to, partial(StepsPage, product_id=self.draft.id)),
        }
        for (label, action), cell in zip(
            actions.items(), layout.split(layout.band(layout.SHEET, 220, 40), len(actions)), strict=True
        ):
            TouchButton(self, cell, label, action, primary=label == "Done")

    def drop(self, moved: int, area: QRectF) -> None:
        """It goes to the nearest free place. Dropped on another area, the two change places if both then fit."""
        areas = [each.area for each in self._storages]
        under = next((n for n, each in enumerate(areas) if n != moved and each.contains(area.center())), None)
        if under is not None:
            areas[under], area = _resized(areas[moved], areas[under]), _resized(areas[under], area)
        placed = list(areas)
        for number, wanted in [(moved, area), *([(under, areas[under])] if under is not None else [])]:
            others = [each for n, each in enumerate(placed) if n != number and (number, n) != (moved, under)]
            placed[number] = _nearest_free(wanted, others) or self._storages[number].area
        if can_lie_together(placed):
            corners = {each.part or FINISHED: (at.x(), at.y()) for each, at in zip(self._storages, placed, strict=True)}
            self.change(edits.set_product, storage=corners)
        else:
            self.desk.refresh()


class _Board(Control):
    def __init__(self, page: ArrangingPage) -> None:
        super().__init__(page, layout.TABLE)
        self._page = page

    def press(self, point: QPointF) -> Gesture | None:
        found = (number for number, tray in enumerate(self._page.trays) if tray.area.contains(point))
        number = next(found, None)
        return None if number is None else _Drag(self._page, number, point)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(layout.TABLE.adjusted(0, layout.HEADER.bottom(), 0, 0), theme.BACKGROUND, 0)
        for column in layout.COLUMNS:
            canvas.outline(column.adjusted(-3, -3, 3, 3), theme.FAINT, 0.5)
        canvas.box(layout.WORK_AREA, theme.WORK_GREY)
        canvas.text(layout.band(layout.SHEET, 90, 26), "Drag each storage area to its place", theme.TITLE, align=MIDDLE)
        words = (
            "They are at true size, and stay within the two columns.\nKeep the parts that are used most near the "
            "trainee."
        )
        canvas.text(layout.band(layout.SHEET, 122, 40), words, theme.BODY, theme.MUTED, MIDDLE)


class _Drag:
    def __init__(self, page: ArrangingPage, number: int, start: QPointF) -> None:
        self._page, self._number, self._start, self._home = page, number, start, page.trays[number].area
        self._ghost = _Ghost(page, QRectF(self._home))
        self._ghost.show()

    def move(self, point: QPointF) -> None:
        if isValid(self._ghost):
            self._ghost.centre_on(self._home.center() + point - self._start)

    def lift(self, point: QPointF) -> bool:
        self.cancel()
        if isValid(self._page) and (point - self._start).manhattanLength() > GRID_MM:
            self._page.drop(self._number, self._home.translated(point - self._start))
        return False

    def cancel(self) -> None:
        if isValid(self._ghost):
            self._ghost.discard()


class _Ghost(Panel):
    def draw(self, canvas: Canvas) -> None:
        canvas.outline(self.area, theme.ACCENT, 2)


def _resized(place: QRectF, like: QRectF) -> QRectF:
    return like.translated(place.center() - like.center())


def _nearest_free(wanted: QRectF, others: list[QRectF]) -> QRectF | None:
    places = [
        QRectF(column.left() + x, column.bottom() - wanted.height() - y, wanted.width(), wanted.height())
        for column in layout.COLUMNS
        for x in range(0, int(column.width() - wanted.width()) + 1, GRID_MM)
        for y in range(0, int(column.height() - wanted.height()) + 1, GRID_MM)
    ]
    places.sort(key=lambda place: (place.center() - wanted.center()).manhattanLength())
    return next(
        (place for place in places if not any(place.adjusted(-3, -3, 3, 3).intersects(each) for each in others)), None
    )
