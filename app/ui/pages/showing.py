"""Showing the table a new product, by building it once under the camera."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage

from app.authoring.shelf import Draft
from app.authoring.shown import draft_from_shots
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.errands import Errands
from app.ui.pages.page import Page
from app.ui.panel import Panel
from assets.words import counted
from hardware.camera_service.client import CameraClient
from hardware.vision.showing import Showing

LOOK_MS = 150


class ShowingPage(Page):
    """`leave` is told whether a draft has been made."""

    hands_on = True

    def __init__(
        self,
        parent: Panel,
        camera: CameraClient,
        showing: Showing,
        name: str,
        draft: Draft,
        *,
        leave: Callable[[bool], object],
    ) -> None:
        super().__init__(parent)
        self._camera, self.showing, self._errands = camera, showing, Errands(self)
        self._picture: QImage | None = None
        self.sentence, self.note, self.asking = (
            "Lay the bare base straight in the work area, then tap Start.",
            "",
            False,
        )
        self._timer = QTimer(self, interval=LOOK_MS)
        self._timer.timeout.connect(self._look)
        self._finish = partial(
            self._errands.run, lambda: draft_from_shots(showing.shots, name, draft), lambda _: leave(True), self._remark
        )
        TouchButton(self, layout.LEFT_BUTTONS[2], "Cancel", partial(leave, False), icon="leave")
        self._turned = TouchButton(
            self,
            layout.LEFT_BUTTONS[1],
            "I turned it",
            partial(self._answer, turned=True),
            icon="turn",
            style=theme.SMALL_BOLD,
        )
        self._part = TouchButton(
            self,
            layout.RIGHT_BUTTONS[1],
            "It is a part",
            partial(self._answer, turned=False),
            icon="cube",
            style=theme.SMALL_BOLD,
        )
        self._go = TouchButton(self, layout.RIGHT_BUTTONS[2], "Start", self._start, icon="start", primary=True)
        self._show_buttons()

    def draw(self, canvas: Canvas) -> None:
        if self._picture:
            canvas.image(layout.STAGE.adjusted(0, 8, 0, -8), self._picture)
        else:
            canvas.icon("camera", layout.STAGE.center(), 60, theme.RAISED)
        canvas.caption(
            layout.SENTENCE, None, self.sentence, theme.SENTENCE, theme.CAUTION if self.asking else theme.INK
        )
        canvas.text(layout.PROGRESS, self.note, theme.SMALL, theme.MUTED, MIDDLE)

    def _start(self) -> None:
        self._timer.start()
        self._go.action = self._finish
        self._go.restyle("Finished", "check", primary=True)
        self._show_buttons()

    def _look(self) -> None:
        if not (self._errands.busy or self.asking):
            self._errands.run(lambda: self.showing.see(self._camera.photograph()), self._seen, self._remark)

    def _seen(self, changed: bool) -> None:
        shots = self.showing.shots
        if changed:
            face = np.ascontiguousarray(shots[-1].face)
            self._picture = QImage(
                face.data, face.shape[1], face.shape[0], face.strides[0], QImage.Format.Format_BGR888
            ).copy()
            self.asking = shots[-1].may_be_a_turn
        self.sentence = (
            "Did you turn it over, or is that a part?"
            if self.asking
            else "Put in the next part, then take your hands away."
        )
        steps = sum(len(shot.new) for shot in shots)
        self._remark(f"{counted(steps, 'step')} so far. To undo one, take its part out again.")

    def _answer(self, *, turned: bool) -> None:
        self.asking = False
        self._errands.run(self.showing.was_a_turn if turned else bool, lambda _: self._seen(False), self._remark)

    def _remark(self, note: str) -> None:
        self.note = note
        self._show_buttons()
        self.redraw(layout.SHEET)

    def _show_buttons(self) -> None:
        shots = self.showing.shots
        self._turned.setVisible(bool(shots and shots[-1].new))
        self._part.setVisible(self.asking)
        self._go.setEnabled(not self._timer.isActive() or (any(shot.new for shot in shots) and not self.asking))
