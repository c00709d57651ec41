"""Loading a part's model as coloured triangles."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray

from assets.media import open_picture
from config.errors import UserError
from config.product import Part

GAMMA = 2.2
PHOTO_PIXELS = 160


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in millimetres, each with a colour in linear light and a roughness from 0 to 1."""

    triangles: NDArray[np.float64]
    colours: NDArray[np.float64]
    roughness: NDArray[np.float64]


def load_mesh(part: Part, folder: Path | None, *, centred: bool) -> Mesh:
    """Without a model, a block of the part's size, standing on z = 0 unless it is `centred`."""
    plain = (np.frombuffer(bytes.fromhex(part.colour[1:]), np.uint8) / 255) ** GAMMA
    files = (folder / name if folder and name else None for name in (part.model, part.photo, part.underside))
    model, photo, underside = (path if path and path.is_file() else None for path in files)
    if not model:
        faces = [_photo_face(path, part, up) for path, up in ((photo, 1), (underside, -1)) if path]
        block = trimesh.creation.box(part.size_mm).triangles
        triangles = np.concatenate([block, *(face for face, _ in faces)]) + np.array(
            [0, 0, 0 if centred else part.size_mm[2] / 2]
        )
        shades = np.concatenate([np.tile(plain, (len(block), 1)), *(shade for _, shade in faces)])
        return Mesh(triangles, shades, np.full(len(triangles), 0.9 if faces else 0.6))
    pieces = _read(model)
    colours, roughness = [], []
    for piece in pieces:
        material = getattr(piece.visual, "material", None)
        factor, rough = getattr(material, "baseColorFactor", None), getattr(material, "roughnessFactor", None)
        colours.append(np.tile(plain if factor is None else factor[:3] / 255, (len(piece.faces), 1)))
        roughness.append(np.full(len(piece.faces), 0.6 if rough is None else rough))
    triangles = np.concatenate([piece.triangles for piece in pieces]) * 1000
    if np.ptp(triangles.reshape(-1, 3), axis=0).max() > 2 * max(part.size_mm):
        raise UserError(f"{model} is far larger than the part's size_mm. Export it in metres, as glTF requires.")
    return Mesh(triangles, np.concatenate(colours), np.concatenate(roughness))


def _photo_face(path: Path, part: Part, up: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Two triangles for each pixel, just above the block's upper face, or below its lower one as it is turned over."""
    width, depth, height = part.size_mm
    across, down = (max(2, round(PHOTO_PIXELS * side / max(width, depth))) for side in (width, depth))
    pixels = np.asarray(open_picture(path).resize((across, down))).reshape(-1, 3) / 255
    cells = np.dstack(np.meshgrid(range(across), range(down))).reshape(-1, 1, 2)
    corners = (cells + np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]])).reshape(-1, 3, 2)
    flat = (corners / (across, down) - 0.5) * (width, -up * depth)
    return np.dstack([flat, np.full(flat.shape[:2], up * (height / 2 + 0.05))]), pixels.repeat(2, axis=0) ** GAMMA


def _read(model: Path) -> list[trimesh.Trimesh]:
    try:
        geometry = trimesh.load_scene(model).dump()
    except Exception as error:  # trimesh's readers raise whatever the bytes lead them to.
        raise UserError(f"{model} cannot be read as a 3D model ({error}). Export it again as GLB.") from None
    if pieces := [piece for piece in geometry if isinstance(piece, trimesh.Trimesh) and len(piece.faces)]:
        return pieces
    raise UserError(f"{model} holds no surfaces. Export it again as GLB.")
