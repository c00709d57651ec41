import random
import sqlite3
from contextlib import closing

import pytest

from app.events import Kind, Label, Status, Witness, summarise
from app.records.people import Visit
from app.simulation.actions import Flip, Place, Plug, Remove, Tap, perform
from app.simulation.runs import SimulatedClock
from app.training.build import Build
from app.training.guidance import Advice, Button
from app.training.session import Command
from config.errors import UserError
from hardware.detector import Reading, Sight

MODULES = (
    "place speaker top_left; place flashlight top_middle; place speaker top_right;"
    "place battery bottom_left; place flashlight bottom_middle; place battery bottom_right"
)
WHOLE = f"clear; tap start; {MODULES}; flip; place screen screen"


def test_the_products_own_order_is_used_at_first_and_keeps_to_the_upper_side(run):
    assert run("clear") == ("idle", None)
    assert run("tap start") == ("place", "top_left")
    assert run(MODULES) == ("flip", "screen")
    assert run("flip") == ("place", "screen")
    assert run("place screen screen") == ("done", None)
    assert run.guidance.state == 127


def test_the_suggestion_follows_a_trainee_who_turns_the_workpiece(run):
    assert run("tap start; flip") == ("place", "screen")
    assert run("flip") == ("place", "top_left")


def test_a_wrong_part_stops_the_guidance_until_it_is_out(run):
    assert run("tap start; place battery top_right") == ("remove", "top_right")
    assert run.guidance.sentence == "Wrong part. Take the blue battery out of the top right slot."
    assert run("tap next; place speaker top_left") == ("remove", "top_right")
    assert run.guidance.state == 32
    assert run("flip") == ("flip", "top_right")
    assert run("flip; remove top_right") == ("place", "top_right")
    assert summarise(run.session.events).mistakes == 1


def test_a_part_that_comes_out_reopens_its_step_and_is_no_mistake(run):
    assert run("tap start; place speaker top_left; place battery bottom_left; remove top_left") == ("place", "top_left")
    assert (run.guidance.state, summarise(run.session.events).mistakes) == (4, 0)


def test_two_parts_placed_at_once_both_count_even_if_one_needs_the_other(open_run):
    run = open_run(product_id="pump")
    run("tap start")
    run.station.table.place("cover", "cover")
    run.station.table.place("gasket", "gasket")
    run.session.poll()
    assert run.guidance.done == ("gasket", "cover")


@pytest.mark.parametrize("sight", [Sight.HIDDEN, Sight.UNKNOWN])
def test_a_slot_that_cannot_be_read_keeps_what_was_last_seen(tablet, sight):
    build = Build(tablet)
    build.start()
    build.observe(Reading(None, {"top_left": "speaker"}))
    build.observe(Reading(None, dict.fromkeys(tablet.slots, sight)))
    assert build.done == ["top_left"]


def test_with_a_camera_next_offers_every_open_step_in_turn_and_places_nothing(run, tablet):
    first = run("tap start")
    offered = [run("tap next") for _ in tablet.steps]
    assert {slot for _, slot in offered} == set(tablet.slots)
    assert (offered[-1], run.guidance.state) == (first, 0)


def test_with_a_camera_previous_shows_past_steps_and_undoes_nothing(run):
    run("tap start; place speaker top_right; place battery bottom_left; tap previous")
    assert (run.guidance.review.step, run.guidance.review.contents) == ("bottom_left", {"top_right": "speaker"})
    run("tap previous; tap previous")
    assert (run.guidance.review.step, run.guidance.state) == ("top_right", 12)
    assert run("tap next") == ("place", "top_left")
    assert run.guidance.review is None


def test_without_a_camera_next_confirms_each_step_and_previous_takes_it_back(run):
    assert run("unplug camera; tap start" + "; tap next" * 6) == ("flip", "screen")
    assert run.guidance.sentence == "Turn it over. Put the screen in the front frame."
    assert run("tap next") == ("done", None)
    assert run.guidance.result.by_hand
    assert run("tap previous") == ("flip", "screen")
    assert run("tap previous") == ("place", "bottom_right")
    assert run.guidance.state == 62
    assert {event.witness for event in run.session.events if event.kind is Kind.PLACED} == {Witness.HAND}
    assert run.station.log.interrupted() is not None


def test_a_camera_that_comes_back_has_the_last_word_and_its_loss_is_no_mistake(run):
    run("tap start; place speaker top_left; unplug camera; tap next; place battery bottom_left; plug camera")
    assert run.guidance.done == ("top_left", "bottom_left")
    assert summarise(run.session.events).mistakes == 0


