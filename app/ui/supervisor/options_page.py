"""A page that lists settings, each changed by a tap."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from app.ui import theme
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Choice, Prompt
from app.ui.supervisor.files import FileChooser
from app.ui.supervisor.options import Choices, Option
from app.ui.supervisor.page import DeskPage
from config.errors import UserError


class OptionsPage(DeskPage[None]):
    def load(self) -> None:
        pass

    def list_options(self, title: str, options: Sequence[Option]) -> None:
        self.title, self.headline = title, "Tap one to change it. It takes effect at once, and is logged under Records."
        Listing(self, areas.CONTENT, [("", 2.2), ("", 2.2), ("", 5.6)], options, self._cells, self._ask)

    def choose(self, key: str, value: Any) -> None:
        self.desk.change_settings({key: value})

    def _value(self, option: Option) -> Any:
        in_use = {"product": self.station.product.id, "variant": self.station.product.variant}
        return in_use.get(option.key, self.station.settings.value(option.key))

    def _choices(self, option: Option) -> Choices:
        return (
            option.choices(self.desk)
            if callable(option.choices)
            else {}
            if isinstance(option.choices, str)
            else option.choices
        )

    def _cells(self, option: Option) -> list[Cell | str]:
        value = self._value(option)
        plain = "Not set" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
        return [
            option.label,
            Cell(plain if option.slow else self._choices(option).get(value, plain), theme.ACCENT),
            Cell(option.note, theme.MUTED),
        ]

    def _ask(self, option: Option) -> None:
        def ask(choices: Choices) -> None:
            Choice(
                self.desk,
                option.label,
                choices,
                partial(self.choose, option.key),
                current=[self._value(option)],
                note=option.note,
            )

        if option.choices == "folder":
            FileChooser(
                self.desk, option.label, lambda path: self.choose(option.key, str(path)), folder_action="This folder"
            )
        elif isinstance(option.choices, str):
            Prompt(
                self.desk,
                option.label,
                partial(self._type, option),
                note=option.note,
                digits=option.choices == "number",
                text=(self._value(option) or "") if option.choices == "text" else "",
            )
        elif option.slow:
            self.desk.attempt("Looking…", partial(self._choices, option), ask)
        else:
            ask(self._choices(option))

    def _type(self, option: Option, text: str) -> None:
        try:
            self.choose(
                option.key, (int if option.choices == "number" else str)(text.strip()) if text.strip() else None
            )
        except UserError as error:
            raise UserError(str(error).partition(": ")[2] or str(error)) from None
