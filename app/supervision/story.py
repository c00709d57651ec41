"""A stored build, told moment by moment."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.events import Event, Kind, Label, Witness
from app.training.build import Build
from assets.words import capital
from config.product import Product

TOLD = {
    Kind.STARTED: "Started",
    Kind.TURNED: "Turned over",
    Kind.HELP_ASKED: "Asked for help: {place}",
    Kind.STALLED: "Hesitated: {place}",
    Kind.ASKED: "The camera could not tell: {place}",
    Kind.DISPUTED: "Overruled the camera: {place}",
    Kind.REVIEWED: "Looked back: {place}",
    Kind.DETECTOR_LOST: "The camera was lost",
    Kind.DETECTOR_BACK: "The camera came back",
    Kind.RESUMED: "Resumed after a break",
    Kind.FINISHED: "Finished",
    Kind.ABANDONED: "Given up",
}


class Moment(NamedTuple):
    """`contents` is what the workpiece holds afterwards, if the product is known."""

    event: Event
    text: str
    contents: dict[str, str]


def tell(product: Product | None, events: Sequence[Event]) -> Iterator[Moment]:
    """An imported build does not say which part went in, so the right one is shown."""
    build = Build(product) if product else None
    for event in events:
        step = product.step.get(event.step or "") if product else None
        if step and event.witness is None and event.kind is Kind.PLACED:
            event = event._replace(part=step.part)
        if build and (step or not event.step):
            build.apply(event)
        part = product.parts[event.part].name if product and event.part in product.parts else None
        if text := _words(event, part, step.name if step else event.step):
            yield Moment(event, capital(text), dict(build.contents) if build else {})


def _words(event: Event, part: str | None, place: str | None) -> str:
    if event.kind is Kind.PLACED:
        words = f"{part} into {place}" if part else f"{place}"
        return (
            f"Mistake: {words}"
            if event.label is Label.MISTAKE
            else words + " (by hand)" * (event.witness is Witness.HAND)
        )
    if event.kind is Kind.REMOVED:
        return f"{part} out of {place}" if part else f"Undone: {place}"
    return TOLD.get(event.kind, "").format(place=place)
