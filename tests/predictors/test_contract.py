"""What every predictor must do."""

import pickle
import random
from importlib.util import find_spec

import pytest

from config.traits import Traits
from predictors.contract import Question, Run
from predictors.registry import PREDICTORS, make_predictor

STEPS = tuple("abcde")


@pytest.fixture(params=PREDICTORS)
def make(request):
    if request.param == "lstm" and not find_spec("torch"):
        pytest.skip("the lstm extra is not installed")

    def fitted(runs):
        predictor = make_predictor(request.param)
        predictor.fit(runs)
        return predictor

    return fitted


def random_traits(rng):
    return Traits(gender=rng.choice(["male", "female", "other", None]), sleep=rng.choice([1, 5, None]))


def random_runs(seed):
    rng = random.Random(seed)
    return [Run("toy", tuple(rng.sample(STEPS, rng.randint(0, 5))), f"w{n % 3}", random_traits(rng)) for n in range(14)]


def random_questions(seed):
    rng = random.Random(seed)
    for _ in range(40):
        done = tuple(rng.sample([*STEPS, "stranger"], rng.randint(0, 4)))
        left = [step for step in (*STEPS, "new") if step not in done]
        yield Question("toy", done, "w1", random_traits(rng), rng.choice([None, tuple(rng.sample(left, 2))]))


def test_it_abstains_about_a_product_that_it_has_not_seen(make):
    assert make([]).rank(Question("toy")) == []
    assert make([Run("toy", STEPS), Run("kite", ())]).rank(Question("kite")) == []


def test_it_learns_a_fixed_order_for_each_product(make):
    predictor = make([Run("toy", tuple("abc")), Run("kite", tuple("cab"))] * 4)
    for product, order in [("toy", "abc"), ("kite", "cab")]:
        assert "".join(predictor.rank(Question(product, tuple(order[:n])))[0].step for n in range(3)) == order
    assert predictor.rank(Question("toy", tuple("abc"))) == []


def test_it_is_useful_after_one_build_even_of_one_step(make):
    assert make([Run("toy", ("a",))]).rank(Question("toy"))[0].step == "a"
    assert make([Run("toy", ("b", "a"))]).rank(Question("toy", ("b",)))[0].step == "a"


def test_it_ranks_only_legal_steps_with_probabilities_that_add_up(make):
    predictor, answered = make(random_runs(1)), 0
    for question in random_questions(2):
        ranked = predictor.rank(question)
        steps, chances = [choice.step for choice in ranked], [choice.p for choice in ranked]
        assert len(set(steps)) == len(steps)
        assert set(steps) <= set(question.open or STEPS) - set(question.done)
        assert chances == sorted(chances, reverse=True)
        assert not ranked or sum(chances) == pytest.approx(1)
        answered += bool(ranked)
    assert answered


def test_it_is_repeatable_and_answering_teaches_it_nothing(make):
    first, second, questions = make(random_runs(3)), make(random_runs(3)), list(random_questions(4))
    assert list(map(first.rank, questions)) == list(map(second.rank, reversed(questions)))[::-1]


def test_its_slow_work_can_go_to_another_process(make):
    here, there = make(random_runs(5)), make([])
    there.learn(random_runs(5))
    if job := there.refit_job():
        there.adopt(pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))())))
    assert there.refit_job() is None
    assert all(here.rank(question) == there.rank(question) for question in random_questions(6))
