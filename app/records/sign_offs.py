"""A supervisor's word that someone is qualified, or no longer is."""

import uuid
from typing import NamedTuple

from sqlalchemy import insert, select

from app.records.changes import note_change
from app.records.database import Database
from app.records.schema import sign_offs


class SignOff(NamedTuple):
    person_id: str
    product: str
    revision: int
    time: float
    supervisor: str
    granted: bool = True


def add_sign_off(database: Database, sign_off: SignOff) -> None:
    deed = "Signed off" if sign_off.granted else "Qualification withdrawn"
    with database.engine.begin() as connection:
        connection.execute(insert(sign_offs), {"id": uuid.uuid4().hex, **sign_off._asdict()})
        note_change(connection, f"{deed}: {sign_off.product}, by {sign_off.supervisor}", sign_off.person_id)


def all_sign_offs(database: Database, person_id: str | None = None) -> list[SignOff]:
    """Oldest first."""
    query = select(*(sign_offs.c[name] for name in SignOff._fields)).order_by(sign_offs.c.time)
    with database.engine.connect() as connection:
        rows = connection.execute(query.where(sign_offs.c.person_id == person_id) if person_id else query)
        return list(map(SignOff._make, rows))


def latest_sign_offs(database: Database, person_id: str | None = None) -> dict[tuple[str, str], SignOff]:
    """By person and product."""
    return {(each.person_id, each.product): each for each in all_sign_offs(database, person_id)}
