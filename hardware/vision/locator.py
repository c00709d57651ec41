"""Finding the workpiece in a picture: where it is, how it is turned, and which side is up."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

import cv2
import numpy as np

from hardware.vision.face import Face, View
from hardware.vision.outlines import outlines, sides
from hardware.vision.photo import Corners, Photo
from hardware.vision.texture import Texture

Key = TypeVar("Key")

# Misfits are mean distances in Lab. Below the first, the search stops; the second is the least limit for a find.
PLAINLY_IT, LEAST_LIMIT = 4.5, 11
CLEARLY_WORSE = 1.12


class Pose(NamedTuple, Generic[Key]):
    misfit: float
    side: Key
    corners: Corners


class Locator(Generic[Key]):
    """It tries the last pose, then outlines, then texture. `from_above` says that pictures have no perspective."""

    def __init__(self, faces: Mapping[Key, Face], *, from_above: bool) -> None:
        self.faces, self._from_above = faces, from_above
        self._limits = {side: max(LEAST_LIMIT, 1.5 * face.usual_misfit()) for side, face in faces.items()}

    def find(self, photo: Photo, last: Pose[Key] | None = None) -> Pose[Key] | None:
        poses = self._rate(photo, self._by_outline(photo))
        if last:
            poses += self._rate(photo, [(last.side, last.corners)])
        if not self._from_above or not any(pose.misfit < self._limits[pose.side] for pose in poses):
            if min((pose.misfit for pose in poses), default=np.inf) > PLAINLY_IT:
                poses += self._rate(photo, self._by_texture(photo))
            poses += self._rate(photo, self._aligned(photo, sorted(poses, key=_misfit)[:3]))
        best = min(poses, key=_misfit, default=None)
        return best if best and best.misfit < self._limits[best.side] else None

    def is_ambiguous(self, photo: Photo, pose: Pose[Key]) -> bool:
        """Whether the workpiece would fit about as well turned half round."""
        turned = self.faces[pose.side].misfit(View(photo, np.roll(pose.corners, 2, axis=0)))
        return turned < CLEARLY_WORSE * pose.misfit + 0.15

    def _by_outline(self, photo: Photo) -> Iterator[tuple[Key, Corners]]:
        for outline in outlines(photo.pixels, from_above=self._from_above):
            for side, face in self.faces.items():
                turned = (
                    (np.roll(outline, n, axis=0) for n in range(4)) if self._from_above else face.from_outline(outline)
                )
                yield from ((side, corners) for corners in turned)

    def _by_texture(self, photo: Photo) -> Iterator[tuple[Key, Corners]]:
        texture = Texture(photo.pixels)
        return ((side, corners) for side, face in self.faces.items() for corners in face.from_texture(texture))

    def _aligned(self, photo: Photo, poses: Iterable[Pose[Key]]) -> Iterator[tuple[Key, Corners]]:
        return ((side, self.faces[side].aligned(View(photo, corners))) for _, side, corners in poses)

    def _rate(self, photo: Photo, guesses: Iterable[tuple[Key, Corners]]) -> list[Pose[Key]]:
        return [
            Pose(self.faces[side].misfit(View(photo, corners)), side, corners)
            for side, corners in guesses
            if is_plausible(corners, photo) and (not self._from_above or self._is_its_size(side, corners))
        ]

    def _is_its_size(self, side: Key, corners: Corners) -> bool:
        return bool(np.allclose(sides(corners), self.faces[side].size, rtol=0.08))


def is_plausible(corners: Corners, photo: Photo) -> bool:
    """Clockwise, convex, not tiny, and not far outside the picture."""
    size = np.array(photo.pixels.shape[1::-1])
    inside = np.isfinite(corners).all() and (np.abs(corners / size - 0.5) < 0.75).all()
    return bool(inside and cv2.isContourConvex(corners) and cv2.contourArea(corners, oriented=True) > 64)


def _misfit(pose: Pose[Key]) -> float:
    return pose.misfit
