"""The one short sentence that is both shown and spoken."""

from app.training.guidance import Move
from config.product import Product


def ready(product: Product) -> str:
    return f"Lay out the parts and the bare {product.base.name}, then tap Start."


def finished(product: Product) -> str:
    return f"Well done. Put the {product.name} in the finished area."


def question(product: Product, move: Move) -> str:
    assert move.step
    assert move.part
    part, place = product.parts[move.part].name, product.step[move.step].name
    return f"The camera cannot tell. Is the {part} {'out of' if move.outward else 'in'} the {place}?"


def unneeded(product: Product, part: str) -> str:
    return f"The {product.parts[part].name} is not needed now. Put it back."


def reviewing(product: Product, move: Move) -> str:
    return f"Earlier: {_action(product, move)}"


def instruction(product: Product, move: Move, *, running: bool) -> str:
    assert move.step is not None
    if move.only_turn:
        return f"Turn the {product.name} over."
    turning = "Turn it over. " if product.step[move.step].side is not move.side else ""
    if not move.outward:
        return turning + _action(product, move)
    part, place = product.parts[move.contents[move.step]].name, product.step[move.step].name
    if not running:
        fetch = f"Lay the {product.name} in the work area. " if len(move.contents) == len(product.slots) else ""
        return f"{fetch}{turning}Move the {part} from the {place} to its storage area."
    fault = "Out of order" if move.part == product.slots[move.step] else "Wrong part"
    return f"{fault}. {turning}Take the {part} out of the {place}."


def _action(product: Product, move: Move) -> str:
    assert move.step is not None
    step = product.step[move.step]
    if step.instruction:
        return step.instruction
    if step.part:
        return f"Put the {product.parts[step.part].name} in the {step.name}."
    return f"{step.name[0].upper()}{step.name[1:]}, then tap Next."
