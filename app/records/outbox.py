"""Messages that wait for the plant's broker. Each is stored together with what it tells of."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, func, insert, select

from app.events import Event, Kind, Label, Summary
from app.records.database import Database
from app.records.schema import outbox

FORMAT = 1


def message(kind: str, **fields: object) -> dict[str, Any]:
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return {"format": FORMAT, "id": uuid.uuid4().hex, "type": kind, "time": now, **fields}


def post(connection: Connection, person_id: str | None, messages: Sequence[Mapping[str, Any]]) -> None:
    if messages:
        connection.execute(insert(outbox), [{"person_id": person_id, "message": each} for each in messages])


def count_waiting(database: Database) -> int:
    with database.engine.connect() as connection:
        return connection.execute(select(func.count()).select_from(outbox)).scalar_one()


def messages_of(events: Sequence[Event], summary: Summary, build: Mapping[str, object]) -> Iterator[dict[str, Any]]:
    for event in events:
        match event:
            case Event(kind=Kind.STARTED):
                yield message("build_started", **build)
            case Event(kind=Kind.PLACED):
                kind = "mistake" if event.label is Label.MISTAKE else "step"
                yield message(
                    kind, **build, step=event.step, part=event.part, checked_by=event.witness, at_s=event.end_s
                )
            case Event(kind=Kind.HELP_ASKED):
                yield message("call_for_help", **build, step=event.step)
            case Event(kind=Kind.FINISHED | Kind.ABANDONED):
                yield message(event.kind, **build, duration_s=summary.duration_s or None, mistakes=summary.mistakes)
