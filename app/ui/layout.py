"""Where everything lies, in millimetres from the table's far left corner.

Parts rest on the two side columns and in the work area, so nothing else is ever drawn there. What is
touched lies near the trainee, or at most 450 mm away; the far edge only displays.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF

from app.ui.theme import GAP
from config.camera import Area, Store, TableMap
from config.errors import UserError
from config.preferences import Preferences
from config.product import Part, Product

TABLE = QRectF(0, 0, 952, 535.5)
HEADER = QRectF(14, 8, 924, 28)
CENTRE = QRectF(262, 40, 428, 488)
SHEET = QRectF(262, 44, 428, 266)
STAGE = QRectF(262, 40, 428, 212)
SENTENCE = QRectF(262, 252, 428, 42)
PROGRESS = QRectF(262, 296, 428, 16)
WORK_AREA = QRectF(346, 322, 260, 188)
WORK_LABEL = QRectF(262, 512, 428, 16)
LEFT_BUTTONS = QRectF(262, 322, 76, 50), QRectF(262, 380, 76, 61), QRectF(262, 449, 76, 61)
RIGHT_BUTTONS = tuple(area.translated(352, 0) for area in LEFT_BUTTONS)
ANSWER_BUTTONS = QRectF(262, 196, 68, 52), QRectF(622, 196, 68, 52)
COLUMNS = QRectF(14, 44, 236, 432), QRectF(702, 44, 236, 432)
CORNER_BUTTONS = tuple(QRectF(x, 484, 114, 34) for x in (14, 824, 136, 702))
KEY_POINT = QRectF(262, 38, 428, 16)

LABEL_MM, MARGIN_MM, NARROWEST_MM, MOST_PADS = 20, 9, 72, 6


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
    part: str | None
    pad: tuple[float, float]
    across: int
    down: int

    @classmethod
    def of(cls, name: str | None, part: Part, pieces: int) -> "_Need":
        """Many small pieces share a few pads, as screws share a dish."""
        (width, depth, _), pads = part.size_mm, min(pieces, MOST_PADS)
        across = max(1, min(pads, int((COLUMNS[0].width() - MARGIN_MM) // (width + MARGIN_MM))))
        return cls(name, (width, depth), across, math.ceil(pads / across))

    @property
    def width(self) -> float:
        return max(NARROWEST_MM, self.across * (self.pad[0] + MARGIN_MM) + MARGIN_MM)

    @property
    def height(self) -> float:
        return LABEL_MM + self.down * (self.pad[1] + MARGIN_MM)

    def stored_in(self, area: QRectF, pieces: int) -> Storage:
        (width, depth), middle = self.pad, area.center() + QPointF(0, (LABEL_MM - MARGIN_MM) / 2)
        pads = [QRectF(0, 0, width, depth) for _ in range(min(pieces, MOST_PADS))]
        for number, pad in enumerate(pads):
            row, column = divmod(number, self.across)
            x, y = column - (self.across - 1) / 2, row - (self.down - 1) / 2
            pad.moveCenter(middle + QPointF(x * (width + MARGIN_MM), y * (depth + MARGIN_MM)))
        return Storage(self.part, area, tuple(pads))


def flanks(preferences: Preferences) -> tuple[Sequence[QRectF], Sequence[QRectF]]:
    """The buttons beside the work area: those for the other hand, then those for the leading one."""
    return (RIGHT_BUTTONS, LEFT_BUTTONS) if preferences.left_handed else (LEFT_BUTTONS, RIGHT_BUTTONS)


def storage_areas(product: Product, *, seated: bool = False) -> list[Storage]:
    """Fill both columns evenly from the near edge, small parts nearest, and the finished product farthest.

    For someone `seated` they are packed as near as they go.
    """
    pieces: Counter[str | None] = Counter([None, *product.slots.values()])
    needs = [_Need.of(name, product.parts[name] if name else product.base, n) for name, n in pieces.items()]
    needs.sort(key=lambda need: (need.part is not None, -need.height))
    rows: list[list[_Need]] = []
    for need in needs:
        if rows and sum(each.width + GAP for each in rows[-1]) + need.width <= COLUMNS[0].width():
            rows[-1].append(need)
        else:
            rows.append([need])
    right: list[list[_Need]] = []
    left: list[list[_Need]] = []
    for row in rows:
        min(right, left, key=_height).append(row)
    _require_room(product, max(need.width for need in needs), max(_height(left), _height(right)))
    return [
        need.stored_in(area, pieces[need.part])
        for need, area in _fill(left, COLUMNS[0], seated) + _fill(right, COLUMNS[1], seated)
    ]


def table_map(product: Product, *, seated: bool = False) -> TableMap:
    """The layout as the camera needs it."""

    def plain(area: QRectF) -> Area:
        return area.x(), area.y(), area.width(), area.height()

    pieces = Counter(product.slots.values())
    stores = {
        each.part: Store(area=plain(each.area), pads=tuple(map(plain, each.pads)))
        for each in storage_areas(product, seated=seated)
        if each.part and len(each.pads) == pieces[each.part]
    }
    return TableMap(size_mm=(TABLE.width(), TABLE.height()), work_area=plain(WORK_AREA), stores=stores)


def _height(rows: list[list[_Need]]) -> float:
    return sum(max(need.height for need in row) + GAP for row in rows) - GAP


def _fill(rows: list[list[_Need]], column: QRectF, packed: bool) -> list[tuple[_Need, QRectF]]:
    gaps = GAP * (len(rows) - 1)
    growth = min(1.07 if packed else 1.7, (column.height() - gaps) / max(1, _height(rows) - gaps))
    placed, bottom = [], column.bottom()
    for row in reversed(rows):
        height, x = max(need.height for need in row) * growth, column.left()
        stretch = (column.width() - GAP * (len(row) - 1)) / sum(need.width for need in row)
        for need in row:
            placed.append((need, QRectF(x, bottom - height, need.width * stretch, height)))
            x += need.width * stretch + GAP
        bottom -= height + GAP
    return placed


def _require_room(product: Product, widest: float, tallest: float) -> None:
    if widest > COLUMNS[0].width() or product.base.size_mm[1] > WORK_AREA.height():
        raise UserError(
            f"The {product.name} is too large for the table. Keep each size_mm within "
            f"{COLUMNS[0].width() - 2 * MARGIN_MM:.0f} by {WORK_AREA.height():.0f}."
        )
    for step in product.steps:
        if not WORK_AREA.contains(WORK_AREA.center() + QPointF(*step.at_mm[:2])):
            raise UserError(f"{product.id}: step {step.id} lies outside the work area. Correct its at_mm.")
    if tallest > COLUMNS[0].height():
        raise UserError(f"The {product.name} has more parts than fit on the table. Split it into two products.")


def split(area: QRectF, count: int, gap: float = GAP) -> list[QRectF]:
    """Equal areas side by side."""
    width = (area.width() - gap * (count - 1)) / count
    return [QRectF(area.left() + n * (width + gap), area.top(), width, area.height()) for n in range(count)]


def band(area: QRectF, top: float, height: float) -> QRectF:
    """A strip across an area, `top` below its upper edge."""
    return QRectF(area.left(), area.top() + top, area.width(), height)
