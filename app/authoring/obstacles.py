"""Which piece is in the way of which, along each direction, found by casting rays between them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from numpy.typing import NDArray

from app.authoring.cad import Floats
from app.authoring.kinds import Kind, Piece

RAYS, FEWEST_RAYS, ALL_RAYS = 3000, 300, 400_000
# A face that lies nearly along a direction slides, and stops nothing.
GRAZING = 0.2
MOST_SLANTS = 8


@dataclass(frozen=True)
class Obstacles:
    """Directions come in opposite pairs, the axes first. `gaps[d, i, j]` is how far piece i moves along direction d
    until it meets piece j, or infinity; `areas` says how much of it does. `overlapping` ones share space."""

    directions: Floats
    gaps: NDArray[np.float32]
    areas: NDArray[np.float32]
    touching: NDArray[np.bool_]
    overlapping: NDArray[np.bool_]


def find_obstacles(pieces: list[Piece]) -> Obstacles:
    directions, count = _directions(pieces), len(pieces)
    centres = np.array([piece.centre for piece in pieces])
    # Curves are cut into flats differently on each part, so mating faces overlap a little.
    slack = float(np.clip(np.ptp(centres, axis=0).max() / 800, 0.02, 0.5))
    rays = int(np.clip(ALL_RAYS / count, FEWEST_RAYS, RAYS))
    sample, scene = cache(lambda kind: _sample(kind, rays)), cache(_scene)
    points = np.array([sample(piece.kind)[0] @ piece.turn.T + piece.centre for piece in pieces])
    normals = np.array([sample(piece.kind)[1] @ piece.turn.T for piece in pieces])
    weights = np.array([piece.kind.area / rays for piece in pieces])
    gaps, areas = (
        np.full((len(directions), count, count), np.inf, np.float32),
        np.zeros((len(directions), count, count), np.float32),
    )
    for number, direction in enumerate(directions):
        frame = np.linalg.svd(direction[None])[2] * np.sign(np.linalg.svd(direction[None])[2][0] @ direction)
        reach = np.array([np.abs(frame @ piece.turn) @ piece.kind.size / 2 for piece in pieces])
        low, high, leading = centres @ frame.T - reach, centres @ frame.T + reach, normals @ direction > GRAZING
        for target, piece in enumerate(pieces):
            behind = (low[:, 0] < high[target, 0]) & ((low < high[target]) & (high > low[target]))[:, 1:].all(axis=1)
            behind[target] = False
            movers, at = np.nonzero(leading[behind])
            movers = np.flatnonzero(behind)[movers]
            distances = _cast(scene(piece.kind), piece, points[movers, at], frame, slack)
            met = np.isfinite(distances)
            np.minimum.at(gaps[number, :, target], movers[met], distances[met])
            np.add.at(areas[number, :, target], movers[met], weights[movers[met]])
    # A small piece is easily missed by a large one's rays, but its own find the large one coming the other way.
    opposite = np.arange(len(directions)) ^ 1
    gaps, areas = np.minimum(gaps, gaps[opposite].swapaxes(1, 2)), np.maximum(areas, areas[opposite].swapaxes(1, 2))
    inside = np.array([_reaching_into(scene(piece.kind), piece, points, slack) for piece in pieces])
    return Obstacles(directions, gaps, areas, gaps < 0.5 + 3 * slack, inside | inside.T)


def _reaching_into(scene: EmbreeScene, target: Piece, points: Floats, slack: float) -> NDArray[np.bool_]:
    """For each piece, whether some of its points lie well within the target: every ray from them leaves it."""
    own = (points[:, :: points.shape[1] // FEWEST_RAYS] - target.centre) @ target.turn
    owners, at = np.nonzero((np.abs(own) < target.kind.size / 2).all(axis=2))
    for along in np.concatenate([np.eye(3), -np.eye(3)]).astype(np.float32):
        if len(owners):
            hits = scene.run(own[owners, at].astype(np.float32), np.tile(along, (len(owners), 1)), output=1)
            leaves = (hits["primID"] >= 0) & (target.kind.normals[hits["primID"]] @ along > 0)
            owners, at = (each[leaves & (hits["tfar"] > 3 * slack)] for each in (owners, at))
    return np.isin(np.arange(len(points)), owners)


def _directions(pieces: list[Piece]) -> Floats:
    """The axes, and the axis of each piece that sits at a slant."""
    found = list(np.eye(3)[::-1])
    for piece in pieces:
        size = piece.kind.size
        axis = piece.turn[:, np.abs(np.log(size / np.median(size))).argmax()]
        if len(found) < 3 + MOST_SLANTS and np.abs(np.array(found) @ axis).max() < 0.998:
            found.append(axis)
    return np.array([sign * each for each in found for sign in (1, -1)])


def _sample(kind: Kind, count: int) -> tuple[Floats, Floats]:
    """Points spread evenly over its surface, with their normals."""
    rng, areas = np.random.default_rng(0), np.linalg.norm(kind.normals, axis=1) + 1e-12
    faces = np.searchsorted(np.cumsum(areas), (np.arange(count) + 0.5) / count * areas.sum())
    points = np.einsum("nc,nca->na", rng.dirichlet(np.ones(3), count), kind.triangles[faces])
    return points, kind.normals[faces] / areas[faces, None]


def _scene(kind: Kind) -> EmbreeScene:
    TriangleMesh(scene := EmbreeScene(), np.ascontiguousarray(kind.triangles, np.float32))
    return scene


def _cast(scene: EmbreeScene, target: Piece, points: Floats, frame: Floats, slack: float) -> Floats:
    """How far each point goes along the frame's first axis until it enters the target, however it is nudged aside."""
    along, *across = frame @ target.turn
    origins, distances = (points - target.centre) @ target.turn - 2 * slack * along, np.zeros(len(points))
    for nudge in (np.zeros(3), *(sign * slack * each for each in across for sign in (1, -1))):
        if len(live := np.flatnonzero(np.isfinite(distances))):
            starts = (origins[live] + nudge).astype(np.float32)
            hits = scene.run(starts, np.tile(along.astype(np.float32), (len(live), 1)), output=1)
            normals = target.kind.normals[hits["primID"]]
            enters = (hits["primID"] >= 0) & (normals @ along < -GRAZING * np.linalg.norm(normals, axis=1))
            distances[live] = np.where(enters, np.maximum(distances[live], hits["tfar"] - 2 * slack), np.inf)
    return distances
