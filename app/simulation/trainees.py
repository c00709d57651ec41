"""Simulated trainees, who differ in style, speed, memory and nerve.

They do not work as the coach's model assumes. Each step has a strength that grows by degrees, most when it is
recalled, and fades with the logarithm of the time away.
"""

import math
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from app.simulation.actions import Action, Flip, Place, Remove, Tap, Wait
from app.training.guidance import Button, Guidance
from config.product import Product, Step
from config.traits import Traits
from hardware.simulated_table import SimulatedTable

FOLLOWER, WANDERER = "follows the screen", "wanders"
HABITS: dict[str, Callable[[Step], tuple[str | float, ...]]] = {
    "row by row": lambda step: (step.side, -step.at_mm[1], step.at_mm[0]),
    "nearest row first": lambda step: (step.side, step.at_mm[1], step.at_mm[0]),
    "column by column": lambda step: (step.side, step.at_mm[0], -step.at_mm[1]),
    "kind by kind": lambda step: (step.side, step.part or "", step.at_mm[0]),
    "front first": lambda step: (step.side.other, -step.at_mm[1], step.at_mm[0]),
}
STYLES = (FOLLOWER, FOLLOWER, WANDERER, *HABITS)


class Mind(NamedTuple):
    gain: float
    fading: float
    guesses: bool = False


MINDS = {
    "fast": Mind(2.4, 0.3),
    "slow": Mind(0.9, 0.3),
    "forgetful": Mind(1.6, 1.5),
    "guessing": Mind(1.3, 0.3, guesses=True),
}
FIRST_STRENGTH, WAIT_S = -4.0, 45

# What a right move adds to a step's strength, as a share of the mind's gain.
FROM_RECALL, FROM_HELP, FROM_LUCK = 1.0, 0.7, 0.5


@dataclass
class Trainee:
    rng: random.Random
    style: str
    mind: Mind
    pace_s: float
    carelessness: float
    traits: Traits
    _strength: defaultdict[str, float] = field(default_factory=lambda: defaultdict(lambda: FIRST_STRENGTH))
    _recalled: dict[str, bool] = field(default_factory=dict)
    _target: str | None = None
    _waited: bool = False

    @classmethod
    def drawn(cls, rng: random.Random, mind: Mind | None = None) -> "Trainee":
        male = rng.random() < 0.5
        traits = Traits(
            height_cm=round(rng.gauss(178 if male else 165, 7)),
            gender="male" if male else "female",
            glasses=rng.random() < 0.35,
            sleep=rng.randint(1, 5),
        )
        mind = mind or rng.choice(list(MINDS.values()))
        mind = mind._replace(gain=mind.gain * rng.lognormvariate(0, 0.15))
        return cls(rng, rng.choice(STYLES), mind, rng.uniform(2.5, 7), rng.uniform(0.02, 0.2), traits)

    def recall(self, step: str) -> float:
        return 1 / (1 + math.exp(-self._strength[step]))

    def readiness(self, product: Product) -> float:
        """The true chance of recalling every step."""
        return math.prod(map(self.recall, product.step))

    def stay_away(self, days: float) -> None:
        for step, strength in self._strength.items():
            self._strength[step] = max(FIRST_STRENGTH, strength - self.mind.fading * math.log1p(days))

    def time_taken_s(self, action: Action) -> float:
        return WAIT_S if isinstance(action, Wait) else 0.7 * self.pace_s * self.rng.lognormvariate(0, 0.25)

    def act(self, guidance: Guidance, table: SimulatedTable) -> Action:
        move = guidance.move
        if move.step is None:
            self._recalled.clear()
            return Tap(Button.START)
        done = table.contents.get(move.step) == (None if move.outward else move.part)
        if guidance.asking or (done and Button.YES in guidance.buttons):
            return Tap(Button.YES if done else Button.NO)
        if not (move.outward or done) and move.step in table.contents and table.is_up(move.step):
            return Remove(move.step)  # A wrong part that the camera has not noticed.
        if guidance.silent and guidance.watched and not guidance.next_confirms:
            return self._unaided(guidance, table)
        follows = self.style == FOLLOWER or move.outward or guidance.next_confirms or not move.part
        step = guidance.product.step[(not follows and self._from_memory(guidance, table)) or move.step]
        if not table.is_up(step.id):
            return Flip()
        if step.part is None or (step.id in table.contents) != move.outward:
            self._strength[step.id] += self.mind.gain * FROM_HELP * (step.part is None)
            return Tap(Button.NEXT)
        if move.outward:
            return Remove(step.id)
        careless = guidance.watched and self.rng.random() < self.carelessness * (1 - self.recall(step.id))
        return (
            self._guess(table, step.id)
            if careless
            else self._place(step, FROM_HELP if step.id == move.step else FROM_RECALL)
        )

    def _unaided(self, guidance: Guidance, table: SimulatedTable) -> Action:
        recalled, empty = self._from_memory(guidance, table), self._empty_slots(guidance, table)
        if slot := recalled or (self.mind.guesses and empty and empty[0].id):
            if not table.is_up(slot):
                return Flip()
            return self._place(guidance.product.step[slot], FROM_RECALL) if recalled else self._guess(table, slot)
        self._waited = not self._waited
        return Wait() if self._waited else Tap(Button.HELP)

    def _from_memory(self, guidance: Guidance, table: SimulatedTable) -> str | None:
        """Whether a step comes to mind is settled once in each build."""
        spare = table.spare
        steps = [
            step
            for step in self._empty_slots(guidance, table)
            if self._recalled.setdefault(step.id, self.rng.random() < self.recall(step.id)) and spare[step.part or ""]
        ]
        if steps and self._target not in [step.id for step in steps]:
            wanders = self.style not in HABITS or self.rng.random() < 0.1
            self._target = (self.rng.choice(steps) if wanders else min(steps, key=HABITS[self.style])).id
        return self._target if steps else None

    def _place(self, step: Step, effect: float) -> Place:
        self._strength[step.id] += self.mind.gain * effect
        self._waited = False
        return Place(step.part or "", step.id)

    def _guess(self, table: SimulatedTable, slot: str) -> Place:
        fitting = [part for part in table.spare if table.product.fits(part, slot)]
        part = self.rng.choice(fitting or [table.product.slots[slot]])
        return (
            self._place(table.product.step[slot], FROM_LUCK) if part == table.product.slots[slot] else Place(part, slot)
        )

    @staticmethod
    def _empty_slots(guidance: Guidance, table: SimulatedTable) -> list[Step]:
        steps = map(guidance.product.step.__getitem__, guidance.product.open_after(guidance.done))
        return [step for step in steps if step.part and step.id not in table.contents]
