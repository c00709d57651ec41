"""Fit the weights that the hybrid predictor starts from: `python -m scripts.fit_prior`.

They come from simulated processes alone, so they have seen no recording that the predictor is scored on.
"""

import json
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from predictors.contract import Run
from predictors.hybrid.features import FEATURES
from predictors.hybrid.memory import Memory
from predictors.hybrid.predictor import examples_of
from predictors.hybrid.ranker import PRIOR, Examples, fit_weights

FAMILIES = 260
WORDS = [consonant + vowel + "x" for consonant in "bdfgklmnprst" for vowel in "aeiou"]


@dataclass
class Process:
    """Sub-assemblies, each a chain of steps. People tend to finish one, and to take them in a usual order."""

    chains: list[list[str]]
    freedom: float
    stickiness: float
    habit: float
    swaps: float
    skips: float

    @classmethod
    def drawn(cls, rng: random.Random) -> "Process":
        chains = [
            [f"{topic if rng.random() < 0.3 else ''}_{number}_{n}" for n in range(rng.choice([1, 1, 1, 2, 2, 3, 4]))]
            for number, topic in enumerate(rng.sample(WORDS, rng.randint(3, 10)))
        ]
        freedom = math.exp(rng.uniform(-1.6, 1.2))
        return cls(chains, freedom, rng.uniform(0, 3), rng.uniform(0, 0.7), rng.uniform(0, 0.2), rng.uniform(0, 0.2))

    def order(self, rng: random.Random, worker: str, parts: set[str]) -> tuple[str, ...]:
        quirks = random.Random(f"{worker}{self.freedom}")
        left = [[step for step in chain if step in parts] for chain in self.chains]
        due = [n + self.freedom * (self.habit * quirks.gauss() + rng.gauss()) for n in range(len(left))]
        steps, current = [], -1
        while ready := [n for n, chain in enumerate(left) if chain]:
            pull = {n: due[n] + 0.4 * self.freedom * rng.gauss() - self.stickiness * (n == current) for n in ready}
            current = min(ready, key=pull.__getitem__)
            step = left[current].pop(len(left[current]) > 1 and rng.random() < self.swaps)
            if rng.random() > self.skips:
                steps.append(step)
        return tuple(steps)


def family(rng: random.Random) -> Iterator[Run]:
    """One product, or several that share a process and many of their parts."""
    process = Process.drawn(rng)
    products = rng.choice([1, 1, 1, 1, 3, 8])
    workers = [f"w{n}" for n in range(rng.choice([3, 8, 30]))]
    for product in range(products):
        parts = {step for chain in process.chains for step in chain if products == 1 or rng.random() < 0.75}
        for _ in range(rng.choice([2, 3, 4, 6, 10, 20] if products == 1 else [2, 3, 4, 6])):
            worker = rng.choice(workers)
            yield Run(str(product), process.order(rng, worker, parts), worker)


def main() -> None:
    rng = random.Random(0)
    parts: list[Examples] = []
    for _ in range(FAMILIES):
        runs = [run for run in family(rng) if run.steps]
        products = dict.fromkeys(run.product for run in runs)
        memories = {name: Memory().after([run for run in runs if run.product == name]) for name in products}
        parts += examples_of(memories).values()
    weights = fit_weights(Examples.joined(parts), np.zeros(len(FEATURES), np.float32), hold=300)
    named = {name: round(float(weight), 4) for name, weight in zip(FEATURES, weights, strict=True)}
    PRIOR.write_text(json.dumps({"source": "simulated", "weights": named}, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
