"""Scoring a predictor on builds, by the papers' metrics and protocols."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from config.errors import UserError
from predictors.contract import Predictor, Question, Run

METRICS = ("rate", "accuracy", "coverage", "top3")
RESAMPLES = MOST_REPEATS = 1000
FEWEST_FOR_AN_INTERVAL = 5


class Split(NamedTuple):
    """Which runs to learn from and which to test on, by their places in the list."""

    train: list[int]
    test: list[int]


class Estimate(NamedTuple):
    """A percentage, and its 95% interval, which is 0 to 100 if there are too few builds to tell."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Score:
    """`accuracy` is None if nothing was predicted. `confidence` is the mean probability given to first guesses."""

    builds: int
    steps: int
    rate: Estimate
    accuracy: Estimate | None
    coverage: Estimate
    top3: Estimate
    confidence: float | None


def can_be_split(runs: Sequence[Run]) -> bool:
    return len({run.product for run in runs}) < len(runs)


def three_quarters(runs: Sequence[Run], *, repeats: int, seed: int, most: int | None = None) -> Iterator[Split]:
    """75/25: each product's builds are split at random, and learned from in the order they were made.

    With `most`, no more than that many of a product's are learned from; the test builds stay the same.
    """
    of_product = defaultdict(list)
    for place, run in enumerate(runs):
        of_product[run.product].append(place)
    if not can_be_split(runs):
        raise UserError("No product has two builds, so there is nothing to test on. Record or import more.")
    for repeat in range(repeats):
        train, test = [], []
        for product, places in of_product.items():
            shuffled = random.Random(f"{product}/{seed * MOST_REPEATS + repeat}").sample(places, len(places))
            if cut := min(len(places) - 1, round(0.75 * len(places))):
                train += shuffled[:cut][:most]
                test += shuffled[cut:]
        yield Split(sorted(train), test)


def everything(runs: Sequence[Run]) -> list[Split]:
    """100/100, which measures only how well the builds are remembered."""
    return [Split(list(range(len(runs))), list(range(len(runs))))]


def evaluate(make: Callable[[Sequence[Run]], Predictor], runs: Sequence[Run], splits: Iterable[Split]) -> Score:
    """Every step of every test build is one question. `make` may look at the builds that are to be learned from."""
    # For each build: steps asked, answered, right, right within three, and the sum of the confidence.
    tallies = np.zeros((len(runs), 5))
    for split in splits:
        train = [runs[place] for place in split.train]
        (predictor := make(train)).fit(train)
        for place in split.test:
            run = runs[place]
            for count, step in enumerate(run.steps):
                best = predictor.rank(Question(run.product, run.steps[:count], run.worker, run.traits))[:3]
                guesses = [choice.step for choice in best]
                tallies[place] += 1, bool(best), step in guesses[:1], step in guesses, best[0].p if best else 0
    return _score(tallies[tallies[:, 0] > 0])


def _score(tallies: NDArray[np.float64]) -> Score:
    """A build's steps are not independent, nor are its repeats, so the intervals resample whole builds."""
    rng, total = np.random.default_rng(0), tallies.sum(axis=0)
    resampled = np.array([tallies[rng.integers(len(tallies), size=len(tallies))].sum(axis=0) for _ in range(RESAMPLES)])

    def estimate(part: int, whole: int) -> Estimate:
        defined = resampled[resampled[:, whole] > 0]
        low, high = np.percentile(100 * defined[:, part] / defined[:, whole], [2.5, 97.5])
        if len(tallies) < FEWEST_FOR_AN_INTERVAL:
            low, high = 0, 100
        return Estimate(float(100 * total[part] / total[whole]), float(low), float(high))

    accuracy, confidence = (estimate(2, 1), float(100 * total[4] / total[1])) if total[1] else (None, None)
    return Score(len(tallies), int(total[0]), estimate(1, 0), accuracy, estimate(2, 0), estimate(3, 0), confidence)
