"""A simulated data folder the size of a plant's, made quickly by copying one simulated class."""

import json
import random
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from app.simulation.runs import SimulatedClock, Tally, train_class
from app.station import Station
from config.folders import Realm

CLASS_BUILDS, BUILDS_EACH, YEAR_S = 500, 50, 365 * 86_400


def make_plant(data: Path, builds: int) -> None:
    """Fifty builds a person over a year, with all their events. Half are given an order of their own."""
    clock = SimulatedClock()
    with Station(data, Realm.SIMULATED, headless=True, clock=clock) as station:
        list(train_class(station, clock, Tally(), builds=CLASS_BUILDS, seed=1))
    rng, now = random.Random(1), time.time()
    with closing(sqlite3.connect(data / "records.db")) as db, db:
        db.execute("PRAGMA cache_size = -500000")
        models = db.execute("SELECT id, steps FROM builds ORDER BY sequence").fetchall()
        preferences = db.execute("SELECT preferences FROM people").fetchone()[0]
        for table in ("builds", "events"):
            db.execute(f"CREATE TEMP TABLE model_{table} AS SELECT * FROM {table}")
        db.executescript("DELETE FROM builds; DELETE FROM events; DELETE FROM people")
        db.execute("CREATE INDEX temp.by_build ON model_events (build_id)")
        db.execute("CREATE TEMP TABLE plan (number INTEGER PRIMARY KEY, model, person, began, order_done)")
        plan = []
        for number in range(builds):
            model, steps = models[number % len(models)]
            steps = json.dumps(rng.sample(json.loads(steps), len(json.loads(steps)))) if number % 2 else steps
            plan.append((number, model, f"{number // BUILDS_EACH:032x}", now - YEAR_S * (1 - number / builds), steps))
        db.executemany("INSERT INTO plan VALUES (?, ?, ?, ?, ?)", plan)
        people = {
            person: (
                person,
                f"Simulated person {int(person, 16)}",
                preferences,
                began,
                rng.choice(["trainee", "experienced"]),
            )
            for _, _, person, began, _ in plan
        }
        db.executemany(
            "INSERT INTO people (id, name, preferences, last_visit, `group`) VALUES (?, ?, ?, ?, ?)", people.values()
        )
        build_id = "printf('%032x', number)"
        shared = {"person_id": "person", "time": "began"}
        own = {"id": build_id, "run": f"'simulated-' || {build_id}", "worker": "person", "steps": "order_done"}
        own |= {"sequence": "number * 1000", "practice": "json_replace(practice, '$[0]', began)"}
        _copy(db, "builds", "id", shared | own)
        first = "(SELECT min(sequence) FROM model_events AS e WHERE e.build_id = model)"
        sequence = f"number * 1000 + sequence - {first}"
        _copy(
            db,
            "events",
            "build_id",
            shared | {"id": f"printf('%032x', {sequence})", "build_id": build_id, "sequence": sequence},
        )
        db.execute("UPDATE station SET sequence = ?", [1000 * builds])


def _copy(db: sqlite3.Connection, table: str, key: str, changed: dict[str, str]) -> None:
    columns = [changed.get(row[1], row[1]) for row in db.execute(f"PRAGMA table_info({table})")]
    db.execute(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM plan CROSS JOIN model_{table} ON {key} = model")
