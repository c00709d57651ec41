from itertools import groupby

import pytest

from app.records.build_record import Outcome
from app.records.people import Visit, guest
from app.simulation.actions import Clear, Flip, Place, Tap, perform
from app.training.evidence import Weigher
from app.training.guidance import Button
from config.traits import NO_TRAITS

NEW_ORDER = ["bottom_right", "bottom_left", "top_right", "top_left", "bottom_middle", "top_middle", "screen"]


def build(station, visit, order=None):
    """In the given order, or as the table suggests. Returns the order."""
    table = station.table
    perform(station, Clear())
    station.sign_in(visit)
    guidance = perform(station, Tap(Button.START))
    while guidance.running:
        slot = order[len(guidance.done)] if order else guidance.move.step
        if not table.is_up(slot):
            perform(station, Flip())
        guidance = perform(station, Place(table.product.slots[slot], slot))
    return list(guidance.done)


def test_the_table_moves_to_a_new_order_that_the_experts_adopt_though_most_people_follow_it(open_run):
    station, experts = open_run().station, [Visit(digit * 32) for digit in "12"]
    old_order = build(station, guest())
    for _ in range(40):
        for visit in (*experts, guest()):
            assert build(station, visit) == old_order
    suggested = []
    for round_ in range(16):
        build(station, experts[round_ % 2], NEW_ORDER)
        suggested += [build(station, guest()) for _ in range(4)]
    assert [order for order, _ in groupby(suggested)] == [old_order, NEW_ORDER]
    assert build(open_run().station, guest()) == NEW_ORDER


def test_what_was_shown_is_recorded_and_a_step_asked_for_with_next_is_a_free_choice(run):
    run("tap start; place speaker top_left; tap next; place speaker top_right; place battery bottom_left")
    run("place flashlight top_middle; clear")
    (outcome,) = run.station.log.outcomes()
    assert outcome.followed == {"top_left", "top_middle"}


def test_free_steps_outweigh_followed_ones_and_clean_experts_outweigh_fumblers():
    weigher = Weigher()

    def weights(person, followed="", mistakes=0, steps="ab"):
        return weigher.weigh(
            Outcome("toy", person, NO_TRAITS, tuple(steps), frozenset(followed), mistakes, True)
        ).weights

    assert weights("new", followed="b") == (1, 0.2)
    assert weights("clumsy", followed="b", mistakes=3) == pytest.approx((0.25, 0.05))
    assert [weights("expert", followed="ab") for _ in range(4)] == [(0.2, 0.2)] * 4
    assert weights("expert", steps="ba") == (3, 3)
    kept = [weights("expert", steps="ba", followed="ab")[0] for _ in range(30)]
    assert (kept[0], kept[-1]) == pytest.approx((2.7, 0.2))
    assert weights("expert", steps="ba", mistakes=1) == (0.5, 0.5)
