"""Everyone whom the table knows."""

from functools import partial
from pathlib import Path

from app.records.people import Person, find_names
from app.records.rosters import enrol, read_roster
from app.records.sheets import WORKBOOKS
from app.supervision.skills import day
from app.ui import theme
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Message, Prompt
from app.ui.supervisor.files import FileChooser
from app.ui.supervisor.page import DeskPage, Tool
from app.ui.supervisor.pages.person import PersonPage
from assets.words import counted

COLUMNS = ("Name", 4), ("Group", 2), ("Assigned products", 4), ("Badge", 1.5), ("Last visit", 2)
FORMAT = (
    "Choose a CSV file or an Excel workbook with a row for each person. It needs a column headed Name, or First name "
    "and Last name. Staff number, Badge, Group (trainee or experienced), Products and Language are optional."
)


class PeoplePage(DeskPage[list[Person]]):
    title = "People"

    def load(self) -> list[Person]:
        return list(filter(self.desk.filters.admits, self.station.people.roster()))

    def present(self, people: list[Person]) -> None:
        desk, names = self.desk, [person.name for person in people]
        find = Tool("Find", lambda: Prompt(desk, "Who?", self._find, suggest=partial(find_names, names)), "search")
        add = Tool("Add a person", lambda: Prompt(desk, "What is their name?", self._add), "plus", primary=True)
        self.offer([desk.filters.who_tool(), find], [Tool("Import a spreadsheet", self._ask_file, "file"), add])
        if not people:
            self.show_empty("Nobody is here yet. Add people one by one, or import a spreadsheet of them.")
            return
        self.headline = (
            f"{counted(len(people), 'person', 'people')}. Tap one for their badge, products, sign-off and records."
        )
        Listing(
            self,
            areas.CONTENT,
            COLUMNS,
            people,
            self._cells,
            lambda person: self._open(person.id),
            place=desk.place("people"),
        )

    def _cells(self, person: Person) -> list[Cell | str]:
        products = ", ".join(map(self.desk.product_name, person.products))
        badge = Cell("Yes", icon="check") if person.has_badge else ""
        return [
            person.name,
            person.group.capitalize(),
            products,
            badge,
            day(person.last_visit) or Cell("Never", theme.MUTED),
        ]

    def _open(self, person_id: str) -> None:
        self.desk.go_to(partial(PersonPage, person_id=person_id))

    def _find(self, typed: str) -> None:
        self._open(self.desk.find_person(typed).person_id)

    def _add(self, name: str) -> None:
        self._open(self.station.people.add(name, self.station.settings.preferences))

    def _ask_file(self) -> None:
        choose = partial(
            FileChooser, self.desk, "Which spreadsheet?", self._import, endings=(".csv", ".txt", *WORKBOOKS)
        )
        Message(self.desk, "Import people", FORMAT, {"Choose a file": choose})

    def _import(self, path: Path) -> None:
        desk, station = self.desk, self.station
        names = {product.id: product.name for product in desk.products.values()}

        def work() -> str:
            roster = read_roster(path, names)
            added, already_there = enrol(station.database, roster, station.settings.preferences)
            lines = [f"{counted(added, 'person', 'people')} added."]
            if already_there:
                lines.append(f"{already_there} were there already, and are up to date.")
            if roster.ignored:
                lines.append(f"These columns were passed over: {', '.join(roster.ignored)}.")
            return "\n".join(lines)

        def done(report: str) -> None:
            station.relearn()
            desk.refresh()
            desk.tell("Imported", report)

        desk.attempt("Importing…", work, done)
