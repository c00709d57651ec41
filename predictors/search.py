"""Tuning a tree model as the papers do: a random search, then a grid round its best point."""

import itertools
import random
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

RANDOM_TRIES = 8


def search(space: Mapping[str, Sequence[Any]], score: Callable[[dict[str, Any]], float], seed: int) -> dict[str, Any]:
    """The best-scoring parameters found. The grid has each value and its neighbours in `space`."""

    def parameters(point: tuple[int, ...]) -> dict[str, Any]:
        return {name: values[at] for (name, values), at in zip(space.items(), point, strict=True)}

    score_at = cache(lambda point: score(parameters(point)))
    points = list(itertools.product(*(range(len(values)) for values in space.values())))
    lucky = max(random.Random(seed).sample(points, min(RANDOM_TRIES, len(points))), key=score_at)
    grid = [point for point in points if all(abs(a - b) <= 1 for a, b in zip(point, lucky, strict=True))]
    return parameters(max(grid, key=score_at))
