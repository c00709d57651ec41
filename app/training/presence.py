"""What the Kinect's samples add up to. No clock, thread or I/O."""

from collections import deque
from statistics import median

from hardware.sensors.contract import Sample

GONE_S, STOOPED_DEG, STOOPED_S, STATURE_SAMPLES = 45, 25, 90, 15


class Presence:
    """Only time that the Kinect has reported on counts, so one that fails signs nobody out."""

    def __init__(self) -> None:
        self.here = False
        self._absent_s: float | None = None
        self._last_s: dict[str, float] = {}
        self._stooped_s = 0.0
        self._statures: deque[float] = deque(maxlen=4 * STATURE_SAMPLES)

    @property
    def has_left(self) -> bool:
        """Someone whom it never saw has not."""
        return (self._absent_s or 0) > GONE_S

    @property
    def stoops(self) -> bool:
        return self._stooped_s > STOOPED_S

    @property
    def stature_cm(self) -> int | None:
        return round(median(self._statures)) if len(self._statures) >= STATURE_SAMPLES else None

    def hear(self, sample: Sample) -> None:
        time_s, channel, value = sample
        passed_s, self._last_s[channel] = min(0.5, time_s - self._last_s.get(channel, time_s)), time_s
        if channel == "present":
            self.here = value > 0
            self._absent_s = 0 if self.here else None if self._absent_s is None else self._absent_s + passed_s
            if (self._absent_s or 0) > 2:
                self._statures.clear()
        elif channel == "lean_deg":
            # Straightening up undoes stooping three times as fast as it built up.
            self._stooped_s = min(
                STOOPED_S + 15, max(0, self._stooped_s + passed_s * (1 if value > STOOPED_DEG else -3))
            )
        elif channel == "stature_cm" and 120 < value < 220:
            self._statures.append(value)

    def forget(self) -> None:
        """For the next person."""
        self._absent_s, self._stooped_s = None, 0
