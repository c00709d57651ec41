"""Which orders do people use, and which is fastest?"""

from app.supervision.insight import FEWEST_FOR_A_TIME, Order, Orders
from app.ui import layout, theme
from app.ui.listing import Cell, Listing
from app.ui.plots import Bars
from app.ui.supervisor import areas
from app.ui.supervisor.page import DeskPage
from app.ui.supervisor.product_map import Mark, ProductMap
from assets.words import counted

LEFT, RIGHT = layout.split(areas.CONTENT, 2)
COLUMNS = ("Order", 2), ("Builds", 1.5), ("Share", 1.5), ("Median time", 3)
MOST_BARS, MOST_MARKS = 5, 30


class OrdersPage(DeskPage[Orders]):
    title = "In which order do people build?"

    def load(self) -> Orders:
        return self.insight().orders()

    def present(self, orders: Orders) -> None:
        self.offer(self.desk.filters.tools())
        if not orders.builds:
            self.show_empty(
                "Finished builds are sorted here by the order of their steps, to find the usual and the fastest."
            )
            return
        self._orders, self._chosen = orders, orders.common[0]
        self.headline = f"{counted(orders.different, 'order')} in {counted(orders.builds, 'build')}. "
        if fastest := orders.fastest:
            self.headline += (
                f"Fastest: {self._name(fastest).lower()}. Practised people are faster in any order, "
                "so compare within a group."
            )
        else:
            self.headline += f"An order gets a time once it has {FEWEST_FOR_A_TIME} timed builds."
        self._listing = Listing(
            self, LEFT, COLUMNS, orders.common, self._cells, self._choose, chosen=lambda order: order is self._chosen
        )
        self._map = None
        if self.product:
            room = self.card(layout.band(RIGHT, 0, 206), "The chosen order")
            self._map = ProductMap(self, room, self.product, self.desk.pictures(self.product))
        else:
            self._steps_area = layout.band(RIGHT, 0, 206)
        self._steps: Listing[tuple[int, str]] | None = None
        timed = sorted((order for order in orders.common if order.median_s), key=lambda order: order.median_s or 0)[
            :MOST_BARS
        ]
        chart = self.card(
            RIGHT.adjusted(0, 214, 0, 0), "The fastest, median seconds" if timed else "No order has a time yet"
        )
        if timed:
            Bars(self, chart, list(map(self._name, timed)), [(theme.ACCENT, [order.median_s or 0 for order in timed])])
        self._choose(self._chosen)

    def _name(self, order: Order) -> str:
        return f"Order {self._orders.common.index(order) + 1}"

    def _cells(self, order: Order) -> list[Cell | str]:
        time = f"{order.median_s:.1f} s" if order.median_s else ""
        fastest = Cell(f"{time}, fastest", theme.ACCENT, "medal") if order is self._orders.fastest else time
        return [self._name(order), f"{order.builds:,}", f"{order.builds / self._orders.builds:.0%}", fastest]

    def _choose(self, order: Order) -> None:
        self._chosen, numbered = order, list(enumerate(order.steps, 1))
        self._listing.turn(0)
        if self._map:
            self._map.mark({step: Mark(str(number)) for number, step in numbered[:MOST_MARKS]})
            return
        if self._steps:
            self._steps.discard()
        self._steps = Listing(
            self, self._steps_area, [("The chosen order", 1)], numbered, lambda each: ["{}. {}".format(*each)]
        )
        self._steps.show()
