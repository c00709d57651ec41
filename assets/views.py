"""Where the camera stands. Views are orthographic, so moving a part only shifts its picture."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from config.product import Product, Side

ROLL_DEG = {Side.BACK: 0.0, Side.FRONT: 180.0}


@dataclass(frozen=True)
class View:
    """From straight above, unless tilted towards the trainee. Roll turns the workpiece about its x axis."""

    px_per_mm: float
    tilt_deg: float = 0
    yaw_deg: float = 0
    roll_deg: float = 0
    samples: int = 2

    def rolled(self, degrees: float) -> "View":
        return replace(self, roll_deg=(self.roll_deg + degrees) % 360)

    def showing(self, side: Side) -> "View":
        return self.rolled(ROLL_DEG[side])

    @property
    def rotation(self) -> NDArray[np.float64]:
        """Into the camera's axes: right, up, and towards the viewer."""
        return _about(0, -self.tilt_deg) @ _about(2, self.yaw_deg) @ _about(0, self.roll_deg)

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
    unit = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
    boxes = [unit * product.base.size_mm]
    for slot, part in product.slots.items():
        step = product.step[slot]
        box = (unit + np.array([0, 0, 0.5])) * product.parts[part].size_mm + step.at_mm
        boxes.append(box @ _about(0, ROLL_DEG[step.side]).T)
    return np.concatenate(boxes)