def test_a_command_meant_for_guidance_that_has_gone_is_dropped(run):
    run("unplug camera; tap start")
    twice = Command(Button.NEXT, meant_for=run.guidance)
    run.session.command(twice)
    run.session.command(twice)
    assert run.guidance.done == ("top_left",)


def test_a_part_placed_too_early_is_a_mistake(open_run):
    run = open_run(product_id="pump")
    assert run("tap start; place cover cover") == ("remove", "cover")
    assert run.guidance.sentence.startswith("Out of order.")
    assert run("remove cover") == ("place", "gasket")


def test_a_step_that_places_nothing_is_confirmed_by_hand_and_reopens_with_its_parts(open_run):
    run = open_run(product_id="pump")
    run("tap start; place gasket gasket; place cover cover; place screw left; place screw right")
    assert run.guidance.sentence == "Tighten both screws, then tap Next."
    assert run("tap next") == ("flip", "plate")
    assert run("remove left; place screw left") == ("place", "tighten")
    assert run("tap next; flip; place plate plate") == ("done", None)
    assert not run.guidance.result.by_hand


def test_the_kit_is_taken_apart_from_the_top_down_before_the_next_build(open_run):
    run = open_run(product_id="pump")
    run("tap start; flip; place plate plate; flip; place gasket gasket; place cover cover")
    run("place screw left; place screw right; tap next")
    taken, (advice, slot) = [], run("tap start")
    while advice != "idle":
        taken.append(slot if advice == "remove" else advice)
        advice, slot = run(f"remove {slot}" if advice == "remove" else "flip")
    assert taken == ["right", "left", "cover", "gasket", "flip", "plate"]
    assert run("place plate plate; remove plate") == ("idle", None)
    assert run("tap start") == ("place", "plate")
    assert (run.guidance.state, summarise(run.session.events).mistakes) == (0, 0)


def test_a_kit_left_half_apart_is_remembered_without_a_camera(open_run):
    open_run()("unplug camera; tap start" + "; tap next" * 7 + "; tap start; tap next; tap next")
    run = open_run()
    assert run("unplug camera") == ("remove", "bottom_middle")
    assert run("tap next;" * 5) == ("idle", None)
    assert run("tap previous") == ("remove", "top_left")


def test_what_lies_on_a_part_that_came_out_must_come_off_first_and_that_is_no_mistake(open_run):
    run = open_run(product_id="pump")
    assert run("tap start; place gasket gasket; place cover cover; remove gasket") == ("remove", "cover")
    assert run("remove cover") == ("place", "gasket")
    assert summarise(run.session.events).mistakes == 0


def test_a_step_that_the_camera_disproves_is_not_learned_nor_counted_as_confirmed_by_hand(run):
    run("tap start; unplug camera; tap next; plug camera; place battery bottom_left")
    assert not summarise(run.session.events).by_hand
    run("clear")
    assert [stored.steps for stored in run.station.log.outcomes()] == [("bottom_left",)]


def test_taking_the_finished_product_apart_needs_no_button_and_is_not_recorded(run):
    assert run(f"{WHOLE}; remove screen") == ("flip", "bottom_right")
    assert run.session.events == ()
    assert [len(stored.steps) for stored in run.station.log.outcomes()] == [7]


def test_the_end_screen_has_the_time_the_mistakes_and_each_steps_time(open_run):
    clock = SimulatedClock()
    run = open_run(clock=clock)
    clock.now_s = 100
    for line in f"tap start; place battery top_left; remove top_left; {MODULES}; flip; place screen screen".split(";"):
        clock.now_s += 2
        run(line)
    result = run.guidance.result
    assert (result.duration_s, result.mistakes, list(result.step_s.values())) == (20, 1, [6, 2, 2, 2, 2, 2, 4])


def test_the_instruction_is_spoken_and_captions_carry_on_without_a_voice(run):
    run("tap start")
    assert run.station.voice.saying == f"{run.guidance.sentence} {run.guidance.key_point}"
    assert run.guidance.sentence == "Put the white speaker in the top left slot."
    assert run("unplug speech; place speaker top_left") == ("place", "top_middle")
    assert run.station.voice.saying is None
    run("plug speech; tap repeat")
    assert run.station.voice.saying.startswith(run.guidance.sentence)


@pytest.mark.parametrize("predictor", ["hybrid", "ppmn", "gbdt"])
def test_the_table_learns_an_order_and_still_knows_it_after_a_restart(data, open_run, predictor):
    (data / "settings.toml").write_text(f"prediction.predictor = '{predictor}'")
    run = open_run()
    run("tap start; place battery bottom_right; place speaker top_right")
    assert run("clear; tap start") == ("place", "bottom_right")
    run = open_run()
    assert run("clear; tap start; place battery bottom_right") == ("place", "top_right")


