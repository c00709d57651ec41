"""The on-screen keyboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas, text_width
from app.ui.panel import Panel
from assets.words import tr

ROWS = ("qwertyuiop", "asdfghjkl-", "zxcvbnm’")
MORE_ROWS = ("1234567890", "ăâîșțäöüßé", "áèíóúñçł")
SIGNS = ("!?:;()/%&@", "+=×°#_\"'<>", "*$€[]~|\\")
KEY_GAP = 4
ERASE = "\b"


class Keyboard(Panel):
    """Gives `press` each character, or ERASE. Its owner decides when a capital comes next."""

    def __init__(self, parent: Panel, area: QRectF, press: Callable[[str], None]) -> None:
        super().__init__(parent, area)
        self._press, self._capital, self._rows = press, False, ROWS
        height = (area.height() - 3 * KEY_GAP) / 4
        cells = [layout.split(layout.band(area, n * (height + KEY_GAP), height), 10, KEY_GAP) for n in range(4)]
        key = partial(TouchButton, self, repeats=True)
        places = [*cells[0], *cells[1], *cells[2][1:-1]]
        self._letters = [key(cell, "", partial(self._type, n), style=theme.KEY) for n, cell in enumerate(places)]
        self._shift = key(cells[2][0], "", lambda: self.set_capital(not self._capital))
        self._shift.setObjectName("shift")
        key(cells[2][-1], "", partial(press, ERASE), icon="erase").setObjectName("erase")
        self._switches = {
            MORE_ROWS: key(cells[3][0].united(cells[3][1]), "", partial(self._toggle, MORE_ROWS)),
            SIGNS: key(cells[3][2], "", partial(self._toggle, SIGNS)),
        }
        key(cells[3][3].united(cells[3][7]), tr("Space"), partial(press, " "))
        for mark, cell in zip(",.", cells[3][8:], strict=True):
            key(cell, mark, partial(press, mark), style=theme.KEY)
        self.set_capital(True)

    def set_capital(self, capital: bool) -> None:
        self._capital = capital
        for button, letter in zip(self._letters, "".join(self._rows), strict=True):
            button.restyle(letter.upper() if capital and letter != "ß" else letter)
        self._shift.restyle("", "shift", primary=capital)
        for (rows, button), label in zip(self._switches.items(), ("123 ăö", "?+/"), strict=True):
            button.restyle("abc" if rows == self._rows else label)

    def _type(self, number: int) -> None:
        self._press(self._letters[number].label)

    def _toggle(self, rows: tuple[str, str, str]) -> None:
        self._rows = ROWS if rows == self._rows else rows
        self.set_capital(self._capital)


def draw_field(canvas: Canvas, area: QRectF, text: str) -> None:
    """What has been typed, or its end if it is too long, and the cursor."""
    canvas.box(area, theme.SURFACE)
    canvas.outline(area, theme.ACCENT, 0.8)
    inner = area.adjusted(12, 8, -14, -8)
    while (width := text_width(text, theme.SENTENCE)) > inner.width() - 2:
        text = "…" + text[2:]
    canvas.text(inner, text, theme.SENTENCE)
    canvas.box(QRectF(inner.left() + width + 1, inner.top() + 2, 1, inner.height() - 4), theme.ACCENT, 0.5)
