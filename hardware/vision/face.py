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

BLOCK, BLOCKS = 8, 12
ALIGN_SIDE, TEXTURE_SIDE = 160, 560
MOST_VIEWS, MOST_TEXTURES = 24, 10
CHANGED, MARKED = 17, 6


class View(NamedTuple):
    photo: Photo
    corners: Corners


class Face:
    def __init__(self, views: Sequence[View], *, reach: float) -> None:
        """It is compared out to `reach` times its size: more than 1 takes in its edge and what lies round it."""
        self._reach = Box(0, 0, 1, 1).grown(reach)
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

    def light(self, view: View) -> float:
        """The further gain that makes the view as bright as the examples."""
        best = self._differences(view).argmin(axis=0)[None]
        taught = np.take_along_axis(_block_means(self._looks[..., 0]), best, 0)
        # Lab's lightness, plus 16, goes with about the 0.75th power of a pixel's value.
        return float(np.median((taught + 16) / (_block_means(self._look(view)[None, ..., 0]) + 16)) ** (1 / 0.75))

    def is_symmetric(self) -> bool:
        """Whether the first example looks the same turned half round."""
        photo, corners = self._views[0]
        return bool((self._differences(View(photo, np.roll(corners, 2, axis=0)))[0] > MARKED).sum() < 2)

    def covered(self, view: View, boxes: Sequence[Box], *, arm: bool = False) -> list[bool]:
        """For each slot, whether something strange lies on the workpiece round it, as a hand would.

        If an `arm` is known to be there, a little that is strange on or near the slot is enough.
        """
        # What an example has within a pixel of a place is not strange there.
        look, near = self._look(view), np.ones((3, 3), np.uint8)
        gaps = self._looks - self._looks.clip(cv2.erode(look, near), cv2.dilate(look, near))
        strange = np.einsum("...c,...c", gaps, gaps).min(axis=0) > CHANGED**2
        frame = ~np.any([self._mask(box, strange.shape) for box in boxes], axis=0)
        zones = (
            self._mask(box.grown(1.15), strange.shape) if arm else frame & self._mask(box.grown(1.5), strange.shape)
            for box in boxes
        )
        return [bool(zone.any() and strange[zone].mean() > (0.03 if arm else 0.2)) for zone in zones]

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
        wanted, seen = (cv2.cvtColor(self._cut(each, size), cv2.COLOR_BGR2GRAY) for each in (example, view))
        try:
            stop = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-4
            _, warp = cv2.findTransformECC(wanted, seen, np.eye(3, dtype=np.float32), cv2.MOTION_HOMOGRAPHY, stop)
        except cv2.error:
            return view.corners
        inner = (UNIT_SQUARE - self._reach[:2]) / self._reach[2:] * size - 0.5
        return within(self._reach.outline(view.corners), (mapped(inner, warp) + 0.5) / size)

    @cached_property
    def _within_outline(self) -> Floats:
        """The taught corners need not be the outline's own: there may be a border round them."""
        found = []
        for photo, corners in self._views:
            turned = [np.roll(each, n, axis=0) for each in outlines(photo.pixels) for n in range(4)]
            if near := [each for each in turned if np.abs(each - corners).max() < 0.15 * max(sides(corners))]:
                found.append(mapped(corners, cv2.getPerspectiveTransform(near[0], UNIT_SQUARE)))
        return np.asarray(np.median(found, axis=0), np.float32) if found else UNIT_SQUARE

    @cached_property
    def _textures(self) -> list[tuple[Texture, Corners]]:
        size, wide = self._size(TEXTURE_SIDE), self._reach.grown(1.08)
        inner = ((UNIT_SQUARE - wide[:2]) / wide[2:] * size).astype(np.float32)
        views = _spread(self._views, MOST_TEXTURES)
        return [(Texture(photo.cut(wide.outline(corners), size)), inner) for photo, corners in views]

    def _differences(self, view: View) -> Floats:
        """(example, block row, block column). A block that is just lighter or darker differs little."""
        gaps = self._looks - self._look(view)
        examples, height, width, _ = gaps.shape
        blocks = gaps.reshape(examples, height // BLOCK, BLOCK, width // BLOCK, BLOCK, 3)
        blocks[..., 0] -= 0.7 * _block_means(gaps[..., 0])[:, :, None, :, None]
        return _block_means(np.sqrt(np.einsum("...c,...c", gaps, gaps)))

    def _look(self, view: View) -> Floats:
        width, height = (BLOCK * max(1, round(side)) for side in self._shape * BLOCKS)
        return lab(cv2.GaussianBlur(self._cut(view, (width, height)), (0, 0), 0.8))

    def _cut(self, view: View, size: tuple[int, int]) -> Image:
        return view.photo.cut(self._reach.outline(view.corners), size)

    def _size(self, longest: int) -> tuple[int, int]:
        width, height = (max(16, round(side)) for side in self._shape * longest)
        return width, height

    def _mask(self, box: Box, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        down, across = ((np.arange(side) + 0.5) / side * self._reach.width + self._reach.x for side in shape)
        rows = (max(0, box.y) < down) & (down < min(1, box.y + box.height))
        return np.outer(rows, (max(0, box.x) < across) & (across < min(1, box.x + box.width)))


def _block_means(maps: Floats) -> Floats:
    count, height, width = maps.shape
    size = width // BLOCK, count * height // BLOCK
    return np.asarray(cv2.resize(maps.reshape(-1, width), size, interpolation=cv2.INTER_AREA)).reshape(
        count, -1, size[0]
    )


def _spread(views: Sequence[View], most: int) -> list[View]:
    return [views[at] for at in np.unique(np.linspace(0, len(views) - 1, most).round().astype(int))]
