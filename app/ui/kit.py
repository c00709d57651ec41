"""The demonstration's parts, drawn at true size where real ones would lie, and moved by dragging."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from shiboken6 import isValid

from app.simulation.actions import Action, Place, Return, Take
from app.ui import layout
from app.ui.canvas import Canvas, Picture
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from app.ui.storage import BESIDE, Storage
from app.ui.touch import Control, Gesture
from hardware.simulated_table import SimulatedTable

PICK_UP_MM = 3
ORIGIN = layout.WORK_AREA.center()


class Kit:
    """Shows the simulated table, and turns drags into its actions. It can be handled only while `live`."""

    def __init__(
        self,
        parent: Panel,
        table: SimulatedTable,
        storages: Sequence[Storage],
        pictures: Pictures,
        perform: Callable[[Action], None],
    ) -> None:
        self.table, self.perform, self.live = table, perform, False
        self.finished = self.parked = False
        self._parent, self._pictures = parent, pictures
        self._carrying_product = False
        self._piles = {storage.part: _Pile(parent, self, storage) for storage in storages}
        self._bench = _Bench(parent, self)
        self._drawn: object = None
        for part, pile in self._piles.items():
            if part in table.product.parts:
                self._picture_pile(pile, part)
        self.refresh()

    def offer(self, part: str | None) -> None:
        """Of the parts that are kept beside the table, the wanted one is handed over."""
        if part and part not in self._piles and (pile := self._piles.get(BESIDE)) and pile.part != part:
            pile.part = part
            self._picture_pile(pile, part)

    def refresh(self) -> None:
        contents, side, spare = dict(self.table.contents), self.table.side, self.table.spare
        self.parked &= self.finished
        for pile in self._piles.values():
            pile.show_count(spare[pile.part] if pile.part else int(self.parked))
        self._bench.show_count(int(not self.parked and not self._carrying_product))
        if (contents, side) != self._drawn:
            self._drawn = contents, side
            self._pictures.ask(self._bench, lambda: [self._pictures.workpiece(contents, side)], self._show_workpiece)

    def slot_area(self, slot: str, part: str) -> QRectF:
        product, scale = self.table.product, self._pictures.bench_scale
        x, y, _, width, depth, _ = (scale * each for each in (*product.step[slot].at_mm, *product.size_in(slot, part)))
        return QRectF(ORIGIN.x() + x - width / 2, ORIGIN.y() - y - depth / 2, width, depth)

    def home_of(self, part: str) -> QPointF:
        """The pad from which the next piece is taken."""
        pile = self._pile_of(part)
        return pile.places[max(0, min(pile.count, len(pile.places)) - 1)].center()

    def pick_up(self, part: str | None, slot: str | None, at: QPointF) -> "Held | None":
        """From a slot or a storage area. With no part, the finished product. None if it is not there."""
        self.offer(part)
        self.refresh()
        pile = self._pile_of(part) if part else self._bench
        there = self.table.contents.get(slot) == part and self.table.is_up(slot) if slot else pile.count
        if not (there and self.live):
            return None
        held = Held(self._parent, part, pile.picture, at)
        if part:
            self.perform(Take(part, slot))
        else:
            self._carrying_product = True
        self.refresh()
        return held

    def put_down(self, held: "Held", at: QPointF | None) -> None:
        """Into the nearest slot that it fits, if it is over one; otherwise back where it belongs."""
        held.discard()
        if held.part is None:
            self._carrying_product, self.parked = False, bool(at and self._piles[None].area.contains(at))
        elif at and self.live and (slot := self._slot_at(held.part, at)):
            self.perform(Place(held.part, slot))
        elif held.part in self.table.held:
            self.perform(Return(held.part))
        self.refresh()

    def _slot_at(self, part: str, point: QPointF) -> str | None:
        table = self.table
        areas = {
            slot: self.slot_area(slot, right)
            for slot, right in table.product.slots.items()
            if table.is_up(slot) and slot not in table.contents and table.product.fits(part, slot)
        }
        near = (slot for slot, area in areas.items() if area.adjusted(-6, -6, 6, 6).contains(point))
        allowed = table.product.open_after(
            table.contents.keys() | (table.product.step.keys() - table.product.slots.keys())
        )

        def likelihood(slot: str) -> tuple[float, bool, bool]:
            """Of slots that lie on top of each other, the one that it is meant for."""
            return (
                QLineF(areas[slot].center(), point).length() // 2,
                table.product.slots[slot] != part,
                slot not in allowed,
            )

        return min(near, key=likelihood, default=None)

    def _pile_of(self, part: str) -> "_Pile":
        return self._piles.get(part) or self._piles.get(BESIDE, self._piles[None])

    def _picture_pile(self, pile: "_Pile", part: str) -> None:
        self._pictures.ask(pile, lambda: [self._pictures.piece(part)], pile.show_picture)

    def _show_workpiece(self, picture: Picture) -> None:
        self._bench.show_picture(picture)
        self._piles[None].show_picture(picture)


class Held(Panel):
    """A part on its way, above everything else."""

    def __init__(self, parent: Panel, part: str | None, picture: Picture | None, at: QPointF) -> None:
        size = picture.area(QPointF()) if picture else QRectF(-1, -1, 2, 2)
        super().__init__(parent, size.adjusted(-1, -1, 1, 1))
        self.part, self._picture = part, picture
        self.centre_on(at)
        self.show()

    def draw(self, canvas: Canvas) -> None:
        if self._picture:
            canvas.picture(self._picture, self.area.center())


class _Stack(Control):
    """Draws a picture on the first `count` of its places."""

    def __init__(self, parent: Panel, kit: Kit, area: QRectF, places: Sequence[QRectF]) -> None:
        super().__init__(parent, area)
        self._kit, self.places, self.count = kit, places, 0
        self.picture: Picture | None = None

    def show_count(self, count: int) -> None:
        if count != self.count:
            self.count = count
            self.update()

    def show_picture(self, picture: Picture) -> None:
        self.picture = picture
        if self.count:
            self.update()

    def draw(self, canvas: Canvas) -> None:
        for place in self.places[: self.count] if self.picture else ():
            assert self.picture
            canvas.picture(self.picture, place.center())


class _Pile(_Stack):
    def __init__(self, parent: Panel, kit: Kit, storage: Storage) -> None:
        super().__init__(parent, kit, storage.area, storage.pads)
        self.part = storage.part

    def show_picture(self, picture: Picture) -> None:
        super().show_picture(picture.within(self.places[0].size() * 1.25 + QSizeF(12, 12)))

    def press(self, point: QPointF) -> Gesture | None:
        pad = next((pad for pad in self.places if pad.contains(point)), None)
        return _Drag(self, self._kit, self.part, None, point, pad.center() if pad else point) if self.part else None


class _Bench(_Stack):
    def __init__(self, parent: Panel, kit: Kit) -> None:
        super().__init__(parent, kit, layout.WORK_AREA, [layout.WORK_AREA])

    def press(self, point: QPointF) -> Gesture | None:
        kit = self._kit
        if kit.finished:
            return _Drag(self, kit, None, None, point, ORIGIN)
        for slot, part in reversed(kit.table.contents.items()):
            if kit.table.is_up(slot) and (area := kit.slot_area(slot, part)).adjusted(-2, -2, 2, 2).contains(point):
                return _Drag(self, kit, part, slot, point, area.center())
        return None


class _Drag:
    """Picks nothing up until the contact moves, so a resting hand leaves the parts alone."""

    def __init__(
        self, source: Panel, kit: Kit, part: str | None, slot: str | None, start: QPointF, centre: QPointF
    ) -> None:
        self._source, self._kit, self._part, self._slot = source, kit, part, slot
        self._start, self._grip = start, centre - start
        self._held: Held | None = None

    def move(self, point: QPointF) -> None:
        if not isValid(self._source):
            return
        if self._held:
            self._held.centre_on(point + self._grip)
        elif QLineF(self._start, point).length() > PICK_UP_MM:
            self._held = self._kit.pick_up(self._part, self._slot, point + self._grip)

    def lift(self, point: QPointF) -> bool:
        self._drop(point + self._grip)
        return False

    def cancel(self) -> None:
        self._drop(None)

    def _drop(self, at: QPointF | None) -> None:
        if self._held and isValid(self._source):
            self._kit.put_down(self._held, at)
