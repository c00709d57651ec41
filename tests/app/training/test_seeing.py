"""What the session makes of a camera that follows the hands, has doubts, or is wrong."""

from dataclasses import replace

import pytest

from app.events import Kind, Witness, summarise
from app.training.build import Build
from app.training.guidance import Button
from hardware.detector import Sight


@pytest.fixture
def unsure(run, monkeypatch):
    """The slots that the camera cannot make out."""
    slots, read = set(), run.station.vision.detector.read

    def doubting():
        reading = read()
        return replace(reading, slots=reading.slots | dict.fromkeys(slots, Sight.UNKNOWN), doubts=frozenset(slots))

    monkeypatch.setattr(run.station.vision.detector, "read", doubting)
    return slots


def kinds(run):
    return [event.kind for event in run.session.events]


def test_taking_another_open_steps_part_moves_the_suggestion_there_before_it_is_mounted(run):
    assert run("clear; tap start; take speaker") == ("place", "top_left")
    assert run("return speaker; take battery") == ("place", "bottom_left")
    assert run.guidance.unneeded is None
    assert run("place battery bottom_left; take screen") == ("flip", "screen")


def test_only_a_part_that_no_open_step_needs_gets_a_hint_and_it_is_no_mistake(open_run):
    run = open_run(product_id="pump")
    assert run("clear; tap start; take cover") == ("place", "gasket")
    assert run.guidance.sentence == "The cover is not needed now. Put it back."
    run("return cover")
    assert (run.guidance.unneeded, summarise(run.session.events).mistakes) == (None, 0)


def test_an_unreadable_slot_asks_and_yes_is_recorded_as_confirmed_by_hand(run, unsure):
    run("clear; tap start")
    unsure.add("bottom_left")
    assert run("place battery bottom_left") == ("place", "bottom_left")
    assert run.guidance.sentence == "The camera cannot tell. Is the blue battery in the bottom left slot?"
    assert run("tap yes") == ("place", "top_left")
    assert Kind.ASKED in kinds(run)
    assert [event.witness for event in run.session.events if event.kind is Kind.PLACED] == [Witness.HAND]


def test_no_is_recorded_and_the_question_waits_until_the_slot_has_changed(run, unsure):
    run("clear; tap start")
    unsure.add("top_left")
    run("tap repeat")
    run("tap no; take speaker")
    assert (run.guidance.asking, run.guidance.state, Kind.DENIED in kinds(run)) == (False, 0, True)
    assert Button.YES in run.guidance.buttons
    for change in (unsure.clear, lambda: unsure.add("top_left")):
        change()
        run.session.poll()
    assert run.guidance.asking


def test_a_wrong_part_can_be_disputed_and_the_camera_does_not_insist(run):
    run("clear; tap start; place battery top_left; tap yes; place flashlight top_middle")
    summary = summarise(run.session.events)
    assert (run.guidance.done, summary.mistakes, summary.by_hand) == (("top_left", "top_middle"), 0, True)
    stored = run.station.log.interrupted()
    assert Build.rebuilt(stored.product, stored.events).changes(run.station.vision.detector.read()) == {}
    assert run("remove top_left; place battery top_left") == ("remove", "top_left")


def test_previous_takes_a_dispute_back(run):
    assert run("clear; tap start; place battery top_left; tap yes; tap previous") == ("remove", "top_left")
    assert summarise(run.session.events).mistakes == 1


def test_the_rules_cannot_be_disputed(open_run):
    run = open_run(product_id="pump")
    run("clear; tap start; place cover cover")
    assert Button.YES not in run.guidance.buttons


def test_a_side_not_yet_seen_is_not_assumed_empty(run):
    run.station.table.contents["screen"] = "screen"
    assert run("unplug camera; plug camera; tap start; flip") == ("remove", "screen")
    assert (run.guidance.done, summarise(run.session.events).mistakes) == ((), 0)
    assert run("remove screen; place screen screen; flip") == ("place", "top_left")


def test_the_side_that_is_down_is_kept_and_corrected_when_it_is_seen_again(run):
    run("clear; tap start; place speaker top_left; flip")
    del run.station.table.contents["top_left"]
    run("tap repeat")
    assert run.guidance.state == 32
    assert (run("flip"), run.guidance.state) == (("place", "top_left"), 0)
