"""The table's height as a sensor. This is all of it that a service offers: nothing here can move the table."""

import time

from config.errors import UserError
from config.settings import Height as Settings
from hardware.lift.lift import Lift
from hardware.lift.protocols import BAUD
from hardware.sensors.contract import Kind, Sample, Sensor
from hardware.serial_ports import open_port


class Height(Sensor):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lift: Lift | None = None

    def open(self) -> None:
        self._lift = Lift(self._settings, lambda: open_port(self._settings.port, BAUD))
        while not self.read():
            pass

    def read(self) -> list[Sample]:
        assert self._lift
        self._lift.attend()
        time.sleep(0.1)
        if problem := self._lift.problem:
            raise UserError(problem)
        return [Sample(time.monotonic(), "height_mm", height)] if (height := self._lift.height_mm) else []

    def close(self) -> None:
        if self._lift:
            self._lift.close()
        self._lift = None


KIND = Kind("table's height", Height, Settings, {"height_mm": (900, 0)})
