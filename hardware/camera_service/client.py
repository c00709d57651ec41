"""The table's side of the camera's service."""

import subprocess
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from config.camera import Calibration, CameraChoice, CameraFolder, TableMapper
from config.errors import UserError
from config.product import Product, Side
from config.settings import Remote
from hardware.camera_service import camera_pb2 as messages
from hardware.cameras.contract import Frame
from hardware.detector import Detector, Reading, Sight
from hardware.services.keeper import Keeper
from hardware.services.links import Link, RemoteService, ServiceProcess

DESCRIPTION = messages.DESCRIPTOR.services_by_name["Camera"]
CALL_S, TEACHING_S, LISTING_S = 20, 900, 20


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

    def __init__(self, folder: CameraFolder, mapper: TableMapper, remote: Remote | None = None) -> None:
        """`remote` counts only if it is the camera that is chosen."""
        is_remote = folder.choice and folder.choice.driver == "remote"

        def launch() -> Link:
            if remote and is_remote:
                return RemoteService(remote, DESCRIPTION)
            return ServiceProcess("hardware.camera_service.server", [str(folder.path.parent)], DESCRIPTION)

        self._folder, self._mapper = folder, mapper
        self._assignment: messages.Assignment | None = None
        self._reading: Reading | None = None
        # With depth, where each slot is from the camera, in millimetres.
        self.positions: Mapping[str, tuple[float, float, float]] = {}
        self.keeper = Keeper("camera", launch, self._listen)

    def watch(self, product: Product) -> None:
        table = self._mapper(product).model_dump_json()
        assignment = messages.Assignment(product_json=product.model_dump_json(), table_json=table)
        if assignment != self._assignment:
            self._assignment, self._reading = assignment, None
            self.keeper.start()

    def read(self) -> Reading | None:
        return None if self.problem else self._reading

    @property
    def problem(self) -> str | None:
        return self.keeper.problem

    def close(self) -> None:
        self.keeper.close()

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
        """A service on another PC has the calibration there, and the table needs it too."""
        self._folder.keep(Calibration.model_validate_json(self._call("KeepGrey", messages.Grey(level=level)).json))

    def teach(self, contents: Mapping[str, str], side: Side) -> None:
        self._call("Teach", messages.Example(contents=contents, side=side))

    def finish_teaching(self, pictures: int) -> messages.Verdict:
        verdict: messages.Verdict = self._call("FinishTeaching", messages.Count(pictures=pictures), TEACHING_S)
        return verdict

    def simulate(self, scene: messages.Scene) -> None:
        self._call("Simulate", scene)

    def _call(self, name: str, request: Any, timeout_s: float = CALL_S) -> Any:
        return self.keeper.call(name, request, timeout_s)

    def _listen(self, link: Link) -> None:
        assignment = self._assignment
        for report in link.call("Watch", assignment, None):
            if assignment is not self._assignment:
                return
            self._reading = None if report.problem else _reading(report)
            self.positions = {slot: (point.x, point.y, point.z) for slot, point in report.positions.items()}
            self.keeper.heard(report.problem or None, opening=report.opening)


def _reading(report: messages.Report) -> Reading:
    slots: dict[str, str | Sight] = {slot: Sight(sight) for slot, sight in report.sights.items()}
    side = Side(report.side) if report.side else None
    return Reading(side, slots | dict(report.parts), frozenset(report.doubts), dict(report.stock))
