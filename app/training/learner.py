"""Keeping a predictor up to date with the builds."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from itertools import takewhile
from threading import Lock
from typing import Any, Protocol

from app.records.build_record import Outcome
from app.training.evidence import Weigher
from app.workshop import Workshop
from predictors.contract import Choice, Predictor, Question

REFIT_GROWTH = 1.25

log = logging.getLogger(__name__)


class Learner(Protocol):
    problem: str | None

    def learn(self, outcome: Outcome) -> None: ...

    def rank(self, question: Question) -> list[Choice]: ...

    def close(self) -> None:
        """Stop learning. Nothing is lost, because the records are the predictor's only source."""


class NoLearner:
    """With prediction switched off, the product's own order is suggested."""

    problem: str | None = None

    def learn(self, outcome: Outcome) -> None:
        pass

    def rank(self, question: Question) -> list[Choice]:
        return []

    def close(self) -> None:
        pass


class InlineLearner:
    """Learns in the caller's thread, so a run is repeatable.

    The slow part of learning is redone each time the builds have grown by a quarter, which keeps the
    total work in proportion to their number.
    """

    problem: str | None = None

    def __init__(self, predictor: Predictor, history: Callable[[], Iterable[Outcome]]) -> None:
        self._predictor, self._weigher = predictor, Weigher()
        predictor.fit(map(self._weigher.weigh, history()))
        self._refitted_at = self._weigher.builds

    def learn(self, outcome: Outcome) -> None:
        run = self._weigher.weigh(outcome)
        if self._weigher.builds < REFIT_GROWTH * self._refitted_at:
            self._predictor.learn([run])
        else:
            self._predictor.fit([run])
            self._refitted_at = self._weigher.builds

    def rank(self, question: Question) -> list[Choice]:
        return self._predictor.rank(question)

    def close(self) -> None:
        pass


class BackgroundLearner:
    """Learns on a thread and refits in a process. Until it has read the history, it predicts nothing."""

    problem: str | None = None

    def __init__(self, predictor: Predictor, history: Callable[[], Iterable[Outcome]]) -> None:
        self._predictor, self._lock, self._ready = predictor, Lock(), False
        self._learning, self._refitting = ThreadPoolExecutor(1, "learn"), ThreadPoolExecutor(1, "refit")
        self._workshop, self._weigher, self._closed = Workshop(), Weigher(), False
        self._learning.submit(self._read, history).add_done_callback(self._then_refit)

    def learn(self, outcome: Outcome) -> None:
        self._learning.submit(self._learn, outcome).add_done_callback(self._then_refit)

    def rank(self, question: Question) -> list[Choice]:
        with self._lock:
            return self._predictor.rank(question) if self._ready else []

    def wait(self) -> None:
        """Return once everything given so far counts."""
        self._learning.submit(int).result()
        self._refitting.submit(int).result()

    def close(self) -> None:
        self._closed = True
        self._learning.shutdown(cancel_futures=True)
        self._workshop.close()
        self._refitting.shutdown(cancel_futures=True)

    def _read(self, history: Callable[[], Iterable[Outcome]]) -> None:
        self._predictor.learn(map(self._weigher.weigh, takewhile(lambda _: not self._closed, history())))
        self._ready = True

    def _learn(self, outcome: Outcome) -> None:
        with self._lock:
            self._predictor.learn([self._weigher.weigh(outcome)])

    def _then_refit(self, learning: Future[None]) -> None:
        if self._succeeded(learning) and not self._closed:
            self._refitting.submit(self._refit).add_done_callback(self._succeeded)

    def _refit(self) -> None:
        with self._lock:
            job = self._predictor.refit_job()
        if job:
            result = self._workshop.run(job)
            with self._lock:
                self._predictor.adopt(result)

    def _succeeded(self, work: Future[Any]) -> bool:
        try:
            work.result()
        except CancelledError:
            return False
        except Exception as error:
            log.exception("The predictor could not learn.")
            self.problem = f"It could not learn ({error!r:.80}), and carries on with what it knew."
            return False
        return True
