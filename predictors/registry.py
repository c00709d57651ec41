"""Every predictor by its name."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from config.errors import UserError, one_of
from predictors.backoff import MaskedBackoff
from predictors.contract import Predictor
from predictors.hybrid.predictor import Hybrid
from predictors.lstm import lstm_predictor
from predictors.markov import Markov, Ppm, PpmWithNeighbours
from predictors.trees import SEARCH_SPACES, tree_predictor
from predictors.two_level import TwoLevel

ORDERS = range(1, 8)

PREDICTORS: dict[str, Callable[..., Predictor]] = {
    "hybrid": Hybrid,
    "backoff": MaskedBackoff,
    "two-level": TwoLevel,
    "two-level-stable": partial(TwoLevel, stable=True),
    "markov": Markov,
    "ppm": Ppm,
    "ppmn": PpmWithNeighbours,
    **{kind: partial(tree_predictor, kind) for kind in SEARCH_SPACES},
    "lstm": lstm_predictor,
}

# The others can take minutes, and are compared only when they are named.
QUICK = tuple(name for name in PREDICTORS if name not in ("forest", "adaboost", "gbdt", "lstm"))

# The predictors that have an order, with the papers' best.
USUAL_ORDER = {"two-level": 2, "two-level-stable": 2, "markov": 2, "ppm": 3, "ppmn": 3}


def make_predictor(name: str, order: int | None = None, **parameters: Any) -> Predictor:
    """A predictor that has no order ignores it."""
    if name not in PREDICTORS:
        raise UserError(f"there is no predictor '{name}'. Choose {one_of(PREDICTORS)}.")
    if name in USUAL_ORDER:
        parameters["order"] = order or USUAL_ORDER[name]
    return PREDICTORS[name](**parameters)


def available() -> list[str]:
    """Those that lack no optional library."""
    names = []
    for name in PREDICTORS:
        with suppress(UserError):
            make_predictor(name)
            names.append(name)
    return names
