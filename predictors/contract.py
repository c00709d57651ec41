"""What every predictor learns from, is asked, and answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from config.traits import NO_TRAITS, Traits


@dataclass(frozen=True, slots=True)
class Run:
    """The correct steps of one build, each once, in the order they were done.

    `weights` says how far each step should count, if not all the same: 1 is an ordinary free choice.
    """

    product: str
    steps: tuple[str, ...]
    worker: str = ""
    traits: Traits = NO_TRAITS
    weights: tuple[float, ...] = ()


@dataclass(frozen=True, slots=True)
class Question:
    """What comes after `done`? `open` holds the legal steps; without it, any step not yet done is legal."""

    product: str
    done: tuple[str, ...] = ()
    worker: str = ""
    traits: Traits = NO_TRAITS
    open: tuple[str, ...] | None = None


class Choice(NamedTuple):
    step: str
    p: float


class Predictor(ABC):
    """Learning has a quick part, `learn`, and perhaps a slow one, which can run in another process."""

    @abstractmethod
    def learn(self, runs: Iterable[Run]) -> None:
        """Take in more runs."""

    def refit_job(self) -> Callable[[], Any] | None:
        """The slow work that is due, as a call that needs nothing else. Its result goes to `adopt`."""
        return None

    def adopt(self, result: Any) -> None:  # noqa: B027
        """Start using what a refit job returned."""

    def importances(self) -> dict[str, float]:
        """Each input's share in the fitted model, for the models that can tell."""
        return {}

    def fit(self, runs: Iterable[Run]) -> None:
        """Do both parts of learning, here and now."""
        self.learn(runs)
        if job := self.refit_job():
            self.adopt(job())

    def rank(self, question: Question) -> list[Choice]:
        """Legal next steps, the likeliest first; empty if there is no prediction. Teaches it nothing."""
        done = set(question.done)
        legal = None if question.open is None else set(question.open)
        scores = {
            step: score
            for step, score in self._score(question).items()
            if score > 0 and step not in done and (legal is None or step in legal)
        }
        total = sum(scores.values())
        return sorted((Choice(step, score / total) for step, score in scores.items()), key=lambda c: -c.p)

    @abstractmethod
    def _score(self, question: Question) -> Mapping[str, float]:
        """A weight for each candidate. Of equal ones, the first is ranked first."""
