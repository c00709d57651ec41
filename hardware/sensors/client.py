"""The table's side of a sensor's service."""

import math
import subprocess
import sys
import time
from collections import deque

from google.protobuf.empty_pb2 import Empty as Nothing

from config.errors import UserError
from config.settings import Settings
from hardware.sensors.contract import Sample, Sensor
from hardware.sensors.registry import KINDS
from hardware.sensors.server import BATCH_S, DESCRIPTION, STARTING
from hardware.services import services_pb2 as messages
from hardware.services.keeper import Keeper
from hardware.services.links import Link, RemoteService, ServiceProcess, try_remote

MODULE = "hardware.sensors.server"
CHECK_S, CALIBRATION_S, REOPEN_S, MOST_WAITING = 7, 25, 3, 20_000


class SensorClient:
    """It runs from being made until it is closed. Only `calibrate` and `plug` block."""

    def __init__(self, kind: str, settings: Settings, *, simulated: bool) -> None:
        def launch() -> Link:
            if not simulated and (remote := settings.remote.get(kind)):
                return RemoteService(remote, DESCRIPTION)
            return ServiceProcess(
                MODULE, [kind, settings.model_dump_json(), "simulated" if simulated else "real"], DESCRIPTION
            )

        self._samples: deque[Sample] = deque(maxlen=MOST_WAITING)
        self.keeper = Keeper(KINDS[kind].name, launch, self._listen)
        self.keeper.start()

    @property
    def problem(self) -> str | None:
        return self.keeper.problem

    def take(self) -> list[Sample]:
        """Those that have come since the last call."""
        return [self._samples.popleft() for _ in range(len(self._samples))]

    def calibrate(self) -> None:
        self.keeper.call("Calibrate", Nothing(), CALIBRATION_S)

    def plug(self, plugged: bool) -> None:
        self.keeper.call("Plug", messages.Plugged(plugged=plugged), CHECK_S)

    def close(self) -> None:
        self.keeper.close()

    def _listen(self, link: Link) -> None:
        for batch in link.call("Watch", Nothing(), None):
            now_s = time.monotonic()
            self._samples.extend(
                Sample(now_s - each.age_s, each.channel, each.value)
                for each in batch.samples
                if math.isfinite(each.value + each.age_s)
            )
            self.keeper.heard(batch.problem or None, opening=batch.opening)


class GuardedSensor(Sensor):
    """A real one in a process of its own, for a service that has to outlive the driver's hangs and exits."""

    def __init__(self, kind: str, settings: Settings) -> None:
        self._kind, self._settings = kind, settings.model_copy(update={"remote": {}})
        self._client: SensorClient | None = None
        self._opened_s = -math.inf

    def open(self) -> None:
        time.sleep(max(0, self._opened_s + REOPEN_S - time.monotonic()))
        self._opened_s = time.monotonic()
        self._client = client = SensorClient(self._kind, self._settings, simulated=False)
        while client.problem in (client.keeper.starting, STARTING):
            time.sleep(BATCH_S)

    def read(self) -> list[Sample]:
        time.sleep(BATCH_S / 2)
        return self._working().take()

    def close(self) -> None:
        if self._client:
            self._client.close()

    def calibrate(self) -> None:
        self._working().calibrate()

    def _working(self) -> SensorClient:
        if not self._client:
            raise UserError("It measures only while it is watched. Call Watch first.")
        if problem := self._client.problem:
            raise UserError(problem)
        return self._client


def check_sensor(kind: str, settings: Settings) -> None:
    """Open the device and close it again, measuring nothing. Raises UserError."""
    if remote := settings.remote.get(kind):
        try_remote(remote, DESCRIPTION)
        return
    command = [sys.executable, "-P", "-m", MODULE, kind, settings.model_dump_json(), "check"]
    try:
        done = subprocess.run(command, capture_output=True, timeout=CHECK_S, check=False)
    except subprocess.TimeoutExpired:
        raise UserError(f"It did not answer within {CHECK_S} s. Unplug it, and plug it in again.") from None
    if problem := done.stdout.decode(errors="replace").partition("\nproblem: ")[2]:
        raise UserError(problem)
    if done.returncode:
        raise UserError("Its driver crashed. Check that the versions of its libraries match.")
