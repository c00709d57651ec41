"""Working out how an assembly goes together, by taking it apart."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from app.authoring.cad import Floats
from app.authoring.kinds import QUARTER_TURNS, Piece
from app.authoring.obstacles import Obstacles

BASE_NAMES = re.compile("base|housing|chassis|frame|mainboard|gehäuse|carcas", re.IGNORECASE)
UP, DOWN = 0, 1


@dataclass(frozen=True)
class Plan:
    """By the pieces' numbers; the base is 0. `ways` point to where they come from. `forced` had no free way,
    `loose` touch nothing, and `sunk` rest on nothing but reach into another piece."""

    order: list[int]
    ways: dict[int, Floats]
    after: dict[int, set[int]]
    forced: list[int]
    loose: list[int]
    sunk: list[int]


def likely_bases(pieces: list[Piece]) -> list[Piece]:
    """The likeliest first: broad, with many neighbours, and the only one of its kind."""
    centres, sizes = np.array([piece.centre for piece in pieces]), np.array([piece.size for piece in pieces])
    kinds = [piece.kind for piece in pieces]

    def merit(piece: Piece) -> float:
        thin, *broad = sorted(piece.kind.size)
        neighbours = (np.abs(centres - piece.centre) < (sizes + piece.size) / 2 + 1).all(axis=1).sum()
        return float(
            np.prod(broad)
            * thin**0.25
            * neighbours**0.5
            / kinds.count(piece.kind)
            * (2 if BASE_NAMES.search(piece.name) else 1)
        )

    return sorted(pieces, key=merit, reverse=True)


def lay_on_the_table(pieces: list[Piece], base: Piece) -> list[Piece]:
    """The base first and at the origin, lying flat with most of the parts on top. The longer side goes across: the
    whole's if it is much the longer, because the stage is wide, and otherwise the base's."""
    others = [piece for piece in pieces if piece is not base]
    offsets = np.array([piece.centre - base.centre for piece in others]) @ base.turn
    size = base.kind.size
    centres = np.array([piece.centre for piece in pieces]) @ base.turn
    reaches = np.array([np.abs(base.turn.T @ piece.turn) @ piece.kind.size / 2 for piece in pieces])
    whole = (centres + reaches).max(axis=0) - (centres - reaches).min(axis=0)

    def merit(turn: Floats) -> tuple[float, ...]:
        (width, depth, height), turned = np.abs(turn) @ size, offsets @ turn.T
        over = (np.abs(turned[:, :2]) < (width / 2, depth / 2)).all(axis=1)
        on_top = float((over * np.sign(turned[:, 2].round(2))).sum())
        across, away, up = np.abs(turn) @ whole
        # Where it makes no difference, it stays as the file has it.
        return (
            height <= 1.6 * size.min(),
            up <= 2 * max(across, away),
            over.sum(),
            -round(height / size.min(), 1),
            on_top,
            away <= 1.3 * across,
            width >= 0.99 * depth,
            np.trace(turn @ base.turn.T),
        )

    turn = max(QUARTER_TURNS, key=merit) @ base.turn.T
    return [
        replace(piece, turn=turn @ piece.turn, centre=turn @ (piece.centre - base.centre)) for piece in [base, *others]
    ]


def plan(pieces: list[Piece], obstacles: Obstacles) -> Plan:
    """Take off whichever piece comes away most naturally, until only the base is left; the build is that backwards."""
    blocks, abuts = np.isfinite(obstacles.gaps), np.asarray(obstacles.touching.any(axis=0))
    touches = abuts | obstacles.overlapping
    seats = obstacles.touching[np.arange(len(blocks)) ^ 1]
    # How far out along each direction a piece's two ends are. Whatever is seated farthest out comes off first.
    middles = obstacles.directions @ np.array([piece.centre for piece in pieces]).T
    reaches = np.array([np.abs(obstacles.directions @ piece.turn) @ piece.kind.size / 2 for piece in pieces]).T
    foot, head = (middles - reaches).round(1), (middles + reaches).round(1)
    hindered, seated = blocks.sum(axis=2), seats.sum(axis=2)
    vertical = (np.arange(len(blocks)) <= DOWN)[:, None]
    left, taken, ways, forced = np.ones(len(pieces), bool), [], {}, []
    while left[1:].any():
        movable = np.broadcast_to(left & (np.arange(len(pieces)) > 0), hindered.shape)
        if len(free := np.argwhere(movable & (hindered == 0))):
            way, piece = free.T
            preferences = seated[way, piece] == 0, ~vertical[way, 0], -foot[way, piece], -head[way, piece], -piece, way
            rank = np.lexsort(preferences[::-1])
            way, piece = next(
                (each for each in free[rank][:12] if not _holds_others(touches, left, each[1])), free[rank[0]]
            )
        else:
            resistance = (
                obstacles.areas[:, :, left].sum(axis=2)
                / np.array([each.kind.area for each in pieces])
                * np.where(vertical, 0.5, 1)
            )
            way, piece = np.argwhere(movable & (resistance == resistance[movable].min()))[0]
            forced.append(int(piece))
        taken.append(int(piece))
        left[piece], ways[int(piece)] = False, int(way)
        hindered -= blocks[:, :, piece]
        seated -= seats[:, :, piece]
    order = taken[::-1]
    after = _rules(order, ways, blocks, seats, touches)
    loose = [piece for piece in order if not touches[piece].any()]
    sunk = [piece for piece in order if touches[piece].any() and not abuts[piece].any()]
    return Plan(order, {piece: obstacles.directions[way] for piece, way in ways.items()}, after, forced, loose, sunk)


def _holds_others(touches: NDArray[np.bool_], left: NDArray[np.bool_], piece: int) -> bool:
    """Whether something would be left hanging in the air without it."""
    if touches[piece, left].sum() < 2:
        return False
    without = left & (np.arange(len(left)) != piece)
    before, afterwards = (
        connected_components(touches[np.ix_(kept, kept)], directed=False)[0] for kept in (left, without)
    )
    return bool(afterwards > before)


def _rules(
    order: list[int],
    ways: dict[int, int],
    blocks: NDArray[np.bool_],
    seats: NDArray[np.bool_],
    touches: NDArray[np.bool_],
) -> dict[int, set[int]]:
    """A piece comes after each whose way in it would block, each that it rests on, and each that it goes round or
    through. One that rests on nothing comes after something that it touches."""
    after: dict[int, set[int]] = {}
    way_of = np.array([ways.get(piece, UP) for piece in range(len(touches))])
    threaded = touches & (blocks[:6].sum(axis=0) >= 4)
    for place, piece in enumerate(order):
        earlier = np.array(order[:place], int)
        needed = blocks[way_of[earlier], earlier, piece] | seats[ways[piece], piece, earlier] | threaded[piece, earlier]
        after[piece] = set(earlier[needed].tolist())
        if not (touches[piece, 0] or touches[piece, earlier[needed]].any()):
            after[piece] |= set(earlier[touches[piece, earlier]][:1].tolist())
    return after
