"""Pictures of a product's parts: made once for each part and view, and kept on disk by content."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import numpy as np

from assets.layers import Layer, flatten
from assets.views import ROLL_DEG, View
from config.files import replacing
from config.product import Part, Product

if TYPE_CHECKING:
    from assets.meshes import Mesh

# Raise this whenever the renderer's output changes, so that old pictures are not used.
LOOK = 2
MANY_PARTS = 12

log = logging.getLogger(__name__)


class Studio:
    """Every method may take seconds. Rendering is handed to `run`, which can do it in another process."""

    def __init__(
        self, product: Product, folder: Path | None, cache: Path, run: Callable[[Callable[[], Layer]], Layer]
    ) -> None:
        self.product, self._cache, self._run = product, cache, run
        self._folder = folder
        self._digests: dict[Part, str] = {}
        self._latest: dict[View, tuple[Mapping[str, str], Layer]] = {}

    def piece(self, part: str, view: View) -> Layer:
        return self._layer(self.product.parts[part], view, centred=False)

    def mounted(self, part: str, slot: str, view: View) -> Layer:
        """A part, right or wrong, where it sits in a slot."""
        step = self.product.step[slot]
        upright, middle = view.showing(step.side), np.array([0, 0, 0.5])
        turned = replace(upright, turn_deg=step.turn_deg)
        centre = upright.project(step.at_mm + middle * self.product.size_in(slot, part))
        return self.piece(part, turned).moved(centre - turned.project(middle * self.product.parts[part].size_mm))

    def workpiece(self, contents: Mapping[str, str], view: View) -> Layer:
        """In a long build, the parts that were there the last time are not stacked again."""
        had, scene = self._latest.get(view, ({}, None))
        if not (scene and had.items() <= contents.items()):
            had, scene = {}, self._layer(self.product.base, view, centred=True)
        new = (self.mounted(part, slot, view) for slot, part in contents.items() if slot not in had)
        scene = flatten([scene, *sorted(new, key=lambda layer: layer.lift)])
        if len(contents) > MANY_PARTS and view.roll_deg in ROLL_DEG.values():
            self._latest[view] = dict(contents), scene
        return scene

    def prepare(self, contents: Mapping[str, str], view: View) -> None:
        """Make what `workpiece` would need and is not on the disk yet."""
        steps = ((self.product.step[slot], self.product.parts[part]) for slot, part in contents.items())
        shots = {(part, replace(view.showing(step.side), turn_deg=step.turn_deg), False) for step, part in steps}
        for part, own_view, centred in [(self.product.base, view, True), *shots]:
            if not self._path(part, own_view, centred).exists():
                self._layer(part, own_view, centred=centred)

    def _layer(self, part: Part, view: View, *, centred: bool) -> Layer:
        path = self._path(part, view, centred)
        try:
            return _load(path)
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return self._run(partial(_make, part, self._folder, centred, view, path))

    def _path(self, part: Part, view: View, centred: bool) -> Path:
        if part not in self._digests:
            files = (self._folder / name for name in part.files if self._folder)
            self._digests[part] = hashlib.sha256(
                b"".join(map(Path.read_bytes, filter(Path.is_file, files)))
            ).hexdigest()
        recipe = LOOK, self._digests[part], part.size_mm, part.colour, centred, view
        return self._cache / f"{hashlib.sha256(repr(recipe).encode()).hexdigest()[:32]}.npz"


@lru_cache(maxsize=16)
def _load(path: Path) -> Layer:
    with path.open("rb") as file, np.load(file) as stored:
        return Layer(stored["pixels"], stored["nearness"], *stored["corner"].tolist())


def _make(part: Part, folder: Path | None, centred: bool, view: View, path: Path) -> Layer:
    from assets.raytracing import render

    layer = render(_mesh(part, folder, centred), view)
    try:
        with replacing(path) as draft:
            np.savez(draft, pixels=layer.pixels, nearness=layer.nearness, corner=[layer.left, layer.top])
    except OSError as error:
        log.warning("A picture could not be kept, so it will be made again: %s", error)
    return layer


@lru_cache(maxsize=64)
def _mesh(part: Part, folder: Path | None, centred: bool) -> "Mesh":
    from assets.meshes import load_mesh

    return load_mesh(part, folder, centred=centred)
