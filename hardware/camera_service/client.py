"""The table's side of the camera's service. It starts the service, watches over it, and starts it again."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import grpc
import numpy as np

from config.camera import CameraChoice, CameraFolder, TableMapper
from config.errors import UserError
from config.product import Product, Side
from hardware.camera_service import camera_pb2 as messages
from hardware.cameras.contract import Frame
from hardware.detector import Detector, Reading, Sight
from hardware.services import ServiceProcess

# With no report for the first, there is no reading; for the second, the service is killed. Opening may take longer.
STALE_S, HUNG_S, OPENING_S = 1.0, 3.0, 60.0
RESTART_S, SLOWEST_RESTART_S = 0.125, 8.0
CALL_S, TEACHING_S, LISTING_S = 20, 900, 20
STARTING = "The camera is starting."
SILENT = "The camera has stopped answering. It is being started again."

log = logging.getLogger(__name__)


class _Heard(NamedTuple):
    time_s: float
    problem: str | None
    reading: Reading | None = None
    opening: bool = False
    positions: Mapping[str, tuple[float, float, float]] = {}


def attached_cameras() -> list[CameraChoice]:
    """May take seconds."""
    command = [sys.executable, "-P", "-m", "hardware.cameras.registry"]
    try:
        lines = subprocess.run(command, capture_output=True, timeout=LISTING_S, check=True).stdout.splitlines()
    except subprocess.SubprocessError:
        raise UserError("The cameras could not be listed. Unplug them, and plug them in again.") from None
    return [CameraChoice.model_validate_json(line) for line in lines if line.startswith(b"{")]


class CameraClient(Detector):
    """Reading never blocks. The calls for set-up do, and raise UserError."""

    def __init__(self, folder: CameraFolder, mapper: TableMapper) -> None:
        self._folder, self._mapper = folder, mapper
        self._assignment: messages.Assignment | None = None
        self._heard = _Heard(time.monotonic(), STARTING, opening=True)
        self.service: ServiceProcess | None = None
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._threads = [threading.Thread(target=work, name="camera") for work in (self._listen, self._watch_over)]

    def watch(self, product: Product) -> None:
        table = self._mapper(product).model_dump_json()
        assignment = messages.Assignment(product_json=product.model_dump_json(), table_json=table)
        with self._lock:
            if assignment == self._assignment:
                return
            first, self._assignment = self._assignment is None, assignment
            self._heard = _Heard(time.monotonic(), STARTING, opening=True)
            if self.service:
                self.service.kill()
        for thread in self._threads if first else ():
            thread.start()

    def read(self) -> Reading | None:
        return None if self.problem else self._heard.reading

    @property
    def problem(self) -> str | None:
        heard = self._heard
        if self._closed.is_set():
            return "The camera is switched off."
        return SILENT if not heard.opening and time.monotonic() - heard.time_s > STALE_S else heard.problem

    @property
    def positions(self) -> Mapping[str, tuple[float, float, float]]:
        """With depth, where each slot is from the camera, in millimetres."""
        return self._heard.positions

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            if self.service:
                self.service.kill()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join()

    def look(self) -> bytes:
        return bytes(self._call("Look", messages.Nothing()).data)

    def photograph(self) -> Frame:
        frame = self._call("Photograph", messages.Nothing())
        return Frame(np.frombuffer(frame.colour, np.uint8).reshape(frame.height, frame.width, 3), frame.time_s)

    def calibrate(self) -> None:
        self._call("Calibrate", messages.Nothing())

    def rate_grey(self) -> float:
        return float(self._call("RateGrey", messages.Nothing()).value)

    def keep_grey(self, level: int) -> None:
        self._call("KeepGrey", messages.Grey(level=level))

    def teach(self, contents: Mapping[str, str], side: Side) -> None:
        self._call("Teach", messages.Example(contents=contents, side=side))

    def finish_teaching(self, pictures: int) -> messages.Verdict:
        verdict: messages.Verdict = self._call("FinishTeaching", messages.Count(pictures=pictures), TEACHING_S)
        return verdict

    def simulate(self, scene: messages.Scene) -> None:
        self._call("Simulate", scene)

    def _call(self, name: str, request: Any, timeout_s: float = CALL_S) -> Any:
        try:
            if service := self.service:
                return service.call(name, request, timeout_s)
        except grpc.RpcError as error:
            if isinstance(error, grpc.Call) and error.code() is grpc.StatusCode.FAILED_PRECONDITION:
                raise UserError(error.details()) from None
        raise UserError(f"{self.problem or SILENT} Try again in a moment.")

    def _listen(self) -> None:
        pause_s = RESTART_S
        while launch := self._launch():
            began, (service, assignment) = time.monotonic(), launch
            with suppress(grpc.RpcError, OSError), service.connected():
                for report in service.call("Watch", assignment, None):
                    with self._lock:
                        if assignment is self._assignment:
                            self._heard = _heard(report)
            if assignment is self._assignment and not self._closed.is_set():
                log.warning(
                    "The camera's service ended with status %s, and is started again.", service.process.returncode
                )
                self._heard = _Heard(time.monotonic(), SILENT, opening=True)
                pause_s = (
                    RESTART_S if time.monotonic() - began > SLOWEST_RESTART_S else min(2 * pause_s, SLOWEST_RESTART_S)
                )
                self._closed.wait(pause_s)

    def _launch(self) -> tuple[ServiceProcess, messages.Assignment] | None:
        with self._lock:
            if self._closed.is_set() or not self._assignment:
                return None
            description, data = messages.DESCRIPTOR.services_by_name["Camera"], str(self._folder.path.parent)
            self.service = ServiceProcess("hardware.camera_service.server", [data], description)
            self._heard = self._heard._replace(time_s=time.monotonic())
            return self.service, self._assignment

    def _watch_over(self) -> None:
        while not self._closed.wait(0.25):
            heard = self._heard
            if self.service and time.monotonic() - heard.time_s > (OPENING_S if heard.opening else HUNG_S):
                self.service.kill()


def _heard(report: messages.Report) -> _Heard:
    if report.problem:
        return _Heard(time.monotonic(), report.problem, opening=report.opening)
    slots: dict[str, str | Sight] = {slot: Sight(sight) for slot, sight in report.sights.items()}
    side = Side(report.side) if report.side else None
    reading = Reading(side, slots | dict(report.parts), frozenset(report.doubts), dict(report.stock))
    return _Heard(time.monotonic(), None, reading, positions={s: (p.x, p.y, p.z) for s, p in report.positions.items()})
