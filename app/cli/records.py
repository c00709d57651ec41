"""The commands that move records in and out, and keep them safe."""

import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import STANDARD_STREAM, DataOption, JsonOption, answer, input_lines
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
            write_csv(sys.stdout, COLUMNS, export_rows(database))
        elif file.suffix.lower() not in ("", ".csv", ".txt", ".xlsx"):
            raise UserError(f"{file}: builds are written as .csv or .xlsx. Give the name one of those endings.")
        else:
            write_sheet(file, COLUMNS, export_rows(database), encoding="utf-8")
            print(f"Wrote the {database.realm or 'stored'} builds of {database.folder} to {file}.", file=sys.stderr)


def import_(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="A CSV file or a workbook of builds.")],
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add recorded builds to the real records, for the predictor to learn from. Each is added only once."""
    from app.records.database import Database
    from app.records.importing import import_recordings
    from app.records.recordings import read_recordings
    from app.supervision.ledger import catch_up
    from assets.catalogue import Catalogue
    from config.folders import Realm, claim, data_folder

    data = data or data_folder(Realm.REAL)
    recordings = read_recordings(file, Catalogue(data))
    with claim(data), closing(Database(data)) as database:
        result = import_recordings(database, recordings)
        catch_up(database)
    if as_json:
        answer(asdict(result))
        return
    print(f"{result.added} builds added; {result.already_there} were there already.")
    if result.renamed:
        print(f"{result.renamed} had the run name of a different build, and now have a number after it.")


def backup(
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The zip file to write.")], data: DataOption = None
) -> None:
    """Copy the records, settings, products and camera set-up into one file. The table may be in use."""
    from app.records.backups import back_up
    from app.records.database import existing_records

    with closing(existing_records(data)) as database:
        back_up(database, file)
    print(f"Backed up {database.folder} to {file}.", file=sys.stderr)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a folder that an earlier restore kept.")],
    data: DataOption = None,
) -> None:
    """Put a backup in the data folder's place. What was there is kept."""
    from app.records import backups
    from app.records.database import usual_folder

    kept = backups.restore(file, folder := data or usual_folder())
    print(f"Restored {file} to {folder}." + (f" What was there is kept in {kept}." if kept else ""), file=sys.stderr)


def reset_pin(data: DataOption = None) -> None:
    """Choose a new supervisor's PIN for this PC, without the old one. It is asked for, or read from standard input."""
    from app.records.changes import log_change
    from app.records.database import FILE_NAME, Database, usual_folder
    from app.supervision.access import Pin

    if sys.stdin.isatty():
        Pin().choose(typer.prompt("New PIN", hide_input=True, confirmation_prompt=True, err=True))
    else:
        Pin().choose(next(input_lines(), "").strip())
    print("The PIN has been changed.", file=sys.stderr)
    if ((folder := data or usual_folder()) / FILE_NAME).exists():
        with closing(Database(folder)) as database:
            log_change(database, "PIN reset from the command line")
