"""What takes the stage's place: the choice of mode before a build, and the cards of the modes without help."""

from collections.abc import Callable
from functools import partial

from app.events import Mode
from app.training.encouragement import MODES
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from app.ui.portrait import Portrait
from assets.words import tr
from config.product import Product, Side


class ModeChoice(Panel):
    def __init__(
        self,
        parent: Panel,
        product: Product,
        pictures: Pictures,
        mode: Mode,
        suggested: Mode,
        choose: Callable[[Mode], None],
    ) -> None:
        super().__init__(parent, layout.STAGE)
        self._mode, self._suggested = mode, suggested
        Portrait(self, layout.band(self.area, 4, 118), product, pictures, contents={})
        self._cells = dict(zip(MODES, layout.split(layout.band(self.area, 152, 44), len(MODES), 6), strict=True))
        for each, cell in self._cells.items():
            TouchButton(
                self,
                cell,
                "✓ " * (each is mode) + tr(MODES[each][0]),
                partial(choose, each),
                primary=each is mode,
            )

    def draw(self, canvas: Canvas) -> None:
        if self._mode in MODES:
            canvas.text(layout.band(self.area, 128, 18), tr(MODES[self._mode][1]), theme.BODY, theme.INK, MIDDLE)
        under = layout.band(self._cells[self._suggested], 46, 13).adjusted(-3, 0, 3, 0)
        canvas.text(under, tr("Suggested"), theme.SMALL, theme.MUTED, MIDDLE)


class Unaided(Panel):
    """A free build shows the finished product from both sides. A test shows nothing of it."""

    def __init__(self, parent: Panel, product: Product, pictures: Pictures, mode: Mode) -> None:
        super().__init__(parent, layout.STAGE)
        self._mode, self._halves = mode, layout.split(layout.band(self.area, 24, 150), 2)
        for side, half in zip((Side.FRONT, Side.BACK), self._halves, strict=True) if mode is Mode.FREE else ():
            Portrait(self, half, product, pictures, side=side)

    def draw(self, canvas: Canvas) -> None:
        if self._mode is Mode.FREE:
            for name, half in zip((tr("Front"), tr("Rear")), self._halves, strict=True):
                canvas.text(layout.band(half, 150, 16), name, theme.BODY, theme.MUTED, MIDDLE)
        else:
            canvas.icon("medal", layout.band(self.area, 50, 70).center(), 64, theme.ACCENT)
            canvas.text(layout.band(self.area, 128, 30), tr("Test"), theme.DISPLAY, align=MIDDLE)
            canvas.text(
                layout.band(self.area, 160, 18), tr("Tapping Help ends the test."), theme.BODY, theme.MUTED, MIDDLE
            )
