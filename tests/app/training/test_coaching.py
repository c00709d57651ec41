import random

import pytest

from app.attempts import Attempt, Practice, Trouble
from app.events import Help, Kind, Mode
from app.records.people import Visit
from app.records.sign_offs import SignOff, add_sign_off
from app.simulation.actions import Flip, Place, Plug, Remove, Tap, Wait, perform
from app.simulation.runs import SimulatedClock, build_once
from app.simulation.trainees import Trainee
from app.training import encouragement
from app.training.guidance import Advice, Button
from app.training.mastery import DAY_S, Standing
from config.preferences import Preferences

PERSON = Visit("9" * 32, "Trainee")
MODULES = (
    "place speaker top_left; place flashlight top_middle; place speaker top_right;"
    "place battery bottom_left; place flashlight bottom_middle; place battery bottom_right"
)


@pytest.fixture
def clock():
    return SimulatedClock()


@pytest.fixture
def run(open_run, clock):
    run = open_run(clock=clock, wall_clock=clock)
    run.station.sign_in(PERSON)
    run.session.tutor.chosen = None
    return run


def begin(run, mode=None):
    run("clear")
    if mode:
        run.session.choose_mode(mode)
    run("tap start")


def build(run, clock, mode=None, step_s=2):
    begin(run, mode)
    first = run.guidance.mode, run.guidance.help
    for line in f"{MODULES}; flip; place screen screen; flip".split(";"):
        clock.now_s += step_s
        run(line)
    return first


def levels(run):
    return {step: run.session.tutor.help_for(run.session.build, step) for step in run.session.product.step}


def test_help_fades_and_three_clean_tests_qualify(run, clock):
    course = [build(run, clock) for _ in range(6)]
    assert not run.session.qualification.holds
    course.append(build(run, clock))
    assert run.session.qualification.holds
    assert course == [
        *[(Mode.LEARN, Help.DETAILED)] * 2,
        (Mode.LEARN, Help.CONCISE),
        (Mode.PRACTISE, Help.HINT),
        *[(Mode.TEST, Help.NONE)] * 3,
    ]
    begin(run)
    assert run.guidance.mode is Mode.ASSIST
    revised = run.session.product.model_copy(update={"revision": 2})
    assert run.session.tutor.qualification(run.session.standing, revised).state == "outdated"


def test_one_observation_moves_mastery_as_bayes_rule_says():
    alone = Practice(0, 1, Mode.PRACTISE, True, True, 9, {"a": Attempt(Help.NONE, Trouble.NONE, True, 3)}, 3, {})
    after = 0.05 * 0.97 / (0.05 * 0.97 + 0.95 * 0.3)
    standing = Standing().after(alone)
    assert standing.mastery("a", 0) == pytest.approx(after + 0.3 * (1 - after))
    assert standing.mastery("a", 14 * DAY_S) == pytest.approx((standing.mastery("a", 0) + 0.05) / 2)


@pytest.mark.parametrize(("step_s", "patience_s"), [(2, 11), (6, 27)])
def test_a_hint_comes_after_hesitation_by_that_persons_own_pace(run, clock, step_s, patience_s):
    for _ in range(3):
        build(run, clock, step_s=step_s)
    begin(run)
    for waited_s, expected in [(patience_s - 1, Help.HINT), (2, Help.CONCISE), (patience_s + 1, Help.DETAILED)]:
        clock.now_s += waited_s
        assert perform(run.station, Wait()).help is expected


def test_assist_is_silent_however_long_it_takes_until_a_mistake_and_help_is_one_tap_away(run, clock):
    begin(run, Mode.ASSIST)
    clock.now_s += 500
    assert (perform(run.station, Wait()).silent, run.station.voice.saying) == (True, None)
    run("place battery top_left")
    assert (run.guidance.mistake, run.guidance.help) == (True, Help.DETAILED)
    run("remove top_left; place speaker top_left")
    assert run.guidance.silent
    run("tap help")
    assert (run.guidance.silent, bool(run.guidance.key_point)) == (False, True)


def test_a_test_ends_by_showing_both_sides_and_what_fell_out_meanwhile_is_found(run):
    begin(run, Mode.TEST)
    assert run(f"{MODULES}; flip; place screen screen")[0] == "flip"
    del run.station.table.contents["top_left"]
    assert run("flip") == ("place", "top_left")
    assert run("place speaker top_left; flip") == ("done", None)


