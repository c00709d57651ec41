"""Boosted trees: grown by LightGBM, then kept as plain arrays, so that the window's process never loads it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from predictors.hybrid.jury import Floats

TREES, DEPTH = 100, 6
GROWTH = {
    "learning_rate": 0.15,
    "num_leaves": 24,
    "max_depth": DEPTH,
    "max_bin": 31,
    "feature_fraction": 0.3,
    "min_sum_hessian_in_leaf": 3,
    "lambda_l2": 5,
    "extra_trees": True,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Forest:
    """Every node of every tree. A leaf's children are itself, so all trees can be walked in step."""

    roots: NDArray[np.intp]
    feature: NDArray[np.intp]
    threshold: NDArray[np.float64]
    children: NDArray[np.intp]
    value: NDArray[np.float64]
    gain: NDArray[np.float64]

    def scores(self, rows: Floats) -> Floats:
        nodes, row = self.roots[None], np.arange(len(rows))[:, None]
        for _ in range(DEPTH):
            nodes = self.children[2 * nodes + (rows[row, self.feature[nodes]] > self.threshold[nodes])]
        return np.asarray(self.value[nodes].sum(axis=1), np.float32)


def boost(rows: Floats, slopes: Callable[[Floats], tuple[Floats, Floats]], trends: list[int]) -> Forest | None:
    """`slopes` gives the loss's first and second derivatives for each row's score. None if the rows are all alike.

    The score can only rise with a feature whose trend is 1, and only fall with one whose trend is -1.
    """
    import lightgbm

    data = lightgbm.Dataset(rows, params=GROWTH).construct()
    if not any(data.feature_num_bin(feature) for feature in range(rows.shape[1])):
        return None
    task = {"objective": lambda scores, _: slopes(scores), "monotone_constraints": trends}
    booster = lightgbm.train(GROWTH | task, data, TREES)
    nodes: list[tuple[int, float, int, int, float]] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            nodes.append((0, 0, len(nodes), len(nodes), node["leaf_value"]))
        else:
            children = add(node["left_child"]), add(node["right_child"])
            nodes.append((node["split_feature"], node["threshold"], *children, 0))
        return len(nodes) - 1

    roots = np.array([add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]])
    feature, threshold, left, right, value = map(np.array, zip(*nodes, strict=True))
    return Forest(
        roots, feature, threshold, np.column_stack([left, right]).ravel(), value, booster.feature_importance("gain")
    )
