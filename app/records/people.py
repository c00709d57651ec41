"""Names and traits. They are kept apart from the log, which knows a person only by an opaque id."""

import time
import unicodedata
import uuid
from dataclasses import dataclass

from sqlalchemy import insert, select, update

from app.records.database import Database
from app.records.schema import people
from config.traits import NO_TRAITS, Traits

LONGEST_NAME = 40


@dataclass(frozen=True)
class Visit:
    """Someone at the table, with what they have told it. A guest has no name.

    Someone whose recorded build is played again never saw what this table suggests.
    """

    person_id: str
    name: str | None = None
    traits: Traits = NO_TRAITS
    sees_guidance: bool = True


def guest() -> Visit:
    return Visit(uuid.uuid4().hex)


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


class People:
    def __init__(self, database: Database) -> None:
        self._engine = database.engine

    def everyone(self) -> list[Visit]:
        """The latest visitor first. Sleep is about last night, so it is never remembered."""
        with self._engine.connect() as connection:
            rows = connection.execute(select(people).order_by(people.c.last_visit.desc()))
            return [
                Visit(row.id, row.name, Traits(height_cm=row.height_cm, gender=row.gender, glasses=row.glasses))
                for row in rows
            ]

    def named(self, name: str) -> Visit:
        """The person of that name, in any letter case, or a new one who is not stored yet."""
        name = tidy_name(name)
        known = (visit for visit in self.everyone() if visit.name and visit.name.casefold() == name.casefold())
        return next(known, Visit(uuid.uuid4().hex, name))

    def remember(self, visit: Visit) -> None:
        if visit.name is None:
            return
        values = {"name": visit.name, "last_visit": time.time(), **visit.traits.model_dump(exclude={"sleep"})}
        with self._engine.begin() as connection:
            if not connection.execute(update(people).where(people.c.id == visit.person_id), values).rowcount:
                connection.execute(insert(people), values | {"id": visit.person_id})
