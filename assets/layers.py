"""Pictures that know their depth, so that parts hide each other properly when they are stacked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

STEPS_PER_MM = 16
NOTHING = -30_000
TOLERANCE = 4


@dataclass(frozen=True, eq=False)
class Layer:
    """`pixels` are premultiplied ARGB. `nearness` is in sixteenths of a millimetre, to which `lift` is added.

    `left` and `top` place the first pixel relative to the model's origin.
    """

    pixels: NDArray[np.uint32]
    nearness: NDArray[np.int16]
    left: int
    top: int
    lift: int = 0

    @property
    def right(self) -> int:
        return self.left + int(self.pixels.shape[1])

    @property
    def bottom(self) -> int:
        return self.top + int(self.pixels.shape[0])

    @property
    def solid_pixels(self) -> int:
        return int(np.count_nonzero(self.pixels >> 24 > 200))

    def moved(self, offset: Sequence[float] | NDArray[np.float64]) -> "Layer":
        """Shifted by what `View.project` gives."""
        x, y, towards_mm = offset
        lift = self.lift + round(towards_mm * STEPS_PER_MM)
        return replace(self, left=self.left + round(x), top=self.top + round(y), lift=lift)

    def seen_in(self, scene: "Layer") -> "Layer":
        """Without the pixels that the scene hides."""
        mine, theirs = self._overlap(scene), scene._overlap(self)
        hidden = self.nearness[mine] + (self.lift - scene.lift + TOLERANCE) < scene.nearness[theirs]
        pixels = self.pixels.copy()
        np.copyto(pixels[mine], 0, where=hidden)
        return replace(self, pixels=pixels)

    def outlined(self, rgb: int, width: int, fill: float) -> "Layer":
        """The shape alone, in one colour: solid for `width` pixels from its edge, and `fill` opaque within."""
        cover = ((self.pixels >> 24).astype(np.int16) - 128).clip(0) * 2
        padded, slant, (rows, columns) = np.pad(cover, width), round(0.7 * width), cover.shape
        inside = cover
        for down, across in [(width, 0), (0, width), (slant, slant), (slant, -slant)]:
            for y, x in [(width + down, width + across), (width - down, width - across)]:
                inside = np.minimum(inside, padded[y : y + rows, x : x + columns])
        alpha = np.arange(256, dtype=np.uint32)
        shades = alpha << 24 | sum((alpha * (rgb >> shift & 255) // 255) << shift for shift in (16, 8, 0))
        return replace(self, pixels=shades.astype(np.uint32).take(cover - (inside * round(64 - 64 * fill) >> 6)))

    def _overlap(self, other: "Layer") -> tuple[slice, slice]:
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = max(top, min(self.bottom, other.bottom)), max(left, min(self.right, other.right))
        return slice(top - self.top, bottom - self.top), slice(left - self.left, right - self.left)


def flatten(layers: Sequence[Layer]) -> Layer:
    """Stack layers into one. Soft edges blend over whatever came earlier, so the base goes first."""
    left, top = min(layer.left for layer in layers), min(layer.top for layer in layers)
    shape = max(layer.bottom for layer in layers) - top, max(layer.right for layer in layers) - left
    scene = Layer(np.zeros(shape, np.uint32), np.full(shape, NOTHING, np.int16), left, top)
    for layer in layers:
        window = scene._overlap(layer)
        pixels, nearness = scene.pixels[window], scene.nearness[window]
        own, alpha = layer.nearness + layer.lift, layer.pixels >> 24
        visible = (own + TOLERANCE >= nearness) & (alpha > 0)
        soft = visible & (alpha < 255)
        pixels[soft] = _over(layer.pixels[soft], pixels[soft])
        np.copyto(pixels, layer.pixels, where=visible & ~soft)
        np.copyto(nearness, own, where=visible & (alpha > 160))
    return scene


def _over(upper: NDArray[np.uint32], lower: NDArray[np.uint32]) -> NDArray[np.uint32]:
    through = (255 - (upper >> 24)).astype(np.uint16)[:, None]
    dimmed = (lower.view(np.uint8).reshape(-1, 4) * through + 127) // 255
    blended: NDArray[np.uint32] = upper + dimmed.astype(np.uint8).view(np.uint32).ravel()
    return blended
