"""The skills matrix, and everything about one person, as spreadsheets."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from sqlalchemy import Table, select

from app.records import schema
from app.records.database import Database
from app.records.people import Person
from app.records.sheets import Cell, write_sheet, write_workbook
from app.supervision.skills import Matrix, Skill, day
from config.folders import Realm

SKILL_COLUMNS = (
    *("name", "group", "product", "revision", "status", "qualified", "builds", "last_build", "mastery_percent"),
    *("qualified_since", "qualified_until", "signed_off_by", "refresher_due", "records"),
)
TIMES = "time", "added", "last_visit"


def write_skills(path: Path, matrix: Matrix, realm: Realm) -> None:
    """A row for each person and product. Someone with no product has a row too."""
    rows = [_skill_row(skill, realm) for skill in matrix.skills.values()]
    listed = {person_id for person_id, _ in matrix.skills}
    blanks = [None] * (len(SKILL_COLUMNS) - 3)
    rows += [[person.name, person.group, *blanks, realm] for person in matrix.people if person.id not in listed]
    write_sheet(path, SKILL_COLUMNS, rows)


def write_person(path: Path, database: Database, person: Person, skills: Iterable[Skill], realm: Realm) -> None:
    """A workbook with every stored row about them."""
    builds = schema.builds.c
    theirs = select(builds.id).where(builds.person_id == person.id)

    def sheet(table: Table, condition: object = None) -> Iterator[list[Cell]]:
        columns = [column for column in table.c if column.name not in ("stamp", "shared")]
        query = select(*columns).where(table.c.person_id == person.id if condition is None else condition)  # type: ignore[arg-type]
        yield [column.name for column in columns]
        with database.engine.connect() as connection:
            for row in connection.execute(
                query.order_by(*(table.c[key] for key in ("sequence", "time") if key in table.c))
            ):
                yield [_cell(name, value) for name, value in row._asdict().items()]

    sheets = {
        "Skills": [SKILL_COLUMNS, *(_skill_row(skill, realm) for skill in skills)],
        "Person": sheet(schema.people, schema.people.c.id == person.id),
        "Sign-offs": sheet(schema.sign_offs),
        "Changes": sheet(schema.changes),
        "Builds": sheet(schema.builds),
        "Events": sheet(schema.events, schema.events.c.build_id.in_(theirs)),
    }
    write_workbook(path, sheets)


def moment(time: float, timespec: str = "minutes") -> str:
    return datetime.fromtimestamp(time).isoformat(" ", timespec)


def _skill_row(skill: Skill, realm: Realm) -> list[Cell]:
    person, product, gist, held, stage = skill
    mastery = None if gist.mastery is None else round(100 * gist.mastery)
    state = stage.label, "yes" if held.holds else "no", gist.builds, day(gist.time), mastery
    dates = day(held.since), day(held.until), held.signed_by, day(gist.refresher_time) * held.holds
    return [person.name, person.group, product.id, product.revision, *state, *dates, realm]


def _cell(column: str, value: object) -> Cell:
    if column == "badge" and value:
        return "given"
    if column in TIMES and isinstance(value, float):
        return moment(value, "seconds")
    return value if value is None or isinstance(value, int | float) else str(value)
