"""The hybrid predictor itself."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from predictors.contract import Predictor, Question, Run
from predictors.encoding import TraitBits
from predictors.hybrid.features import CONTEXT, FEATURES, describe
from predictors.hybrid.jury import Jury
from predictors.hybrid.memory import Memory, trait_codes
from predictors.hybrid.ranker import Examples, Ranker

# Bounds on what a refit learns from: open steps over all choices, and choices from one run.
MOST_ROWS, MOST_CHOICES_EACH = 60_000, 24
# Past this many, only earlier runs vote on a run. If all others did, its missing vote would give its choice away.
FEWEST_VOTERS = 20
LEAST_CHANCE = 1e-9
BATCH = 5000


class Hybrid(Predictor):
    """A new run votes at once; the weights and trees that combine the votes change at the next refit."""

    def __init__(self) -> None:
        self._memories: dict[str, Memory] = {}
        self._juries: dict[str, Jury] = {}
        self._ranker = Ranker()
        self._stale = False

    def learn(self, runs: Iterable[Run]) -> None:
        news: defaultdict[str, list[Run]] = defaultdict(list)
        for run in runs:
            if run.steps:
                news[run.product].append(run)
                if len(news[run.product]) == BATCH:
                    self._remember(run.product, news[run.product])
        for product, rest in news.items():
            self._remember(product, rest)
        if news:
            self._juries = {product: Jury.of(product, self._memories) for product in news}
            self._stale = True

    def _remember(self, product: str, runs: list[Run]) -> None:
        if runs:
            self._memories[product] = self._memories.get(product, Memory()).after(runs)
            runs.clear()

    def refit_job(self) -> Callable[[], Any] | None:
        stale, self._stale = self._stale, False
        return partial(_refit, dict(self._memories)) if stale else None

    def adopt(self, result: Any) -> None:
        self._ranker = result

    def importances(self) -> dict[str, float]:
        """The trees' gain from each bench of voters, beyond what the weighted votes already tell them."""
        gains: defaultdict[str, float] = defaultdict(float)
        for name, gain in zip(
            (*FEATURES, *CONTEXT), self._ranker.forest.gain if self._ranker.forest else (), strict=False
        ):
            gains[name.split(":")[0]] += float(gain)
        return {name: gain / (sum(gains.values()) or 1) for name, gain in gains.items()}

    def _score(self, question: Question) -> Mapping[str, float]:
        if question.product not in self._memories:
            return {}
        if question.product not in self._juries:
            self._juries[question.product] = Jury.of(question.product, self._memories)
        jury = self._juries[question.product]
        blank = len(jury.column)
        done = np.array([jury.column.get(step, blank) for step in question.done], np.intp)
        traits = trait_codes(TraitBits.of(question.traits))
        features, context, is_open = describe(jury, done, [len(done)], hash(question.worker), traits)
        steps = question.open
        if steps is None:
            steps = tuple(step for step, column in jury.column.items() if is_open[0, column])
        if not steps:
            return {}
        rows = features[0, [jury.column.get(step, blank) for step in steps]]
        chances = self._ranker.chances(question.product, rows, context[0]).clip(LEAST_CHANCE)
        return dict(zip(steps, chances.tolist(), strict=True))


def _refit(memories: Mapping[str, Memory]) -> Ranker:
    return Ranker.fitted(examples_of(memories))


def examples_of(memories: Mapping[str, Memory]) -> dict[str, Examples]:
    """The choices in the latest runs of each product, described by the votes of the other runs."""
    by_product, rows_left = {}, MOST_ROWS
    for number, product in enumerate(sorted(memories, key=lambda name: len(memories[name].runs))):
        share, parts = rows_left / (len(memories) - number), []
        for part in _choices(product, memories):
            parts.append(part)
            share, rows_left = share - len(part.chosen), rows_left - len(part.chosen)
            if share <= 0:
                break
        if parts:
            by_product[product] = Examples.joined(parts)
    return by_product


def _choices(product: str, memories: Mapping[str, Memory]) -> Iterator[Examples]:
    jury, rng = Jury.of(product, memories), np.random.default_rng(0)
    for row, kept in reversed(list(enumerate(memories[product].runs))):
        moments = np.sort(rng.permutation(len(kept.columns))[:MOST_CHOICES_EACH])
        worker = hash(kept.worker)
        others = jury.without(row)
        features, context, is_open = describe(others, kept.columns, moments.tolist(), worker, kept.traits)
        chosen = np.arange(is_open.shape[1]) == kept.columns[moments, None]
        # Nothing is learned from a step that no other run has, or that was the only one left.
        is_open &= ((is_open & chosen).any(axis=1) & (is_open.sum(axis=1) > 1))[:, None]
        sizes = is_open.sum(axis=1)
        if sizes.any():
            weight = (kept.weights[moments] * jury.own[row]).repeat(sizes)
            yield Examples(features[is_open], context.repeat(sizes, 0), chosen[is_open], weight, sizes[sizes > 0])
        if row >= FEWEST_VOTERS:
            jury = others
