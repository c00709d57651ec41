"""The page that guides a build."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent

from app.events import Help, Mode
from app.training import encouragement
from app.training.guidance import Advice, Button, Guidance, Move
from app.training.session import Command, Session
from app.ui import layout, theme, trays
from app.ui.button import TouchButton
from app.ui.canvas import LEFT, MIDDLE, Canvas
from app.ui.media import MediaView
from app.ui.modes import ModeChoice, Unaided
from app.ui.pages.page import Page
from app.ui.panel import Drawing, Panel
from app.ui.pictures import Pictures
from app.ui.result import Result
from app.ui.stage import Stage
from app.ui.touch import DOUBLE_TAP_S
from assets.words import tr
from config.preferences import Preferences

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
LABELS = {Button.REPEAT: "Repeat", Button.PREVIOUS: "Previous", Button.HELP: "Help", Button.NO: "No"}
ICONS = {Advice.IDLE: None, Advice.PLACE: "place", Advice.FLIP: "turn", Advice.REMOVE: "take", Advice.DONE: "check"}
MOST_SEGMENTS = 40
READING_S = 3


class BuildPage(Page):
    lasting = hands_on = signed_in = True

    def __init__(
        self,
        parent: Panel,
        pictures: Pictures,
        session: Session,
        changed: Callable[[], None],
        left_parts: set[str],
    ) -> None:
        super().__init__(parent)
        self._session, self._changed, self._pictures, self._left_parts = session, changed, pictures, left_parts
        self.guidance, self._preferences = session.guidance, session.visit.preferences
        self.stage = Stage(self, pictures)
        self.card: Panel | None = None
        self.media = MediaView(self, layout.STAGE if self.guidance.product.schematic else layout.INSET)
        self._key_point = Drawing(self, layout.KEY_POINT, self._draw_key_point)
        self._sentence = Drawing(self, layout.SENTENCE, self._draw_sentence)
        self._progress = Drawing(self, layout.PROGRESS, self._draw_progress)
        self._buttons = {
            button: _CommandButton(self, area, button) for button, area in _areas(self._preferences).items()
        }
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
        pointing = guidance.help is Help.DETAILED and self._preferences.output != "voice"
        if not (move.part and pointing) or move.only_turn or guidance.review or guidance.asking:
            return None
        return move.part, trays.WRONG if guidance.mistake else trays.PUT_BACK if move.outward else trays.TAKE

    def send(self, command: Command) -> None:
        if command.button is Button.REPEAT:
            self.stage.rewind()
        self._session.command(command)
        self._changed()

    def key(self, event: QKeyEvent) -> None:
        button = KEYS.get(Qt.Key(event.key()))
        if button is None or event.isAutoRepeat() or time.monotonic() - self._last_key_time < DOUBLE_TAP_S:
            return
        self._last_key_time = time.monotonic()
        # One pedal is enough, but a press too many does not sweep the end screen away.
        read = not self.guidance.result or time.monotonic() - self._shown_at > READING_S
        starts = button is Button.NEXT and Button.START in self.guidance.buttons and read
        answers = {Button.NEXT: Button.YES, Button.PREVIOUS: Button.NO} if self.guidance.asking else {}
        if Button.HELP in self.guidance.buttons and not self.guidance.mode.is_unaided:
            answers[Button.REPEAT] = Button.HELP
        self.send(Command(Button.START if starts else answers.get(button, button)))

    def _show(self, before: Guidance | None) -> None:
        guidance, self._shown_at = self.guidance, time.monotonic()
        if before is None or (guidance.shown, guidance.help) != (before.shown, before.help):
            move = guidance.shown
            if self._preferences.output == "voice":
                move = Move(move.contents, move.side)
            moving = guidance.help is Help.DETAILED and not self._preferences.reduced_motion
            self.stage.play(move, from_left=move.part in self._left_parts, fault=guidance.mistake, moving=moving)
        if not (isinstance(self.card, Unaided) and guidance.silent and guidance.mode.is_unaided):
            self._show_card()
        for drawing in (self._sentence, self._progress, self._key_point):
            drawing.update()
        self._show_media()
        self._show_buttons()

    def _show_media(self) -> None:
        guidance, move = self.guidance, self.guidance.shown
        wanted = (
            guidance.running
            and move.step
            and not (move.outward or move.only_turn or self._preferences.output == "voice")
        )
        name, folder = wanted and guidance.product.step[move.step or ""].media, self._pictures.folder
        self.media.play(folder / name if name and folder else None, moving=not self._preferences.reduced_motion)
        self.stage.setVisible(not self.card and not (name and guidance.product.schematic))

    def _show_card(self) -> None:
        guidance, session, product = self.guidance, self._session, self.guidance.product
        if self.card:
            self.card.discard()
        self.card = None
        if guidance.result:
            needed = session.tutor.tests_needed(session.product)
            verdict = ""
            if guidance.mode is Mode.TEST:
                verdict = encouragement.verdict(session.standing, session.qualification, needed)
            # One Next for a whole build says nothing of its steps' times.
            timed = self._preferences.timing and not (guidance.result.by_hand and guidance.mode.is_unaided)
            self.card = Result(self, product, guidance.result, self._pictures, verdict=verdict, timed=timed)
        elif guidance.advice is Advice.IDLE and not session.tutor.rules.mode:
            self.card = ModeChoice(
                self, product, self._pictures, guidance.mode, session.tutor.recommended(product), self._choose
            )
        elif guidance.silent and guidance.mode.is_unaided:
            self.card = Unaided(self, product, self._pictures, guidance.mode)
        if self.card:
            self.card.lower()
            self.card.show()

    def _show_buttons(self) -> None:
        guidance, buttons = self.guidance, self._buttons
        for button, widget in buttons.items():
            widget.setEnabled(button in guidance.buttons)
        for button in (Button.YES, Button.NO):
            buttons[button].setVisible(button in guidance.buttons)
        buttons[Button.START].setVisible(not guidance.running)
        buttons[Button.HELP].setVisible(guidance.running)
        buttons[Button.START].restyle(tr("Next build") if guidance.result else tr("Start"), "start", primary=True)
        yes = tr("Yes") if guidance.asking else tr("It is right") if guidance.mistake else tr("It is done")
        buttons[Button.YES].restyle(yes, "check", primary=guidance.asking)
        confirms = guidance.next_confirms
        buttons[Button.NEXT].restyle(
            tr("Next"), "check" if confirms else "next", primary=confirms or bool(guidance.review)
        )

    def _choose(self, mode: Mode) -> None:
        self._session.choose_mode(mode)
        self._changed()

    def _draw_key_point(self, canvas: Canvas) -> None:
        canvas.text(layout.KEY_POINT, self.guidance.key_point, theme.BODY, theme.CAUTION, MIDDLE)

    def _draw_sentence(self, canvas: Canvas) -> None:
        guidance = self.guidance
        icon, colour = None if guidance.silent else ICONS[guidance.advice], theme.ACCENT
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
                left = tr("Taking the kit apart for the next build: {count} to go", count=len(guidance.move.contents))
                canvas.caption(area, None, left, theme.SMALL, theme.MUTED)
            return
        if guidance.mode.is_unaided:
            return
        bar = QRectF(area.left() + 84, area.center().y() - 2, 196, 4)
        if total <= MOST_SEGMENTS:
            for number, segment in enumerate(layout.split(bar, total, min(3, 60 / total))):
                canvas.box(segment, theme.ACCENT if number < done else theme.RAISED, 2)
        else:
            canvas.box(bar, theme.RAISED, 2)
            canvas.box(bar.adjusted(0, 0, bar.width() * (done / total - 1), 0), theme.ACCENT, 2)
        words = QRectF(QPointF(bar.right() + 8, area.top()), area.bottomRight())
        canvas.text(words, tr("{done} of {total} done", done=done, total=total), theme.SMALL, theme.MUTED, LEFT)


def _areas(preferences: Preferences) -> dict[Button, QRectF]:
    """Help takes Start's place during a build. For someone seated, the answers come down to the near edge."""
    other, leading = layout.flanks(preferences)
    no, yes = (
        (other[2], other[1]) if preferences.seated else layout.ANSWER_BUTTONS[:: -1 if preferences.left_handed else 1]
    )
    near = {Button.REPEAT: other[1], Button.PREVIOUS: other[2], Button.NEXT: leading[2]}
    return near | {Button.START: leading[1], Button.HELP: leading[1], Button.NO: no, Button.YES: yes}


class _CommandButton(TouchButton):
    """Its command names the guidance that was showing when the finger came down."""

    def __init__(self, page: BuildPage, area: QRectF, button: Button) -> None:
        icon = "cross" if button is Button.NO else button
        super().__init__(page, area, tr(LABELS.get(button, "")), lambda: None, icon=icon)
        self._button = button

    def action_at_press(self) -> Callable[[], object]:
        page = self.parent()
        assert isinstance(page, BuildPage)
        return partial(page.send, Command(self._button, page.guidance))
