"""A workpiece that exists only in memory, and the mock detector that sees it."""

from collections import Counter
from collections.abc import Mapping

from config.errors import UserError, one_of
from config.product import Product, Side
from hardware.detector import Detector, Reading, Sight


class SimulatedTable:
    """What physically lies on the table. It allows any mistake, but nothing impossible."""

    def __init__(self, product: Product) -> None:
        self.product = product
        self.contents: dict[str, str] = {}
        self.side = Side.BACK
        self.held: list[str] = []

    @property
    def spare(self) -> Counter[str]:
        """How many pieces of each part lie in the storage areas."""
        return Counter(self.product.slots.values()) - Counter(self.contents.values()) - Counter(self.held)

    def copy(self) -> "SimulatedTable":
        copy = SimulatedTable(self.product)
        copy.contents, copy.side, copy.held = dict(self.contents), self.side, list(self.held)
        return copy

    def arrange(self, contents: Mapping[str, str], side: Side) -> None:
        self.contents, self.side, self.held = dict(contents), side, []

    def take(self, part: str) -> None:
        self._require_part(part)
        self.held.append(part)

    def put_back(self, part: str) -> None:
        if part not in self.held:
            raise UserError(f"no {part} is in the hand. Take one first.")
        self.held.remove(part)

    def place(self, part: str, slot: str) -> None:
        """From the hand if it holds one, and otherwise straight from its storage area."""
        self._require_part(part)
        self._reach(slot)
        if slot in self.contents:
            raise UserError(f"{slot} already holds a part. Remove that first.")
        self.contents[slot] = part
        if part in self.held:
            self.held.remove(part)

    def remove(self, slot: str) -> str:
        self._reach(slot)
        if slot not in self.contents:
            raise UserError(f"{slot} is empty. Name a slot that holds a part.")
        return self.contents.pop(slot)

    def flip(self) -> None:
        self.side = self.side.other

    def is_up(self, slot: str) -> bool:
        return self.product.step[slot].side is self.side

    def _require_part(self, part: str) -> None:
        if part not in self.product.parts:
            raise UserError(f"there is no part '{part}'. Use {one_of(self.product.parts)}.")

    def _reach(self, slot: str) -> None:
        if slot not in self.product.slots:
            raise UserError(f"there is no slot '{slot}'. Use {one_of(self.product.slots)}.")
        if not self.is_up(slot):
            raise UserError(f"{slot} is on the side that is down. Flip first.")


class MockDetector(Detector):
    """Sees the simulated table's upper side without error, for as long as it is plugged in."""

    def __init__(self, table: SimulatedTable) -> None:
        self.table = table
        self.plugged = True

    def watch(self, product: Product) -> None:
        self.table.product = product
        self.table.contents = {
            slot: part for slot, part in self.table.contents.items() if slot in product.slots and part in product.parts
        }

    def read(self) -> Reading | None:
        if not self.plugged:
            return None
        table = self.table
        slots = {
            slot: table.contents.get(slot, Sight.EMPTY) if table.is_up(slot) else Sight.HIDDEN
            for slot in table.product.slots
        }
        spare = table.spare
        return Reading(table.side, slots, stock={part: spare[part] for part in table.product.parts})

    @property
    def problem(self) -> str | None:
        return None if self.plugged else "The simulated camera is unplugged. Plug it in again."

    def close(self) -> None:
        self.plugged = False
