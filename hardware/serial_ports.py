"""Serial ports, as the drivers need them."""

from typing import Protocol

from config.errors import UserError


class Port(Protocol):
    """Either call raises OSError once the device is gone."""

    def read(self, most: int, /) -> bytes:
        """What arrives within a moment, which may be nothing."""

    def write(self, data: bytes, /) -> object: ...

    def close(self) -> None: ...


def open_port(name: str | None, baud: int) -> Port:
    import serial

    if not name:
        raise UserError("No serial port is chosen. Choose one under Devices.")
    try:
        port: Port = serial.Serial(name, baud, timeout=0.02, write_timeout=0.2, exclusive=True)
    except (OSError, ValueError):
        raise UserError(f"{name} cannot be opened. Plug the device in, and close any program that uses it.") from None
    return port


def attached_ports() -> dict[str, str]:
    """Each with its description. None is opened."""
    from serial.tools.list_ports import comports

    return {each.device: f"{each.device}: {each.description}" for each in sorted(comports())}
