"""Spreadsheets, CSV or xlsx, read as people really save them and written so that text stays text."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TextIO

from config.errors import UserError, one_of
from config.files import read_text, replacing

LARGEST_MB = 300
HEADER_WITHIN_ROWS = 50
XLSX_ROWS = 1_048_576
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = ",;\t|"
NONE: Mapping[str, str] = {}

Cell = str | float | None
Rows = Iterator[tuple[int, list[str]]]

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass
class Sheet:
    """The rows below the header, each with its number in the file and one cell for each of `columns`."""

    path: Path
    columns: list[str]
    rows: Rows
    decimal_point: bool
    ignored: list[str]

    def error(self, row: int, message: str) -> UserError:
        return UserError(f"{self.path}, row {row}: {message}")


def read_sheet(
    path: Path,
    *,
    required: Collection[str],
    optional: Collection[str],
    aliases: Mapping[str, str] = NONE,
    instead: Mapping[str, str] = NONE,
) -> Sheet:
    """Find the header, whatever stands above it. Unknown columns and empty rows are passed over.

    `aliases` gives the column for other headings, and `instead` the column that stands in for a missing one.
    """
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise UserError(f"{path} is larger than {LARGEST_MB} MB. Split it into smaller files.")
    missing = list(required)
    for rows, decimal_point in _workbook(path) if path.suffix.lower() in WORKBOOKS else _text(path):
        for number, header in islice(rows, HEADER_WITHIN_ROWS):
            names = [re.sub(r"[\W_]+", "_", cell.lower()).strip("_") for cell in header]
            names = [aliases.get(name, name) for name in names]
            stand_ins = {other: name for name, other in instead.items() if name not in names}
            names = [stand_ins.get(name, name) for name in names]
            missing = min(missing, [name for name in required if name not in names], key=len)
            if not missing:
                columns = [name for name in (*required, *optional) if name in names]
                if twice := next((name for name in columns if names.count(name) > 1), None):
                    raise UserError(f"{path}, row {number}: two columns are named {twice}. Rename one.")
                body = _body(path, rows, header, [names.index(name) for name in columns])
                ignored = [
                    cell.strip() for cell, name in zip(header, names, strict=True) if name and name not in columns
                ]
                return Sheet(path, columns, body, decimal_point, ignored)
    raise UserError(
        f"{path}: no header row names the column {one_of(missing)}. Add one with at least {', '.join(required)}."
    )


def _body(path: Path, rows: Rows, header: list[str], places: list[int]) -> Rows:
    width = len(header)
    for number, row in rows:
        if len(row) > width and any(cell.strip() for cell in row[width:]):
            raise UserError(
                f"{path}, row {number}: there are more cells than the header has columns. "
                "Put quotes around a value that contains the separator."
            )
        row += [""] * (width - len(row))
        cells = [row[place].strip() for place in places]
        if any(cells) and row != header:
            yield number, cells


def _text(path: Path) -> Iterator[tuple[Rows, bool]]:
    # The file ends with an empty row, unless an unclosed quote has swallowed it.
    text = read_text(path) + "\n\n"
    escaped = "'" in text

    def rows(separator: str) -> Rows:
        reader, number = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
        with suppress(csv.Error):
            last = None
            for row, last in pairwise(reader):  # noqa: B007
                yield number, list(map(_unescape, row)) if escaped else row
                number += 1
            if last == []:
                return
        raise UserError(f"{path}, row {number}: a quote here or just below is never closed. Close it, or remove it.")

    return ((rows(separator), separator == ",") for separator in SEPARATORS)


def _unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _workbook(path: Path) -> Iterator[tuple[Rows, bool]]:
    from python_calamine import CalamineError, load_workbook

    def spell(cell: object) -> str:
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    try:
        with load_workbook(path) as book:
            for name in book.sheet_names:
                rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                yield enumerate(([spell(cell) for cell in row] for row in rows), 1), True
    except CalamineError as error:
        raise UserError(f"{path} cannot be read as a workbook ({error}). Save it again.") from None


def write_sheet(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]], *, encoding: str = "utf-8-sig"
) -> None:
    """Write a workbook if the name ends in .xlsx, and otherwise CSV. Excel needs the mark that says it is UTF-8."""
    if path.suffix.lower() == ".xlsx":
        write_workbook(path, {"Sheet1": chain([header], rows)})
        return
    with replacing(path) as draft, draft.open("w", newline="", encoding=encoding) as file:
        write_csv(file, header, rows)


def write_csv(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    def spell(cell: Cell) -> Cell:
        if isinstance(cell, str):
            return "'" + cell if _FORMULA.match(cell) else cell
        return f"{cell:.2f}" if isinstance(cell, float) and round(cell, 2) == cell else cell

    csv.writer(file, lineterminator="\n").writerows(chain([header], (map(spell, row) for row in rows)))


def write_workbook(path: Path, sheets: Mapping[str, Iterable[Sequence[Cell]]]) -> None:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with replacing(path) as draft, Workbook(draft, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.set_column(0, 30, 18)
            sheet.freeze_panes(1, 0)
            # The option above does not cover array formulas, such as {=1+1}.
            sheet.add_write_handler(str, lambda page, *cell: page.write_string(*cell))
            for number, row in enumerate(rows):
                if number == XLSX_ROWS:
                    raise UserError(f"{path.name}: a workbook holds only {XLSX_ROWS:,} rows. Write a .csv file.")
                sheet.write_row(number, 0, row)
