"""Asking a predictor on another PC, and serving one."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

import grpc

from app.records.build_record import Outcome
from app.training.learner import Learner
from config.errors import UserError
from config.settings import Remote
from config.traits import Traits
from hardware.services import services_pb2 as messages
from hardware.services.links import RemoteService
from predictors.contract import Choice, Question

DESCRIPTION = messages.DESCRIPTOR.services_by_name["Predictor"]
DEADLINE_S, REST_S = 0.015, 3.0


class RemoteLearner:
    """One that is slow, lost or has no answer gives way to the embedded one, which goes on learning."""

    def __init__(self, remote: Remote, embedded: Learner) -> None:
        self._remote, self._embedded = remote, embedded
        self._link: RemoteService | None = None
        self._failed, self._closed = threading.Event(), threading.Event()
        self.problem: str | None = f"{remote.address} has not answered yet, so the table's own predictor is used."
        self._thread = threading.Thread(target=self._stay_connected, name="predictor", daemon=True)
        self._thread.start()

    def learn(self, outcome: Outcome) -> None:
        self._embedded.learn(outcome)

    def rank(self, question: Question) -> list[Choice]:
        if self._link and not self.problem:
            asked = messages.Question(
                product=question.product,
                done=question.done,
                open=question.open,
                worker=question.worker,
                traits_json=question.traits.model_dump_json(),
            )
            try:
                ranked = self._link.call("Rank", asked, DEADLINE_S).ranked
            except grpc.RpcError:
                self.problem = f"{self._remote.address} is slow or lost, so the table's own predictor is used."
                self._failed.set()
            else:
                if legal := [Choice(each.step, each.p) for each in ranked if each.step in (question.open or ())]:
                    return legal
        return self._embedded.rank(question)

    def close(self) -> None:
        self._closed.set()
        self._failed.set()
        if self._link:
            self._link.kill()
        self._thread.join()
        self._embedded.close()

    def _stay_connected(self) -> None:
        while not self._closed.is_set():
            self._link = RemoteService(self._remote, DESCRIPTION)
            with suppress(grpc.RpcError), self._link.connected():
                self.problem = None
                self._failed.wait()
            if not self._closed.wait(REST_S):
                self._failed.clear()


class PredictorService:
    """`newer` gives a learner for the records if they have changed, and is asked from time to time."""

    def __init__(self, newer: Callable[[], Learner | None]) -> None:
        self._newer, self._learner = newer, newer()

    def run(self, every_s: float = 60) -> None:
        while True:
            time.sleep(every_s)
            self._learner = self._newer() or self._learner

    def Rank(self, asked: messages.Question) -> messages.Ranking:
        try:
            traits = Traits.model_validate_json(asked.traits_json or "{}")
        except ValueError:
            raise UserError(
                "traits_json is not valid. Leave it empty, or give height_cm, gender, glasses and sleep."
            ) from None
        question = Question(asked.product, tuple(asked.done), asked.worker, traits, tuple(asked.open) or None)
        ranked = self._learner.rank(question) if self._learner else []
        return messages.Ranking(ranked=[messages.Ranking.Choice(step=step, p=p) for step, p in ranked])
