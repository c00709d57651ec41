"""Loading a part's model as coloured triangles."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray

from config.errors import UserError
from config.product import Part

GAMMA = 2.2


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles in millimetres, each with a colour in linear light and a roughness from 0 to 1."""

    triangles: NDArray[np.float64]
    colours: NDArray[np.float64]
    roughness: NDArray[np.float64]


def load_mesh(part: Part, model: Path | None, *, centred: bool) -> Mesh:
    """Without a model, a block of the part's size, standing on z = 0 unless it is `centred`."""
    plain = (np.frombuffer(bytes.fromhex(part.colour[1:]), np.uint8) / 255) ** GAMMA
    if model is None:
        pieces = [trimesh.creation.box(np.array(part.size_mm) / 1000)]
        pieces[0].apply_translation([0, 0, 0 if centred else part.size_mm[2] / 2000])
    else:
        pieces = _read(model)
    colours, roughness = [], []
    for piece in pieces:
        material = getattr(piece.visual, "material", None)
        factor, rough = getattr(material, "baseColorFactor", None), getattr(material, "roughnessFactor", None)
        colours.append(np.tile(plain if factor is None else factor[:3] / 255, (len(piece.faces), 1)))
        roughness.append(np.full(len(piece.faces), 0.6 if rough is None else rough))
    triangles = np.concatenate([piece.triangles for piece in pieces]) * 1000
    if model and np.ptp(triangles.reshape(-1, 3), axis=0).max() > 2 * max(part.size_mm):
        raise UserError(f"{model} is far larger than the part's size_mm. Export it in metres, as glTF requires.")
    return Mesh(triangles, np.concatenate(colours), np.concatenate(roughness))


def _read(model: Path) -> list[trimesh.Trimesh]:
    try:
        geometry = trimesh.load_scene(model).dump()
    except Exception as error:  # trimesh's readers raise whatever the bytes lead them to.
        raise UserError(f"{model} cannot be read as a 3D model ({error}). Export it again as GLB.") from None
    if pieces := [piece for piece in geometry if isinstance(piece, trimesh.Trimesh) and len(piece.faces)]:
        return pieces
    raise UserError(f"{model} holds no surfaces. Export it again as GLB.")
