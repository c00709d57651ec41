"""Working out which part is in the trainee's hand, from what is neither on its pad nor in the workpiece."""

from collections import Counter
from collections.abc import Mapping

from config.product import Product


class Hands:
    """Only a piece that has just gone counts, so one that lies elsewhere all day is not taken to be held."""

    def __init__(self, product: Product) -> None:
        self._pieces = Counter(product.slots.values())
        self._missing: dict[str, int] = {}
        self.holding: str | None = None

    def update(self, stock: Mapping[str, int], contents: Mapping[str, str]) -> bool:
        """True if a part has just been taken."""
        mounted, taken = Counter(contents.values()), False
        for part, count in stock.items():
            missing = max(0, self._pieces[part] - count - mounted[part])
            before, self._missing[part] = self._missing.get(part, missing), missing
            if missing > before:
                self.holding, taken = part, True
            elif missing < before and self.holding == part:
                self.holding = None
        return taken
