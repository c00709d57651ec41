"""What a product is made of, and the rules for putting it together."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from config.errors import UserError, one_of
from config.files import Strict
from config.preferences import Language

MOST_STEPS = 1000
LONGEST_NAME = 200
STANDARD = "standard"

Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Length = Annotated[float, Field(gt=0, le=1000)]
Offset = Annotated[float, Field(ge=-1000, le=1000)]


class Side(StrEnum):
    """A side of the workpiece. A build starts with the back up."""

    BACK = "back"
    FRONT = "front"

    @property
    def other(self) -> "Side":
        return Side.FRONT if self is Side.BACK else Side.BACK


class Part(Strict):
    """A kind of part; its pieces are interchangeable. Without a model it is drawn as a plain block."""

    name: Name
    size_mm: tuple[Length, Length, Length] = (30, 30, 8)
    colour: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")] = "#b8c2cc"
    model: Name | None = None
    key_point: Name | None = None
    reason: Name | None = None


class Step(Strict):
    """One thing to do. A step with a part fills the slot of the same id; one without is confirmed by hand."""

    id: Name
    name: Name
    part: Name | None = None
    side: Side = Side.BACK
    at_mm: tuple[Offset, Offset, Offset] = (0, 0, 0)
    after: tuple[Name, ...] = ()
    instruction: Name | None = None
    key_point: Name | None = None
    reason: Name | None = None


class Product(Strict):
    format: Literal[1]
    id: Name
    name: Name
    revision: Annotated[int, Field(ge=1, le=1_000_000)]
    base: Part
    parts: dict[Name, Part] = Field(default_factory=dict)
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=MOST_STEPS)]
    variants: dict[Name, dict[Name, Name]] = Field(default_factory=dict)
    variant: Name = STANDARD
    text: dict[Language, dict[Name, Name]] = Field(default_factory=dict)

    @cached_property
    def step(self) -> dict[str, Step]:
        """Every step by its id, in the product's own order."""
        return {step.id: step for step in self.steps}

    @cached_property
    def slots(self) -> dict[str, str]:
        """The right part for each slot."""
        return {step.id: step.part for step in self.steps if step.part}

    @cached_property
    def legal_order(self) -> tuple[str, ...]:
        """The steps, each after those it depends on."""
        return tuple(TopologicalSorter({step.id: step.after for step in self.steps}).static_order())

    @cached_property
    def prerequisites(self) -> dict[str, frozenset[str]]:
        """For each step, all that must come before it, directly or not."""
        found: dict[str, frozenset[str]] = {}
        for step in self.legal_order:
            after = self.step[step].after
            found[step] = frozenset(after).union(*(found[earlier] for earlier in after))
        return found

    def state(self, done: Collection[str]) -> int:
        """One bit for each step; the first step listed has the highest."""
        return sum(1 << bit for bit, step in enumerate(reversed(self.steps)) if step.id in done)

    def open_after(self, done: Iterable[str]) -> list[str]:
        """The steps that the rules allow once `done` are."""
        past = set(done)
        return [step.id for step in self.steps if step.id not in past and past.issuperset(step.after)]

    def fits(self, part: str, slot: str) -> bool:
        """Whether a part is near enough in size to end up in a slot, rightly or not."""
        room, size = self.parts[self.slots[slot]].size_mm, self.parts[part].size_mm
        return all(needs <= 1.25 * has and has <= 2 * needs for needs, has in zip(size[:2], room[:2], strict=True))

    def with_variant(self, variant: str) -> "Product":
        if variant == self.variant:
            return self
        if variant not in self.variants:
            known = one_of([self.variant, *self.variants])
            raise UserError(f"{self.id} has no variant '{variant}'. Choose {known}.")
        parts = self.variants[variant]
        steps = [step.model_dump() | {"part": parts.get(step.id, step.part)} for step in self.steps]
        changes = {"steps": steps, "variant": variant, "variants": {}}
        return Product.model_validate(self.model_dump() | changes)

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        for number, step in enumerate(self.steps, 1):
            if self.step[step.id] is not step:
                raise ValueError(f"steps no. {number} > id: '{step.id}' is used twice. Give each its own id.")
            _require([step.part] if step.part else [], self.parts, "part", f"steps no. {number} > part")
            _require(step.after, self.step, "step", f"steps no. {number} > after")
        for name, parts in self.variants.items():
            _require(parts, self.slots, "slot", f"variants > {name}")
            _require(parts.values(), self.parts, "part", f"variants > {name}")
        try:
            _ = self.legal_order
        except CycleError as error:
            circle = " before ".join(error.args[1])
            raise ValueError(f"steps > after: the rules go in a circle ({circle}). Remove one.") from None
        return self


def _require(names: Iterable[str], known: Collection[str], kind: str, place: str) -> None:
    for name in names:
        if name not in known:
            cure = f"Use {one_of(known)}" if known else "Define it first"
            raise ValueError(f"{place}: there is no {kind} '{name}'. {cure}.")
