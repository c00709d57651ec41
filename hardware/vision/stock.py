"""Following the hands to the storage areas: whenever one has left an area, count the pieces still on its pads."""

from collections.abc import Mapping

import numpy as np

from config.camera import Area, Calibration, Store, TableMap
from hardware.cameras.contract import Frame
from hardware.vision.overhead import warp
from hardware.vision.photo import Floats, lab

PX_PER_MM = 0.3
Colour = tuple[float, float, float]


class StockWatch:
    """`colours` are those of each part on its pad, as `pad_colours` gave them at teach-in."""

    def __init__(self, table: TableMap, calibration: Calibration, colours: Mapping[str, Colour]) -> None:
        self._table, self._colours = table, colours
        self._to_frame = np.reshape(calibration.to_pixels, (3, 3)) @ np.diag([1 / PX_PER_MM, 1 / PX_PER_MM, 1])
        self._last: dict[str, int | None] = {}
        self._stock: dict[str, int] = {}

    def count(self, frame: Frame, gain: float) -> dict[str, int]:
        """The last count of each part on which two frames agreed."""
        picture = self._from_above(frame, gain)
        for part, colour in self._colours.items():
            count = _count(picture, self._table.stores[part], np.array(colour)) if part in self._table.stores else None
            if count is not None and count == self._last.get(part):
                self._stock[part] = count
            self._last[part] = count
        return dict(self._stock)

    def pad_colours(self, frame: Frame, gain: float) -> dict[str, Colour]:
        """With every piece on its pad. A part whose pieces do not look alike there is left out, and not followed."""
        picture, colours = self._from_above(frame, gain), {}
        for part, store in self._table.stores.items():
            pads = np.array([_colour(picture, pad) for pad in store.pads])
            if np.ptp(pads, axis=0).max() < 15:
                colours[part] = tuple(pads.mean(axis=0).tolist())
        return colours

    def _from_above(self, frame: Frame, gain: float) -> Floats:
        width, height = (round(side * PX_PER_MM) for side in self._table.size_mm)
        return lab((warp(frame.colour, self._to_frame, (width, height)) * np.float32(gain)).clip(0, 255))


def _count(picture: Floats, store: Store, colour: Floats) -> int | None:
    """None while something, such as an arm, lies across the area, or a pad is unclear.

    The area may be lit or dark. A dark part can be counted only while it is lit.
    """
    surround = _surround(picture, store)
    backdrop = np.median(surround, axis=0)
    if (np.linalg.norm(surround - backdrop, axis=1) > 14).mean() > 0.05 or np.linalg.norm(colour - backdrop) < 24:
        return None
    # An empty pad shows the backdrop, with a faint picture of the part on it.
    pads = np.array([_colour(picture, pad) for pad in store.pads])
    to_part, to_empty = (np.linalg.norm(pads - each, axis=1) for each in (colour, 0.7 * backdrop + 0.3 * colour))
    present, absent = 2 * to_part < to_empty, 1.3 * to_empty < to_part
    return int(present.sum()) if (present | absent).all() else None


def _surround(picture: Floats, store: Store) -> Floats:
    """The area's pixels, apart from its label, its rim and its pads."""
    x, y, width, height = store.area
    free = np.zeros(picture.shape[:2], bool)
    free[_cells((x, y + 16, width, height - 16), -6)] = True
    for pad in store.pads:
        free[_cells(pad, 7)] = False
    return picture[free] if free.any() else picture[_cells(store.area, -4)][-1]


def _colour(picture: Floats, pad: Area) -> Floats:
    return np.asarray(picture[_cells(pad, -0.15 * min(pad[2:]))].mean(axis=(0, 1)))


def _cells(area: Area, margin_mm: float) -> tuple[slice, slice]:
    x, y, width, height = area
    left, top, right, bottom = (
        round(PX_PER_MM * edge)
        for edge in (x - margin_mm, y - margin_mm, x + width + margin_mm, y + height + margin_mm)
    )
    return slice(top, max(top + 1, bottom)), slice(left, max(left + 1, right))
