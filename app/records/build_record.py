"""What is known of a build beside its events: whose it is, and how it came out."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from app.attempts import Practice, practice_of
from app.events import Event, Status, Summary
from app.records.people import Visit
from config.product import Product
from config.traits import Traits

SIMULATED_MARK = "simulated-"


@dataclass(frozen=True)
class BuildRecord:
    """What stays the same throughout a build. `run` and `worker` are its names in exported files."""

    id: str
    product: str
    person_id: str
    traits: Traits
    run: str
    worker: str
    definition: Product | None = None
    guided: bool = False
    time: float = field(default_factory=time.time)
    tests_needed: int = 0
    experienced: bool = False
    order: str | None = None

    @property
    def facts(self) -> dict[str, Any]:
        assert self.definition
        return {
            "build": self.id,
            "product": self.product,
            "revision": self.definition.revision,
            "variant": self.definition.variant,
            "order": self.order,
        }

    def practice(self, events: Sequence[Event], summary: Summary) -> Practice:
        assert self.definition
        return practice_of(events, summary, time=self.time, product=self.definition, tests_needed=self.tests_needed)

    def outcome(self, summary: Summary) -> "Outcome":
        followed, complete = frozenset(summary.foreseen if self.guided else ()), summary.status is not Status.ABANDONED
        return Outcome(
            self.product,
            self.person_id,
            self.traits,
            tuple(summary.step_s),
            followed,
            summary.mistakes,
            complete,
            self.experienced,
        )


class Ordered(NamedTuple):
    """What the plant has asked for."""

    id: str | None
    product: Product


class Outcome(NamedTuple):
    """A build that is over. `followed` are the steps that were done as the table suggested."""

    product: str
    person_id: str
    traits: Traits
    steps: tuple[str, ...]
    followed: frozenset[str]
    mistakes: int
    complete: bool
    experienced: bool = False


@dataclass(frozen=True)
class Interrupted:
    record: BuildRecord
    product: Product
    visit: Visit
    events: list[Event]


def new_id() -> str:
    """Unique anywhere. The leading milliseconds keep new rows together in the indexes."""
    return f"{time.time_ns() // 1_000_000:012x}{secrets.token_hex(10)}"
