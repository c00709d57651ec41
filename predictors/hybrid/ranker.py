"""From the open steps' features to probabilities: a softmax with learned weights, averaged with boosted trees."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from predictors.hybrid.boosting import Forest, boost
from predictors.hybrid.features import CONTEXT, FEATURES
from predictors.hybrid.jury import Floats

PRIOR = Path(__file__).with_name("prior.json")

# How firmly shared weights are held to the prior, and each product's to the shared ones.
HOLD_SHARED, HOLD_OWN = 150, 150
FEWEST_FOR_TREES = 200
TREES_SHARE = 0.6


@dataclass(frozen=True)
class Examples:
    """Choices that people made. Each has `sizes` rows, one for each open step, of which one was `chosen`."""

    features: Floats
    context: Floats
    chosen: NDArray[np.bool_]
    weight: Floats
    sizes: NDArray[np.intp]

    @classmethod
    def joined(cls, parts: "list[Examples]") -> "Examples":
        columns = zip(*((p.features, p.context, p.chosen, p.weight, p.sizes) for p in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def log_chances(self, scores: Floats) -> Floats:
        scores = scores - np.maximum.reduceat(scores, self.starts).repeat(self.sizes)
        return np.asarray(scores - np.log(np.add.reduceat(np.exp(scores), self.starts)).repeat(self.sizes))


@cache
def prior_weights() -> Floats:
    weights = json.loads(PRIOR.read_text(encoding="utf-8"))["weights"]
    return np.array([weights[name] for name in FEATURES], np.float32)


@dataclass(frozen=True)
class Ranker:
    shared: Floats = field(default_factory=prior_weights)
    own: Mapping[str, Floats] = field(default_factory=dict)
    forest: Forest | None = None

    @classmethod
    def fitted(cls, by_product: Mapping[str, Examples]) -> "Ranker":
        if not by_product:
            return cls()
        examples = Examples.joined(list(by_product.values()))
        shared = fit_weights(examples, prior_weights(), HOLD_SHARED)
        own = {product: fit_weights(its, shared, HOLD_OWN) for product, its in by_product.items()}
        if len(examples.sizes) < FEWEST_FOR_TREES:
            return cls(shared, own)

        def slopes(scores: Floats) -> tuple[Floats, Floats]:
            chance = np.exp(examples.log_chances(scores))
            return (chance - examples.chosen) * examples.weight, chance * (1 - chance) * examples.weight

        hint = examples.log_chances(examples.features @ shared)
        # Left free, the trees learn chance patterns, such as that more votes make a step less likely.
        trends = [*(-1 if weight < 0 else 1 for weight in prior_weights()), *[0] * len(CONTEXT), 1]
        return cls(shared, own, boost(np.column_stack([examples.features, examples.context, hint]), slopes, trends))

    def chances(self, product: str, features: Floats, context: Floats) -> NDArray[np.float64]:
        """For the open steps of one moment."""
        scores = features @ self.own.get(product, self.shared)
        if self.forest:
            hint = features @ self.shared
            hint -= np.logaddexp.reduce(hint)
            trees = self.forest.scores(np.column_stack([features, np.tile(context, (len(hint), 1)), hint]))
            scores = (1 - TREES_SHARE) * scores + TREES_SHARE * trees
        return np.asarray(np.exp(scores - np.logaddexp.reduce(scores), dtype=np.float64))


def fit_weights(examples: Examples, start: Floats, hold: float) -> Floats:
    """The likeliest weights for the choices, held near `start`, by Newton's method."""
    features, weight = examples.features, examples.weight

    def cost(weights: Floats) -> float:
        misfit = -(examples.log_chances(features @ weights) * weight)[examples.chosen].sum()
        return float(misfit + hold / 2 * ((weights - start) ** 2).sum())

    weights, least = start, cost(start)
    for _ in range(20):
        chance = np.exp(examples.log_chances(features @ weights))
        centred = features - np.add.reduceat(features * chance[:, None], examples.starts).repeat(examples.sizes, 0)
        curvature = centred.T @ (centred * (chance * weight)[:, None]) + hold * np.eye(len(start))
        slope = hold * (weights - start) - centred.T @ (examples.chosen * weight)
        step = np.linalg.solve(curvature, slope).astype(np.float32)
        while (lower := cost(weights - step)) > least and step.any():
            step /= 2
        weights, gain, least = weights - step, least - lower, lower
        if gain < 1e-3 * least:
            break
    return weights
