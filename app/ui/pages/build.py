"""The page that guides a build."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from app.training.guidance import Advice, Button, Guidance
from app.training.session import Command
from app.ui import layout, theme, trays
from app.ui.button import TouchButton
from app.ui.canvas import LEFT, Canvas
from app.ui.pages.page import Page
from app.ui.panel import Drawing, Panel
from app.ui.pictures import Pictures
from app.ui.result import Result
from app.ui.stage import Stage
from app.ui.touch import DOUBLE_TAP_S

# Badge readers type letters, digits and Enter, so none of those is here.
KEYS = {
    Qt.Key.Key_Right: Button.NEXT,
    Qt.Key.Key_PageDown: Button.NEXT,
    Qt.Key.Key_Left: Button.PREVIOUS,
    Qt.Key.Key_PageUp: Button.PREVIOUS,
    Qt.Key.Key_Up: Button.REPEAT,
    Qt.Key.Key_Down: Button.START,
    Qt.Key.Key_Home: Button.START,
}
AREAS = {
    Button.REPEAT: layout.LEFT_BUTTONS[1],
    Button.PREVIOUS: layout.LEFT_BUTTONS[2],
    Button.START: layout.RIGHT_BUTTONS[1],
    Button.NEXT: layout.RIGHT_BUTTONS[2],
    Button.NO: layout.ANSWER_BUTTONS[0],
    Button.YES: layout.ANSWER_BUTTONS[1],
}
ICONS = {Advice.IDLE: None, Advice.PLACE: "place", Advice.FLIP: "turn", Advice.REMOVE: "take", Advice.DONE: "check"}
MOST_SEGMENTS = 40
READING_S = 3


class BuildPage(Page):
    lasting = hands_on = True

    def __init__(
        self,
        parent: Panel,
        pictures: Pictures,
        guidance: Guidance,
        send: Callable[[Command], None],
        left_parts: set[str | None],
    ) -> None:
        super().__init__(parent)
        self.guidance, self._send, self._pictures, self._left_parts = guidance, send, pictures, left_parts
        self.stage = Stage(self, pictures)
        self._result: Result | None = None
        self._sentence = Drawing(self, layout.SENTENCE, self._draw_sentence)
        self._progress = Drawing(self, layout.PROGRESS, self._draw_progress)
        self._buttons = {button: _CommandButton(self, button) for button in Button}
        self._last_key_time = -DOUBLE_TAP_S
        self._show(None)

    def show_guidance(self, guidance: Guidance) -> None:
        before, self.guidance = self.guidance, guidance
        self._show(before)

    def cue(self) -> tuple[str | None, trays.Cue] | None:
        guidance, move = self.guidance, self.guidance.move
        if guidance.advice is Advice.DONE:
            return None, trays.PUT_HERE
        if guidance.unneeded:
            return guidance.unneeded, trays.WRONG
        if not move.part or move.only_turn or guidance.review or guidance.asking:
            return None
        return move.part, trays.WRONG if guidance.mistake else trays.PUT_BACK if move.outward else trays.TAKE

    def send(self, command: Command) -> None:
        if command.button is Button.REPEAT:
            self.stage.rewind()
        self._send(command)

    def key(self, event: QKeyEvent) -> None:
        button = KEYS.get(Qt.Key(event.key()))
        if button is None or event.isAutoRepeat() or time.monotonic() - self._last_key_time < DOUBLE_TAP_S:
            return
        self._last_key_time = time.monotonic()
        # One pedal is enough, but a press too many does not sweep the end screen away.
        read = not self.guidance.result or time.monotonic() - self._shown_at > READING_S
        starts = button is Button.NEXT and Button.START in self.guidance.buttons and read
        answers = {Button.NEXT: Button.YES, Button.PREVIOUS: Button.NO} if self.guidance.asking else {}
        self.send(Command(Button.START if starts else answers.get(button, button)))

    def _show(self, before: Guidance | None) -> None:
        guidance, self._shown_at = self.guidance, time.monotonic()
        if before is None or guidance.shown != before.shown:
            move = guidance.shown
            self.stage.play(move, from_left=move.part in self._left_parts, fault=guidance.mistake)
        if self._result:
            self._result.discard()
            self._result = None
        if guidance.result:
            self._result = Result(self, guidance.product, guidance.result, self._pictures)
            self._result.show()
        self.stage.setVisible(not self._result)
        self._sentence.update()
        self._progress.update()
        for button, widget in self._buttons.items():
            widget.setEnabled(button in guidance.buttons)
        self._buttons[Button.START].restyle("Next build" if guidance.result else "Start", "start", primary=True)
        self._buttons[Button.YES].restyle(
            "Yes" if guidance.asking else "It is right" if guidance.mistake else "It is done",
            "check",
            primary=guidance.asking,
        )
        self._buttons[Button.NO].restyle("No", "cross")
        for answer in (Button.YES, Button.NO):
            self._buttons[answer].setVisible(answer in guidance.buttons)
        confirms = guidance.next_confirms
        self._buttons[Button.NEXT].restyle(
            "Next", "check" if confirms else "next", primary=confirms or bool(guidance.review)
        )

    def _draw_sentence(self, canvas: Canvas) -> None:
        guidance = self.guidance
        icon, colour = ICONS[guidance.advice], theme.ACCENT
        if guidance.review:
            icon, colour = "previous", theme.MUTED
        elif guidance.asking or guidance.unneeded:
            icon, colour = "camera" if guidance.asking else "hand", theme.CAUTION
        elif guidance.mistake:
            icon, colour = "warning", theme.FAULT
        ink = theme.FAULT if guidance.mistake and not guidance.asking else theme.INK
        canvas.caption(layout.SENTENCE, icon, guidance.sentence, theme.SENTENCE, ink, colour)

    def _draw_progress(self, canvas: Canvas) -> None:
        guidance, area = self.guidance, layout.PROGRESS
        done, total = len(guidance.done), len(guidance.product.steps)
        if not guidance.running:
            if guidance.move.step:
                left = f"Taking the kit apart for the next build: {len(guidance.move.contents)} to go"
                canvas.caption(area, None, left, theme.SMALL, theme.MUTED)
            return
        bar = QRectF(area.left() + 84, area.center().y() - 2, 196, 4)
        if total <= MOST_SEGMENTS:
            for number, segment in enumerate(layout.split(bar, total, min(3, 60 / total))):
                canvas.box(segment, theme.ACCENT if number < done else theme.RAISED, 2)
        else:
            canvas.box(bar, theme.RAISED, 2)
            canvas.box(bar.adjusted(0, 0, bar.width() * (done / total - 1), 0), theme.ACCENT, 2)
        words = QRectF(QPointF(bar.right() + 8, area.top()), area.bottomRight())
        canvas.text(words, f"{done} of {total} done", theme.SMALL, theme.MUTED, LEFT)


class _CommandButton(TouchButton):
    """Its command names the guidance that was showing when the finger came down."""

    def __init__(self, page: BuildPage, button: Button) -> None:
        super().__init__(page, AREAS[button], button.capitalize(), lambda: None, icon=button)
        self._button = button

    def action_at_press(self) -> Callable[[], object]:
        page = self.parent()
        assert isinstance(page, BuildPage)
        return partial(page.send, Command(self._button, page.guidance))
