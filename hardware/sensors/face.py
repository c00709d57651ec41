"""The face in front of a second camera. No picture is kept or sent."""

import time
from pathlib import Path
from typing import Annotated

from config.camera import CameraChoice
from config.errors import UserError
from config.settings import Asked, Switchable
from hardware.cameras.contract import Camera
from hardware.cameras.registry import make_camera
from hardware.sensors.contract import ForStudies, Kind, Sample, Sensor

EVERY_S = 0.2


class Settings(Switchable):
    camera: Annotated[str | None, Asked("Front camera", "The one that looks at the participant.", "webcam")] = None
    models: Annotated[
        str | None,
        Asked("Folder of models", "It holds face.toml, which the manual’s page on studies describes.", "folder"),
    ] = None


class Face(Sensor):
    def __init__(self, settings: Settings, camera: Camera | None = None) -> None:
        self._settings, self._camera, self._read_s = settings, camera, 0.0

    def open(self) -> None:
        from hardware.sensors.face_reader import FaceReader

        if not (self._settings.models and (self._camera or self._settings.camera)):
            raise UserError("The face service needs a front camera and a folder of models. Choose them under Devices.")
        self._reader = FaceReader(Path(self._settings.models))
        self._camera = self._camera or make_camera(CameraChoice(driver="webcam", device=self._settings.camera or ""))
        self._camera.open()

    def read(self) -> list[Sample]:
        assert self._camera
        pixels, now_s = self._camera.grab().colour, time.monotonic()
        if now_s - self._read_s < EVERY_S:
            return []
        self._read_s = now_s
        return [Sample(now_s, channel, value) for channel, value in self._reader.read(pixels).items()]

    def close(self) -> None:
        if self._camera:
            self._camera.close()


KIND = Kind(
    "face service",
    Face,
    Settings,
    {"expression_neutral": (0.7, 0.2), "face_found": (1, 0), "age_years": (34, 2), "gender_female": (0.8, 0.05)},
    ForStudies("face", "your facial expression (no picture is kept)", "face_found", "Face found"),
)
