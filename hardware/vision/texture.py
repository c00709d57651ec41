"""Finding a workpiece by the pattern on it."""

from typing import Any

import cv2
import numpy as np

from hardware.vision.photo import Floats, Image

SEARCH_SIDE = 1000


class Texture:
    """A picture's SIFT features."""

    def __init__(self, pixels: Image) -> None:
        scale = min(1, SEARCH_SIDE / max(pixels.shape))
        grey = cv2.cvtColor(
            cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY
        )
        points, descriptors = cv2.SIFT_create(2000, contrastThreshold=0.015).detectAndCompute(grey, None)
        self._points = np.array([point.pt for point in points], np.float32).reshape(-1, 2) / scale
        self._descriptors: Any = descriptors

    def onto(self, other: "Texture") -> Floats | None:
        """The homography from this picture to the other, if enough features agree on one."""
        if min(len(self._points), len(other._points)) < 8:
            return None
        pairs = cv2.BFMatcher().knnMatch(self._descriptors, other._descriptors, 2)
        matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
        if len(matches) < 8:
            return None
        mine, theirs = (
            self._points[[each.queryIdx for each in matches]],
            other._points[[each.trainIdx for each in matches]],
        )
        homography, inliers = cv2.findHomography(mine, theirs, cv2.USAC_MAGSAC, 6.0, maxIters=5000)
        return np.asarray(homography, np.float32) if homography is not None and inliers.sum() >= 8 else None
