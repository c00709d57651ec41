"""What every kind of record that travels has to offer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, select

from app.records.schema import erased, people

Row = dict[str, Any]
LocalChange = Callable[[Connection], object]


@dataclass
class Round:
    """What a round of syncing is told, and what it has done. `present` is the person at the table."""

    data: Path
    present: str | None = None
    sent: int = 0
    builds: list[str] = field(default_factory=list)
    people: set[str] = field(default_factory=set)
    erased: set[str] = field(default_factory=set)
    products: set[str] = field(default_factory=set)

    @property
    def batch(self) -> int:
        """Small while a trainee may have to wait for the records' lock."""
        return 25 if self.present else 1000


class Cargo(ABC):
    """Here, a row with no `stamp` is yet to be sent.

    Nothing changes here while the server is being talked to, so that a slow network never holds the table's records.
    Each call returns the change to make afterwards, and making it twice or never does no harm.
    """

    table: Table

    def __init__(self, round_: Round) -> None:
        self.round = round_

    def unsent(self, local: Connection) -> list[Row]:
        query = select(self.table).where(self.table.c.stamp.is_(None), *self.ready()).limit(self.round.batch)
        return rows_of(local, query)

    def ready(self) -> Iterable[ColumnElement[bool]]:
        return ()

    @abstractmethod
    def send(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange: ...

    @abstractmethod
    def receive(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange: ...


def rows_of(connection: Connection, query: Select[Any]) -> list[Row]:
    result = connection.execute(query)
    names = list(result.keys())
    return [dict(zip(names, row, strict=True)) for row in result]


def erased_among(connection: Connection, person_ids: Collection[str]) -> set[str]:
    return set(connection.scalars(select(erased.c.person_id).where(erased.c.person_id.in_(set(person_ids)))))


def person_is_settled(table: Table) -> ColumnElement[bool]:
    """Someone new may turn out to be someone whom the plant knows, so what is theirs waits for them."""
    return ~select(people.c.id).where(people.c.id == table.c.person_id, people.c.shared.is_(None)).exists()
