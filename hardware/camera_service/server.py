"""The camera's process: `python -m hardware.camera_service.server DATA`."""

import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import SimpleQueue

import cv2
import numpy as np

from config.camera import CameraChoice, CameraFolder, TableMap
from config.errors import UserError
from config.product import Product, Side
from hardware.camera_service import camera_pb2 as messages
from hardware.cameras.contract import CameraError, Frame
from hardware.cameras.registry import DRIVERS, make_camera
from hardware.cameras.simulated import Scene, SimulatedCamera
from hardware.detector import Sight
from hardware.services.serving import Service, serve_launcher
from hardware.vision.eye import Eye, Report

RETRY_S = 0.4

# After the screen changes, the picture lags and the exposure has to follow.
SETTLE_S, EXPOSURE_S, MOST_SETTLE_S = 0.3, 0.8, 5
CALIBRATION_LAPSES_S = 45
LOOK_WIDTH = 960


class CameraService:
    """Only `run` touches the camera and feeds the detector. The calls, on other threads, wait for its frames."""

    def __init__(self, folder: CameraFolder, choice: CameraChoice | None) -> None:
        self._folder = folder
        if choice is None or choice.driver not in DRIVERS:
            raise UserError(
                "No camera is chosen on this PC. Choose one under Devices in the panel, or add --simulated."
            )
        self._camera = make_camera(choice)
        self._eye: Eye | None = None
        self._frame: Frame | None = None
        self._report = messages.Report(problem="The camera is starting.", opening=True)
        self._news = threading.Condition()
        self._errands: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._exposure: dict[str, int] = {}
        self._calibrating_until_s = math.inf

    def run(self) -> None:
        while True:
            try:
                self._publish(None, messages.Report(problem=self._report.problem, opening=True))
                self._camera.open()
                self._hold_exposure()
                while True:
                    while not self._errands.empty():
                        self._errands.get()()
                    if time.monotonic() > self._calibrating_until_s:
                        self._end_calibration()
                    frame, eye = self._camera.grab(), self._eye
                    report = eye.see(frame) if eye else Report(None, "The camera is starting.")
                    self._publish(frame, _message(report))
            except UserError as error:
                self._publish(None, messages.Report(problem=str(error)))
                self._camera.close()
                time.sleep(RETRY_S)

    def Watch(self, assignment: messages.Assignment) -> Iterator[messages.Report]:
        product = Product.model_validate_json(assignment.product_json)
        self._eye = eye = Eye(self._folder, product, TableMap.model_validate_json(assignment.table_json))
        threading.Thread(target=eye.load, daemon=True).start()
        sent = None
        while True:
            with self._news:
                while self._report is sent:
                    self._news.wait()
                sent = self._report
            yield sent

    def Look(self, _: messages.Nothing) -> messages.Jpeg:
        pixels = self._working_eye().annotated(self._latest_frame())
        small = cv2.resize(
            pixels, (LOOK_WIDTH, LOOK_WIDTH * pixels.shape[0] // pixels.shape[1]), interpolation=cv2.INTER_AREA
        )
        return messages.Jpeg(data=cv2.imencode(".jpg", small)[1].tobytes())

    def Photograph(self, _: messages.Nothing) -> messages.Frame:
        return _frame_message(self._still_frame(0), messages.Channels(colour=True))

    def Stream(self, channels: messages.Channels) -> Iterator[messages.Frame]:
        sent = self._latest_frame()
        while True:
            yield _frame_message(sent, channels)
            with self._news:
                while self._frame is sent:
                    self._news.wait()
            sent = self._latest_frame()

    def Calibrate(self, nothing: messages.Nothing) -> messages.Nothing:
        self._calibrating_until_s = time.monotonic() + CALIBRATION_LAPSES_S
        self._errands.put(lambda: self._camera.hold_exposure({}))
        self._working_eye().calibrate(self._still_frame(EXPOSURE_S))
        return nothing

    def RateGrey(self, _: messages.Nothing) -> messages.Rating:
        return messages.Rating(value=self._working_eye().rate_grey(self._still_frame(EXPOSURE_S)))

    def KeepGrey(self, grey: messages.Grey) -> messages.Calibration:
        self._still_frame(EXPOSURE_S)
        self._errands.put(lambda: self._exposure.update(self._camera.exposure()))
        self._still_frame(SETTLE_S)
        calibration = self._working_eye().keep_grey(grey.level, self._exposure)
        self._calibrating_until_s = time.monotonic()
        return messages.Calibration(json=calibration.model_dump_json())

    def Teach(self, example: messages.Example) -> messages.Nothing:
        self._working_eye().teach(self._still_frame(SETTLE_S), example.contents, Side(example.side))
        return messages.Nothing()

    def FinishTeaching(self, count: messages.Count) -> messages.Verdict:
        verdict = self._working_eye().finish_teaching(count.pictures)
        confused = [messages.Verdict.Pair(names=pair) for pair in verdict.confused]
        return messages.Verdict(confused=confused, needs_mark=verdict.needs_mark, has_network=verdict.has_network)

    def Simulate(self, scene: messages.Scene) -> messages.Nothing:
        if not isinstance(camera := self._camera, SimulatedCamera):
            raise UserError("This camera is not the simulated one.")
        if scene.screen:
            screen = np.frombuffer(scene.screen, np.uint8).reshape(-1, scene.width, 4)
            camera.scene = Scene(scene.width_mm, cv2.cvtColor(screen, cv2.COLOR_BGRA2BGR))
        camera.hand_mm = (scene.hand.x, scene.hand.y) if scene.HasField("hand") else None
        camera.plugged = not scene.unplugged
        return messages.Nothing()

    def _publish(self, frame: Frame | None, report: messages.Report) -> None:
        with self._news:
            self._frame, self._report = frame, report
            self._news.notify_all()

    def _end_calibration(self) -> None:
        """Whether it was kept or given up."""
        self._calibrating_until_s = math.inf
        self._working_eye().draft = None
        self._hold_exposure()

    def _hold_exposure(self) -> None:
        calibration = self._folder.calibration
        self._camera.hold_exposure(calibration.exposure if calibration else {})

    def _working_eye(self) -> Eye:
        if not self._eye:
            raise UserError("The camera is starting. Try again in a moment.")
        return self._eye

    def _latest_frame(self) -> Frame:
        with self._news:
            if not self._frame:
                raise CameraError(self._report.problem)
            return self._frame

    def _still_frame(self, after_s: float) -> Frame:
        """The first, after a while, in which the work area is as in the one before."""
        time.sleep(after_s)
        deadline, frame = time.monotonic() + MOST_SETTLE_S, self._latest_frame()
        while time.monotonic() < deadline:
            time.sleep(0.1)
            before, frame = frame, self._latest_frame()
            if frame is not before and self._working_eye().is_still(before, frame):
                return frame
        raise UserError("Something keeps moving under the camera. Take your hands away, and try again.")


def _frame_message(frame: Frame, channels: messages.Channels) -> messages.Frame:
    height, width, _ = frame.colour.shape
    message = messages.Frame(width=width, height=height, time_s=frame.time_s)
    if channels.colour:
        message.colour = frame.colour.tobytes()
    if channels.depth and frame.depth is not None:
        message.depth = frame.depth.astype("<f4").tobytes()
    if channels.cloud and frame.depth is not None:
        message.cloud = (
            frame.points(np.indices((height, width))[::-1].reshape(2, -1).T.astype(float)).astype("<f4").tobytes()
        )
    return message


def _message(report: Report) -> messages.Report:
    if not (reading := report.reading):
        return messages.Report(problem=report.problem)
    return messages.Report(
        side=reading.side,
        parts={slot: seen for slot, seen in reading.slots.items() if isinstance(seen, str)},
        sights={slot: seen.value for slot, seen in reading.slots.items() if isinstance(seen, Sight)},
        doubts=reading.doubts,
        stock=reading.stock,
        positions={slot: messages.Point(x=x, y=y, z=z) for slot, (x, y, z) in report.positions.items()},
    )


def camera_service(folder: CameraFolder, choice: CameraChoice | None = None) -> Service:
    servicer = CameraService(folder, choice or folder.choice)
    return Service(messages.DESCRIPTOR.services_by_name["Camera"], servicer, servicer.run)


if __name__ == "__main__":
    serve_launcher(camera_service(CameraFolder(Path(sys.argv[1]))))
