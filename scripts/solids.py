"""Simple solids for the built-in products, in millimetres."""

import math
from collections.abc import Iterable
from typing import Any

import trimesh
from shapely import Point, box


def rounded(width: float, depth: float, radius: float, x: float = 0, y: float = 0) -> Any:
    across, along = width / 2 - radius, depth / 2 - radius
    return box(x - across, y - along, x + across, y + along).buffer(radius, quad_segs=12)


def disc(radius: float, x: float = 0, y: float = 0) -> Any:
    return Point(x, y).buffer(radius, quad_segs=24 if radius > 3 else 5)


def slab(shape: Any, bottom: float, top: float) -> trimesh.Trimesh:
    pieces = [trimesh.creation.extrude_polygon(piece, top - bottom) for piece in getattr(shape, "geoms", [shape])]
    mesh: trimesh.Trimesh = trimesh.util.concatenate(pieces)
    mesh.apply_translation([0, 0, bottom])
    return mesh


def pebble(width: float, depth: float, radius: float, bottom: float, top: float, bevel: float) -> trimesh.Trimesh:
    """A rounded slab whose upper edge is rounded too."""
    rings = [(0.0, bottom)] + [
        (bevel * (1 - math.cos(angle)), top - bevel * (1 - math.sin(angle)))
        for angle in (math.pi / 2 * n / 6 for n in range(7))
    ]
    outline = rounded(width, depth, radius)
    points = [(x, y, z) for inset, z in rings for x, y in outline.buffer(-inset, quad_segs=12).exterior.coords]
    return trimesh.convex.convex_hull(points)


def turned(profile: Iterable[tuple[float, float]], x: float = 0, y: float = 0) -> trimesh.Trimesh:
    mesh: trimesh.Trimesh = trimesh.creation.revolve(list(profile), sections=96)
    mesh.apply_translation([x, y, 0])
    return mesh
