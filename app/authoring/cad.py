"""Reading CAD files: each body with its name, its colours, and its place in the assembly."""

import json
import os
import re
import struct
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
from numpy.typing import NDArray

from app.authoring.limits import MOST_TRIANGLES, UNITS, Units, UnitsUnclear, require_small
from app.authoring.names import says_nothing
from assets.meshes import GAMMA
from config.errors import UserError
from config.product import LARGEST_MM, MOST_STEPS

Floats = NDArray[np.float64]

SMALLEST_MM = 2
# Between these lengths, a product for a table could be in inches or centimetres as well.
SURELY_METRES, SURELY_MILLIMETRES = 0.5, 50
UNREADABLE = "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization"


@dataclass(frozen=True, eq=False)
class Shape:
    """Triangles, each with a colour from 0 to 255 in linear light, unless the file gives none."""

    triangles: Floats
    colours: NDArray[np.uint8] | None


@dataclass(frozen=True, eq=False)
class Body:
    """`placing` takes its shape, which other bodies may share, into the assembly, in millimetres."""

    name: str
    shape: Shape
    placing: Floats

    @property
    def triangles(self) -> Floats:
        return np.asarray(self.shape.triangles @ self.placing[:3, :3].T + self.placing[:3, 3])


def read_bodies(path: Path, units: Units | None) -> list[Body]:
    """glTF and STEP say their own units. For the others they are told from the size, if that leaves no doubt."""
    require_small(path)
    match path.suffix.lower():
        case _ if path.is_dir():
            bodies = _folder(path)
        case ".glb" | ".gltf":
            bodies, units = _gltf(path, path), units or Units.METRES
        case ".step" | ".stp":
            bodies, units = _step(path), Units.METRES
        case _:
            bodies = _pieces(path)
    if len(bodies) < 2:
        cause = "no surfaces" if not bodies else "one part only, so there is nothing to assemble"
        raise UserError(f"{path} holds {cause}. Export the whole assembly, with its parts kept separate.")
    _require_few(path, len(bodies), sum(len(body.shape.triangles) for body in bodies))
    corners = np.array([edge(body.triangles, axis=(0, 1)) for body in bodies for edge in (np.min, np.max)])
    if not np.isfinite(corners).all():
        raise UserError(f"{path} has coordinates that are not numbers. Export it again.")
    size = float(np.ptp(corners, axis=0).max())
    if not units and SURELY_METRES < size < SURELY_MILLIMETRES:
        raise UnitsUnclear(path, size)
    scale = UNITS[units or (Units.METRES if size <= SURELY_METRES else Units.MILLIMETRES)]
    if not SMALLEST_MM <= size * scale <= LARGEST_MM:
        raise UnitsUnclear(path, size, scale)
    return [Body(body.name, body.shape, np.diag([scale, scale, scale, 1]) @ body.placing) for body in bodies]


