"""Storing recorded builds, each only once."""

import re
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from sqlalchemy import select

from app.records.build_record import SIMULATED_MARK, BuildRecord, new_id
from app.records.builds import BuildLog
from app.records.database import Database
from app.records.erasing import erased_ids
from app.records.export import stored_recordings
from app.records.recordings import Recording
from app.records.schema import builds
from config.errors import UserError
from config.folders import Realm, usual_realm


@dataclass
class Imported:
    """`renamed` builds were added under another name, because a different build already had theirs."""

    added: int = 0
    already_there: int = 0
    renamed: int = 0


def import_recordings(database: Database, recordings: Sequence[Recording]) -> Imported:
    """All or none. The builds of people who were erased here are left out."""
    log, result = BuildLog(database, Realm.REAL), Imported()
    _keep_simulated_apart(database, recordings)
    products = {recording.product for recording in recordings}
    stored = {(each.product, each.run): each.fingerprint for each in stored_recordings(database, products)}
    erased = erased_ids(database)
    recordings = [recording for recording in recordings if person_id_of(recording) not in erased]
    wanted = {(recording.product, recording.run) for recording in recordings}
    new = []
    for recording in recordings:
        fingerprint = recording.fingerprint
        for name in _names(recording.run):
            key = recording.product, name
            if stored.get(key) == fingerprint:
                result.already_there += 1
                break
            if key not in stored and (name == recording.run or key not in wanted):
                stored[key] = fingerprint
                result.added += 1
                result.renamed += name != recording.run
                person_id = person_id_of(recording)
                record = BuildRecord(new_id(), recording.product, person_id, recording.traits, name, recording.worker)
                new.append((record, recording.events))
                break
    log.add_whole(new)
    return result


def _keep_simulated_apart(database: Database, recordings: Sequence[Recording]) -> None:
    """Imported builds count as real. A simulation's export may be studied so, but never beside real builds."""
    with database.engine.connect() as connection:
        stored = connection.scalars(select(builds.c.run.startswith(SIMULATED_MARK)).distinct())
        marks = {*map(bool, stored), *(each.run.startswith(SIMULATED_MARK) for each in recordings)}
    if usual_realm(database.folder) is Realm.REAL:
        marks.add(False)
    if len(marks) > 1:
        raise UserError(
            f"Runs named {SIMULATED_MARK}... come from a simulation, and are never mixed with real builds. "
            "Import them alone, into a folder of their own, with --data."
        )


def person_id_of(recording: Recording) -> str:
    """The same for the same worker in any file. A table's own ids, as exported, stay as they are."""
    if re.fullmatch("[0-9a-f]{32}", recording.worker):
        return recording.worker
    return (uuid.uuid5(uuid.NAMESPACE_OID, recording.worker.casefold()) if recording.worker else uuid.uuid4()).hex


def _names(run: str) -> Iterator[str]:
    yield run
    yield from (f"{run} ({number})" for number in count(2))
