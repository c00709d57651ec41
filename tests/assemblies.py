"""Small assemblies whose right plan is known. Lengths are millimetres."""

import numpy as np
import trimesh
from trimesh.transformations import rotation_matrix, translation_matrix


def block(size, centre):
    return trimesh.creation.box(size, translation_matrix(centre))


def lathed(profile, at, turn=None):
    mesh = trimesh.creation.revolve(profile, sections=24)
    return mesh.apply_transform(translation_matrix(at) @ (np.eye(4) if turn is None else turn))


def clamp():
    """A tray with a cell under a lid, two screws through the lid, a foot below, and a plug in its side."""
    screw = [(0, -12), (2, -12), (2, 0), (5, 0), (5, 3), (0, 3)]
    walls = [block((10, 80, 20), (x, 0, 15)) for x in (-55, 55)] + [block((100, 10, 20), (0, y, 15)) for y in (-35, 35)]
    return {
        "screw_1": lathed(screw, (-55, 0, 28)),
        "lid": block((120, 80, 3), (0, 0, 26.5)),
        "tray": trimesh.util.concatenate([block((120, 80, 5), (0, 0, 2.5)), *walls]),
        "cell": block((40, 20, 10), (-20, 5, 10)),
        "screw_2": lathed(screw, (55, 0, 28)),
        "foot": block((30, 30, 4), (10, 20, -2)),
        "plug": lathed(screw, (60, 15, 15), rotation_matrix(np.pi / 2, (0, 1, 0))),
    }


def scene_of(meshes, scale=0.001, placing=None):
    scene = trimesh.Scene()
    for name, mesh in meshes.items():
        scene.add_geometry(mesh.copy().apply_scale(scale), node_name=name, geom_name=name, transform=placing)
    return scene
