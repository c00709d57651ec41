import random

import numpy as np
import pytest

from config.traits import Traits
from predictors.contract import Question, Run
from predictors.evaluation import evaluate, three_quarters
from predictors.hybrid.boosting import boost
from predictors.hybrid.predictor import Hybrid
from predictors.registry import make_predictor


def fitted(runs):
    predictor = Hybrid()
    predictor.fit(runs)
    return predictor


def noisy(rng, steps, noise):
    return tuple(sorted(steps, key=lambda step: steps.index(step) + rng.gauss(0, noise)))


def test_after_one_build_it_carries_on_from_wherever_the_person_is():
    predictor = fitted([Run("toy", tuple("abcdefg"))])
    assert [predictor.rank(Question("toy", tuple(done)))[0].step for done in ("", "ab", "ae", "abcdeg")] == list("acff")


def test_every_open_step_gets_a_chance_even_one_that_nobody_has_done():
    ranked = fitted([Run("toy", tuple("abc"))] * 3).rank(Question("toy", ("a",), open=("z", "c", "b")))
    assert (ranked[0].step, {choice.step for choice in ranked}) == ("b", set("zcb"))


def test_a_new_build_counts_before_any_refit():
    predictor = fitted([Run("toy", tuple("abc"))])
    predictor.learn([Run("toy", tuple("cba"))] * 2)
    assert predictor.rank(Question("toy"))[0].step == "c"


def test_it_learns_each_workers_habit():
    orders = {"w1": "abcd", "w2": "dcba", "w3": "cadb"}
    predictor = fitted(Run("toy", tuple(order), worker) for _ in range(8) for worker, order in orders.items())
    assert [predictor.rank(Question("toy", (), worker))[0].step for worker in orders] == list("adc")


@pytest.mark.parametrize("matters", [True, False])
def test_it_uses_a_trait_only_as_far_as_it_helps(matters):
    """By chance, one set of builds can show a difference that is not there."""

    def run():
        glasses = rng.random() < 0.5
        backwards = glasses if matters else rng.random() < 0.5
        traits = Traits(glasses=glasses, sleep=rng.randint(1, 5))
        return Run("toy", noisy(rng, "edcba" if backwards else "abcde", 0.3), traits=traits)

    rng, questions = random.Random(0), [Question("toy", traits=Traits(glasses=each)) for each in (False, True, None)]
    predictors = [fitted(run() for _ in range(240)) for _ in range(5)]
    plain, with_glasses, unsaid = (np.array([dict(each.rank(q))["e"] for each in predictors]) for q in questions)
    assert unsaid.mean() == pytest.approx(0.5, abs=0.1)
    assert min(with_glasses - plain) > 0.7 if matters else np.mean(abs(with_glasses - plain)) < 0.1


def test_a_related_product_settles_what_its_own_builds_leave_open():
    own = [Run("van", tuple("axy")), Run("van", tuple("ayx"))]
    for first, second in ("xy", "yx"):
        related = [Run("truck", ("a", first, second, "z"))] * 6
        assert fitted(own + related).rank(Question("van", ("a",)))[0].step == first


@pytest.mark.parametrize("noise", [0.4, 2])
def test_its_probabilities_are_calibrated_and_it_beats_the_back_off(noise):
    rng = random.Random(1)
    runs = [Run("toy", noisy(rng, "abcdefghi", noise)) for _ in range(200)]
    splits = list(three_quarters(runs, repeats=2, seed=0))
    score = evaluate(lambda _: Hybrid(), runs, splits)
    assert score.confidence == pytest.approx(score.coverage.value, abs=5)
    assert score.coverage.value >= evaluate(lambda _: make_predictor("backoff"), runs, splits).coverage.value - 0.5


def test_it_works_for_200_steps():
    rng, steps = random.Random(2), [f"s{n}" for n in range(200)]
    predictor = fitted(Run("engine", noisy(rng, steps, 0.3)) for _ in range(12))
    guesses = [predictor.rank(Question("engine", tuple(steps[:count])))[0].step for count in range(200)]
    assert guesses == steps


def test_the_kept_trees_give_the_scores_that_they_were_grown_to():
    rows = np.random.default_rng(0).random((600, 5), np.float32)
    target, seen = 3 * (rows[:, 0] > 0.5) + rows[:, 1], []

    def slopes(scores):
        seen.append(scores.copy())
        return scores - target, np.ones(len(rows))

    scores = boost(rows, slopes, [1, 1, 0, 0, 0]).scores(rows)
    assert np.abs(scores - seen[-1]).max() < 0.1
    assert np.abs(scores - target).mean() < 0.3 * np.abs(target - target.mean()).mean()
