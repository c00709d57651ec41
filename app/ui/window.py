"""The table's window. It fits the table to the screen, and keeps the screen in step with the session."""

import time
from pathlib import Path

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QPalette, QResizeEvent, QShowEvent, QTransform
from PySide6.QtWidgets import QWidget

from app.station import Station
from app.ui import layout, theme
from app.ui.badge_reader import BadgeReader
from app.ui.header import Header
from app.ui.notice import Notice
from app.ui.pages.build import BuildPage
from app.ui.pages.choice import ChoicePage
from app.ui.panel import Panel
from app.ui.sleep import Sleep
from app.ui.table import Table
from app.ui.touch import TouchRouter, reporting_errors
from assets.words import use_language
from config.camera import TableMap
from config.errors import UserError
from config.folders import Realm, choose_realm, data_folder
from config.product import Product

POLL_MS = 20
FULL_PX_PER_MM = 3840 / layout.TABLE.width()


class Window(QWidget):
    """With no `realm`, it first asks for one. With no `data`, each realm has its usual folder."""

    def __init__(self, data: Path | None, realm: Realm | None) -> None:
        super().__init__(None)
        self.setWindowTitle("Tablecoach")
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setMinimumSize(800, 450)
        self.setPalette(QPalette(theme.BACKGROUND, theme.BACKGROUND))
        self.station: Station | None = None
        self.table: Table | None = None
        self.true_px_per_mm: float | None = None
        self._data = data
        self.root = Panel(None, layout.TABLE)
        self.root.setParent(self)
        self.header, self.notice = Header(self.root), Notice(self.root)
        self._choice = ChoicePage(self.root, self._choose)
        self.sleep, self._badges, self._active_s = Sleep(self.root), BadgeReader(), time.monotonic()
        self._contents: object = None
        self._polled_s = time.monotonic()
        self._router = TouchRouter(self.root)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._take_reading)
        if realm:
            self._open(realm)

    def pixel_at(self, point_mm: QPointF) -> QPointF:
        return self.root.to_pixels.map(point_mm)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._router)
        self._poll.start()
        self._keep_up()

    def resizeEvent(self, event: QResizeEvent) -> None:
        table = layout.TABLE
        scale = min(self.width() / table.width(), self.height() / table.height())
        if self.isFullScreen() and self.true_px_per_mm:
            scale = min(scale, self.true_px_per_mm)
        # On a larger table, the layout stays at the trainee's edge.
        spare_x, spare_y = self.width() - scale * table.width(), self.height() - scale * table.height()
        top = spare_y if scale == self.true_px_per_mm else spare_y / 2
        self._router.cancel_all()
        self.root.lay_out(QTransform(scale, 0, 0, scale, round(spare_x / 2), round(top)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Q and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
            self.close()
        elif event.key() == Qt.Key.Key_F11:
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        elif self.table and not self.notice.isVisible():
            with reporting_errors():
                self._key(self.table, event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._poll.stop()
        self._close_station()

    def _key(self, table: Table, event: QKeyEvent) -> None:
        self._active_s, asleep = time.monotonic(), self.sleep.isVisible()
        self.sleep.hide()
        if code := self._badges.hear(event, self._active_s):
            table.reception.badge(code)
        elif not asleep:
            table.page.key(event)

    def _sleep_if_idle(self, station: Station, table: Table) -> None:
        """Parts that go in and out count as activity; hints that nobody follows do not."""
        if (moved := station.session.guidance.move.contents) != self._contents:
            self._contents, self._active_s = moved, time.monotonic()
        idle_s = time.monotonic() - max(self._active_s, self._router.touched_s)
        if idle_s > 60 * station.settings.coach.idle_minutes and not self.sleep.isVisible():
            self._router.cancel_all()
            table.sign_out()
            self.sleep.begin()

    def _choose(self, realm: Realm) -> None:
        self._open(realm)
        if self._data is None:
            choose_realm(realm)
        self._keep_up()

    def _open(self, realm: Realm) -> None:
        station = Station(self._data or data_folder(realm), realm, mapper=self._map)
        try:
            layout.storage_areas(station.session.product)
        except UserError:
            station.close()
            raise
        self.station = station
        self._choice.hide()

    def _map(self, product: Product) -> TableMap:
        return layout.table_map(product, seated=bool(self.table and self.table.preferences.seated))

    def _ask_again(self) -> None:
        self._close_station()
        self._choice.show()
        self.header.show_badges([])

    def _close_station(self) -> None:
        self._router.cancel_all()
        if self.table:
            self.table.close_down()
        if self.station:
            self.station.close()
        self.table = self.station = None

    def _take_reading(self) -> None:
        before_s, self._polled_s = self._polled_s, time.monotonic()
        if self.station and self.table:
            if isinstance(self.table.page, BuildPage) and not self.notice.isVisible():
                self.station.session.poll()
            else:
                self.station.session.leave_out(self._polled_s - before_s)
            self._sleep_if_idle(self.station, self.table)
        self._keep_up()

    def _keep_up(self) -> None:
        if not self.station:
            return
        # Pictures come in two densities, so that resizing a window does not render them again and again.
        sharp = self.root.to_pixels.m11() * self.devicePixelRatioF() > FULL_PX_PER_MM * 0.55
        session, table, px_per_mm = self.station.session, self.table, FULL_PX_PER_MM / (1 if sharp else 2)
        wanted = session.guidance.product, session.visit.preferences, px_per_mm
        if not table or ((table.product, table.preferences, table.pictures.px_per_mm) != wanted and table.page.lasting):
            table = self.table = self._lay_table(self.station, px_per_mm)
            session.use_detector(self.station.detector)
        table.refresh()
        self.header.show_badges(table.badges())

    def _lay_table(self, station: Station, px_per_mm: float) -> Table:
        page, preferences = self.table.page if self.table else None, station.session.visit.preferences
        use_language(preferences.language)
        theme.use_contrast(high=preferences.high_contrast)
        self.setPalette(QPalette(theme.BACKGROUND, theme.BACKGROUND))
        if self.table:
            self._router.cancel_all()
            self.table.close_down()
        table = Table(
            self.root,
            station,
            px_per_mm,
            changed=self._keep_up,
            switch=self._ask_again,
            can_switch=lambda: self._data is None or station.database.realm is None,
        )
        table.pictures.failed.connect(self.notice.tell)
        table.reopen(page)
        table.pictures.render_ahead()
        table.lower()
        table.show()
        return table
