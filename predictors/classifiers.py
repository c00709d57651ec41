"""What the papers' fitted models share: one classifier for each product, whose label is the next state."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from config.errors import UserError
from predictors.contract import Predictor, Question, Run
from predictors.encoding import StepBits, TraitBits

# Time and memory grow with the square of this, because every state is a class.
MOST_STATES = 1024


class Path(NamedTuple):
    """A run as its states, from the bare base on, with the weight of each step between them."""

    traits: TraitBits
    states: tuple[int, ...]
    weights: tuple[float, ...]


class Classifier(ABC):
    @abstractmethod
    def chances(self, states: Sequence[int], people: Sequence[TraitBits]) -> NDArray[np.float64]:
        """For each person, the chance of each label after these states."""

    def importances(self) -> dict[str, float]:
        return {}


# Given how often each path was taken, and each next state's label.
Fit = Callable[[Mapping[Path, int], Mapping[int, int]], Classifier]


@dataclass(frozen=True)
class _Model:
    classifier: Classifier
    labels: Mapping[int, int]
    people: Counter[TraitBits]


class NextStatePredictor(Predictor):
    """If the likeliest state is not one step on, there is no prediction.

    A missing trait is not guessed: the answer is the average over the people that it learned from.
    """

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self._bits: defaultdict[str, StepBits] = defaultdict(StepBits)
        self._paths: defaultdict[str, Counter[Path]] = defaultdict(Counter)
        self._stale: set[str] = set()
        self._models: dict[str, _Model] = {}

    def learn(self, runs: Iterable[Run]) -> None:
        for run in runs:
            if run.steps:
                self._bits[run.product].add(run.steps)
                states, weights = self._bits[run.product].states(run.steps), run.weights or (1,) * len(run.steps)
                self._paths[run.product][Path(TraitBits.of(run.traits), tuple(states), weights)] += 1
                self._stale.add(run.product)

    def refit_job(self) -> Callable[[], Any] | None:
        paths = {product: self._paths[product].copy() for product in sorted(self._stale)}
        self._stale.clear()
        return partial(_fit_each, self._fit, paths) if paths else None

    def adopt(self, result: Any) -> None:
        self._models |= result

    def importances(self) -> dict[str, float]:
        total: defaultdict[str, float] = defaultdict(float)
        for model in self._models.values():
            for name, share in model.classifier.importances().items():
                total[name] += share * model.people.total()
        return {name: share / (sum(total.values()) or 1) for name, share in total.items()}

    def _score(self, question: Question) -> Mapping[str, float]:
        if question.product not in self._models:
            return {}
        bits, model = self._bits[question.product], self._models[question.product]
        told = {name: bit for name, bit in TraitBits.of(question.traits)._asdict().items() if bit is not None}
        people = Counter[TraitBits]()
        for traits, count in model.people.items():
            people[traits._replace(**told)] += count
        states = bits.states(question.done)
        chances = np.array(list(people.values())) @ model.classifier.chances(states, list(people))
        following = {step: states[-1] | bit for step, bit in bits.bit.items() if not states[-1] & bit}
        labels = {step: model.labels[state] for step, state in following.items() if state in model.labels}
        if chances.argmax() not in labels.values():
            return {}
        return {step: float(chances[label]) for step, label in labels.items()}


def _fit_each(fit: Fit, paths_of: Mapping[str, Counter[Path]]) -> dict[str, _Model]:
    models = {}
    for product, paths in paths_of.items():
        states = sorted({state for path in paths for state in path.states[1:]})
        if len(states) > MOST_STATES:
            raise UserError(
                f"{product} has been built through {len(states)} different states, and this predictor can tell "
                f"{MOST_STATES} apart. Use hybrid, or fewer builds."
            )
        labels, people = {state: label for label, state in enumerate(states)}, Counter[TraitBits]()
        for path, times in paths.items():
            people[path.traits] += times
        models[product] = _Model(fit(paths, labels), labels, people)
    return models
