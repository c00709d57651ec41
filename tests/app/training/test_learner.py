import threading
from contextlib import closing

import psutil
import pytest

from app.records.build_record import Outcome
from app.training.learner import BackgroundLearner
from config.traits import NO_TRAITS
from predictors.contract import Question
from predictors.registry import make_predictor


def built(*steps):
    return Outcome("toy", "", NO_TRAITS, steps, followed=frozenset(), mistakes=0, complete=True)


@pytest.mark.parametrize("name", ["hybrid", "ppmn", "gbdt"])
def test_learning_happens_in_the_background_and_leaves_no_process(name):
    may_read = threading.Event()

    def history():
        may_read.wait(10)
        return [built("a", "b")]

    with closing(BackgroundLearner(make_predictor(name), history)) as learner:
        assert learner.rank(Question("toy")) == []
        may_read.set()
        for _ in range(2):
            learner.learn(built("b", "a"))
        learner.wait()
        assert learner.rank(Question("toy"))[0].step == "b"
    assert not [child for child in psutil.Process().children() if "spawn_main" in " ".join(child.cmdline())]
