"""Laying out the storage areas. Parts that find no room on the glass are kept beside the table, and share one area."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from PySide6.QtCore import QPointF, QRectF

from app.ui.layout import COLUMNS, TABLE, WORK_AREA
from app.ui.theme import GAP
from assets.views import corners_mm
from config.camera import Area, Store, TableMap
from config.product import Product

LABEL_MM, MARGIN_MM, NARROWEST_MM, MOST_PADS = 20, 9, 72, 6
LARGEST_PAD_MM = COLUMNS[0].width() - 2 * MARGIN_MM

# The keys, beside the parts' ids, in a product's own layout.
FINISHED, BESIDE = "", "*"


@dataclass(frozen=True)
class Storage:
    """An area for one kind of part, with a pad under each piece. With no part, it is for the finished product."""

    part: str | None
    area: QRectF
    pads: tuple[QRectF, ...]

    @property
    def is_left(self) -> bool:
        return self.area.center().x() < TABLE.center().x()


@dataclass(frozen=True)
class _Need:
    """Many small pieces share a few pads, as screws share a dish."""

    part: str | None
    pad: tuple[float, float]
    pads: int = 1

    @property
    def across(self) -> int:
        return max(1, min(self.pads, int((COLUMNS[0].width() - MARGIN_MM) // (self.pad[0] + MARGIN_MM))))

    @property
    def down(self) -> int:
        return math.ceil(self.pads / self.across)

    @property
    def width(self) -> float:
        return max(NARROWEST_MM, self.across * (self.pad[0] + MARGIN_MM) + MARGIN_MM)

    @property
    def height(self) -> float:
        return LABEL_MM + self.down * (self.pad[1] + MARGIN_MM)

    def stored_in(self, area: QRectF) -> Storage:
        (width, depth), middle = self.pad, area.center() + QPointF(0, (LABEL_MM - MARGIN_MM) / 2)
        pads = [QRectF(0, 0, width, depth) for _ in range(self.pads)]
        for number, pad in enumerate(pads):
            row, column = divmod(number, self.across)
            x, y = column - (self.across - 1) / 2, row - (self.down - 1) / 2
            pad.moveCenter(middle + QPointF(x * (width + MARGIN_MM), y * (depth + MARGIN_MM)))
        return Storage(self.part, area, tuple(pads))


_Rows = list[list[_Need]]


def storage_areas(product: Product, *, seated: bool = False) -> list[Storage]:
    """As the product's author has arranged them. Otherwise both columns fill evenly from the near edge, small parts
    nearest and the finished product farthest; for someone `seated`, packed as near as they go."""
    needs = _needs(product)
    if not seated and (own := _as_arranged(needs, product.storage)):
        return own
    return [
        need.stored_in(area)
        for rows, column in zip(_columns(needs), COLUMNS, strict=True)
        for need, area in _fill(rows, column, 1.07 if seated else 1.7)
    ]


def movable_areas(product: Product) -> list[Storage]:
    """Those of `storage_areas`, each shrunk round its pads, so that there is room to move them."""
    needs, shrunk = {need.part: need for need in _needs(product)}, []
    for each in storage_areas(product):
        area = QRectF(0, 0, needs[each.part].width, needs[each.part].height)
        area.moveCenter(each.area.center())
        shrunk.append(needs[each.part].stored_in(area))
    return shrunk


def can_lie_together(areas: list[QRectF]) -> bool:
    inside = all(any(column.adjusted(-0.1, -0.1, 0.1, 0.1).contains(area) for column in COLUMNS) for area in areas)
    return inside and not any(one.adjusted(-2, -2, 2, 2).intersects(other) for one, other in combinations(areas, 2))


def bench_scale(product: Product) -> float:
    """1 if the product fits the work area. A larger one is simulated smaller, and the camera cannot check it."""
    width, depth = 2 * abs(corners_mm(product)).max(axis=0)[:2]
    scale = float(min(WORK_AREA.width() / width, WORK_AREA.height() / depth))
    return 1 if scale >= 1 else 0.94 * scale


def table_map(product: Product, *, seated: bool = False) -> TableMap:
    """The layout as the camera needs it."""

    def plain(area: QRectF) -> Area:
        return area.x(), area.y(), area.width(), area.height()

    slots, uncounted = (
        Counter(product.slots.values()),
        {step.part for step in product.steps if step.quantity > 1 or step.by_hand},
    )
    stores = {
        each.part: Store(area=plain(each.area), pads=tuple(map(plain, each.pads)))
        for each in storage_areas(product, seated=seated)
        if each.part and each.part not in uncounted and len(each.pads) == slots[each.part]
    }
    return TableMap(size_mm=(TABLE.width(), TABLE.height()), work_area=plain(WORK_AREA), stores=stores)


def _needs(product: Product) -> list[_Need]:
    """What goes on the glass. The parts that take the most room for each use are the first to go beside the table."""
    uses, (width, depth, _) = Counter(product.slots.values()), product.base.size_mm
    finished = _Need(None, (width, depth) if width <= LARGEST_PAD_MM and depth <= WORK_AREA.height() else (120, 60))
    parts = [_Need(name, product.parts[name].size_mm[:2], min(count, MOST_PADS)) for name, count in uses.items()]
    kept = [need for need in parts if max(need.pad) <= LARGEST_PAD_MM]
    if len(kept) == len(parts) and _fit([finished, *parts]):
        return [finished, *parts]
    beside, room = _Need(BESIDE, (LARGEST_PAD_MM, 100)), 2 * COLUMNS[0].width() * COLUMNS[0].height()
    by_merit = sorted(kept, key=lambda need: need.width * need.height / uses[need.part or ""])[
        : int(room / NARROWEST_MM / 38)
    ]
    while not _fit([finished, beside, *by_merit]):
        by_merit.pop()
    return [finished, beside, *(need for need in kept if need in by_merit)]


def _as_arranged(needs: list[_Need], corners: Mapping[str, tuple[float, float]]) -> list[Storage] | None:
    """None if the parts have changed so that the arrangement no longer does."""
    if any((need.part or FINISHED) not in corners for need in needs):
        return None
    areas = [QRectF(*corners[need.part or FINISHED], need.width, need.height) for need in needs]
    return [need.stored_in(area) for need, area in zip(needs, areas, strict=True)] if can_lie_together(areas) else None


def _columns(needs: list[_Need]) -> tuple[_Rows, _Rows]:
    rows: _Rows = []
    for need in sorted(needs, key=lambda need: (need.part is not None, -need.height)):
        if rows and sum(each.width + GAP for each in rows[-1]) + need.width <= COLUMNS[0].width():
            rows[-1].append(need)
        else:
            rows.append([need])
    left: _Rows = []
    right: _Rows = []
    for row in rows:
        min(right, left, key=_height).append(row)
    return left, right


def _fit(needs: list[_Need]) -> bool:
    return max(map(_height, _columns(needs))) <= COLUMNS[0].height()


def _height(rows: _Rows) -> float:
    return sum(max(need.height for need in row) + GAP for row in rows) - GAP


def _fill(rows: _Rows, column: QRectF, most_growth: float) -> list[tuple[_Need, QRectF]]:
    gaps = GAP * (len(rows) - 1)
    growth = min(most_growth, (column.height() - gaps) / max(1, _height(rows) - gaps))
    placed, bottom = [], column.bottom()
    for row in reversed(rows):
        height, x = max(need.height for need in row) * growth, column.left()
        stretch = (column.width() - GAP * (len(row) - 1)) / sum(need.width for need in row)
        for need in row:
            placed.append((need, QRectF(x, bottom - height, need.width * stretch, height)))
            x += need.width * stretch + GAP
        bottom -= height + GAP
    return placed
