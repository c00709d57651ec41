"""The log of what supervisors have done."""

import time
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from app.records.database import Database
from app.records.schema import changes, people


class Change(NamedTuple):
    time: float
    name: str | None
    what: str


def note_change(connection: Connection, what: str, person_id: str | None = None) -> None:
    """`what` must not name the person, who may be erased."""
    connection.execute(insert(changes), {"time": time.time(), "person_id": person_id, "what": what})


def log_change(database: Database, what: str, person_id: str | None = None) -> None:
    with database.engine.begin() as connection:
        note_change(connection, what, person_id)


def logged_changes(database: Database) -> list[Change]:
    """The latest first."""
    query = select(changes.c.time, people.c.name, changes.c.what).outerjoin(people, people.c.id == changes.c.person_id)
    with database.engine.connect() as connection:
        return list(map(Change._make, connection.execute(query.order_by(changes.c.number.desc()))))
