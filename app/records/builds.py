"""The append-only log of builds."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select, update

from app.attempts import Practice
from app.events import Event, Kind, Status, Summary, summarise
from app.records import schema
from app.records.build_record import SIMULATED_MARK, BuildRecord, Interrupted, Ordered, Outcome, new_id
from app.records.database import Database
from app.records.outbox import message, messages_of, post
from app.records.people import Group, People, Visit
from app.records.stored import TRAIT_COLUMNS, definition_of, events_of, practice_from, traits_of
from config.errors import UserError
from config.folders import Realm
from config.product import Product, Side

BATCH = 500

_TAKE_NUMBERS = (
    update(schema.station)
    .values(
        sequence=schema.station.c.sequence + bindparam("count"),
        realm=func.coalesce(schema.station.c.realm, bindparam("wanted")),
    )
    .returning(schema.station.c.sequence, schema.station.c.realm)
)
_ADD_EVENTS, _ADD_BUILDS = insert(schema.events), insert(schema.builds)
_UPDATE_BUILD = update(schema.builds).where(schema.builds.c.id == bindparam("build_id"))


class BuildLog:
    """The builds in one database, to which it adds only real or only simulated ones."""

    # The next build of its product that starts takes this, and keeps its id.
    ordered: Ordered | None = None

    def __init__(self, database: Database, realm: Realm) -> None:
        self.database, self._realm = database, realm
        self._require_realm(database.realm or realm)

    def new_record(self, product: Product, visit: Visit, now: float, tests_needed: int) -> BuildRecord:
        build_id = new_id()
        mark = SIMULATED_MARK if self._realm is Realm.SIMULATED else ""
        run = f"{mark}{time.strftime('%Y%m%d', time.gmtime())}-{build_id[:20]}"
        return BuildRecord(
            build_id,
            product.id,
            visit.person_id,
            visit.traits,
            run,
            visit.person_id,
            product,
            visit.sees_guidance,
            now,
            tests_needed,
            visit.experienced,
            ordered.id if (ordered := self._order_for(product)) else None,
        )

    def append(self, record: BuildRecord, news: Sequence[Event], summary: Summary, practice: Practice | None) -> None:
        """Store a build's latest events, all or none. They are on the disk when this returns."""
        judged = {"practice": practice} if practice else {}
        if starts := news[0].kind is Kind.STARTED:
            news = [news[0]._replace(detail=record.order), *news[1:]]
        with self.database.engine.begin() as connection:
            sequence = self._add_events(connection, [(record, event) for event in news])
            if self.database.announces:
                post(connection, record.person_id, list(messages_of(news, summary, record.facts)))
            if starts:
                connection.execute(_ADD_BUILDS, self._build_row(connection, record, summary, sequence) | judged)
            else:
                connection.execute(_UPDATE_BUILD, {"build_id": record.id, **judged, **_summary_row(summary)})
        if starts and self._order_for(record.definition):
            self.ordered = None

    def announce_qualified(self, record: BuildRecord) -> None:
        if self.database.announces:
            with self.database.engine.begin() as connection:
                post(connection, record.person_id, [message("qualified", **record.facts, by="tests")])

    def add_whole(self, recorded: Sequence[tuple[BuildRecord, Sequence[Event]]]) -> None:
        """Store builds that were made elsewhere, all or none."""
        with self.database.engine.begin() as connection:
            for start in range(0, len(recorded), BATCH):
                batch, rows = recorded[start : start + BATCH], []
                sequence = self._add_events(connection, [(record, each) for record, events in batch for each in events])
                for record, events in batch:
                    summary = replace(summarise(events), status=Status.IMPORTED)
                    rows.append(self._build_row(connection, record, summary, sequence))
                    sequence += len(events)
                connection.execute(_ADD_BUILDS, rows)

    def interrupted(self) -> Interrupted | None:
        """The build that this table left unfinished, if there is one."""
        builds = schema.builds.c
        query = select(schema.builds).where(builds.status == Status.OPEN, builds.table_id == self.database.table_id)
        with self.database.engine.connect() as connection:
            if not (row := connection.execute(query.order_by(builds.sequence.desc())).first()):
                return None
            events, product = events_of(connection, row.id), definition_of(connection, row.definition)
        traits = traits_of(row.height_cm, row.gender, row.glasses, row.sleep)
        visit = replace(People(self.database).visit(row.person_id), traits=traits)
        record = BuildRecord(
            row.id,
            row.product,
            row.person_id,
            traits,
            row.run,
            row.worker,
            product,
            row.guided,
            row.time,
            practice_from(row.practice).tests_needed,
            visit.experienced,
            events[0].detail,
        )
        return Interrupted(record, product, visit, events)

    def kit(self) -> tuple[dict[str, str], Side]:
        """What the workpiece held, and the side that was up, when no build was last running."""
        with self.database.engine.connect() as connection:
            contents, side = connection.scalar(select(schema.station.c.kit)) or ({}, Side.BACK)
        return contents, Side(side)

    def remember_kit(self, contents: dict[str, str], side: Side) -> None:
        with self.database.engine.begin() as connection:
            connection.execute(update(schema.station), {"kit": [contents, side]})

    def practices(self, person_id: str, product: str) -> list[Practice]:
        """One person's builds of a product that are over, oldest first. Imported ones say nothing of the help given."""
        builds = schema.builds.c
        theirs = builds.person_id == person_id, builds.product == product, builds.practice.is_not(None)
        query = (
            select(builds.practice).where(*theirs, builds.status != Status.OPEN).order_by(builds.sequence, builds.id)
        )
        with self.database.engine.connect() as connection:
            return list(map(practice_from, connection.scalars(query)))

    def products(self) -> list[str]:
        """Every product that has a build."""
        with self.database.engine.connect() as connection:
            return list(connection.scalars(select(schema.builds.c.product).distinct()))

    def outcomes(self, only: Sequence[str] | None = None) -> Iterator[Outcome]:
        """Every build that is over, or those with these ids, oldest first."""
        builds = schema.builds.c
        query = (
            select(builds.product, builds.person_id, builds.steps, builds.guided, builds.foreseen, builds.mistakes)
            .add_columns(builds.status != Status.ABANDONED, *TRAIT_COLUMNS)
            .where(builds.status != Status.OPEN, *([] if only is None else [builds.id.in_(only)]))
            .order_by(builds.sequence, builds.id)
        )
        with self.database.engine.connect() as connection:
            experts = set(
                connection.scalars(select(schema.people.c.id).where(schema.people.c.group == Group.EXPERIENCED))
            )
            for product, person_id, steps, guided, foreseen, mistakes, complete, *traits in connection.execute(query):
                followed = frozenset(foreseen if guided else ())
                yield Outcome(
                    product,
                    person_id,
                    traits_of(*traits),
                    tuple(steps),
                    followed,
                    mistakes,
                    complete,
                    person_id in experts,
                )

    def _order_for(self, product: Product | None) -> Ordered | None:
        return self.ordered if self.ordered and self.ordered.product == product else None

    def _add_events(self, connection: Connection, entries: Sequence[tuple[BuildRecord, Event]]) -> int:
        """Returns the sequence number of the first."""
        last, realm = connection.execute(_TAKE_NUMBERS, {"count": len(entries), "wanted": self._realm}).one()
        self._require_realm(Realm(realm))
        now, first = time.time(), int(last) - len(entries) + 1
        rows = [
            {
                "id": new_id(),
                "table_id": self.database.table_id,
                "sequence": sequence,
                "time": now,
                "build_id": record.id,
                "person_id": record.person_id,
                "product": record.product,
                "revision": record.definition and record.definition.revision,
                "variant": record.definition and record.definition.variant,
                **event._asdict(),
            }
            for sequence, (record, event) in enumerate(entries, first)
        ]
        connection.execute(_ADD_EVENTS, rows)
        return first

    def _build_row(
        self, connection: Connection, record: BuildRecord, summary: Summary, sequence: int
    ) -> dict[str, Any]:
        return {
            "id": record.id,
            "sequence": sequence,
            "guided": record.guided,
            "table_id": self.database.table_id,
            "time": record.time,
            "person_id": record.person_id,
            "product": record.product,
            "definition": record.definition and _keep_definition(connection, record.definition),
            "run": record.run,
            "worker": record.worker,
            **record.traits.model_dump(),
            **_summary_row(summary),
        }

    def _require_realm(self, stored: Realm) -> None:
        if stored is not self._realm:
            raise UserError(
                f"{self.database.folder} holds {stored} builds, and {self._realm} ones are never mixed "
                "in. Choose another folder with --data."
            )


def _summary_row(summary: Summary) -> dict[str, Any]:
    return {
        "status": summary.status,
        "duration_s": summary.duration_s,
        "mistakes": summary.mistakes,
        "by_hand": summary.by_hand,
        "steps": list(summary.step_s),
        "foreseen": summary.foreseen,
        "in_ledger": False,
        "stamp": None,
    }


def _keep_definition(connection: Connection, product: Product) -> str:
    text, definitions = product.model_dump_json(), schema.definitions
    digest = hashlib.sha256(text.encode()).hexdigest()[:32]
    if not connection.scalar(select(definitions.c.digest).where(definitions.c.digest == digest)):
        connection.execute(insert(definitions), {"digest": digest, "json": text})
    return digest
