"""A simulated camera above the simulated table: perspective, noise, changing light, glare, and a hand."""

import math
import time
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from config.camera import CameraChoice
from hardware.cameras.contract import Camera, CameraError, Frame, Intrinsics
from hardware.vision.photo import Floats, Image, frame_of, mapped

SIZE = 1280, 720
FRAME_S = 1 / 30
TABLE_IN_PICTURE = np.array([[78, 44], [1214, 30], [1243, 690], [52, 678]], np.float32)
DISTANCE_MM, HAND_MM = 900, 70
SKIN, SLEEVE, FLOOR = (122, 146, 196), (112, 74, 48), (46, 50, 54)


@dataclass(frozen=True, eq=False)
class Scene:
    """The table from straight above. The `screen` shines; `things` (premultiplied BGRA) are lit by the room."""

    width_mm: float
    screen: Image
    things: Image | None = None
    heights_mm: Floats | None = None


class SimulatedCamera(Camera):
    """Set `scene`, `hand_mm` and `plugged` at any time. Unless `paced`, its frames take no real time."""

    def __init__(self, _: CameraChoice | None = None, *, paced: bool = True, seed: int = 0) -> None:
        self.scene = Scene(952, np.zeros((9, 16, 3), np.uint8))
        self.hand_mm: tuple[float, float] | None = None
        self.plugged = True
        self.table_in_picture = TABLE_IN_PICTURE
        self._paced, self._rng = paced, np.random.default_rng(seed)
        self._open, self._time_s = False, 0.0
        self._taken_of: tuple[Scene, Floats] | None = None
        width, height = SIZE
        self._noise = self._rng.normal(6, 2.2, (height + 64, width, 3)).clip(0, 12).astype(np.uint8)
        y, x = np.ogrid[:height, :width]
        glare = 38 * np.exp(-(((x - 720) / 130) ** 2 + ((y - 500) / 70) ** 2))
        self._glare = glare.astype(np.uint8)[..., None].repeat(3, axis=2)
        self._ripple = self._rng.normal(0, 4, (height + 64, width)).astype(np.float32)

    def open(self) -> None:
        self._open = True
        self._require_plugged()

    def grab(self) -> Frame:
        self._require_plugged()
        if self._paced:
            time.sleep(FRAME_S - time.monotonic() % FRAME_S)
        self._time_s = time.monotonic() if self._paced else self._time_s + FRAME_S
        scene, hand_mm = self.scene, self.hand_mm
        self._photograph(scene)
        room_light = 1 + 0.16 * math.sin(self._time_s / 3.1)
        exposure = 0.95 + 0.07 * math.sin(self._time_s / 4.7)
        pixels = cv2.addWeighted(self._shine, exposure, self._things, exposure * room_light, -6)
        row = self._rng.integers(64)
        depth = None if self._depth is None else self._depth + self._ripple[row : row + SIZE[1]]
        if hand_mm:
            self._draw_hand(pixels, depth, scene, hand_mm)
        pixels = cv2.add(pixels, self._noise[row : row + SIZE[1]])
        return Frame(pixels, self._time_s, depth, None if depth is None else Intrinsics(1100, 1100, 640, 360))

    def close(self) -> None:
        self._open = False

    def _require_plugged(self) -> None:
        if not (self.plugged and self._open):
            raise CameraError("The simulated camera is unplugged. Plug it in again.")

    def _photograph(self, scene: Scene) -> None:
        if self._taken_of and self._taken_of[0] is scene and self._taken_of[1] is self.table_in_picture:
            return
        self._taken_of = scene, self.table_in_picture
        corners = frame_of(scene.screen.shape[1::-1])
        self._to_picture = cv2.getPerspectiveTransform(corners, self.table_in_picture)
        shine, self._things = self._warp(scene.screen, FLOOR), np.zeros((*SIZE[::-1], 3), np.uint8)
        if scene.things is not None:
            *colours, cover = cv2.split(self._warp(scene.things, (0,)))
            shine, self._things = cv2.multiply(shine, cv2.merge([255 - cover] * 3), scale=1 / 255), cv2.merge(colours)
        self._shine = cv2.add(shine, self._glare)
        self._depth = None if scene.heights_mm is None else DISTANCE_MM - self._warp(scene.heights_mm, (0,))

    def _warp(self, picture: Image | Floats, outside: tuple[int, ...]) -> Any:
        return cv2.GaussianBlur(cv2.warpPerspective(picture, self._to_picture, SIZE, borderValue=outside), (3, 3), 0.6)

    def _draw_hand(self, pixels: Image, depth: Floats | None, scene: Scene, hand_mm: tuple[float, float]) -> None:
        """An arm from the trainee's shoulder, with its fingertips at the point."""
        tip, px_per_mm = np.array(hand_mm), scene.screen.shape[1] / scene.width_mm
        back = np.array([0.58 * scene.width_mm, 900]) - tip
        back /= np.linalg.norm(back)
        across = np.array([-back[1], back[0]])
        limbs = [(tip + 150 * back, tip + 700 * back, 78, SLEEVE), (tip + 85 * back, tip + 125 * back, 76, SKIN)]
        limbs += [
            (tip + (11 * n * across) + 6 * abs(n) * back, tip + 19 * n * across + 80 * back, 17, SKIN)
            for n in (-1.5, -0.5, 0.5, 1.5)
        ]
        for start, end, width_mm, colour in limbs:
            ends = mapped(np.array([start, end]) * px_per_mm, self._to_picture).astype(int).tolist()
            cv2.line(pixels, *ends, colour, round(1.25 * width_mm), cv2.LINE_AA)
            if depth is not None:
                cv2.line(depth, *ends, DISTANCE_MM - HAND_MM, round(1.25 * width_mm))
