"""The contract of whatever tells the table what is in the workpiece."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from config.product import Product, Side


class Sight(Enum):
    """What a slot shows when no part can be named in it."""

    EMPTY = "empty"
    UNKNOWN = "unknown"
    HIDDEN = "hidden"


@dataclass(frozen=True)
class Reading:
    """One look at the workpiece: the side that is up, if that is known, and a part's id or a sight by slot.

    `doubts` are the slots that have stayed unreadable for a while. `stock` counts the pieces on the pads, for the
    parts whose storage areas can be seen.
    """

    side: Side | None
    slots: Mapping[str, str | Sight]
    doubts: frozenset[str] = frozenset()
    stock: Mapping[str, int] = field(default_factory=dict)


class Detector(ABC):
    @abstractmethod
    def watch(self, product: Product) -> None:
        """Read this product's slots from now on."""

    @abstractmethod
    def read(self) -> Reading | None:
        """The latest reading, or None while the detector does not work. Never blocks."""

    @property
    @abstractmethod
    def problem(self) -> str | None:
        """While it does not work: the cause and the cure."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the device. May be called twice; nothing is read afterwards."""
