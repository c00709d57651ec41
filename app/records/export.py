"""The stored builds as recordings, and as the rows of a file."""

from collections.abc import Collection, Iterator
from itertools import groupby

from sqlalchemy import select

from app.events import MOVES, Event, Kind, Label
from app.records.database import Database
from app.records.recordings import ACTIONS, Recording
from app.records.schema import builds, events
from app.records.sheets import Cell
from app.records.stored import TRAIT_COLUMNS, traits_of

_ACTION = {kind: action for action, kind in ACTIONS.items()}
_YES_OR_NO = {True: "true", False: "false", None: None}


def stored_recordings(database: Database, products: Collection[str] | None = None) -> Iterator[Recording]:
    """Every build in which a part was attached or detached, sorted by product and run."""
    query = (
        select(builds.c.product, builds.c.run, builds.c.worker, *TRAIT_COLUMNS)
        .add_columns(events.c.kind, events.c.step, events.c.label, events.c.start_s, events.c.end_s)
        .join(events, events.c.build_id == builds.c.id)
        .where(events.c.kind.in_(MOVES))
        .order_by(builds.c.product, builds.c.run, events.c.sequence)
    )
    if products is not None:
        query = query.where(builds.c.product.in_(products))
    with database.engine.connect() as connection:
        for (product, run, worker, *traits), rows in groupby(connection.execute(query), key=lambda row: row[:7]):
            moves = [
                Event(Kind(kind), step, None, None, None, label and Label(label), start_s, end_s)
                for *_, kind, step, label, start_s, end_s in rows
            ]
            yield Recording(product, run, worker, traits_of(*traits), moves)


def export_rows(database: Database) -> Iterator[list[Cell]]:
    """One row for each part attached or detached, in the order of `recordings.COLUMNS`."""
    for each in stored_recordings(database):
        height_cm = each.traits.height_cm
        height = int(height_cm) if height_cm and height_cm.is_integer() else height_cm
        traits = height, each.traits.gender, _YES_OR_NO[each.traits.glasses], each.traits.sleep
        for position, move in enumerate(each.events, 1):
            what = move.step, _ACTION[move.kind], move.start_s, move.end_s, move.label
            yield [each.product, each.run, each.worker, position, *what, *traits]
