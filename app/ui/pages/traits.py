"""The optional questions that help the predictor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF

from app.records.people import Visit
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.pages.page import Page, draw_heading
from app.ui.panel import Panel
from app.ui.ruler import HeightRuler
from assets.words import tr
from config.traits import Traits

QUESTIONS = {
    "height_cm": "Height",
    "gender": "Gender",
    "glasses": "Glasses",
    "sleep": "Last night’s sleep",
}
ANSWERS: dict[str, dict[str, object]] = {
    "gender": {"Female": "female", "Male": "male", "Other": "other"},
    "glasses": {"Yes": True, "No": False},
    "sleep": {"Very poor": 1, "Poor": 2, "Fair": 3, "Good": 4, "Very good": 5},
}
ROW_MM, QUESTION_MM = 44, 104


class TraitsPage(Page):
    """Asks only what is not known yet. Tapping an answer again takes it back. `seen_cm` is only offered."""

    def __init__(
        self,
        parent: Panel,
        visit: Visit,
        seen_cm: int | None,
        *,
        done: Callable[[Visit], None],
        back: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self._visit, self._done = visit, done
        self._answers: dict[str, object] = visit.traits.model_dump()
        asked = [trait for trait in QUESTIONS if self._answers[trait] is None]
        top = layout.SHEET.height() - len(asked) * (ROW_MM + theme.GAP) + theme.GAP
        self._heading = layout.band(layout.SHEET, top - 60, 50)
        self._rows = {
            trait: layout.band(layout.SHEET, top + n * (ROW_MM + theme.GAP), ROW_MM) for n, trait in enumerate(asked)
        }
        self._buttons: list[tuple[TouchButton, str, object]] = []
        for trait, row in self._rows.items():
            area = row.adjusted(QUESTION_MM, 0, 0, 0)
            if trait in ANSWERS:
                self._offer(trait, area)
            else:
                self._ruler = HeightRuler(self, area.adjusted(0, 0, -50, 0), partial(self._answer, trait))
                TouchButton(
                    self, area.adjusted(area.width() - 44, 0, 0, 0), "", partial(self._ruler.set, None), icon="erase"
                )
                if seen_cm:
                    offer = tr("I am {cm} cm", cm=seen_cm)
                    TouchButton(
                        self, layout.RIGHT_BUTTONS[0], offer, partial(self._ruler.set, seen_cm), style=theme.SMALL_BOLD
                    )
        TouchButton(self, layout.LEFT_BUTTONS[2], tr("Back"), back, icon="previous")
        self._continue = TouchButton(self, layout.RIGHT_BUTTONS[2], tr("Skip"), self._finish, icon="next", primary=True)

    def draw(self, canvas: Canvas) -> None:
        title = tr("Hello, {name}", name=self._visit.name) if self._visit.name else tr("Hello")
        draw_heading(
            canvas, title, tr("These help the table suggest an order for you. Skip any you like."), self._heading
        )
        for trait, row in self._rows.items():
            canvas.text(row.adjusted(0, 0, QUESTION_MM - row.width() - 6, 0), tr(QUESTIONS[trait]), theme.LABEL)

    def _offer(self, trait: str, area: QRectF) -> None:
        for (label, value), cell in zip(
            ANSWERS[trait].items(), layout.split(area, len(ANSWERS[trait]), 6), strict=True
        ):
            self._buttons.append(
                (TouchButton(self, cell, tr(label), partial(self._toggle, trait, value)), trait, value)
            )

    def _toggle(self, trait: str, value: object) -> None:
        self._answer(trait, None if self._answers[trait] == value else value)

    def _answer(self, trait: str, value: object) -> None:
        self._answers[trait] = value
        for button, its_trait, its_value in self._buttons:
            chosen = self._answers[its_trait] == its_value
            button.restyle(button.label, "check" if chosen else None, primary=chosen)
        answered = any(self._answers[each] is not None for each in self._rows)
        self._continue.restyle(tr("Continue") if answered else tr("Skip"), "next", primary=True)

    def _finish(self) -> None:
        self._done(replace(self._visit, traits=Traits.model_validate(self._answers)))
