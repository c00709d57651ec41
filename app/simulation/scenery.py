"""The simulated table from above, as the simulated camera is shown it when there is no window."""

import random
from functools import cache

import cv2
import numpy as np

from assets.layers import STEPS_PER_MM, Layer
from assets.studio import Studio
from assets.views import View
from config.camera import Area, TableMap
from hardware.cameras.simulated import Scene
from hardware.simulated_table import SimulatedTable
from hardware.vision.calibration import pattern
from hardware.vision.photo import Floats, Image

PX_PER_MM = 1.5
DARK, STORE, LIT = (27, 20, 15), (42, 32, 24), (194, 216, 63)


class Scenery:
    """`pose` is the workpiece's offset from the middle of the work area, and its angle."""

    def __init__(self, studio: Studio, table_map: TableMap) -> None:
        self._studio, self._map, self._view = studio, table_map, View(PX_PER_MM)
        self.pose = 0.0, 0.0, 0.0
        self.grey = 128
        self._piece = cache(lambda part: studio.piece(part, self._view))
        width, height = (round(side * PX_PER_MM) for side in table_map.size_mm)
        self._shape = height, width

    def shove(self, rng: random.Random) -> None:
        """Anywhere and any way round, as far as the work area allows."""
        angle, (width, depth, _) = rng.uniform(0, 360), self._studio.product.base.size_mm
        cos, sin = np.abs([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        room = np.array(self._map.work_area[2:]) - (width * cos + depth * sin, width * sin + depth * cos)
        x, y = (rng.uniform(-1, 1) * max(4, spare / 2) for spare in room)
        self.pose = x, y, angle

    def slot_mm(self, slot: str) -> tuple[float, float]:
        x, y, _ = self._studio.product.step[slot].at_mm
        across, down = self._placing() @ (x * PX_PER_MM, -y * PX_PER_MM, 1) / PX_PER_MM
        return across, down

    def scene(self, table: SimulatedTable, *, screen: Image | None = None, lit: str | None = None) -> Scene:
        """On a plain screen with the `lit` part's area shining, unless a `screen` is given."""
        things, heights = np.zeros((*self._shape, 4), np.uint8), np.zeros(self._shape, np.float32)
        for part, store in self._map.stores.items():
            for x, y, width, height in store.pads[: table.spare[part]]:
                placing = np.array([[1, 0, (x + width / 2) * PX_PER_MM], [0, 1, (y + height / 2) * PX_PER_MM]])
                _lay(self._piece(part), placing, 0, things, heights)
        workpiece = self._studio.workpiece(table.contents, self._view.showing(table.side))
        _lay(workpiece, self._placing(), table.product.base.size_mm[2] / 2, things, heights)
        screen = (
            self._plain_screen(lit)
            if screen is None
            else cv2.resize(screen, self._shape[::-1], interpolation=cv2.INTER_AREA)
        )
        return Scene(self._map.size_mm[0], screen, things, heights)

    def pattern(self) -> Image:
        return np.asarray(cv2.cvtColor(pattern(self._map.size_mm, PX_PER_MM), cv2.COLOR_GRAY2BGR))

    def _placing(self) -> np.ndarray:
        (x, y, width, height), (across, down, angle) = self._map.work_area, self.pose
        placing = np.asarray(cv2.getRotationMatrix2D((0, 0), angle, 1))
        placing[:, 2] = np.array([x + width / 2 + across, y + height / 2 + down]) * PX_PER_MM
        return placing

    def _plain_screen(self, lit: str | None) -> Image:
        screen = np.empty((*self._shape, 3), np.uint8)
        _fill(screen, (0, 0, *self._map.size_mm), DARK)
        _fill(screen, self._map.work_area, (self.grey,) * 3)
        for part, store in self._map.stores.items():
            _fill(screen, store.area, LIT if part == lit else STORE)
        return screen


def _fill(screen: Image, area: Area, colour: tuple[int, ...]) -> None:
    cv2.rectangle(screen, [round(each * PX_PER_MM) for each in area], colour, cv2.FILLED)


def _lay(layer: Layer, placing: np.ndarray, raised_mm: float, things: Image, heights: Floats) -> None:
    placing = placing @ np.array([[1, 0, layer.left], [0, 1, layer.top], [0, 0, 1]])
    pixels, size = layer.pixels.view(np.uint8).reshape(*layer.pixels.shape, 4), things.shape[1::-1]
    tops = np.where(pixels[..., 3] == 255, layer.nearness / STEPS_PER_MM + raised_mm, 0).astype(np.float32)
    for source, target in ((pixels, things), (tops, heights)):
        cv2.warpAffine(source, placing, size, target, borderMode=cv2.BORDER_TRANSPARENT)
