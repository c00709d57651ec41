"""Pictures of a product's parts: made once for each part and view, and kept on disk by content."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import numpy as np

from assets.layers import Layer, flatten
from assets.views import View
from config.files import replacing
from config.product import Part, Product

if TYPE_CHECKING:
    from assets.meshes import Mesh

# Raise this whenever the renderer's output changes, so that old pictures are not used.
LOOK = 1

log = logging.getLogger(__name__)


class Studio:
    """Every method may take seconds. Rendering is handed to `run`, which can do it in another process."""

    def __init__(
        self, product: Product, folder: Path | None, cache: Path, run: Callable[[Callable[[], Layer]], Layer]
    ) -> None:
        self.product, self._cache, self._run = product, cache, run
        files = {part: folder / part.model for part in (product.base, *product.parts.values()) if folder and part.model}
        self._models = {part: path for part, path in files.items() if path.is_file()}
        self._digests: dict[Part, str] = {}

    def piece(self, part: str, view: View) -> Layer:
        return self._layer(self.product.parts[part], view, centred=False)

    def mounted(self, part: str, slot: str, view: View) -> Layer:
        """A part, right or wrong, where it sits in a slot."""
        step = self.product.step[slot]
        own_view = view.showing(step.side)
        return self.piece(part, own_view).moved(own_view.project(step.at_mm))

    def workpiece(self, contents: Mapping[str, str], view: View) -> Layer:
        parts = sorted(
            (self.mounted(part, slot, view) for slot, part in contents.items()), key=lambda layer: layer.lift
        )
        return flatten([self._layer(self.product.base, view, centred=True), *parts])

    def prepare(self, contents: Mapping[str, str], view: View) -> None:
        """Make what `workpiece` would need and is not on the disk yet."""
        steps = self.product.step
        shots = {(self.product.parts[part], view.showing(steps[slot].side), False) for slot, part in contents.items()}
        for part, own_view, centred in [(self.product.base, view, True), *shots]:
            if not self._path(part, own_view, centred).exists():
                self._layer(part, own_view, centred=centred)

    def _layer(self, part: Part, view: View, *, centred: bool) -> Layer:
        path = self._path(part, view, centred)
        try:
            return _load(path)
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return self._run(partial(_make, part, self._models.get(part), centred, view, path))

    def _path(self, part: Part, view: View, centred: bool) -> Path:
        if part not in self._digests:
            model = self._models.get(part)
            self._digests[part] = hashlib.sha256(model.read_bytes() if model else b"").hexdigest()
        recipe = LOOK, self._digests[part], part.size_mm, part.colour, centred, view
        return self._cache / f"{hashlib.sha256(repr(recipe).encode()).hexdigest()[:32]}.npz"


@lru_cache(maxsize=16)
def _load(path: Path) -> Layer:
    with path.open("rb") as file, np.load(file) as stored:
        return Layer(stored["pixels"], stored["nearness"], *stored["corner"].tolist())


def _make(part: Part, model: Path | None, centred: bool, view: View, path: Path) -> Layer:
    from assets.raytracing import render

    layer = render(_mesh(part, model, centred), view)
    try:
        with replacing(path) as draft:
            np.savez(draft, pixels=layer.pixels, nearness=layer.nearness, corner=[layer.left, layer.top])
    except OSError as error:
        log.warning("A picture could not be kept, so it will be made again: %s", error)
    return layer


@lru_cache(maxsize=64)
def _mesh(part: Part, model: Path | None, centred: bool) -> "Mesh":
    from assets.meshes import load_mesh

    return load_mesh(part, model, centred=centred)
