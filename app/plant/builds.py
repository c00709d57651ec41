"""Builds that are over, with their events. Events are only ever added, so of two copies the longer is the later."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from app.events import Status
from app.plant.cargo import Cargo, LocalChange, Row, erased_among, person_is_settled, rows_of
from app.plant.server import take_stamps
from app.records.schema import builds, definitions, events, station
from app.supervision.ledger import forget_ledger

COLUMNS = ", ".join(f'"{name}"' for name in events.c.keys())  # noqa: SIM118
SEQUENCE = events.c.keys().index("sequence")
LENGTH = select(func.count()).where(events.c.build_id == builds.c.id).scalar_subquery()
_MARK = update(builds).where(builds.c.id == bindparam("build"), bindparam("length") == LENGTH)


class Builds(Cargo):
    table = builds

    def ready(self) -> Iterable[ColumnElement[bool]]:
        return builds.c.status != Status.OPEN, person_is_settled(builds)

    def send(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        here, there = _lengths(local, rows), _lengths(server, rows)
        gone, clashes = erased_among(server, [row["person_id"] for row in rows]), _clashes(server, rows)
        clashing = {row["id"] for row, _ in clashes}
        new = [
            row
            for row in rows
            if _is_longer(row, here, there) and row["person_id"] not in gone and row["id"] not in clashing
        ]
        for row, stamp in zip(new, take_stamps(server, len(new)), strict=True):
            row["stamp"] = stamp
            there[row["id"]] = here[row["id"]][0], stamp
        _replace(server, new, _definitions(local, new))
        with server.connection.cursor().copy(f"COPY events ({COLUMNS}) FROM STDIN") as copy:
            for event in _events(local, new):
                copy.write_row(event)

        def mark(local: Connection) -> None:
            _mark(local, there)
            _make_way(local, clashes)

        return mark

    def receive(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        here = _lengths(local, rows)
        there = _lengths(server, [row for row in rows if row["id"] in here])
        new = [row for row in rows if row["id"] not in here or _is_longer(row, there, here)]
        its_events, its_definitions = _events(server, new), _definitions(server, new)

        def store(local: Connection) -> None:
            _mark(local, there)
            if new:
                _make_way(local, [(own, row) for row, own in _clashes(local, new)])
                _replace(local, new, its_definitions)
                local.exec_driver_sql(
                    f"INSERT INTO events ({COLUMNS}) VALUES ({', '.join('?' * len(events.c))})", its_events
                )
                # What is built here from now on comes after these, whatever the clocks say.
                last = max(event[SEQUENCE] for event in its_events)
                local.execute(update(station).where(station.c.sequence < last).values(sequence=last))
                self.round.builds += [row["id"] for row in new]
                self.round.people |= {row["person_id"] for row in new}

        return store


Lengths = dict[str, tuple[int, int | None]]


def _lengths(connection: Connection, rows: Collection[Row]) -> Lengths:
    """Of those that are there, each with its stamp."""
    query = select(builds.c.id, LENGTH, builds.c.stamp).where(builds.c.id.in_([row["id"] for row in rows]))
    return {build: (length, stamp) for build, length, stamp in connection.execute(query)}


def _is_longer(row: Row, lengths: Lengths, than: Lengths) -> bool:
    return row["id"] not in than or lengths[row["id"]][0] > than[row["id"]][0]


def _mark(local: Connection, there: Lengths) -> None:
    """As sent, unless it has grown meanwhile."""
    if there:
        local.execute(
            _MARK, [{"build": build, "length": length, "stamp": stamp} for build, (length, stamp) in there.items()]
        )


def _events(connection: Connection, rows: Collection[Row]) -> list[tuple[Any, ...]]:
    query = select(events).where(events.c.build_id.in_([row["id"] for row in rows]))
    return list(map(tuple, connection.execute(query).all()))


def _definitions(connection: Connection, rows: Collection[Row]) -> list[Row]:
    return rows_of(connection, select(definitions).where(definitions.c.digest.in_({row["definition"] for row in rows})))


def _replace(connection: Connection, rows: Sequence[Row], its_definitions: Sequence[Row]) -> None:
    if not rows:
        return
    known = {each["digest"] for each in _definitions(connection, rows)}
    if new := [each for each in its_definitions if each["digest"] not in known]:
        connection.execute(insert(definitions), new)
    _delete(connection, [row["id"] for row in rows])
    connection.execute(insert(builds), [row | {"in_ledger": False} for row in rows])


def _delete(connection: Connection, ids: Sequence[str]) -> None:
    connection.execute(delete(events).where(events.c.build_id.in_(ids)))
    connection.execute(delete(builds).where(builds.c.id.in_(ids)))


def _clashes(connection: Connection, rows: Collection[Row]) -> list[tuple[Row, Row]]:
    """Each imported build whose name another has there, with that other."""
    named = {(row["product"], row["run"]): row for row in rows if row["status"] == Status.IMPORTED}
    if not named:
        return []
    products, runs = map(set, zip(*named, strict=True))
    others = rows_of(connection, select(builds).where(builds.c.product.in_(products), builds.c.run.in_(runs)))
    pairs = ((named.get((other["product"], other["run"])), other) for other in others)
    return [(row, other) for row, other in pairs if row and row["id"] != other["id"]]


def _make_way(local: Connection, clashes: Iterable[tuple[Row, Row]]) -> None:
    """The plant's keeps the name. Ours goes if it is the same build, imported twice, and is renamed otherwise."""
    for own, other in clashes:
        if all(own[key] == other[key] for key in ("worker", "steps", "duration_s", "mistakes")):
            _delete(local, [own["id"]])
            forget_ledger(local, own["person_id"])
        else:
            local.execute(update(builds).where(builds.c.id == own["id"]).values(run=f"{own['run']} ({own['id'][-6:]})"))
