"""A simulated controller with its motors, at the far end of a port: late reports, coasting, sleep, and faults."""

import time
from collections import deque
from collections.abc import Callable

from hardware.lift.protocols import Dialect, Jiecang, Loctek, Way

SPEED_MM_S, REPORT_S, LAG_S = 36, 0.1, 0.15
# How long the motors run on after a stop, and after the frames merely cease.
COAST_S, SILENCE_S, AWAKE_S = 0.15, 0.45, 5.0


class SimulatedController:
    """`button` is the table's own. While `blocked` it cannot move, while `frozen` it is deaf and dumb, and `crossed`
    swaps up and down."""

    def __init__(self, dialect: Dialect, clock: Callable[[], float] = time.monotonic, height_mm: float = 900) -> None:
        self._dialect, self._clock, self.height_mm = dialect, clock, height_mm
        self.plugged, self.blocked, self.frozen, self.crossed, self.button = True, False, False, False, Way.STOP
        self._way, self._until_s, self._awake_until_s, self._heard = Way.STOP, 0.0, 0.0, b""
        self._now_s = self._reported_s = clock()
        self._out: deque[tuple[float, bytes]] = deque()

    @property
    def moving(self) -> bool:
        return bool(self.button or (self._way and self._clock() < self._until_s)) and not self.blocked

    def write(self, data: bytes) -> None:
        self._advance()
        self._heard = self._heard[-16:] + data * (not self.frozen)
        awake = self._now_s < self._awake_until_s
        known = {self._dialect.move(way): way for way in Way} | {self._dialect.ask(asleep=False) or b"none": None}
        while found := sorted((at, frame) for frame in known if (at := self._heard.find(frame)) >= 0):
            (at, frame), way = found[0], known[found[0][1]]
            self._heard = self._heard[at + len(frame) :]
            if awake or way is Way.STOP:
                self._awake_until_s = self._now_s + AWAKE_S
            if way is Way.STOP:
                self._until_s = min(self._until_s, self._now_s + COAST_S)
            elif awake and way:
                self._way, self._until_s = Way(-way) if self.crossed else way, self._now_s + SILENCE_S
            elif awake:
                self._report()

    def read(self, most: int) -> bytes:
        if self._clock is time.monotonic:
            time.sleep(0.02)
        self._advance()
        data = b""
        while self._out and self._out[0][0] <= self._now_s:
            data += self._out.popleft()[1]
        return data

    def close(self) -> None:
        pass

    def _advance(self) -> None:
        before_s, self._now_s = self._now_s, self._clock()
        driven_s = max(0, min(self._now_s, self._until_s) - before_s)
        moved_mm = SPEED_MM_S * (self.button * (self._now_s - before_s) or self._way * driven_s)
        self.height_mm += 0 if self.blocked else moved_mm
        if self.button:
            self._awake_until_s = self._now_s + AWAKE_S
        streams = isinstance(self._dialect, Loctek) and self._now_s < self._awake_until_s
        if (moved_mm or streams) and self._now_s - self._reported_s >= REPORT_S:
            self._report()
        if not self.plugged:
            raise OSError("unplugged")

    def _report(self) -> None:
        self._reported_s, height = self._now_s, round(self.height_mm)
        if isinstance(self._dialect, Loctek):
            shown = [Loctek.DIGITS[int(digit)] for digit in str(height if height < 1000 else height // 10)]
            frame = Loctek.frame(0x12, bytes([shown[0], shown[1] | 0x80 * (height < 1000), shown[2]]))
        else:
            frame = Jiecang.frame(Jiecang.mark, 0x01, height.to_bytes(2) + b"\x07")
        if not self.frozen:
            self._out.append((self._now_s + LAG_S, frame))
