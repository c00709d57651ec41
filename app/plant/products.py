"""Published products. If two tables publish at once, the later to reach the server becomes the next revision."""

import hashlib
import io
import tomllib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection, delete, insert, select

from app.authoring.changes import changed_steps
from app.authoring.shelf import Draft, next_revision
from app.plant.cargo import Cargo, LocalChange, Row, rows_of
from app.plant.server import take_stamps
from app.records.schema import revisions
from assets.catalogue import DEFINITION, SHELF, Catalogue
from config.errors import UserError
from config.files import replacing, write_toml
from config.product import Product

FACTS = revisions.c.digest, revisions.c.product, revisions.c.revision, revisions.c.stamp


class Products(Cargo):
    """Here, the table lists the revisions that the server has, without their bundles."""

    table = revisions

    def unsent(self, local: Connection) -> list[Row]:
        known, catalogue = set(local.scalars(select(revisions.c.digest))), None
        for path in sorted(self.round.data.glob(f"{SHELF}/[!.]*/{DEFINITION}")):
            if (digest := _digest(text := path.read_bytes())) not in known:
                catalogue = catalogue or Catalogue(self.round.data).load_all()
                if product := catalogue.get(path.parent.name):
                    return [
                        {
                            "digest": digest,
                            "bundle": _pack(text, product, path.parent),
                            "product": product,
                            "folder": path.parent,
                        }
                    ]
        return []

    def send(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        (own,) = rows
        product, folder = own["product"], own["folder"]
        there = rows_of(server, select(*FACTS).where(revisions.c.product == product.id).order_by(revisions.c.revision))
        if not any(each["digest"] == own["digest"] for each in there):
            if there and there[-1]["revision"] >= product.revision:
                before, _, _ = self._unpack(_bundle(server, there[-1]["digest"]))
                after = next_revision(before, product, changed_steps(before, folder, product, folder), 0)
                return lambda _: self._renumber(after, folder)
            row = {
                "digest": own["digest"],
                "product": product.id,
                "revision": product.revision,
                "stamp": next(take_stamps(server, 1)),
            }
            server.execute(insert(revisions), row | {"bundle": own["bundle"]})
        return self._noting(rows_of(server, select(*FACTS).where(revisions.c.digest == own["digest"])))

    def receive(self, rows: list[Row], local: Connection, server: Connection) -> LocalChange:
        known = set(local.scalars(select(revisions.c.digest))) | {row["digest"] for row in rows}
        for row in rows:
            product, text, current = self._unpack(row["bundle"])
            # One that was published here and not sent yet stays, and so does a later one.
            if not current.exists() or (
                _digest(own := current.read_bytes()) in known and _definition(own).revision < product.revision
            ):
                _write(current, text)
                self.round.products.add(product.id)
        return self._noting([row | {"bundle": None} for row in rows])

    def _unpack(self, packed: bytes) -> tuple[Product, bytes, Path]:
        """Into the product's folder, as an old revision. Also returns its text, and where the current one's is."""
        with ZipFile(io.BytesIO(packed)) as bundle:
            product = _definition(text := bundle.read(DEFINITION))
            folder = Draft(self.round.data, product.id).folder
            for name in product.files:
                _write(folder / name, bundle.read(name))
        _write(folder / "revisions" / f"{product.revision}.toml", text)
        return product, text, folder / DEFINITION

    def _renumber(self, product: Product, folder: Path) -> None:
        for path in (folder / "revisions" / f"{product.revision}.toml", folder / DEFINITION):
            write_toml(path, product, brief=True)
        self.round.products.add(product.id)

    @staticmethod
    def _noting(rows: list[Row]) -> LocalChange:
        def note(local: Connection) -> None:
            local.execute(delete(revisions).where(revisions.c.digest.in_([row["digest"] for row in rows])))
            local.execute(insert(revisions), rows)

        return note


def _digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()


def _bundle(server: Connection, digest: str) -> bytes:
    return bytes(server.execute(select(revisions.c.bundle).where(revisions.c.digest == digest)).scalar_one())


def _definition(text: bytes) -> Product:
    try:
        return Product.model_validate(tomllib.loads(text.decode("utf-8-sig")))
    except ValueError:
        raise UserError("The plant has a product from a newer Tablecoach. Upgrade this one.") from None


def _pack(text: bytes, product: Product, folder: Path) -> bytes:
    with ZipFile(bundle := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        archive.writestr(DEFINITION, text)
        for name in sorted(product.files):
            archive.write(folder / name, name)
    return bundle.getvalue()


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)
