"""Naming what is in a slot. One classifier serves every slot, and when in doubt it refuses."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hardware.detector import Sight
from hardware.vision.patches import Looks
from hardware.vision.photo import Floats

EMPTY = Sight.EMPTY.value

COLOUR_REACH, SHAPE_WEIGHT, RIDGE = 60, 0.7, 0.03
LEAST_LEAD, LEAST_LEAD_WITHOUT_NETWORK = 0.32, 0.42

# How far from the examples a slot may look, unless they themselves differ more from picture to picture.
COLOUR_LIMIT, SHAPE_LIMIT, NEIGHBOURS = 16.5, 0.21, 4

# A shadow changes an empty slot's colour, but a part in it would change its shape too.
EMPTY_COLOUR_SLACK = 3


class Classifier:
    """Kernel ridge regression on colour and shape.

    A name is given only if it leads the others clearly, and the slot is near examples of it in both respects.
    """

    def __init__(
        self, looks: Looks, names: Sequence[str], pictures: Sequence[int], plain: Sequence[bool], *, least_lead: float
    ) -> None:
        """Each example has a name and the number of its picture, and is `plain` or a variation."""
        self._names, self._labels = np.unique(names, return_inverse=True)
        self._looks, self._least_lead = looks, least_lead
        spread = looks.shape.std(axis=0)
        self._scale = np.sqrt(SHAPE_WEIGHT / len(spread)) / (spread + 0.3 * spread.mean() + 1e-6)
        self._points = self._embed(looks)
        kernel = np.exp(-_squared_distances(self._points, self._points))
        kernel[np.diag_indices_from(kernel)] += RIDGE
        self._weights = np.linalg.solve(kernel, np.eye(len(self._names), dtype=np.float32)[self._labels])
        rows, picture = np.flatnonzero(plain), np.asarray(pictures)
        elsewhere = (self._labels[rows, None] == self._labels) & (picture[rows, None] != picture)
        colour, shape = self._strangeness(Looks(looks.colour[rows], looks.shape[rows]), elsewhere)
        self._colour_limit = max(COLOUR_LIMIT, _quantile(colour, 0.8))
        self._shape_limit = max(SHAPE_LIMIT, 1.35 * _quantile(shape, 0.9))

    def name(self, looks: Looks) -> list[str | None]:
        """None where it refuses."""
        scores = self._scores(looks)
        best, ranked = scores.argmax(axis=1), np.sort(np.pad(scores, ((0, 0), (1, 0))), axis=1)
        colour, shape = self._strangeness(looks, best[:, None] == self._labels)
        colour_limit = self._colour_limit * np.where(self._names[best] == EMPTY, EMPTY_COLOUR_SLACK, 1)
        sure = (
            (ranked[:, -1] - ranked[:, -2] > self._least_lead) & (colour < colour_limit) & (shape < self._shape_limit)
        )
        return [str(name) if is_sure else None for name, is_sure in zip(self._names[best], sure, strict=True)]

    def rivals(self, looks: Looks, names: Sequence[str]) -> list[str | None]:
        """For slots whose true names are known: the other name that comes too close, if one does."""
        scores, true = self._scores(looks), self._names == np.asarray(names)[:, None]
        others = np.where(true, -np.inf, scores)
        close = (others.max(axis=1) > 0.2) & (scores[true] - others.max(axis=1) < self._least_lead)
        return [
            str(name) if near else None for name, near in zip(self._names[others.argmax(axis=1)], close, strict=True)
        ]

    def _scores(self, looks: Looks) -> Floats:
        return np.asarray(np.exp(-_squared_distances(self._embed(looks), self._points)) @ self._weights)

    def _embed(self, looks: Looks) -> Floats:
        shape = (looks.shape - self._looks.shape[0]) * self._scale
        return np.hstack([looks.colour / COLOUR_REACH, shape], dtype=np.float32)

    def _strangeness(self, looks: Looks, among: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """The distances to the nearest examples: in colour to the few nearest, so that one odd one is not enough."""
        colour = np.where(among, _squared_distances(_by_hue(looks.colour), _by_hue(self._looks.colour)), np.inf)
        shape = np.where(among, _squared_distances(looks.shape, self._looks.shape), np.inf)
        few = min(NEIGHBOURS, colour.shape[1]) - 1
        return np.sqrt(np.partition(colour, few, axis=1)[:, few]), np.sqrt(shape.min(axis=1))


def _by_hue(lab: Floats) -> Floats:
    """Light and cameras change how strong a colour is far more than which it is."""
    chroma = np.hypot(lab[:, 1], lab[:, 2])[:, None]
    return np.hstack([1.5 * lab[:, :1], lab[:, 1:] * 80 / (30 + chroma)])


def _quantile(distances: Floats, share: float) -> float:
    known = distances[np.isfinite(distances)]
    return float(np.quantile(known, share)) if len(known) else 0


def _squared_distances(these: Floats, those: Floats) -> Floats:
    return np.asarray(((these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1) - 2 * these @ those.T).clip(0))
