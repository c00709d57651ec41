"""Questions and messages that cover the panel until they are answered."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.keyboard import ERASE, Keyboard, draw_field
from app.ui.listing import ROW_GAP, ROW_MM, Cell, Listing
from app.ui.panel import Drawing, Panel
from app.ui.supervisor import areas
from app.ui.supervisor.focus import PRESS, drop_focus, has_focus
from app.ui.touch import Control
from config.errors import UserError

Value = TypeVar("Value")

# The end of the label of a button that cannot be undone.
FOR_GOOD = "for good"
MARGIN_MM, HEADING_MM, BUTTON_MM = 16, 58, 36


class Dialog(Control):
    """A card with a title, a note, a `body` of the given height, and buttons along its near edge."""

    working = False

    def __init__(
        self, parent: Panel, title: str, note: str = "", *, body_mm: float = 0, card: QRectF | None = None
    ) -> None:
        super().__init__(parent, layout.TABLE)
        self.title, self.note, self._troubled = title, note, False
        height = 2 * MARGIN_MM + HEADING_MM + body_mm + theme.GAP + BUTTON_MM
        self.card = card or areas.CARD.adjusted(
            0, (areas.CARD.height() - height) * 0.7, 0, (height - areas.CARD.height()) * 0.3
        )
        self._inner = self.card.adjusted(MARGIN_MM, MARGIN_MM, -MARGIN_MM, -MARGIN_MM)
        self.body = self._inner.adjusted(0, HEADING_MM, 0, -BUTTON_MM - theme.GAP)

    def offer(
        self, actions: Mapping[str, Callable[[], object]], *, cancel: str | None = "Cancel", primary: bool = True
    ) -> None:
        """Lay out the buttons, and open. The last is the main one."""
        buttons = ({cancel: self.cancel} if cancel else {}) | dict(actions)
        row = layout.band(self._inner, self._inner.height() - BUTTON_MM, BUTTON_MM)
        cells = layout.split(row, max(3, len(buttons)))
        places = [cells[0], *cells[len(cells) - len(actions) :]] if cancel else cells[len(cells) - len(actions) :]
        for number, ((label, action), cell) in enumerate(zip(buttons.items(), places, strict=True), 1):
            button = TouchButton(
                self, cell, label, action, primary=primary and bool(actions) and number == len(buttons)
            )
            button.destructive = label.endswith(FOR_GOOD)
        self.show()

    def finish(self, then: Callable[[], object]) -> None:
        self.discard()
        then()

    def cancel(self) -> None:
        self.discard()

    def complain(self, problem: str) -> None:
        self.note, self._troubled = problem, True
        self.redraw(layout.band(self._inner, 0, HEADING_MM))

    def key(self, event: QKeyEvent) -> bool:
        """True if it has used the key."""
        if event.key() == Qt.Key.Key_Escape:
            self.cancel()
        return event.key() == Qt.Key.Key_Escape

    def press(self, point: QPointF) -> None:
        """What lies under it cannot be pressed."""

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.area, theme.SHADE, 0)
        canvas.box(self.card, theme.BACKGROUND, 10)
        canvas.outline(self.card, theme.FAINT, 0.6, 10)
        canvas.text(layout.band(self._inner, 0, 24), self.title, theme.TITLE)
        canvas.text(
            layout.band(self._inner, 24, HEADING_MM - 28),
            self.note,
            theme.BODY,
            theme.CAUTION if self._troubled else theme.MUTED,
        )


class Message(Dialog):
    """With `actions`, a question that can be cancelled."""

    def __init__(
        self, parent: Panel, title: str, text: str, actions: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        super().__init__(parent, title, body_mm=min(200, 15 * (len(text) // 95 + text.count("\n"))))
        self.text = text
        if actions:
            self.offer({label: partial(self.finish, action) for label, action in actions.items()})
        else:
            self.offer({"OK": self.discard}, cancel=None)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        canvas.text(self.body.adjusted(0, 28 - HEADING_MM, 0, 0), self.text, theme.BODY)


class Busy(Dialog):
    def __init__(self, parent: Panel, title: str, card: QRectF | None = None) -> None:
        super().__init__(parent, "", card=card)
        self._doing = title
        self.show()

    def cancel(self) -> None:
        """It ends when its work does."""

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        canvas.text(self.card, self._doing, theme.TITLE, align=MIDDLE)


class Choice(Dialog, Generic[Value]):
    """One tap answers."""

    def __init__(
        self,
        parent: Panel,
        title: str,
        options: Mapping[Value, str],
        done: Callable[[Value], object],
        *,
        current: Collection[Value] = (),
        note: str = "",
    ) -> None:
        super().__init__(parent, title, note, body_mm=min(8, len(options)) * (ROW_MM + ROW_GAP))
        self.current, self._done = list(current), done
        self._listing = Listing(
            self,
            self.body,
            [("", 1)],
            list(options),
            lambda value: [Cell(options[value], icon="check" if value in self.current else None)],
            self._pick,
            chosen=lambda value: value in self.current,
        )
        self.offer(self._actions())

    def _actions(self) -> Mapping[str, Callable[[], object]]:
        return {}

    def _pick(self, value: Value) -> None:
        self.finish(partial(self._done, value))


class Choices(Choice[Value]):
    """Any number of them."""

    def __init__(
        self,
        parent: Panel,
        title: str,
        options: Mapping[Value, str],
        done: Callable[[Sequence[Value]], object],
        *,
        current: Collection[Value] = (),
        note: str = "",
    ) -> None:
        self._all_done = done
        super().__init__(parent, title, options, bool, current=current, note=note)

    def _actions(self) -> Mapping[str, Callable[[], object]]:
        return {"Done": self._submit}

    def _submit(self) -> None:
        try:
            self._all_done(self.current)
        except UserError as error:
            self.complain(str(error))
        else:
            self.discard()

    def _pick(self, value: Value) -> None:
        (self.current.remove if value in self.current else self.current.append)(value)
        self._listing.turn(0)


class Prompt(Dialog):
    """Text, by touch or on a keyboard. If `done` raises UserError, the prompt stays open and says so.

    `suggest` gives texts that complete what has been typed.
    """

    def __init__(
        self,
        parent: Panel,
        title: str,
        done: Callable[[str], object],
        *,
        note: str = "",
        text: str = "",
        digits: bool = False,
        secret: bool = False,
        capitals: str = " -",
        suggest: Callable[[str], Sequence[str]] | None = None,
        card: QRectF | None = None,
    ) -> None:
        super().__init__(parent, title, note, body_mm=(132 if digits else 212) + 40 * bool(suggest), card=card)
        self.text, self._done, self._digits, self._secret, self._capitals, self._suggest = (
            text,
            done,
            digits,
            secret,
            capitals,
            suggest,
        )
        self._field = Drawing(self, layout.band(self.body, 0, 36), self._draw_field)
        cells = layout.split(layout.band(self.body, 44, 32), 3) if suggest else []
        self._matches = [TouchButton(self, cell, "", partial(self._pick, n)) for n, cell in enumerate(cells)]
        keys = self.body.adjusted(0, 44 + 40 * bool(suggest), 0, 0)
        self._keyboard = None if digits else Keyboard(self, keys, self._type)
        if digits:
            height = (keys.height() - 4) / 2
            cells = [cell for top in (0, height + 4) for cell in layout.split(layout.band(keys, top, height), 6, 4)]
            for digit, cell in zip("1234567890", [*cells[:5], *cells[6:11]], strict=True):
                TouchButton(self, cell, digit, partial(self._type, digit), repeats=True, style=theme.TITLE)
            TouchButton(
                self, cells[5].united(cells[11]), "", partial(self._type, ERASE), icon="erase", repeats=True
            ).setObjectName("erase")
        self.offer({"OK": self._submit})
        self._type("")

    def key(self, event: QKeyEvent) -> bool:
        if event.key() in PRESS and has_focus(self):
            return False
        if event.text().isprintable() and event.text():
            drop_focus(self)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._submit()
        elif event.key() == Qt.Key.Key_Backspace:
            self._type(ERASE)
        elif (event.text().isdecimal() if self._digits else event.text().isprintable()) and event.text():
            self._type(event.text())
        else:
            return super().key(event)
        return True

    def _type(self, character: str) -> None:
        self.text = self.text[:-1] if character == ERASE else (self.text + character).lstrip()[:200]
        if self._keyboard:
            self._keyboard.set_capital(bool(self._capitals) and self.text[-1:] in self._capitals)
        matches = iter(self._suggest(self.text) if self._suggest else ())
        for button in self._matches:
            button.restyle(next(matches, ""))
            button.setVisible(bool(button.label))
        self._field.update()

    def _pick(self, number: int) -> None:
        self.text = self._matches[number].label
        self._submit()

    def _submit(self) -> None:
        try:
            self._done(self.text.strip())
        except UserError as error:
            self.complain(str(error))
            if self._secret:
                self.text = ""
                self._type("")
        else:
            self.discard()

    def _draw_field(self, canvas: Canvas) -> None:
        draw_field(canvas, self._field.area, "•" * len(self.text) if self._secret else self.text)
