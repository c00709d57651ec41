"""Simulated sensors: each channel wanders about a usual value."""

import math
import random
import time
from collections.abc import Mapping

from config.errors import UserError
from hardware.sensors.contract import Sample, Sensor

EVERY_S = 0.1


class SimulatedSensor(Sensor):
    """`channels` has each one's usual value, and how far it strays."""

    def __init__(self, channels: Mapping[str, tuple[float, float]]) -> None:
        self._channels, self._rng, self.plugged = channels, random.Random(0), True

    def open(self) -> None:
        if not self.plugged:
            raise UserError("The simulated device is unplugged. Plug it in again.")

    def read(self) -> list[Sample]:
        time.sleep(EVERY_S)
        self.open()
        now_s = time.monotonic()
        return [
            Sample(
                now_s, channel, usual + spread * (0.9 * math.sin(now_s / (1.3 + number)) + self._rng.uniform(-0.1, 0.1))
            )
            for number, (channel, (usual, spread)) in enumerate(self._channels.items())
        ]

    def close(self) -> None:
        pass

    def calibrate(self) -> None:
        self.open()
