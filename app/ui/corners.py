"""The buttons in the table's near corners, and the pages that they lead to."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from app.station import Station
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.pages.height import HeightPage
from app.ui.pages.preferences import PreferencesPage
from app.ui.pages.progress import ProgressPage
from app.ui.pages.welcome import WelcomePage
from app.ui.study_visit import StudyVisit
from assets.words import tr
from config.preferences import Preferences
from hardware.lift.lift import working_height_mm

if TYPE_CHECKING:
    from app.ui.table import Table


class Corners:
    """With no `supervise`, the table is a preview, which nobody signs out of."""

    def __init__(
        self, table: "Table", station: Station, supervise: Callable[[], None] | None, switch: Callable[[], None] | None
    ) -> None:
        self._table, self._station, self._is_preview = table, station, supervise is None
        button, areas = partial(TouchButton, table, style=theme.SMALL_BOLD), layout.CORNER_BUTTONS
        self._leave = button(areas[0], tr("Sign out"), self._take_leave, icon="leave")
        doors = [(areas[0], tr("Real or demo"), switch, "turn"), (areas[1], tr("Supervisor"), supervise, "lock")]
        self._doors = [button(area, label, action, icon=icon) for area, label, action, icon in doors if action]
        self._yours = button(areas[2], tr("Your table"), self.show_preferences, icon="sliders")
        self._progress = button(areas[3], tr("Progress"), self._show_progress, icon="chart")
        self._study = button(areas[3], "The study", self._show_study, icon="target")

    @property
    def wanted_height_mm(self) -> int | None:
        """The one that the person has kept, or else, if they stand, the one that suits their stature."""
        visit = self._station.session.visit
        stature_cm = not visit.preferences.seated and (visit.traits.height_cm or self._station.presence.stature_cm)
        return visit.preferences.table_mm or (working_height_mm(stature_cm) if stature_cm else None)

    def refresh(self) -> None:
        hidden = self._progress if self._station.lab.sitting else self._study
        for button in (self._leave, self._yours, self._progress, self._study):
            button.setVisible(self._table.signed_in and not self._is_preview and button is not hidden)
        for button in self._doors:
            button.setVisible(isinstance(self._table.page, WelcomePage))
        # The progress page names the right part for each slot.
        self._progress.setEnabled(not self._station.session.guidance.is_testing)

    def show_preferences(self) -> None:
        table, set_height = self._table, self.show_height if self._station.devices.lift else None
        table.turn_to(
            PreferencesPage(table, table.preferences, change=self._prefer, back=table.guide, set_height=set_height)
        )

    def show_height(self) -> None:
        def done(height_mm: int | None) -> None:
            self._table.guide()
            if height_mm:
                self._prefer(self._station.session.visit.preferences.model_copy(update={"table_mm": height_mm}))

        if lift := self._station.devices.lift:
            self._table.turn_to(HeightPage(self._table, lift, self.wanted_height_mm, done=done))

    def _show_progress(self) -> None:
        self._table.turn_to(ProgressPage(self._table, self._station.session, back=self._table.guide))

    def _show_study(self) -> None:
        if sitting := self._station.lab.sitting:
            StudyVisit(self._table, self._station, sitting).show_sensors(self._table.guide)

    def _take_leave(self) -> None:
        if sitting := self._station.lab.sitting:
            StudyVisit(self._table, self._station, sitting).finish()
        else:
            self._table.sign_out()

    def _prefer(self, preferences: Preferences) -> None:
        self._station.prefer(preferences)
        self._table.changed()
