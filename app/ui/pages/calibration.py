"""Calibrating the camera: a pattern over the whole table, then a few greys behind the base."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage

from app.training.guidance import Move
from app.training.teach_in import GREYS, best_grey
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.errands import Errands
from app.ui.pages.page import Page
from app.ui.panel import Drawing, Panel
from app.ui.pictures import Pictures
from app.ui.stage import Stage
from config.errors import UserError
from config.product import Product, Side
from hardware.camera_service.client import CameraClient


class CalibrationPage(Page):
    """`show_grey` sets the work area's grey, or with None puts the kept one back."""

    def __init__(
        self,
        parent: Panel,
        camera: CameraClient,
        product: Product,
        pictures: Pictures,
        *,
        show_grey: Callable[[int | None], None],
        back: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self._root, self._camera, self._product, self._errands = parent.root, camera, product, Errands(self)
        self._show_grey, self._back = show_grey, back
        self._ratings: dict[int, float] = {}
        self._pattern: Drawing | None = None
        self.sentence, self._failed = (
            f"Lay the bare {product.base.name} (or your own base) as shown, tap Start, and stand back.",
            False,
        )
        Stage(self, pictures).play(Move({}, Side.BACK), from_left=True, fault=False)
        self._buttons = [
            TouchButton(self, layout.LEFT_BUTTONS[2], "Back", back, icon="previous"),
            TouchButton(self, layout.RIGHT_BUTTONS[2], "Start", self._start, icon="start", primary=True),
        ]

    def draw(self, canvas: Canvas) -> None:
        icon, colour = ("warning", theme.CAUTION) if self._failed else ("target", theme.INK)
        canvas.caption(layout.SENTENCE.united(layout.PROGRESS), icon, self.sentence, theme.SENTENCE, colour)

    def _start(self) -> None:
        self._say("Calibrating. Keep your hands off the table.", working=True)
        self._errands.run(partial(_pattern, self.to_pixels.m11()), self._show_pattern, self._fail)

    def _show_pattern(self, image: QImage) -> None:
        self._pattern = Drawing(self._root, layout.TABLE, lambda canvas: canvas.image(layout.TABLE, image))
        self.destroyed.connect(self._pattern.deleteLater)
        self._pattern.show()
        self._ratings = {}
        self._errands.run(self._camera.calibrate, lambda _: self._try_next_grey(), self._fail)

    def _try_next_grey(self) -> None:
        self._hide_pattern()
        if (grey := next((grey for grey in GREYS if grey not in self._ratings), None)) is not None:
            self._say(
                f"Trying grey {len(self._ratings) + 1} of {len(GREYS)}. Keep your hands off the table.", working=True
            )
            self._show_grey(grey)
            self._errands.run(self._camera.rate_grey, partial(self._rated, grey), self._fail)
            return
        try:
            grey = best_grey(self._ratings, self._product)
        except UserError as error:
            self._fail(str(error))
            return
        self._show_grey(grey)
        self._errands.run(partial(self._camera.keep_grey, grey), lambda _: self._back(), self._fail)

    def _rated(self, grey: int, rating: float) -> None:
        self._ratings[grey] = rating
        self._try_next_grey()

    def _fail(self, message: str) -> None:
        self._hide_pattern()
        self._show_grey(None)
        self._say(message, working=False)

    def _say(self, sentence: str, *, working: bool) -> None:
        self.sentence, self._failed = sentence, not working
        for button in self._buttons:
            button.setEnabled(not working)
        self.update()

    def _hide_pattern(self) -> None:
        if self._pattern:
            self._pattern.discard()
        self._pattern = None


def _pattern(px_per_mm: float) -> QImage:
    from hardware.vision.calibration import pattern

    pixels = pattern((layout.TABLE.width(), layout.TABLE.height()), max(2, px_per_mm))
    height, width = pixels.shape
    return QImage(pixels.data, width, height, pixels.strides[0], QImage.Format.Format_Grayscale8).copy()
