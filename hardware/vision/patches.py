"""Describing the picture of a slot: by its colour, and by its shape."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hardware.vision.network import Network
from hardware.vision.photo import Box, Corners, Floats, Image, Photo, lab

SIZE = 64
BATCH = 128
DIRECTIONS = 8
SHIFT, BRIGHTNESS, TINT = 0.08, 0.12, 0.03


class Looks(NamedTuple):
    """One row for each patch. `colour` is the Lab of its middle; `shape` has unit length."""

    colour: Floats
    shape: Floats


def patch(photo: Photo, corners: Corners, box: Box) -> Image:
    return photo.cut(box.outline(corners), (SIZE, SIZE))


def varied_patch(photo: Photo, corners: Corners, box: Box, turns: int, rng: np.random.Generator) -> Image:
    """As the slot might look another time: in other light, placed less exactly, and its part turned."""
    width, height = np.linalg.norm(np.diff(box.outline(corners)[:3], axis=0), axis=1)
    if max(width, height) > 1.3 * min(width, height):
        turns *= 2
    shift = rng.uniform(-SHIFT, SHIFT, 2) * (box.width, box.height)
    moved = box._replace(x=box.x + shift[0], y=box.y + shift[1]).grown(rng.uniform(0.93, 1.07))
    outline = np.roll(moved.outline(corners), turns, axis=0) + rng.normal(0, 0.015 * min(width, height), (4, 2))
    light = np.exp(rng.normal(0, BRIGHTNESS) + rng.normal(0, TINT, 3))
    return np.asarray(cv2.transform(photo.cut(outline.astype(np.float32), (SIZE, SIZE)), np.diag(light)))


def looks_of(patches: Sequence[Image], network: Network | None) -> Looks:
    stack, quarter = np.array(patches), SIZE // 4
    middles = stack[:, quarter:-quarter:2, quarter:-quarter:2].reshape(len(stack), -1, 3)
    batches = (stack[start : start + BATCH] for start in range(0, len(stack), BATCH))
    shape = np.sqrt(np.vstack([_responses(each, network) if network else _gradients(each) for each in batches]))
    return Looks(lab(np.median(middles, axis=1)), shape / (np.linalg.norm(shape, axis=1, keepdims=True) + 1e-6))


def _responses(patches: Image, network: Network) -> Floats:
    return np.hstack([each for maps in network.maps(patches) for each in _whole_and_middle(maps)])


def _whole_and_middle(maps: Floats) -> tuple[Floats, Floats]:
    quarter = maps.shape[2] // 4
    return maps.mean(axis=(2, 3)), maps[:, :, quarter:-quarter, quarter:-quarter].mean(axis=(2, 3))


def _gradients(patches: Image) -> Floats:
    """Without the network: how much edge there is in each direction, at two scales, in each sixteenth."""
    features, grey = [], np.asarray(np.log(patches.mean(axis=3) + 12), np.float32)
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False, dtype=np.float32)[:, None, None]
    for side in (32, 16):
        small = _cells(grey, side)
        down, across = np.array(np.gradient(small, axis=(1, 2)))
        edges = (across[:, None] * np.cos(angles) + down[:, None] * np.sin(angles) - 0.01).clip(0)
        features += [_cells(edges, 2).reshape(len(grey), -1), 2 * _whole_and_middle(edges)[1]]
    features.append(0.02 * (_cells(grey, 4) - grey.min(axis=(1, 2), keepdims=True) + 0.3).reshape(len(grey), -1))
    return np.hstack(features)


def _cells(maps: Floats, count: int) -> Floats:
    size = maps.shape[-1] // count
    return np.asarray(maps.reshape(*maps.shape[:-2], count, size, count, size).mean(axis=(-3, -1)))
