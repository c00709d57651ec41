"""Animations of one move, put together from the studio's layers. Making a film is slow; playing it is quick."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF

from app.training.guidance import Move
from app.ui import layout, theme
from app.ui.canvas import Picture
from assets.layers import Layer, flatten
from assets.studio import Studio
from assets.views import ROLL_DEG, View, corners_mm, corners_of, way_out_mm
from config.product import Side

TILT_DEG, YAW_DEG = 46, -14
TURN_STEPS = 30
TURN_PX_PER_MM = 2.1
# The glide is a share of the base's longest side. A part that is smaller on the stage gets a ring round it.
GLIDE, OUTLINE_MM, SMALL_MM = 0.3, 2, 16
# With less than this share in sight, a part shows through what hides it, this strongly.
HIDDEN, SHOWING_THROUGH = 0.15, 0.7


class Cel(NamedTuple):
    picture: Picture
    opacity: float = 1


class Clip(NamedTuple):
    """`cels` gives what to draw, back to front, at a share of the duration from 0 to 1."""

    duration_s: float
    cels: Callable[[float], Sequence[Cel]]


@dataclass(frozen=True)
class Film:
    """Clips that play one after another, over and over. `still` is the workpiece as the film begins."""

    still: Picture
    clips: Sequence[Clip] = ()

    def cels(self, time_s: float) -> Sequence[Cel]:
        time_s %= sum(clip.duration_s for clip in self.clips) or 1
        for clip in self.clips:
            if time_s < clip.duration_s:
                return clip.cels(time_s / clip.duration_s)
            time_s -= clip.duration_s
        return [Cel(self.still)]


class Director:
    """Frames a product so that every move stays on the stage, and makes the films."""

    def __init__(self, studio: Studio, px_per_mm: float) -> None:
        self._studio, self._product, self._px_per_mm = studio, studio.product, px_per_mm
        angle, corners = View(1, TILT_DEG, YAW_DEG), corners_mm(self._product)
        turning = [angle.rolled(roll).project(corners) for roll in range(0, 181, 10)]
        self._glide_mm = GLIDE * max(self._product.base.size_mm)
        lifted = [
            angle.project(corners_of(self._product, slot) + self._offset(slot, 1, from_left))
            for slot in self._product.slots
            for from_left in (True, False)
        ]
        reach = np.concatenate(turning + lifted)[:, :2]
        low, high = reach.min(axis=0), reach.max(axis=0)
        zoom = float(min((layout.STAGE.width() - 12) / (high - low)[0], (layout.STAGE.height() - 8) / (high - low)[1]))
        self.origin = layout.STAGE.center() - QPointF(*(zoom * (low + high) / 2))
        self._zoom, self._view = zoom, replace(angle, px_per_mm=round(zoom * px_per_mm, 4))

    def still(self, contents: Mapping[str, str], side: Side) -> Picture:
        return self._picture(self._studio.workpiece(contents, self._view.showing(side)))

    def film(self, move: Move, *, from_left: bool, fault: bool) -> Iterator[Film]:
        """The film; before it, if it takes long to make, its first frame."""
        still = self.still(move.contents, move.side)
        if move.step is None:
            yield Film(still)
            return
        clips, side = [], self._product.step[move.step].side
        if side is not move.side:
            yield Film(still)
            clips += self._turn(move, still)
        if not move.only_turn:
            clips += self._travel(move, move.step, from_left, fault) if move.part else self._point_at(move, move.step)
        yield Film(still, clips)

    def turn_views(self) -> list[View]:
        """From back up to front up, quicker in the middle. In motion, coarser pictures look the same."""
        px_per_mm = round(self._zoom * min(self._px_per_mm, TURN_PX_PER_MM), 4)
        shares = (n / TURN_STEPS for n in range(1, TURN_STEPS))
        rolls = (round(180 * (share + _ease(share)) / 2, 1) for share in shares)
        return [replace(self._view, px_per_mm=px_per_mm, roll_deg=roll) for roll in rolls]

    def _turn(self, move: Move, before: Picture) -> list[Clip]:
        views = self.turn_views()[:: 1 if move.side is Side.BACK else -1]
        frames = [Picture(_flat(self._studio.workpiece(move.contents, v)), v.px_per_mm / self._zoom) for v in views]
        after = self.still(move.contents, move.side.other)
        return [
            _hold(0.6, Cel(before)),
            Clip(1.0, lambda share: [Cel(frames[int(share * len(frames))])]),
            _hold(1.2 if move.only_turn else 0.2, Cel(after)),
        ]

    def _travel(self, move: Move, slot: str, from_left: bool, fault: bool) -> list[Clip]:
        assert move.part is not None
        view = self._view.rolled(ROLL_DEG[self._product.step[slot].side])
        rest = self._studio.workpiece({at: part for at, part in move.contents.items() if at != slot}, view)
        part = self._studio.mounted(move.part, slot, view)
        scene = Cel(self._picture(rest))
        line = round(OUTLINE_MM * self._px_per_mm)
        colour, seen = (theme.FAULT if fault else theme.ACCENT).rgb(), part.seen_in(rest)
        # A place that is mostly out of sight shows through what hides it.
        marked = (seen if seen.solid_pixels > 0.3 * part.solid_pixels else part).outlined(colour, line, 0.25)
        ring = None
        if part.solid_pixels < (SMALL_MM * self._px_per_mm) ** 2 / 2:
            ring = self._ring(colour).moved([(part.left + part.right) / 2, (part.top + part.bottom) / 2, 0])
            marked = flatten([replace(each, nearness=np.zeros_like(each.nearness), lift=0) for each in (ring, marked)])
        hidden, target = seen.solid_pixels < HIDDEN * part.solid_pixels, Cel(self._picture(marked))

        @lru_cache(maxsize=1)
        def moved(way: float) -> list[Cel]:
            """A small part takes a ring along, which fades as it meets the one round its place."""
            offset = self._view.project(self._offset(slot, way, from_left))
            return [
                *([Cel(self._picture(part.moved(offset)), SHOWING_THROUGH)] if hidden else []),
                Cel(self._picture(part.moved(offset).seen_in(rest))),
                *([Cel(self._picture(ring.moved(offset)), 0.6 * way)] if ring and way else []),
            ]

        def away(opacity: float = 1) -> list[Cel]:
            return [scene, target, *(Cel(cel.picture, opacity * cel.opacity) for cel in moved(1))]

        seated = moved(0)
        if move.outward:
            return [
                _hold(0.8, scene, *seated, target),
                Clip(1.2, lambda share: [scene, target, *moved(share)]),
                _hold(0.3, *away()),
                Clip(0.3, lambda share: away(1 - share)),
            ]
        return [
            Clip(0.25, away),
            _hold(0.35, *away()),
            Clip(1.3, lambda share: [scene, target, *moved(1 - share)]),
            _hold(0.7, scene, *seated),
        ]

    def _point_at(self, move: Move, step_id: str) -> list[Clip]:
        step = self._product.step[step_id]
        scene = Cel(self.still(move.contents, step.side))
        ring = self._picture(self._ring(theme.ACCENT.rgb()).moved(self._view.project(step.at_mm)))
        return [Clip(1.4, lambda share: [scene, Cel(ring, 0.35 + 0.65 * math.sin(math.pi * share))])]

    def _offset(self, slot: str, way: float, from_left: bool) -> NDArray[np.float64]:
        """From seated at 0 to clear at 1. A part that comes from above glides in from its storage area's side."""
        out = way_out_mm(self._product, slot)
        if out[2] < 0.9 * np.linalg.norm(out):
            return out * _ease(way)
        sideways = _ease((way - 0.4) / 0.6) * self._glide_mm * (-1 if from_left else 1)
        return out * _ease(way / 0.55) + (sideways, 0, 0)

    def _ring(self, colour: int) -> Layer:
        radius = round(20 * self._px_per_mm)
        cover = (radius - 1 - np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1])).clip(0, 1)
        disc = Layer((128 + cover * 127).astype(np.uint32) << 24, np.zeros(cover.shape, np.int16), -radius, -radius)
        return disc.outlined(colour, round(OUTLINE_MM * self._px_per_mm), 0.15)

    def _picture(self, layer: Layer) -> Picture:
        return Picture(layer, self._px_per_mm)


def _flat(layer: Layer) -> Layer:
    """Without its depth, which is a third of its memory."""
    return replace(layer, nearness=np.empty((0, 0), np.int16))


def _hold(duration_s: float, *cels: Cel) -> Clip:
    return Clip(duration_s, lambda _: cels)


def _ease(share: float) -> float:
    share = min(1, max(0, share))
    return share * share * (3 - 2 * share)
