"""What a product is made of, and the rules for putting it together."""

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from config.errors import UserError, one_of
from config.files import Strict
from config.geometry import UNTURNED, UP, Vector, turned_size
from config.preferences import Language

MOST_STEPS, LARGEST_MM = 1000, 2000
LONGEST_NAME = 200
STANDARD = "standard"

Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Length = Annotated[float, Field(gt=0, le=LARGEST_MM)]
Offset = Annotated[float, Field(ge=-LARGEST_MM, le=LARGEST_MM)]
Revision = Annotated[int, Field(ge=1, le=1_000_000)]


def _in_the_folder(name: str) -> str:
    if name.startswith(".") or any(letter in name for letter in "/\\:"):
        raise ValueError(f"'{name}' is not a plain file name. Put the file in the product's own folder.")
    return name


FileName = Annotated[Name, AfterValidator(_in_the_folder)]


class Side(StrEnum):
    """A side of the workpiece. A build starts with the back up."""

    BACK = "back"
    FRONT = "front"

    @property
    def other(self) -> "Side":
        return Side.FRONT if self is Side.BACK else Side.BACK


class Part(Strict):
    """A kind of part; its pieces are interchangeable. Without a model it is a block, with any photos on its faces."""

    name: Name
    size_mm: tuple[Length, Length, Length] = (30, 30, 8)
    colour: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")] = "#b8c2cc"
    model: FileName | None = None
    photo: FileName | None = None
    underside: FileName | None = None
    key_point: Name | None = None
    reason: Name | None = None

    @property
    def files(self) -> list[str]:
        return [name for name in (self.model, self.photo, self.underside) if name]


class Step(Strict):
    """One thing to do. A step with a part fills the slot of the same id; one without is confirmed by hand.

    `way` points to where the part comes from. The camera leaves a step that is `by_hand` to the trainee's word.
    `since` is the revision in which the step last changed.
    """

    id: Name
    name: Name
    part: Name | None = None
    side: Side = Side.BACK
    at_mm: tuple[Offset, Offset, Offset] = (0, 0, 0)
    turn_deg: Vector = UNTURNED
    way: Vector = UP
    quantity: Annotated[int, Field(ge=1, le=999)] = 1
    by_hand: bool = False
    after: tuple[Name, ...] = ()
    instruction: Name | None = None
    key_point: Name | None = None
    reason: Name | None = None
    media: FileName | None = None
    since: Revision = 1


class Product(Strict):
    """A `schematic` one has made-up positions. `trained_as` is an earlier revision that is built the same way."""

    format: Literal[1]
    id: Name
    name: Name
    revision: Revision
    trained_as: Revision | None = None
    schematic: bool = False
    base: Part
    parts: dict[Name, Part] = Field(default_factory=dict)
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=MOST_STEPS)]
    variants: dict[Name, dict[Name, Name]] = Field(default_factory=dict)
    variant: Name = STANDARD
    storage: dict[str, tuple[float, float]] = Field(default_factory=dict)
    text: dict[Language, dict[Name, Name]] = Field(default_factory=dict)

    @property
    def training_revision(self) -> int:
        """The one that people qualify for."""
        return self.trained_as or self.revision

    @property
    def files(self) -> set[str]:
        parts = self.base, *self.parts.values()
        return {name for part in parts for name in part.files} | {step.media for step in self.steps if step.media}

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

    def rules_among(self, steps: Collection[str]) -> dict[str, list[str]]:
        """What each of these comes after, if the other steps are left out and their rules passed on."""
        rules: dict[str, list[str]] = {}
        for step in self.legal_order:
            after = (each for one in self.step[step].after for each in ([one] if one in steps else rules[one]))
            rules[step] = list(dict.fromkeys(after))
        return {step: rules[step] for step in self.step if step in steps}

    def state(self, done: Collection[str]) -> int:
        """One bit for each step; the first step listed has the highest."""
        return sum(1 << bit for bit, step in enumerate(reversed(self.steps)) if step.id in done)

    def open_after(self, done: Iterable[str]) -> list[str]:
        """The steps that the rules allow once `done` are."""
        past = set(done)
        return [step.id for step in self.steps if step.id not in past and past.issuperset(step.after)]

    def size_in(self, slot: str, part: str | None = None) -> Vector:
        """Of a part, by default the right one, turned as it sits in a slot."""
        return turned_size(self.parts[part or self.slots[slot]].size_mm, self.step[slot].turn_deg)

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
        if problems := list(self._broken_references()):
            raise ValueError("\n".join(problems))
        try:
            _ = self.legal_order
        except CycleError as error:
            circle = " before ".join(error.args[1])
            raise ValueError(f"steps > after: the rules go in a circle ({circle}). Remove one.") from None
        return self

    def _broken_references(self) -> Iterator[str]:
        for number, step in enumerate(self.steps, 1):
            if self.step[step.id] is not step:
                yield f"steps no. {number} > id: '{step.id}' is used twice. Give each its own id."
            if not any(step.way):
                yield f"steps no. {number} > way: it points nowhere. From above is [0, 0, 1]."
            yield from _unknown([step.part] if step.part else [], self.parts, "part", f"steps no. {number} > part")
            yield from _unknown(step.after, self.step, "step", f"steps no. {number} > after")
        for name, parts in self.variants.items():
            yield from _unknown(parts, self.slots, "slot", f"variants > {name}")
            yield from _unknown(parts.values(), self.parts, "part", f"variants > {name}")


def _unknown(names: Iterable[str], known: Collection[str], kind: str, place: str) -> Iterator[str]:
    for name in names:
        if name not in known:
            yield f"{place}: there is no {kind} '{name}'. {f'Use {one_of(known)}' if known else 'Define it first'}."