def _require_few(path: Path, bodies: int, triangles: int) -> None:
    if bodies > MOST_STEPS + 1:
        raise UserError(f"{path} has {bodies:,} parts, and the limit is {MOST_STEPS:,}. Export one sub-assembly.")
    if triangles > MOST_TRIANGLES:
        raise UserError(f"{path} has {triangles:,} triangles, and the limit is {MOST_TRIANGLES:,}. Export it coarser.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (UserError, OSError):
        raise
    except Exception as error:  # The readers raise whatever the bytes lead them to.
        raise UserError(
            f"{path} is damaged or cut off ({str(error) or type(error).__name__:.80}). Export it again."
        ) from None


def _gltf(path: Path, source: Path) -> list[Body]:
    with _reading(source):
        _check_gltf(path, source)
        scene = trimesh.load_scene(path, process=False)
        members = defaultdict(list)
        for node in scene.graph.nodes_geometry:
            if isinstance(mesh := scene.geometry[name := scene.graph[node][1]], trimesh.Trimesh) and len(mesh.faces):
                # A mesh of several materials is read as several, under one node.
                members[
                    scene.graph.transforms.parents[node] if mesh.metadata.get("from_gltf_primitive") else node
                ].append(name)
        shapes = {names: _shape([scene.geometry[name] for name in names]) for names in map(tuple, members.values())}
        order = {node: number for number, node in enumerate(scene.graph.transforms.node_data)}
        return [
            Body(
                names[0] if says_nothing(str(node)) else str(node), shapes[tuple(names)], np.array(scene.graph[node][0])
            )
            for node, names in sorted(members.items(), key=lambda each: order[each[0]])
        ]


def _check_gltf(path: Path, source: Path) -> None:
    """From its header alone, so that a file which will not do is refused at once."""
    with path.open("rb") as file:
        if file.read(4) == b"glTF":
            _, length, header_length, _ = struct.unpack("<4I", file.read(16))
            if path.stat().st_size < length:
                raise UserError(
                    f"{source} is cut off: {path.stat().st_size:,} of its {length:,} bytes are there. Copy it again."
                )
            header = json.loads(file.read(header_length))
        else:
            header = json.loads(path.read_bytes())
    if packed := set(header.get("extensionsRequired", ())).intersection(UNREADABLE):
        raise UserError(f"{source} is compressed with {min(packed)}. Export it again without compression.")
    for item in (*header.get("buffers", ()), *header.get("images", ())):
        if not item.get("uri", "data:").startswith("data:"):
            _require_beside(source, unquote(item["uri"]))
    counts = [
        sum(
            header["accessors"][each.get("indices", each["attributes"].get("POSITION", 0))]["count"] // 3
            for each in mesh["primitives"]
        )
        for mesh in header.get("meshes", ())
    ]
    used = [counts[node["mesh"]] for node in header.get("nodes", ()) if "mesh" in node]
    _require_few(source, len(used), sum(used))


def _require_beside(path: Path, name: str) -> Path:
    wanted = (path.parent / name.replace("\\", "/")).resolve()
    if not wanted.is_relative_to(path.parent.resolve()):
        raise UserError(f"{path} refers to {name}, outside its folder. Export it as one GLB file.")
    if not wanted.is_file():
        raise UserError(f"{path} needs {name}, which is missing. Put it beside the file, or export as one GLB file.")
    return wanted


def _step(path: Path) -> list[Body]:
    try:
        import cascadio
    except ImportError:
        raise UserError("Reading STEP needs an extra: pip install cascadio. Or export the assembly as GLB.") from None
    data = path.read_bytes()
    if b"END-ISO-10303-21" not in data[-2000:]:
        raise UserError(f"{path} is cut off, or is no STEP file. Export it again.")
    with tempfile.TemporaryDirectory() as folder, _silenced():
        # Its own functions for files cannot open every name on Windows.
        (converted := Path(folder, "converted.glb")).write_bytes(cascadio.load(data, tol_linear=0.1, tol_angular=0.35))
        if not converted.stat().st_size:
            raise UserError(f"{path} cannot be read as STEP, or holds no solids. Export it again, as AP214.")
        return _gltf(converted, path)


@contextmanager
def _silenced() -> Iterator[None]:
    """OpenCASCADE prints to standard output, where results go. Started at log-in on Windows, there is none."""
    if not sys.stdout:
        yield
        return
    sys.stdout.flush()
    kept = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def _folder(folder: Path) -> list[Body]:
    files = sorted(path for path in folder.iterdir() if path.suffix.lower() in (".stl", ".obj") and path.name[0] != ".")
    if not files:
        raise UserError(f"{folder} has no STL or OBJ file. Name the folder that has one for each part.")
    _require_few(folder, len(files), 0)
    return (
        _pieces(files[0])
        if len(files) == 1
        else [Body(path.stem, _shape(list(_meshes(path).values())), np.eye(4)) for path in files]
    )


def _pieces(path: Path) -> list[Body]:
    """A single file's named objects, or else its unconnected pieces."""
    meshes = _meshes(path)
    if len(meshes) == 1:
        (whole,) = meshes.values()
        whole.merge_vertices()
        groups = trimesh.graph.connected_component_labels(whole.edges, len(whole.vertices))[whole.faces[:, 0]]
        _require_few(path, groups.max() + 1, 0)
        meshes = {f"part {number + 1}": whole.submesh([groups == number], append=True) for number in np.unique(groups)}
    return [Body(name, _shape([mesh]), np.eye(4)) for name, mesh in meshes.items()]


def _meshes(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".obj":
        for library in _named_in(path, "mtllib"):
            for texture in _named_in(beside := _require_beside(path, library), "map_Kd"):
                _require_beside(beside, texture)
    with _reading(path):
        scene = trimesh.load_scene(path, process=False, split_objects=True, group_material=False)
    if meshes := {
        name: each for name, each in scene.geometry.items() if isinstance(each, trimesh.Trimesh) and len(each.faces)
    }:
        return meshes
    raise UserError(f"{path} is empty or cut off: it holds no surfaces. Export it again.")


def _named_in(path: Path, keyword: str) -> list[str]:
    pattern = rb"(?m)^\s*%b\s+(?:-\S+(?:\s+[-\d.]+)*\s+)*(.+?)\s*$" % keyword.encode()
    return [os.fsdecode(name) for name in re.findall(pattern, path.read_bytes())]


def _shape(meshes: list[Any]) -> Shape:
    colours = [_colours(mesh) for mesh in meshes]
    triangles = np.concatenate([mesh.triangles for mesh in meshes])
    if all(each is None for each in colours):
        return Shape(triangles, None)
    filled = (
        np.broadcast_to(128 if each is None else each, (len(mesh.faces), 3))
        for mesh, each in zip(meshes, colours, strict=True)
    )
    return Shape(triangles, np.concatenate(list(filled)).round().astype(np.uint8))


def _colours(mesh: Any) -> Floats | None:
    visual, material = mesh.visual, getattr(mesh.visual, "material", None)
    if material is None:
        return _linear(visual.face_colors) if visual.kind else None
    factor, texture = (
        getattr(material, "baseColorFactor", None),
        getattr(material, "baseColorTexture", None) or getattr(material, "image", None),
    )
    if texture is not None and visual.uv is not None:
        sampled = _linear(trimesh.visual.uv_to_color(visual.uv[mesh.faces].mean(axis=1), texture))
        return np.asarray(sampled * (1 if factor is None else factor[:3] / 255))
    if "color" in visual.vertex_attributes:
        return _linear(trimesh.visual.to_rgba(visual.vertex_attributes["color"])[mesh.faces[:, 0]])
    diffuse = getattr(material, "diffuse", None)
    return factor[:3].astype(float) if factor is not None else None if diffuse is None else _linear(diffuse)


def _linear(rgba: NDArray[np.uint8]) -> Floats:
    return np.asarray(255 * (rgba[..., :3] / 255) ** GAMMA)
