"""The papers' tree models, from scikit-learn. They see the state as one number, and the four traits."""

import warnings
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count, pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictors.classifiers import Classifier, NextStatePredictor, Path
from predictors.encoding import TraitBits

INPUTS = ("state", "tall", "glasses", "male", "slept_well")

# The values that a search tries for each model's parameters, in order.
SEARCH_SPACES: dict[str, dict[str, list[Any]]] = {
    "cart": {"max_depth": [2, 4, 6, 8, 12, 16, None], "min_weight_fraction_leaf": [0, 0.002, 0.01, 0.03, 0.1]},
    "forest": {"n_estimators": [10, 25, 50, 100], "max_depth": [4, 8, 12, None], "max_features": [2, 3, 4, 5]},
    "adaboost": {"n_estimators": [10, 25, 50, 100, 200], "learning_rate": [0.05, 0.1, 0.3, 0.6, 1.0]},
    "gbdt": {"n_estimators": [5, 10, 20, 30, 50], "learning_rate": [0.02, 0.05, 0.1, 0.2], "max_depth": [1, 2, 3, 5]},
}


def tree_predictor(kind: str, **parameters: Any) -> NextStatePredictor:
    return NextStatePredictor(partial(_Trees, kind, parameters))


class _Trees(Classifier):
    def __init__(
        self, kind: str, parameters: dict[str, Any], paths: Mapping[Path, int], labels: Mapping[int, int]
    ) -> None:
        # Alike examples are fitted once, with their total weight, except in a forest, which draws among them.
        weight_of: defaultdict[tuple[int, TraitBits, int, int], float] = defaultdict(float)
        apart = count() if kind == "forest" else repeat(0)
        for (traits, states, weights), times in paths.items():
            for (state, following), weight in list(zip(pairwise(states), weights, strict=True)) * times:
                weight_of[state, traits, labels[following], next(apart)] += weight
        # scikit-learn's numbers have 24 bits. Past that, a state is given as its rank, which splits alike.
        self._states = sorted({state for state, *_ in weight_of})
        self._model = _estimator(kind if len(labels) > 1 else "cart")
        if len(labels) > 1:
            self._model.set_params(**parameters)
        rows = [self._row(state, traits) for state, traits, *_ in weight_of]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            self._model.fit(rows, [label for _, _, label, _ in weight_of], sample_weight=list(weight_of.values()))

    def chances(self, states: Sequence[int], people: Sequence[TraitBits]) -> NDArray[np.float64]:
        return np.asarray(self._model.predict_proba([self._row(states[-1], traits) for traits in people]))

    def importances(self) -> dict[str, float]:
        return dict(zip(INPUTS, np.nan_to_num(self._model.feature_importances_).tolist(), strict=True))

    def _row(self, state: int, traits: TraitBits) -> list[float]:
        number = min(state, 2**24) if self._states[-1] < 2**24 else bisect_left(self._states, state)
        return [number, *(-1 if (bit := getattr(traits, name)) is None else bit for name in INPUTS[1:])]


def _estimator(kind: str) -> Any:
    from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
    from sklearn.tree import DecisionTreeClassifier

    estimators = {
        "cart": DecisionTreeClassifier(criterion="gini"),
        "forest": RandomForestClassifier(n_estimators=50, criterion="gini"),
        "adaboost": AdaBoostClassifier(DecisionTreeClassifier(criterion="gini", max_depth=1)),
        "gbdt": GradientBoostingClassifier(n_estimators=30),
    }
    return estimators[kind].set_params(random_state=0)
