"""The way into the supervisor's panel and out again."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QKeyEvent

from app.records.changes import log_change
from app.simulation.actions import Clear, perform
from app.supervision.access import LONGEST, SHORTEST, Pin, require_usable
from app.ui import layout
from app.ui.errands import Errands
from app.ui.panel import Panel
from app.ui.screens import place_window
from app.ui.storage import table_map
from app.ui.supervisor.dialogs import Busy, Dialog, Prompt
from app.ui.supervisor.preview import Preview
from app.workshop import Workshop
from assets.words import use_language
from config.errors import UserError
from config.product import Product

if TYPE_CHECKING:
    from app.authoring.shelf import Draft
    from app.ui.supervisor.desk import Desk
    from app.ui.window import Window

FORGOTTEN = "If it is forgotten, run tablecoach reset-pin on this PC."


class Door:
    """It is open from the right PIN until it is locked, also while the camera's pages have the table."""

    def __init__(self, window: "Window") -> None:
        self.window: Window = window
        self.is_open = False
        self.desk: Desk | None = None
        self.previewed: Preview | None = None
        self._pin, self._errands, self._workshop = Pin(), Errands(window), Workshop()

    @property
    def dialog(self) -> Dialog | None:
        """The question for the PIN, or the sign that the records are closed."""
        return next(
            (each for each in self.window.root.children() if isinstance(each, Dialog) and each.isVisible()), None
        )

    @property
    def has_pin(self) -> bool:
        return self._pin.is_set

    @property
    def busy(self) -> bool:
        return self._errands.busy or bool(self.desk and self.desk.busy)

    def enter(self) -> None:
        self._errands.run(partial(import_module, "app.ui.supervisor.desk"), bool, self.window.notice.tell)
        self.ask_pin(self._open)

    def ask_pin(self, then: Callable[[], object]) -> None:
        if self.is_open:
            then()
        elif not self.dialog:
            (partial(self._ask, FORGOTTEN) if self._pin.is_set else partial(self.choose_pin, self.window.root))(then)

    def choose_pin(self, parent: Panel, then: Callable[[], object]) -> None:
        ask = partial(Prompt, parent, digits=True, secret=True, card=layout.SHEET)

        def first(pin: str) -> None:
            require_usable(pin)
            ask("Enter it again", partial(again, pin))

        def again(chosen: str, pin: str) -> None:
            if pin != chosen:
                raise UserError("That is not the same. Try again, or cancel and start over.")
            self._wait_for(parent, partial(self._pin.choose, pin), stored, self.window.tell)

        def stored(_: None) -> None:
            if station := self.window.station:
                log_change(station.database, "PIN chosen")
            then()

        ask(
            "Choose a supervisor’s PIN",
            first,
            note=f"{SHORTEST} to {LONGEST} digits. It guards the settings and everyone’s records.",
        )

    def key(self, event: QKeyEvent) -> bool:
        if taker := self.dialog or (self.previewed.table.page if self.previewed else self.desk):
            taker.key(event)
        return taker is not None

    def lock(self) -> None:
        if self.dialog:
            self.dialog.cancel()
        if self.is_open:
            self.is_open = False
            self._close_desk()
            self.window.lay_table_anew()

    def change_settings(self, changes: dict[str, Any]) -> None:
        station, table = self.window.station, self.window.table
        assert station
        before = station.settings
        station.change_settings(changes)
        use_language("en")
        if station.settings.screen != before.screen:
            place_window(self.window, station.settings.screen)
        if table and station.settings.camera != before.camera:
            table.connect_camera()

    def set_up_camera(self) -> None:
        from app.ui.camera_setup import CameraSetup

        self._close_desk()
        table = self.window.lay_table_anew()
        assert self.window.station
        CameraSetup(table, self.window.station, back=partial(self._open, tab="Devices")).begin()

    def show_once(self, name: str, draft: "Draft") -> None:
        from app.ui.pages.showing import ShowingPage
        from app.ui.supervisor.editor.steps import StepsPage
        from hardware.vision.showing import Showing

        def leave(drafted: bool) -> None:
            desk = self._open("Products")
            if drafted:
                desk.go_to(partial(StepsPage, product_id=draft.id))

        station = self.window.station
        assert station
        self._close_desk()
        table, camera, calibration = (
            self.window.lay_table_anew(),
            station.vision.camera,
            station.vision.folder.calibration,
        )
        if camera and calibration:
            if station.table:
                perform(station, Clear())
            showing = Showing(calibration, table_map(station.product).work_area)
            table.turn_to(ShowingPage(table, camera, showing, name, draft, leave=leave))

    def preview(self, product: Product, folder: Path) -> None:
        assert self.desk
        self.desk.hide()
        self.previewed = Preview(self.window.root, product, folder, self.window.picture_density, self._end_preview)

    def _end_preview(self) -> None:
        if self.previewed:
            self.previewed.close_down()
        self.previewed = None
        if self.desk:
            self.desk.show()

    def switch_realm(self) -> None:
        self.is_open = False
        self._close_desk()
        self.window.ask_realm()

    def while_closed(
        self, doing: str, job: Callable[[], Any], report: Callable[[Any], tuple[str, str]] | None = None
    ) -> None:
        """Do a job that needs the data folder to itself, in another process, and come back to the same tab."""
        assert self.desk
        tab, realm = self.desk.tab.label, self.desk.station.realm
        self._close_desk()
        self.window.close_station()
        busy = Busy(self.window.root, doing)

        def come_back(message: tuple[str, str] | None) -> None:
            busy.discard()
            self._workshop.rest()
            try:
                self.window.open_station(realm)
            except UserError as error:
                self.switch_realm()
                self.window.notice.tell(str(error))
                return
            desk = self._open(tab)
            if message:
                desk.tell(*message)

        self._errands.run(
            partial(self._workshop.run, job),
            lambda result: come_back(report(result) if report else None),
            lambda problem: come_back(("That did not work", problem)),
        )

    def close(self) -> None:
        """A job that is under way is finished first."""
        self._errands.close()
        self._workshop.close()
        self._close_desk()

    def _ask(self, note: str, then: Callable[[], object]) -> None:
        def wrong(problem: str) -> None:
            self._ask(note, then)
            if self.dialog:
                self.dialog.complain(problem)

        def check(pin: str) -> None:
            if not pin:
                raise UserError("Enter the PIN first.")
            self._wait_for(self.window.root, partial(self._pin.check, pin), lambda _: then(), wrong)

        Prompt(self.window.root, "Supervisor’s PIN", check, note=note, digits=True, secret=True, card=layout.SHEET)

    def _wait_for(
        self, parent: Panel, work: Callable[[], None], then: Callable[[None], object], failed: Callable[[str], object]
    ) -> None:
        busy = Busy(parent, "One moment…", card=layout.SHEET)
        self._errands.run(
            work, lambda _: busy.finish(partial(then, None)), lambda problem: busy.finish(partial(failed, problem))
        )

    def _open(self, tab: str = "Today") -> "Desk":
        from app.ui.supervisor.desk import Desk

        station, table = self.window.station, self.window.table
        assert station
        self.is_open = True
        if table:
            table.sign_out()
            table.hide()
        station.reload_products()
        use_language("en")
        self.desk = Desk(self, station, tab)
        self.desk.show()
        return self.desk

    def _close_desk(self) -> None:
        self._end_preview()
        if self.desk:
            self.desk.close_down()
        self.desk = None
