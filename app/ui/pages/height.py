"""Setting the table's height."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.pages.page import Page, draw_heading
from app.ui.panel import Panel
from app.ui.slider import SlideAndHold
from assets.words import tr
from hardware.lift.governor import Why
from hardware.lift.lift import Lift
from hardware.lift.protocols import Way

LOOK_MS, ROW_MM = 100, 44


class HeightPage(Page):
    """`done` is given the height to remember, if any."""

    lasting = signed_in = True

    def __init__(self, parent: Panel, lift: Lift, wanted_mm: int | None, *, done: Callable[[int | None], None]) -> None:
        super().__init__(parent)
        self._lift, self._wanted_mm = lift, wanted_mm
        self._shown: tuple[float | None, str] = None, ""
        moves: list[tuple[str, str, Callable[[], None]]] = [
            (tr("Down"), "down", partial(lift.begin, Way.DOWN)),
            (tr("Up"), "up", partial(lift.begin, Way.UP)),
        ]
        if wanted_mm:
            moves.insert(0, (tr("To your height: {cm} cm", cm=round(wanted_mm / 10)), "person", self._go_to_wanted))
        for number, (label, icon, begin) in enumerate(moves, 1):
            row = layout.band(layout.SHEET, layout.SHEET.height() + theme.GAP - number * (ROW_MM + theme.GAP), ROW_MM)
            SlideAndHold(self, row, label, icon, begin=begin, hold=lift.hold, end=lift.release)
        self._remember = TouchButton(
            self,
            layout.LEFT_BUTTONS[2],
            tr("Keep as mine"),
            lambda: done((lift.height_mm and round(lift.height_mm)) or None),
            icon="person",
        )
        TouchButton(self, layout.RIGHT_BUTTONS[2], tr("Done"), partial(done, None), icon="check", primary=True)
        timer = QTimer(self, interval=LOOK_MS)
        timer.timeout.connect(self._look)
        timer.start()
        self._look()

    def draw(self, canvas: Canvas) -> None:
        height_mm, trouble = self._shown
        title = tr("Table height") + (f": {height_mm / 10:.0f} cm" if height_mm else "")
        draw_heading(canvas, title, tr("Slide a knob across and hold it. Let go to stop."))
        warning = tr("First check that nobody and nothing is under or above the table.")
        canvas.caption(layout.band(layout.SHEET, 44, 22), "warning", warning, theme.SMALL_BOLD, theme.CAUTION)
        canvas.text(
            layout.band(layout.SHEET, 72, 36), tr(trouble) if isinstance(trouble, Why) else trouble, theme.LABEL
        )

    def _go_to_wanted(self) -> None:
        self._lift.begin(Way.UP if (self._wanted_mm or 0) > (self._lift.height_mm or 0) else Way.DOWN, self._wanted_mm)

    def _look(self) -> None:
        self._lift.attend()
        self._remember.setEnabled(self._lift.height_mm is not None)
        if self._shown != (now := (self._lift.height_mm, self._lift.problem or self._lift.why)):
            self._shown = now
            self.update()
