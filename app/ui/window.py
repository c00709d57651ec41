"""The table's window. It opens the station, and keeps the screen in step with the session."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QGuiApplication,
    QKeyEvent,
    QShowEvent,
    QWheelEvent,
)

from app.plant.liaison import Liaison
from app.recovery import recover
from app.station import Station
from app.ui import theme
from app.ui.attendant import Attendant
from app.ui.badge_reader import BadgeReader
from app.ui.badges import table_badges
from app.ui.frame import Frame
from app.ui.header import Badge, Header
from app.ui.notice import Notice
from app.ui.pages.choice import ChoicePage
from app.ui.sleep import Sleep
from app.ui.storage import table_map
from app.ui.supervisor.door import Door
from app.ui.sweeper import Sweeper
from app.ui.table import Table
from app.ui.touch import reporting_errors
from assets.words import use_language
from config.camera import TableMap
from config.folders import Realm, choose_realm, data_folder
from config.product import Product

POLL_MS, WHEEL_NOTCH = 20, 120

log = logging.getLogger(__name__)


class Window(Frame):
    """With no `realm`, it first asks for one. With no `data`, each realm has its usual folder.

    In an `office` it shows only the supervisor's panel.
    """

    def __init__(self, data: Path | None, realm: Realm | None, *, office: bool = False) -> None:
        super().__init__()
        self.office, self._data = office, data
        self.station: Station | None = None
        self.table: Table | None = None
        self.header, self.notice = Header(self.root), Notice(self.root)
        self._choice = ChoicePage(self.root, self._choose)
        self.sleep, self._badges, self._active_s = Sleep(self.root), BadgeReader(), time.monotonic()
        self._wheel, self._told_to_close = 0, False
        self.door = Door(self)
        self._attendant: Attendant | None = None
        self._sweeper = Sweeper(self)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._take_reading)
        if realm:
            self.open_station(realm)

    @property
    def can_switch(self) -> bool:
        """Between real parts and the demonstration."""
        return self._data is None or not (self.station and self.station.database.realm)

    @property
    def liaison(self) -> Liaison:
        assert self._attendant
        return self._attendant.liaison

    @property
    def chore_problem(self) -> str | None:
        return self._attendant.chores.problem if self._attendant else None

    def tell(self, problem: str) -> None:
        if self.door.desk and not self.door.previewed:
            self.door.desk.tell("That did not work", problem)
        else:
            self.notice.tell(problem)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._poll.start()
        self._sweeper.start()
        self._keep_up()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.stir()
        with reporting_errors(self.tell):
            if event.key() == Qt.Key.Key_Q and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
                self._leave_fullscreen(self.close)
            elif event.key() == Qt.Key.Key_F11:
                self._leave_fullscreen(self.toggle_fullscreen)
            elif self.notice.isVisible():
                self.notice.setVisible(event.key() != Qt.Key.Key_Escape)
            elif not self.door.key(event) and self.table:
                self._key(self.table, event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._active_s, self._wheel = time.monotonic(), self._wheel - event.angleDelta().y()
        if self.door.desk and abs(self._wheel) >= WHEEL_NOTCH:
            self.door.desk.scroll_by(1 if self._wheel > 0 else -1)
            self._wheel = 0

    def close(self) -> bool:
        self._told_to_close = True
        return super().close()

    def closeEvent(self, event: QCloseEvent) -> None:
        # Alt+F4 is one more way out of fullscreen.
        if not self._told_to_close and self._is_kiosk and not QGuiApplication.instance().isSavingSession():  # type: ignore[union-attr]
            event.ignore()
            self._leave_fullscreen(self.close)
            return
        self._poll.stop()
        self.door.close()
        self.close_station()
        self._sweeper.stop()

    def open_station(self, realm: Realm) -> None:
        recovered = recover(data := self._data or data_folder(realm), realm)
        station = Station(data, realm, mapper=self._map)
        self.station, self._attendant = station, Attendant(self, station)
        self._choice.hide()
        for problem in filter(None, [*recovered, station.database.clock_problem()]):
            log.warning(problem)
            self.notice.tell(problem)

    def ask_realm(self) -> None:
        self.close_station()
        self._choice.show()
        self.header.show_badges([])

    def close_station(self) -> None:
        self._router.cancel_all()
        if self.table:
            self.table.close_down()
        for part in filter(None, [self._attendant, self.station]):
            part.close()
        self.table = self.station = self._attendant = None

    def lay_table_anew(self) -> Table:
        """With nobody at it."""
        assert self.station
        self.station.sign_out()
        if self.table:
            self.table.reception.welcome()
        self._keep_up(anew=True)
        assert self.table
        return self.table

    def start_again(self, why: str) -> None:
        """From the records, once the code that is running has returned."""

        def reopen() -> None:
            self.notice.tell(why)
            if self.station and not self.door.busy:
                realm = self.station.realm
                self.door.lock()
                self.ask_realm()  # If the records do not open, that page is the way to try again.
                self.open_station(realm)
                self._keep_up()

        QTimer.singleShot(0, self, reopen)

    def rest(self) -> None:
        if self.table:
            self._router.cancel_all()
            self.table.sign_out()
            self.sleep.begin()

    def stir(self) -> None:
        """Something has shown that somebody is here."""
        self._active_s = time.monotonic()

    @property
    def idle_s(self) -> float:
        return time.monotonic() - max(self._active_s, self._router.touched_s)

    @property
    def _is_kiosk(self) -> bool:
        return self.isFullScreen() and (self.station is not None or self.door.has_pin) and not self.door.is_open

    def _leave_fullscreen(self, way: Callable[[], object]) -> None:
        if self._is_kiosk:
            self.sleep.wake()
            self.door.ask_pin(way)
        else:
            way()

    def _key(self, table: Table, event: QKeyEvent) -> None:
        if asleep := self.sleep.isVisible():
            self.sleep.wake()
        code = self._badges.hear(event, self._active_s)
        if code and not (self.sleep.tidying or self.door.is_open):
            table.reception.badge(code)
        elif event.key() == Qt.Key.Key_F2 and not self.sleep.tidying:
            self.door.enter()
        elif not asleep:
            table.page.key(event)

    def _choose(self, realm: Realm) -> None:
        self.open_station(realm)
        if self._data is None:
            choose_realm(realm)
        self._keep_up()

    def _map(self, product: Product) -> TableMap:
        return table_map(product, seated=bool(self.table and self.table.preferences.seated))

    def _take_reading(self) -> None:
        if self.station and self._attendant:
            self._attendant.tick()
            busy = self.door.is_open or self.station.session.guidance.running
            self._sweeper.unwatched = not busy and self.idle_s > 2
        self._keep_up()

    def _keep_up(self, *, anew: bool = False) -> None:
        if not self.station:
            return
        if self.door.desk:
            simulated = [Badge("simulated", "Simulated data", caution=True)] * (self.station.realm is Realm.SIMULATED)
            preview = [Badge("simulated", "Preview on a simulated table", caution=True)]
            self.header.show_badges(preview if self.door.previewed else [Badge("lock", "Supervisor"), *simulated])
            return
        session, table, px_per_mm = self.station.session, self.table, self.picture_density
        wanted = session.guidance.product, session.visit.preferences, px_per_mm
        if (
            anew
            or not table
            or ((table.product, table.preferences, table.pictures.px_per_mm) != wanted and table.page.lasting)
        ):
            table = self.table = self._lay_table(self.station, px_per_mm)
            session.use_detector(self.station.vision.detector)
        table.refresh()
        self.header.show_badges(list(table_badges(table, self.station)))

    def _lay_table(self, station: Station, px_per_mm: float) -> Table:
        page, preferences = self.table.page if self.table else None, station.session.visit.preferences
        use_language(preferences.language)
        theme.use_contrast(high=preferences.high_contrast)
        self.follow_theme()
        self.notice.translate()
        if self.table:
            self._router.cancel_all()
            self.table.close_down()
        table = Table(
            self.root,
            station,
            px_per_mm,
            changed=self._keep_up,
            supervise=self.door.enter,
            switch=self.ask_realm if station.realm is Realm.SIMULATED and self.can_switch else None,
        )
        table.pictures.failed.connect(self.notice.tell)
        table.reopen(page)
        table.pictures.render_ahead()
        table.lower()
        table.setVisible(self.door.is_open or not self.office)
        return table
