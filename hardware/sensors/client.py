"""The table's side of a sensor's service."""

import math
import subprocess
import sys
import time
from collections import deque

from google.protobuf.empty_pb2 import Empty as Nothing

from config.errors import UserError
from config.settings import Settings
from hardware.sensors.contract import Sample
from hardware.sensors.registry import KINDS
from hardware.sensors.server import DESCRIPTION
from hardware.services import services_pb2 as messages
from hardware.services.keeper import Keeper
from hardware.services.links import Link, RemoteService, ServiceProcess, try_remote

MODULE = "hardware.sensors.server"
CHECK_S, CALIBRATION_S, MOST_WAITING = 7, 25, 20_000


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
