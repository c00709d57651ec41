"""One person: who they are, what they can build, and their data."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from app.records.erasing import erase
from app.records.people import LONGEST_NAME, Group, find_names, tidy_name
from app.records.sign_offs import SignOff, add_sign_off, all_sign_offs
from app.supervision.ledger import standing_of
from app.supervision.reports import write_person
from app.supervision.skills import Matrix, Skill, day
from app.training.mastery import Standing
from app.ui import layout, theme
from app.ui.listing import Cell, Listing
from app.ui.plots import Bars, Curve
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Choice, Choices, Message, Prompt
from app.ui.supervisor.page import DeskPage, Tool, stage_cell
from app.ui.training_record import write_training_records
from assets.words import capital, counted
from config.errors import UserError
from config.product import Product

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

UPPER, LOWER = layout.band(areas.CONTENT, 0, 150), areas.CONTENT.adjusted(0, 158, 0, 0)
FACTS, SKILLS = UPPER.adjusted(0, 0, -624, 0), UPPER.adjusted(312, 0, 0, 0)
WEAKEST = 7
GROUPS = {group: group.capitalize() for group in Group}
ERASING = (
    "Their name, traits, qualifications and every build of theirs are wiped from this table, and the predictor learns "
    "anew without them. This cannot be undone.\nFiles that were saved earlier, backups too, still hold them. Daily "
    "backups are replaced within 14 working days, and restoring one here erases them again."
)


class PersonPage(DeskPage[tuple[Matrix, list[str], Standing]]):
    def __init__(self, desk: "Desk", person_id: str) -> None:
        super().__init__(desk)
        self._id = person_id

    def load(self) -> tuple[Matrix, list[str], Standing]:
        matrix, sign_offs = self.matrix(), all_sign_offs(self.station.database)
        supervisors = list(dict.fromkeys(each.supervisor for each in reversed(sign_offs)))
        return (
            matrix.only(person for person in matrix.people if person.id == self._id),
            supervisors,
            standing_of(self.station.database, self._id, self.product) if self.product else Standing(),
        )

    def present(self, data: tuple[Matrix, list[str], Standing]) -> None:
        self._matrix, self._supervisors, standing = data
        desk, people, person = self.desk, self.station.people, self._matrix.people[0]
        self.title = person.name
        self.headline = (
            f"Last visit on {day(person.last_visit)}." if person.last_visit else "Has not been at the table yet."
        )
        self.headline += " Tap a product to sign them off."
        names = {product.id: capital(product.name) for product in desk.products.values()}
        facts: dict[tuple[str, str], Callable[[], object]] = {
            ("Name", person.name): partial(
                Prompt, desk, "What is their name?", self._then(people.rename), text=person.name
            ),
            ("Group", person.group.capitalize()): partial(
                Choice,
                desk,
                "Which group?",
                GROUPS,
                self._regroup,
                current=[Group(person.group)],
                note="The predictor learns most from experienced people’s clean builds.",
            ),
            ("Badge", "Given" if person.has_badge else "None"): partial(
                Prompt,
                desk,
                "Hold the badge to the reader",
                self._give_badge,
                capitals="",
                note="Or type its number. With nothing entered, OK takes their badge back.",
            ),
            ("Assigned", ", ".join(map(desk.product_name, person.products)) or "None"): partial(
                Choices,
                desk,
                "Which products should they learn?",
                names,
                self._then(people.assign),
                current=person.products,
                note="They are offered only these. With none, they build the table’s own product.",
            ),
        }
        Listing(self, FACTS, [("Tap to change", 1), ("", 2)], list(facts), list, lambda fact: facts[fact]())
        products = sorted(desk.products.values(), key=lambda product: self._skill(product) is None)
        Listing(
            self,
            SKILLS,
            [("Product", 3), ("Status", 5), ("Builds", 1.3), ("Signed off by", 3)],
            products,
            self._cells,
            self._ask_sign_off,
        )
        actions = [
            Tool("Their builds", self._show_builds, "watch"),
            Tool("Training record (PDF)", self._save_record, "file"),
            Tool("Export all their data", self._save_all, "file"),
            Tool(
                "Erase",
                lambda: Message(desk, f"Erase {person.name}?", ERASING, {"Erase for good": self._erase}),
                "cross",
            ),
        ]
        self.offer(
            [
                Tool("Back", desk.back, "previous"),
                desk.filters.tools()[0]._replace(label=f"Charts: {desk.product_name(self.scope.product)}"),
            ],
            actions,
        )
        self._chart(standing)

    def _chart(self, standing: Standing) -> None:
        if not (standing.curve and self.product):
            return
        now, (left, right) = self.station.session.tutor.now(), layout.split(LOWER, 2)
        points = enumerate(standing.curve, standing.builds - len(standing.curve) + 1)
        room = self.card(left, f"{capital(self.product.name)}: mastery after each build, %")
        Curve(self, room, {number: 100 * point.mastery for number, point in points}, top=100)
        steps = sorted(self.product.step, key=lambda step: standing.mastery(step, now))[:WEAKEST]
        shares = [100 * standing.mastery(step, now) for step in steps]
        Bars(
            self,
            self.card(right, "Their weakest steps: mastery today, %"),
            list(map(self.step_name, steps)),
            [(theme.ACCENT, shares)],
            top=100,
        )

    def _skill(self, product: Product) -> Skill | None:
        return self._matrix.skills.get((self._id, product.id))

    def _cells(self, product: Product) -> list[Cell | str]:
        if not (skill := self._skill(product)):
            return [capital(product.name), Cell("No builds", theme.MUTED), "", ""]
        return [
            capital(product.name),
            stage_cell(skill.stage, skill.detail),
            str(skill.gist.builds),
            skill.qualification.signed_by or "",
        ]

    def _then(self, change: Callable[[str, Any], None]) -> Callable[[Any], None]:
        def apply(value: object) -> None:
            change(self._id, value)
            self.desk.refresh()

        return apply

    def _give_badge(self, code: str) -> None:
        give = partial(self._then(self.station.people.give_badge), code)
        if code:
            give()
        elif self._matrix.people[0].has_badge:
            Message(self.desk, "Take their badge back?", "It will no longer sign them in.", {"Take it back": give})

    def _regroup(self, group: Group) -> None:
        self._then(self.station.people.regroup)(group)
        self.station.relearn()

    def _ask_sign_off(self, product: Product) -> None:
        skill = self._skill(product)
        gist, held = (skill.gist, skill.qualification) if skill else (None, None)
        evidence = "They have not passed the tests at this table."
        if gist and gist.claimed:
            witness = "checked by the camera" if gist.claimed == gist.passed else "not all checked by the camera"
            evidence = (
                f"They passed the tests for revision {gist.claimed.revision} on {day(gist.claimed.time)}, {witness}."
            )
        text = (
            f"{counted(gist.builds if gist else 0, 'build')}. "
            f"{evidence}\nA sign-off qualifies them for revision {product.revision} from today, on your word."
        )
        if gist and gist.mastery:
            text += f"\nAfter their last build, their mastery was {gist.mastery:.0%}."
        actions = (
            {"Withdraw": partial(self._ask_who, product, False)}
            if held and (held.since or held.awaits_sign_off)
            else {}
        )
        Message(
            self.desk,
            f"{self.title}: {product.name}",
            text,
            actions | {"Sign off": partial(self._ask_who, product, True)},
        )

    def _ask_who(self, product: Product, granted: bool) -> None:
        def sign(name: str) -> None:
            if not 0 < len(name) <= LONGEST_NAME:
                raise UserError("Enter your name. It goes on the training record.")
            now = self.station.session.tutor.now()
            add_sign_off(
                self.station.database, SignOff(self._id, product.id, product.revision, now, tidy_name(name), granted)
            )
            self.desk.refresh()

        Prompt(
            self.desk,
            "Who is signing them off?" if granted else "Who is withdrawing their qualification?",
            sign,
            note="Your name goes on the training record.",
            suggest=partial(find_names, self._supervisors),
        )

    def _show_builds(self) -> None:
        self.desk.filters.only(self._id, self.title)
        self.desk.open_tab("Builds")

    def _save_record(self) -> None:
        write = partial(
            write_training_records, database=self.station.database, matrix=self._matrix, realm=self.station.realm
        )
        self.desk.save(f"Training record {self.title}.pdf", write, self._id, "training record")

    def _save_all(self) -> None:
        station, matrix = self.station, self._matrix
        write = partial(
            write_person,
            database=station.database,
            person=matrix.people[0],
            skills=matrix.skills.values(),
            realm=station.realm,
        )
        self.desk.save(f"Data of {self.title}.xlsx", write, self._id, "all their data")

    def _erase(self) -> None:
        desk, station = self.desk, self.station

        def done(_: None) -> None:
            station.relearn()
            desk.filters.clear()
            desk.back()

        desk.attempt("Erasing…", partial(erase, station.database, [self._id], "on request"), done)
