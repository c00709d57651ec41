"""Turning things in space."""

import math
from functools import lru_cache

Vector = tuple[float, float, float]
UP: Vector = 0, 0, 1
UNTURNED: Vector = 0, 0, 0


@lru_cache(maxsize=1024)
def rotation(turn_deg: Vector) -> tuple[Vector, Vector, Vector]:
    """The matrix that turns about x, then y, then z."""
    (cx, sx), (cy, sy), (cz, sz) = ((math.cos(angle), math.sin(angle)) for angle in map(math.radians, turn_deg))
    return (
        (cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx),
        (sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx),
        (-sy, cy * sx, cy * cx),
    )


def turned_size(size: Vector, turn_deg: Vector) -> Vector:
    """Of the upright box round a turned one."""
    x, y, z = (sum(abs(share) * side for share, side in zip(row, size, strict=True)) for row in rotation(turn_deg))
    return x, y, z
