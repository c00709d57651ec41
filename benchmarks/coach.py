"""Simulated learners under fading help and under fixed help. It says nothing about real people."""

import random
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from app.events import Kind, Mode
from app.records.people import guest
from app.simulation.runs import SimulatedClock, build_once
from app.simulation.trainees import MINDS, Mind, Trainee
from app.station import Station
from app.training.mastery import DAY_S
from benchmarks.results import Result, scratch_home
from config.folders import Realm

EACH, BUILDS_A_DAY, MOST_BUILDS = 50, 5, 80

# Unready is a true chance below this of recalling every step, on qualifying.
READY = 0.8

# Under fixed help, this many builds with full help come first, and again after each failed test.
LESSON = 4


class Course(NamedTuple):
    builds: int
    helped_steps: int
    unready: bool


def measure() -> Iterator[Result]:
    fading, fixed = ({name: _courses(mind, fixed=fixed) for name, mind in MINDS.items()} for fixed in (False, True))
    for name in MINDS:
        for what, field in (("builds to qualify", "builds"), ("steps with help shown", "helped_steps")):
            ours, theirs = (fmean(getattr(course, field) for course in each[name]) for each in (fading, fixed))
            yield Result(f"Simulated {name} learners: {what}", ours, "", note=f"with fixed help {theirs:.1f}")
    ours, theirs = (100 * fmean(course.unready for its in each.values() for course in its) for each in (fading, fixed))
    yield Result("Simulated learners who qualified unready", ours, "%", 2, note=f"with fixed help {theirs:.1f}")


def _courses(mind: Mind, *, fixed: bool) -> list[Course]:
    clock, rng = SimulatedClock(), random.Random(11)
    with scratch_home() as home:
        (home / "settings.toml").write_text("prediction.predictor = 'ppm'", encoding="utf-8")
        with Station(home, Realm.SIMULATED, headless=True, clock=clock, wall_clock=clock) as station:
            return [_course(station, clock, Trainee.drawn(rng, mind), fixed=fixed) for _ in range(EACH)]


def _course(station: Station, clock: SimulatedClock, trainee: Trainee, *, fixed: bool) -> Course:
    session, helped, lesson = station.session, 0, LESSON
    station.sign_in(guest())
    for builds in range(1, MOST_BUILDS + 1):
        if fixed:
            session.choose_mode(Mode.GUIDED if lesson else Mode.TEST)
        build_once(station, clock, trainee)
        helped += len({event.step for event in session.events if event.kind is Kind.SHOWN})
        if session.qualification.holds:
            break
        lesson = lesson - 1 if lesson else LESSON * (not session.standing.streak)
        if builds % BUILDS_A_DAY == 0:
            clock.now_s += DAY_S
            trainee.stay_away(1)
    return Course(builds, helped, session.qualification.holds and trainee.readiness(session.product) < READY)
