"""The table for one product: its fixed areas, and the page in the centre."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor

from app.records.people import guest
from app.simulation.actions import Action, perform
from app.station import Station
from app.training.guidance import Guidance
from app.ui import layout, theme, trays
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.demonstration import Demonstration
from app.ui.header import Badge
from app.ui.kit import Kit
from app.ui.pages.build import BuildPage
from app.ui.pages.height import HeightPage
from app.ui.pages.page import Page
from app.ui.pages.preferences import PreferencesPage
from app.ui.pages.progress import ProgressPage
from app.ui.pages.welcome import WelcomePage
from app.ui.panel import Drawing, Panel
from app.ui.pictures import Pictures
from app.ui.reception import Reception
from app.ui.storage import BESIDE, storage_areas
from assets.words import tr
from config.preferences import Preferences
from hardware.lift.lift import working_height_mm

if TYPE_CHECKING:
    from app.ui.camera_feed import CameraFeed
    from app.ui.study_visit import StudyVisit


class Table(Panel):
    """`changed` is called after anything that may have changed the guidance; the window then calls `refresh`.

    With no `supervise`, it is a preview, which nobody signs out of.
    """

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
        corner = partial(TouchButton, self, layout.CORNER_BUTTONS[0], style=theme.SMALL_BOLD)
        self._leave = corner(tr("Sign out"), self._take_leave, icon="leave")
        self._switch = corner(tr("Real or demo"), switch, icon="turn") if switch else None
        self._supervise = TouchButton(
            self, layout.CORNER_BUTTONS[1], tr("Supervisor"), supervise or bool, icon="lock", style=theme.SMALL_BOLD
        )
        small = partial(TouchButton, self, style=theme.SMALL_BOLD)
        self._yours = small(layout.CORNER_BUTTONS[2], tr("Your table"), self._show_preferences, icon="sliders")
        self._progress = small(layout.CORNER_BUTTONS[3], tr("Progress"), self._show_progress, icon="chart")
        self._study = small(layout.CORNER_BUTTONS[3], "The study", self._show_study, icon="target")
        self._is_preview = supervise is None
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
    def wanted_height_mm(self) -> int | None:
        """The one that the person has kept, or else, if they stand, the one that suits their stature."""
        visit = self._session.visit
        stature_cm = not visit.preferences.seated and (visit.traits.height_cm or self._station.presence.stature_cm)
        return visit.preferences.table_mm or (working_height_mm(stature_cm) if stature_cm else None)

    def badges(self) -> list[Badge]:
        badges = []
        if self.signed_in:
            if self._station.presence.stoops:
                badges.append(Badge("up", tr("Straighten your back for a moment")))
            if self._station.voice and (problem := self._station.voice.problem):
                badges.append(Badge("mute", tr(problem)))
            unwatched = self.page.hands_on and not self._session.guidance.watched
            if unwatched and self._session.guidance.mode.is_unaided:
                badges.append(Badge("hand", tr("No camera"), caution=True))
            elif unwatched:
                lost = self._station.detector is not None
                badges.append(
                    Badge(
                        "hand",
                        tr("Camera lost: tap Next after each step")
                        if lost
                        else tr("No camera: tap Next after each step"),
                        lost,
                    )
                )
            watching = self._demonstration and self._demonstration.watching
            badges.append(
                Badge("person", tr("Simulated trainee") if watching else self._session.visit.name or tr("Guest"))
            )
        elif isinstance(self.page, WelcomePage) and self._station.camera and self._station.camera.problem:
            badges.append(Badge("camera", tr("The camera is not ready"), caution=True))
        if sitting := self._station.sitting:
            badges.append(
                Badge(
                    "target",
                    f"Study: recording {', '.join(sitting.sensors).replace('gsr', 'skin') or 'builds'}",
                    caution=True,
                )
            )
        if self._demonstration:
            badges.append(Badge("simulated", tr("Simulated table"), caution=True))
        return badges

    def refresh(self) -> None:
        guidance = self._session.guidance
        if guidance is not self._shown:
            self._shown = guidance
            if isinstance(self.page, BuildPage):
                self.page.show_guidance(guidance)
            self.show_cues()
            self._work_label.update()
            # The progress page names the right part for each slot.
            self._progress.setEnabled(not guidance.is_testing)
            if self._demonstration:
                self.kit.offer(guidance.move.part)
                self._demonstration.refresh(live=self.page.hands_on, building=self.signed_in)

    def show_cues(self) -> None:
        self._signal(lit=True)
        self._blink.start()

    def show_grey(self, level: int | None) -> None:
        """With None, the grey that calibration kept."""
        if level is None and (calibration := self._station.camera_folder.calibration):
            level = calibration.grey
        self._grey = theme.WORK_GREY if level is None else QColor(level, level, level)
        self._work_area.update()

    def connect_camera(self) -> None:
        self.show_grey(None)
        if self.feed:
            self.feed.deleteLater()
        self.feed, camera, choice = None, self._station.camera, self._station.camera_folder.choice
        if camera and choice and choice.driver == "simulated":
            from app.ui.camera_feed import CameraFeed

            self.feed = CameraFeed(self, self.root, camera)
        self._station.camera_plug = self.feed

    def reopen(self, page: Page | None) -> None:
        """The same page that the table before this one showed."""
        if isinstance(page, PreferencesPage):
            self._show_preferences()
        elif isinstance(page, HeightPage):
            self.show_height()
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

    def _show_preferences(self) -> None:
        set_height = self.show_height if self._station.devices.lift else None
        self.turn_to(
            PreferencesPage(self, self.preferences, change=self._prefer, back=self.guide, set_height=set_height)
        )

    def show_height(self) -> None:
        def done(height_mm: int | None) -> None:
            self.guide()
            if height_mm:
                self._prefer(self._session.visit.preferences.model_copy(update={"table_mm": height_mm}))

        if lift := self._station.devices.lift:
            self.turn_to(HeightPage(self, lift, self.wanted_height_mm, done=done))

    def _study_visit(self) -> "StudyVisit":
        from app.ui.study_visit import StudyVisit

        assert self._station.sitting
        return StudyVisit(self, self._station, self._station.sitting)

    def _show_study(self) -> None:
        self._study_visit().show_sensors(self.guide)

    def _take_leave(self) -> None:
        (self._study_visit().finish if self._station.sitting else self.sign_out)()

    def _show_progress(self) -> None:
        self.turn_to(ProgressPage(self, self._session, back=self.guide))

    def _prefer(self, preferences: Preferences) -> None:
        self._station.prefer(preferences)
        self.changed()

    def sign_out(self) -> None:
        self._station.sign_out()
        self.reception.welcome()
        self.changed()

    def _perform(self, action: Action) -> None:
        watching = self._demonstration and self._demonstration.watching
        self._session.stand_in = guest() if watching else None
        perform(self._station, action)
        self._session.stand_in = None
        self._shown = None
        self.changed()

    def turn_to(self, page: Page) -> None:
        self.page.discard()
        self.page, self._shown = page, None
        page.show()
        hidden = self._progress if self._station.sitting else self._study
        for button in (self._leave, self._yours, self._progress, self._study):
            button.setVisible(self.signed_in and not self._is_preview and button is not hidden)
        for button in filter(None, [self._supervise, self._switch]):
            button.setVisible(isinstance(page, WelcomePage))
        if self._session.guidance.product == self.product:
            self.refresh()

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
