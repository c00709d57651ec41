"""A picture of the product, by default finished."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF

from app.ui import theme
from app.ui.canvas import Canvas, Picture
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from config.product import Product, Side


class Portrait(Panel):
    def __init__(
        self,
        parent: Panel,
        area: QRectF,
        product: Product,
        pictures: Pictures,
        *,
        side: Side = Side.BACK,
        contents: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(parent, area)
        self._picture: Picture | None = None
        pictures.ask(
            self, lambda: [pictures.director.still(product.slots if contents is None else contents, side)], self._show
        )

    def draw(self, canvas: Canvas) -> None:
        if self._picture:
            canvas.picture(self._picture, self.area.center() - self._picture.area(QPointF()).center())
        else:
            canvas.icon("cube", self.area.center(), min(60, self.area.height()), theme.RAISED)

    def _show(self, picture: Picture) -> None:
        self._picture = picture.within(self.area.size())
        self.update()
