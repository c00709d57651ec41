"""The way through the camera's pages."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from app.simulation.actions import Clear, perform
from app.station import Station
from app.training.teach_in import TeachingStep, teaching_steps
from app.ui.pages.calibration import CalibrationPage
from app.ui.pages.camera import CameraPage, ChooseCameraPage
from app.ui.pages.teaching import TeachingPage
from assets.words import use_language
from config.camera import CameraChoice

if TYPE_CHECKING:
    from app.ui.table import Table


class CameraSetup:
    def __init__(self, table: "Table", station: Station, *, back: Callable[[], object]) -> None:
        self._table, self._station, self._back = table, station, back

    def begin(self) -> None:
        table = self._table
        use_language("en")
        if not self._station.vision.camera:
            self._ask_which()
            return
        page = CameraPage(
            table,
            self._station,
            change=self._ask_which,
            calibrate=self._calibrate,
            teach=self._teach,
            back=self._back,
        )
        table.turn_to(page)

    def _ask_which(self) -> None:
        back = self.begin if self._station.vision.camera else self._back
        self._table.turn_to(ChooseCameraPage(self._table, self._station.realm, choose=self._choose, back=back))

    def _choose(self, choice: CameraChoice | None) -> None:
        if choice != self._station.vision.folder.choice:
            self._station.choose_camera(choice)
            self._table.connect_camera()
        (self.begin if choice else self._back)()

    def _calibrate(self) -> None:
        table, camera = self._table, self._station.vision.camera
        assert camera
        self._empty_simulated_kit()
        table.turn_to(
            CalibrationPage(table, camera, table.product, table.pictures, show_grey=table.show_grey, back=self.begin)
        )

    def _teach(self) -> None:
        table, camera = self._table, self._station.vision.camera
        assert camera
        teaching_steps(table.product)
        self._empty_simulated_kit()
        table.turn_to(
            TeachingPage(table, camera, table.product, table.pictures, changed=table.show_cues, leave=self._taught)
        )

    def _taught(self, last: TeachingStep | None) -> None:
        if last:
            self._station.session.clear(last.contents, last.side)
        self.begin()

    def _empty_simulated_kit(self) -> None:
        if self._station.table:
            perform(self._station, Clear())
