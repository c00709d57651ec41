"""The table for one product: its fixed areas, and the page in the centre."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor

from app.records.people import guest
from app.simulation.actions import Action, perform
from app.station import Station
from app.training.guidance import Guidance
from app.ui import layout, theme, trays
from app.ui.canvas import MIDDLE, Canvas
from app.ui.corners import Corners
from app.ui.demonstration import Demonstration
from app.ui.kit import Kit
from app.ui.pages.build import BuildPage
from app.ui.pages.height import HeightPage
from app.ui.pages.page import Page
from app.ui.pages.preferences import PreferencesPage
from app.ui.panel import Drawing, Panel
from app.ui.pictures import Pictures
from app.ui.reception import Reception
from app.ui.storage import BESIDE, storage_areas
from assets.words import tr

if TYPE_CHECKING:
    from app.ui.camera_feed import CameraFeed


class Table(Panel):
    """`changed` is called after anything that may have changed the guidance; the window then calls `refresh`."""

    def __init__(
        self,
        parent: Panel,
        station: Station,
        px_per_mm: float,
        *,
        changed: Callable[[], None],
        supervise: Callable[[], None] | None = None,
        switch: Callable[[], None] | None = None,
    ) -> None:
        self.product = product = station.session.guidance.product
        self.preferences = preferences = station.session.visit.preferences
        storages = storage_areas(product, seated=preferences.seated)
        super().__init__(parent, layout.TABLE)
        self._station, self._session, self.changed = station, station.session, changed
        self.pictures = Pictures(self, product, station.catalogue.folders.get(product.id), px_per_mm)
        self.trays = {
            each.part: trays.Tray(self, each, product, self.pictures, pictured=not station.table) for each in storages
        }
        self._grey = theme.WORK_GREY
        self._work_area = Drawing(self, layout.WORK_AREA, lambda canvas: canvas.box(layout.WORK_AREA, self._grey))
        self._work_label = Drawing(self, layout.WORK_LABEL, self._draw_work_label)
        self._blink = QTimer(self, interval=trays.BLINK_MS)
        self._blink.timeout.connect(lambda: self._signal(lit=not any(tray.lit for tray in self.trays.values())))
        self.corners = Corners(self, station, supervise, switch)
        self.reception = Reception(self, station)
        self._demonstration = None
        if station.table:
            self.kit = Kit(self, station.table, storages, self.pictures, self._perform)
            self._demonstration = Demonstration(
                self, self.kit, lambda: self._session.guidance, lambda: station.mocks.get("camera"), preferences
            )
        self.page: Page = Page(self)
        self._shown: Guidance | None = None
        self.feed: CameraFeed | None = None
        self.connect_camera()

    @property
    def signed_in(self) -> bool:
        return self.page.signed_in

    @property
    def is_watched(self) -> bool:
        """Whether a simulated trainee is at work."""
        return bool(self._demonstration and self._demonstration.watching)

    def refresh(self) -> None:
        guidance = self._session.guidance
        if guidance is not self._shown:
            self._shown = guidance
            if isinstance(self.page, BuildPage):
                self.page.show_guidance(guidance)
            self.show_cues()
            self._work_label.update()
            self.corners.refresh()
            if self._demonstration:
                self.kit.offer(guidance.move.part)
                self._demonstration.refresh(live=self.page.hands_on, building=self.signed_in)

    def show_cues(self) -> None:
        self._signal(lit=True)
        self._blink.start()

    def show_grey(self, level: int | None) -> None:
        """With None, the grey that calibration kept."""
        if level is None and (calibration := self._station.vision.folder.calibration):
            level = calibration.grey
        self._grey = theme.WORK_GREY if level is None else QColor(level, level, level)
        self._work_area.update()

    def connect_camera(self) -> None:
        self.show_grey(None)
        if self.feed:
            self.feed.deleteLater()
        self.feed, camera, choice = None, self._station.vision.camera, self._station.vision.folder.choice
        if camera and choice and choice.driver == "simulated":
            from app.ui.camera_feed import CameraFeed

            self.feed = CameraFeed(self, self.root, camera)
        self._station.vision.feed = self.feed

    def turn_to(self, page: Page) -> None:
        self.page.discard()
        self.page, self._shown = page, None
        page.show()
        self.corners.refresh()
        if self._session.guidance.product == self.product:
            self.refresh()

    def reopen(self, page: Page | None) -> None:
        """The same page that the table before this one showed."""
        if isinstance(page, PreferencesPage):
            self.corners.show_preferences()
        elif isinstance(page, HeightPage):
            self.corners.show_height()
        elif page and page.signed_in:
            self.guide()
        else:
            self.reception.welcome()

    def guide(self) -> None:
        left = {
            part
            for part in self.product.parts
            if (self.trays.get(part) or self.trays.get(BESIDE, self.trays[None])).storage.is_left
        }
        self.turn_to(BuildPage(self, self.pictures, self._session, self.changed, left))

    def close_down(self) -> None:
        if self._demonstration:
            self._demonstration.refresh(live=False)
        self.pictures.close()
        self.discard()

    def sign_out(self) -> None:
        self._station.sign_out()
        self.reception.welcome()
        self.changed()

    def _perform(self, action: Action) -> None:
        self._session.stand_in = guest() if self.is_watched else None
        perform(self._station, action)
        self._session.stand_in = None
        self._shown = None
        self.changed()

    def _signal(self, *, lit: bool) -> None:
        blinking, cue = self.page.cue() or (None, None)
        if (beside := self.trays.get(BESIDE)) and beside.part != (
            wanted := BESIDE if blinking in self.trays else blinking
        ):
            beside.stand_for(wanted)
        for tray in self.trays.values():
            tray.signal(cue if tray.part == blinking else None, lit=lit or self.preferences.reduced_motion)

    def _draw_work_label(self, canvas: Canvas) -> None:
        words = tr("Work area")
        if self._demonstration and self.page.hands_on:
            words = tr("Work area: drag the simulated parts in and out")
        canvas.text(layout.WORK_LABEL, words, theme.SMALL, theme.MUTED, MIDDLE)
