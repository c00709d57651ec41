"""Bringing one table's records and the plant's into step."""

import socket
import time
from typing import NamedTuple

from filelock import FileLock
from sqlalchemy import Connection, delete, func, null, select, update
from sqlalchemy.dialects.postgresql import insert

from app.events import Status
from app.plant.builds import Builds
from app.plant.cargo import Cargo, Round, rows_of
from app.plant.facts import Erasures, SignOffs
from app.plant.people import People
from app.plant.products import Products
from app.plant.server import Server, last_mark
from app.records import schema
from app.records.build_record import SIMULATED_MARK
from app.records.database import Database
from app.records.erasing import delete_people
from app.records.schema import marks, station, tables
from config.errors import UserError
from config.folders import Realm

# Erasures go first, so that nothing of an erased person is taken or sent.
CARGO: tuple[type[Cargo], ...] = Erasures, People, Products, Builds, SignOffs
STAMPED = schema.erased, schema.people, schema.builds, schema.sign_offs
SERVER_TIME = func.date_part("epoch", func.now())
REPORT_S, RETIRED_S = 10, 30 * 86_400


class TableState(NamedTuple):
    """`silent_s` is by the server's clock. The backlog is what the table had `unsent`, and what it is `behind`."""

    name: str
    state: str
    silent_s: float
    unsent: int
    behind: int
    clock_ahead_s: float


class Sync:
    """It can be cut off at any point, and carries on from there. With no `realm`, an empty folder takes the plant's."""

    def __init__(self, database: Database, server: Server, realm: Realm | None = None) -> None:
        self._database, self._server = database, server
        self._reported: tuple[object, float] = None, 0.0
        server.prepare()
        self._join(realm)

    def step(self, round_: Round) -> bool:
        """Take and send a batch. False if there was nothing to do."""
        with FileLock(self._database.folder / "sync.lock"):
            cargo = [kind(round_) for kind in CARGO]
            return any([self._receive(cargo, round_), *map(self._send, cargo)])

    def report(self, name: str, state: str) -> None:
        """Tell the plant how this table is doing, if that has changed or is due."""
        with self._database.engine.connect() as local:
            own = local.execute(select(station)).one()
            row = {"name": name, "state": state, "unsent": count_unsent(local), "received": own.received}
        if row != self._reported[0] or time.monotonic() - self._reported[1] > REPORT_S:
            times = {"contact": SERVER_TIME, "clock_ahead_s": time.time() - SERVER_TIME}
            entry = insert(tables).values(id=f"{own.table_id} on {socket.gethostname()}", **row, **times)
            with self._server.engine.begin() as server:
                server.execute(entry.on_conflict_do_update(index_elements=["id"], set_=row | times))
            self._reported = row, time.monotonic()

    def note_in_step(self) -> None:
        with self._database.engine.begin() as local:
            now = time.time()
            local.execute(
                update(station)
                .where(func.abs(func.coalesce(station.c.in_step, 0) - now) > REPORT_S)
                .values(in_step=now)
            )

    def overview(self) -> list[TableState]:
        behind = select(station.c.sequence).scalar_subquery() - tables.c.received
        query = select(
            tables.c.name,
            tables.c.state,
            SERVER_TIME - tables.c.contact,
            tables.c.unsent,
            behind,
            tables.c.clock_ahead_s,
        )
        with self._server.engine.connect() as server:
            return list(
                map(
                    TableState._make,
                    server.execute(query.where(tables.c.contact > SERVER_TIME - RETIRED_S).order_by(tables.c.name)),
                )
            )

    def _join(self, realm: Realm | None) -> None:
        """The first table decides whether a plant is real or simulated."""
        database = self._database
        with database.engine.connect() as local:
            marked = select(schema.builds.c.id).where(schema.builds.c.run.startswith(SIMULATED_MARK)).limit(1)
            realm = Realm.SIMULATED if local.scalar(marked) else database.realm or realm
        with self._server.writing() as server:
            wanted = func.coalesce(station.c.realm, realm or Realm.REAL)
            theirs = server.execute(update(station).values(realm=wanted).returning(station.c.realm)).scalar_one()
        if realm not in (None, theirs):
            raise UserError(
                f"{self._server.url} holds {theirs} records, and this table's are {realm}. "
                "They are never mixed: use another database."
            )
        with database.engine.begin() as local:
            local.execute(update(station).values(realm=func.coalesce(station.c.realm, theirs)))
        self._realm = theirs

    def _receive(self, cargo: list[Cargo], round_: Round) -> bool:
        with self._database.engine.connect() as local, self._server.reading() as server:
            own = local.execute(select(station)).one()
            has_mark = select(marks.c.mark).where(marks.c.mark == own.mark).exists()
            plant = server.execute(select(station.c.sequence, station.c.realm, has_mark.label("has_mark"))).one()
            is_known = plant.realm == self._realm and (plant.has_mark or not own.mark)
            if is_known and plant.sequence == own.received:
                return False
            until, changes, mark = min(plant.sequence, own.received + round_.batch), [], last_mark(server)
            for kind in cargo if is_known else ():
                stamp = kind.table.c.stamp
                if rows := rows_of(
                    server, select(kind.table).where(stamp > own.received, stamp <= until).order_by(stamp)
                ):
                    changes.append(kind.receive(rows, local, server))
        if not is_known:
            self._start_anew()
            return True
        with self._database.writing() as local:
            for change in changes:
                change(local)
            _drop_erased(local, round_.people)
            local.execute(update(station).values(received=until, mark=mark))
        return True

    def _start_anew(self) -> None:
        """It is another plant, or one that has been put back to a backup. So all is compared again."""
        self._join(self._realm)
        with self._database.writing() as local:
            for table in STAMPED:
                local.execute(update(table).where(table.c.stamp.is_not(None)).values(stamp=None))
            local.execute(update(schema.people).values(shared=null()))
            local.execute(delete(schema.revisions))
            local.execute(update(station).values(mark=None, received=0))

    def _send(self, kind: Cargo) -> bool:
        with self._database.engine.connect() as local:
            # One snapshot, so that a build and its events are of the same moment.
            local.exec_driver_sql("BEGIN")
            if not (rows := kind.unsent(local)):
                return False
            before = count_unsent(local)
            with self._server.writing() as server:
                change, mark = kind.send(rows, local, server), last_mark(server)
        with self._database.writing() as local:
            change(local)
            _drop_erased(local, {row.get("person_id") or row.get("id") or "" for row in rows})
            local.execute(update(station).values(mark=mark))
            sent = before - count_unsent(local)
        kind.round.sent += max(0, sent)
        # What has to wait, such as a namesake who is at the table, is no reason to go on.
        return sent > 0 or isinstance(kind, Products) or len(rows) == kind.round.batch


def count_unsent(local: Connection) -> int:
    waiting = sum(local.execute(select(func.count()).where(table.c.stamp.is_(None))).scalar_one() for table in STAMPED)
    running = select(func.count()).where(schema.builds.c.status == Status.OPEN)
    return waiting - local.execute(running).scalar_one()


def _drop_erased(local: Connection, person_ids: set[str]) -> None:
    """Whatever has come in, or has been stored, since they were erased."""
    if gone := person_ids.intersection(local.scalars(select(schema.erased.c.person_id))):
        delete_people(local, gone)
