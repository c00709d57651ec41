"""What every camera does. Its calls may hang, so only the camera's service makes them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from config.camera import CameraChoice
from config.errors import UserError


class CameraError(UserError):
    """The camera gives no pictures. Opening it again may help."""


class Intrinsics(NamedTuple):
    fx: float
    fy: float
    cx: float
    cy: float


@dataclass(frozen=True, eq=False)
class Frame:
    """BGR pixels that are the frame's own. Depth is in millimetres, aligned with them, and NaN where unknown."""

    colour: NDArray[np.uint8]
    time_s: float
    depth: NDArray[np.float32] | None = None
    intrinsics: Intrinsics | None = None

    def points(self, pixels: NDArray[np.floating]) -> NDArray[np.float64]:
        """The point cloud at these pixels: x right, y down and z forward from the camera."""
        assert self.depth is not None
        assert self.intrinsics
        x, y = np.clip(pixels.round().astype(int), 0, np.array(self.depth.shape[::-1]) - 1).T
        z, (fx, fy, cx, cy) = self.depth[y, x], self.intrinsics
        return np.column_stack([(x - cx) * z / fx, (y - cy) * z / fy, z])


class Camera(ABC):
    """It is made from a `CameraChoice`, which touches no device."""

    @staticmethod
    def attached() -> list[CameraChoice]:
        """Those of this kind that can be chosen from a list. Listing opens none of them."""
        return []

    @abstractmethod
    def open(self) -> None:
        """Raises CameraError. May be called again after `close`."""

    @abstractmethod
    def grab(self) -> Frame:
        """Wait for the next frame. Raises CameraError."""

    @abstractmethod
    def close(self) -> None:
        """May be called twice, or without `open`."""

    def exposure(self) -> dict[str, int]:
        """The present settings, for `hold_exposure`. Empty if this camera cannot hold them."""
        return {}

    def hold_exposure(self, settings: Mapping[str, int]) -> None:  # noqa: B027
        """Stop adjusting to the light, or with no settings, start again."""
