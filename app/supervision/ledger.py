"""Keeping the ledger in step with the builds. It can always be worked out again from them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, bindparam, delete, false, insert, select, update

from app.attempts import Practice, Trouble
from app.events import Mode, Status, summarise
from app.records.database import Database
from app.records.schema import builds, results, standings, troubles
from app.records.stored import definition_of, events_of, practice_from
from app.training.mastery import Pass, Standing
from config.product import Product

# Small enough that a table which stores an event meanwhile hardly waits.
BATCH = 100


class Gist(NamedTuple):
    """What lists of many people need of a `Standing`."""

    builds: int = 0
    time: float | None = None
    mastery: float | None = None
    refresher_time: float | None = None
    builds_with_mistakes: int = 0
    builds_to_pass: int | None = None
    passed: Pass | None = None
    claimed: Pass | None = None

    @classmethod
    def of(cls, standing: Standing) -> "Gist":
        if not standing.builds:
            return cls()
        progress = standing.builds, standing.time, standing.curve[-1].mastery, standing.refresher_time
        return cls(*progress, standing.builds_with_mistakes, standing.builds_to_pass, standing.passed, standing.claimed)

    @classmethod
    def read(cls, stored: str) -> "Gist":
        *figures, passed, claimed = json.loads(stored)
        return cls._make([*figures, passed and Pass(*passed), claimed and Pass(*claimed)])


@dataclass
class _Account:
    """One person and product. `builds` counts imported ones too."""

    sequence: int = 0
    builds: int = 0
    standing: Standing = field(default_factory=Standing)


def catch_up(database: Database, stop: Callable[[], bool] = bool) -> None:
    """Enter every build that is over and not entered yet, or changed since."""
    waiting = select(builds).where(builds.c.in_ledger == false(), builds.c.status != Status.OPEN)
    waiting = waiting.order_by(builds.c.sequence, builds.c.id).limit(BATCH)
    while not stop():
        with database.engine.connect() as connection:
            if not connection.execute(waiting.limit(1)).first():
                return
        with database.writing() as connection:
            _enter(connection, connection.execute(waiting).all())


def forget_ledger(connection: Connection, person_id: str) -> None:
    """Their builds will be entered anew."""
    for table in (results, troubles, standings):
        connection.execute(delete(table).where(table.c.person_id == person_id))
    connection.execute(update(builds).where(builds.c.person_id == person_id).values(in_ledger=False))


def standing_of(database: Database, person_id: str, product: Product) -> Standing:
    query = select(standings.c.standing).where(standings.c.person_id == person_id, standings.c.product == product.id)
    with database.engine.connect() as connection:
        return _standings().validate_json(connection.scalar(query) or "{}").for_product(product)


def _enter(connection: Connection, rows: Sequence[Row[Any]]) -> None:
    theirs = defaultdict(list)
    for row in rows:
        theirs[row.person_id, row.product].append(row)
    stored = connection.execute(select(standings).where(standings.c.person_id.in_({row.person_id for row in rows})))
    accounts = {
        (row.person_id, row.product): _Account(row.sequence, row.builds, _standings().validate_json(row.standing))
        for row in stored
    }
    definition = cache(partial(definition_of, connection))
    new_results, new_troubles = [], list[dict[str, Any]]()
    for key, its in theirs.items():
        account = accounts.setdefault(key, _Account())
        if its[0].sequence <= account.sequence:
            account = accounts[key] = _Account()
            its = _start_again(connection, *key)
        for row in its:
            practice = practice_from(row.practice) if row.practice else None
            account.sequence, account.builds = row.sequence, account.builds + 1
            account.standing = account.standing.after(practice) if practice else account.standing
            new_results.append(_result(row, practice, account))
            new_troubles += _troubles(connection, row, practice, definition)
    new_standings = [_standing_row(*key, account) for key, account in accounts.items()]
    connection.execute(delete(standings).where(standings.c.person_id.in_({person_id for person_id, _ in accounts})))
    for table, entries in ((results, new_results), (troubles, new_troubles), (standings, new_standings)):
        if entries:
            connection.execute(insert(table), entries)
    entered = [{"build_id": result["build_id"]} for result in new_results]
    connection.execute(update(builds).where(builds.c.id == bindparam("build_id")).values(in_ledger=True), entered)


def _start_again(connection: Connection, person_id: str, product: str) -> list[Row[Any]]:
    """A build that was entered has changed, or an earlier one has come in. Returns all of theirs."""
    for table in (results, troubles):
        connection.execute(delete(table).where(table.c.person_id == person_id, table.c.product == product))
    over = builds.c.person_id == person_id, builds.c.product == product, builds.c.status != Status.OPEN
    return list(connection.execute(select(builds).where(*over).order_by(builds.c.sequence, builds.c.id)))


def _result(row: Row[Any], practice: Practice | None, account: _Account) -> dict[str, Any]:
    whole = row.status != Status.ABANDONED and row.steps
    # One Next for a whole test says nothing of its order.
    ordered = whole and not (row.by_hand and practice and practice.mode in (Mode.TEST, Mode.FREE))
    return {
        "product": row.product,
        "time": row.time,
        "build_id": row.id,
        "person_id": row.person_id,
        "number": account.builds,
        "status": row.status,
        "mode": practice and practice.mode,
        "duration_s": (whole and row.duration_s) or None,
        "mistakes": row.mistakes or (None if row.by_hand else 0),
        "mastery": practice and account.standing.curve[-1].mastery,
        "route": int.from_bytes(hashlib.sha256(repr(row.steps).encode()).digest()[:6]) if ordered else None,
    }


def _troubles(
    connection: Connection, row: Row[Any], practice: Practice | None, definition: Callable[[str], Product]
) -> Iterator[dict[str, Any]]:
    build = {"product": row.product, "time": row.time, "person_id": row.person_id}
    for event in summarise(events_of(connection, row.id)).wrong if row.mistakes else ():
        wanted = definition(row.definition).slots.get(event.step or "") if row.definition else None
        yield build | {"step": event.step, "mistake": True, "part": event.part, "wanted": wanted}
    for step, attempt in practice.attempts.items() if practice else ():
        if attempt.trouble in (Trouble.ASKED, Trouble.HESITATED):
            yield build | {"step": step, "mistake": False, "part": None, "wanted": None}


def _standing_row(person_id: str, product: str, account: _Account) -> dict[str, Any]:
    return {
        "person_id": person_id,
        "product": product,
        "sequence": account.sequence,
        "builds": account.builds,
        "gist": json.dumps(Gist.of(account.standing)),
        "standing": _standings().dump_json(account.standing).decode(),
    }


@cache
def _standings() -> TypeAdapter[Standing]:
    return TypeAdapter(Standing)
