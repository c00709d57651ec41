"""A ZED stereo camera, through Stereolabs' SDK 4.2 or 5."""

import importlib
import logging
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

import cv2
import numpy as np

from config.camera import CameraChoice
from hardware.cameras.contract import Camera, CameraError, Frame, Intrinsics

INSTALL = "Install the ZED SDK, then run its get_python_api.py in Tablecoach's environment."
AS_WEBCAM = "Choose the camera's webcam entry instead, which needs no GPU and has no depth."
CURES = {
    "CAMERA_NOT_DETECTED": "The ZED is not connected. Plug it into a USB 3 port.",
    "CANNOT_START_CAMERA_STREAM": "Another program is using the ZED. Close that program.",
    "LOW_USB_BANDWIDTH": "The ZED's USB port is too slow. Plug it straight into a USB 3 port.",
    "CALIBRATION_FILE_NOT_AVAILABLE": "The ZED's calibration is missing. Put its SN….conf in the SDK's settings.",
    "NO_GPU_COMPATIBLE": f"The ZED SDK does not run on this GPU. {AS_WEBCAM}",
    "NO_GPU_DETECTED": f"The ZED SDK finds no NVIDIA GPU. {AS_WEBCAM}",
    "NOT_ENOUGH_GPU_MEMORY": "The GPU has too little memory for the ZED. Close other programs.",
    "INVALID_SVO_FILE": "The SVO file cannot be read. Check its name.",
}

# Codes are compared by name: 4.2 lacks some, and cannot order them.
USABLE = ("SUCCESS", "CONFIGURATION_FALLBACK", "POTENTIAL_CALIBRATION_ISSUE")
TRY_AGAIN = ("CORRUPTED_FRAME", "END_OF_SVOFILE_REACHED")
MOST_TRIES = 15
HELD = ("EXPOSURE", "GAIN", "WHITEBALANCE_TEMPERATURE")
AUTOMATIC = ("AEC_AGC", "WHITEBALANCE_AUTO")

log = logging.getLogger(__name__)


def sdk() -> Any:
    try:
        return importlib.import_module("pyzed.sl")
    except ImportError:
        namesake = find_spec("pyzed") and not find_spec("pyzed.sl")
        cause = (
            "The pyzed here is an unrelated package from PyPI; uninstall it." if namesake else "There is no ZED SDK."
        )
        raise CameraError(f"{cause} {INSTALL}") from None


class Zed(Camera):
    def __init__(self, choice: CameraChoice) -> None:
        self._choice = choice
        self._camera: Any = None

    @staticmethod
    def attached() -> list[CameraChoice]:
        try:
            devices = sdk().Camera.get_device_list()
        except CameraError:
            return []
        serials = (str(device.serial_number) for device in devices)
        return [CameraChoice(driver="zed", device=serial, name=f"ZED {serial}, with depth") for serial in serials]

    def open(self) -> None:
        self._sl = sl = sdk()
        # Older GPUs, such as the GTX 1060, cannot run neural depth, and 4.2 has fewer modes.
        wishes = [self._choice.depth, "ULTRA"] if self._choice.depth.startswith("NEURAL") else [self._choice.depth]
        for mode in [wish for wish in wishes if hasattr(sl.DEPTH_MODE, wish)] or ["NEURAL"]:
            self._camera, self._mode = sl.Camera(), mode
            if (status := self._camera.open(self._parameters()).name) in USABLE:
                break
            self.close()
        else:
            raise _error(status)
        lens = self._camera.get_camera_information().camera_configuration.calibration_parameters.left_cam
        self._intrinsics = Intrinsics(lens.fx, lens.fy, lens.cx, lens.cy)
        self._runtime, self._image, self._depth = sl.RuntimeParameters(), sl.Mat(), sl.Mat()

    def grab(self) -> Frame:
        sl, camera = self._sl, self._camera
        if camera is None:
            raise _error("CAMERA_NOT_DETECTED")
        for _ in range(MOST_TRIES):
            if (status := camera.grab(self._runtime).name) not in TRY_AGAIN:
                break
            if status == "END_OF_SVOFILE_REACHED":
                camera.set_svo_position(0)
        if status not in USABLE or (status := camera.retrieve_image(self._image, sl.VIEW.LEFT).name) not in USABLE:
            raise _error(status)
        # The SDK's arrays are views, which the next frame overwrites.
        colour = np.ascontiguousarray(self._image.get_data()[..., :3])
        time_s = camera.get_timestamp(sl.TIME_REFERENCE.IMAGE).get_milliseconds() / 1000
        return Frame(colour, time_s, self._depth_map(colour.shape[:2]), self._intrinsics)

    def close(self) -> None:
        if self._camera:
            self._camera.close()
        self._camera = None

    def exposure(self) -> dict[str, int]:
        answers = {name: self._camera.get_camera_settings(getattr(self._sl.VIDEO_SETTINGS, name)) for name in HELD}
        return {name: int(value) for name, (code, value) in answers.items() if code.name == "SUCCESS"}

    def hold_exposure(self, settings: Mapping[str, int]) -> None:
        if self._choice.is_live:
            for name, value in (settings or dict.fromkeys(AUTOMATIC, 1)).items():
                if (
                    code := self._camera.set_camera_settings(getattr(self._sl.VIDEO_SETTINGS, name), value).name
                ) != "SUCCESS":
                    log.warning("The ZED did not take %s = %s (%s).", name, value, code)

    def _parameters(self) -> Any:
        sl, parameters = self._sl, self._sl.InitParameters()
        parameters.camera_resolution, parameters.camera_fps = sl.RESOLUTION.HD720, 30
        parameters.depth_mode, parameters.coordinate_units = getattr(sl.DEPTH_MODE, self._mode), sl.UNIT.MILLIMETER
        # Looking straight down, it would otherwise guess which way is up; and self-calibration shifts the picture.
        parameters.camera_image_flip, parameters.camera_disable_self_calib = sl.FLIP_MODE.OFF, True
        # The camera stands still, and smoothing would delay the sight of a hand.
        parameters.depth_stabilization, parameters.enable_image_validity_check = 0, True
        # So that unplugging is reported at once, instead of blocking.
        parameters.async_grab_camera_recovery = True
        if self._choice.is_live:
            parameters.set_from_serial_number(int(self._choice.device))
        else:
            parameters.set_from_svo_file(self._choice.device)
            parameters.svo_real_time_mode = True
        return parameters

    def _depth_map(self, size: tuple[int, ...]) -> Any:
        if (
            self._mode == "NONE"
            or self._camera.retrieve_measure(self._depth, self._sl.MEASURE.DEPTH).name not in USABLE
        ):
            return None
        depth = self._depth.get_data()
        depth = np.where(np.isfinite(depth), depth, np.float32("nan"))
        return depth if depth.shape == size else cv2.resize(depth, size[::-1], interpolation=cv2.INTER_NEAREST)


def _error(status: str) -> CameraError:
    cause = "CAMERA_NOT_DETECTED" if status == "CAMERA_REBOOTING" else status
    return CameraError(CURES.get(cause, f"The ZED reports {status}. Unplug it, and plug it in again."))
