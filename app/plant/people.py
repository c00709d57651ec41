"""People. Edits are merged field by field, and of two to the same field, the later to reach the server stands."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select, update

from app.authoring.names import unique
from app.plant.cargo import Cargo, LocalChange, Row, erased_among, rows_of
from app.plant.server import take_stamps
from app.records import schema
from app.records.changes import note_change
from app.records.erasing import OF_A_PERSON
from app.records.people import ids_by_name
from app.records.schema import people
from app.supervision.ledger import forget_ledger

FIELDS = [name for name in people.c.keys() if name not in ("stamp", "shared")]  # noqa: SIM118


class People(Cargo):
    """Here, `shared` is the person as the server last had them. What differs from that has been edited."""

    table = people

    def send(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        gone, there = erased_among(server, [row["id"] for row in rows]), _by_id(server, rows)
        names = ids_by_name(server) if any("name" in _edits(row) for row in rows) else {}
        sent, namesakes = [], []
        for row in (row for row in rows if row["id"] not in gone):
            person = there[row["id"]] | _edits(row) if row["id"] in there else _fields(row)
            if (holder := names.setdefault(person["name"].casefold(), row["id"])) != row["id"]:
                known = _by_id(server, [{"id": holder}])[holder]
                if row["id"] not in there and len({row["staff_number"], known["staff_number"]} - {None}) < 2:
                    namesakes.append((row, known))
                    continue
                person["name"] += unique(person["name"].casefold(), names, " ").removeprefix(person["name"].casefold())
                names[person["name"].casefold()] = row["id"]
            if person != there.get(row["id"]):
                stamps = take_stamps(server, 1 + bool(person["badge"]))
                if person["badge"]:
                    server.execute(update(people).where(_holds_badge_of(person)).values(badge=None, stamp=next(stamps)))
                _store(server, _fields(person) | {"stamp": next(stamps)})
            sent.append(row)
        stored = _by_id(server, sent)

        def settle(local: Connection) -> None:
            now = _by_id(local, sent)
            for row in (row for row in sent if row["id"] in now):
                _take(local, stored[row["id"]], now[row["id"]] | {"shared": _fields(row)})
            for row, known in namesakes:
                if row["id"] != self.round.present:
                    _merge(local, row, known)

        return settle

    def receive(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        def store(local: Connection) -> None:
            here, gone = _by_id(local, rows), erased_among(local, [row["id"] for row in rows])
            for row in (row for row in rows if row["id"] not in gone):
                _take(local, row, here.get(row["id"]))

        return store


def _fields(row: Row) -> Row:
    return {name: row[name] for name in FIELDS}


def _edits(row: Row) -> Row:
    return {name: row[name] for name in FIELDS if not row["shared"] or row[name] != row["shared"][name]}


def _by_id(connection: Connection, rows: Collection[Row]) -> dict[str, Row]:
    return {
        row["id"]: row
        for row in rows_of(connection, select(people).where(people.c.id.in_([row["id"] for row in rows])))
    }


def _take(local: Connection, theirs: Row, own: Row | None) -> None:
    """The server's, with the edits that are still to be sent."""
    person = _fields(theirs) | (_edits(own) if own else {})
    for holder in rows_of(local, select(people).where(_holds_badge_of(person))) if person["badge"] else ():
        if "badge" in _edits(holder):  # That will reach the server later, so it stands.
            person["badge"] = None
        else:
            unedited = {"stamp": holder["stamp"], "shared": holder["shared"] | {"badge": None}}
            local.execute(update(people).where(people.c.id == holder["id"]).values(badge=None, **unedited))
    _store(local, person | {"shared": _fields(theirs), "stamp": theirs["stamp"] if person == _fields(theirs) else None})


def _store(connection: Connection, person: Row) -> None:
    if not connection.execute(update(people).where(people.c.id == person["id"]), person).rowcount:
        connection.execute(insert(people), person)


def _holds_badge_of(person: Row) -> ColumnElement[bool]:
    return and_(people.c.badge == person["badge"], people.c.id != person["id"])


def _merge(local: Connection, own: Row, known: Row) -> None:
    """As on one table, the same name is the same person. All that was recorded here goes to the plant's."""
    old, new, builds = own["id"], known["id"], schema.builds.c
    local.execute(delete(people).where(people.c.id == old))
    person = _by_id(local, [known]).get(new) or known | {"shared": _fields(known)}
    _take(local, known, person | {name: own[name] for name in FIELDS if person[name] in (None, [])})
    forget_ledger(local, old)
    theirs = schema.events.c.build_id.in_(select(builds.id).where(builds.person_id == old))
    local.execute(update(schema.events).where(theirs).values(person_id=new))
    local.execute(update(schema.builds).where(builds.person_id == old, builds.worker == old).values(worker=new))
    for table in OF_A_PERSON:
        local.execute(update(table).where(table.c.person_id == old).values(person_id=new))
    note_change(local, "Joined with the person of the same name at another table", new)
