"""The table for one product: its fixed areas, and the page in the centre."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from app.records.builds import Interrupted
from app.records.people import Visit, guest
from app.simulation.actions import Action, perform
from app.station import Station
from app.training.guidance import Advice, Guidance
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
        Drawing(self, layout.WORK_AREA, lambda canvas: canvas.box(layout.WORK_AREA, theme.WORK_GREY))
        self._work_label = Drawing(self, layout.WORK_LABEL, self._draw_work_label)
        self._blink = QTimer(self, interval=trays.BLINK_MS)
        self._blink.timeout.connect(lambda: self._signal(lit=not any(tray.lit for tray in self.trays.values())))
        corner = partial(TouchButton, self, layout.CORNER_BUTTONS[0], style=theme.SMALL_BOLD)
        self._leave = corner("Sign out", self._sign_out, icon="leave")
        self._switch, self._can_switch = corner("Real or demo", switch, icon="turn"), can_switch
        self._demonstration = None
        if station.table:
            self.kit = Kit(self, station.table, storages, self.pictures, self._perform)
            self._demonstration = Demonstration(self, self.kit, lambda: self._session.guidance)
        else:
            for tray in self.trays.values():
                tray.picture_its_part(self.pictures)
        self.page: Page = Page(self)
        self._shown: Guidance | None = None

    @property
    def signed_in(self) -> bool:
        return isinstance(self.page, BuildPage)

    @property
    def is_asking(self) -> bool:
        """Whether the page holds answers that laying the table again would lose."""
        return isinstance(self.page, NamePage | TraitsPage)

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
        if self._demonstration:
            badges.append(Badge("simulated", "Simulated table", caution=True))
        return badges

    def refresh(self) -> None:
        guidance = self._session.guidance
        if guidance is not self._shown:
            self._shown = guidance
            if isinstance(self.page, BuildPage):
                self.page.show_guidance(guidance)
            self._signal(lit=True)
            self._blink.start()
            self._work_label.update()
            if self._demonstration:
                self._demonstration.refresh(live=self.signed_in)

    def welcome(self) -> None:
        people, left = self._station.people.everyone(), self._station.log.interrupted()
        self._turn_to(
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
        self._turn_to(BuildPage(self, self.pictures, self._session.guidance, self._command, left))

    def close_down(self) -> None:
        if self._demonstration:
            self._demonstration.refresh(live=False)
        self.pictures.close()
        self.discard()

    def _ask_name(self) -> None:
        people = self._station.people
        self._turn_to(
            NamePage(self, people.everyone(), done=lambda name: self._pick(people.named(name)), back=self.welcome)
        )

    def _pick(self, visit: Visit) -> None:
        left = self._station.log.interrupted()
        if left and left.visit.person_id == visit.person_id:
            self._resume(left)
        else:
            self._ask_traits(visit)

    def _ask_traits(self, visit: Visit) -> None:
        self._turn_to(TraitsPage(self, visit, done=self._sign_in, back=self.welcome))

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

    def _turn_to(self, page: Page) -> None:
        self.page.discard()
        self.page, self._shown = page, None
        page.show()
        self._leave.setVisible(self.signed_in)
        self._switch.setVisible(isinstance(page, WelcomePage) and self._can_switch())
        if self._session.guidance.product is self.product:
            self.refresh()

    def _signal(self, *, lit: bool) -> None:
        guidance, move = self._session.guidance, self._session.guidance.move
        cue = None
        if self.signed_in and guidance.advice is Advice.DONE:
            cue = trays.PUT_HERE
        elif self.signed_in and move.part and not move.only_turn and not guidance.review:
            cue = trays.WRONG if guidance.mistake else trays.PUT_BACK if move.outward else trays.TAKE
        for part, tray in self.trays.items():
            tray.signal(cue if part == move.part else None, lit=lit)

    def _draw_work_label(self, canvas: Canvas) -> None:
        hint = ""
        if self._demonstration and self.signed_in:
            hint = ": drag the simulated parts in and out" + (
                "" if self._session.guidance.watched else ", then tap Next"
            )
        canvas.text(layout.WORK_LABEL, f"Work area{hint}", theme.SMALL, theme.MUTED, MIDDLE)
