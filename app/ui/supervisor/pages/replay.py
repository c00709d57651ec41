"""One build, step by step."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from app.events import MOVES, Label
from app.supervision.insight import Entry
from app.supervision.reports import moment
from app.supervision.story import Moment, tell
from app.ui import theme
from app.ui.button import TouchButton
from app.ui.listing import Cell, Listing
from app.ui.result import clock
from app.ui.supervisor import areas
from app.ui.supervisor.page import DeskPage, Tool
from app.ui.supervisor.product_map import Mark, ProductMap
from config.product import Product

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

PICTURE, LIST = areas.CONTENT.adjusted(0, 0, -408, 0), areas.CONTENT.adjusted(524, 0, 0, 0)
PLAY_MS = 900


class ReplayPage(DeskPage[tuple[Product | None, list[Moment]]]):
    def __init__(self, desk: "Desk", entry: Entry) -> None:
        super().__init__(desk)
        self._entry, self.at = entry, 0
        self._timer = QTimer(self, interval=PLAY_MS)
        self._timer.timeout.connect(lambda: self._go(self.at + 1, playing=True))

    def load(self) -> tuple[Product | None, list[Moment]]:
        product, events = self.insight().replay(self._entry.build_id)
        return product or self.product, list(tell(product or self.product, events))

    def present(self, data: tuple[Product | None, list[Moment]]) -> None:
        (product, self.moments), entry = data, self._entry
        self.title = f"{entry.name or 'A guest'}, {moment(entry.time)}"
        self.headline = (
            f"{entry.mode.capitalize()} mode, revision {product.revision}."
            if entry.mode and product
            else "An imported build."
        )
        steps = [
            Tool("Previous", lambda: self._go(self.at - 1), "previous"),
            Tool("Play", self._play, "start"),
            Tool("Next", lambda: self._go(self.at + 1), "next", True),
        ]
        self.offer([Tool("Back", self.desk.back, "previous")], steps)
        for button in self.findChildren(TouchButton):
            button.repeats = button.label in ("Previous", "Next")
        room = self.card(
            PICTURE, "The workpiece" if product else "This product is not on the table, so there is no picture"
        )
        self._map = ProductMap(self, room, product, self.desk.pictures(product)) if product else None
        self._listing = Listing(
            self,
            LIST,
            [("What happened", 6), ("At", 1.2)],
            range(len(self.moments)),
            self._cells,
            self._go,
            chosen=lambda at: at == self.at,
        )
        self._go(0)

    def _cells(self, at: int) -> list[Cell | str]:
        event, text, _ = self.moments[at]
        colour = theme.FAULT if event.label is Label.MISTAKE else theme.INK if event.kind in MOVES else theme.MUTED
        return [Cell(text, colour), "" if event.end_s is None else clock(event.end_s)]

    def _play(self) -> None:
        self._go(0 if self.at == len(self.moments) - 1 else self.at, playing=not self._timer.isActive())

    def _go(self, at: int, *, playing: bool = False) -> None:
        self.at = min(max(0, at), len(self.moments) - 1)
        (self._timer.start if playing and self.at < len(self.moments) - 1 else self._timer.stop)()
        self._listing.reveal(self.at)
        if self._map:
            event, _, contents = self.moments[self.at]
            mark = Mark("wrong", theme.FAULT) if event.label is Label.MISTAKE else Mark("here")
            self._map.mark({event.step: mark} if event.step else {}, contents)
