"""The Azure Kinect, through pykinect-azure: whether someone is at the table, how tall they are, and how they stand.

The library calls sys.exit on any failure, even a timeout, and cannot be used again after that. So a failure is
reported, and at the next try the process ends, to be started anew.
"""

import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from config.errors import UserError
from config.settings import Asked, Switchable
from hardware.sensors.contract import Kind, Sample, Sensor

PELVIS, NECK, EYES, SEEN = 0, 3, [28, 30], 2
# The eyes' height as a share of stature, with shoes taken off.
EYE_SHARE, SHOES_MM = 0.936, 25
AT_THE_TABLE_MM, UPRIGHT_DEG, TIMEOUT_MS = 2200, 12, 900
CURE = "Check its power and its USB 3 cable, and that Sensor SDK 1.4.1 and Body Tracking SDK 1.1 are installed."


class Settings(Switchable):
    height_mm: Annotated[
        int,
        Field(ge=500, le=3000),
        Asked("Its height, in mm", "Above the floor, on a stand that does not move with the table.", "number"),
    ] = 1500
    library: Annotated[
        str | None, Asked("Sensor SDK", "The path of k4a.dll, if it is not in the usual place.", "text")
    ] = None
    tracker_library: Annotated[
        str | None, Asked("Body Tracking SDK", "The path of k4abt.dll, if it is not in the usual place.", "text")
    ] = None


class Kinect(Sensor):
    def __init__(self, settings: Settings) -> None:
        self._settings, self._spent = settings, False
        self._device: Any = None
        self._tracker: Any = None

    def open(self) -> None:
        if self._spent:
            sys.exit(1)
        try:
            import pykinect_azure as k
        except ImportError:
            raise UserError("The Kinect needs an extra: pip install --no-deps pykinect-azure") from None
        with self._surviving("could not be started"):
            k.initialize_libraries(self._settings.library, self._settings.tracker_library, track_body=True)
            wishes = k.Configuration()
            wishes.color_format, wishes.color_resolution = k.K4A_IMAGE_FORMAT_COLOR_BGRA32, k.K4A_COLOR_RESOLUTION_720P
            wishes.depth_mode, wishes.synchronized_images_only = k.K4A_DEPTH_MODE_NFOV_UNBINNED, True
            self._device = k.start_device(0, wishes)
            to_depth = self._device.calibration.handle().extrinsics[k.K4A_CALIBRATION_TYPE_ACCEL][
                k.K4A_CALIBRATION_TYPE_DEPTH
            ]
            up = np.reshape(list(to_depth.rotation), (3, 3)) @ list(self._device.update_imu(TIMEOUT_MS).acc)
            self._up, self._tracker = up / np.linalg.norm(up), k.start_body_tracker()

    def read(self) -> list[Sample]:
        with self._surviving("has stopped"):
            capture = self._device.update(TIMEOUT_MS)
            # The tracker refuses a capture with no depth, and the library then exits.
            if not capture.get_depth_image()[0]:
                return []
            frame = self._tracker.update(capture, TIMEOUT_MS)
            bodies = [frame.get_body(number).numpy() for number in range(frame.get_num_bodies())]
        now_s = time.monotonic()
        return [
            Sample(now_s, channel, value)
            for channel, value in measure(bodies, self._up, self._settings.height_mm).items()
        ]

    def close(self) -> None:
        device, tracker, self._device, self._tracker = self._device, self._tracker, None, None
        with suppress(SystemExit):
            if tracker and not self._spent:
                tracker.shutdown()
                tracker.destroy()
            if device and not self._spent:
                device.close()
        # It keeps the last capture in its class, and would release that twice.
        self._spent |= device is not None

    @contextmanager
    def _surviving(self, what: str) -> Iterator[None]:
        try:
            yield
        except (SystemExit, OSError):
            self._spent = True
            raise UserError(f"The Kinect {what}. {CURE}") from None


def measure(bodies: list[NDArray[np.float64]], up: NDArray[np.float64], camera_mm: float) -> dict[str, float]:
    """Of the nearest body. The table hides the legs, so stature comes from the eyes of someone who stands upright."""
    body = min(bodies, key=lambda each: float(np.linalg.norm(each[NECK, :3])), default=None)
    if body is None or np.linalg.norm(body[NECK, :3]) > AT_THE_TABLE_MM:
        return {"present": 0}
    values, trunk = {"present": 1.0}, body[NECK, :3] - body[PELVIS, :3]
    if body[NECK, 7] >= SEEN and body[PELVIS, 7] > 0:
        values["lean_deg"] = math.degrees(math.acos(np.clip(trunk @ up / np.linalg.norm(trunk), -1, 1)))
    if values.get("lean_deg", 90) < UPRIGHT_DEG and body[EYES, 7].min() >= SEEN:
        values["stature_cm"] = float(camera_mm + body[EYES, :3].mean(axis=0) @ up - SHOES_MM) / EYE_SHARE / 10
    return values


KIND = Kind("Kinect", Kinect, Settings, {"present": (1, 0), "lean_deg": (6, 4), "stature_cm": (174, 1)})
