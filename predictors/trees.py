"""The papers' tree classifiers: the state and the traits in, the next state out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from predictors.contract import Predictor, Question, Run
from predictors.encoding import StepBits, TraitBits

Example = tuple[int, TraitBits, int]


def _row(state: int, traits: TraitBits) -> list[float]:
    bits = (traits.tall, traits.glasses, traits.male, traits.slept_well)
    return [min(state, 2**120), *(-1 if bit is None else bit for bit in bits)]


def _fit(examples: dict[str, Counter[Example]]) -> dict[str, tuple[Any, list[int]]]:
    from sklearn.dummy import DummyClassifier
    from sklearn.ensemble import GradientBoostingClassifier

    fitted = {}
    for product, counts in examples.items():
        states = sorted({following for _, _, following in counts})
        label = {state: index for index, state in enumerate(states)}
        model = GradientBoostingClassifier(n_estimators=30, random_state=0) if len(states) > 1 else DummyClassifier()
        model.fit(
            [_row(state, traits) for state, traits, _ in counts],
            [label[following] for _, _, following in counts],
            sample_weight=list(counts.values()),
        )
        fitted[product] = model, states
    return fitted


class Gbdt(Predictor):
    def __init__(self) -> None:
        self._bits: defaultdict[str, StepBits] = defaultdict(StepBits)
        self._examples: defaultdict[str, Counter[Example]] = defaultdict(Counter)
        self._stale: set[str] = set()
        self._fitted: dict[str, tuple[Any, list[int]]] = {}

    def learn(self, runs: Iterable[Run]) -> None:
        for run in runs:
            if run.steps:
                self._bits[run.product].add(run.steps)
                states, traits = self._bits[run.product].states(run.steps), TraitBits.of(run.traits)
                self._examples[run.product].update(zip(states, [traits] * len(run.steps), states[1:], strict=False))
                self._stale.add(run.product)

    def refit_job(self) -> Callable[[], Any] | None:
        examples = {product: self._examples[product].copy() for product in sorted(self._stale)}
        self._stale.clear()
        return partial(_fit, examples) if examples else None

    def adopt(self, result: Any) -> None:
        self._fitted |= result

    def _score(self, question: Question) -> Mapping[str, float]:
        if question.product not in self._fitted:
            return {}
        bits, (model, states) = self._bits[question.product], self._fitted[question.product]
        state = bits.states(question.done)[-1]
        chance = dict(zip(states, model.predict_proba([_row(state, TraitBits.of(question.traits))])[0], strict=True))
        return {step: float(chance.get(state | bit, 0)) for step, bit in bits.bit.items()}
