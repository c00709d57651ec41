"""The papers' counting predictors: Markov, prediction by partial matching, and PPM with neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

from predictors.contract import Predictor, Question, Run
from predictors.encoding import StepBits, TraitBits, last_states

Pattern = tuple[str, TraitBits, tuple[int, ...]]


class Markov(Predictor):
    """Counts what followed each pattern: the traits and the last `order` states."""

    def __init__(self, order: int) -> None:
        self._orders: Sequence[int] = (order,)
        self._bits: defaultdict[str, StepBits] = defaultdict(StepBits)
        self._counts: defaultdict[Pattern, dict[str, float]] = defaultdict(dict)

    def learn(self, runs: Iterable[Run]) -> None:
        alike = Counter((run.product, TraitBits.of(run.traits), run.steps, run.weights) for run in runs)
        for (product, traits, steps, weights), times in alike.items():
            self._bits[product].add(steps)
            states = self._bits[product].states(steps)
            for count, (step, weight) in enumerate(zip(steps, weights or repeat(1), strict=False), 1):
                for order in self._orders:
                    entry = self._counts[product, traits, last_states(states, count, order)]
                    entry[step] = entry.get(step, 0) + times * weight

    def _score(self, question: Question) -> Mapping[str, float]:
        return self._entry(question, TraitBits.of(question.traits))

    def _entry(self, question: Question, traits: TraitBits) -> Mapping[str, float]:
        states = self._bits.get(question.product, StepBits()).states(question.done)
        patterns = ((question.product, traits, last_states(states, len(states), n)) for n in self._orders)
        return next(filter(None, map(self._counts.get, patterns)), {})


class Ppm(Markov):
    """Markov models from `order` down to 1. The first that knows the pattern answers."""

    def __init__(self, order: int) -> None:
        super().__init__(order)
        self._orders = range(order, 0, -1)


class PpmWithNeighbours(Ppm):
    """Where PPM has no answer, people who differ in one trait vote."""

    def _score(self, question: Question) -> Mapping[str, float]:
        if own := super()._score(question):
            return own
        entries = (self._entry(question, traits) for traits in TraitBits.of(question.traits).neighbours())
        return Counter(max(entry, key=entry.__getitem__) for entry in entries if entry)
