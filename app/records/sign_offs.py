"""A supervisor's word that someone is qualified, or no longer is."""

import uuid
from typing import NamedTuple

from sqlalchemy import func, insert, select

from app.records.changes import note_change
from app.records.database import Database
from app.records.outbox import message, post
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
    theirs = sign_offs.c.person_id == sign_off.person_id, sign_offs.c.product == sign_off.product
    with database.writing() as connection:
        # It follows every one that this table knows of, even if the clock here or there is wrong.
        latest = connection.scalar(select(func.max(sign_offs.c.time)).where(*theirs))
        sign_off = sign_off._replace(time=latest + 0.001) if latest and latest >= sign_off.time else sign_off
        if database.announces and sign_off.granted:
            news = message("qualified", product=sign_off.product, revision=sign_off.revision, by="sign_off")
            post(connection, sign_off.person_id, [news])
        connection.execute(insert(sign_offs), {"id": uuid.uuid4().hex, **sign_off._asdict()})
        note_change(connection, f"{deed}: {sign_off.product}, by {sign_off.supervisor}", sign_off.person_id)


def all_sign_offs(database: Database, person_id: str | None = None) -> list[SignOff]:
    """Oldest first."""
    query = select(*(sign_offs.c[name] for name in SignOff._fields)).order_by(sign_offs.c.time, sign_offs.c.id)
    with database.engine.connect() as connection:
        rows = connection.execute(query.where(sign_offs.c.person_id == person_id) if person_id else query)
        return list(map(SignOff._make, rows))


def latest_sign_offs(database: Database, person_id: str | None = None) -> dict[tuple[str, str], SignOff]:
    """By person and product."""
    return {(each.person_id, each.product): each for each in all_sign_offs(database, person_id)}
