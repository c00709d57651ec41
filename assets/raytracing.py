"""Turning a mesh into a layer: shading, outlines, contact shadows and supersampling, with no GPU."""

import math

import cv2
import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from numpy.typing import NDArray

from assets.layers import NOTHING, STEPS_PER_MM, Layer
from assets.meshes import GAMMA, Mesh
from assets.views import View

Floats = NDArray[np.float32]

RAYS_PER_TILE = 250_000
SHADOW_MM = 1.3
KEY_LIGHT = np.array([-0.38, 0.66, 0.65])
FILL_LIGHT = np.array([0.75, -0.15, 0.64])


def render(mesh: Mesh, view: View) -> Layer:
    corners = view.project(mesh.triangles)
    margin = math.ceil(3.5 * _shadow_px(view.px_per_mm))
    left, top = (math.floor(edge) - margin for edge in corners[..., :2].min(axis=(0, 1)))
    right, bottom = (math.ceil(edge) + margin for edge in corners[..., :2].max(axis=(0, 1)))
    fine, size = view.samples, (right - left, bottom - top)
    # From here on, x and y count samples from the picture's corner.
    corners[..., :2] = (corners[..., :2] - (left, top)) * fine
    faces = _trace(corners, size, fine)
    nearness = _nearness(corners, faces)
    colour = _shade(mesh, view).take(faces, axis=0)
    outline = _outline(nearness, 1 / (view.px_per_mm * fine))
    colour = cv2.multiply(colour, cv2.merge([outline, outline, outline, np.full_like(outline, 255)]), scale=1 / 255)
    nearest = cv2.dilate(nearness, np.ones((fine, fine), np.uint8), anchor=(0, 0))[::fine, ::fine]
    pixels = cv2.resize(colour, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    return _with_shadows(pixels, np.ascontiguousarray(nearest, np.float32), view.px_per_mm, left, top)


def _shadow_px(px_per_mm: float) -> float:
    """Limited, for a tiny product that is shown much enlarged."""
    return min(8, SHADOW_MM * px_per_mm)


def _trace(corners: NDArray[np.float64], size: tuple[int, int], fine: int) -> NDArray[np.int32]:
    """The triangle that each sample sees, or -1. A pixel amid others that all see one triangle needs only one ray."""
    scene, height = EmbreeScene(), corners[..., 2].max() + 1
    TriangleMesh(scene, np.ascontiguousarray(corners, np.float32))

    def shoot(y: NDArray[np.intp], x: NDArray[np.intp]) -> NDArray[np.int32]:
        hits = np.empty(len(x), np.int32)
        for tile in (slice(start, start + RAYS_PER_TILE) for start in range(0, len(x), RAYS_PER_TILE)):
            origins, directions = np.zeros((2, len(x[tile]), 3), np.float32)
            origins[:, 0], origins[:, 1], origins[:, 2], directions[:, 2] = x[tile] + 0.503, y[tile] + 0.497, height, -1
            hits[tile] = scene.run(origins, directions)
        return hits

    first = shoot(*fine * np.indices(size[::-1]).reshape(2, -1)).reshape(size[::-1])
    rows, columns = np.nonzero(cv2.morphologyEx(first.astype(np.float32), cv2.MORPH_GRADIENT, None))
    faces = first.repeat(fine, axis=0).repeat(fine, axis=1)
    for down, across in list(np.ndindex(fine, fine))[1:]:
        y, x = fine * rows + down, fine * columns + across
        faces[y, x] = shoot(y, x)
    return faces


def _nearness(corners: NDArray[np.float64], faces: NDArray[np.int32]) -> Floats:
    """Millimetres towards the viewer, from the plane of the triangle seen."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    slopes = -normals[:, :2] / np.where(np.abs(normals[:, 2:]) < 1e-4, np.inf, normals[:, 2:])
    offsets = corners[:, 0, 2] - (slopes * (corners[:, 0, :2] - 0.5)).sum(axis=1)
    across, down, offset = np.vstack([np.column_stack([slopes, offsets]), [0, 0, -np.inf]]).T.astype(np.float32)
    y, x = (np.arange(length, dtype=np.float32) for length in faces.shape)
    nearness = across.take(faces) * x + down.take(faces) * y[:, None] + offset.take(faces)
    return np.asarray(nearness.clip(NOTHING / STEPS_PER_MM, float(corners[..., 2].max())), np.float32)


def _shade(mesh: Mesh, view: View) -> NDArray[np.uint8]:
    """BGRA for each triangle, and a last, clear one for samples that see none."""
    edges = mesh.triangles[:, 1:] - mesh.triangles[:, :1]
    normals = np.cross(edges[:, 0], edges[:, 1]) @ view.rotation.T
    normals *= np.copysign(1, normals[:, 2:]) / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12)
    light = 0.24 + 0.74 * (normals @ KEY_LIGHT).clip(0) + 0.16 * (normals @ FILL_LIGHT).clip(0)
    halfway = (KEY_LIGHT + np.array([0, 0, 1])) / np.linalg.norm(KEY_LIGHT + np.array([0, 0, 1]))
    gloss = 1 - mesh.roughness
    shine = 0.5 * gloss**2 * (normals @ halfway).clip(0) ** (30 + 90 * gloss)
    rgb = (mesh.colours * light[:, None] + shine[:, None]).clip(0, 1) ** (1 / GAMMA)
    bgra = np.column_stack([rgb[:, ::-1], np.ones(len(rgb))])
    return np.asarray((np.vstack([bgra, np.zeros(4)]) * 255).round(), np.uint8)


def _outline(nearness: Floats, sample_mm: float) -> NDArray[np.uint8]:
    """A brightness that dips just behind every step in depth."""
    behind = cv2.Laplacian(nearness, cv2.CV_32F) > 0.3 + 4 * sample_mm
    return np.where(behind, np.uint8(150), np.uint8(255))


def _with_shadows(pixels: Floats, nearness: Floats, px_per_mm: float, left: int, top: int) -> Layer:
    """Darken hollows, and surround the part with the soft shadow it casts on whatever it rests on."""
    sigma, cover = _shadow_px(px_per_mm), pixels[..., 3] / 255
    solid = (cover > 0).astype(np.float32)
    around = cv2.GaussianBlur(solid, (0, 0), sigma)
    level = cv2.GaussianBlur(nearness * solid, (0, 0), sigma) / np.maximum(around, 1e-6)
    pixels[..., :3] *= (1 - 0.3 * (level - nearness - 0.15).clip(0, 1.5) * solid)[..., None]
    shadow = 0.6 * np.roll(around, round(0.4 * sigma), axis=0)
    pixels[..., 3] += 255 * shadow * (1 - cover)
    reach = 2 * math.ceil(3 * sigma) + 1
    nearness = np.where(cover > 0, nearness, cv2.dilate(nearness, np.ones((reach, reach), np.uint8)))
    argb = pixels.round().astype(np.uint8).view(np.uint32)[..., 0]
    return Layer(argb, (nearness * STEPS_PER_MM).round().astype(np.int16), left, top)
