"""The work area as seen from straight above, and what can be told from it without knowing the product."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from config.camera import Area, Calibration
from hardware.cameras.contract import Frame
from hardware.vision.outlines import edges_of
from hardware.vision.photo import Box, Corners, Floats, Image, Photo, lab, mapped, within

PX_PER_MM = 1.3

# A workpiece that is turned may reach beyond the work area, so the picture does too.
MARGIN_MM, INSET_MM = 40, 5
COARSE = 4
DIFFERENT = 20
KNOCKED_MM, EDGE_SEARCH_MM = 4, 7


class Overhead:
    """Its brightness is set by the backdrop, whose true grey is known: so the camera's exposure does not matter."""

    def __init__(self, frame: Frame, calibration: Calibration, work_area: Area) -> None:
        self.frame, self._calibration = frame, calibration
        x, y, width, height = work_area
        to_table = np.array([[1 / PX_PER_MM, 0, x - MARGIN_MM], [0, 1 / PX_PER_MM, y - MARGIN_MM], [0, 0, 1]])
        self.to_frame = np.reshape(calibration.to_pixels, (3, 3)) @ to_table
        self._size = _px(width + 2 * MARGIN_MM), _px(height + 2 * MARGIN_MM)
        self.pixels = warp(frame.colour, self.to_frame, self._size)
        self.region = search_region(work_area)

    @cached_property
    def backdrop(self) -> float:
        inner = self.pixels[self.region]
        return max(1.0, float(np.median(np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]]))))

    @cached_property
    def photo(self) -> Photo:
        return Photo(self.pixels, self._calibration.grey / self.backdrop)

    @cached_property
    def coarse(self) -> Image:
        """Small enough to have no noise, for telling what has moved."""
        small = cv2.resize(self.pixels, None, fx=1 / COARSE, fy=1 / COARSE, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.convertScaleAbs(small, alpha=self.photo.gain))

    def differs(self, other: "Overhead") -> NDArray[np.bool_]:
        """Coarsely, where. Beyond the work area the screen's own contents move, so nothing counts there."""
        different = np.zeros(self.coarse.shape[:2], bool)
        inner = tuple(slice(each.start // COARSE + 1, each.stop // COARSE) for each in self.region)
        different[inner] = cv2.absdiff(self.coarse, other.coarse).max(axis=2)[inner] > DIFFERENT
        return different

    def share_of(self, coarse_mask: NDArray[np.bool_], corners: Corners) -> float:
        return float(cv2.mean(coarse_mask.view(np.uint8), _filled(corners / COARSE, coarse_mask.shape))[0])

    def is_crowded(self, workpiece: Corners) -> bool:
        """Whether anything else is in the work area: an arm, or a loose part."""
        beside = _filled(Box(0, 0, 1, 1).grown(1.07).outline(workpiece), self.pixels.shape[:2])[self.region] == 0
        inner = self.pixels[self.region]
        blue, _, red = cv2.split(inner)
        # Glare is pale and soft. Skin and sleeves have a colour of their own, and gloves at least an edge.
        tint = cv2.subtract(red, blue, dtype=cv2.CV_16S)[beside]
        coloured = np.abs(tint - np.median(tint)) > 0.2 * self.backdrop if tint.size else tint
        return bool(coloured.sum() > 80 * PX_PER_MM**2 or np.count_nonzero(edges_of(inner)[beside]) > 14 * PX_PER_MM)

    def rate_backdrop(self, workpiece: Corners) -> float:
        """From 0 to 1: how well this grey shows the workpiece's edge, without making it a silhouette."""
        photo, whole = Photo(self.pixels, 1.0), Box(0, 0, 1, 1)
        inside, outside = (lab(photo.cut(whole.grown(factor).outline(workpiece), (48, 48))) for factor in (0.97, 1.08))
        steps = np.linalg.norm(inside - outside, axis=2)
        edge = np.percentile(np.concatenate([steps[0, 6:-6], steps[-1, 6:-6], steps[6:-6, 0], steps[6:-6, -1]]), 25)
        lit, unclipped = np.median(inside[..., 0]) / 30, (250 - self.backdrop) / 40
        return float(np.clip([edge / 25, lit, unclipped], 0, 1).prod())

    def is_knocked(self) -> bool:
        """Whether the work area's edges are no longer where calibration put them. A hand hides only part of one."""
        grey, edge, reach = self.pixels.mean(axis=2, dtype=np.float32), _px(MARGIN_MM), _px(EDGE_SEARCH_MM)
        misplaced = 0
        for turned in (grey, grey[::-1], grey.T, grey.T[::-1]):
            rises = np.diff(
                np.percentile(turned[edge - reach : edge + reach, 2 * edge : -2 * edge], 60, axis=1), axis=0
            )
            contrast = rises.clip(0).sum() / self.backdrop
            misplaced += bool(contrast < 0.2 or abs(rises.argmax() + 1 - reach) > _px(KNOCKED_MM))
        return misplaced >= 2

    def measure(self, corners: Corners) -> tuple[Floats, Floats] | None:
        """With depth: heights above the glass over a quadrilateral, and its position from the camera."""
        if self.frame.depth is None or not self._calibration.plane:
            return None
        grid = np.linspace(0.15, 0.85, 7)
        pixels = mapped(within(corners, np.dstack(np.meshgrid(grid, grid)).reshape(-1, 2)), self.to_frame)
        points = self.frame.points(pixels)
        known = np.isfinite(points[:, 2])
        if known.mean() < 0.3:
            return None
        glass = 1 / (np.column_stack([pixels, np.ones(len(pixels))]) @ self._calibration.plane)
        return (glass - points[:, 2])[known], np.median(points[known], axis=0)


def search_region(work_area: Area) -> tuple[slice, slice]:
    """The rows and columns of an overhead picture that have the steady grey behind them."""
    start = _px(MARGIN_MM + INSET_MM)
    return slice(start, _px(MARGIN_MM + work_area[3] - INSET_MM)), slice(
        start, _px(MARGIN_MM + work_area[2] - INSET_MM)
    )


def warp(pixels: Image, to_source: NDArray[np.float64], size: tuple[int, ...]) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpPerspective(pixels, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))


def _filled(corners: NDArray[np.floating], shape: tuple[int, ...]) -> Image:
    return np.asarray(cv2.fillConvexPoly(np.zeros(shape, np.uint8), corners.round().astype(np.int32), 1))


def _px(length_mm: float) -> int:
    return round(length_mm * PX_PER_MM)
