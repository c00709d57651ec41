"""Recognising the steps of an earlier import in a new one, whatever the file now calls or numbers them."""

import math
from collections.abc import Collection
from itertools import pairwise

from scipy.optimize import linear_sum_assignment

from app.authoring.names import unique
from app.authoring.proposal import UNNAMED_PLACE
from config.product import Product, Step

SAME_PLACE_MM, OTHER_SIDE_MM = 1, 1000
ROW = "name", "quantity", "instruction", "key_point", "reason", "media"


def with_ids_of(last: Product, new: Product, taken: Collection[str]) -> Product:
    """A step that was there keeps its id, and a new one gets one that nothing has had."""
    ids, used = _matches(last, new), {*last.step, *taken}
    for step in new.steps:
        if step.id not in ids:
            ids[step.id] = unique(step.id, used)
            used.add(ids[step.id])
    steps = [
        step.model_dump() | {"id": ids[step.id], "after": [ids[each] for each in step.after]} for step in new.steps
    ]
    return Product.model_validate(new.model_dump() | {"steps": steps})


def with_colours_of(last: Product, new: Product, uncoloured: Collection[str]) -> Product:
    """Parts that the file gives no colour keep the one that they had. New ones get those that are still free."""
    colours = {name: last.parts[name].colour for name in uncoloured if name in last.parts}
    free = (new.parts[name].colour for name in uncoloured if new.parts[name].colour not in colours.values())
    colours |= dict(zip([name for name in uncoloured if name not in colours], free, strict=False))
    parts = {name: part.model_dump() | {"colour": colours.get(name, part.colour)} for name, part in new.parts.items()}
    return Product.model_validate(new.model_dump() | {"parts": parts})


def in_the_same_place(one: Step, other: Step) -> bool:
    return _distance_mm(one, other) < SAME_PLACE_MM


def _matches(last: Product, new: Product) -> dict[str, str]:
    """Each new id with its earlier one: the nearest step with the same part, or else another part in its place."""
    listed = last.schematic or new.schematic
    was_behind, is_behind = ({step.id: _what(above) for above, step in pairwise(of.steps)} for of in (last, new))

    def unlikeness(step: Step, old: Step) -> float:
        if listed:
            differences = sum(getattr(step, key) != getattr(old, key) for key in ROW)
            return 4 * differences + 2 * (is_behind.get(step.id) != was_behind.get(old.id)) + (step.id != old.id)
        # With the root, a piece that has stayed is never traded for a shorter way of one that has moved.
        return math.sqrt(_distance_mm(step, old))

    def replaces(step: Step, old: Step) -> bool:
        return step.name == old.name != UNNAMED_PLACE if listed else in_the_same_place(step, old)

    found: dict[str, str] = {}
    for what in set(map(_what, new.steps)) & set(map(_what, last.steps)):
        steps, olds = ([step for step in of.steps if _what(step) == what] for of in (new, last))
        rows, columns = linear_sum_assignment([[unlikeness(step, old) for old in olds] for step in steps])
        found |= {steps[row].id: olds[column].id for row, column in zip(rows, columns, strict=True)}
    left = [old for old in last.steps if old.id not in found.values()]
    for step in new.steps:
        if step.id not in found and (old := next((each for each in left if replaces(step, each)), None)):
            found[step.id] = old.id
            left.remove(old)
    return found


def _what(step: Step) -> str:
    return step.part or step.name


def _distance_mm(one: Step, other: Step) -> float:
    return math.dist(one.at_mm, other.at_mm) + OTHER_SIDE_MM * (one.side is not other.side)
