"""The table for one product: its fixed areas, and the page in the centre."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor

from app.records.builds import Interrupted
from app.records.people import Visit, guest
from app.simulation.actions import Action, perform
from app.station import Station
from app.training.guidance import Guidance
from app.training.session import Command
from app.ui import layout, theme, trays
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.demonstration import Demonstration
from app.ui.header import Badge
from app.ui.kit import Kit
from app.ui.pages.build import BuildPage
from app.ui.pages.name import NamePage
from app.ui.pages.page import Page
from app.ui.pages.traits import TraitsPage
from app.ui.pages.welcome import WelcomePage
from app.ui.panel import Drawing, Panel
from app.ui.pictures import Pictures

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
        switch: Callable[[], None],
        can_switch: Callable[[], bool],
    ) -> None:
        self.product = product = station.session.guidance.product
        storages = layout.storage_areas(product)
        super().__init__(parent, layout.TABLE)
        self._station, self._session, self._changed = station, station.session, changed
        self.pictures = Pictures(self, product, station.catalogue.folders.get(product.id), px_per_mm)
        self.trays = {
            each.part: trays.Tray(
                self, each, product.parts[each.part].name if each.part else f"finished {product.name}"
            )
            for each in storages
        }
        self._grey = theme.WORK_GREY
        self._work_area = Drawing(self, layout.WORK_AREA, lambda canvas: canvas.box(layout.WORK_AREA, self._grey))
        self._work_label = Drawing(self, layout.WORK_LABEL, self._draw_work_label)
        self._blink = QTimer(self, interval=trays.BLINK_MS)
        self._blink.timeout.connect(lambda: self._signal(lit=not any(tray.lit for tray in self.trays.values())))
        corner = partial(TouchButton, self, layout.CORNER_BUTTONS[0], style=theme.SMALL_BOLD)
        self._leave = corner("Sign out", self._sign_out, icon="leave")
        self._switch, self._can_switch = corner("Real or demo", switch, icon="turn"), can_switch
        self._camera = TouchButton(
            self, layout.CORNER_BUTTONS[1], "Camera", self._set_up_camera, icon="camera", style=theme.SMALL_BOLD
        )
        self._demonstration = None
        if station.table:
            self.kit = Kit(self, station.table, storages, self.pictures, self._perform)
            self._demonstration = Demonstration(
                self, self.kit, lambda: self._session.guidance, lambda: station.mocks.get("camera")
            )
        else:
            for tray in self.trays.values():
                tray.picture_its_part(self.pictures)
        self.page: Page = Page(self)
        self._shown: Guidance | None = None
        self.feed: CameraFeed | None = None
        self.connect_camera()

    @property
    def signed_in(self) -> bool:
        return isinstance(self.page, BuildPage)

    def badges(self) -> list[Badge]:
        badges = []
        if self.signed_in:
            if self._station.voice and (problem := self._station.voice.problem):
                badges.append(Badge("mute", problem))
            if not self._session.guidance.watched:
                lost = self._station.detector is not None
                badges.append(
                    Badge("hand", f"{'Camera lost' if lost else 'No camera'}: tap Next after each step", lost)
                )
            watching = self._demonstration and self._demonstration.watching
            badges.append(Badge("person", "Simulated trainee" if watching else self._session.visit.name or "Guest"))
        elif isinstance(self.page, WelcomePage) and self._station.camera and self._station.camera.problem:
            badges.append(Badge("camera", "The camera is not ready", caution=True))
        if self._demonstration:
            badges.append(Badge("simulated", "Simulated table", caution=True))
        return badges

    def refresh(self) -> None:
        guidance = self._session.guidance
        if guidance is not self._shown:
            self._shown = guidance
            if isinstance(self.page, BuildPage):
                self.page.show_guidance(guidance)
            self.show_cues()
            self._work_label.update()
            if self._demonstration:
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

    def welcome(self) -> None:
        people, left = self._station.people.everyone(), self._station.log.interrupted()
        self.turn_to(
            WelcomePage(
                self,
                self.product,
                self.pictures,
                people,
                left,
                pick=self._pick,
                start_over=self._ask_traits,
                enter_name=self._ask_name,
                resume=self._resume,
            )
        )

    def guide(self) -> None:
        left = {part for part, tray in self.trays.items() if tray.storage.is_left}
        self.turn_to(BuildPage(self, self.pictures, self._session.guidance, self._command, left))

    def close_down(self) -> None:
        if self._demonstration:
            self._demonstration.refresh(live=False)
        self.pictures.close()
        self.discard()

    def _set_up_camera(self) -> None:
        from app.ui.camera_setup import CameraSetup

        CameraSetup(self, self._station).begin()

    def _ask_name(self) -> None:
        people = self._station.people
        self.turn_to(
            NamePage(self, people.everyone(), done=lambda name: self._pick(people.named(name)), back=self.welcome)
        )

    def _pick(self, visit: Visit) -> None:
        left = self._station.log.interrupted()
        if left and left.visit.person_id == visit.person_id:
            self._resume(left)
        else:
            self._ask_traits(visit)

    def _ask_traits(self, visit: Visit) -> None:
        self.turn_to(TraitsPage(self, visit, done=self._sign_in, back=self.welcome))

    def _sign_in(self, visit: Visit) -> None:
        self._station.sign_in(visit)
        self._begin_guiding()

    def _resume(self, interrupted: Interrupted) -> None:
        self._station.resume(interrupted)
        self._begin_guiding()

    def _begin_guiding(self) -> None:
        self.guide()
        self._changed()

    def _sign_out(self) -> None:
        self._session.sign_out()
        self.welcome()
        self._changed()

    def _command(self, command: Command) -> None:
        self._session.command(command)
        self._changed()

    def _perform(self, action: Action) -> None:
        # A build that the simulated trainee starts is not the viewer's.
        viewer = self._session.visit
        if self._demonstration and self._demonstration.watching:
            self._session.visit = guest()
        try:
            perform(self._station, action)
        finally:
            self._session.visit = viewer
        self._shown = None
        self._changed()

    def turn_to(self, page: Page) -> None:
        self.page.discard()
        self.page, self._shown = page, None
        page.show()
        self._leave.setVisible(self.signed_in)
        self._camera.setVisible(isinstance(page, WelcomePage))
        self._switch.setVisible(isinstance(page, WelcomePage) and self._can_switch())
        if self._session.guidance.product is self.product:
            self.refresh()

    def _signal(self, *, lit: bool) -> None:
        blinking, cue = self.page.cue() or (None, None)
        for part, tray in self.trays.items():
            tray.signal(cue if part == blinking else None, lit=lit)

    def _draw_work_label(self, canvas: Canvas) -> None:
        hint = ""
        if self._demonstration and self.page.hands_on:
            hint = ": drag the simulated parts in and out" + ", then tap Next" * (
                self.signed_in and not self._session.guidance.watched
            )
        canvas.text(layout.WORK_LABEL, f"Work area{hint}", theme.SMALL, theme.MUTED, MIDDLE)
