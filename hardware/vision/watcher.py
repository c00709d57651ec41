"""From a stream of pictures to readings. A change counts only once still frames agree on it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from config.product import Product, Side
from hardware.detector import Reading, Sight
from hardware.vision.face import View
from hardware.vision.locator import Pose
from hardware.vision.overhead import Overhead
from hardware.vision.photo import UNIT_SQUARE, Corners, Photo
from hardware.vision.reader import Reader
from hardware.vision.stacks import Stack, stacks_of

AGREEING_FRAMES = 3

# Shares of an area's pixels.
MOVING, MOVING_IN_A_SLOT, CHANGED, SHIFTED = 0.002, 0.02, 0.002, 0.45

# How long a slot stays unreadable before the trainee is asked; longer if a hand may be the reason.
PATIENCE_S, MORE_PATIENCE_S = 2.5, 10
LOOK_AGAIN_S = 0.5
HAND_MM, PROUD_MM = 35, 15
CLEARLY_WORSE = 0.3


@dataclass
class Agreement:
    """What the latest frames in a row have said about one slot."""

    said: str | Sight = Sight.HIDDEN
    frames: int = 0

    def hear(self, said: str | Sight) -> None:
        self.said, self.frames = said, self.frames + 1 if said == self.said else 1

    @property
    def verdict(self) -> str | Sight:
        return self.said if self.frames >= AGREEING_FRAMES else Sight.HIDDEN


class Watcher:
    """It remembers nothing of the side that is down: those slots are hidden, and the build keeps what it knew."""

    def __init__(self, product: Product, reader: Reader) -> None:
        self._product, self._reader = product, reader
        self.stacks = {side: stacks_of(product, side) for side in Side}
        self.pose: Pose[Side] | None = None
        self.positions: dict[str, tuple[float, ...]] = {}
        self.unreadable: list[str] = []
        self._last_pose: Pose[Side] | None = None
        self._previous: Overhead | None = None
        self._anchor: Overhead | None = None
        self._light, self._hand_gone_s = 1.0, 0.0
        self._unreadable_since_s: dict[str, float] = {}
        self._doubts: frozenset[str] = frozenset()
        self._agreements: list[Agreement] = []

    def see(self, now: Overhead, stock: Mapping[str, int]) -> Reading:
        moving, self._previous = now.differs(self._previous or now), now
        still, time_s = moving.mean() < MOVING, now.frame.time_s
        looked = self._track(now, still=still)
        if self.pose and (looked or not still or any(each.frames < AGREEING_FRAMES for each in self._agreements)):
            self._read(now, self.pose, moving)
        slots: dict[str, str | Sight] = dict.fromkeys(self._product.slots, Sight.HIDDEN)
        self.unreadable = unreadable = (
            [] if self.pose else [slot for slot in slots if not self._product.step[slot].by_hand]
        )
        for stack, agreement in zip(self.stacks[self.pose.side] if self.pose else (), self._agreements, strict=False):
            slots |= stack.sights(agreement.verdict)
            unreadable += stack.slots if agreement.verdict in (Sight.UNKNOWN, Sight.HIDDEN) else ()
        for stack in self.stacks[self.pose.side] if self.pose else ():
            if any(isinstance(slots[lid], str) for lid in stack.lids):
                slots |= dict.fromkeys(stack.slots, Sight.HIDDEN)
                unreadable[:] = [slot for slot in unreadable if slot not in stack.slots]
        since_s = self._unreadable_since_s = {slot: self._unreadable_since_s.get(slot, time_s) for slot in unreadable}
        at_work = bool(unreadable) and (not still or not self.pose or now.is_crowded(self.pose.corners))
        patience_s = MORE_PATIENCE_S if at_work else PATIENCE_S
        if at_work:
            # Once the hand has gone, the slot gets the usual time to be read.
            self._hand_gone_s = time_s
        overdue = (
            slot for slot in unreadable if time_s - max(since_s[slot], 0 if at_work else self._hand_gone_s) > patience_s
        )
        self._doubts = doubts = frozenset(overdue) | self._doubts.intersection(unreadable)
        # A side counts as up once its slots have been judged too, so that both arrive together.
        judged = self.pose and all(each.frames >= AGREEING_FRAMES for each in self._agreements)
        return Reading(self.pose.side if self.pose and judged else None, slots, doubts, stock)

    def _track(self, now: Overhead, *, still: bool) -> bool:
        """Look for the workpiece again when all is still; meanwhile keep it if most of it is as it was."""
        changed = now.differs(self._anchor or now)
        if not still:
            if self.pose and now.share_of(changed, self.pose.corners) > SHIFTED:
                self.pose = None
            return False
        if (
            self._anchor
            and changed.mean() < CHANGED
            and abs(now.frame.time_s - self._anchor.frame.time_s) < LOOK_AGAIN_S
        ):
            return False
        before, self._anchor = self.pose, now
        if pose := self._locate(now):
            if not before or before.side is not pose.side or np.abs(before.corners - pose.corners).max() > 10:
                self._agreements = [Agreement() for _ in self.stacks[pose.side]]
            self._last_pose = pose
        self.pose = pose
        return True

    def _locate(self, now: Overhead) -> Pose[Side] | None:
        locator, last = self._reader.locator, self._last_pose
        if not (pose := locator.find(photo := self._lit(now, self._light), last)):
            return None
        face = locator.faces[pose.side]
        self._light = float(np.clip(self._light * face.light(View(photo, pose.corners)), 0.5, 2))
        pose, rival = sorted([pose, locator.half_turned(photo, pose)], key=lambda each: each.misfit)
        if rival.misfit - pose.misfit > CLEARLY_WORSE or self._reads_alike_half_turned(pose.side):
            return pose
        # It fits either way round. If it has not been turned since it was last seen, it lies as it did.
        unturned = (
            each for each in (pose, rival) if _is_turned_like(each.corners, last.corners if last else UNIT_SQUARE)
        )
        return next(unturned, None)

    def _reads_alike_half_turned(self, side: Side) -> bool:
        centres = ((box.x + box.width / 2, box.y + box.height / 2) for box in (each.box for each in self.stacks[side]))
        return all(np.allclose(centre, 0.5, atol=0.02) for centre in centres)

    def _read(self, now: Overhead, pose: Pose[Side], moving: np.ndarray) -> None:
        at_rest = []
        for stack, agreement in zip(self.stacks[pose.side], self._agreements, strict=True):
            if now.share_of(moving, stack.box.grown(1.2).outline(pose.corners)) < MOVING_IN_A_SLOT:
                at_rest.append((stack, agreement))
            else:
                agreement.frames = 0
        if not at_rest:
            return
        view, boxes = View(self._lit(now, self._light), pose.corners), [stack.box for stack, _ in at_rest]
        # A part is not in until the fingers have let go of it, however plainly it shows between them.
        held = self._reader.locator.faces[pose.side].covered(view, boxes, arm=now.is_crowded(pose.corners))
        sights = self._reader.read(view, boxes, pose.side)
        for (stack, agreement), sight, is_held in zip(at_rest, sights, held, strict=True):
            agreement.hear(Sight.HIDDEN if is_held else self._veto_by_height(now, stack, pose) or sight)

    def _veto_by_height(self, now: Overhead, stack: Stack, pose: Pose[Side]) -> Sight | None:
        """Depth is too coarse to say that a part is in, but not that something is well above it."""
        if not (measured := now.measure(stack.box.outline(pose.corners))):
            return None
        heights, position = measured
        self.positions |= dict.fromkeys(stack.slots, tuple(position.tolist()))
        if np.percentile(heights, 85) > stack.top_mm + HAND_MM:
            return Sight.HIDDEN
        return Sight.UNKNOWN if np.median(heights) > stack.top_mm + PROUD_MM else None

    @staticmethod
    def _lit(now: Overhead, light: float) -> Photo:
        """The backdrop shines, so it says nothing of the light in the room. The workpiece itself does."""
        return Photo(now.pixels, now.photo.gain * light)


def _is_turned_like(corners: Corners, other: Corners) -> bool:
    top, other_top = corners[1] - corners[0], other[1] - other[0]
    return bool(top @ other_top > 0.9 * np.linalg.norm(top) * np.linalg.norm(other_top))
