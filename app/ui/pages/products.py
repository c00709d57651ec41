"""The choice among the products that are assigned to someone."""

from collections.abc import Callable, Sequence

from app.ui import layout
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.listing import Listing
from app.ui.pages.page import Page, draw_heading
from app.ui.panel import Panel
from assets.words import capital, own, tr
from config.product import Product


class ProductsPage(Page):
    def __init__(
        self, parent: Panel, products: Sequence[Product], *, done: Callable[[str], None], back: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        area = layout.SHEET.adjusted(0, 60, 0, 0)
        Listing(
            self, area, [("", 1)], products, lambda each: [capital(own(each, each.name))], lambda each: done(each.id)
        )
        TouchButton(self, layout.LEFT_BUTTONS[2], tr("Back"), back, icon="previous")

    def draw(self, canvas: Canvas) -> None:
        draw_heading(canvas, tr("What will you build?"), "", layout.SHEET.translated(0, 24))
