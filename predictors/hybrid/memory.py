"""The runs that the predictor keeps. Their number is bounded, so answering costs the same however many were seen."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from predictors.contract import Run
from predictors.encoding import TraitBits

# A run counts half as much once runs of this much weight have followed it.
HALF_LIFE = 50
MOST_RUNS, FEWEST_RUNS, MOST_CELLS = 300, 40, 20_000


def room_for(steps: int) -> int:
    return max(FEWEST_RUNS, min(MOST_RUNS, MOST_CELLS // steps))


@dataclass(frozen=True)
class Kept:
    """A run, with its steps as columns of its product. An unknown trait is -1."""

    columns: NDArray[np.intp]
    weights: NDArray[np.float32]
    worker: str
    traits: tuple[int, ...]
    born: float
    worth: float


def trait_codes(bits: TraitBits) -> tuple[int, ...]:
    return tuple(-1 if bit is None else int(bit) for bit in bits)


@dataclass(frozen=True)
class Memory:
    """One product's weightiest recent runs, oldest first. `age` is the weight of all that it has seen."""

    column: dict[str, int] = field(default_factory=dict)
    runs: Sequence[Kept] = ()
    age: float = 0

    def after(self, news: Sequence[Run]) -> "Memory":
        column, age = dict(self.column), self.age
        rivals: list[tuple[float, float, Kept | Run]] = [(kept.worth, kept.born, kept) for kept in self.runs]
        for run in news:
            weight = sum(run.weights) / len(run.steps) if run.weights else 1
            age += weight
            rivals.append((math.log2(weight) + age / HALF_LIFE, age, run))
        longest = max(len(column), *(len(run.steps) for run in news))
        best = sorted(heapq.nlargest(room_for(longest), rivals, key=lambda rival: rival[0]), key=lambda rival: rival[1])
        runs = [run if isinstance(run, Kept) else _keep(run, column, born, worth) for worth, born, run in best]
        return Memory(column, runs, age)

    def fading(self, kept: Kept) -> float:
        return math.exp2((kept.born - self.age) / HALF_LIFE)


def _keep(run: Run, column: dict[str, int], born: float, worth: float) -> Kept:
    columns = np.array([column.setdefault(step, len(column)) for step in run.steps])
    weights = np.array(run.weights or [1] * len(run.steps), np.float32)
    return Kept(columns, weights, run.worker, trait_codes(TraitBits.of(run.traits)), born, worth)
