"""The runs that vote on one product, as arrays: its own, and those of products that share its steps' names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from predictors.hybrid.memory import Kept, Memory, room_for

Floats = NDArray[np.float32]

ABSENT = np.float32(10_000)
MOST_RELATED, MOST_OF_EACH = 150, 10
SMOOTHING = 0.3


@dataclass(frozen=True)
class Precedence:
    """What a set of runs says about the steps' order. `chance[a, b]` is the chance that a comes before b."""

    counts: Floats
    chance: Floats
    used: Floats
    progress: Floats
    spread: Floats

    @classmethod
    def among(cls, position: Floats, weight: Floats, counts: Floats | None = None) -> "Precedence":
        present = position < ABSENT
        if counts is None:
            counts = np.zeros((position.shape[1],) * 2, np.float32)
            for rows in np.array_split(np.flatnonzero(weight), 1 + position.size * position.shape[1] // 2_000_000):
                counts += _count_pairs(position[rows], weight[rows])
        share = np.where(present, position / np.maximum(1, present.sum(axis=1, keepdims=True) - 1), 0).astype(
            np.float32
        )
        mass = weight @ present
        progress = (weight @ share + 0.05) / (mass + 0.1)
        spread = np.sqrt(np.maximum(0, (weight @ share**2 + 0.03) / (mass + 0.1) - progress**2))
        chance = (counts + SMOOTHING) / (counts + counts.T + 2 * SMOOTHING)
        return cls(counts, chance, (mass + SMOOTHING) / (weight.sum() + 2 * SMOOTHING), progress, spread)


def _count_pairs(position: Floats, weight: Floats) -> Floats:
    before = (position[:, :, None] < position[:, None, :]) & (position < ABSENT)[:, None, :]
    return np.asarray(np.tensordot(weight, before, 1), np.float32)


@dataclass(frozen=True)
class Jury:
    """One row for each run and one column for each step. A last, blank column stands for any unknown step.

    `own` and `kinship` say how far each row counts as the product's own, or as a related product's. `voice`
    is the weight of each step in its run.
    """

    column: Mapping[str, int]
    position: Floats
    voice: Floats
    own: Floats
    kinship: Floats
    workers: NDArray[np.int64]
    traits: NDArray[np.int64]
    in_order: NDArray[np.intp]
    previous: NDArray[np.intp]
    own_order: Precedence
    related_order: Precedence
    shared_words: Floats

    @classmethod
    def of(cls, product: str, memories: Mapping[str, Memory]) -> "Jury":
        memory = memories[product]
        related = list(islice(_related(product, memories), min(MOST_RELATED, room_for(len(memory.column)))))
        runs = [*memory.runs, *(kept for _, kept in related)]
        shape, blank = (len(runs), len(memory.column) + 1), len(memory.column)
        lengths = np.array([len(kept.columns) for kept in runs])
        cells = np.repeat(np.arange(len(runs)), lengths), np.concatenate([kept.columns for kept in runs])
        places = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
        position, voice = np.full(shape, ABSENT), np.zeros(shape, np.float32)
        position[cells], voice[cells] = places, np.concatenate([kept.weights for kept in runs])
        previous = np.full(shape, blank)
        previous[cells] = np.where(places > 0, np.roll(cells[1], 1), blank)
        own = np.array([*map(memory.fading, memory.runs), *[0] * len(related)], np.float32)
        kinship = np.array([0] * len(memory.runs) + [overlap for overlap, _ in related], np.float32)
        loudness = _loudness(voice)
        return cls(
            column=memory.column,
            position=position,
            voice=voice,
            own=own,
            kinship=kinship,
            workers=np.array([hash(kept.worker) if kept.worker else -1 for kept in runs]),
            traits=np.array([kept.traits for kept in runs]),
            in_order=position.argsort(axis=1),
            previous=previous,
            own_order=Precedence.among(position, own * loudness),
            related_order=Precedence.among(position, kinship**2 * loudness),
            shared_words=_shared_words(tuple(memory.column)),
        )

    @property
    def known(self) -> NDArray[np.bool_]:
        """The steps that any of the product's own runs has."""
        return np.asarray(self.own @ self.voice > 0)

    def without(self, row: int) -> "Jury":
        """So that a run can be learned from by the votes of the others."""
        own, loudness = self.own.copy(), _loudness(self.voice)
        counts = self.own_order.counts - _count_pairs(self.position[[row]], (own * loudness)[[row]])
        own[row] = 0
        return replace(self, own=own, own_order=Precedence.among(self.position, own * loudness, counts.clip(0)))


def _loudness(voice: Floats) -> Floats:
    return np.asarray(voice.sum(axis=1) / np.maximum(1, (voice > 0).sum(axis=1)), np.float32)


def _related(product: str, memories: Mapping[str, Memory]) -> Iterator[tuple[float, Kept]]:
    """Other products' runs, cut down to this product's steps, those with the most steps in common first."""
    column = memories[product].column
    shared = {name: len(column.keys() & other.column.keys()) for name, other in memories.items() if name != product}
    overlap = {name: n / (len(column) + len(memories[name].column) - n) for name, n in shared.items() if n > 1}
    for name in sorted(overlap, key=overlap.__getitem__, reverse=True):
        ours = np.array([column.get(step, -1) for step in memories[name].column])
        for kept in memories[name].runs[-MOST_OF_EACH:]:
            common = ours[kept.columns] >= 0
            yield overlap[name], replace(kept, columns=ours[kept.columns][common], weights=kept.weights[common])


@lru_cache(maxsize=16)
def _shared_words(steps: tuple[str, ...]) -> Floats:
    words = [set(re.findall(r"[^\W\d_]{2,}", step.lower())) for step in (*steps, "")]
    every = sorted(set().union(*words))
    has = np.array([[word in own for word in every] for own in words], np.float32)
    both, each = has @ has.T, has.sum(axis=1)
    return np.asarray(both / np.maximum(1, each[:, None] + each - both), np.float32)
