"""What happens in a build, and what a build's events add up to."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

from config.product import Side


class Kind(StrEnum):
    STARTED = "started"
    PLACED = "placed"
    REMOVED = "removed"
    TURNED = "turned"
    MODE = "mode"
    SHOWN = "shown"
    HELP_ASKED = "help_asked"
    STALLED = "stalled"
    TAKEN = "taken"
    ASKED = "asked"
    DENIED = "denied"
    DISPUTED = "disputed"
    SUGGESTED = "suggested"
    REPEATED = "repeated"
    REVIEWED = "reviewed"
    DETECTOR_LOST = "detector_lost"
    DETECTOR_BACK = "detector_back"
    RESUMED = "resumed"
    FINISHED = "finished"
    ABANDONED = "abandoned"


class Mode(StrEnum):
    LEARN = "learn"
    PRACTISE = "practise"
    TEST = "test"
    ASSIST = "assist"
    FREE = "free"
    GUIDED = "guided"  # Full help that never fades, for scripts and replays.

    @property
    def is_unaided(self) -> bool:
        return self in (Mode.TEST, Mode.FREE)


class Help(IntEnum):
    """A hint is nothing until the person hesitates."""

    NONE = 0
    HINT = 1
    CONCISE = 2
    DETAILED = 3


class Witness(StrEnum):
    """How the table knows that a part went in or came out."""

    CAMERA = "camera"
    HAND = "hand"
    UNDO = "undo"


class Label(StrEnum):
    CORRECT = "correct"
    MISTAKE = "mistake"
    CORRECTION = "correction"


class Event(NamedTuple):
    """`side` is the one that is up afterwards. Times are seconds of work since the build began.

    `detail` is a mode, the name of a level of help, or in a stored start the id of the plant's order.
    """

    kind: Kind
    step: str | None = None
    part: str | None = None
    side: Side | None = None
    witness: Witness | None = None
    label: Label | None = None
    start_s: float | None = None
    end_s: float | None = None
    detail: str | None = None


MOVES = (Kind.PLACED, Kind.REMOVED)


class Status(StrEnum):
    OPEN = "open"
    FINISHED = "finished"
    ABANDONED = "abandoned"
    IMPORTED = "imported"


@dataclass
class Summary:
    """`step_s` has the steps that stand done, in the order they were first done, each with all the time that led to it.

    `foreseen` are those of them that the table showed of its own accord, before the person moved, or that were
    confirmed by hand, and so in the table's order.
    """

    status: Status = Status.OPEN
    duration_s: float = 0
    wrong: list[Event] = field(default_factory=list)
    by_hand: bool = False
    step_s: dict[str, float] = field(default_factory=dict)
    foreseen: list[str] = field(default_factory=list)

    @property
    def mistakes(self) -> int:
        return len(self.wrong)


class RunningTotal:
    """Adds up a build's events as they come, so that a long build costs no more for each than a short one."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._status, self._duration_s, self._counted_s = Status.OPEN, 0.0, 0.0
        self._wrong: list[Event] = []
        self._spent_s: defaultdict[str, float] = defaultdict(float)
        self._standing: dict[str, Event] = {}
        self._shown: set[str | None] = set()
        self._suggested: str | None = None
        self._settled = False
        # Each correct step, with the table's own suggestion for it.
        self.against_suggestion: list[tuple[Event, str | None]] = []
        self._as_suggested: dict[str | None, bool] = {}
        self.add(events)

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.kind in MOVES:
                self._status = Status.OPEN
            if self._status is Status.OPEN:
                self._duration_s = max(self._duration_s, event.end_s or 0)
            self._count(event)
            self._follow_suggestions(event)

    @property
    def summary(self) -> Summary:
        by_hand = {step for step, event in self._standing.items() if event.part and event.witness is Witness.HAND}
        return Summary(
            self._status,
            self._duration_s,
            list(self._wrong),
            bool(by_hand),
            {step: time_s for step, time_s in self._spent_s.items() if step in self._standing},
            [
                step
                for step in self._standing
                if (self._as_suggested.get(step) and step in self._shown) or step in by_hand
            ],
        )

    def _count(self, event: Event) -> None:
        match event:
            case Event(kind=Kind.FINISHED | Kind.ABANDONED):
                self._status = Status(event.kind)
            case Event(kind=Kind.PLACED, label=Label.MISTAKE):
                self._wrong.append(event)
            case Event(kind=Kind.DISPUTED, step=step):
                if there := [place for place, each in enumerate(self._wrong) if each.step == step]:
                    del self._wrong[there[-1]]
            case Event(kind=Kind.REMOVED, step=str(step)):
                placed = self._standing.pop(step, None)
                if placed and placed.witness is Witness.HAND:
                    # It may never have been in, so it loses its place in the order.
                    self._counted_s -= self._spent_s.pop(step)
            case Event(kind=Kind.PLACED, step=str(step)) if event.label is Label.CORRECT or event.witness is None:
                self._standing[step] = event
                self._spent_s[step] += self._duration_s - self._counted_s
                self._counted_s = self._duration_s

    def _follow_suggestions(self, event: Event) -> None:
        """The table's own is the first after the last correct step.

        Later ones only follow the person, who asked for another, turned the workpiece over or reached for a slot.
        """
        if event.kind is Kind.PLACED and event.label is Label.CORRECT:
            self.against_suggestion.append((event, self._suggested))
            self._as_suggested[event.step], self._settled = event.step == self._suggested, False
        elif event.kind is Kind.SUGGESTED and not self._settled:
            self._suggested, self._settled = event.step, True
        elif event.kind is Kind.REMOVED and event.witness is Witness.UNDO:
            self._settled = False
        elif event.kind is Kind.SHOWN:
            self._shown.add(event.step)


def summarise(events: Iterable[Event]) -> Summary:
    return RunningTotal(events).summary