@pytest.mark.parametrize("slip", ["place battery top_left; remove top_left", "tap help"])
def test_a_mistake_or_help_breaks_the_row_of_tests(run, clock, slip):
    for _ in range(2):
        build(run, clock, Mode.TEST)
    begin(run, Mode.TEST)
    run(f"{slip}; {MODULES}; flip; place screen screen; flip")
    assert (run.session.qualification.holds, run.session.standing.streak) == (False, 0)


def test_a_test_that_is_interrupted_neither_counts_nor_breaks_the_row(run, clock):
    build(run, clock, Mode.TEST)
    begin(run, Mode.TEST)
    begin(run, Mode.TEST)
    run.station.sign_out()
    run.station.resume(run.station.log.interrupted())
    assert run(f"{MODULES}; flip; place screen screen; flip") == ("done", None)
    assert run.session.standing.streak == 1


def test_time_on_another_page_is_no_hesitation(run, clock):
    begin(run, Mode.PRACTISE)
    clock.now_s += 100
    run.session.leave_out(100)
    assert perform(run.station, Wait()).silent


@pytest.mark.parametrize(
    "script", ["unplug camera; tap next", f"unplug camera; plug camera; {MODULES}; flip; place screen screen; flip"]
)
def test_a_test_that_the_camera_did_not_see_in_full_qualifies_nobody(run, script):
    for _ in range(3):
        run("plug camera")
        begin(run, Mode.TEST)
        assert run(script) == ("done", None)
    assert (run.session.qualification.holds, run.session.qualification.awaits_sign_off) == (False, True)


def test_a_qualification_keeps_the_rule_it_was_earned_under_expires_and_is_renewed(run, clock):
    run.station.change_settings({"coach.clean_builds": 1})
    run.station.sign_in(visit := run.station.people.named("Ana"))
    build(run, clock, Mode.TEST)
    run.station.change_settings({"coach.clean_builds": 2})
    run.station.sign_in(visit)
    assert run.session.qualification.holds
    clock.now_s += 366 * DAY_S
    for expected in ("expired", "expired", "qualified"):
        assert run.session.qualification.state == expected
        build(run, clock, Mode.TEST)


def test_a_sign_off_qualifies_and_its_withdrawal_voids_the_tests_before_it(run, clock):
    def sign(granted):
        clock.now_s += 60
        add_sign_off(run.station.database, SignOff(visit.person_id, "tablet", 1, clock.now_s, "Bo", granted))
        run.station.sign_in(visit)
        return run.session.qualification

    run.station.change_settings({"coach.clean_builds": 1, "coach.sign_off": True})
    run.station.sign_in(visit := run.station.people.named("Ana"))
    build(run, clock, Mode.TEST)
    assert (run.session.qualification.holds, run.session.qualification.awaits_sign_off) == (False, True)
    assert sign(True) == ("qualified", clock.now_s, clock.now_s + 365.25 * DAY_S, "Bo", False)
    run.station.change_settings({"coach.sign_off": False})
    assert sign(False) == ("withdrawn", None, None, None, False)
    run.station.change_settings({"coach.clean_builds": 2})
    sign(False)
    build(run, clock, Mode.TEST)
    sign(False)
    build(run, clock, Mode.TEST)
    assert not run.session.qualification.holds


@pytest.mark.parametrize(("fading", "helped"), [("sooner", 2), ("usual", 3), ("later", 4)])
def test_the_supervisor_sets_how_soon_help_fades(run, clock, fading, helped):
    run.station.change_settings({"coach.fading": fading, "coach.mode": "learn"})
    course = [build(run, clock) for _ in range(6)]
    assert {mode for mode, _ in course} == {Mode.LEARN}
    assert sum(level >= Help.CONCISE for _, level in course) == helped


def test_a_free_build_is_unprompted_so_the_predictor_takes_it_as_a_free_choice(run, clock):
    build(run, clock, Mode.FREE)
    run("clear")
    assert [outcome.followed for outcome in run.station.log.outcomes()] == [frozenset()]


def test_time_away_brings_help_back_when_the_refresher_is_due(run, clock, tablet):
    for _ in range(7):
        build(run, clock)
    run("clear")
    standing = run.session.standing
    clock.now_s = standing.refresher_time - 60
    assert run.session.tutor.recommended(tablet) is Mode.ASSIST
    clock.now_s += 120
    assert run.session.tutor.recommended(tablet) is Mode.LEARN
    assert encouragement.explanation(standing, "screen", clock.now_s) == "It has been a while."


