"""Every predictor by its name."""

from config.errors import UserError, one_of
from predictors.contract import Predictor
from predictors.markov import PpmWithNeighbours
from predictors.trees import Gbdt


def make_predictor(name: str, order: int | None = None) -> Predictor:
    if name == "ppmn":
        return PpmWithNeighbours(order or 3)
    if name == "gbdt":
        return Gbdt()
    raise UserError(f"there is no predictor '{name}'. Choose {one_of(['ppmn', 'gbdt'])}.")
