"""A simulated class with some weeks behind it, so that the supervisor's pages have something to show."""

import random
import time
from dataclasses import replace
from pathlib import Path

from app.records.changes import log_change
from app.records.people import Group
from app.simulation.actions import Clear, perform
from app.simulation.runs import SimulatedClock, build_once
from app.simulation.trainees import Trainee
from app.station import Station
from app.supervision.ledger import catch_up
from app.training.mastery import DAY_S
from config.folders import Realm

# For each of them: how many days ago they began, and the most builds that they make.
COURSES = (48, 20), (40, 20), (30, 4), (12, 20), (10, 20), (8, 20), (6, 20), (5, 20), (4, 9), (3, 6), (0, 4), (0, 0)
BUILDS_A_DAY, BETWEEN_BUILDS_S = 5, 240


def add_sample_class(data: Path) -> None:
    """No table may be open on the folder."""
    clock, now = SimulatedClock(), time.time()
    with Station(data, Realm.SIMULATED, headless=True, clock=clock, wall_clock=clock) as station:
        people, session = station.people, station.session
        first = sum(name.startswith("Simulated") for name in people.names()) + 1
        rng = random.Random(first)
        for number, (days_ago, most) in enumerate(COURSES, first):
            trainee, clock.now_s = Trainee.drawn(rng), now - days_ago * DAY_S - 7200
            visit = replace(people.named(f"Simulated trainee {number}"), traits=trainee.traits)
            station.sign_in(visit)
            people.assign(visit.person_id, [session.product.id])
            for build in range(1, most + 1):
                build_once(station, clock, trainee)
                if session.qualification.holds or clock.now_s > now - 3600:
                    break
                if build % BUILDS_A_DAY or clock.now_s + DAY_S > now - 3600:
                    clock.now_s += BETWEEN_BUILDS_S
                else:
                    clock.now_s += DAY_S - BUILDS_A_DAY * 2 * BETWEEN_BUILDS_S
                    trainee.stay_away(1)
                    people.remember(visit, clock.now_s)
            if days_ago >= 40:
                people.regroup(visit.person_id, Group.EXPERIENCED)
        perform(station, Clear())
        log_change(station.database, "Simulated class added")
        catch_up(station.database)
