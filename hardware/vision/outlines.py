"""Finding a workpiece by its outline against a plain backdrop."""

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.vision.photo import Corners, Image

Region = tuple[slice, slice]

LONGEST_SIDE = 640
SMALLEST_SHARE = 0.01


def outlines(pixels: Image, region: Region | None = None) -> list[Corners]:
    """Quadrilaterals round the largest things, clockwise, each starting nearest the picture's top left.

    With a `region`, the picture is from straight above, and only that part of it has a plain backdrop. The
    outlines are then rectangles, and the last is round everything there, for a thing that reaches beyond it.
    """
    corner = (region[1].start, region[0].start) if region else (0, 0)
    pixels = pixels[region] if region else pixels
    scale = min(1, LONGEST_SIDE / max(pixels.shape))
    edges = edges_of(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    closed = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((3, 3) if region else (5, 5)))
    # Elsewhere, a backdrop that is itself framed must not swallow what lies on it.
    contours, _ = cv2.findContours(closed, cv2.RETR_EXTERNAL if region else cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    hulls = sorted(map(cv2.convexHull, contours), key=cv2.contourArea, reverse=True)[: 2 if region else 4]
    if region and len(contours) > 1:
        hulls.append(cv2.convexHull(cv2.findNonZero(edges)))
    large = (hull for hull in hulls if cv2.contourArea(hull) > SMALLEST_SHARE * edges.size)
    return [_clockwise(_quadrilateral(hull, from_above=bool(region)) / scale + corner) for hull in large]


def edges_of(pixels: Image) -> Image:
    """Only sharp ones, so that glare and soft shadows do not count."""
    return np.asarray(cv2.Canny(cv2.GaussianBlur(pixels, (3, 3), 0), 25, 60))


def _quadrilateral(hull: NDArray[np.int32], *, from_above: bool) -> Corners:
    rectangle = np.asarray(cv2.boxPoints(cv2.minAreaRect(hull)))
    if from_above or len(hull) < 4:
        return rectangle
    tight = np.asarray(cv2.approxPolyN(hull.astype(np.float32), 4)).reshape(-1, 2)
    return tight if len(tight) == 4 and cv2.contourArea(tight) < 0.985 * cv2.contourArea(rectangle) else rectangle


def _clockwise(points: NDArray[np.floating]) -> Corners:
    centred = points - points.mean(axis=0)
    points = points[np.arctan2(centred[:, 1], centred[:, 0]).argsort()]
    return np.asarray(np.roll(points, -points.sum(axis=1).argmin(), axis=0), np.float32)


def sides(corners: Corners) -> tuple[float, float]:
    """Width and height."""
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    return float(top + bottom) / 2, float(right + left) / 2
