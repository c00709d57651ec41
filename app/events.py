"""What happens in a build, and what a build's events add up to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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

    `detail` is a mode, or the name of a level of help.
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


def summarise(events: Sequence[Event]) -> Summary:
    summary, counted_s = Summary(), 0.0
    spent_s: defaultdict[str, float] = defaultdict(float)
    standing: dict[str, Event] = {}
    for event in events:
        if event.kind in MOVES:
            summary.status = Status.OPEN
        if summary.status is Status.OPEN:
            summary.duration_s = max(summary.duration_s, event.end_s or 0)
        match event:
            case Event(kind=Kind.FINISHED | Kind.ABANDONED):
                summary.status = Status(event.kind)
            case Event(kind=Kind.PLACED, label=Label.MISTAKE):
                summary.wrong.append(event)
            case Event(kind=Kind.DISPUTED, step=step):
                overruled = [each for each in summary.wrong if each.step == step][-1:]
                summary.wrong = [each for each in summary.wrong if not (overruled and each is overruled[0])]
            case Event(kind=Kind.REMOVED, step=str(step)):
                placed = standing.pop(step, None)
                if placed and placed.witness is Witness.HAND:
                    # It may never have been in, so it loses its place in the order.
                    counted_s -= spent_s.pop(step)
            case Event(kind=Kind.PLACED, step=str(step)) if event.label is Label.CORRECT or event.witness is None:
                standing[step] = event
                spent_s[step] += summary.duration_s - counted_s
                counted_s = summary.duration_s
    summary.step_s = {step: time_s for step, time_s in spent_s.items() if step in standing}
    summary.by_hand = any(event.part and event.witness is Witness.HAND for event in standing.values())
    as_suggested = {event.step: event.step == suggested for event, suggested in against_suggestion(events)}
    shown = {event.step for event in events if event.kind is Kind.SHOWN}
    summary.foreseen = [
        step
        for step, event in standing.items()
        if (as_suggested.get(step) and step in shown) or (event.part and event.witness is Witness.HAND)
    ]
    return summary


def against_suggestion(events: Sequence[Event]) -> Iterator[tuple[Event, str | None]]:
    """Each correct step, with the table's own suggestion for it.

    That is the first after the last correct step: later ones only follow the person, who asked for another,
    turned the workpiece over or reached for a slot.
    """
    suggested, settled = None, False
    for event in events:
        if event.kind is Kind.PLACED and event.label is Label.CORRECT:
            yield event, suggested
            settled = False
        elif event.kind is Kind.SUGGESTED and not settled:
            suggested, settled = event.step, True
        elif event.kind is Kind.REMOVED and event.witness is Witness.UNDO:
            settled = False
