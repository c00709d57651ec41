"""A step's photo, or its video, which plays over and over without sound."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage

from app.ui import theme
from app.ui.canvas import MIDDLE, Canvas
from app.ui.errands import Errands
from app.ui.panel import Panel
from assets.media import frames

Film = Iterator[tuple[QImage, float]]


class MediaView(Panel):
    """Only the frame on show is in memory."""

    def __init__(self, parent: Panel, area: QRectF) -> None:
        super().__init__(parent, area)
        self.path: Path | None = None
        self.image: QImage | None = None
        self._film: Film | None = None
        self._errands, self._problem, self._moving = Errands(self), "", True
        self.hide()

    def play(self, path: Path | None, *, moving: bool = True) -> None:
        if path == self.path:
            return
        self.path, self.image, self._problem, self._moving = path, None, "", moving
        size = (self.size() * self.devicePixelRatioF()).toTuple()
        self._film = _looped(path, size) if path else None
        self.setVisible(path is not None)
        self._advance(self._film)

    def draw(self, canvas: Canvas) -> None:
        if self.image:
            canvas.image(self.area, self.image)
        canvas.text(self.area, self._problem, theme.SMALL, theme.MUTED, MIDDLE)

    def _advance(self, film: Film | None) -> None:
        if film and film is self._film:
            self._errands.run(partial(next, film), partial(self._show, film, time.monotonic()), self._fail)

    def _show(self, film: Film, asked_s: float, frame: tuple[QImage, float]) -> None:
        if film is self._film:
            self.image, lasts_s = frame
            self.update()
            if self._moving and lasts_s < float("inf"):
                QTimer.singleShot(
                    max(0, round(1000 * (asked_s + lasts_s - time.monotonic()))), self, partial(self._advance, film)
                )

    def _fail(self, problem: str) -> None:
        self._problem = problem
        self.update()


def _looped(path: Path, size: tuple[int, int]) -> Film:
    while True:
        for pixels, lasts_s in frames(path, size):
            height, width, _ = pixels.shape
            image = QImage(pixels.data, width, height, pixels.strides[0], QImage.Format.Format_RGB888)
            yield image.convertToFormat(QImage.Format.Format_RGB32), lasts_s
