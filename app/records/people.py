"""Names and traits. They are kept apart from the log, which knows a person only by an opaque id."""

import hashlib
import time
import unicodedata
import uuid
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, insert, select, update

from app.records.database import Database
from app.records.schema import people
from config.preferences import Preferences
from config.traits import NO_TRAITS, Traits

LONGEST_NAME = 40
LASTING = "height_cm", "gender", "glasses"


@dataclass(frozen=True)
class Visit:
    """Someone at the table, with what they have told it. A guest has no name.

    Someone whose recorded build is played again never saw what this table suggests.
    """

    person_id: str
    name: str | None = None
    traits: Traits = NO_TRAITS
    preferences: Preferences = Preferences()  # noqa: RUF009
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
        return self._visits(select(people).order_by(people.c.last_visit.desc()))

    def with_badge(self, code: str) -> Visit | None:
        return next(iter(self._visits(select(people).where(people.c.badge == _digest(code)))), None)

    def give_badge(self, visit: Visit, code: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(people).where(people.c.id == visit.person_id), {"badge": _digest(code)})

    def named(self, name: str) -> Visit:
        """The person of that name, in any letter case, or a new one who is not stored yet."""
        name = tidy_name(name)
        known = (visit for visit in self.everyone() if visit.name and visit.name.casefold() == name.casefold())
        return next(known, Visit(uuid.uuid4().hex, name))

    def remember(self, visit: Visit) -> None:
        if visit.name is None:
            return
        values = {
            "name": visit.name,
            "last_visit": time.time(),
            "preferences": visit.preferences.model_dump(),
            **visit.traits.model_dump(exclude={"sleep"}),
        }
        with self._engine.begin() as connection:
            if not connection.execute(update(people).where(people.c.id == visit.person_id), values).rowcount:
                connection.execute(insert(people), values | {"id": visit.person_id})

    def _visits(self, query: Select[Any]) -> list[Visit]:
        with self._engine.connect() as connection:
            rows = connection.execute(query).mappings().all()
        return [
            Visit(
                row["id"],
                row["name"],
                Traits(**{name: row[name] for name in LASTING}),
                Preferences(**row["preferences"]),
            )
            for row in rows
        ]


def _digest(code: str) -> str:
    """A badge may open doors too, so its number is not kept as it is."""
    return hashlib.sha256(code.casefold().encode()).hexdigest()
