"""A product's slots as the camera sees them: from above, where one part can lie on another."""

from collections.abc import Mapping
from dataclasses import dataclass

from config.product import Product, Side, Step
from hardware.detector import Sight
from hardware.vision.classifier import EMPTY
from hardware.vision.photo import Box

PART = "part:"


@dataclass(frozen=True)
class Stack:
    """Slots at one place, lowest first, with their right parts. Most stacks are a single slot.

    `lids` are the slots of other stacks whose parts hide this one.
    """

    slots: Mapping[str, str]
    box: Box
    top_mm: float
    lids: frozenset[str]

    def label(self, contents: Mapping[str, str]) -> str:
        """What shows. The prefix keeps a part that is called "empty" apart from an empty slot."""
        return next((PART + contents[slot] for slot in reversed(list(self.slots)) if slot in contents), EMPTY)

    def sights(self, seen: str | Sight) -> dict[str, str | Sight]:
        if isinstance(seen, Sight):
            return dict.fromkeys(self.slots, seen)
        part, slots = seen.removeprefix(PART), list(self.slots)
        fitting = [slot for slot, right in self.slots.items() if right == part or len(slots) == 1]
        if len(fitting) != 1:
            return dict.fromkeys(slots, Sight.UNKNOWN)
        level = slots.index(fitting[0])
        return {
            slot: Sight.HIDDEN if at < level else part if at == level else Sight.EMPTY for at, slot in enumerate(slots)
        }


def stacks_of(product: Product, side: Side) -> list[Stack]:
    groups: list[list[Step]] = []
    for step in sorted(
        (step for step in product.steps if step.part and not step.by_hand and step.side is side),
        key=lambda s: s.at_mm[2],
    ):
        if group := next((group for group in groups if _is_much_the_same(product, step, group[-1])), None):
            group.append(step)
        else:
            groups.append([step])
    steps = [step for group in groups for step in group]
    lids = [
        {step.id for step in steps if step.at_mm[2] > group[-1].at_mm[2] and _covers(product, step, group[-1])}
        for group in groups
    ]
    return [_stack(product, group, frozenset(its)) for group, its in zip(groups, lids, strict=True)]


def _is_much_the_same(product: Product, upper: Step, lower: Step) -> bool:
    (width, depth, _), (across, down, _) = product.size_in(upper.id), product.size_in(lower.id)
    return _covers(product, upper, lower) and across * down > 0.5 * width * depth


def _covers(product: Product, upper: Step, lower: Step) -> bool:
    size, below = product.size_in(upper.id), product.size_in(lower.id)
    return all(abs(upper.at_mm[axis] - lower.at_mm[axis]) < size[axis] / 2 - below[axis] / 4 for axis in (0, 1))


def _stack(product: Product, steps: list[Step], lids: frozenset[str]) -> Stack:
    (x, y, z), (width, depth, height), base = steps[-1].at_mm, product.size_in(steps[-1].id), product.base.size_mm
    box = Box(0.5 + (x - width / 2) / base[0], 0.5 - (y + depth / 2) / base[1], width / base[0], depth / base[1])
    # Parts on the other side prop the workpiece up.
    under = [
        step.at_mm[2] + product.size_in(step.id)[2]
        for step in product.steps
        if step.part and step.side is not steps[0].side
    ]
    return Stack(
        {step.id: product.slots[step.id] for step in steps}, box, max([base[2] / 2, *under]) + z + height, lids
    )
