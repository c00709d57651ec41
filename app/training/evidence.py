"""How far each step of a build should count, so that the table does not just learn its own advice back."""

from collections import Counter, OrderedDict
from itertools import pairwise

from app.records.builds import Outcome
from predictors.contract import Run

FOLLOWED = 0.2
EXPERT = 3
CLEAN_BUILDS_OF_AN_EXPERT = 3
HABITS_KEPT = 1000


class Weigher:
    """Give it each build once, oldest first: it remembers who is experienced, and what they chose."""

    def __init__(self) -> None:
        self.builds = 0
        self._clean_builds: Counter[tuple[str, str]] = Counter()
        self._chosen: OrderedDict[tuple[str, str], set[tuple[str, str]]] = OrderedDict()

    def is_experienced(self, outcome: Outcome) -> bool:
        return self._clean_builds[outcome.product, outcome.person_id] >= CLEAN_BUILDS_OF_AN_EXPERT

    def weigh(self, outcome: Outcome) -> Run:
        who, clean = (outcome.product, outcome.person_id), outcome.complete and not outcome.mistakes
        free = EXPERT if clean and self.is_experienced(outcome) else 1
        self.builds += 1
        self._clean_builds[who] += clean
        moves = list(pairwise(("", *outcome.steps)))
        # The table soon suggests a person's own habit to them. Keeping to it is still their choice.
        habit = self._chosen.pop(who, set())
        chosen = {move for move in moves if move[1] not in outcome.followed or move in habit}
        if chosen:
            self._chosen[who] = chosen
        if len(self._chosen) > HABITS_KEPT:
            self._chosen.popitem(last=False)
        weights = [free if move[1] not in outcome.followed else 1 if move in habit else FOLLOWED for move in moves]
        care = 1 / (1 + outcome.mistakes)
        return Run(outcome.product, outcome.steps, outcome.person_id, outcome.traits, tuple(care * w for w in weights))
