"""Any USB camera, through OpenCV. A ZED is one too, without its SDK and so without depth."""

import sys
import time
from typing import Any

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from config.camera import CameraChoice
from hardware.cameras.contract import Camera, CameraError, Frame

STEREOLABS = 0x2B03
WIDTH, HEIGHT = 1280, 720
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def _devices() -> dict[str, Any]:
    """By maker, model and name, which stay the same when indexes change. Twins are told apart by their paths."""
    devices = enumerate_cameras(BACKEND)
    models = [f"{each.vid or 0:04x}:{each.pid or 0:04x} {each.name}" for each in devices]
    return {
        model if models.count(model) == 1 else f"{model} at {each.path}": each
        for model, each in zip(models, devices, strict=True)
    }


class Webcam(Camera):
    """It keeps its automatic exposure, which OpenCV cannot hold reliably. The detector undoes that."""

    def __init__(self, choice: CameraChoice) -> None:
        self._identity, self._name = choice.device, choice.name or choice.device
        self._capture: Any = None
        self._eyes = 1

    @staticmethod
    def attached() -> list[CameraChoice]:
        return [CameraChoice(driver="webcam", device=identity, name=each.name) for identity, each in _devices().items()]

    def open(self) -> None:
        if not (device := _devices().get(self._identity)):
            raise CameraError(f"{self._name} is not connected. Plug it in, or choose another camera.")
        self._capture, self._eyes = cv2.VideoCapture(device.index, BACKEND), 2 if device.vid == STEREOLABS else 1
        if not self._capture.isOpened():
            self.close()
            raise CameraError(
                f"{self._name} cannot be opened. Close other programs that use it, and allow camera access."
            )
        if self._eyes == 1:
            # Uncompressed, most webcams manage only 10 frames a second at this size.
            self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._eyes * WIDTH)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
        self._capture.set(cv2.CAP_PROP_FPS, 30)

    def grab(self) -> Frame:
        if not self._capture or (pixels := self._capture.read()[1]) is None:
            raise CameraError(f"{self._name} has stopped sending pictures. Check its cable.")
        return Frame(pixels[:, : pixels.shape[1] // self._eyes].copy(), time.monotonic())

    def close(self) -> None:
        if self._capture:
            self._capture.release()
        self._capture = None
