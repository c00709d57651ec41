"""Adding people from a spreadsheet."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import insert, select, update

from app.records.cells import BLANKS, Spellings, choice
from app.records.changes import note_change
from app.records.database import Database
from app.records.people import LONGEST_NAME, Group, badge_digest, ids_by_name, newcomer, tidy_name
from app.records.schema import people
from app.records.sheets import read_sheet
from config.errors import UserError, one_of
from config.preferences import Preferences

MOST_PEOPLE = 50_000
HEADINGS = {
    "name": ["full_name", "employee", "employee_name", "person", "nume"],
    "first_name": ["firstname", "given_name", "forename", "vorname", "prenume"],
    "last_name": ["lastname", "surname", "family_name", "nachname"],
    "badge": ["badge_id", "badge_no", "badge_number", "card", "card_number", "rfid", "ausweis", "ecuson"],
    "group": ["gruppe", "grup"],
    "products": ["product", "assigned_products", "produkte", "produse"],
    "language": ["sprache", "limba"],
}
GROUPS = {"trainee": Group.TRAINEE, "trainees": Group.TRAINEE, "experienced": Group.EXPERIENCED}
LANGUAGES = {
    spelling: code
    for code, others in {"en": ["english"], "ro": ["romanian", "română", "romana"], "de": ["german", "deutsch"]}.items()
    for spelling in (code, *others)
}


class Enrolled(NamedTuple):
    added: int
    already_there: int


def read_roster(path: Path, products: Mapping[str, str]) -> list[dict[str, Any]]:
    """Each person's filled cells. `products` has each product's name by its id; a file may use either."""
    aliases = {other: column for column, others in HEADINGS.items() for other in others}
    sheet = read_sheet(
        path, required=["name"], optional=list(HEADINGS)[1:], aliases=aliases, instead={"name": "last_name"}
    )
    readers: dict[str, Callable[[str], Any]] = {
        "badge": _badge,
        "group": lambda text: choice(text, GROUPS, offer=Group),
        "language": lambda text: choice(text, LANGUAGES, offer=["English", "Romanian", "German"]),
        "products": partial(_assigned, products),
    }
    entries: dict[str, tuple[int, dict[str, Any]]] = {}
    badges: dict[str, str] = {}
    for number, row in sheet.rows:
        cells = dict(zip(sheet.columns, row, strict=True))
        entry: dict[str, Any] = {"name": _full_name(cells)}
        if not (any(map(str.isalnum, name := entry["name"])) and len(name) <= LONGEST_NAME):
            raise sheet.error(number, f"a name has 1 to {LONGEST_NAME} letters. Correct it, or delete the row.")
        for column, text in cells.items():
            try:
                entry |= {column: readers[column](text)} if column in readers and text.lower() not in BLANKS else {}
            except ValueError as error:
                raise sheet.error(number, f"{column} is {text!r:.60}. {error}") from None
        first, earlier = entries.setdefault(name.casefold(), (number, entry))
        if earlier | {"name": name} != entry:
            raise sheet.error(number, f"{name} is also in row {first}. Delete one, or add a staff number to each name.")
        if "badge" in entry and (holder := badges.setdefault(entry["badge"], earlier["name"])) != earlier["name"]:
            raise sheet.error(number, f"{name} has the same badge as {holder}. Correct one.")
        if len(entries) > MOST_PEOPLE:
            raise UserError(f"{path} has more than {MOST_PEOPLE:,} people. List only those who will train.")
    if not entries:
        raise UserError(f"{path} has a header, but nobody below it. Add a row for each person.")
    return [entry for _, entry in entries.values()]


def enrol(database: Database, roster: list[dict[str, Any]], preferences: Preferences) -> Enrolled:
    """All or none. Someone who is there already gets the file's badge, group and products, where it gives them."""
    with database.writing() as connection:
        known = ids_by_name(connection)
        holders = dict(connection.execute(select(people.c.badge, people.c.name)).all())
        for entry in roster:
            name, values = (
                entry["name"],
                {key: value for key, value in entry.items() if key not in ("name", "language")},
            )
            if "badge" in entry and (holder := holders.get(entry["badge"], name)).casefold() != name.casefold():
                raise UserError(
                    f"The badge of {name} belongs to {holder}. Take it from them first, or correct the file."
                )
            if name.casefold() not in known:
                own = preferences.model_copy(update={"language": entry.get("language", preferences.language)})
                connection.execute(insert(people), newcomer(name, own) | values)
            elif values:
                connection.execute(update(people).where(people.c.id == known[name.casefold()]), values)
        added = sum(entry["name"].casefold() not in known for entry in roster)
        note_change(connection, f"People imported: {added} new, {len(roster) - added} there already")
    return Enrolled(added, len(roster) - added)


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
    first, last = (part * (f" {part} " not in f" {name} ".replace(",", "")) for part in (first, last))
    return tidy_name(f"{first} {name} {last}")


def _badge(text: str) -> str:
    if re.fullmatch(r"\d[.,]\d+e\+?\d+", text.lower()):
        raise ValueError("The spreadsheet has rounded it. Format the column as text, and enter it again.")
    return badge_digest(re.sub(r"(?<=\d)[.,]0$", "", text))
