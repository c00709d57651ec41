"""A study's data as files."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import func, select

from app.events import MOVES, Kind
from app.records.schema import builds
from app.records.sheets import Cell, write_sheet
from app.records.stored import definition_of, events_of
from app.studies.questions import QUESTIONS
from app.studies.store import Participant, Studies, participants, samples
from app.training.build import Build

COLUMNS = (
    "product",
    "run",
    "worker",
    "group",
    "position",
    "step",
    "action",
    "start_s",
    "end_s",
    "label",
    "completeness_percent",
    "duration_s",
)


def write_steps(path: Path, studies: Studies, study: str) -> None:
    """A file of builds, with the condition as the group, the answers, and each channel's mean during each step."""
    with studies.engine.connect() as connection:
        theirs = samples.c.code.in_(select(participants.c.code).where(participants.c.study == study))
        channels = sorted(connection.scalars(select(samples.c.channel).where(theirs).distinct()))
    rows = (
        row for participant, build in _builds(studies, study) for row in _steps(studies, participant, build, channels)
    )
    write_sheet(path, [*COLUMNS, *QUESTIONS, *channels], rows)


def write_samples(path: Path, studies: Studies, study: str) -> None:
    def rows() -> Iterator[list[Cell]]:
        for participant, build in _builds(studies, study):
            query = select(samples.c.time_s, samples.c.channel, samples.c.value).where(samples.c.build_id == build.id)
            with studies.engine.connect() as connection:
                for time_s, channel, value in connection.execute(query.order_by(samples.c.time_s)):
                    yield [build.run, participant.code, round(time_s, 4), channel, round(value, 5)]

    write_sheet(path, ["run", "worker", "time_s", "channel", "value"], rows())


def write_participants(path: Path, studies: Studies, study: str) -> None:
    """Everyone who consented, also those who built nothing."""
    rows = (
        [
            each.code,
            each.condition,
            datetime.fromtimestamp(each.consented, UTC).isoformat(timespec="seconds"),
            each.consent,
            *_answers(each),
        ]
        for each in studies.participants(study)
    )
    write_sheet(path, ["worker", "group", "consented", "consent", *QUESTIONS], rows)


def _answers(participant: Participant) -> list[Cell]:
    return [
        str(value).lower() if isinstance(value, bool) else value for value in map(participant.answers.get, QUESTIONS)
    ]


def _builds(studies: Studies, study: str) -> Iterator[tuple[Participant, Any]]:
    for participant in studies.participants(study):
        with studies.records.engine.connect() as connection:
            rows = connection.execute(
                select(builds).where(builds.c.person_id == participant.person_id).order_by(builds.c.sequence)
            ).all()
        yield from ((participant, row) for row in rows)


def _steps(studies: Studies, participant: Participant, build: Any, channels: list[str]) -> Iterator[list[Cell]]:
    """Completeness is the share of the steps that stood rightly done at the end."""
    with studies.records.engine.connect() as connection:
        product, events = definition_of(connection, build.definition), events_of(connection, build.id)
    whole = round(100 * len(Build.rebuilt(product, events).done) / len(product.steps), 1), build.duration_s
    with studies.engine.connect() as connection:
        for position, move in enumerate((event for event in events if event.kind in MOVES), 1):
            during = (
                samples.c.build_id == build.id,
                samples.c.time_s > (move.start_s or 0),
                samples.c.time_s <= (move.end_s or 0),
            )
            means = dict(
                connection.execute(
                    select(samples.c.channel, func.round(func.avg(samples.c.value), 4))
                    .where(*during)
                    .group_by(samples.c.channel)
                ).all()
            )
            what = move.step, "attach" if move.kind is Kind.PLACED else "detach", move.start_s, move.end_s, move.label
            yield [
                build.product,
                build.run,
                participant.code,
                participant.condition,
                position,
                *what,
                *whole,
                *_answers(participant),
                *map(means.get, channels),
            ]
