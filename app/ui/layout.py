"""Where everything lies, in millimetres from the table's far left corner.

Parts rest on the two side columns and in the work area, so nothing else is ever drawn there. What is
touched lies near the trainee, or at most 450 mm away; the far edge only displays.
"""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from app.ui.theme import GAP
from config.preferences import Preferences

TABLE = QRectF(0, 0, 952, 535.5)
HEADER = QRectF(14, 8, 924, 28)
CENTRE = QRectF(262, 40, 428, 488)
SHEET = QRectF(262, 44, 428, 266)
STAGE = QRectF(262, 40, 428, 212)
INSET = QRectF(570, 58, 120, 90)
SENTENCE = QRectF(262, 252, 428, 42)
PROGRESS = QRectF(262, 296, 428, 16)
WORK_AREA = QRectF(346, 322, 260, 188)
WORK_LABEL = QRectF(262, 512, 428, 16)
LEFT_BUTTONS = QRectF(262, 322, 76, 50), QRectF(262, 380, 76, 61), QRectF(262, 449, 76, 61)
RIGHT_BUTTONS = tuple(area.translated(352, 0) for area in LEFT_BUTTONS)
ANSWER_BUTTONS = QRectF(262, 196, 68, 52), QRectF(622, 196, 68, 52)
COLUMNS = QRectF(14, 44, 236, 432), QRectF(702, 44, 236, 432)
CORNER_BUTTONS = tuple(QRectF(x, 484, 114, 34) for x in (14, 824, 136, 702))
KEY_POINT = QRectF(262, 38, 428, 16)


def flanks(preferences: Preferences) -> tuple[Sequence[QRectF], Sequence[QRectF]]:
    """The buttons beside the work area: those for the other hand, then those for the leading one."""
    return (RIGHT_BUTTONS, LEFT_BUTTONS) if preferences.left_handed else (LEFT_BUTTONS, RIGHT_BUTTONS)


def split(area: QRectF, count: int, gap: float = GAP) -> list[QRectF]:
    """Equal areas side by side."""
    width = (area.width() - gap * (count - 1)) / count
    return [QRectF(area.left() + n * (width + gap), area.top(), width, area.height()) for n in range(count)]


def band(area: QRectF, top: float, height: float) -> QRectF:
    """A strip across an area, `top` below its upper edge."""
    return QRectF(area.left(), area.top() + top, area.width(), height)
