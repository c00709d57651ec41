"""Whole builds without a window: a simulated class, or recorded builds played again."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from app.events import Event, Kind, Label, RunningTotal, Status
from app.records.importing import person_id_of
from app.records.people import Visit
from app.records.recordings import Recording
from app.simulation.actions import Clear, Flip, Place, Remove, Tap, perform
from app.simulation.trainees import Trainee
from app.station import Station
from app.training.guidance import Advice, Button
from config.errors import UserError, one_of
from config.product import Part, Product, Step

MOST_ACTIONS_A_STEP = 60


class SimulatedClock:
    """Time passes only when a simulated person takes some."""

    def __init__(self) -> None:
        self.now_s = 0.0

    def __call__(self) -> float:
        return self.now_s


@dataclass
class Tally:
    """`steps` are those done right, and `foreseen` those of them that were the suggestion at the time."""

    builds: int = 0
    finished: int = 0
    qualified: int = 0
    steps: int = 0
    mistakes: int = 0
    foreseen: int = 0
    skipped_rows: int = 0

    def add(self, events: Sequence[Event]) -> None:
        total = RunningTotal(events)
        summary = total.summary
        self.builds += 1
        self.finished += summary.status is Status.FINISHED
        self.mistakes += summary.mistakes
        for event, suggested in total.against_suggestion:
            self.steps += 1
            self.foreseen += event.step == suggested


def build_once(station: Station, clock: SimulatedClock, trainee: Trainee) -> None:
    for _ in range(MOST_ACTIONS_A_STEP * len(station.session.product.steps)):
        action = trainee.act(station.session.guidance, station.simulated_table)
        clock.now_s += trainee.time_taken_s(action)
        if perform(station, action).advice is Advice.DONE:
            return
    raise UserError(
        f"A simulated trainee is stuck at: {station.session.guidance.sentence} The camera may misread that step."
    )


def train_class(station: Station, clock: SimulatedClock, tally: Tally, *, builds: int, seed: int) -> Iterator[None]:
    """Trainees come one after another, and each builds until qualified. Yields after every build."""
    rng, trainee = random.Random(seed), None
    numbers = count(len(station.people.names()) + 1)
    for _ in range(builds):
        if not trainee or station.session.qualification.holds:
            trainee = Trainee.drawn(rng)
            station.sign_in(replace(station.people.named(f"Simulated trainee {next(numbers)}"), traits=trainee.traits))
        build_once(station, clock, trainee)
        tally.add(station.session.events)
        tally.qualified += station.session.qualification.holds
        yield
    perform(station, Clear())


def replay(station: Station, clock: SimulatedClock, tally: Tally, recordings: Sequence[Recording]) -> Iterator[None]:
    """Guide each recorded build in turn, learning as the table would. Yields after every build."""
    products = _products_of(station, recordings)
    for recording in recordings:
        perform(station, Clear(products[recording.product]))
        station.sign_in(Visit(person_id_of(recording), traits=recording.traits, sees_guidance=False))
        perform(station, Tap(Button.START))
        began_s = clock.now_s
        for at, event in enumerate(recording.events):
            clock.now_s = max(clock.now_s, began_s + (event.end_s or 0))
            tally.skipped_rows += not _act_out(station, event, recording.events[at + 1 :])
        tally.add(station.session.events)
        yield
    perform(station, Clear())


def _act_out(station: Station, event: Event, later: Sequence[Event]) -> bool:
    """Do what one row says, unless it cannot be done: the part is in or out already, or the build is over."""
    table, session = station.simulated_table, station.session
    step, attach = table.product.step[event.step or ""], event.kind is Kind.PLACED
    if not session.guidance.running or attach == (step.id in table.contents):
        return False
    if not table.is_up(step.id):
        perform(station, Flip())
    if step.part is None:
        return attach and session.confirm(step.id)
    if not attach:
        perform(station, Remove(step.id))
        return True
    # Files do not say which part went in. A mistake that had to come out again is played as a wrong one.
    following = next((each for each in later if each.step == step.id), None)
    undone = event.label is Label.MISTAKE and following and following.label is Label.CORRECTION
    wrong = next((part for part in table.product.parts if part != step.part), step.part)
    perform(station, Place(wrong if undone else step.part, step.id))
    return True


def _products_of(station: Station, recordings: Sequence[Recording]) -> dict[str, Product]:
    steps_of: defaultdict[str, set[str]] = defaultdict(set)
    for recording in recordings:
        steps_of[recording.product].update(event.step for event in recording.events if event.step)
    products = {}
    for name in steps_of:
        steps = sorted(steps_of[name])
        if name not in station.catalogue.folders:
            products[name] = _draft(name, steps)
            continue
        products[name] = product = station.catalogue.load(name)
        if stray := next((step for step in steps if step not in product.step), None):
            raise UserError(
                f"the installed product {name} has no step '{stray}'. "
                f"Use {one_of(product.step)}, or give the product another name."
            )
    return products


def _draft(name: str, steps: Sequence[str]) -> Product:
    """A plain product: one part for each step and no rules. Its order is the alphabet's, which foretells nothing."""
    words = {step: step.replace("_", " ") for step in steps}
    return Product(
        format=1,
        id=name,
        name=name.replace("_", " "),
        revision=1,
        base=Part(name="base"),
        parts={step: Part(name=words[step]) for step in steps},
        steps=tuple(Step(id=step, name="workpiece", part=step) for step in steps),
    )
