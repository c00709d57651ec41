"""The table's settings. Each takes effect as soon as it is chosen."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from app.supervision.retention import erase_overdue, overdue
from app.supervision.skills import skills_matrix
from app.ui.supervisor.dialogs import Message
from app.ui.supervisor.options import SECTIONS
from app.ui.supervisor.options_page import OptionsPage
from app.ui.supervisor.page import Tool
from assets.words import counted
from config.settings import Settings


class SettingsPage(OptionsPage):
    def present(self, _: None) -> None:
        desk, window = self.desk, self.desk.door.window
        section = desk.memory.get("section", next(iter(SECTIONS)))
        self.list_options(f"Settings: {section.lower()}", SECTIONS[section])
        actions = {
            "Screen": [
                Tool("Leave fullscreen" if window.isFullScreen() else "Fill the screen", self._toggle_fullscreen),
                Tool("Close Tablecoach", window.close, "leave"),
            ],
            "Privacy": [
                Tool(
                    "Change the PIN",
                    lambda: desk.door.choose_pin(desk, partial(desk.tell, "Changed", "The new PIN holds from now on.")),
                    "lock",
                )
            ],
        }
        self.offer(
            [Tool(name, partial(self._turn_to, name), primary=name == section) for name in SECTIONS],
            actions.get(section, ()),
        )

    def _turn_to(self, section: str) -> None:
        self.desk.memory["section"] = section
        self.desk.refresh()

    def _toggle_fullscreen(self) -> None:
        self.desk.door.window.toggle_fullscreen()
        self.desk.refresh()

    def choose(self, key: str, value: Any) -> None:
        desk, changes = self.desk, {key: value} | ({"variant": None} if key == "product" else {})
        wanted, apply = self.station.settings.changed(changes), partial(desk.change_settings, changes)
        if key == "privacy.keep_months" and value:
            desk.attempt(
                "Counting…",
                partial(overdue, self.station.database, wanted, time.time()),
                partial(self._confirm_retention, value),
            )
        elif key in ("coach.sign_off", "coach.valid_months"):
            desk.attempt(
                "Counting…",
                lambda: self._held(self.station.settings) - self._held(wanted),
                partial(self._confirm_rule, apply),
            )
        else:
            apply()
        if key.startswith("speech.") and self.station.voice:
            self.station.voice.say("This is how the table sounds.")

    def _held(self, settings: Settings) -> int:
        matrix = skills_matrix(self.station.database, self.desk.products, settings.coach, time.time())
        return sum(skill.qualification.holds for skill in matrix.skills.values())

    def _confirm_rule(self, apply: Callable[[], None], lost: int) -> None:
        if lost > 0:
            text = f"{counted(lost, 'qualification')} would no longer hold. Changing the setting back restores them."
            Message(self.desk, "Change the rule?", text, {"Change it": apply})
        else:
            apply()

    def _confirm_retention(self, months: int, due: list[str]) -> None:
        desk, station = self.desk, self.station

        def apply() -> None:
            desk.change_settings({"privacy.keep_months": months})
            desk.attempt(
                "Erasing…",
                partial(erase_overdue, station.database, station.settings, time.time()),
                lambda _: station.relearn(),
            )

        text = (
            f"From now on, whoever has been away for {months} months and holds no qualification is erased, with their "
            f"builds, without asking. Today that is {counted(len(due), 'person', 'people')}, counting guests."
        )
        Message(desk, "Erase old records?", text, {"Erase for good": apply})
