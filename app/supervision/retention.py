"""Erasing people who have been away for longer than the retention period."""

import time
from contextlib import closing

from sqlalchemy import func, select, union_all

from app.records import schema
from app.records.database import Database
from app.records.erasing import erase
from app.studies import store
from app.supervision.ledger import catch_up
from app.supervision.skills import skills_matrix
from assets.catalogue import Catalogue
from config.settings import MONTH_S, Settings


def overdue(database: Database, settings: Settings, now: float) -> list[str]:
    """Everyone, guests too, of whom nothing is newer than that. Someone who is qualified has no need to come back."""
    if not (months := settings.privacy.keep_months):
        return []
    people, builds, sign_offs = schema.people.c, schema.builds.c, schema.sign_offs.c
    signs = union_all(
        select(builds.person_id, builds.time),
        select(sign_offs.person_id, sign_offs.time),
        select(people.id, people.added),
        select(people.id, people.last_visit),
    ).subquery()
    with database.engine.connect() as connection:
        # They may have been at another table yesterday.
        if settings.plant.url and abs(time.time() - (connection.scalar(select(schema.station.c.in_step)) or 0)) > 60:
            return []
        # Counting from the last sign of life keeps a clock that has jumped ahead from erasing everyone by itself.
        now = min(now, connection.scalar(select(func.max(signs.c.time))) or now)
        query = select(signs.c.person_id).group_by(signs.c.person_id)
        away = list(connection.scalars(query.having(func.max(signs.c.time) < now - months * MONTH_S)))
    catch_up(database)
    skills = skills_matrix(database, Catalogue(database.folder).load_all(), settings.coach, now).skills.values()
    spared = {each.person.id for each in skills if each.qualification.is_in_date or each.qualification.awaits_sign_off}
    return [person_id for person_id in away if person_id not in spared]


def erase_overdue(database: Database, settings: Settings, now: float) -> int:
    """On a table alone, a restore undoes it: the clock may have been wrong. In a plant it reaches every table."""
    erase(
        database,
        due := overdue(database, settings, now),
        "after the retention period",
        for_good=bool(settings.plant.url),
    )
    if due and (database.folder / store.FILE_NAME).exists():
        with closing(store.Studies(database)) as studies:
            studies.forget(set(due))
    return len(due)
