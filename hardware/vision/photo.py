"""A picture, and cutting upright pieces out of it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from config.errors import UserError

Image = NDArray[np.uint8]
Floats = NDArray[np.float32]

# Four points in pixels, clockwise from the workpiece's own top left.
Corners = Floats

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
USUAL_HIGHLIGHT = 170


class Box(NamedTuple):
    """In fractions of the workpiece."""

    x: float
    y: float
    width: float
    height: float

    def grown(self, factor: float) -> "Box":
        width, height = self.width * factor, self.height * factor
        return Box(self.x - (width - self.width) / 2, self.y - (height - self.height) / 2, width, height)

    def outline(self, corners: Corners) -> Corners:
        return within(corners, UNIT_SQUARE * (self.width, self.height) + (self.x, self.y))


def frame_of(size: tuple[int, ...]) -> Corners:
    """The corners of a picture of this width and height."""
    return np.asarray(UNIT_SQUARE * size - 0.5, np.float32)


def within(corners: Corners, fractions: NDArray[np.floating]) -> Floats:
    """Points given in fractions of a quadrilateral, in pixels."""
    return mapped(fractions, cv2.getPerspectiveTransform(UNIT_SQUARE, corners))


def mapped(points: NDArray[np.floating], homography: NDArray[np.floating]) -> Floats:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32)[None], homography)[0])


@dataclass(frozen=True, eq=False)
class Photo:
    """BGR pixels. `known_gain` is for a caller who knows the light better than the picture tells it."""

    pixels: Image
    known_gain: float | None = None

    @cached_property
    def gain(self) -> float:
        """What brings the picture's highlights to their usual brightness, and so undoes its exposure."""
        if self.known_gain:
            return self.known_gain
        small = cv2.resize(self.pixels, (64, 48), interpolation=cv2.INTER_AREA).reshape(-1, 3)
        return USUAL_HIGHLIGHT / max(20.0, float(np.percentile(small, 95, axis=0).mean()))

    def cut(self, corners: Corners, size: tuple[int, int]) -> Image:
        """The quadrilateral as an upright picture, at the usual exposure."""
        level, scale = 0, np.sqrt(abs(cv2.contourArea(corners)) / (size[0] * size[1]))
        while scale > 1.5 * 2**level:
            level += 1
        to_source = cv2.getPerspectiveTransform(frame_of(size), corners / 2**level)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        piece = cv2.warpPerspective(self._halved(level), to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.convertScaleAbs(piece, alpha=self.gain))

    @cached_property
    def _pyramid(self) -> list[Image]:
        return [self.pixels]

    def _halved(self, times: int) -> Image:
        while len(self._pyramid) <= times:
            self._pyramid.append(cv2.pyrDown(self._pyramid[-1]))
        return self._pyramid[times]


def read_picture(path: Path) -> Image:
    # OpenCV's own file reading fails on Windows for names outside the system's code page.
    if path.is_file() and path.stat().st_size:
        pixels = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
        if pixels is not None:
            return np.asarray(pixels)
    raise UserError(f"{path} cannot be read as a picture. Name a JPEG or PNG file that exists.")


def lab(pixels: NDArray[np.uint8] | Floats) -> Floats:
    """CIE Lab, of any array whose last axis is BGR from 0 to 255."""
    flat = pixels.reshape(1, -1, 3).astype(np.float32) / 255
    return np.asarray(cv2.cvtColor(flat, cv2.COLOR_BGR2Lab).reshape(pixels.shape))
