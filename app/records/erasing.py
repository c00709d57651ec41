"""Erasing people."""

from collections.abc import Collection

from sqlalchemy import BindParameter, Connection, bindparam, delete, insert, select, update

from app.records import schema
from app.records.changes import note_change
from app.records.database import Database

OF_A_PERSON = (
    schema.builds,
    schema.sign_offs,
    schema.changes,
    schema.results,
    schema.troubles,
    schema.standings,
    schema.outbox,
)


def erase(database: Database, person_ids: Collection[str], reason: str, *, for_good: bool = True) -> None:
    """Their name, traits, builds and events, with no trace left in the file. If `for_good`, their opaque ids are kept,
    so that nothing brings them back.

    Nothing else can be stored meanwhile, and a running predictor has to be made anew afterwards.
    """
    if not person_ids:
        return
    with database.writing() as connection:
        delete_people(connection, person_ids)
        if for_good and (new := set(person_ids).difference(connection.scalars(select(schema.erased.c.person_id)))):
            connection.execute(insert(schema.erased), [{"person_id": each} for each in new])
        note_change(connection, f"People erased {reason}: {len(person_ids)}")
    database.scrub()


def scrub_if_due(database: Database) -> None:
    """After an erasure that came from another table."""
    with database.engine.connect() as connection:
        if not connection.scalar(select(schema.station.c.scrub_due)):
            return
    database.scrub()
    with database.engine.begin() as connection:
        connection.execute(update(schema.station).values(scrub_due=False))


def delete_people(connection: Connection, person_ids: Collection[str]) -> None:
    each: BindParameter[str] = bindparam("person")
    rows = [{"person": person_id} for person_id in person_ids]
    theirs = select(schema.builds.c.id).where(schema.builds.c.person_id == each)
    connection.execute(delete(schema.events).where(schema.events.c.build_id.in_(theirs)), rows)
    for table in OF_A_PERSON:
        connection.execute(delete(table).where(table.c.person_id == each), rows)
    connection.execute(delete(schema.people).where(schema.people.c.id == each), rows)


def erased_ids(database: Database) -> set[str]:
    with database.engine.connect() as connection:
        return set(connection.scalars(select(schema.erased.c.person_id)))
