"""The two controllers' frames. Both are known from their users' own work, not from their makers.

Only frames that have to be repeated to keep the table moving are ever sent. A go-to or a preset would outlive a crash.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from enum import IntEnum

BAUD = 9600
LOWEST_MM, HIGHEST_MM = 550, 1400


class Way(IntEnum):
    DOWN = -1
    STOP = 0
    UP = 1


class Dialect(ABC):
    """`resolution_mm` is its coarsest step in height."""

    resolution_mm: float
    mark: bytes

    def __init__(self) -> None:
        self._buffer = b""

    @abstractmethod
    def move(self, way: Way) -> bytes: ...

    @abstractmethod
    def ask(self, *, asleep: bool) -> bytes:
        """What brings a report of the height, without hindering the table's own buttons."""

    def heights(self, data: bytes) -> Iterator[float]:
        """Those in the whole and sound frames so far, in millimetres. Noise and split frames do no harm."""
        self._buffer += data
        while (start := self._buffer.find(self.mark)) >= 0:
            self._buffer = rest = self._buffer[start:]
            if len(rest) < 4 or len(rest) < (length := self._length(rest)):
                return
            if sound := length > 0 and self._is_sound(rest[:length]):
                height = self._height(rest[:length])
                if height and LOWEST_MM <= height <= HIGHEST_MM:
                    yield height
            self._buffer = rest[length if sound else 1 :]
        self._buffer = self._buffer[-1:]

    @abstractmethod
    def _length(self, start: bytes) -> int:
        """Of the frame that begins with these four bytes, or 0 if none can."""

    @abstractmethod
    def _is_sound(self, frame: bytes) -> bool: ...

    @abstractmethod
    def _height(self, frame: bytes) -> float | None: ...


class Jiecang(Dialect):
    """The mark twice, command, length, data, the low byte of their sum, and 7E, which the data may hold too."""

    resolution_mm, mark = 2.54, b"\xf2\xf2"

    @staticmethod
    def frame(mark: bytes, command: int, data: bytes = b"") -> bytes:
        body = bytes([command, len(data), *data])
        return mark + body + bytes([sum(body) & 0xFF, 0x7E])

    def move(self, way: Way) -> bytes:
        return self.frame(b"\xf1\xf1", {Way.UP: 0x01, Way.DOWN: 0x02, Way.STOP: 0x2B}[way])

    def ask(self, *, asleep: bool) -> bytes:
        return self.move(Way.STOP) if asleep else self.frame(b"\xf1\xf1", 0x07)

    def _length(self, start: bytes) -> int:
        return start[3] + 6 if start[3] <= 8 else 0

    def _is_sound(self, frame: bytes) -> bool:
        return frame == self.frame(self.mark, frame[2], frame[4:-2])

    def _height(self, frame: bytes) -> float | None:
        if frame[2] != 0x01 or frame[3] < 2:
            return None
        value = int.from_bytes(frame[4:6])
        return value * 2.54 if 240 <= value <= 530 else value


class Loctek(Dialect):
    """9B, length, type, data, CRC-16/MODBUS with its high byte first, and 9D. The height is what the display shows."""

    resolution_mm, mark = 10, b"\x9b"
    DIGITS = bytes.fromhex("3f065b4f666d7d077f6f")

    @staticmethod
    def frame(kind: int, data: bytes) -> bytes:
        body, crc = bytes([len(data) + 4, kind, *data]), 0xFFFF
        for byte in body:
            crc ^= byte
            for _ in range(8):
                crc = crc >> 1 ^ 0xA001 * (crc & 1)
        return b"\x9b" + body + crc.to_bytes(2) + b"\x9d"

    def move(self, way: Way) -> bytes:
        return self.frame(0x02, bytes([{Way.UP: 1, Way.DOWN: 2, Way.STOP: 0}[way], 0]))

    def ask(self, *, asleep: bool) -> bytes:
        return self.move(Way.STOP) if asleep else b""

    def _length(self, start: bytes) -> int:
        return start[1] + 2 if 4 <= start[1] <= 10 else 0

    def _is_sound(self, frame: bytes) -> bool:
        return frame == self.frame(frame[2], frame[3:-3])

    def _height(self, frame: bytes) -> float | None:
        digits = [self.DIGITS.find(segments & 0x7F) for segments in frame[3:-3][:3]]
        if frame[2] != 0x12 or len(digits) < 3 or -1 in digits:
            return None
        shown = (100 * digits[0] + 10 * digits[1] + digits[2]) / (10 if frame[4] & 0x80 else 1)
        return shown * (25.4 if shown < 55 else 10)


DIALECTS: dict[str, type[Dialect]] = {"jiecang": Jiecang, "loctek": Loctek}