def test_the_forecast_has_a_range_and_shrinks(run, clock, tablet):
    few, likely, many = Standing().builds_to_go(tablet, 0, 3)
    assert 7 <= few < likely < many
    for _ in range(6):
        build(run, clock)
    assert run.session.standing.builds_to_go(tablet, clock.now_s, 3)[:2] == (1, 1)


def test_with_timing_off_no_time_is_stored_and_slowness_costs_nothing(run, clock):
    run.station.prefer(Preferences(timing=False))
    build(run, clock, Mode.ASSIST, step_s=300)
    assert {(event.start_s, event.end_s) for event in run.session.events} == {(None, None)}
    assert {attempt.trouble for attempt in run.session.standing.last.values()} == {Trouble.NONE}


def test_the_language_changes_mid_build_and_pictures_only_is_silent(run):
    begin(run)
    run.station.prefer(Preferences(language="ro"))
    assert run.station.voice.saying.startswith("Pune difuzorul alb în locașul din stânga sus. Ține-l")
    run.station.prefer(Preferences(language="de", output="pictures"))
    assert (run.guidance.sentence, run.station.voice.saying) == ("Weißer Lautsprecher: oben links einsetzen.", None)


def train(run, clock, rng, builds):
    trainee = Trainee.drawn(rng)
    for _ in range(builds):
        run.session.tutor.chosen = rng.choice([None, None, *encouragement.MODES])
        build_once(run.station, clock, trainee)
        clock.now_s += rng.choice([0, 0, 9 * DAY_S])
    run("clear")


@pytest.mark.parametrize("seed", range(6))
def test_replaying_the_records_gives_the_same_mastery(open_run, run, clock, seed):
    train(run, clock, random.Random(seed), 8)
    live, again = run.session.standing, open_run(clock=clock, wall_clock=clock)
    again.station.sign_in(PERSON)
    assert again.session.standing == live != Standing()


@pytest.mark.parametrize("seed", range(8))
def test_a_mistake_never_lowers_help_in_this_build_or_the_next(run, clock, tablet, seed):
    train(run, clock, rng := random.Random(seed), seed)
    begin(run, rng.choice([Mode.LEARN, Mode.PRACTISE, Mode.ASSIST]))
    before, slot = (
        levels(run),
        rng.choice([slot for slot, part in tablet.slots.items() if part in ("speaker", "battery")]),
    )
    for line in (f"place flashlight {slot}", f"remove {slot}"):
        run(line)
        assert all(level >= before[step] for step, level in levels(run).items())
    run(f"place {tablet.slots[slot]} {slot}")
    begin(run)
    assert levels(run)[slot] >= before[slot]


@pytest.mark.parametrize("seed", range(6))
def test_a_test_never_shows_any_help(run, clock, tablet, seed):
    rng, table = random.Random(seed), run.station.table
    begin(run, Mode.TEST)
    for _ in range(150):
        slot = rng.choice([slot for slot in tablet.slots if table.is_up(slot)])
        move = Remove(slot) if slot in table.contents else Place(rng.choice(list(tablet.parts)), slot)
        clock.now_s += rng.choice([1, 100])
        taps = [Tap(button) for button in (Button.NEXT, Button.PREVIOUS, Button.REPEAT, Button.YES)]
        guidance = perform(run.station, rng.choice([move, move, Flip(), Wait(), *taps]))
        assert (guidance.shown.step, guidance.key_point, guidance.mistake, guidance.unneeded) == (None, "", False, None)
        assert not any(thing.name in guidance.sentence for thing in (*tablet.parts.values(), *tablet.steps))
    assert not {Kind.SHOWN, Kind.STALLED} & {event.kind for event in run.session.events}


@pytest.mark.parametrize("seed", range(8))
def test_a_device_fault_never_lowers_mastery(run, clock, tablet, seed):
    train(run, clock, rng := random.Random(seed), 2 + seed)
    begin(run, rng.choice([Mode.LEARN, Mode.PRACTISE, Mode.ASSIST]))
    began_s, before = clock.now_s, run.session.standing
    for line in f"{MODULES}; flip; place screen screen".split(";"):
        if rng.random() < 0.5:
            perform(run.station, Plug(rng.choice(["camera", "camera", "speech"]), False))
            if not run.guidance.watched:
                clock.now_s += 200
                perform(run.station, rng.choice([Wait(), Tap(Button.HELP)]))
        run(f"{line}; plug camera")
    assert run.guidance.advice is Advice.DONE
    assert all(run.session.standing.mastery(step, began_s) >= before.mastery(step, began_s) for step in tablet.step)
