"""Studies, their participants and their samples. They have a file of their own, which no backup or other table gets."""

import random
import secrets
import time
import uuid
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import JSON, Boolean, Column, Double, MetaData, Table, Text, delete, func, insert, select, update

from app.records.database import Database
from app.records.erasing import erase
from app.records.sqlite_file import SqliteFile
from config.errors import UserError

FILE_NAME, FORMAT = "studies.db", 1
CODE_LETTERS = "ACDEFHJKLMNPRTUVWXY34679"

metadata = MetaData()
studies = Table(
    "studies",
    metadata,
    Column("name", Text, primary_key=True),
    Column("conditions", JSON, nullable=False),
    Column("sensors", JSON, nullable=False),
    Column("contact", Text, nullable=False),
    Column("running", Boolean, nullable=False),
)
participants = Table(
    "participants",
    metadata,
    Column("code", Text, primary_key=True),
    Column("study", Text, nullable=False),
    Column("person_id", Text, nullable=False),
    Column("condition", Text, nullable=False),
    Column("consented", Double, nullable=False),
    Column("consent", Text, nullable=False),
    Column("answers", JSON, nullable=False),
)
# Times are seconds of work since the build began, as its events' are.
samples = Table(
    "samples",
    metadata,
    Column("code", Text, nullable=False),
    Column("build_id", Text, nullable=False, index=True),
    Column("time_s", Double, nullable=False),
    Column("channel", Text, nullable=False),
    Column("value", Double, nullable=False),
)


class Study(NamedTuple):
    """Each condition is a mode. `contact` is whom participants can turn to."""

    name: str
    conditions: Sequence[str]
    sensors: Sequence[str]
    contact: str
    running: bool = False


class Participant(NamedTuple):
    """`consent` is the text that they agreed to, at the time `consented`."""

    code: str
    study: str
    person_id: str
    condition: str
    consented: float
    consent: str
    answers: Mapping[str, Any]


class Studies(SqliteFile):
    def __init__(self, records: Database) -> None:
        super().__init__(records.folder / FILE_NAME)
        self.records = records
        with self.writing() as connection:
            if connection.exec_driver_sql("PRAGMA user_version").scalar_one() > FORMAT:
                raise UserError(f"{self.path} was written by a newer Tablecoach. Upgrade this one.")
            metadata.create_all(connection)
            connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")

    def all(self) -> list[Study]:
        with self.engine.connect() as connection:
            return list(map(Study._make, connection.execute(select(studies))))

    def running(self) -> Study | None:
        return next((study for study in self.all() if study.running), None)

    def add(self, study: Study) -> None:
        if any(each.name.casefold() == study.name.casefold() for each in self.all()):
            raise UserError("There is a study of that name already.")
        with self.writing() as connection:
            connection.execute(insert(studies), study._asdict())

    def run(self, name: str | None) -> None:
        """That one, and no other."""
        with self.writing() as connection:
            connection.execute(update(studies).values(running=studies.c.name == (name or "")))

    def participants(self, study: str) -> list[Participant]:
        with self.engine.connect() as connection:
            query = select(participants).where(participants.c.study == study).order_by(participants.c.consented)
            return list(map(Participant._make, connection.execute(query)))

    def enrol(self, study: Study, consent: str) -> Participant:
        """At random, into one of the conditions that have the fewest so far."""
        counts = Counter(each.condition for each in self.participants(study.name))
        fewest = min(counts[each] for each in study.conditions)
        condition = random.SystemRandom().choice([each for each in study.conditions if counts[each] == fewest])
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(6))
        participant = Participant(code, study.name, uuid.uuid4().hex, condition, time.time(), consent, {})
        with self.writing() as connection:
            connection.execute(insert(participants), participant._asdict())
        return participant

    def answer(self, code: str, answers: Mapping[str, Any]) -> None:
        with self.writing() as connection:
            connection.execute(update(participants).where(participants.c.code == code), {"answers": dict(answers)})

    def keep_samples(self, code: str, rows: Sequence[tuple[str, float, str, float]]) -> None:
        """Each a build's id, a time, a channel and a value. None is kept for someone who has withdrawn."""
        with self.writing() as connection:
            if rows and connection.scalar(select(func.count()).where(participants.c.code == code)):
                connection.execute(
                    insert(samples), [dict(zip(samples.c.keys(), (code, *row), strict=True)) for row in rows]
                )

    def knows(self, person_id: str) -> bool:
        with self.engine.connect() as connection:
            return bool(connection.scalar(select(func.count()).where(participants.c.person_id == person_id)))

    def withdraw(self, participant: Participant) -> None:
        """Their builds go first, so that if this is cut off, their code still leads to what is left."""
        erase(self.records, [participant.person_id], "on withdrawal from a study")
        self.forget([participant.person_id])

    def delete(self, study: str) -> None:
        theirs = [each.person_id for each in self.participants(study)]
        erase(self.records, theirs, "with their study")
        self.forget(theirs)
        with self.writing() as connection:
            connection.execute(delete(studies).where(studies.c.name == study))

    def forget(self, person_ids: Collection[str]) -> None:
        """The samples, answers and consent of those who took part, with no trace left in the file."""
        with self.writing() as connection:
            codes = [
                code
                for code, person in connection.execute(select(participants.c.code, participants.c.person_id))
                if person in person_ids
            ]
            for table in (samples, participants):
                connection.execute(delete(table).where(table.c.code.in_(codes)))
        self.scrub()
