"""Tobii Pro Glasses 2, over UDP and HTTP at a set address. Gaze is in the glasses' own picture, from 0 to 1."""

import json
import socket
import time
import uuid
from collections.abc import Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from ipaddress import IPv4Address
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from config.errors import UserError
from config.settings import Asked, Switchable
from hardware.sensors.contract import DeviceClock, ForStudies, Kind, Sample, Sensor

KEEP_ALIVE_S, SILENT_S, ANSWER_S, CALIBRATION_S = 1.0, 2.5, 2.0, 15

Address = Annotated[str, AfterValidator(lambda text: str(IPv4Address(text)))]
Port = Annotated[int, Field(ge=1, le=65_535)]


class Settings(Switchable):
    address: Annotated[
        Address | None, Asked("Address", "The recording unit’s IPv4 address. The table never searches for it.", "text")
    ] = None
    udp_port: Annotated[Port, Asked("Port for live data", "Change it only behind a router.", "number")] = 49_152
    http_port: Annotated[Port, Asked("Port for commands", "Change it only behind a router.", "number")] = 80


class Glasses(Sensor):
    def __init__(self, settings: Settings) -> None:
        self._settings, self._key = settings, str(uuid.uuid4())
        self._socket: socket.socket | None = None

    def open(self) -> None:
        if not self._settings.address:
            raise UserError("The glasses have no address. Enter their IPv4 address under Devices.")
        if (status := self._request("GET", "/api/system/status").get("sys_status")) != "ok":
            raise UserError(f"The glasses are not ready ({status}). Connect the head unit, and wait a moment.")
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.connect((self._settings.address, self._settings.udp_port))
        self._socket.settimeout(0.05)
        self._clock, self._asked_s, self._heard_s = DeviceClock(), -KEEP_ALIVE_S, time.monotonic()

    def read(self) -> list[Sample]:
        assert self._socket
        samples, began_s = list[Sample](), time.monotonic()
        # A datagram that was refused shows as an error here. Silence is judged below.
        with suppress(OSError):
            if began_s - self._asked_s > KEEP_ALIVE_S:
                self._asked_s = began_s
                self._ask("start")
            while time.monotonic() - began_s < 0.05:
                samples += self._samples(self._socket.recv(4096))
        if time.monotonic() - self._heard_s > SILENT_S:
            raise UserError("The glasses send nothing. Check their battery and their network.")
        return samples

    def close(self) -> None:
        if self._socket:
            with suppress(OSError):
                self._ask("stop")
            self._socket.close()
        self._socket = None

    def calibrate(self) -> None:
        """While the wearer looks at the calibration card. Nothing about them is sent."""
        project = self._request("POST", "/api/projects", {}).get("pr_id")
        participant = self._request("POST", "/api/participants", {"pa_project": project}).get("pa_id")
        wanted = {"ca_project": project, "ca_participant": participant, "ca_type": "default"}
        path, deadline_s = (
            f"/api/calibrations/{self._request('POST', '/api/calibrations', wanted).get('ca_id')}",
            time.monotonic() + CALIBRATION_S,
        )
        self._request("POST", f"{path}/start")
        while (state := self._request("GET", f"{path}/status").get("ca_state")) != "calibrated":
            if state in ("failed", "stale") or time.monotonic() > deadline_s:
                raise UserError(
                    "The calibration failed. Hold the card an arm's length away, look at its centre, and try again."
                )
            time.sleep(0.3)

    def _ask(self, operation: str) -> None:
        assert self._socket
        self._socket.send(json.dumps({"type": "live.data.unicast", "key": self._key, "op": operation}).encode())

    def _samples(self, datagram: bytes) -> Iterator[Sample]:
        with suppress(ValueError, RecursionError, OverflowError):
            match json.loads(datagram, parse_constant=lambda _: None):
                case {"ts": int(device_us), "s": int(status), **fields}:
                    self._heard_s = time.monotonic()
                    time_s = self._clock.own_time(device_us / 1e6, self._heard_s)
                    # A sample that is not valid carries zeros.
                    yield from (
                        Sample(time_s, channel, float(value)) for channel, value in _values(fields) if not status
                    )

    def _request(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        address = self._settings.address or ""
        try:
            with closing(HTTPConnection(address, self._settings.http_port, ANSWER_S)) as connection:
                connection.request(
                    method, path, json.dumps(body) if method == "POST" else None, {"Content-Type": "application/json"}
                )
                answer = json.loads(connection.getresponse().read(1 << 20) or "{}")
        except (OSError, HTTPException, ValueError):
            raise UserError(f"No glasses answer at {address}. Switch them on, and join their network.") from None
        return answer if isinstance(answer, dict) else {}


def _values(fields: dict[Any, Any]) -> list[tuple[str, float]]:
    match fields:
        case {"gp": [int() | float() as x, int() | float() as y]}:
            return [("gaze_x", x), ("gaze_y", y)]
        case {"pd": int() | float() as diameter, "eye": "left" | "right" as eye}:
            return [(f"pupil_{eye}_mm", diameter)]
    return []


KIND = Kind(
    "eye tracker",
    Glasses,
    Settings,
    {"pupil_left_mm": (3.8, 0.5), "pupil_right_mm": (3.8, 0.5), "gaze_x": (0.5, 0.2), "gaze_y": (0.55, 0.15)},
    ForStudies(
        "gaze",
        "where you look, and the size of your pupils",
        "pupil_left_mm",
        "Pupil, mm",
        "Look at the centre of the calibration card.",
    ),
)
