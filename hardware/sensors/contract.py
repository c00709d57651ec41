"""What every sensor does. Its calls may hang or end the process, so only its service makes them."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from config.errors import UserError
from config.settings import Switchable


class Sample(NamedTuple):
    """Its time is by this PC's monotonic clock."""

    time_s: float
    channel: str
    value: float


class Sensor(ABC):
    """Making one touches no device. Whatever a user can put right raises UserError, and opening it again may help."""

    @abstractmethod
    def open(self) -> None:
        """May be called again after `close`."""

    @abstractmethod
    def read(self) -> list[Sample]:
        """Those since the last call. Waits a moment for some, and no more than a second."""

    @abstractmethod
    def close(self) -> None:
        """May be called twice, or without `open`."""

    def calibrate(self) -> None:
        """On another thread than `read`."""
        raise UserError("This device needs no calibration.")


class ForStudies(NamedTuple):
    """What a participant is told: a word for what is `measured`, and the words to which they `consent`.

    They see the `plotted` channel live, under its `caption`. If it needs a `calibration`, that is what they are to do.
    """

    measured: str
    consent: str
    plotted: str
    caption: str
    calibration: str = ""


class Kind(NamedTuple):
    """The `driver` is given its `settings`. `channels` are the simulator's, each with its usual value and spread."""

    name: str
    driver: Callable[[Any], Sensor]
    settings: type[Switchable]
    channels: Mapping[str, tuple[float, float]]
    for_studies: ForStudies | None = None


class DeviceClock:
    """Turns a device's times into this PC's. The sample that took the least time to arrive sets the offset."""

    def __init__(self, remembers: int = 1500) -> None:
        self._offsets: deque[float] = deque(maxlen=remembers)

    def own_time(self, device_s: float, arrived_s: float) -> float:
        if self._offsets and abs(arrived_s - device_s - self._offsets[-1]) > 30:  # The device has started again.
            self._offsets.clear()
        self._offsets.append(arrived_s - device_s)
        return device_s + min(self._offsets)
