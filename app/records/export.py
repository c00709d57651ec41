"""The stored builds as rows of a file."""

from collections.abc import Iterator
from itertools import groupby

from sqlalchemy import select

from app.events import MOVES
from app.records.builds import TRAIT_COLUMNS
from app.records.database import Database
from app.records.recordings import ACTIONS
from app.records.schema import builds, events
from app.records.sheets import Cell

_ACTION = {kind.value: action for action, kind in ACTIONS.items()}
_YES_OR_NO = {True: "true", False: "false", None: None}


def export_rows(database: Database) -> Iterator[list[Cell]]:
    """One row for each part attached or detached, in the order of `recordings.COLUMNS`."""
    query = (
        select(builds.c.product, builds.c.run, builds.c.worker, *TRAIT_COLUMNS)
        .add_columns(events.c.step, events.c.kind, events.c.start_s, events.c.end_s, events.c.label)
        .join(events, events.c.build_id == builds.c.id)
        .where(events.c.kind.in_(MOVES))
        .order_by(builds.c.product, builds.c.run, events.c.sequence)
    )
    with database.engine.connect() as connection:
        for build, rows in groupby(connection.execute(query), key=lambda row: row[:7]):
            *names, height_cm, gender, glasses, sleep = build
            height = int(height_cm) if height_cm and height_cm.is_integer() else height_cm
            traits = height, gender, _YES_OR_NO[glasses], sleep
            for position, row in enumerate(rows, 1):
                step, kind, *rest = row[7:]
                yield [*names, position, step, _ACTION[kind], *rest, *traits]
