"""The one guided build from which the camera learns a product. The guidance itself labels the pictures."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from app.training import sentences
from app.training.guidance import Move
from assets.views import corners_mm
from config.errors import UserError
from config.product import Product, Side

MOST_PICTURES, OVERHANG_MM = 24, 6

# Each is tried behind the base, the usual one first, which wins a tie.
GREYS = (128, 165, 200, 95)


@dataclass(frozen=True)
class TeachingStep:
    """After `move`, the workpiece holds `contents` with `side` up."""

    sentence: str
    move: Move
    contents: dict[str, str]
    side: Side
    photographed: bool = True


def out_of_sight(product: Product) -> str | None:
    """Why the camera cannot check the product at all, if it cannot."""
    if product.schematic:
        return "its parts list does not say where the parts go"
    if all(step.by_hand or not step.part for step in product.steps):
        return "no step is for the camera"
    if (2 * abs(corners_mm(product)).max(axis=0)[:2] > np.array(product.base.size_mm[:2]) + OVERHANG_MM).any():
        return f"parts stick out beyond the {product.base.name}"
    return None


def teaching_steps(product: Product) -> list[TeachingStep]:
    if reason := out_of_sight(product):
        raise UserError(f"The camera cannot check the {product.name}: {reason}. Its steps are confirmed by hand.")
    side, done = Side.BACK, list[str]()
    contents: dict[str, str] = {}
    first = f"Lay every part on its pad, and the bare {product.base.name} as shown."
    steps = [TeachingStep(first, Move({}, side), {}, side)]
    while open_steps := product.open_after(done):
        step = product.step[min(open_steps, key=lambda each: product.step[each].side is not side)]
        done.append(step.id)
        if step.part is None:
            continue
        if step.side is not side:
            turn, side = Move(contents, side, step.id, step.part, only_turn=True), step.side
            steps.append(TeachingStep(f"Turn the {product.name} over, as shown.", turn, contents, side))
        move, contents = Move(contents, side, step.id, step.part), contents | {step.id: step.part}
        steps.append(TeachingStep(sentences.instruction(product, move, running=True), move, contents, side))
    chosen = worth_a_picture([step.side for step in steps])
    return [replace(step, photographed=number in chosen) for number, step in enumerate(steps)]


def worth_a_picture(sides: list[Side]) -> set[int]:
    """Each side at its emptiest and its fullest, and the rest spread evenly."""
    of_side = [[number for number, its in enumerate(sides) if its is side] for side in Side]
    chosen = {numbers[end] for numbers in of_side if numbers for end in (0, -1)}
    while len(chosen) < min(MOST_PICTURES, len(sides)):
        chosen.add(max(range(len(sides)), key=lambda number: min(abs(number - other) for other in chosen)))
    return chosen


def best_grey(ratings: Mapping[int, float], product: Product) -> int:
    """The first that is nearly as good as the best."""
    if not (best := max(ratings.values())):
        name = product.base.name
        raise UserError(
            f"The camera cannot make out the {name}. Lay it straight and alone in the work area, in good light."
        )
    return next(grey for grey, rating in ratings.items() if rating >= 0.85 * best)
