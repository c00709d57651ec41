"""Turning stored rows back into events, products, practices and traits."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, bindparam, select

from app.attempts import Attempt, Practice, Trouble
from app.events import Event, Help, Kind, Label, Mode, Witness
from app.records import schema
from config.product import Product, Side
from config.traits import Traits

EVENT_COLUMNS = [schema.events.c[name] for name in Event._fields]
TRAIT_COLUMNS = [schema.builds.c[name] for name in Traits.model_fields]
_EVENTS_OF_BUILD = (
    select(*EVENT_COLUMNS).where(schema.events.c.build_id == bindparam("build_id")).order_by(schema.events.c.sequence)
)


def definition_of(connection: Connection, digest: str) -> Product:
    query = select(schema.definitions.c.json).where(schema.definitions.c.digest == digest)
    return Product.model_validate_json(connection.execute(query).scalar_one())


def events_of(connection: Connection, build_id: str) -> list[Event]:
    return list(map(event_of, connection.execute(_EVENTS_OF_BUILD, {"build_id": build_id})))


def practice_from(stored: list[Any]) -> Practice:
    practice = Practice(*stored)
    attempts = {
        step: Attempt(Help(each[0]), Trouble(each[1]), each[2], each[3]) for step, each in practice.attempts.items()
    }
    return practice._replace(mode=Mode(practice.mode), attempts=attempts)


def event_of(row: Sequence[Any]) -> Event:
    kind, step, part, side, witness, label, *rest = row
    return Event(
        Kind(kind),
        step,
        part,
        side and Side(side),
        witness and Witness(witness),
        label and Label(label),
        *rest,
    )


@lru_cache(maxsize=4096)
def traits_of(*values: Any) -> Traits:
    return Traits.model_validate(dict(zip(Traits.model_fields, values, strict=True)))
