"""Masked back-off: a fair baseline that ranks the open steps by three counts, with nothing to fit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from predictors.contract import Predictor, Question, Run

FLOOR = 0.05


class MaskedBackoff(Predictor):
    """The runs in which a step is the earliest open; directly follows the last step; follows exactly this set.

    Each count is added to the probabilities from the one before.
    """

    def __init__(self) -> None:
        self._orders: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._answers: dict[tuple[str, frozenset[str], tuple[str, ...]], Mapping[str, float]] = {}

    def learn(self, runs: Iterable[Run]) -> None:
        self._answers.clear()
        for run in runs:
            self._orders[run.product][run.steps] += 1

    def _score(self, question: Question) -> Mapping[str, float]:
        key = question.product, frozenset(question.done), question.done[-1:]
        if key not in self._answers:
            self._answers[key] = self._count(question)
        return self._answers[key]

    def _count(self, question: Question) -> Mapping[str, float]:
        done, orders = set(question.done), self._orders.get(question.product, Counter())
        earliest, after_last, after_set = Counter[str](), Counter[str](), Counter[str]()
        for steps, times in orders.items():
            if first := next(((at, step) for at, step in enumerate(steps) if step not in done), None):
                earliest[first[1]] += times
                after_set[first[1]] += times * (first[0] == len(done))
            if not done:
                after_last.update(dict.fromkeys(steps[:1], times))
            elif question.done[-1] in steps[:-1]:
                after_last[steps[steps.index(question.done[-1]) + 1]] += times
        chances = {step: FLOOR for steps in orders for step in steps if step not in done}
        for counts in (earliest, after_last, after_set):
            total = sum(chance + counts[step] for step, chance in chances.items())
            chances = {step: (chance + counts[step]) / total for step, chance in chances.items()}
        return chances
