"""What a station sees with: a camera's service, a simulated stand-in, or nothing."""

from typing import TYPE_CHECKING, Protocol, runtime_checkable

from assets.catalogue import Catalogue
from config.camera import CameraChoice, CameraFolder, TableMapper
from config.errors import UserError, one_of
from config.folders import Realm
from config.settings import Settings
from hardware.cameras.registry import DRIVERS
from hardware.detector import Detector
from hardware.simulated_table import MockDetector, SimulatedTable

if TYPE_CHECKING:
    from hardware.camera_service.client import CameraClient


@runtime_checkable
class Pluggable(Protocol):
    plugged: bool


class Vision:
    """Given a `mapper`, which says where things lie on the table, it uses the chosen camera, or if `headless` a
    simulated one. Otherwise a simulated `table` has the mock detector, and a real one none.
    """

    def __init__(
        self,
        folder: CameraFolder,
        catalogue: Catalogue,
        table: SimulatedTable | None,
        mapper: TableMapper | None,
        *,
        headless: bool,
    ) -> None:
        self.folder, self._catalogue, self._table = folder, catalogue, table
        self._mapper, self._headless = mapper, headless
        self.detector: Detector | None = None
        # The detector again, if it is a camera's service.
        self.camera: CameraClient | None = None
        # Whatever shows the simulated table to that service.
        self.feed: Pluggable | None = None

    def start(self, settings: Settings) -> None:
        """In place of any detector that is running."""
        self.close()
        if self._headless and self._mapper and self._table:
            from app.simulation.vision import SimulatedVision

            self.detector = SimulatedVision(self._table, self._catalogue, self._mapper)
        elif self._headless or settings.camera.enabled:
            self.camera = self._connect(settings)
            self.detector = self.camera or (MockDetector(self._table) if self._table else None)

    def close(self) -> None:
        if self.detector:
            self.detector.close()
        self.detector = self.camera = None

    def _connect(self, settings: Settings) -> "CameraClient | None":
        if not (self._mapper and usable_choice(self.folder, Realm.SIMULATED if self._table else Realm.REAL)):
            return None
        from hardware.camera_service.client import CameraClient

        return CameraClient(self.folder, self._mapper, settings.remote.get("camera"))


def usable_choice(folder: CameraFolder, realm: Realm) -> CameraChoice | None:
    if not (choice := folder.choice):
        return None
    if choice.driver not in (*DRIVERS, "remote"):
        raise UserError(f"{folder.choice_path}: there is no driver '{choice.driver}'. Name {one_of(DRIVERS)}.")
    if choice.is_live != (realm is Realm.REAL):
        raise UserError(
            f"{folder.choice_path}: real builds need a live camera, and simulated ones a recording or the "
            "simulated camera. Choose another."
        )
    return choice
