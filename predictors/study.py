"""Comparing predictors: which trials to run, and what each found."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from predictors.contract import Predictor, Run
from predictors.evaluation import Score, can_be_split, evaluate, everything, three_quarters
from predictors.registry import ORDERS, USUAL_ORDER, make_predictor
from predictors.search import search
from predictors.trees import SEARCH_SPACES

HELD_OUT, MEMORY = "75/25", "100/100"
CURVE = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Trial:
    """`most` limits the builds of each product that are learned from. A `tuned` one searches its parameters first."""

    group: str
    protocol: str
    predictor: str
    order: int | None = None
    most: int | None = None
    tuned: bool = False

    @property
    def label(self) -> str:
        details = [self.order and f"order {self.order}", self.most and f"from {self.most}", self.tuned and "tuned"]
        return " ".join([self.predictor, *map(str, filter(None, details))])


@dataclass(frozen=True)
class Finding:
    """`parameters` are those that tuning chose most often."""

    trial: Trial
    score: Score
    parameters: Mapping[str, Any] = field(default_factory=dict)
    importances: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Study:
    groups: Mapping[str, Sequence[Run]]
    predictors: Sequence[str]
    protocols: Sequence[str] = (HELD_OUT,)
    order: int | None = None
    sweep_orders: bool = False
    curve: bool = False
    tune: bool = False
    importances: bool = False
    repeats: int = 5
    seed: int = 0

    def trials(self) -> Iterator[Trial]:
        for group, protocol, name in product(self.groups, self.protocols, self.predictors):
            trial = Trial(group, protocol, name)
            if name in USUAL_ORDER:
                trial = replace(trial, order=self.order or USUAL_ORDER[name])
            if self.sweep_orders and trial.order:
                yield from (replace(trial, order=order) for order in ORDERS)
            else:
                yield trial
            if protocol == HELD_OUT and self.curve:
                train = next(three_quarters(self.groups[group], repeats=1, seed=0)).train
                most = max(Counter(self.groups[group][place].product for place in train).values())
                yield from (replace(trial, most=builds) for builds in (*(n for n in CURVE if n < most), most))
            if protocol == HELD_OUT and self.tune and name in SEARCH_SPACES:
                yield replace(trial, tuned=True)

    def run(self, trial: Trial) -> Finding:
        runs, tunings = self.groups[trial.group], []

        def make(train: Sequence[Run]) -> Predictor:
            if trial.tuned:
                tunings.append(self._tune(trial.predictor, train))
            return make_predictor(trial.predictor, trial.order, **(tunings[-1] if tunings else {}))

        held_out = three_quarters(runs, repeats=self.repeats, seed=self.seed, most=trial.most)
        score = evaluate(make, runs, held_out if trial.protocol == HELD_OUT else everything(runs))
        parameters, importances = max(tunings, key=tunings.count, default={}), {}
        if self.importances and trial.most is None and trial.order is None:
            (predictor := make_predictor(trial.predictor, **parameters)).fit(runs)
            importances = predictor.importances()
        return Finding(trial, score, parameters, importances)

    def _tune(self, name: str, runs: Sequence[Run]) -> dict[str, Any]:
        """On a split within the builds to be learned from, so that it never sees a test build."""
        if not can_be_split(runs):
            return {}
        inner = list(three_quarters(runs, repeats=1, seed=self.seed))

        def coverage(parameters: dict[str, Any]) -> float:
            return evaluate(lambda _: make_predictor(name, **parameters), runs, inner).coverage.value

        return search(SEARCH_SPACES[name], coverage, self.seed)
