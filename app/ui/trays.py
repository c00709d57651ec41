"""The storage areas, and the place for the finished product."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from app.ui import layout, theme
from app.ui.canvas import MIDDLE, Canvas, Picture, text_width
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from app.ui.storage import BESIDE, LABEL_MM, MARGIN_MM, Storage
from assets.words import capital, own, tr
from config.product import Product

BLINK_MS = 450


class Cue(NamedTuple):
    """Why an area blinks. The words and the icon say it to those who cannot tell the colour."""

    words: str
    icon: str
    bright: QColor = theme.ACCENT
    dim: QColor = theme.ACCENT_DIM


TAKE, PUT_BACK, PUT_HERE = Cue("Take", "take"), Cue("Put back", "place"), Cue("Put here", "place")
WRONG = Cue("Put back", "place", theme.CAUTION, theme.CAUTION_DIM)


class Tray(Panel):
    """The whole area lights up, so a halo shows all round the parts that cover its pads."""

    def __init__(
        self, parent: Panel, storage: Storage, product: Product, pictures: Pictures, *, pictured: bool
    ) -> None:
        """If `pictured`, its part shows faintly on each pad, so that people know what belongs there."""
        super().__init__(parent, storage.area)
        self.storage, self._product, self._pictures, self._pictured = storage, product, pictures, pictured
        self.cue: Cue | None = None
        self.lit = False
        self._picture: Picture | None = None
        self.stand_for(storage.part)

    def stand_for(self, part: str | None) -> None:
        """The area for the parts that are kept beside the table shows whichever of them is wanted."""
        product, pictures, self.part = self._product, self._pictures, part
        self._picture = None
        if part in product.parts:
            pieces = sum(step.quantity for step in product.steps if step.part == part)
            self._name = capital(own(product, product.parts[part].name)) + f" × {pieces}" * (
                pieces > len(self.storage.pads)
            )
            if self._pictured:
                pictures.ask(self, lambda: [(part, pictures.piece(part))], self._show)
        else:
            self._name = tr("Beside the table") if part == BESIDE else tr("Finished product")
        self.update()

    def signal(self, cue: Cue | None, *, lit: bool) -> None:
        if (cue, bool(cue) and lit) != (self.cue, self.lit):
            self.cue, self.lit = cue, bool(cue) and lit
            self.update()

    def draw(self, canvas: Canvas) -> None:
        fill = (self.cue.bright if self.lit else self.cue.dim) if self.cue else theme.SURFACE
        ink = theme.ON_BRIGHT if self.lit else theme.INK if self.cue else theme.MUTED
        canvas.box(self.area, fill)
        shared = self.storage.part == BESIDE
        for pad in self.storage.pads:
            if self._picture:
                canvas.picture(
                    self._picture.within(pad.size(), most=3) if shared else self._picture,
                    pad.center(),
                    1 if shared else 0.3,
                )
            if not shared:
                radius = min(9, pad.width() / 4, pad.height() / 4)
                canvas.outline(pad.adjusted(-2, -2, 2, 2), ink if self.cue else theme.FAINT, 0.7, radius + 2)
        if shared and self.part != BESIDE:
            canvas.text(
                layout.band(self.area, self.area.height() - 18, 14), tr("Beside the table"), theme.SMALL, ink, MIDDLE
            )
        label = layout.band(self.area, 4, LABEL_MM - 6).adjusted(MARGIN_MM, 0, -MARGIN_MM, 0)
        if self.cue:
            canvas.outline(self.area, self.cue.bright, 2)
            label.setRight(self._draw_cue(canvas, self.cue, label) - 2)
        canvas.text(label, self._name, theme.LABEL, ink)

    def _show(self, made: tuple[str, Picture]) -> None:
        self._picture = made[1] if made[0] == self.part else None
        self.update()

    def _draw_cue(self, canvas: Canvas, cue: Cue, label: QRectF) -> float:
        ink = theme.ON_BRIGHT if self.lit else cue.bright
        width = text_width(tr(cue.words), theme.LABEL) + 19
        if label.width() < width + text_width(self._name, theme.LABEL):
            canvas.icon(cue.icon, QPointF(label.right() - 5, label.center().y()), 12, ink)
            return label.right() - 14
        area = label.adjusted(label.width() - width, 0, 0, 0)
        canvas.caption(area, cue.icon, tr(cue.words), theme.LABEL, ink)
        return area.left()
