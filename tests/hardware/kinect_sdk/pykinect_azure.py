"""A stand-in for pykinect-azure that fails as it does, by sys.exit. The file KINECT_STATE says what it sees."""

import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

K4A_IMAGE_FORMAT_COLOR_BGRA32, K4A_COLOR_RESOLUTION_720P, K4A_DEPTH_MODE_NFOV_UNBINNED = 3, 1, 2
K4A_CALIBRATION_TYPE_DEPTH, K4A_CALIBRATION_TYPE_ACCEL = 0, 3
Configuration = SimpleNamespace


def _state():
    if (state := Path(os.environ["KINECT_STATE"]).read_text()) == "unplugged":
        sys.exit(1)
    return state


def initialize_libraries(module_k4a_path=None, module_k4abt_path=None, track_body=False):
    assert track_body


def start_device(device_index, config):
    _state()
    assert config.synchronized_images_only
    extrinsics = {3: {0: SimpleNamespace(rotation=np.eye(3).ravel())}}

    def update(timeout_in_ms):
        time.sleep(1 / 30)
        depth = _state() != "no depth"
        return SimpleNamespace(get_depth_image=lambda: (depth, None))

    return SimpleNamespace(
        calibration=SimpleNamespace(handle=lambda: SimpleNamespace(extrinsics=extrinsics)),
        update_imu=lambda timeout_in_ms: SimpleNamespace(acc=(0, -9.81, 0)),
        update=update,
        close=bool,
    )


def start_body_tracker():
    if _state() == "mismatched":
        os.abort()

    def update(capture, timeout_in_ms):
        if not capture.get_depth_image()[0]:
            sys.exit(1)
        state, joints = _state(), np.zeros((32, 8))
        joints[:, 7] = 2
        joints[0, :3], joints[3, :3] = (0, 500, 1500), (0, 0, 1000 if state == "stooping" else 1500)
        joints[[28, 30], :3] = 0, -163, 1450
        body = SimpleNamespace(numpy=lambda: joints)
        return SimpleNamespace(get_num_bodies=lambda: int(state != "nobody"), get_body=lambda number: body)

    return SimpleNamespace(update=update, shutdown=bool, destroy=bool)
