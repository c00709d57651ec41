"""The papers' view of a build: states as bit masks, and traits as four bits."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from config.traits import Traits

TALL_CM = 174
SLEPT_WELL = 3


class TraitBits(NamedTuple):
    """In the order in which PPMN flips them. None is a value of its own: unknown, or neither gender."""

    male: bool | None
    tall: bool | None
    slept_well: bool | None
    glasses: bool | None

    @classmethod
    def of(cls, traits: Traits) -> "TraitBits":
        return cls(
            traits.gender == "male" if traits.gender in ("male", "female") else None,
            None if traits.height_cm is None else traits.height_cm >= TALL_CM,
            None if traits.sleep is None else traits.sleep >= SLEPT_WELL,
            traits.glasses,
        )

    def neighbours(self) -> list["TraitBits"]:
        """These traits with one flipped at a time. An unknown trait has no opposite."""
        return [self._replace(**{name: not bit}) for name, bit in self._asdict().items() if bit is not None]


class StepBits:
    """Gives each of one product's steps a bit, as it is first learned."""

    def __init__(self) -> None:
        self.bit: dict[str, int] = {}

    def add(self, steps: Iterable[str]) -> None:
        for step in steps:
            self.bit.setdefault(step, 1 << len(self.bit))

    def states(self, steps: Iterable[str]) -> list[int]:
        """The state before the first step and after each. Steps never learned share one unused bit."""
        unused = 1 << len(self.bit)
        return list(accumulate((self.bit.get(step, unused) for step in steps), or_, initial=0))


def last_states(states: Sequence[int], count: int, order: int) -> tuple[int, ...]:
    """The last `order` of the first `count` states, padded at the start with the bare base."""
    return (0,) * (order - count) + tuple(states[max(0, count - order) : count])
