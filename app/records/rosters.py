"""Adding people from a spreadsheet."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import insert, select, update

from app.records.cells import BLANKS, Spellings, choice
from app.records.changes import note_change
from app.records.database import Database
from app.records.people import LONGEST_NAME, Group, badge_digest, newcomer, tidy_name
from app.records.schema import people
from app.records.sheets import read_sheet
from config.errors import UserError, one_of
from config.preferences import Preferences

MOST_PEOPLE = 20_000
HEADINGS = {
    "name": ["full_name", "employee", "employee_name", "person", "nume"],
    "first_name": ["firstname", "given_name", "forename", "vorname", "prenume"],
    "last_name": ["lastname", "surname", "family_name", "nachname"],
    "staff_number": [
        "staff_no",
        "staff_id",
        "employee_id",
        "employee_no",
        "employee_number",
        "personnel_number",
        "personalnummer",
        "marca",
    ],
    "badge": ["badge_id", "badge_no", "badge_number", "card", "card_number", "rfid", "ausweis", "ecuson"],
    "group": ["gruppe", "grup"],
    "products": ["product", "assigned_products", "assigned_product", "produkte", "produse"],
    "language": ["sprache", "limba"],
}
GROUPS = {"trainee": Group.TRAINEE, "trainees": Group.TRAINEE, "experienced": Group.EXPERIENCED}
LANGUAGES = {
    spelling: code
    for code, others in {"en": ["english"], "ro": ["romanian", "română", "romana"], "de": ["german", "deutsch"]}.items()
    for spelling in (code, *others)
}
CURES = {"name": "Delete one, or add a column Staff number.", "staff_number": "Correct one.", "badge": "Correct one."}
FOOTER = re.compile(r"(total|sum|summe|gesamt|count)\b\W*\d*", re.IGNORECASE)


class Roster(NamedTuple):
    """Each person's filled cells, and the headings of the columns that mean nothing here."""

    people: list[dict[str, Any]]
    ignored: list[str]


class Enrolled(NamedTuple):
    added: int
    already_there: int


def read_roster(path: Path, products: Mapping[str, str]) -> Roster:
    """`products` has each product's name by its id; a file may use either."""
    aliases = {other: column for column, others in HEADINGS.items() for other in others}
    sheet = read_sheet(
        path, required=["name"], optional=list(HEADINGS)[1:], aliases=aliases, instead={"name": "last_name"}
    )
    rows = [(number, dict(zip(sheet.columns, row, strict=True))) for number, row in islice(sheet.rows, MOST_PEOPLE + 1)]
    rows = [(number, cells) for number, cells in rows if not FOOTER.fullmatch(_full_name(cells))]
    if not 0 < len(rows) <= MOST_PEOPLE:
        raise UserError(
            f"{path} has {'too many' if rows else 'no'} people below its header. List 1 to {MOST_PEOPLE:,}."
        )
    entries, first_rows = [], dict[tuple[str, str], int]()
    namesakes = Counter(_full_name(cells).casefold() for _, cells in rows)
    for number, cells in rows:
        try:
            entries.append(entry := _entry(cells, products))
        except ValueError as error:
            raise sheet.error(number, str(error)) from None
        if namesakes[entry["name"].casefold()] > 1 and "staff_number" in entry:
            entry["name"] += f" ({entry['staff_number']})"
        for key in entry.keys() & CURES.keys():
            if (first := first_rows.setdefault((key, entry[key].casefold()), number)) != number:
                raise sheet.error(
                    number, f"{entry['name']} has the same {key.replace('_', ' ')} as row {first}. {CURES[key]}"
                )
    return Roster(entries, sheet.ignored)


