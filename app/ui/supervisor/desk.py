"""The supervisor's panel: its tabs, the page on show, and what pages ask of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from app.records.changes import log_change
from app.records.people import Visit, find_names
from app.simulation.sample_class import add_sample_class
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.errands import Errands
from app.ui.listing import Listing
from app.ui.pictures import Pictures
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Busy, Dialog, Message
from app.ui.supervisor.files import FileChooser, unused_name
from app.ui.supervisor.filters import Filters
from app.ui.supervisor.focus import Focus
from app.ui.supervisor.page import DeskPage
from app.ui.supervisor.pages.builds import BuildsPage
from app.ui.supervisor.pages.devices import DevicesPage
from app.ui.supervisor.pages.learning import LearningPage
from app.ui.supervisor.pages.mistakes import MistakesPage
from app.ui.supervisor.pages.orders import OrdersPage
from app.ui.supervisor.pages.people import PeoplePage
from app.ui.supervisor.pages.plant import PlantPage
from app.ui.supervisor.pages.predictors import PredictorsPage
from app.ui.supervisor.pages.products import ProductsPage
from app.ui.supervisor.pages.records import RecordsPage
from app.ui.supervisor.pages.settings import SettingsPage
from app.ui.supervisor.pages.skills import SkillsPage
from app.ui.supervisor.pages.studies import StudiesPage
from app.ui.supervisor.pages.today import TodayPage
from app.ui.touch import Control
from assets.words import capital, counted
from config.errors import UserError
from config.folders import Realm
from config.product import Product

if TYPE_CHECKING:
    from app.station import Station
    from app.ui.supervisor.door import Door

Result = TypeVar("Result")
PageMaker = Callable[["Desk"], DeskPage[Any]]


class Tab(NamedTuple):
    label: str
    icon: str
    page: PageMaker


TABS = (
    Tab("Today", "bell", TodayPage),
    Tab("People", "person", PeoplePage),
    Tab("Skills", "medal", SkillsPage),
    Tab("Mistakes", "warning", MistakesPage),
    Tab("Learning", "chart", LearningPage),
    Tab("Sequences", "route", OrdersPage),
    Tab("Predictors", "target", PredictorsPage),
    Tab("Builds", "watch", BuildsPage),
    Tab("Products", "cube", ProductsPage),
    Tab("Studies", "search", StudiesPage),
    Tab("Plant", "plant", PlantPage),
    Tab("Settings", "sliders", SettingsPage),
    Tab("Devices", "plug", DevicesPage),
    Tab("Records", "archive", RecordsPage),
)


class Desk(Control):
    """`memory` is for pages to keep their place in, until another tab is chosen."""

    def __init__(self, door: "Door", station: "Station", tab: str) -> None:
        super().__init__(door.window.root, layout.TABLE)
        self.door: Door = door
        self.station: Station = station
        self.products: dict[str, Product] = self._load_products()
        self.filters, self.errands, self._focus = Filters(self), Errands(self), Focus()
        self.page: DeskPage[Any] | None = None
        self.memory: dict[str, Any] = {}
        self._trail: list[PageMaker] = []
        self._coming: DeskPage[Any] | None = None
        self._pictures: tuple[Product, Pictures] | None = None
        *cells, last = layout.split(areas.TABS, len(TABS) + 1, 4)
        self._tabs = {
            each: TouchButton(
                self, cell, each.label, partial(self.open_tab, each.label), icon=each.icon, style=theme.TAB
            )
            for each, cell in zip(TABS, cells, strict=True)
        }
        TouchButton(self, last, "Lock", door.lock, icon="lock", style=theme.TAB)
        self.open_tab(tab)

    @property
    def dialog(self) -> Dialog | None:
        return next((each for each in reversed(self.children()) if isinstance(each, Dialog) and each.isVisible()), None)

    @property
    def busy(self) -> bool:
        return self._coming is not None or self.errands.busy or bool(self.dialog and self.dialog.working)

    def open_tab(self, label: str) -> None:
        self.tab = next(each for each in TABS if each.label == label)
        for each, button in self._tabs.items():
            button.restyle(each.label, each.icon, primary=each is self.tab)
        self.memory, self._trail = {}, []
        self.go_to(self.tab.page)

    def go_to(self, page: PageMaker) -> None:
        self._trail.append(page)
        self._swap(None)
        self.refresh()

    def turn_to(self, page: PageMaker) -> None:
        """In place of the one on show."""
        self._trail[-1] = page
        self.refresh()

    def back(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
            self.go_to(self._trail.pop())

    def refresh(self) -> None:
        """The page on show stays until its successor has loaded."""
        if self._coming:
            self._coming.discard()
        page = self._coming = self._trail[-1](self)
        page.hide()

        def arrive(fill: Callable[[Any], object], data: object) -> None:
            if page is self._coming:
                self._coming = None
                self._swap(page)
                fill(data)
                (page.raise_ if page.covers_tabs and not self.dialog else page.lower)()
                page.show()

        failed = partial(arrive, partial(setattr, page, "emptiness"))
        self.errands.run(lambda: page.load() if page is self._coming else None, partial(arrive, page.present), failed)

    def place(self, name: str) -> list[int]:
        """For a listing."""
        return self.memory.setdefault(f"place of {name}", [0])  # type: ignore[no-any-return]

    def attempt(self, doing: str, work: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """Slow work, during which nothing else can be tapped."""
        busy = Busy(self, doing)
        self.errands.run(
            work,
            lambda result: busy.finish(partial(then, result)),
            lambda problem: busy.finish(partial(self.tell, "That did not work", problem)),
        )

    def tell(self, title: str, text: str) -> None:
        Message(self, title, text)

    def save(self, name: str, write: Callable[[Path], object], person_id: str | None = None, what: str = "") -> None:
        """Ask for a folder, write the file there, and log that as `what`."""

        def write_into(folder: Path) -> Path:
            write(path := unused_name(folder, "SIMULATED " * (self.station.realm is Realm.SIMULATED) + name))
            log_change(self.station.database, f"Saved: {what or name}", person_id)
            return path

        def saved(path: Path) -> None:
            self.tell("Saved", str(path))

        FileChooser(
            self,
            f"Where to save {name}?",
            lambda folder: self.attempt("Saving…", partial(write_into, folder), saved),
            folder_action="Save here",
        )

    def change_settings(self, changes: dict[str, Any]) -> None:
        self.door.change_settings(changes)
        if "product" in changes:
            self.filters = Filters(self)
        self.refresh()

    def reload_products(self) -> None:
        self.station.reload_products()
        self.products = self._load_products()
        self.refresh()

    def clear_filters(self) -> None:
        self.filters.clear()
        self.refresh()

    def add_sample_class(self) -> None:
        self.door.while_closed("Simulating a class…", partial(add_sample_class, self.station.database.folder))

    def find_person(self, typed: str) -> Visit:
        names = find_names(self.station.people.names(), typed)
        if not names or (len(names) > 1 and names[0].casefold() != typed.casefold()):
            raise UserError(
                f"{counted(len(names), 'name matches', 'names match')}. Type on, or tap one that is offered."
            )
        return self.station.people.named(names[0])

    def product_name(self, product_id: str) -> str:
        return capital(self.products[product_id].name) if product_id in self.products else product_id

    def pictures(self, product: Product, folder: Path | None = None) -> Pictures:
        if not self._pictures or self._pictures[0] != product:
            self._close_pictures()
            folder = folder or self.station.catalogue.folders.get(product.id)
            self._pictures = product, Pictures(self, product, folder, self.door.window.picture_density)
        return self._pictures[1]

    @property
    def drawing(self) -> bool:
        return bool(self._pictures and self._pictures[1].busy)

    def key(self, event: QKeyEvent) -> None:
        dialog = self.dialog
        if dialog and dialog.key(event):
            return
        if event.key() == Qt.Key.Key_Escape:
            self.back()
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.scroll_by(-1 if event.key() == Qt.Key.Key_PageUp else 1)
        else:
            self._focus.key(event, dialog or self)

    def scroll_by(self, screenfuls: int) -> None:
        for listing in (self.dialog or self).findChildren(Listing):
            if listing.isVisible():
                listing.turn(screenfuls)

    def close_down(self) -> None:
        self._coming = None
        if self.dialog:
            self.dialog.cancel()
        self._swap(None)
        self.errands.close()
        self._close_pictures()
        self.discard()

    def press(self, point: QPointF) -> None:
        """The table under it cannot be pressed."""

    def draw(self, canvas: Canvas) -> None:
        if not self.page:
            canvas.text(areas.CONTENT, "One moment…", theme.BODY, theme.FAINT, MIDDLE)

    def _load_products(self) -> dict[str, Product]:
        """The table's own first."""
        return dict(
            sorted(self.station.catalogue.load_all().items(), key=lambda each: each[0] != self.station.product.id)
        )

    def _swap(self, page: DeskPage[Any] | None) -> None:
        if self.page:
            self.page.close_down()
        self.page = page

    def _close_pictures(self) -> None:
        if self._pictures:
            self._pictures[1].close()
            self._pictures[1].deleteLater()
        self._pictures = None
