"""Simulated trainees, who differ in style, speed and errors."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from app.simulation.actions import Action, Flip, Place, Remove, Tap
from app.training.guidance import Button, Guidance
from config.product import Step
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
PRACTICE = 0.97


@dataclass
class Trainee:
    """Each part placed makes them a little quicker and surer."""

    rng: random.Random
    style: str
    pace_s: float
    error_rate: float
    traits: Traits
    _target: str | None = None
    _rust: float = 1

    @classmethod
    def drawn(cls, rng: random.Random) -> "Trainee":
        male = rng.random() < 0.5
        traits = Traits(
            height_cm=round(rng.gauss(178 if male else 165, 7)),
            gender="male" if male else "female",
            glasses=rng.random() < 0.35,
            sleep=rng.randint(1, 5),
        )
        return cls(rng, rng.choice(STYLES), rng.uniform(2.5, 7), rng.uniform(0.02, 0.25), traits)

    def time_taken_s(self) -> float:
        return self.pace_s * (0.5 + 0.5 * self._rust) * self.rng.lognormvariate(0, 0.3)

    def act(self, guidance: Guidance, table: SimulatedTable) -> Action:
        move = guidance.move
        if move.step is None:
            return Tap(Button.START)
        if guidance.asking:
            return Tap(
                Button.YES if table.contents.get(move.step) == (None if move.outward else move.part) else Button.NO
            )
        step = guidance.product.step[self._choose(guidance, move.step)]
        if not table.is_up(step.id):
            return Flip()
        if step.part is None or (step.id in table.contents) != move.outward:
            return Tap(Button.NEXT)
        if move.outward:
            return Remove(step.id)
        self._rust *= PRACTICE
        wrong = [part for part in table.spare if part != step.part and table.product.fits(part, step.id)]
        slips = guidance.watched and wrong and self.rng.random() < self.error_rate * (0.2 + 0.8 * self._rust)
        return Place(self.rng.choice(wrong) if slips else step.part, step.id)

    def _choose(self, guidance: Guidance, suggested: str) -> str:
        if self.style == FOLLOWER or guidance.move.outward or guidance.next_confirms:
            return suggested
        if self._target not in (open_steps := guidance.product.open_after(guidance.done)):
            steps = [guidance.product.step[step] for step in open_steps]
            wanders = self.style == WANDERER or self.rng.random() < 0.1
            self._target = (self.rng.choice(steps) if wanders else min(steps, key=HABITS[self.style])).id
        return self._target
