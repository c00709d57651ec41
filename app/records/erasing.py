"""Erasing people, on request or when they have been away for the retention period."""

from collections.abc import Collection

from sqlalchemy import delete, func, insert, select, union_all

from app.records import schema
from app.records.changes import note_change
from app.records.database import Database
from config.settings import MONTH_S

OF_A_PERSON = schema.builds, schema.sign_offs, schema.changes, schema.results, schema.troubles, schema.standings


def erase(database: Database, person_ids: Collection[str], reason: str) -> None:
    """Their name, traits, builds and events, with no trace left in the file. Only their opaque ids are kept.

    Nothing else can be stored meanwhile, and a running predictor has to be made anew afterwards.
    """
    if not person_ids:
        return
    everyone, builds = select(schema.erased.c.person_id), schema.builds.c
    with database.writing() as connection:
        if new := set(person_ids).difference(connection.scalars(everyone)):
            connection.execute(insert(schema.erased), [{"person_id": each} for each in new])
        theirs = select(builds.id).where(builds.person_id.in_(everyone))
        connection.execute(delete(schema.events).where(schema.events.c.build_id.in_(theirs)))
        for table in OF_A_PERSON:
            connection.execute(delete(table).where(table.c.person_id.in_(everyone)))
        connection.execute(delete(schema.people).where(schema.people.c.id.in_(everyone)))
        note_change(connection, f"People erased {reason}: {len(person_ids)}")
    database.scrub()


def erase_overdue(database: Database, keep_months: int, now: float) -> int:
    erase(database, due := overdue(database, keep_months, now), "after the retention period")
    return len(due)


def erased_ids(database: Database) -> set[str]:
    with database.engine.connect() as connection:
        return set(connection.scalars(select(schema.erased.c.person_id)))


def overdue(database: Database, keep_months: int, now: float) -> list[str]:
    """Everyone, guests too, of whom nothing is newer than that."""
    if not keep_months:
        return []
    people, builds, sign_offs = schema.people.c, schema.builds.c, schema.sign_offs.c
    signs = union_all(
        select(builds.person_id, builds.time),
        select(sign_offs.person_id, sign_offs.time),
        select(people.id, people.added),
        select(people.id, people.last_visit),
    ).subquery()
    with database.engine.connect() as connection:
        # Counting from the last sign of life keeps a clock that has jumped ahead from erasing everyone by itself.
        now = min(now, connection.scalar(select(func.max(signs.c.time))) or now)
        query = select(signs.c.person_id).group_by(signs.c.person_id)
        return list(connection.scalars(query.having(func.max(signs.c.time) < now - keep_months * MONTH_S)))
