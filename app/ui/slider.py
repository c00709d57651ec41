"""A control that nothing lying on the glass can work: slide its knob across, and hold it there."""

import time
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QTimer
from shiboken6 import isValid

from app.ui import theme
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.touch import Control

KNOB_MM, STRAY_MM, SLIDE_S, BEAT_MS = 56, 15, 3.0, 80
# A share of the way. A longer one is no slide: the screen has taken one contact for another.
LONGEST_JUMP = 0.35


class SlideAndHold(Control):
    """`begin` is called once when the knob arrives, `hold` again and again while it stays, and `end` when it goes."""

    def __init__(
        self,
        parent: Panel,
        area: QRectF,
        label: str,
        icon: str,
        *,
        begin: Callable[[], None],
        hold: Callable[[], None],
        end: Callable[[], None],
    ) -> None:
        super().__init__(parent, area)
        self.label, self._icon, self._begin, self._end = label, icon, begin, end
        self.setObjectName(label)
        self._slide: _Slide | None = None
        self._share = 0.0
        self._beat = QTimer(self, interval=BEAT_MS)
        self._beat.timeout.connect(hold)

    @property
    def knob(self) -> QRectF:
        return QRectF(
            self.area.left() + self._share * (self.area.width() - KNOB_MM), self.area.top(), KNOB_MM, self.area.height()
        )

    def press(self, point: QPointF) -> "_Slide | None":
        self.let_go()
        self._slide = _Slide(self) if self.knob.contains(point) else None
        return self._slide

    def follow(self, slide: "_Slide", point: QPointF | None) -> None:
        if slide is not self._slide:
            return
        if not point or not self.area.adjusted(-STRAY_MM, -STRAY_MM, STRAY_MM, STRAY_MM).contains(point):
            self.let_go()
            return
        before, self._share = (
            self._share,
            min(1, max(0, (point.x() - self.area.left() - KNOB_MM / 2) / (self.area.width() - KNOB_MM))),
        )
        if self._beat.isActive():
            if self._share < 0.75:
                self.let_go()
        elif time.monotonic() - slide.began_s > SLIDE_S or self._share - before > LONGEST_JUMP:
            self.let_go()
        elif self._share > 0.85:
            self._begin()
            self._beat.start()
        self.update()

    def let_go(self) -> None:
        if self._beat.isActive():
            self._beat.stop()
            self._end()
        self._slide, self._share = None, 0
        self.update()

    def draw(self, canvas: Canvas) -> None:
        canvas.box(self.area, theme.SURFACE)
        canvas.text(self.area, self.label, theme.LABEL, theme.INK, MIDDLE)
        canvas.icon("next", QPointF(self.area.right() - KNOB_MM / 2, self.area.center().y()), 16, theme.FAINT)
        canvas.box(self.knob, theme.CAUTION if self._beat.isActive() else theme.ACCENT)
        canvas.icon(self._icon, self.knob.center(), 20, theme.ON_BRIGHT)


class _Slide:
    def __init__(self, slider: SlideAndHold) -> None:
        self._slider, self.began_s = slider, time.monotonic()

    def move(self, point: QPointF | None) -> None:
        if isValid(self._slider):
            self._slider.follow(self, point)

    def lift(self, point: QPointF) -> bool:
        self.cancel()
        return False

    def cancel(self) -> None:
        self.move(None)
