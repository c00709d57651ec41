"""`tablecoach report`: how far each person has come."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import DataOption, JsonOption, answer
from config.errors import UserError

if TYPE_CHECKING:
    from app.records.database import Database
    from app.records.people import Person
    from app.supervision.skills import Matrix, Skill
    from config.folders import Realm


def report(
    product: Annotated[str | None, typer.Option(metavar="ID", help="Only this product.")] = None,
    person: Annotated[str | None, typer.Option(metavar="NAME", help="Only this person.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write .csv, .xlsx, or training records as .pdf."),
    ] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """List each person's builds, mastery and qualification in each product, as of now."""
    import time

    from app.records.database import existing_records
    from app.settings import read_settings
    from app.supervision.ledger import catch_up
    from app.supervision.skills import skills_matrix
    from assets.catalogue import Catalogue
    from assets.words import counted
    from config.folders import Realm

    with closing(existing_records(data)) as database:
        realm, catalogue, now = database.realm or Realm.REAL, Catalogue(database.folder), time.time()
        products = {product: catalogue.load(product)} if product else catalogue.load_all()
        catch_up(database)
        matrix = skills_matrix(database, products, read_settings(database.folder).coach, now)
        matrix = matrix.only([_named(matrix, person)]) if person else matrix
        if out:
            _write(out, database, matrix, realm, one_person=bool(person))
        elif as_json:
            skills = [_as_plain_data(database, skill, now) for skill in matrix.skills.values()]
            answer({"simulated": realm is Realm.SIMULATED, "skills": skills})
        else:
            print(f"{counted(len(matrix.people), 'person', 'people')}, {realm} builds")
            for skill in matrix.skills.values():
                print(f"{skill.person.name:29} {skill.product.id:15} {skill.stage.label:19} {skill.detail}")


def _named(matrix: "Matrix", name: str) -> "Person":
    from app.records.people import tidy_name

    if found := [each for each in matrix.people if each.name.casefold() == tidy_name(name).casefold()]:
        return found[0]
    raise UserError(f"There is nobody named {name}. Without --person, everyone is listed.")


def _write(path: Path, database: "Database", matrix: "Matrix", realm: "Realm", *, one_person: bool) -> None:
    from app.supervision.reports import write_person, write_skills

    match path.suffix.lower():
        case ".pdf":
            from app.ui.application import make_offscreen_application
            from app.ui.training_record import write_training_records

            make_offscreen_application()
            write_training_records(path, database, matrix, realm)
        case ".xlsx" if one_person:
            write_person(path, database, matrix.people[0], matrix.skills.values(), realm)
        case ".xlsx" | ".csv":
            write_skills(path, matrix, realm)
        case _:
            raise UserError(f"{path}: a report is written as .csv, .xlsx or .pdf. Give the name one of those endings.")
    print(f"Wrote {path}.", file=sys.stderr)


def _as_plain_data(database: "Database", skill: "Skill", now: float) -> dict[str, object]:
    from app.supervision.ledger import standing_of
    from app.supervision.skills import day

    person, product, gist, held, stage = skill
    standing = standing_of(database, person.id, product)
    return {
        "name": person.name,
        "group": person.group,
        "product": product.id,
        "revision": product.revision,
        "status": stage.name.lower(),
        "builds": gist.builds,
        "qualified": held.holds,
        "qualified_since": day(held.since) or None,
        "qualified_until": day(held.until) or None,
        "signed_off_by": held.signed_by,
        "mastery": {step: round(standing.mastery(step, now), 3) for step in product.step},
    }
