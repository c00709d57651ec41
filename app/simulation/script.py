"""Scripts: one action a line, and one answer to each."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from app.records.cells import Spellings
from app.simulation.actions import Action, Clear, Flip, Place, Plug, Remove, Return, Take, Tap, perform
from app.station import Station
from app.training.guidance import Button, Guidance
from config.errors import UserError, one_of

FORMS = {
    "clear": "clear",
    "tap": f"tap {'|'.join(Button)}",
    "take": "take PART",
    "return": "return PART",
    "place": "place PART SLOT",
    "remove": "remove SLOT",
    "flip": "flip",
    "unplug": "unplug DEVICE",
    "plug": "plug DEVICE",
}


def play_script(station: Station, lines: Iterable[str], source: str) -> Iterator[dict[str, Any]]:
    """Empty lines and comments get no answer. The first line that cannot be done ends the script."""
    product = station.session.product
    names = Spellings([*product.parts, *product.step])
    for number, line in enumerate(lines, 1):
        try:
            if action := _parse(line, names):
                yield _answer(perform(station, action))
        except UserError as error:
            raise UserError(f"{source}, line {number}: {error}") from None


def _parse(line: str, names: Spellings) -> Action | None:
    try:
        words = shlex.split(line.lower(), comments=True)
    except ValueError:
        raise UserError("a quote is not closed. Close it, or remove it.") from None
    match words:
        case []:
            return None
        case ["clear"]:
            return Clear()
        case ["tap", button] if button in list(Button):
            return Tap(Button(button))
        case ["place", part, slot]:
            return Place(names.look_up(part), names.look_up(slot))
        case ["take" | "return" as verb, part]:
            return (Take if verb == "take" else Return)(names.look_up(part))
        case ["remove", slot]:
            return Remove(names.look_up(slot))
        case ["flip"]:
            return Flip()
        case ["plug" | "unplug" as verb, device]:
            return Plug(device, verb == "plug")
    cure = f"Write '{FORMS[words[0]]}'" if words[0] in FORMS else f"Begin with {one_of(FORMS)}"
    raise UserError(f"{line.strip()!r:.80} is not an action. {cure}.")


def _answer(guidance: Guidance) -> dict[str, Any]:
    return {
        "state": guidance.state,
        "advice": guidance.advice,
        "part": guidance.move.part,
        "slot": guidance.move.step,
        "side": guidance.move.side,
        "camera": guidance.watched,
        "asking": guidance.asking,
        "review": guidance.review and guidance.review.step,
        "sentence": guidance.sentence,
    }