def test_an_interrupted_build_resumes_where_it_stopped_and_the_break_takes_no_time(open_run):
    clock = SimulatedClock()
    run = open_run(clock=clock)
    run.station.sign_in(Visit("7" * 32, "Ștefan"))
    run("tap start")
    clock.now_s = 5
    run("place speaker top_left; tap next; place battery top_middle")
    before, clock.now_s = run.guidance, 9000
    run = open_run(clock=clock)
    run.station.resume(run.station.log.interrupted())
    assert (run.guidance, run.session.visit.name) == (before, "Ștefan")
    assert summarise(run.session.events).duration_s == 5


def test_a_running_build_keeps_its_revision_and_the_next_takes_the_new_one(data, open_run):
    open_run(product_id="pump")("tap start; place gasket gasket")
    path = data / "products" / "pump" / "product.toml"
    path.write_text(path.read_text().replace("revision = 1", "revision = 2").replace('"opening"', '"top"'))
    run = open_run(product_id="pump")
    run.station.resume(run.station.log.interrupted())
    assert (run.guidance.product.revision, run.guidance.sentence) == (1, "Put the cover in the opening.")
    run("clear; tap start; place gasket gasket")
    assert (run.guidance.product.revision, run.guidance.sentence) == (2, "Put the cover in the top.")


def test_the_next_person_gives_up_an_interrupted_build_and_takes_it_apart(run):
    run("tap start; place speaker top_left")
    run.session.sign_out()
    run.station.sign_in(Visit("8" * 32))
    assert (run.guidance.advice, run.guidance.mistake) == (Advice.REMOVE, False)
    assert run.station.log.interrupted() is None


def test_what_could_not_be_stored_is_not_shown_and_is_stored_once_it_can_be(data, run):
    run("tap start")
    with closing(sqlite3.connect(data / "records.db")) as other:
        other.execute("ALTER TABLE builds RENAME TO away")
        with pytest.raises(UserError, match=r"records\.db"):
            run("place speaker top_left")
        assert run.guidance.state == 0
        other.execute("ALTER TABLE away RENAME TO builds")
    run.session.poll()
    stored = run.station.log.interrupted().events
    assert [event.step for event in stored if event.kind is Kind.PLACED] == ["top_left"] == list(run.guidance.done)


def random_action(rng, table):
    slots = [slot for slot in table.product.slots if table.is_up(slot)]
    slot, luck = rng.choice(slots), rng.random()
    if luck < 0.25:
        return Tap(rng.choice([*Button, Button.NEXT, Button.START, Button.NEXT]))
    if luck < 0.3:
        return Plug("camera", rng.random() < 0.6)
    if luck < 0.42:
        return Flip()
    if slot not in table.contents:
        return Place(table.product.slots[slot] if luck < 0.95 else rng.choice(list(table.product.parts)), slot)
    return Remove(slot) if luck < 0.6 or table.contents[slot] != table.product.slots[slot] else Tap(Button.START)


@pytest.mark.parametrize("product_id", ["tablet", "pump"])
@pytest.mark.parametrize("seed", range(4))
def test_whatever_happens_the_advice_is_legal_and_the_stored_events_rebuild_the_build(open_run, product_id, seed):
    run, rng, steps_done = open_run(product_id=product_id), random.Random(seed), 0
    session, table = run.session, run.station.table
    for _ in range(600):
        guidance = perform(run.station, random_action(rng, table))
        if guidance.watched:
            seen = {slot: guidance.move.contents.get(slot) for slot in table.product.slots if table.is_up(slot)}
            disputed = {event.step for event in session.events if event.kind is Kind.DISPUTED}
            assert all(part == table.contents.get(slot) for slot, part in seen.items() if slot not in disputed)
        if guidance.running:
            assert guidance.move.outward or guidance.move.step in guidance.product.open_after(guidance.done)
            stored = run.station.log.interrupted()
            rebuilt = Build.rebuilt(stored.product, stored.events)
            for name in ("contents", "done", "side", "suggested", "watched", "can_take_back"):
                assert getattr(rebuilt, name) == getattr(session.build, name)
            steps_done += any(event.label is Label.CORRECT for event in stored.events[-3:])
        elif guidance.advice is Advice.DONE:
            assert summarise(session.events).status is Status.FINISHED
        if rng.random() < 0.02:
            run("clear")
    assert steps_done > 10
