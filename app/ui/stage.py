"""The 3D animation in the centre of the table."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, QTimer

from app.training.guidance import Move
from app.ui import layout, theme
from app.ui.canvas import MIDDLE, Canvas
from app.ui.films import Cel, Film
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from assets.words import tr

FRAME_MS = 16
TELLING_S = 0.45


class Stage(Panel):
    """Redraws only what moves. A film plays on until the next one is ready, which takes a frame or two."""

    def __init__(self, parent: Panel, pictures: Pictures, area: QRectF = layout.STAGE) -> None:
        super().__init__(parent, area)
        self._pictures, self._origin = pictures, pictures.director.origin + area.center() - layout.STAGE.center()
        self._film: Film | None = None
        self._cels: Sequence[Cel] = ()
        self._began, self._moving = 0.0, True
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self.show_frame(time.monotonic() - self._began))

    def play(self, move: Move, *, from_left: bool, fault: bool, moving: bool = True) -> None:
        """Unless `moving`, only the moment when the part is about to go in or out."""
        director, self._moving = self._pictures.director, moving
        self._pictures.ask(self, lambda: director.film(move, from_left=from_left, fault=fault), self._begin)

    def rewind(self) -> None:
        self._began = time.monotonic()

    def freeze(self, time_s: float) -> None:
        """Stop on one frame, for a screenshot or a measurement."""
        self._timer.stop()
        self.show_frame(time_s)

    def show_frame(self, time_s: float) -> None:
        cels = self._film.cels(time_s) if self._film else ()
        for cel in set(cels) ^ set(self._cels):
            self.redraw(cel.picture.area(self._origin))
        self._cels = cels

    def draw(self, canvas: Canvas) -> None:
        if not self._film:
            canvas.text(self.area, tr("Preparing the pictures…"), theme.BODY, theme.MUTED, MIDDLE)
        for picture, opacity in self._cels:
            canvas.picture(picture, self._origin, opacity)

    def _begin(self, film: Film) -> None:
        self._film = film
        self.rewind()
        self.freeze(0 if self._moving else TELLING_S)
        self.update()
        if film.clips and self._moving:
            self._timer.start()
