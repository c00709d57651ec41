"""Sorting bodies into kinds of part, whose pieces are interchangeable."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from app.authoring.cad import Body, Floats, Shape
from app.authoring.names import count_up, stem_and_number, unplaced, without_counting

QUARTER_TURNS = Rotation.create_group("O").as_matrix().round()
ALIKE = 2e-3


@dataclass(frozen=True, eq=False)
class Kind:
    """Its triangles are in millimetres, with the box round them centred on the origin."""

    triangles: Floats
    colours: NDArray[np.uint8] | None
    name: str = ""

    @cached_property
    def size(self) -> Floats:
        return np.asarray(np.ptp(self.triangles, axis=(0, 1)).clip(0.1))

    @cached_property
    def normals(self) -> Floats:
        """Outward, and twice as long as each triangle's area."""
        normals = np.cross(self.triangles[:, 1] - self.triangles[:, 0], self.triangles[:, 2] - self.triangles[:, 0])
        inside_out = (normals * self.triangles[:, 0]).sum() < 0
        return -normals if inside_out else normals

    @cached_property
    def area(self) -> float:
        return float(np.linalg.norm(self.normals, axis=1).sum() / 2)


@dataclass(frozen=True, eq=False)
class Piece:
    """Its kind, turned and then moved to `centre`."""

    name: str
    kind: Kind
    turn: Floats
    centre: Floats

    @property
    def size(self) -> Floats:
        return np.abs(self.turn) @ self.kind.size


def sort_into_kinds(bodies: list[Body]) -> list[Piece]:
    """Pieces that look alike are different parts if a number in their names differs, unless it only counts them."""
    pieces = _sort_by_look(bodies)
    numbers: defaultdict[object, set[int | None]] = defaultdict(set)
    for piece in pieces:
        stem, number = stem_and_number(piece.name)
        numbers[stem].add(number)
        numbers[stem, piece.kind].add(number)
    names: defaultdict[Kind, dict[Piece, str]] = defaultdict(dict)
    for piece in pieces:
        stem, _ = stem_and_number(piece.name)
        counts = count_up(numbers[stem]) or count_up(numbers[stem, piece.kind])
        names[piece.kind][piece] = stem if counts else unplaced(piece.name)
    kinds: dict[object, Kind] = {}
    sorted_pieces = {}
    for look, own in names.items():
        for piece, name in zip(own, without_counting(list(own.values())), strict=True):
            kind = kinds.setdefault((look, *re.findall(r"\d+", name)), replace(look, name=name))
            sorted_pieces[piece] = replace(piece, kind=kind)
    return [sorted_pieces[piece] for piece in pieces]


def _sort_by_look(bodies: list[Body]) -> list[Piece]:
    """Alike are those that share a shape in the file, and those of the same form and colour and much the same name."""
    own: dict[tuple[Shape, bytes], Piece] = {}
    known: defaultdict[object, list[Kind]] = defaultdict(list)
    pieces = []
    for body in bodies:
        turn, stretch = _polar(body.placing[:3, :3])
        if (key := (body.shape, (stretch.round(4) + 0.0).tobytes())) not in own:
            triangles, colours = body.shape.triangles @ stretch.T, body.shape.colours
            centre = (triangles.min(axis=(0, 1)) + triangles.max(axis=(0, 1))) / 2
            new = Kind(triangles - centre, colours)
            shade = None if colours is None else tuple(np.median(colours, axis=0) // 4)
            rivals = known[stem_and_number(body.name)[0].lower(), shade]
            if match := next(((kind, pose) for kind in rivals if (pose := _pose_of(kind, new))), None):
                own[key] = Piece("", match[0], match[1][0], match[1][1] + centre)
            else:
                rivals.append(new)
                own[key] = Piece("", new, np.eye(3), centre)
        model = own[key]
        pieces.append(Piece(body.name, model.kind, turn @ model.turn, turn @ model.centre + body.placing[:3, 3]))
    return pieces


def _polar(matrix: Floats) -> tuple[Floats, Floats]:
    """As a rotation after a stretch, which may mirror."""
    turn = _nearest_rotation(matrix)
    return turn, turn.T @ matrix


def _nearest_rotation(matrix: Floats) -> Floats:
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ np.diag([1, 1, np.sign(np.linalg.det(left @ right))]) @ right)


def _pose_of(kind: Kind, other: Kind) -> tuple[Floats, Floats] | None:
    """How to turn and move one onto the other: by quarter turns, or in any way if their triangles correspond."""
    if not np.isclose(kind.area, other.area, rtol=5 * ALIKE):
        return None
    points, others, near = kind.triangles.reshape(-1, 3), other.triangles.reshape(-1, 3), ALIKE * kind.size.max()
    sample, tree = points[:: 1 + len(points) // 2000], None
    for turn in sorted(QUARTER_TURNS, key=lambda each: -np.trace(each)):
        if np.allclose(np.abs(turn) @ kind.size, other.size, atol=near):
            tree = tree or KDTree(np.unique(others, axis=0))
            if tree.query(sample @ turn.T)[0].max() < near:
                return turn, np.zeros(3)
    if len(points) == len(others):
        turn = _nearest_rotation((others - others.mean(axis=0)).T @ (points - points.mean(axis=0)))
        offset = others.mean(axis=0) - turn @ points.mean(axis=0)
        if np.abs(points @ turn.T + offset - others).max() < near:
            return turn, offset
    return None
