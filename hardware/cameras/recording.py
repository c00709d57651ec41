"""A video file or a folder of pictures, played over and over as if it were a camera."""

import time
from collections.abc import Generator
from pathlib import Path

import cv2

from config.camera import CameraChoice
from config.errors import UserError
from hardware.cameras.contract import Camera, CameraError, Frame
from hardware.vision.photo import Image, read_picture

PICTURES = (".jpg", ".jpeg", ".png", ".bmp")
FRAME_S = 1 / 30

# Each picture of a folder stays long enough to be read as still.
FRAMES_FOR_A_PICTURE = 10


class Recording(Camera):
    def __init__(self, choice: CameraChoice) -> None:
        self._path = Path(choice.device)
        self._frames: Generator[Image] | None = None

    def open(self) -> None:
        if not self._path.exists():
            raise CameraError(f"There is no {self._path}. Name a video file or a folder of pictures.")
        self._frames = self._play()

    def grab(self) -> Frame:
        time.sleep(FRAME_S - time.monotonic() % FRAME_S)
        pixels = next(self._frames, None) if self._frames else None
        if pixels is None:
            raise CameraError(f"{self._path} has no pictures to play. Name a video file or a folder of pictures.")
        return Frame(pixels.copy(), time.monotonic())

    def close(self) -> None:
        if self._frames:
            self._frames.close()
        self._frames = None

    def _play(self) -> Generator[Image]:
        played = True
        while played:
            played = False
            for pixels in self._folder() if self._path.is_dir() else self._video():
                played = True
                yield pixels

    def _folder(self) -> Generator[Image]:
        for path in sorted(path for path in self._path.iterdir() if path.suffix.lower() in PICTURES):
            try:
                yield from [read_picture(path)] * FRAMES_FOR_A_PICTURE
            except UserError as error:
                raise CameraError(str(error)) from None

    def _video(self) -> Generator[Image]:
        video = cv2.VideoCapture(str(self._path))
        try:
            while (pixels := video.read()[1]) is not None:
                yield pixels
        finally:
            video.release()
