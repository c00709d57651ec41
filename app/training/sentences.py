"""The one short sentence that is both shown and spoken."""

from app.events import Mode
from app.training.guidance import Move
from assets.words import capital, own, tr
from config.product import Product


def ready(product: Product) -> str:
    return tr("Lay out the parts and the bare {base}, then tap Start.", base=own(product, product.base.name))


def finished(product: Product) -> str:
    return tr("Well done. Put the {product} in the finished area.", product=own(product, product.name))


def question(product: Product, move: Move, *, unaided: bool) -> str:
    if unaided:
        return tr("The camera cannot tell. Have you filled the {place}?", **_names(product, move))
    if move.outward:
        return tr("The camera cannot tell. Is the {part} out of the {place}?", **_names(product, move))
    return tr("The camera cannot tell. Is the {part} in the {place}?", **_names(product, move))


def unneeded(product: Product, part: str) -> str:
    return tr("The {part} is not needed now. Put it back.", part=own(product, product.parts[part].name))


def reviewing(product: Product, move: Move) -> str:
    return tr("Earlier: {instruction}", instruction=_action(product, move))


def instruction(product: Product, move: Move, *, running: bool) -> str:
    assert move.step is not None
    name = own(product, product.name)
    if move.only_turn:
        return tr("Turn the {product} over.", product=name)
    turning = [tr("Turn it over.")] if product.step[move.step].side is not move.side else []
    if not move.outward:
        return " ".join([*turning, _action(product, move)])
    if not running:
        fetch = [tr("Lay the {product} in the work area.", product=name)] * (len(move.contents) == len(product.slots))
        return " ".join(
            [*fetch, *turning, tr("Move the {part} from the {place} to its storage area.", **_names(product, move))]
        )
    fault = tr("Out of order.") if move.part == product.slots[move.step] else tr("Wrong part.")
    return " ".join([fault, *turning, tr("Take the {part} out of the {place}.", **_names(product, move))])


def without_help(product: Product, move: Move, mode: Mode, *, watched: bool) -> str:
    """It gives nothing away. With no camera it has to name the slot that Next would confirm."""
    name = own(product, product.name)
    if not mode.is_unaided:
        return (
            tr("Carry on. Help is one tap away.")
            if watched
            else tr("Fill the {place}, then tap Next.", **_names(product, move))
        )
    if not watched:
        return tr("Build the whole {product} on your own, then tap Next.", product=name)
    if product.slots.keys() <= move.contents.keys() and move.outward:
        return tr("Something is not right. Look again, or tap Help.")
    ticking = [tr("Tap Next after each step that the camera cannot see.")] * any(
        step.by_hand or not step.part for step in product.steps
    )
    return " ".join([tr("Build the {product} on your own.", product=name), *ticking])


def failed_test() -> str:
    return tr("Finished, but with a mistake. Progress shows what to work on.")


def other_side() -> str:
    return tr("Now show the camera the other side.")


def key_point(product: Product, step: str) -> str:
    """What matters about a step, and why: its own words, or else its part's."""
    definition = product.step[step]
    source = product.parts[definition.part] if definition.part and not definition.key_point else definition
    return " ".join(own(product, text) for text in (source.key_point, source.reason) if text)


def step_name(product: Product, step: str) -> str:
    names = _names(product, Move({}, product.step[step].side, step, product.step[step].part))
    return capital(", ".join(filter(None, [names["part"], names["place"]])))


def _action(product: Product, move: Move) -> str:
    assert move.step is not None
    if written := product.step[move.step].instruction:
        return own(product, written)
    if move.part and (count := product.step[move.step].quantity) > 1:
        return tr("Put {count} × {part} in the {place}.", count=count, **_names(product, move))
    if move.part:
        return tr("Put the {part} in the {place}.", **_names(product, move))
    return tr("{task}, then tap Next.", task=_names(product, move)["place"])


def _names(product: Product, move: Move) -> dict[str, str]:
    assert move.step is not None
    part = own(product, product.parts[move.part].name) if move.part else ""
    return {"part": part, "place": own(product, product.step[move.step].name)}
