"""The papers' rules, on examples small enough to work out by eye."""

import sys

import pytest

from config.errors import UserError
from config.traits import NO_TRAITS, Traits
from predictors import classifiers
from predictors.contract import Question, Run
from predictors.encoding import TraitBits
from predictors.registry import available, make_predictor

ME = Traits(gender="male", height_cm=180, sleep=4, glasses=False)
FEMALE, SHORT, TIRED, GLASSES = (
    ME.model_copy(update=change)
    for change in [{"gender": "female"}, {"height_cm": 160}, {"sleep": 1}, {"glasses": True}]
)


def answer(name, runs, done="", traits=NO_TRAITS, order=None):
    """`runs` are strings of steps, or pairs of those and traits."""
    predictor = make_predictor(name, order)
    pairs = [(run, NO_TRAITS) if isinstance(run, str) else run for run in runs]
    predictor.fit(Run("toy", tuple(steps), traits=its) for steps, its in pairs)
    return {step: pytest.approx(p) for step, p in predictor.rank(Question("toy", tuple(done), traits=traits))}


def test_traits_are_four_bits_with_the_papers_thresholds():
    assert TraitBits.of(Traits(gender="male", height_cm=174, sleep=3, glasses=True)) == (True,) * 4
    assert TraitBits.of(Traits(gender="female", height_cm=173.9, sleep=2, glasses=False)) == (False,) * 4
    assert TraitBits.of(Traits(gender="other")) == (None,) * 4


@pytest.mark.parametrize(
    ("firsts", "plain", "stable"),
    [("ab", "b", "a"), ("abb", "b", "b"), ("abc", "c", "c"), ("abab", "b", "a"), ("abba", "a", "b")],
)
def test_a_miss_replaces_a_two_level_entry_or_first_unsettles_it(firsts, plain, stable):
    assert answer("two-level", firsts) == {plain: 1}
    assert answer("two-level-stable", firsts) == {stable: 1}


def test_the_two_level_register_is_as_long_as_the_order():
    runs = ["abc", "bad"]
    assert answer("two-level", runs, "ab", order=1) == {"d": 1}
    assert answer("two-level", runs, "ab", order=2) == {"c": 1}
    assert answer("two-level", runs, "c", order=1) == {}


def test_markov_counts_next_states_and_the_most_frequent_wins():
    assert list(answer("markov", ["ab", "ac", "ac", "ba"], "a").items()) == [("c", 2 / 3), ("b", 1 / 3)]


@pytest.mark.parametrize("order", range(1, 8))
def test_padding_lets_any_order_predict_from_the_first_step(order):
    assert answer("markov", ["abc"], "", order=order) == {"a": 1}
    assert answer("markov", ["abc"], "a", order=order) == {"b": 1}


def test_markov_has_no_prediction_for_a_new_path_or_other_traits():
    assert answer("markov", ["abc"], "ba", order=2) == {}
    assert answer("markov", ["abc"], "ba", order=1) == {"c": 1}
    assert answer("markov", [("abc", ME)], "a", SHORT) == {}


def test_ppm_falls_back_only_as_far_as_it_must():
    runs = ["abcx", "bacy", "bacy", "cabz", "cabz", "cabz", "cabz"]
    assert answer("ppm", runs, "abc", order=3) == {"x": 1}
    assert answer("ppm", runs, "abc", order=2) == {"x": 1 / 3, "y": 2 / 3}
    assert answer("ppm", runs, "acb", order=3) == {"z": 1}
    assert answer("ppm", runs, "bca", order=3) == {"x": 1 / 7, "y": 2 / 7, "z": 4 / 7}
    assert answer("ppm", runs, "bc", order=3) == {}


def test_ppmn_asks_its_neighbours_only_when_it_has_no_answer_of_its_own():
    assert answer("ppmn", [("a", ME), ("b", FEMALE), ("b", SHORT)], traits=ME) == {"a": 1}


def test_each_neighbour_has_one_vote_however_often_it_built():
    runs = [("a", FEMALE)] * 5 + [("b", SHORT), ("b", GLASSES), ("b", GLASSES), ("a", GLASSES)]
    assert list(answer("ppmn", runs, traits=ME).items()) == [("b", 2 / 3), ("a", 1 / 3)]


def test_a_tie_between_neighbours_goes_to_gender_then_height_then_sleep_then_glasses():
    runs = [("g", GLASSES), ("s", TIRED), ("h", SHORT), ("f", FEMALE)]
    assert list(answer("ppmn", runs, traits=ME)) == ["f", "h", "s", "g"]


def test_ppmn_has_no_prediction_from_people_two_traits_away():
    assert answer("ppmn", [("a", FEMALE.model_copy(update={"sleep": 1}))], traits=ME) == {}


def test_ppmn_does_not_guess_a_missing_trait():
    unsure = ME.model_copy(update={"glasses": None})
    assert answer("ppmn", [("a", ME), ("a", GLASSES)], traits=unsure) == {}
    assert answer("ppmn", [("a", unsure)], traits=ME) == {}


def test_a_tree_uses_a_trait_that_is_told_and_averages_over_one_that_is_not():
    runs = [("ab", ME)] + [("ba", FEMALE)] * 3
    assert answer("cart", runs, traits=ME) == {"a": 1}
    assert answer("cart", runs, traits=NO_TRAITS) == {"b": 0.75, "a": 0.25}
    assert answer("cart", [("ab", ME)] * 3 + [("ba", FEMALE)], traits=NO_TRAITS) == {"a": 0.75, "b": 0.25}


def test_a_tree_whose_next_state_cannot_follow_has_no_prediction():
    assert answer("cart", ["abc"], "b") == {"a": 1}
    assert answer("cart", ["abc"], "c") == {}


def test_a_tree_tells_the_states_of_a_long_product_apart():
    steps = "".join(map(chr, range(200, 260)))
    assert answer("cart", [steps, steps[-1] + steps[:-1]], steps[-1] + steps[:3]) == {steps[3]: 1}


def test_too_many_states_are_refused(monkeypatch):
    monkeypatch.setattr(classifiers, "MOST_STATES", 2)
    with pytest.raises(UserError, match="3 different states"):
        answer("gbdt", ["abc"])


def test_masked_back_off_adds_three_counts():
    # After a: earliest open b 1, c 2; directly after a, b 2, c 1; after exactly {a}, b 1, c 1.
    b = ((1.05 / 3.1 + 2) / 4 + 1) / 3
    assert answer("backoff", ["abc", "acb", "cab"], "a") == {"b": b, "c": 1 - b}


def test_asking_for_the_lstm_without_its_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(UserError, match=r'pip install ".\[lstm\]"'):
        make_predictor("lstm")
    assert "lstm" not in available()
