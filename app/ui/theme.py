"""Every colour and type size. Sizes are millimetres on the table."""

from typing import NamedTuple

from PySide6.QtGui import QColor

BACKGROUND = QColor("#0f141b")
SURFACE = QColor("#18202a")
RAISED = QColor("#26313f")
PRESSED = QColor("#435469")
INK = QColor("#f1f5f9")
MUTED = QColor("#9cabbd")
FAINT = QColor("#4b596b")
ON_BRIGHT = QColor("#07161a")
ACCENT = QColor("#3fd8c2")
ACCENT_PRESSED = QColor("#a5f3e7")
ACCENT_DIM = QColor("#16423f")
CAUTION = QColor("#ffc156")
CAUTION_DIM = QColor("#3d3018")
FAULT = QColor("#ff8272")
WORK_GREY = QColor("#7b8087")
SHADE = QColor(0, 0, 0, 170)

_STARK = {
    "#000000": (BACKGROUND, ON_BRIGHT),
    "#1c1c1c": (SURFACE,),
    "#404040": (RAISED,),
    "#8a8a8a": (FAINT,),
    "#ffffff": (INK, MUTED),
    "#ffe600": (ACCENT,),
    "#4a4300": (ACCENT_DIM,),
    "#ffb0a6": (FAULT,),
}
_PALETTES = [(colour, colour.rgb(), QColor(stark).rgb()) for stark, colours in _STARK.items() for colour in colours]


def use_contrast(*, high: bool) -> None:
    """The colours change in place, so everything that holds one follows."""
    for colour, usual, stark in _PALETTES:
        colour.setRgb(stark if high else usual)


RADIUS = 7.0
GAP = 8.0


class Type(NamedTuple):
    size_mm: float
    bold: bool = False


DISPLAY = Type(22, bold=True)
TITLE = Type(16, bold=True)
SENTENCE = Type(14.5, bold=True)
KEY = Type(13)
LABEL = Type(10.5, bold=True)
BODY = Type(10.5)
SMALL = Type(9.5)
SMALL_BOLD = Type(9.5, bold=True)
TAB = Type(9, bold=True)
TINY = Type(8.5)
