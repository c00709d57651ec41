"""The commands that move builds in and out of the records."""

import io
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import STANDARD_STREAM, DataOption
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
