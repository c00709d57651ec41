"""A participant's way through a study: consent, questions, sensors, builds, and leaving or withdrawing."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from app.station import Station
from app.studies.questions import QUESTIONS
from app.studies.sitting import Sitting, consent_text
from app.studies.store import Study
from app.ui.pages.study import QuestionPage, SensorsPage, StatementPage

if TYPE_CHECKING:
    from app.ui.table import Table


def invite(table: "Table", station: Station, study: Study) -> None:
    def admit() -> None:
        visit = StudyVisit(table, station, station.lab.admit(study))
        visit.ask([name for name, each in QUESTIONS.items() if not each.afterwards], partial(visit.show_sensors, seat))

    def seat() -> None:
        station.seat_participant()
        table.guide()
        table.changed()

    answers = {"No, thank you": table.reception.welcome, "I agree to take part": admit}
    table.turn_to(StatementPage(table, study.name, consent_text(study), answers))


class StudyVisit:
    def __init__(self, table: "Table", station: Station, sitting: Sitting) -> None:
        self._table, self._station, self._sitting = table, station, sitting

    def ask(self, names: Sequence[str], then: Callable[[], None], number: int = 0) -> None:
        if number == len(names):
            then()
            return

        def done(value: object) -> None:
            self._sitting.answer(name, value)
            self.ask(names, then, number + 1)

        name, again = names[number], partial(self.ask, names, then, number)
        guess = self._station.presence.stature_cm if name == "height_cm" else self._sitting.guess(name)
        place = f"Question {number + 1} of {len(names)}. Your code is {self._sitting.participant.code}."
        self._table.turn_to(
            QuestionPage(self._table, QUESTIONS[name], place, guess, done=done, leave=partial(self._confirm, again))
        )

    def show_sensors(self, then: Callable[[], None]) -> None:
        leave = partial(self._confirm, partial(self.show_sensors, then))
        self._table.turn_to(SensorsPage(self._table, self._sitting, self._station.devices, go_on=then, leave=leave))

    def finish(self) -> None:
        self._station.devices.end_study()
        self.ask([name for name, each in QUESTIONS.items() if each.afterwards], self._table.sign_out)

    def _confirm(self, back: Callable[[], None]) -> None:
        text = "Your answers, builds and measurements are erased for good. You need give no reason."
        self._table.turn_to(
            StatementPage(
                self._table,
                "Withdraw from the study?",
                text,
                {"Stay in it": back, "Withdraw and erase": self._withdraw},
            )
        )

    def _withdraw(self) -> None:
        table, station = self._table, self._station
        station.sign_out()
        station.lab.studies.withdraw(self._sitting.participant)
        station.relearn()
        table.turn_to(
            StatementPage(
                table, "You have withdrawn", "Your answers, builds and measurements are erased.", {"OK": table.sign_out}
            )
        )
