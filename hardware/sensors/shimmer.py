"""The Shimmer3 and 3R GSR+ units, over their Bluetooth serial port, with the LogAndStream firmware."""

import struct
import time
from contextlib import suppress
from typing import Annotated

from config.errors import UserError
from config.settings import Asked, Switchable
from hardware.sensors.contract import DeviceClock, ForStudies, Kind, Sample, Sensor
from hardware.serial_ports import Port, open_port

BAUD, TICKS_A_SECOND, DIVISOR, WRAP = 115_200, 32_768, 640, 1 << 24
ACK, GSR_CHANNEL, PACKET = 0xFF, 0x1C, 6
CONFIG_BYTES = {3: 4, 10: 7}
FEEDBACK_KOHM, NO_CONTACT = (40.2, 287, 1000, 3300), 683
STOP, START, INQUIRE, HARDWARE = b"\x20", b"\x07", b"\x01", b"\x3f"
ONLY_GSR, AUTO_RANGE, RATE = b"\x08\x04\x00\x00", b"\x21\x04", b"\x05" + struct.pack("<H", DIVISOR)
ANSWER_S, SILENT_S = 1.5, 2.0


class Settings(Switchable):
    port: Annotated[str | None, Asked("Serial port", "Pair the Shimmer by Bluetooth first.", "port")] = None


def microsiemens(raw: int) -> float | None:
    """None if the electrodes have no contact."""
    adc = raw & 0x0FFF
    return 1000 * (adc * 3 / 4095 / 0.5 - 1) / FEEDBACK_KOHM[raw >> 14] if adc > NO_CONTACT else None


class Shimmer(Sensor):
    """Packets have no mark and no checksum, so each is believed only if its clock follows from the one before."""

    def __init__(self, settings: Settings) -> None:
        self._name = settings.port
        self._port: Port | None = None

    def open(self) -> None:
        self._port, self._buffer, self._clock = open_port(self._name, BAUD), b"", DeviceClock()
        try:
            self._hush(self._port)
            model = self._command(HARDWARE, 2)[1]
            if model not in CONFIG_BYTES:
                raise UserError(f"{self._name} is no Shimmer3 or 3R. Choose the unit's own port.")
            for setting in (ONLY_GSR, AUTO_RANGE, RATE):
                self._command(setting)
            *_, count, _ = self._command(INQUIRE, 5 + CONFIG_BYTES[model])
            if list(self._take(count)) != [GSR_CHANNEL]:
                raise UserError("This Shimmer has no GSR+ board. Use one that has.")
            self._command(START)
        except OSError:
            raise UserError("The Shimmer has gone. Switch it on, and bring it nearer.") from None
        self._ticks: int | None = None
        self._heard_s = time.monotonic()

    def read(self) -> list[Sample]:
        assert self._port
        try:
            self._buffer += self._port.read(4096)
        except OSError:
            raise UserError("The Shimmer has gone. Switch it on, and bring it nearer.") from None
        now_s, samples = time.monotonic(), []
        # One packet is held back until the next vouches for it: a byte lost in its value would not show otherwise.
        while len(self._buffer) >= 2 * PACKET:
            this, following = (int.from_bytes(self._buffer[at + 1 : at + 4], "little") for at in (0, PACKET))
            step = (following - this) % WRAP
            if self._buffer[0] or self._buffer[PACKET] or step % DIVISOR or not 0 < step <= 50 * DIVISOR:
                self._buffer = self._buffer[1:]
                continue
            self._ticks = this if self._ticks is None else self._ticks + (this - self._ticks) % WRAP
            time_s = self._clock.own_time(self._ticks / TICKS_A_SECOND, now_s - step / TICKS_A_SECOND)
            if value := microsiemens(int.from_bytes(self._buffer[4:PACKET], "little")):
                samples.append(Sample(time_s, "gsr_us", value))
            self._buffer, self._heard_s = self._buffer[PACKET:], now_s
        if now_s - self._heard_s > SILENT_S:
            raise UserError("The Shimmer sends nothing that makes sense. It is being started again.")
        return samples

    def close(self) -> None:
        if port := self._port:
            self._port = None
            with suppress(OSError):
                port.write(STOP)
            port.close()

    def _hush(self, port: Port) -> None:
        """It may still be streaming from before."""
        port.write(STOP)
        deadline_s, quiet_s = time.monotonic() + ANSWER_S, time.monotonic()
        while time.monotonic() < min(deadline_s, quiet_s + 0.3):
            quiet_s = time.monotonic() if port.read(4096) else quiet_s

    def _command(self, command: bytes, answer_length: int = 0) -> bytes:
        assert self._port
        self._port.write(command)
        if self._take(1)[0] != ACK:
            raise UserError(
                f"The device on {self._name} refuses a Shimmer's commands. Check the port and its firmware."
            )
        return self._take(answer_length)

    def _take(self, count: int) -> bytes:
        assert self._port
        deadline_s = time.monotonic() + ANSWER_S
        while len(self._buffer) < count:
            if time.monotonic() > deadline_s:
                raise UserError(f"Nothing answers on {self._name}. Switch the Shimmer on, and pair it.")
            self._buffer += self._port.read(count - len(self._buffer))
        taken, self._buffer = self._buffer[:count], self._buffer[count:]
        return taken


KIND = Kind(
    "skin sensor",
    Shimmer,
    Settings,
    {"gsr_us": (6, 1.5)},
    ForStudies("skin", "your skin’s conductance", "gsr_us", "Skin, µS"),
)
