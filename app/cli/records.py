"""The commands that move builds in and out of the records."""

import io
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import STANDARD_STREAM, DataOption, JsonOption, answer
from config.errors import UserError


def export(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="A .csv or .xlsx file, or - for standard output.")],
    data: DataOption = None,
) -> None:
    """Write every stored build to a file, one row for each part attached or detached."""
    from app.records.database import existing_records
    from app.records.export import export_rows
    from app.records.recordings import COLUMNS
    from app.records.sheets import write_csv, write_sheet

    with closing(existing_records(data)) as database:
        if file == STANDARD_STREAM:
            assert isinstance(sys.stdout, io.TextIOWrapper)
            sys.stdout.reconfigure(encoding="utf-8")
            write_csv(sys.stdout, COLUMNS, export_rows(database))
        elif file.suffix.lower() not in ("", ".csv", ".txt", ".xlsx"):
            raise UserError(f"{file}: builds are written as .csv or .xlsx. Give the name one of those endings.")
        else:
            write_sheet(file, COLUMNS, export_rows(database))
            print(
                f"Wrote the {database.realm or 'stored'} builds of {database.path.parent} to {file}.", file=sys.stderr
            )


def import_(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="A CSV file or a workbook of builds.")],
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add recorded builds to the real records, for the predictor to learn from. Each is added only once."""
    from app.records.database import Database, claim
    from app.records.importing import import_recordings
    from app.records.recordings import read_recordings
    from assets.catalogue import Catalogue
    from config.folders import Realm, data_folder

    data = data or data_folder(Realm.REAL)
    recordings = read_recordings(file, Catalogue(data))
    with claim(data), closing(Database(data)) as database:
        result = import_recordings(database, recordings)
    if as_json:
        answer(asdict(result))
        return
    print(f"{result.added} builds added; {result.already_there} were there already.")
    if result.renamed:
        print(f"{result.renamed} had the run name of a different build, and now have a number after it.")
