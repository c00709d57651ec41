"""What a build shows about the trainee, step by step."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from app.events import Event, Help, Kind, Label, Mode, Status, Summary, Witness
from config.product import Product


class Trouble(StrEnum):
    NONE = "none"
    HESITATED = "hesitated"
    ASKED = "asked"
    MISTAKE = "mistake"


class Attempt(NamedTuple):
    """`help` is the most that was shown for the step. There is no time if the camera failed during it."""

    help: Help
    trouble: Trouble
    seen: bool
    time_s: float | None


class Practice(NamedTuple):
    """One build, for judging mastery. It is `checked` if the camera saw all of it.

    `tests_needed` is the rule for qualifying that was in force when it began. `since` has the steps that
    have changed since the product's first revision, each with the revision of its last change.
    """

    time: float
    revision: int
    mode: Mode
    clean: bool
    checked: bool
    duration_s: float
    attempts: dict[str, Attempt]
    tests_needed: int
    since: dict[str, int]


def practice_of(
    events: Sequence[Event], summary: Summary, *, time: float, product: Product, tests_needed: int
) -> Practice:
    """It is `clean` if it was finished without a mistake, in the mode that it began in."""
    modes = [Mode(event.detail) for event in events if event.kind is Kind.MODE and event.detail] or [Mode.GUIDED]
    clean = summary.status is Status.FINISHED and not summary.mistakes and len(modes) == 1
    checked = not summary.by_hand and not any(event.kind in (Kind.DETECTOR_LOST, Kind.RESUMED) for event in events)
    attempts = _attempts(events, summary)
    return Practice(
        time,
        product.training_revision,
        modes[0],
        clean,
        checked,
        summary.duration_s,
        attempts,
        tests_needed,
        changed_steps(product),
    )


def changed_steps(product: Product) -> dict[str, int]:
    return {step.id: step.since for step in product.steps if step.since > 1}


def _attempts(events: Sequence[Event], summary: Summary) -> dict[str, Attempt]:
    shown: defaultdict[str, Help] = defaultdict(lambda: Help.NONE)
    troubles: defaultdict[str, list[Trouble]] = defaultdict(list)
    seen, disturbed, lost, fault = dict[str, bool](), set[str](), False, False
    for event in events:
        if event.kind in (Kind.DETECTOR_LOST, Kind.DETECTOR_BACK, Kind.ASKED, Kind.RESUMED):
            lost, fault = (event.kind is Kind.DETECTOR_LOST or (lost and event.kind is not Kind.DETECTOR_BACK)), True
        match event:
            case Event(kind=Kind.SHOWN, step=str(step), detail=str(level)):
                shown[step] = max(shown[step], Help[level])
            case Event(kind=Kind.PLACED, step=str(step), label=Label.MISTAKE):
                troubles[step].append(Trouble.MISTAKE)
            case Event(kind=Kind.DISPUTED, step=str(step)) if Trouble.MISTAKE in troubles[step]:
                troubles[step].remove(Trouble.MISTAKE)
            # Someone who waits or asks while the camera is failing may only be wondering about the camera.
            case Event(kind=Kind.HELP_ASKED | Kind.STALLED, step=str(step)) if not fault:
                troubles[step].append(Trouble.ASKED if event.kind is Kind.HELP_ASKED else Trouble.HESITATED)
            case Event(kind=Kind.PLACED, step=str(step), label=Label.CORRECT):
                seen[step] = event.witness is Witness.CAMERA
                disturbed |= {step} if fault else set()
                fault = lost
    return {
        step: Attempt(
            shown[step],
            max(troubles[step], key=list(Trouble).index, default=Trouble.NONE),
            seen.get(step, False),
            None if step in disturbed else summary.step_s.get(step) or None,
        )
        for step in dict.fromkeys([*summary.step_s, *(step for step, its in troubles.items() if its)])
    }
