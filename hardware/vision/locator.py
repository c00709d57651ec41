"""Finding the workpiece in a picture: where it is, how it is turned, and which side is up."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

import cv2
import numpy as np

from hardware.vision.face import Face, View
from hardware.vision.outlines import Region, outlines, sides
from hardware.vision.photo import Box, Corners, Photo
from hardware.vision.texture import Texture

Key = TypeVar("Key")

# Misfits are mean distances in Lab. Below the first, the search stops; the second is the least limit for a find.
PLAINLY_IT, LEAST_LIMIT = 3.5, 10
NUDGE = 2.5


class Pose(NamedTuple, Generic[Key]):
    misfit: float
    side: Key
    corners: Corners


class Locator(Generic[Key]):
    """It tries the last pose, then outlines, then texture. For `region`, see `outlines`."""

    def __init__(self, faces: Mapping[Key, Face], region: Region | None) -> None:
        self.faces, self._region = faces, region
        # From above there are few examples and they differ by design, so their misfit says nothing of the camera.
        usual = {side: 0 if region else face.usual_misfit() for side, face in faces.items()}
        self._limits = {side: max(LEAST_LIMIT, 1.5 * misfit) for side, misfit in usual.items()}

    def find(self, photo: Photo, last: Pose[Key] | None = None) -> Pose[Key] | None:
        poses = self._rate(photo, [last[1:]] if last else [])
        if last and poses and poses[0].misfit < min(PLAINLY_IT, last.misfit + 0.5):
            return last._replace(misfit=min(last.misfit, poses[0].misfit))
        poses += self._rate(photo, self._by_outline(photo))
        least = min(map(_misfit, poses), default=np.inf)
        if least > (LEAST_LIMIT if self._region else PLAINLY_IT):
            poses += self._rate(photo, self._by_texture(photo))
        if not self._region:
            poses += self._rate(photo, self._aligned(photo, sorted(poses, key=_misfit)[:3]))
        best = min(poses, key=_misfit, default=None)
        if best and self._region:
            best = self._nudged(photo, best)
        return best if best and best.misfit < self._limits[best.side] else None

    def half_turned(self, photo: Photo, pose: Pose[Key]) -> Pose[Key]:
        """The rival of a pose from above: the same outline, the other way round."""
        corners = np.roll(pose.corners, 2, axis=0)
        rival = Pose(self.faces[pose.side].misfit(View(photo, corners)), pose.side, corners)
        return rival if rival.misfit > pose.misfit + PLAINLY_IT else self._nudged(photo, rival)

    def _nudged(self, photo: Photo, pose: Pose[Key]) -> Pose[Key]:
        """Moved along each of its sides to where it fits best, by a parabola through three tries."""
        misfit, side, corners = pose
        for edge in (corners[1] - corners[0], corners[3] - corners[0]):
            step = NUDGE * edge / np.linalg.norm(edge)
            less, more = (self.faces[side].misfit(View(photo, corners + sign * step)) for sign in (-1, 1))
            bend = max(less + more - 2 * misfit, 0.5 * abs(less - more), 1e-6)
            moved = corners + step * float((less - more) / (2 * bend))
            if (better := self.faces[side].misfit(View(photo, moved))) < misfit:
                misfit, corners = better, moved
        return Pose(misfit, side, corners)

    def _by_outline(self, photo: Photo) -> Iterator[tuple[Key, Corners]]:
        found = outlines(photo.pixels, self._region)
        distinct = [
            each for at, each in enumerate(found) if not any(np.allclose(each, other, atol=2) for other in found[:at])
        ]
        for outline, (side, face) in itertools.product(distinct, self.faces.items()):
            guesses = _completed(outline, face.size) if self._region else face.from_outline(outline)
            yield from ((side, corners) for corners in guesses)

    def _by_texture(self, photo: Photo) -> Iterator[tuple[Key, Corners]]:
        texture = Texture(photo.pixels)
        return ((side, corners) for side, face in self.faces.items() for corners in face.from_texture(texture))

    def _aligned(self, photo: Photo, poses: Iterable[Pose[Key]]) -> Iterator[tuple[Key, Corners]]:
        return ((side, self.faces[side].aligned(View(photo, corners))) for _, side, corners in poses)

    def _rate(self, photo: Photo, guesses: Iterable[tuple[Key, Corners]]) -> list[Pose[Key]]:
        return [
            Pose(self.faces[side].misfit(View(photo, corners)), side, corners)
            for side, corners in guesses
            if is_plausible(corners, photo) and (not self._region or self._is_its_size(side, corners))
        ]

    def _is_its_size(self, side: Key, corners: Corners) -> bool:
        return bool(np.allclose(sides(corners), self.faces[side].size, rtol=0.08))


def _completed(outline: Corners, size: tuple[float, float]) -> Iterator[Corners]:
    """Rectangles of the workpiece's size on an outline, each way round, sliding along a side that was cut short."""
    for turned in (np.roll(outline, n, axis=0) for n in range(4)):
        shares = np.array(size) / sides(turned)
        if shares.min() > 0.93 and shares.min() < 1.07 and shares.max() < 1.5:
            slides = [np.linspace(1 - share, 0, 7) if share > 1.03 else [(1 - share) / 2] for share in shares]
            yield from (Box(x, y, *shares).outline(turned).astype(np.float32) for x, y in itertools.product(*slides))


def is_plausible(corners: Corners, photo: Photo) -> bool:
    """Clockwise, convex, not tiny, and not far outside the picture."""
    size = np.array(photo.pixels.shape[1::-1])
    inside = np.isfinite(corners).all() and (np.abs(corners / size - 0.5) < 0.75).all()
    return bool(inside and cv2.isContourConvex(corners) and cv2.contourArea(corners, oriented=True) > 64)


def _misfit(pose: Pose[Key]) -> float:
    return pose.misfit
