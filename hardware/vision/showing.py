"""Following one build of a product that is not known yet: each thing that appears on the workpiece is a step."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from config.camera import Area, Calibration
from config.errors import UserError
from config.product import Side
from hardware.cameras.contract import Frame
from hardware.vision.outlines import sides
from hardware.vision.overhead import PX_PER_MM, Overhead
from hardware.vision.photo import Corners, Image, Photo, lab
from hardware.vision.teaching import lone_outline, work_area_alone

DIFFERENT, SMALLEST_MM2, MOST_OF_IT = 15, 40, 0.5

# x, y, width and height, in a face's pixels.
Patch = tuple[int, int, int, int]


@dataclass(frozen=True, eq=False)
class Shot:
    """A still picture. `face` is the workpiece alone, and `new` what has appeared on it since the shot before."""

    side: Side
    photo: Photo
    corners: Corners
    face: Image
    new: tuple[Patch, ...] = ()

    @property
    def may_be_a_turn(self) -> bool:
        return sum(width * height for _, _, width, height in self.new) > MOST_OF_IT * self.face[..., 0].size


class Showing:
    """Give it still frames. The first that it takes is the bare base."""

    def __init__(self, calibration: Calibration, work_area: Area) -> None:
        self._calibration, self._work_area = calibration, work_area
        self.shots: list[Shot] = []

    def see(self, frame: Frame) -> bool:
        """True if the shots have changed. Raises UserError while the workpiece is not alone in the work area."""
        now = Overhead(frame, self._calibration, self._work_area)
        corners = lone_outline(now)
        size = self.shots[0].face.shape[1::-1] if self.shots else tuple(round(side) for side in sides(corners))
        if not np.allclose(sides(corners), size, rtol=0.06):
            raise UserError("Lay the workpiece straight, the same way round as at first, and take your hands away.")
        face = now.photo.cut(corners, (size[0], size[1]))
        shot = Shot(Side.BACK, Photo(work_area_alone(now), now.photo.gain), corners, face)
        if not self.shots:
            self.shots.append(shot)
            return True
        last = self.shots[-1]
        if not (new := _appeared(last.face, face)):
            return False
        other = [each for each in self.shots if each.side is not last.side][-1:]
        if len(self.shots) > 1 and not _appeared(self.shots[-2].face, face):
            self.shots.pop()
        elif other and not _appeared(other[0].face, face):
            self.shots.append(replace(shot, side=last.side.other))
        else:
            self.shots.append(replace(shot, side=last.side, new=new))
        return True

    def was_a_turn(self) -> None:
        """The last change was no part: the workpiece was turned over."""
        if self.shots and self.shots[-1].new:
            self.shots[-1] = replace(self.shots[-1], side=self.shots[-1].side.other, new=())


def _appeared(before: Image, now: Image) -> tuple[Patch, ...]:
    """What is there in both, within a pixel and but for the light, does not count."""
    then, today = (lab(cv2.GaussianBlur(each, (3, 3), 0)) for each in (before, now))
    today[..., 0] *= np.clip(np.median((then[..., 0] + 16) / (today[..., 0] + 16)), 0.75, 1.33)
    near = np.ones((3, 3), np.uint8)
    gaps = [
        np.linalg.norm((one - one.clip(cv2.erode(other, near), cv2.dilate(other, near))) * (0.7, 1, 1), axis=2)
        for one, other in ((today, then), (then, today))
    ]
    changed = (np.maximum(*gaps) > DIFFERENT).astype(np.uint8)
    changed = cv2.morphologyEx(
        cv2.morphologyEx(changed, cv2.MORPH_OPEN, near), cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)
    )
    contours, _ = cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    areas = [cv2.contourArea(cv2.convexHull(each)) for each in contours]
    least = max(SMALLEST_MM2 * PX_PER_MM**2, 0.3 * max(areas, default=0))
    return tuple(cv2.boundingRect(each) for each, area in zip(contours, areas, strict=True) if area >= least)
