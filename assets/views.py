"""Where the camera stands. Views are orthographic, so moving a part only shifts its picture."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from config.geometry import UNTURNED, Vector, rotation
from config.product import Product, Side

ROLL_DEG = {Side.BACK: 0.0, Side.FRONT: 180.0}
# Of the base's longest side.
CLEAR = 0.12
_CUBE = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))


@dataclass(frozen=True)
class View:
    """From straight above, unless tilted towards the trainee. Roll turns the workpiece about its x axis.

    `turn_deg` turns a part before all that.
    """

    px_per_mm: float
    tilt_deg: float = 0
    yaw_deg: float = 0
    roll_deg: float = 0
    samples: int = 2
    turn_deg: Vector = UNTURNED

    def rolled(self, degrees: float) -> "View":
        return replace(self, roll_deg=(self.roll_deg + degrees) % 360)

    def showing(self, side: Side) -> "View":
        return self.rolled(ROLL_DEG[side])

    @property
    def rotation(self) -> NDArray[np.float64]:
        """Into the camera's axes: right, up, and towards the viewer."""
        camera = _about(0, -self.tilt_deg) @ _about(2, self.yaw_deg) @ _about(0, self.roll_deg)
        return np.asarray(camera @ np.array(rotation(self.turn_deg)))

    def project(self, points_mm: ArrayLike) -> NDArray[np.float64]:
        """Pixels right and down of the origin, and millimetres towards the viewer."""
        projected: NDArray[np.float64] = np.asarray(points_mm) @ self.rotation.T * (self.px_per_mm, -self.px_per_mm, 1)
        return projected


def _about(axis: int, degrees: float) -> NDArray[np.float64]:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[[a, a, b, b], [a, b, a, b]] = cos, -sin, sin, cos
    return matrix


def corners_mm(product: Product) -> NDArray[np.float64]:
    """The corners of boxes round the base and every part of the finished product, with the back up."""
    boxes = (corners_of(product, slot) @ _about(0, ROLL_DEG[product.step[slot].side]).T for slot in product.slots)
    return np.concatenate([_CUBE * product.base.size_mm, *boxes])


def corners_of(product: Product, slot: str) -> NDArray[np.float64]:
    """Of the box round a slot's part, with its side up."""
    return np.asarray((_CUBE + np.array([0, 0, 0.5])) * product.size_in(slot) + product.step[slot].at_mm)


def way_out_mm(product: Product, slot: str) -> NDArray[np.float64]:
    """How far a part moves to come clear, with its side up: above whatever it sits in, or sideways its own length."""
    step, base, own = product.step[slot], np.array(product.base.size_mm), corners_of(product, slot)
    way = np.array(step.way) / np.linalg.norm(step.way)
    if way[2] < 0.9:
        return np.asarray(way * (np.ptp(own @ way) + CLEAR * base.max()))
    earlier = (
        each for each in product.prerequisites[slot] if each in product.slots and product.step[each].side is step.side
    )
    boxes = (corners_of(product, each) for each in earlier)
    tops = [box[-1, 2] for box in boxes if (box[0, :2] < own[-1, :2]).all() and (box[-1, :2] > own[0, :2]).all()]
    return np.asarray(way * (max([base[2] / 2, own[0, 2], *tops]) - own[0, 2] + CLEAR * base.max()))
