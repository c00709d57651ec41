"""What a study's participant sees. It is in English, as the consent that is recorded is."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QTimer

from app.devices import Devices
from app.studies.questions import Question
from app.studies.sitting import Sitting
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.errands import Errands
from app.ui.pages.page import Page, draw_heading
from app.ui.panel import Panel
from hardware.sensors.contract import Sample
from hardware.sensors.registry import FOR_STUDIES, KINDS

ROW_MM, PLOT_MS, PLOTTED_S = 44, 200, 20


def _row(from_bottom: int) -> QRectF:
    return layout.band(layout.SHEET, layout.SHEET.height() - ROW_MM - from_bottom * (ROW_MM + theme.GAP), ROW_MM)


class StatementPage(Page):
    """A text, and answers of which none stands out."""

    def __init__(self, parent: Panel, title: str, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(parent)
        self.title, self.text = title, text
        for (label, action), area in zip(answers.items(), layout.split(_row(0), len(answers) or 1), strict=False):
            TouchButton(self, area, label, action)

    def draw(self, canvas: Canvas) -> None:
        canvas.text(layout.band(layout.SHEET, 0, 26), self.title, theme.TITLE)
        canvas.text(layout.band(layout.SHEET, 32, 180), self.text, theme.Type(11))


class QuestionPage(Page):
    """A `guess` is only offered. A skipped question is answered with None."""

    def __init__(
        self,
        parent: Panel,
        question: Question,
        place: str,
        guess: object,
        *,
        done: Callable[[object], None],
        leave: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self.question, self._place, self._typed = question, place, ""
        if question.answers:
            for (label, value), area in zip(
                question.answers.items(), layout.split(_row(0), len(question.answers), 6), strict=True
            ):
                TouchButton(self, area, label, partial(done, value))
        else:
            keys = [*layout.split(_row(1), 6, 6), *layout.split(_row(0), 6, 6)]
            for digit, area in zip("1234567890", keys[:5] + keys[6:11], strict=True):
                TouchButton(self, area, digit, partial(self._type, digit), repeats=True)
            TouchButton(self, keys[5], "", partial(self._type, ""), icon="erase")
            self._accept = TouchButton(self, keys[11], "OK", lambda: done(int(self._typed)), primary=True)
            self._accept.setEnabled(False)
        if guess is not None:
            TouchButton(
                self,
                _row(2).adjusted(214, 0, 0, 0),
                f"The camera guesses {guess}. That is right",
                partial(done, guess),
                style=theme.SMALL_BOLD,
            )
        TouchButton(self, layout.LEFT_BUTTONS[2], "Withdraw", leave, icon="cross")
        TouchButton(self, layout.RIGHT_BUTTONS[2], "Skip", partial(done, None), icon="next")

    def draw(self, canvas: Canvas) -> None:
        canvas.text(layout.band(layout.SHEET, 20, 16), self._place, theme.BODY, theme.MUTED)
        canvas.text(layout.band(layout.SHEET, 38, 56), self.question.words, theme.TITLE)
        if not self.question.answers:
            canvas.box(field := _row(2).adjusted(0, 0, -222, 0), theme.SURFACE)
            canvas.text(
                field,
                self._typed or "{} to {}".format(*self.question.limits),
                theme.KEY,
                theme.INK if self._typed else theme.MUTED,
                MIDDLE,
            )

    def _type(self, digit: str) -> None:
        self._typed = digit and (self._typed + digit)[:3]
        least, most = self.question.limits
        self._accept.setEnabled(least <= int(self._typed or 0) <= most)
        self.update()


class SensorsPage(Page):
    """The participant's code, and what each sensor measures now."""

    def __init__(
        self, parent: Panel, sitting: Sitting, devices: Devices, *, go_on: Callable[[], None], leave: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self._sitting, self._sensors, self._errands = sitting, devices.sensors, Errands(self)
        self.note = "Note it down: with it you can withdraw later."
        TouchButton(self, layout.LEFT_BUTTONS[2], "Withdraw", leave, icon="cross")
        TouchButton(self, layout.RIGHT_BUTTONS[2], "Continue", go_on, icon="next", primary=True)
        calibrated = (kind for kind in sitting.sensors if FOR_STUDIES[kind].calibration)
        for kind, area in zip(calibrated, layout.RIGHT_BUTTONS[1::-1], strict=False):
            label = f"Calibrate {KINDS[kind].name}"
            TouchButton(self, area, label, partial(self._calibrate, kind), icon="target", style=theme.SMALL_BOLD)
        timer = QTimer(self, interval=PLOT_MS)
        timer.timeout.connect(self.update)
        timer.start()

    def draw(self, canvas: Canvas) -> None:
        draw_heading(canvas, f"Your code is {self._sitting.participant.code}", self.note)
        for number, kind in enumerate(self._sitting.sensors):
            card, shown = layout.band(layout.SHEET, 46 + 74 * number, 68), FOR_STUDIES[kind]
            samples = [
                each for each in self._sitting.recent[shown.plotted] if each.time_s > time.monotonic() - PLOTTED_S
            ]
            canvas.box(card, theme.SURFACE)
            canvas.text(QRectF(card.left() + 8, card.top() + 10, 84, 16), shown.caption, theme.SMALL, theme.MUTED)
            if problem := self._sensors[kind].problem:
                canvas.text(card.adjusted(100, 4, -8, -4), problem, theme.SMALL, theme.CAUTION)
            elif samples:
                canvas.text(QRectF(card.left() + 8, card.top() + 28, 84, 26), f"{samples[-1].value:.2f}", theme.KEY)
                canvas.line(_trace(samples, card.adjusted(100, 8, -8, -8)), theme.ACCENT, 0.9)

    def _calibrate(self, kind: str) -> None:
        self.note, say = FOR_STUDIES[kind].calibration, partial(setattr, self, "note")
        self._errands.run(self._sensors[kind].calibrate, lambda _: say(f"The {KINDS[kind].name} is calibrated."), say)


def _trace(samples: Sequence[Sample], area: QRectF) -> list[QPointF]:
    values = [sample.value for sample in samples]
    middle, span = (max(values) + min(values)) / 2, max(max(values) - min(values), 0.2)
    return [
        QPointF(
            area.right() - (samples[-1].time_s - time_s) / PLOTTED_S * area.width(),
            area.center().y() - (value - middle) / span * area.height(),
        )
        for time_s, _, value in samples[:: 1 + len(samples) // 300]
    ]
