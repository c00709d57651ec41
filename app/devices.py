"""The optional devices that are in use: the lift, the Kinect, and while a participant is here, a study's sensors."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from config.folders import Realm
from config.settings import Settings
from hardware.lift.lift import Lift
from hardware.lift.protocols import BAUD, DIALECTS
from hardware.lift.simulated import SimulatedController
from hardware.sensors.registry import FOR_STUDIES, USED, AllSettings
from hardware.serial_ports import open_port

if TYPE_CHECKING:
    from hardware.sensors.client import SensorClient


class Devices:
    """In the demonstration each is simulated. On a real table none ever is."""

    def __init__(self, realm: Realm) -> None:
        self._simulated, self._settings = realm is Realm.SIMULATED, AllSettings()
        self.lift: Lift | None = None
        self.controller: SimulatedController | None = None
        self.sensors: dict[str, SensorClient] = {}

    def follow(self, settings: Settings) -> None:
        """Start, stop or restart whatever these settings have changed."""
        before, self._settings = self._settings, settings
        if settings.height != before.height:
            self._close_lift()
            if settings.height.enabled:
                self.controller = controller = (
                    SimulatedController(DIALECTS[settings.height.controller]()) if self._simulated else None
                )
                self.lift = Lift(
                    settings.height,
                    (lambda: controller) if controller else partial(open_port, settings.height.port, BAUD),
                )
        for kind in USED.keys() - FOR_STUDIES.keys():
            if (settings.value(kind), settings.remote.get(kind)) != (before.value(kind), before.remote.get(kind)):
                self._stop([kind])
                self._start([kind])

    def begin_study(self, kinds: Collection[str]) -> None:
        """With a participant's consent to these."""
        self._start([kind for kind in kinds if kind in FOR_STUDIES])

    def end_study(self) -> None:
        self._stop([kind for kind in self.sensors if kind in FOR_STUDIES])

    def close(self) -> None:
        self._close_lift()
        self._stop(list(self.sensors))

    def _start(self, kinds: Collection[str]) -> None:
        for kind in kinds:
            if self._settings.value(kind).enabled and kind not in self.sensors:
                from hardware.sensors.client import SensorClient

                self.sensors[kind] = SensorClient(kind, self._settings, simulated=self._simulated)

    def _stop(self, kinds: Collection[str]) -> None:
        for kind in kinds:
            if client := self.sensors.pop(kind, None):
                client.close()

    def _close_lift(self) -> None:
        if self.lift:
            self.lift.close()
        self.lift = self.controller = None
