"""The skills matrix: people by product."""

from functools import partial

from app.records.people import Person
from app.supervision.reports import write_skills
from app.supervision.skills import Matrix, Stage
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Choice
from app.ui.supervisor.page import DeskPage, Tool, stage_cell
from app.ui.supervisor.pages.person import PersonPage
from app.ui.training_record import write_training_records
from assets.words import capital, counted

ACROSS = 4
ANY = "Any status"
FORMATS = {".xlsx": "Excel workbook (.xlsx)", ".csv": "CSV", ".pdf": "Training records to print (PDF), a page each"}


class SkillsPage(DeskPage[Matrix]):
    title = "Who can build what?"

    def load(self) -> Matrix:
        matrix, stage = self.matrix(), self.desk.memory.get("stage")
        at_stage = {person_id for (person_id, _), skill in matrix.skills.items() if skill.stage is stage}
        return matrix.only(
            each for each in matrix.people if self.desk.filters.admits(each) and (stage is None or each.id in at_stage)
        )

    def present(self, matrix: Matrix) -> None:
        desk, stage, self._matrix = self.desk, self.desk.memory.get("stage"), matrix
        stages = {None: ANY} | {each: each.label for each in Stage}
        tools = [
            desk.filters.who_tool(),
            Tool(
                stages[stage],
                lambda: Choice(desk, "Which status?", stages, partial(self._note, "stage"), current=[stage]),
                "down",
            ),
        ]
        products, first = list(desk.products.values()), desk.memory.get("first", 0)
        if len(products) > ACROSS:
            tools.append(
                Tool(
                    "More products",
                    partial(self._note, "first", first + ACROSS if first + ACROSS < len(products) else 0),
                    "next",
                )
            )
        self.offer(
            tools,
            [Tool("Export", lambda: Choice(desk, "In which form?", FORMATS, self._export), "file")]
            * bool(matrix.people),
        )
        if not matrix.people:
            self.show_empty(
                "Nobody has that status."
                if stage is not None
                else "People appear here once they are added, with a column for each product."
            )
            return
        held = sum(skill.qualification.holds for skill in matrix.skills.values())
        self.headline = (
            f"{counted(len(matrix.people), 'person holds', 'people hold')} {counted(held, 'qualification')}. "
            "Tap a row to sign off."
        )
        self._shown = products[first : first + ACROSS]
        columns = [("Name", 1.0), *((capital(product.name), 1.0) for product in self._shown)]
        columns[-1] = columns[-1][0], 1.0 + max(0, 3 - len(self._shown))
        Listing(self, areas.CONTENT, columns, matrix.people, self._cells, self._open, place=desk.place("skills"))

    def _cells(self, person: Person) -> list[Cell | str]:
        skills = (self._matrix.skills.get((person.id, product.id)) for product in self._shown)
        return [person.name, *(stage_cell(skill.stage, skill.detail) if skill else "" for skill in skills)]

    def _open(self, person: Person) -> None:
        self.desk.go_to(partial(PersonPage, person_id=person.id))

    def _note(self, name: str, value: object) -> None:
        self.desk.memory[name] = value
        self.desk.refresh()

    def _export(self, ending: str) -> None:
        matrix, realm = self._matrix, self.station.realm
        if ending == ".pdf":
            self.desk.save(
                "Training records.pdf",
                partial(write_training_records, database=self.station.database, matrix=matrix, realm=realm),
            )
        else:
            self.desk.save(f"Skills{ending}", partial(write_skills, matrix=matrix, realm=realm))
