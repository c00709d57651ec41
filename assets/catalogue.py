"""Finding products: the user's own, then the built-in ones."""

from contextlib import suppress
from pathlib import Path

from config.errors import UserError, one_of
from config.files import read_toml
from config.product import Product

BUILT_IN = Path(__file__).parent / "products"
DEFINITION = "product.toml"


class Catalogue:
    """A product is a folder, named by its id, with a definition and the parts' models."""

    def __init__(self, data: Path) -> None:
        self.default = (BUILT_IN / "default.txt").read_text(encoding="utf-8").strip()
        self.folders = {
            path.parent.name: path.parent
            for shelf in (BUILT_IN, data / "products")
            for path in sorted(shelf.glob(f"*/{DEFINITION}"))
        }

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
        parts = {"base": product.base} | {f"parts > {name}": part for name, part in product.parts.items()}
        for place, part in parts.items():
            if part.model and not (path.parent / part.model).is_file():
                raise UserError(
                    f"{path}: {place} > model: there is no file '{part.model}'. Put it in the same folder, "
                    "or remove the line to get a plain block."
                )
        return product
