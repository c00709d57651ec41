import pytest

from predictors.contract import Run
from predictors.evaluation import Split, evaluate, everything, three_quarters
from predictors.registry import make_predictor
from predictors.search import search


def markov(train):
    return make_predictor("markov", 1)


def test_the_metrics_are_the_papers():
    runs = [Run("toy", tuple(steps)) for steps in ("abc", "abc", "bac", "abc", "bca")]
    # abc: right three times. bca: b is the second guess, c is a miss, and {b, c} has never been seen.
    score = evaluate(markov, runs, [Split([0, 1, 2], [3, 4])])
    assert (score.builds, score.steps) == (2, 6)
    values = [score.rate.value, score.accuracy.value, score.coverage.value, score.top3.value]
    assert values == pytest.approx([500 / 6, 300 / 5, 300 / 6, 400 / 6])
    assert (score.coverage.low, score.coverage.high) == (0, 100)


def test_the_interval_resamples_builds_not_steps():
    runs = [Run("toy", tuple("abcd"))] * 51 + [Run("toy", tuple("wxyz"))] * 50
    # A coin tossed 100 times, once for each build, has a standard error of 5 points.
    coverage = evaluate(markov, runs, [Split([0], list(range(1, 101)))]).coverage
    assert coverage == pytest.approx((50, 50 - 1.96 * 5, 50 + 1.96 * 5), abs=1.5)


def test_with_no_prediction_there_is_no_accuracy():
    score = evaluate(markov, [Run("toy", ("a",)), Run("kite", ("a",))], [Split([0], [1])])
    assert (score.rate.value, score.accuracy, score.coverage.value) == (0, None, 0)


def test_100_100_measures_memory():
    runs = [Run("toy", tuple("abc")), Run("kite", tuple("cba"))] * 3
    assert evaluate(markov, runs, everything(runs)).coverage == (100, 100, 100)


def test_splits_are_by_build_within_each_product_and_follow_the_seed():
    runs = [Run("toy", ("a",))] * 20 + [Run("kite", ("a",))] * 2 + [Run("alone", ("a",))]
    splits = list(three_quarters(runs, repeats=4, seed=7))
    for train, test in splits:
        assert (sorted(train + test), len(train)) == (list(range(22)), 16)
    assert len({tuple(split.train) for split in splits}) == 4
    assert splits == list(three_quarters(runs, repeats=4, seed=7))
    assert not any(split in splits for split in three_quarters(runs, repeats=4, seed=8))
    fewer = next(three_quarters(runs, repeats=1, seed=7, most=3))
    assert (len(fewer.train), fewer.test) == (4, splits[0].test)


def test_the_grid_improves_on_the_random_search_without_trying_everything():
    tried = []

    def score(point):
        tried.append(-abs(point["x"] - 6) - abs(point["y"] - 2))
        return tried[-1]

    best = search({"x": range(10), "y": range(10)}, score, seed=1)
    assert len(tried) <= 16
    assert max(tried[:8]) < max(tried) == score(best)
