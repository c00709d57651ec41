"""The papers' two-level predictor: a register of the last states selects an entry that holds one next state."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from predictors.contract import Predictor, Question, Run
from predictors.encoding import StepBits, last_states

Register = tuple[str, tuple[int, ...]]


class TwoLevel(Predictor):
    """A miss replaces the entry. If entries can be `stable`, the first miss only unsettles one, until a hit."""

    def __init__(self, order: int, *, stable: bool = False) -> None:
        self._order, self._can_be_stable = order, stable
        self._bits: defaultdict[str, StepBits] = defaultdict(StepBits)
        self._entries: dict[Register, tuple[str, bool]] = {}

    def learn(self, runs: Iterable[Run]) -> None:
        for run in runs:
            self._bits[run.product].add(run.steps)
            states = self._bits[run.product].states(run.steps)
            for count, step in enumerate(run.steps, 1):
                register = run.product, last_states(states, count, self._order)
                held, is_stable = self._entries.get(register, (step, False))
                self._entries[register] = (held, False) if is_stable and held != step else (step, self._can_be_stable)

    def _score(self, question: Question) -> Mapping[str, float]:
        states = self._bits.get(question.product, StepBits()).states(question.done)
        entry = self._entries.get((question.product, last_states(states, len(states), self._order)))
        return {entry[0]: 1} if entry else {}
