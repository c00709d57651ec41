"""How far each step of a build should count, so that the table does not just learn its own advice back."""

from collections import Counter, OrderedDict
from itertools import pairwise

from app.records.build_record import Outcome
from predictors.contract import Run

FOLLOWED = 0.2
HABIT = 0.9
EXPERT = 3
CLEAN_BUILDS_OF_AN_EXPERT = 3
HABITS_KEPT = 1000


class Weigher:
    """Give it each build once, oldest first: it remembers who is experienced, and what they chose."""

    def __init__(self) -> None:
        self.builds = 0
        self._clean_builds: Counter[tuple[str, str]] = Counter()
        self._habits: OrderedDict[tuple[str, str], dict[tuple[str, str], float]] = OrderedDict()

    def is_experienced(self, outcome: Outcome) -> bool:
        proven = self._clean_builds[outcome.product, outcome.person_id] >= CLEAN_BUILDS_OF_AN_EXPERT
        return proven or outcome.experienced

    def weigh(self, outcome: Outcome) -> Run:
        who, clean = (outcome.product, outcome.person_id), outcome.complete and not outcome.mistakes
        free = EXPERT if clean and self.is_experienced(outcome) else 1
        self.builds += 1
        self._clean_builds[who] += clean
        habit, weight_of = self._habits.pop(who, {}), {}
        for move in pairwise(("", *outcome.steps)):
            # The table soon suggests a person's own habit to them. Keeping to it is still their choice, at first.
            weight_of[move] = max(FOLLOWED, HABIT * habit.get(move, 0)) if move[1] in outcome.followed else free
        self._habits[who] = weight_of
        if len(self._habits) > HABITS_KEPT:
            self._habits.popitem(last=False)
        weights = tuple(weight / (1 + outcome.mistakes) for weight in weight_of.values())
        return Run(outcome.product, outcome.steps, outcome.person_id, outcome.traits, weights)
