import threading
from contextlib import closing

import psutil
import pytest

from app.training.learner import BackgroundLearner
from predictors.contract import Question, Run
from predictors.registry import make_predictor


@pytest.mark.parametrize("name", ["ppmn", "gbdt"])
def test_learning_happens_in_the_background_and_leaves_no_process(name):
    may_read = threading.Event()

    def history():
        may_read.wait(10)
        return [Run("toy", ("a", "b"))]

    with closing(BackgroundLearner(make_predictor(name), history)) as learner:
        assert learner.rank(Question("toy")) == []
        may_read.set()
        for _ in range(2):
            learner.learn(Run("toy", ("b", "a")))
        learner.wait()
        assert learner.rank(Question("toy"))[0].step == "b"
    assert not [child for child in psutil.Process().children() if "spawn_main" in " ".join(child.cmdline())]
