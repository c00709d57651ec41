"""One side of a workpiece, as it has been taught: how it looks, and where else it may lie."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.vision.outlines import outlines, sides
from hardware.vision.photo import UNIT_SQUARE, Box, Corners, Floats, Image, Photo, lab, mapped, within
from hardware.vision.texture import Texture

# The picture of a side reaches a little beyond it, to take in its edge.
SURROUND = Box(0, 0, 1, 1).grown(1.1)
BLOCK, BLOCKS = 8, 12
ALIGN_SIDE, TEXTURE_SIDE = 160, 560
MOST_VIEWS, MOST_TEXTURES = 24, 10
CHANGED = 14


class View(NamedTuple):
    photo: Photo
    corners: Corners


class Face:
    def __init__(self, views: Sequence[View]) -> None:
        self._views = views = _spread(views, MOST_VIEWS)
        width, height = np.median([sides(view.corners) for view in views], axis=0)
        self.size = float(width), float(height)
        self._shape = np.array([width, height]) / max(width, height)
        self._looks = np.array([self._look(view) for view in views])

    def misfit(self, view: View) -> float:
        """How unlike this side a view is. Each block may match another example, since slots fill in any order."""
        return float(self._differences(view).min(axis=0).mean())

    def usual_misfit(self) -> float:
        """The worst misfit of one example to the others."""
        differences = [np.delete(self._differences(view), at, axis=0) for at, view in enumerate(self._views)]
        return max((float(each.min(axis=0).mean()) for each in differences if len(each)), default=0)

    def covered(self, view: View, boxes: Sequence[Box]) -> list[bool]:
        """For each slot, whether something strange lies on the workpiece all round it, as a hand would."""
        strange = np.linalg.norm(self._looks - self._look(view), axis=3).min(axis=0) > CHANGED
        frame = ~np.any([self._mask(box, strange.shape) for box in boxes], axis=0)
        rings = (frame & self._mask(box.grown(1.5), strange.shape) for box in boxes)
        return [bool(ring.any() and strange[ring].mean() > 0.2) for ring in rings]

    def from_outline(self, outline: Corners) -> Iterator[Corners]:
        """Where this side's corners are if that is the workpiece's outline, for each way it may be turned."""
        for turns in range(4):
            yield within(np.roll(outline, turns, axis=0), self._within_outline)

    def from_texture(self, features: Texture) -> Iterator[Corners]:
        for texture, corners in self._textures:
            if (homography := texture.onto(features)) is not None:
                yield mapped(corners, homography)

    def aligned(self, view: View) -> Corners:
        """The corners, nudged until the view lies best on the example that is most like it."""
        size, example = self._size(ALIGN_SIDE), self._views[int(self._differences(view).mean(axis=(1, 2)).argmin())]
        wanted, seen = (cv2.cvtColor(_surround(each, size), cv2.COLOR_BGR2GRAY) for each in (example, view))
        try:
            stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-4
            _, warp = cv2.findTransformECC(wanted, seen, np.eye(3, dtype=np.float32), cv2.MOTION_HOMOGRAPHY, stop)
        except cv2.error:
            return view.corners
        inner = (UNIT_SQUARE - SURROUND[:2]) / SURROUND[2:] * size - 0.5
        return within(SURROUND.outline(view.corners), (mapped(inner, warp) + 0.5) / size)

    @cached_property
    def _within_outline(self) -> Floats:
        """The taught corners need not be the outline's own: there may be a border round them."""
        found = []
        for photo, corners in self._views:
            turned = [np.roll(each, n, axis=0) for each in outlines(photo.pixels, from_above=False) for n in range(4)]
            if near := [each for each in turned if np.abs(each - corners).max() < 0.15 * max(sides(corners))]:
                found.append(mapped(corners, cv2.getPerspectiveTransform(near[0], UNIT_SQUARE)))
        return np.asarray(np.median(found, axis=0), np.float32) if found else UNIT_SQUARE

    @cached_property
    def _textures(self) -> list[tuple[Texture, Corners]]:
        size, wide = self._size(TEXTURE_SIDE), SURROUND.grown(1.08)
        inner = ((UNIT_SQUARE - wide[:2]) / wide[2:] * size).astype(np.float32)
        views = _spread(self._views, MOST_TEXTURES)
        return [(Texture(photo.cut(wide.outline(corners), size)), inner) for photo, corners in views]

    def _differences(self, view: View) -> Floats:
        """(example, block row, block column)"""
        distance = np.linalg.norm(self._looks - self._look(view), axis=3)
        examples, height, width = distance.shape
        return np.asarray(distance.reshape(examples, height // BLOCK, BLOCK, width // BLOCK, BLOCK).mean(axis=(2, 4)))

    def _look(self, view: View) -> Floats:
        width, height = (BLOCK * max(1, round(side)) for side in self._shape * BLOCKS)
        return lab(cv2.GaussianBlur(_surround(view, (width, height)), (0, 0), 0.8))

    def _size(self, longest: int) -> tuple[int, int]:
        width, height = (max(16, round(side)) for side in self._shape * longest)
        return width, height

    @staticmethod
    def _mask(box: Box, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        down, across = ((np.arange(side) + 0.5) / side * SURROUND.width + SURROUND.x for side in shape)
        rows = (max(0, box.y) < down) & (down < min(1, box.y + box.height))
        return np.outer(rows, (max(0, box.x) < across) & (across < min(1, box.x + box.width)))


def _surround(view: View, size: tuple[int, int]) -> Image:
    return view.photo.cut(SURROUND.outline(view.corners), size)


def _spread(views: Sequence[View], most: int) -> list[View]:
    return [views[at] for at in np.unique(np.linspace(0, len(views) - 1, most).round().astype(int))]
