"""Who is at the table?"""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF

from app.records.build_record import Interrupted
from app.records.people import Visit, guest
from app.training.build import Build
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.pages.page import Page
from app.ui.pages.preferences import LANGUAGES
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from app.ui.portrait import Portrait
from assets.words import language, own, tr
from config.preferences import Language
from config.product import Product

ACROSS, ROW_MM = 3, 38


class WelcomePage(Page):
    """With no `enter_name`, people sign in by badge."""

    lasting = True

    def __init__(
        self,
        parent: Panel,
        product: Product,
        pictures: Pictures,
        people: Sequence[Visit],
        interrupted: Interrupted | None,
        *,
        pick: Callable[[Visit], None],
        start_over: Callable[[Visit], None],
        enter_name: Callable[[], None] | None,
        resume: Callable[[Interrupted], None],
        speak: Callable[[Language], None],
        take_part: Callable[[], None] | None,
    ) -> None:
        super().__init__(parent)
        self._product, self._interrupted = product, interrupted
        shown = people[: ACROSS if interrupted else 2 * ACROSS]
        rows = [
            layout.band(layout.SHEET, layout.SHEET.height() - ROW_MM - n * (ROW_MM + theme.GAP), ROW_MM)
            for n in range(3)
        ]
        typed, as_guest = layout.split(rows.pop(0), 2)
        label = tr("Find or enter a name") if people else tr("Enter your name")
        self._for_badge = None if enter_name else typed
        if enter_name:
            TouchButton(self, typed, label, enter_name, icon="keyboard", primary=not interrupted)
        TouchButton(self, as_guest, tr("Go as a guest"), lambda: pick(guest()), icon="person")
        top = typed.top()
        for start in reversed(range(0, len(shown), ACROSS)):
            top, row = rows[0].top(), rows.pop(0)
            visits = shown[start : start + ACROSS]
            for visit, area in zip(visits, layout.split(row, len(visits)), strict=True):
                TouchButton(self, area, visit.name or "", partial(pick, visit))
        if interrupted:
            top, self._offer = rows[0].top(), rows[0]
            *_, again, area = layout.split(self._offer, 4)
            TouchButton(self, again, tr("Start over"), partial(start_over, interrupted.visit))
            TouchButton(self, area, tr("Resume"), partial(resume, interrupted), icon="start", primary=True)
        for (code, name), area in zip(LANGUAGES.items(), layout.LEFT_BUTTONS, strict=True):
            TouchButton(self, area, name, partial(speak, code), icon="check" * (code == language()))
        if take_part:
            TouchButton(self, layout.RIGHT_BUTTONS[2], "Take part in a study", take_part, style=theme.SMALL_BOLD)
        self._question = QRectF(layout.SHEET.left(), top - 22, layout.SHEET.width(), 18)
        Portrait(self, QRectF(layout.SHEET.left(), 78, layout.SHEET.width(), top - 102), product, pictures)

    def draw(self, canvas: Canvas) -> None:
        canvas.text(
            layout.band(layout.SHEET, 0, 32),
            tr("Learn to build the {product}", product=own(self._product, self._product.name)),
            theme.DISPLAY,
            align=MIDDLE,
        )
        canvas.text(self._question, tr("Who is training?"), theme.Type(11), theme.MUTED, MIDDLE)
        if self._for_badge:
            canvas.box(self._for_badge, theme.ACCENT_DIM)
            canvas.text(
                self._for_badge.adjusted(6, 2, -6, -2), tr("Hold your badge to the reader."), theme.LABEL, align=MIDDLE
            )
        if left := self._interrupted:
            done, total = len(Build.rebuilt(left.product, left.events).done), len(left.product.steps)
            name = left.visit.name or tr("Guest")
            words = layout.split(self._offer, 2)[0]
            canvas.box(words, theme.ACCENT_DIM)
            canvas.text(
                words.adjusted(10, 2, -6, -2),
                name + "\n" + tr("Stopped after {done} of {total} steps.", done=done, total=total),
                theme.LABEL,
            )
