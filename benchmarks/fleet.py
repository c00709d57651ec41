"""Twenty simulated tables converge on PostgreSQL, while it crashes, connections are cut and tables are killed."""

import hashlib
import os
import random
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from app.events import Event, Kind, Label
from app.records.build_record import BuildRecord, new_id
from app.records.builds import BuildLog
from app.records.database import Database
from app.records.people import People
from benchmarks.results import Result, scratch_home
from config.folders import Realm, home
from config.preferences import Preferences
from config.traits import NO_TRAITS
from scripts.servers import Postgres

TABLES, AT_ONCE, STEPS = 20, 3, 7
SHARED = "builds", "events", "people", "sign_offs", "erased"


def measure() -> Iterator[Result]:
    builds = int(os.environ.get("PLANT_BUILDS", 100_000))
    with scratch_home(), closing(Postgres()) as postgres:
        folders = [fill(home() / f"table {number}", builds // TABLES) for number in range(TABLES)]
        began = time.perf_counter()
        faults = converge(postgres, postgres.new_plant(), folders, fault_every_s=6)
        took_s, contents = time.perf_counter() - began, Counter(map(contents_of, folders))
        (_, build_count, event_count), agreeing = contents.most_common(1)[0]
        wrong = TABLES - agreeing + abs(build_count - builds) + abs(event_count - STEPS * builds)
        yield Result(f"{TABLES} tables converge on {builds:,} builds", took_s, "s", note=f"through {dict(faults)}")
        yield Result("Tables that differ, and builds or events lost or doubled", wrong, "", 0.5)


def fill(data: Path, builds: int) -> Path:
    """Simulated builds that have their moves and no other event, by people of whom some are at every table."""
    rng = random.Random(data.name)
    with closing(Database(data)) as database:
        names = [f"Simulated person {number}" for number in rng.sample(range(5 + builds // 5), 3 + builds // 50)]
        people = [People(database).add(name, Preferences()) for name in names]

        def build() -> tuple[BuildRecord, list[Event]]:
            person, steps = rng.choice(people), rng.sample(range(STEPS), STEPS)
            moves = [
                Event(Kind.PLACED, f"slot {step}", label=Label.CORRECT, end_s=4.0 * at) for at, step in enumerate(steps)
            ]
            return BuildRecord(
                build_id := new_id(), "simulated", person, NO_TRAITS, f"simulated-{build_id}", person
            ), moves

        BuildLog(database, Realm.SIMULATED).add_whole([build() for _ in range(builds)])
    return data


def converge(postgres: Postgres, url: str, folders: Sequence[Path], fault_every_s: float) -> Counter[str]:
    """Have each table sync twice to the end, the second time once all have. Returns the faults that struck."""
    rng, faults, due_s = random.Random(0), Counter[str](), time.monotonic() + fault_every_s
    for _ in range(2):
        waiting, running = list(folders), dict[Path, subprocess.Popen[bytes]]()
        while waiting or running:
            while waiting and len(running) < AT_ONCE:
                command = [sys.executable, "-m", "app", "sync", "--url", url, "--data", str(waiting[0])]
                running[waiting.pop(0)] = subprocess.Popen(
                    command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
                )
            time.sleep(0.05)
            if time.monotonic() > due_s:
                match fault := ("kill", "cut", "kill", "crash")[faults.total() % 4]:
                    case "kill":
                        rng.choice(list(running.values())).kill()
                    case "cut":
                        postgres.cut_connections()
                    case "crash":
                        postgres.stop()
                        postgres.start()
                faults[fault] += 1
                due_s = time.monotonic() + fault_every_s * (1 + faults.total() / 8) * rng.uniform(0.5, 1.5)
            for data in [data for data, process in running.items() if process.poll() is not None]:
                waiting += [data] * bool(running.pop(data).returncode)
    return faults


def contents_of(data: Path) -> tuple[str, int, int]:
    """A digest of every shared row, and the numbers of builds and events."""
    digest, counts = hashlib.sha256(), {}
    with closing(sqlite3.connect(data / "records.db")) as records:
        for table in SHARED:
            columns = [f'"{row[1]}"' for row in records.execute(f"PRAGMA table_info({table})") if row[1] != "in_ledger"]
            rows = records.execute(
                f"SELECT json_array({', '.join(columns)}) FROM {table} ORDER BY {columns[0]}"
            ).fetchall()
            digest.update("".join(row for (row,) in rows).encode())
            counts[table] = len(rows)
    return digest.hexdigest(), counts["builds"], counts["events"]
