"""Finding a workpiece by its outline against a plain backdrop."""

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.vision.photo import Corners, Image

LONGEST_SIDE = 640
SMALLEST_SHARE = 0.01


def outlines(pixels: Image, *, from_above: bool) -> list[Corners]:
    """Quadrilaterals round the largest things, clockwise, each starting nearest the picture's top left.

    They follow sharp edges, so glare and soft shadows do not count. `from_above` they are rectangles.
    """
    scale = min(1, LONGEST_SIDE / max(pixels.shape))
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    edges = cv2.morphologyEx(cv2.Canny(cv2.GaussianBlur(small, (3, 3), 0), 25, 60), cv2.MORPH_CLOSE, np.ones((5, 5)))
    # A backdrop that is itself framed, as the work area is, must not swallow what lies on it.
    contours, _ = cv2.findContours(edges, cv2.RETR_EXTERNAL if from_above else cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    hulls = sorted((cv2.convexHull(contour) for contour in contours if len(contour) > 3), key=cv2.contourArea)
    large = [hull for hull in hulls[:-5:-1] if cv2.contourArea(hull) > SMALLEST_SHARE * edges.size]
    return [_clockwise(_quadrilateral(hull, from_above) / scale) for hull in large]


def _quadrilateral(hull: NDArray[np.int32], from_above: bool) -> Corners:
    rectangle = np.asarray(cv2.boxPoints(cv2.minAreaRect(hull)))
    if from_above or len(hull) < 4:
        return rectangle
    tight = np.asarray(cv2.approxPolyN(hull.astype(np.float32), 4)).reshape(-1, 2)
    return tight if len(tight) == 4 and cv2.contourArea(tight) < 0.985 * cv2.contourArea(rectangle) else rectangle


def _clockwise(points: Corners) -> Corners:
    centred = points - points.mean(axis=0)
    points = points[np.arctan2(centred[:, 1], centred[:, 0]).argsort()]
    return np.roll(points, -points.sum(axis=1).argmin(), axis=0).astype(np.float32)


def sides(corners: Corners) -> tuple[float, float]:
    """Width and height."""
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    return float(top + bottom) / 2, float(right + left) / 2
