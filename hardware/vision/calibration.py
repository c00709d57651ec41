"""Finding the table in the camera's picture, from a pattern on its screen."""

from collections.abc import Iterator

import cv2
import numpy as np

from config.camera import Area, Calibration
from config.errors import UserError
from hardware.cameras.contract import Frame
from hardware.vision.photo import UNIT_SQUARE, Floats, Image, mapped

ACROSS, DOWN, MARKER_MM = 9, 5, 60
FEWEST_MARKERS, WORST_MM, FEWEST_PX_PER_MM = 10, 3, 0.6
PATTERN_WHITE = 200

_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)


def pattern(size_mm: tuple[float, float], px_per_mm: float) -> Image:
    """Markers over the whole table, in grey. Parts may lie on some of them."""
    picture = np.full([round(side * px_per_mm) for side in size_mm[::-1]], PATTERN_WHITE, np.uint8)
    for number, (corner, *_) in enumerate(_markers(size_mm)):
        (x, y), side = (corner * px_per_mm).round().astype(int), round(MARKER_MM * px_per_mm)
        picture[y : y + side, x : x + side] &= cv2.aruco.generateImageMarker(_DICTIONARY, number, side)
    return picture


def calibrate(frame: Frame, size_mm: tuple[float, float], work_area: Area) -> Calibration:
    corners, numbers, _ = cv2.aruco.ArucoDetector(_DICTIONARY).detectMarkers(frame.colour)
    markers = dict(enumerate(_markers(size_mm)))
    found = [
        (markers[n], seen.reshape(4, 2)) for n, seen in zip(np.ravel(numbers), corners, strict=False) if n in markers
    ]
    if len(found) < FEWEST_MARKERS:
        raise UserError(f"The camera sees only {len(found)} of the pattern's markers. Aim it at the whole table.")
    on_table, in_picture = (np.concatenate(each) for each in zip(*found, strict=True))
    # A wide lens bends the picture, so the fit is made where it matters: round the work area.
    middle = np.array(work_area[:2]) + np.array(work_area[2:]) / 2
    near = np.linalg.norm(on_table - middle, axis=1).argsort()[: 4 * (FEWEST_MARKERS + 4)]
    to_pixels, _ = cv2.findHomography(on_table[near], in_picture[near], cv2.LMEDS)
    error_mm = np.median(np.linalg.norm(mapped(in_picture[near], np.linalg.inv(to_pixels)) - on_table[near], axis=1))
    if error_mm > WORST_MM:
        raise UserError(f"The picture is bent by {error_mm:.0f} mm. Move the camera up, or use a less wide lens.")
    size, area = frame.colour.shape[1::-1], mapped(corners_of(work_area), to_pixels)
    if (area < 0).any() or (area > size).any():
        raise UserError("The camera does not see the whole work area. Aim it at the whole table.")
    if cv2.contourArea(area) < FEWEST_PX_PER_MM**2 * work_area[2] * work_area[3]:
        raise UserError("The table is too small in the camera's picture. Move the camera closer.")
    return Calibration(size=size, to_pixels=tuple(to_pixels.ravel()), plane=_plane(frame, in_picture))


def corners_of(area: Area) -> Floats:
    return np.asarray(UNIT_SQUARE * area[2:] + area[:2], np.float32)


def _markers(size_mm: tuple[float, float]) -> Iterator[Floats]:
    for row, column in np.ndindex(DOWN, ACROSS):
        x, y = (column + 0.5) * size_mm[0] / ACROSS, (row + 0.5) * size_mm[1] / DOWN
        yield corners_of((x - MARKER_MM / 2, y - MARKER_MM / 2, MARKER_MM, MARKER_MM))


def _plane(frame: Frame, pixels: Floats) -> tuple[float, float, float] | None:
    if frame.depth is None:
        return None
    depth = frame.points(pixels)[:, 2]
    known = np.isfinite(depth)
    if known.sum() < 4 * FEWEST_MARKERS:
        return None
    a, b, c = np.linalg.lstsq(np.column_stack([pixels[known], np.ones(known.sum())]), 1 / depth[known])[0]
    return a, b, c
