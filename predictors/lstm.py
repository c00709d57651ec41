"""The papers' LSTM: traits and state in, two LSTM layers, the next state out. It needs the `lstm` extra."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from config.errors import UserError
from predictors.classifiers import Classifier, NextStatePredictor, Path
from predictors.encoding import TraitBits

HIDDEN, UPDATES, BATCH, LEARNING_RATE = 48, 150, 128, 0.02


def lstm_predictor() -> NextStatePredictor:
    if find_spec("torch") is None:
        raise UserError('the lstm predictor needs PyTorch. In Tablecoach\'s folder, run: pip install ".[lstm]"')
    return NextStatePredictor(_Lstm)


class _Lstm(Classifier):
    def __init__(self, paths: Mapping[Path, int], labels: Mapping[int, int]) -> None:
        import torch

        torch.set_num_threads(1)
        torch.manual_seed(0)
        self._bits = max(labels).bit_length()
        self._memory = torch.nn.LSTM(self._bits + len(TraitBits._fields), HIDDEN, num_layers=2, batch_first=True)
        self._answer = torch.nn.Linear(HIDDEN, len(labels))

        def padded(rows: Any) -> Any:
            return torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)

        inputs = padded(self._encode(path.states[:-1], path.traits) for path in paths)
        targets = padded([labels[state] for state in path.states[1:]] for path in paths)
        weights = padded([float(times * weight) for weight in path.weights] for path, times in paths.items())
        optimiser = torch.optim.Adam([*self._memory.parameters(), *self._answer.parameters()], LEARNING_RATE)
        for _ in range(UPDATES):
            batch = torch.randperm(len(paths))[:BATCH]
            scores = self._answer(self._memory(inputs[batch])[0]).transpose(1, 2)
            losses = torch.nn.functional.cross_entropy(scores, targets[batch], reduction="none")
            optimiser.zero_grad()
            ((losses * weights[batch]).sum() / weights[batch].sum()).backward()
            optimiser.step()

    def chances(self, states: Sequence[int], people: Sequence[TraitBits]) -> NDArray[np.float64]:
        import torch

        with torch.no_grad():
            outputs = self._memory(torch.tensor([self._encode(states, traits) for traits in people]))[0]
            return np.asarray(self._answer(outputs[:, -1]).double().softmax(1).numpy())

    def _encode(self, states: Sequence[int], traits: TraitBits) -> list[list[float]]:
        signs = [0.0 if bit is None else 2.0 * bit - 1 for bit in traits]
        return [[float(state >> bit & 1) for bit in range(self._bits)] + signs for state in states]
