"""Names and traits. They are kept apart from the log, which knows a person only by an opaque id."""

import hashlib
import re
import time
import unicodedata
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, insert, select, update

from app.records.changes import note_change
from app.records.database import Database
from app.records.schema import people
from config.errors import UserError
from config.preferences import Preferences
from config.traits import NO_TRAITS, Traits

LONGEST_NAME = 60
LASTING = "height_cm", "gender", "glasses"


class Group(StrEnum):
    TRAINEE = "trainee"
    EXPERIENCED = "experienced"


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
    experienced: bool = False
    products: tuple[str, ...] = ()


class Person(NamedTuple):
    """Someone as a supervisor sees them. `products` are those assigned to them."""

    id: str
    name: str
    group: str
    products: Sequence[str]
    has_badge: bool
    last_visit: float | None


def guest() -> Visit:
    return Visit(uuid.uuid4().hex)


def tidy_name(name: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f]", " ", unicodedata.normalize("NFC", name)).split())


@lru_cache(maxsize=65_536)
def plain(name: str) -> str:
    """For searching and sorting, so that 'stef' finds Ștefan."""
    return "".join(
        letter for letter in unicodedata.normalize("NFD", name.casefold()) if not unicodedata.combining(letter)
    )


def find_names(names: Iterable[str], typed: str) -> list[str]:
    """Those with a word that starts so, and first of all the very name."""
    start, whole = f" {plain(typed)}", tidy_name(typed).casefold()
    return sorted((name for name in names if start in f" {plain(name)}"), key=lambda name: name.casefold() != whole)


def badge_digest(code: str) -> str:
    """A badge may open doors too, so its number is slow to work back to. Spreadsheets drop its leading zeros."""
    return hashlib.scrypt(
        code.strip().casefold().lstrip("0").encode(), salt=b"tablecoach badge", n=2**12, r=8, p=1, dklen=32
    ).hex()


class People:
    """No two have the same name, in any letter case, or the same badge."""

    def __init__(self, database: Database) -> None:
        self._database, self._engine = database, database.engine

    def roster(self) -> list[Person]:
        """In the order of the alphabet."""
        columns = people.c.id, people.c.name, people.c.group, people.c.products, people.c.badge.is_not(None)
        with self._engine.connect() as connection:
            rows = connection.execute(select(*columns, people.c.last_visit))
            return sorted(
                map(Person._make, rows),
                key=lambda person: re.sub(r"\d+", lambda digits: digits[0].zfill(12), plain(person.name)),
            )

    def names(self) -> list[str]:
        """The latest visitor first."""
        with self._engine.connect() as connection:
            return list(connection.scalars(select(people.c.name).order_by(people.c.last_visit.desc().nulls_last())))

    def recent(self, most: int) -> list[Visit]:
        """The latest visitor first. Sleep is about last night, so it is never remembered."""
        visited = select(people).where(people.c.last_visit.is_not(None))
        return self._visits(visited.order_by(people.c.last_visit.desc()).limit(most))

    def visit(self, person_id: str) -> Visit:
        """Someone who is not stored is a guest."""
        return next(iter(self._visits(select(people).where(people.c.id == person_id))), Visit(person_id))

    def with_badge(self, code: str) -> Visit | None:
        return next(iter(self._visits(select(people).where(people.c.badge == badge_digest(code)))), None)

    def named(self, name: str) -> Visit:
        """The person of that name, or a new one who is not stored yet."""
        with self._engine.connect() as connection:
            person_id = ids_by_name(connection).get(tidy_name(name).casefold())
        return self.visit(person_id) if person_id else Visit(uuid.uuid4().hex, tidy_name(name))

    def remember(self, visit: Visit, now: float) -> None:
        if visit.name is None:
            return
        values = {
            "last_visit": now,
            "preferences": visit.preferences.model_dump(),
            **visit.traits.model_dump(exclude={"sleep"}),
        }
        with self._engine.begin() as connection:
            if not connection.execute(update(people).where(people.c.id == visit.person_id), values).rowcount:
                connection.execute(insert(people), values | {"id": visit.person_id, "name": visit.name, "added": now})

    def add(self, name: str, preferences: Preferences) -> str:
        """Returns their id."""
        with self._database.writing() as connection:
            row = newcomer(_free_name(connection, name), preferences)
            connection.execute(insert(people), row)
            note_change(connection, "Added", row["id"])
        return str(row["id"])

    def rename(self, person_id: str, name: str) -> None:
        with self._engine.connect() as connection:
            name = _free_name(connection, name, person_id)
        self._change(person_id, "Renamed", name=name)

    def give_badge(self, person_id: str, code: str | None) -> None:
        if code and (holder := self.with_badge(code)) and holder.person_id != person_id:
            raise UserError(f"That badge belongs to {holder.name}. Take it from them first.")
        self._change(
            person_id, "Badge given" if code else "Badge taken back", badge=badge_digest(code) if code else None
        )

    def regroup(self, person_id: str, group: Group) -> None:
        self._change(person_id, f"Group: {group}", group=group)

    def assign(self, person_id: str, products: Sequence[str]) -> None:
        self._change(person_id, f"Assigned products: {', '.join(products) or 'none'}", products=list(products))

    def _change(self, person_id: str, what: str, **values: object) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(people).where(people.c.id == person_id), values)
            note_change(connection, what, person_id)

    def _visits(self, query: Select[Any]) -> list[Visit]:
        with self._engine.connect() as connection:
            rows = connection.execute(query).mappings().all()
        return [
            Visit(
                row["id"],
                row["name"],
                Traits(**{name: row[name] for name in LASTING}),
                Preferences(**row["preferences"]),
                experienced=row["group"] == Group.EXPERIENCED,
                products=tuple(row["products"]),
            )
            for row in rows
        ]


def ids_by_name(connection: Connection) -> dict[str, str]:
    return {name.casefold(): person_id for person_id, name in connection.execute(select(people.c.id, people.c.name))}


def newcomer(name: str, preferences: Preferences) -> dict[str, Any]:
    return {"id": uuid.uuid4().hex, "name": name, "added": time.time(), "preferences": preferences.model_dump()}


def _free_name(connection: Connection, name: str, for_id: str | None = None) -> str:
    if not 0 < len(name := tidy_name(name)) <= LONGEST_NAME:
        raise UserError(f"A name has 1 to {LONGEST_NAME} characters.")
    if ids_by_name(connection).get(name.casefold(), for_id) != for_id:
        raise UserError(f"There is a {name} already. Add something that tells them apart, such as a staff number.")
    return name
