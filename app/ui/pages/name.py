"""Typing a name, by touch or on a keyboard."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from app.records.people import LONGEST_NAME, find_names
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.keyboard import ERASE, Keyboard, draw_field
from app.ui.pages.page import Page
from app.ui.panel import Drawing, Panel
from assets.words import tr

FIELD = layout.band(layout.SHEET, 32, 38)
MATCHES = layout.split(layout.band(layout.SHEET, 78, 32), 3)


class NamePage(Page):
    """People whose names match what has been typed are offered above the keyboard."""

    def __init__(
        self,
        parent: Panel,
        names: Sequence[str],
        *,
        done: Callable[[str], None],
        back: Callable[[], None],
        for_badge: bool,
    ) -> None:
        super().__init__(parent)
        self.name, self._done, self._back = "", done, back
        self._question = tr("This badge is new. What is your name?") if for_badge else tr("What is your name?")
        self._names = names
        self._field = Drawing(self, FIELD, lambda canvas: draw_field(canvas, FIELD, self.name))
        self._matches = [TouchButton(self, area, "", partial(self._pick, n)) for n, area in enumerate(MATCHES)]
        self._keyboard = Keyboard(self, layout.band(layout.SHEET, 118, 148), self._type)
        TouchButton(self, layout.LEFT_BUTTONS[2], tr("Back"), back, icon="previous")
        self._continue = TouchButton(
            self, layout.RIGHT_BUTTONS[2], tr("Continue"), self._finish, icon="next", primary=True
        )
        self._type("")

    def key(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        elif event.key() == Qt.Key.Key_Escape:
            self._back()
        elif event.key() == Qt.Key.Key_Backspace:
            self._type(ERASE)
        elif event.text().isprintable():
            self._type(event.text())

    def draw(self, canvas: Canvas) -> None:
        canvas.text(layout.band(layout.SHEET, 0, 24), self._question, theme.TITLE)

    def _type(self, character: str) -> None:
        self.name = self.name[:-1] if character == ERASE else (self.name + character).lstrip()[:LONGEST_NAME]
        self._keyboard.set_capital(self.name[-1:] in ("", " ", "-"))
        self._continue.setEnabled(bool(self.name))
        self._field.update()
        matches = iter(find_names(self._names, self.name))
        for button in self._matches:
            button.restyle(next(matches, ""), "person")
            button.setVisible(bool(button.label))

    def _pick(self, number: int) -> None:
        self._done(self._matches[number].label)

    def _finish(self) -> None:
        if self.name:
            self._done(self.name)
