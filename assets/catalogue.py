"""Finding products: the user's own, then the built-in ones."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from config.errors import UserError, one_of
from config.files import read_toml
from config.folders import Realm, data_folder, usual_realm
from config.product import Product

BUILT_IN = Path(__file__).parent / "products"
SHELF, DEFINITION = "products", "product.toml"


class Catalogue:
    """A product is a folder, named by its id, with a definition and its models and pictures.

    The demonstration's usual folder also has the real table's products.
    """

    def __init__(self, data: Path) -> None:
        self.default = (BUILT_IN / "default.txt").read_text(encoding="utf-8").strip()
        shared = [data_folder(Realm.REAL)] * (usual_realm(data) is Realm.SIMULATED)
        self._shelves = [BUILT_IN, *(each / SHELF for each in [*shared, data])]
        self.rescan()

    def rescan(self) -> None:
        found = (path.parent for shelf in self._shelves for path in sorted(shelf.glob(f"[!.]*/{DEFINITION}")))
        self.folders = {folder.name: folder for folder in found}

    def unknown(self, product_id: str) -> UserError:
        return UserError(f"there is no product '{product_id}'. Choose {one_of(self.folders)}.")

    def load_all(self) -> dict[str, Product]:
        """Those that can be read."""
        products = {}
        for product_id in self.folders:
            with suppress(UserError):
                products[product_id] = self.load(product_id)
        return products

    def load(self, product_id: str) -> Product:
        if product_id not in self.folders:
            raise self.unknown(product_id)
        path = self.folders[product_id] / DEFINITION
        product = read_toml(path, Product)
        if product.id != product_id:
            raise UserError(f"{path}: id: '{product.id}' is not the folder's name. Make the two the same.")
        for problem in missing_files(product, path.parent):
            raise UserError(f"{path}: {problem}")
        return product


def missing_files(product: Product, folder: Path) -> Iterator[str]:
    things = {"base": product.base} | {f"parts > {name}": part for name, part in product.parts.items()}
    named = [
        (f"{place} > {key}", getattr(part, key))
        for place, part in things.items()
        for key in ("model", "photo", "underside")
    ]
    for place, name in [
        *named,
        *((f"steps no. {number} > media", step.media) for number, step in enumerate(product.steps, 1)),
    ]:
        if name and not (folder / name).is_file():
            yield f"{place}: there is no file '{name}'. Put it in the same folder, or remove the line."
