"""A stand-in for the ZED SDK, with its habits and faults. A test steers it through the folder in ZED_STAND_IN.

That folder's `state.json` has `version`, `fault` and `gpu`; `colour.npy` is what the camera sees.
Calls that change the camera are noted in `calls.txt`.
"""

import json
import os
import time
from enum import Enum
from pathlib import Path
from types import SimpleNamespace

import numpy as np

FOLDER = Path(os.environ["ZED_STAND_IN"])
SERIAL = 31415


def _state():
    return json.loads((FOLDER / "state.json").read_text())


def _note(*words):
    with (FOLDER / "calls.txt").open("a") as file:
        print(*words, file=file)


_FIVE = _state()["version"] >= 5

ERROR_CODE = Enum(
    "ERROR_CODE",
    "SUCCESS FAILURE CAMERA_NOT_DETECTED CANNOT_START_CAMERA_STREAM LOW_USB_BANDWIDTH NO_GPU_COMPATIBLE "
    "INVALID_SVO_FILE CONFIGURATION_FALLBACK CORRUPTED_FRAME CAMERA_REBOOTING END_OF_SVOFILE_REACHED "
    "INVALID_FUNCTION_CALL" + " POTENTIAL_CALIBRATION_ISSUE" * _FIVE,
)
DEPTH_MODE = Enum("DEPTH_MODE", "NONE PERFORMANCE QUALITY ULTRA NEURAL" + " NEURAL_LIGHT" * _FIVE)
RESOLUTION = Enum("RESOLUTION", "HD2K HD1080 HD720 VGA")
UNIT = Enum("UNIT", "MILLIMETER METER")
FLIP_MODE = Enum("FLIP_MODE", "OFF ON AUTO")
VIEW = Enum("VIEW", "LEFT RIGHT")
MEASURE = Enum("MEASURE", "DEPTH XYZ CONFIDENCE")
TIME_REFERENCE = Enum("TIME_REFERENCE", "IMAGE CURRENT")
VIDEO_SETTINGS = Enum("VIDEO_SETTINGS", "EXPOSURE GAIN AEC_AGC WHITEBALANCE_TEMPERATURE WHITEBALANCE_AUTO")


class InitParameters:
    """As in Cython, an attribute that does not exist cannot be set."""

    __slots__ = (
        "_serial", "_svo", "async_grab_camera_recovery", "camera_disable_self_calib", "camera_fps", "camera_image_flip",
        "camera_resolution", "coordinate_units", "depth_mode", "depth_stabilization",
        "enable_image_validity_check", "svo_real_time_mode",
    )  # fmt: skip

    def __init__(self):
        self._serial = self._svo = None
        self.async_grab_camera_recovery = False

    def set_from_serial_number(self, serial):
        self._serial = serial + 0

    def set_from_svo_file(self, path):
        self._svo = path.encode()


class RuntimeParameters:
    pass


class Mat:
    _data = None

    def get_data(self, memory_type=None, deep_copy=False):
        return self._data.copy() if deep_copy else self._data

    def _overwrite(self, data):
        if self._data is None:
            self._data = data
        self._data[...] = data


class Camera:
    _parameters = None

    @staticmethod
    def get_device_list():
        return [] if _state()["fault"] == "unplugged" else [SimpleNamespace(serial_number=SERIAL)]

    def open(self, parameters):
        state = _state()
        print("[ZED][INFO] Logging level INFO")
        if parameters._svo and not Path(parameters._svo.decode()).exists():
            return ERROR_CODE.INVALID_SVO_FILE
        if not parameters._svo and (state["fault"] == "unplugged" or parameters._serial != SERIAL):
            return ERROR_CODE.CAMERA_NOT_DETECTED
        if state["fault"] == "in use":
            return ERROR_CODE.CANNOT_START_CAMERA_STREAM
        if state["gpu"] == "Pascal" and parameters.depth_mode.name.startswith("NEURAL"):
            return ERROR_CODE.NO_GPU_COMPATIBLE
        self._parameters, self._frames, self._position = parameters, 0, 0
        _note("open", parameters.depth_mode.name)
        return ERROR_CODE.POTENTIAL_CALIBRATION_ISSUE if _FIVE else ERROR_CODE.SUCCESS

    def close(self):
        self._parameters = None

    def grab(self, runtime):
        time.sleep(1 / 30)
        fault, self._frames, self._position = _state()["fault"], self._frames + 1, self._position + 1
        if fault == "crash":
            os._exit(139)
        while fault == "hang" or (fault == "unplugged" and not self._parameters.async_grab_camera_recovery):
            time.sleep(1)
        if fault == "unplugged":
            return ERROR_CODE.CAMERA_REBOOTING
        if self._parameters._svo and self._position > 2:
            return ERROR_CODE.END_OF_SVOFILE_REACHED
        self._corrupt = self._frames % 3 == 0
        return ERROR_CODE.CORRUPTED_FRAME if self._corrupt else ERROR_CODE.SUCCESS

    def set_svo_position(self, position):
        self._position = position

    def retrieve_image(self, mat, view, /):
        colour = np.load(FOLDER / "colour.npy") * np.uint8(not self._corrupt)
        colour[0, 0] = self._frames % 256
        mat._overwrite(np.dstack([colour, np.full(colour.shape[:2], 255, np.uint8)]))
        return ERROR_CODE.SUCCESS

    def retrieve_measure(self, mat, measure, /):
        # SDK 5 may give a smaller map than the picture.
        depth = np.full((360, 640) if _FIVE else (720, 1280), 900, np.float32)
        depth[:8, :8], depth[:8, 8:16], depth[:8, 16:24] = np.nan, np.inf, -np.inf
        mat._overwrite(depth)
        return ERROR_CODE.SUCCESS

    def get_timestamp(self, reference):
        return SimpleNamespace(get_milliseconds=lambda: int(time.time() * 1000))

    def get_camera_information(self):
        lenses = SimpleNamespace(left_cam=SimpleNamespace(fx=530.0, fy=530.0, cx=640.0, cy=360.0))
        return SimpleNamespace(camera_configuration=SimpleNamespace(calibration_parameters=lenses))

    def get_camera_settings(self, setting):
        values = {"EXPOSURE": 37, "GAIN": 9, "WHITEBALANCE_TEMPERATURE": 4600}
        return (
            (ERROR_CODE.INVALID_FUNCTION_CALL, -1)
            if self._parameters._svo
            else (ERROR_CODE.SUCCESS, values[setting.name])
        )

    def set_camera_settings(self, setting, value):
        _note("set", setting.name, value)
        return ERROR_CODE.SUCCESS
