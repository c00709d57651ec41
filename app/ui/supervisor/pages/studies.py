"""Studies: making one, running it, exporting it, and withdrawals."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from app.records.changes import log_change
from app.studies.export import write_participants, write_samples, write_steps
from app.studies.sitting import LAW
from app.studies.store import Participant, Study
from app.supervision.reports import moment
from app.ui import theme
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Choices, Message, Prompt
from app.ui.supervisor.options import MODE
from app.ui.supervisor.page import DeskPage, Tool
from assets.words import capital
from config.errors import UserError
from hardware.sensors.registry import FOR_STUDIES, KINDS

STUDIES, PARTICIPANTS = areas.CONTENT.adjusted(0, 0, -430, 0), areas.CONTENT.adjusted(506, 0, 0, 0)
Enrolled = list[tuple[Study, list[Participant]]]


class StudiesPage(DeskPage[Enrolled]):
    title = "Studies"

    def load(self) -> Enrolled:
        if not self.station.lab.has_studies:
            return []
        return [(study, self.station.lab.studies.participants(study.name)) for study in self.station.lab.studies.all()]

    def present(self, data: Enrolled) -> None:
        desk, new = self.desk, Tool("New study", self._ask_name, "plus", primary=not data)
        self.headline = (
            "For scientific research. Participants have codes, and no answer or sample bears on anyone’s training."
        )
        if not data:
            self.emptiness = (
                "A study asks for consent, assigns each participant a condition at random, and exports one file."
            )
            self.offer([], [new])
            return
        study, participants = next((each for each in data if each[0].name == desk.memory.get("study")), data[-1])
        columns = [("Study", 3), ("State", 2), ("Participants", 4)]
        Listing(
            self,
            STUDIES,
            columns,
            data,
            _cells,
            lambda each: self._select(each[0].name),
            chosen=lambda each: each[0] is study,
        )
        Listing(
            self,
            PARTICIPANTS,
            [("Tap to withdraw", 3), ("Condition", 3), ("Consented", 3)],
            participants,
            lambda each: [each.code, MODE[each.condition], moment(each.consented)],
            self._confirm_withdrawal,
            place=desk.place("participants"),
        )
        exports = [
            Tool(
                f"Export {what}",
                partial(
                    desk.save, f"Study {what}.csv", partial(write, studies=self.station.lab.studies, study=study.name)
                ),
                "file",
                enabled=bool(participants),
            )
            for what, write in {
                "steps": write_steps,
                "samples": write_samples,
                "participants": write_participants,
            }.items()
        ]
        switch = (
            Tool("Stop it", partial(self._run, None), "pause")
            if study.running
            else Tool("Run it", partial(self._confirm_run, study), "start", primary=True)
        )
        self.offer(
            [new, Tool("Delete it", partial(self._confirm_deletion, study), "erase", enabled=not study.running)],
            [*exports, switch],
        )

    def _select(self, name: str) -> None:
        self.desk.memory["study"] = name
        self.desk.refresh()

    def _ask_name(self) -> None:
        desk = self.desk

        def named(name: str) -> None:
            if not name.strip():
                raise UserError("Give it a name.")
            note = "Each participant gets one at random. The groups stay equal in size."
            modes = {mode: label for mode, label in MODE.items() if mode}
            Choices(desk, "Which conditions?", modes, partial(ask_sensors, name.strip()), current=["guided"], note=note)

        def ask_sensors(name: str, conditions: Sequence[str]) -> None:
            if not conditions:
                raise UserError("A study needs at least one condition.")
            kinds = {kind: capital(KINDS[kind].name) for kind in FOR_STUDIES}
            Choices(
                desk,
                "Which sensors, if any?",
                kinds,
                partial(ask_contact, name, conditions),
                note="Each must also be switched on under Devices.",
            )

        def ask_contact(name: str, conditions: Sequence[str], sensors: Sequence[str]) -> None:
            Prompt(
                desk,
                "Whom can participants turn to?",
                partial(add, name, conditions, sensors),
                note="The consent names them.",
            )

        def add(name: str, conditions: Sequence[str], sensors: Sequence[str], contact: str) -> None:
            if not contact.strip():
                raise UserError("Give a name or an address.")
            self.station.lab.studies.add(Study(name, list(conditions), list(sensors), contact.strip()))
            self._select(name)

        Prompt(desk, "The study’s name", named, note="Participants see it.")

    def _confirm_run(self, study: Study) -> None:
        off = [KINDS[kind].name for kind in study.sensors if not self.station.settings.value(kind).enabled]
        if off:
            raise UserError(f"First switch on, under Devices: {', '.join(off)}.")
        Message(
            self.desk,
            "Run this study?",
            f"The welcome page then invites people to take part.\n{LAW}",
            {"It is research: run it": partial(self._run, study.name)},
        )

    def _run(self, name: str | None) -> None:
        self.station.lab.studies.run(name)
        log_change(self.station.database, f"Study: {name} runs" if name else "Study: none runs")
        self.desk.refresh()

    def _confirm_withdrawal(self, participant: Participant) -> None:
        self._confirm_erasing(
            f"Withdraw {participant.code}?", "Their", partial(self.station.lab.studies.withdraw, participant)
        )

    def _confirm_deletion(self, study: Study) -> None:
        self._confirm_erasing(
            "Delete this study?", "Every participant’s", partial(self.station.lab.studies.delete, study.name)
        )

    def _confirm_erasing(self, question: str, whose: str, work: Callable[[], None]) -> None:
        def erased(_: None) -> None:
            self.station.relearn()
            self.desk.refresh()

        text = f"{whose} consent, answers, builds and samples are erased. Delete any exports yourself."
        Message(self.desk, question, text, {"Erase for good": partial(self.desk.attempt, "Erasing…", work, erased)})


def _cells(enrolled: tuple[Study, list[Participant]]) -> list[Cell | str]:
    study, participants = enrolled
    counts = Counter(each.condition for each in participants)
    state = Cell("Running", theme.ACCENT, "start") if study.running else Cell("Stopped", theme.MUTED, "pause")
    return [study.name, state, ", ".join(f"{counts[each]} {each}" for each in study.conditions)]
