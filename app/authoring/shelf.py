"""A data folder's own products: their drafts, and their published revisions.

A product's folder holds its files, `product.toml`, each frozen revision in `revisions`, and each edit of an unpublished
draft in `draft`. Files are only ever added, so every revision finds its own. What comes with an import waits beside
its edit, in a folder of the same number, until it is published.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from app.authoring.changes import changed_steps
from app.authoring.names import slug
from assets.catalogue import DEFINITION, SHELF, Catalogue, missing_files
from config.camera import CameraFolder
from config.errors import UserError
from config.files import read_toml, replacing, write_toml
from config.product import Product

UNDOS = 100
IMPORTED = "imported.toml"


class Draft:
    """Every edit is on the disk at once, so a crash loses neither it nor the way back."""

    def __init__(self, data: Path, product_id: str) -> None:
        if product_id != slug(product_id) and product_id not in Catalogue(data).folders:
            raise UserError(f"'{product_id}' cannot be a product's id. Try {slug(product_id, 'product')}.")
        self.data, self.id, self.folder = data, product_id, data / SHELF / product_id
        self._edits = self.folder / "draft"

    @property
    def exists(self) -> bool:
        return bool(self._history())

    @property
    def can_undo(self) -> bool:
        return len(self._history()) > (0 if self.published() else 1)

    def published(self) -> Product | None:
        catalogue = Catalogue(self.data)
        return catalogue.load(self.id) if self.id in catalogue.folders else None

    def product(self) -> Product:
        """As last edited, or else as published."""
        if history := self._history():
            return read_toml(history[-1], Product)
        return Catalogue(self.data).load(self.id)

    def files_folder(self) -> Path:
        return self.folder if self.exists else Catalogue(self.data).folders[self.id]

    def keep(self, product: Product, files: Path | None = None) -> None:
        """Store an edit, with any files that it needs from that folder or from the published product's."""
        sources = [each for each in (files, Catalogue(self.data).folders.get(self.id)) if each]
        for name in product.files:
            if not (self.folder / name).exists() and (
                source := next((each / name for each in sources if (each / name).exists()), None)
            ):
                _copy(source, self.folder / name)
        history = self._history()
        write_toml(
            self._edits / f"{int(history[-1].stem) + 1 if history else 1:06}.toml",
            _with(product, id=self.id),
            brief=True,
        )
        for old in history[:-UNDOS]:
            old.unlink()

    def keep_import(self, product: Product, files: Path, imported: Product, taught: Path | None = None) -> None:
        """Store an edit with the product as its file alone gives it, and with any teach-in for the camera."""
        self.keep(product, files)
        extras = self._history()[-1].with_suffix("")
        write_toml(extras / IMPORTED, imported, brief=True)
        if taught:
            _copy(taught, extras / CameraFolder(self.data).teach_in(self.product()).name)

    def last_import(self) -> Product | None:
        """As its file gave it, before any edits."""
        path = self._waiting(IMPORTED) or self.folder / IMPORTED
        return read_toml(path, Product) if path.exists() else None

    def changed_steps(self) -> list[str]:
        """Those that would have to be learned anew. The product must have been published."""
        catalogue = Catalogue(self.data)
        return changed_steps(catalogue.load(self.id), catalogue.folders[self.id], self.product(), self.files_folder())

    def undo(self) -> None:
        if self.can_undo:
            shutil.rmtree((latest := self._history()[-1]).with_suffix(""), ignore_errors=True)
            latest.unlink()

    def discard(self) -> None:
        shutil.rmtree(self._edits, ignore_errors=True)
        if not (self.folder / DEFINITION).exists():
            shutil.rmtree(self.folder, ignore_errors=True)

    def publish(self) -> Product:
        """Freeze the draft as the next revision. If it is just as the published one, that is returned."""
        product, before = self.product(), None
        with suppress(UserError):
            before = self.published()
        for problem in missing_files(product, self.files_folder()):
            raise UserError(problem)
        if not (before and _unnumbered(before) == _unnumbered(product)):
            frozen = [int(path.stem) for path in self.folder.glob("revisions/*.toml") if path.stem.isdecimal()]
            product = next_revision(before, product, self.changed_steps() if before else [], max(frozen, default=0))
            for each in filter(None, [before, product]):
                if not (path := self.folder / "revisions" / f"{each.revision}.toml").exists():
                    write_toml(path, each, brief=True)
            write_toml(self.folder / DEFINITION, product, brief=True)
        for target in (self.folder / IMPORTED, CameraFolder(self.data).teach_in(product)):
            if waiting := self._waiting(target.name):
                _copy(waiting, target)
        self.discard()
        return Catalogue(self.data).load(self.id)

    def _waiting(self, name: str) -> Path | None:
        return max((each / name for each in self._edits.glob("[0-9]*") if (each / name).exists()), default=None)

    def _history(self) -> list[Path]:
        return sorted(self._edits.glob("[0-9]*.toml"))


def drafted_ids(data: Path) -> list[str]:
    return sorted({path.parents[1].name for path in data.glob(f"{SHELF}/*/draft/[0-9]*.toml")})


def next_revision(before: Product | None, product: Product, changed: list[str], last_frozen: int) -> Product:
    """With each step saying when it last changed. One from another table keeps its number if it can."""
    if not before:
        return _with(product, revision=max(product.revision, last_frozen + 1))
    revision = max(before.revision + 1, last_frozen + 1, product.revision)
    steps = [
        step.model_dump() | {"since": revision if step.id in changed else before.step[step.id].since}
        for step in product.steps
    ]
    same = not changed and before.step.keys() == product.step.keys()
    return _with(product, revision=revision, trained_as=before.training_revision if same else None, steps=steps)


def _copy(source: Path, target: Path) -> None:
    with replacing(target) as draft:
        shutil.copyfile(source, draft)


def _unnumbered(product: Product) -> object:
    return product.model_dump(exclude={"revision": True, "trained_as": True, "steps": {"__all__": {"since"}}})


def _with(product: Product, **changes: object) -> Product:
    return Product.model_validate(product.model_dump() | changes)