def enrol(database: Database, roster: Roster, preferences: Preferences) -> Enrolled:
    """All or none. Someone who is there already, by staff number or else by name, is updated from the filled cells."""
    with database.writing() as connection:
        stored = connection.execute(select(people.c.id, people.c.name, people.c.staff_number, people.c.badge)).all()
        by_number, by_name = {row.staff_number: row for row in stored}, {row.name.casefold(): row for row in stored}
        known = [_known(entry, by_number, by_name) for entry in roster.people]
        rebadged = {row.id for row, entry in zip(known, roster.people, strict=True) if row and "badge" in entry}
        holders = {row.badge: row.name for row in stored if row.badge and row.id not in rebadged}
        for person_id in rebadged:
            connection.execute(update(people).where(people.c.id == person_id), {"badge": None})
        for row, entry in zip(known, roster.people, strict=True):
            values = {key: value for key, value in entry.items() if key not in ("name", "language")}
            if holder := holders.get(entry.get("badge")):
                raise UserError(
                    f"The badge of {entry['name']} belongs to {holder}. Take it from them first, or correct the file."
                )
            if not row:
                own = preferences.model_copy(update={"language": entry.get("language", preferences.language)})
                connection.execute(insert(people), newcomer(entry["name"], own) | values)
            elif values:
                connection.execute(update(people).where(people.c.id == row.id), values)
        result = Enrolled(known.count(None), len(known) - known.count(None))
        note_change(connection, f"People imported: {result.added} new, {result.already_there} there already")
    return result


def _known(entry: dict[str, Any], by_number: Mapping[str, Any], by_name: Mapping[str, Any]) -> Any:
    """A namesake with another staff number is someone else, and gets theirs added to the name."""
    number, row = entry.get("staff_number"), by_name.get(entry["name"].casefold())
    if number and number in by_number:
        return by_number[number]
    if row and number and row.staff_number:
        entry["name"] += f" ({number})"
        return None
    return row


def _entry(cells: Mapping[str, str], products: Mapping[str, str]) -> dict[str, Any]:
    readers: dict[str, Callable[[str], Any]] = {
        "staff_number": lambda text: text.lstrip("0") or "0",
        "badge": _badge,
        "group": lambda text: choice(text, GROUPS, offer=Group),
        "language": lambda text: choice(text, LANGUAGES, offer=["English", "Romanian", "German"]),
        "products": partial(_assigned, products),
    }
    entry: dict[str, Any] = {"name": _full_name(cells)}
    if not (any(map(str.isalnum, entry["name"])) and len(entry["name"]) <= LONGEST_NAME):
        raise ValueError(f"a name has 1 to {LONGEST_NAME} letters. Correct it, or delete the row.")
    for column, text in cells.items():
        if column in readers and text.lower() not in BLANKS:
            try:
                entry[column] = readers[column](text)
            except ValueError as error:
                raise ValueError(f"{column} is {text!r:.60}. {error}") from None
    return entry


def _assigned(products: Mapping[str, str], text: str) -> list[str]:
    ids = {name: each for each, name in products.items()} | {each: each for each in products}
    spellings = Spellings(ids)
    names = [text] if spellings.look_up(text) in ids else filter(str.strip, re.split("[,;|\n]", text))
    found = [ids.get(spellings.look_up(name)) for name in names]
    if None in found:
        raise ValueError(f"Write {one_of(products)}, with commas between several.")
    return list(dict.fromkeys(filter(None, found)))


def _full_name(cells: Mapping[str, str]) -> str:
    """Beside a first or last name, `name` may be the other one, or the whole."""
    first, name, last = (tidy_name(cells.get(column, "")) for column in ("first_name", "name", "last_name"))
    words = name.replace(",", "").split()
    first, last = ("" if set(part.split()) <= set(words) else part for part in (first, last))
    return tidy_name(f"{first} {name} {last}")


def _badge(text: str) -> str:
    if re.fullmatch(r"\d[.,]\d+e\+?\d+", text.lower()):
        raise ValueError("The spreadsheet has rounded it. Format the column as text, and enter it again.")
    return badge_digest(re.sub(r"(?<=\d)[.,]0$", "", text))
