"""On a real PostgreSQL: what one table asks of the server, and a new table catching up."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from app.plant.cargo import Round
from app.plant.joining import join_plant
from app.plant.link import PlantLink
from app.plant.server import Server
from app.plant.sync import Sync
from app.records.database import Database
from app.simulation.runs import SimulatedClock, Tally, train_class
from app.station import Station
from benchmarks.plant import make_plant
from benchmarks.results import Result, scratch_home
from config.folders import Realm, home
from config.settings import Plant
from scripts.servers import Postgres

BUILDS = int(os.environ.get("PLANT_BUILDS", 100_000))


def measure() -> Iterator[Result]:
    with scratch_home(), closing(Postgres()) as postgres:
        yield from _load(postgres)
        yield _walking_over(postgres)
        yield from _catch_up(postgres)


def _sync(url: str, data: Path) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "app", "sync", "--url", url, "--data", str(data)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _timed(url: str, data: Path) -> float:
    began = time.perf_counter()
    assert _sync(url, data).wait() == 0
    return time.perf_counter() - began


def _walking_over(postgres: Postgres) -> Result:
    """Both tables sync in the background, as they do behind their windows."""
    clock, url, delays = SimulatedClock(), postgres.new_plant(), []
    with ExitStack() as stack:
        here, there = (
            stack.enter_context(Station(home() / name, Realm.SIMULATED, headless=True, clock=clock)) for name in "ab"
        )
        for station in (here, there):
            plant = Plant(url=join_plant(station.database, Realm.SIMULATED, url))
            link = stack.enter_context(closing(PlantLink(station.database.folder, Realm.SIMULATED, plant)))
            while not link.in_step:
                time.sleep(0.05)
        for _ in train_class(here, clock, Tally(), builds=12, seed=1):
            theirs, began = (here.session.visit.person_id, here.product.id), time.perf_counter()
            practices = here.log.practices(*theirs)
            assert practices
            while there.log.practices(*theirs) != practices:
                time.sleep(0.02)
            delays.append(time.perf_counter() - began)
    return Result("A build counts for its trainee at another table, slowest", max(delays), "s", 5)


def _catch_up(postgres: Postgres) -> Iterator[Result]:
    url = postgres.new_plant()
    make_plant(home() / "old", BUILDS)
    yield Result(f"Sending {BUILDS:,} builds with all their events", _timed(url, home() / "old"), "s")
    yield Result(f"A new table catches up on {BUILDS:,} builds", _timed(url, home() / "new"), "s", 120)


def _load(postgres: Postgres) -> Iterator[Result]:
    """The server's own processor time, as the system counts it for this table's connection."""
    import psutil

    clock, url = SimulatedClock(), postgres.new_plant()
    with Station(home() / "one", Realm.SIMULATED, headless=True, clock=clock) as station:
        server = Server(join_plant(station.database, Realm.SIMULATED, url))
        sync, round_ = Sync(station.database, server), Round(home() / "one")
        with server.engine.connect() as connection:
            backend = psutil.Process(connection.exec_driver_sql("SELECT pg_backend_pid()").scalar())

        def cost_ms(work: Iterator[object]) -> float:
            before, count = sum(backend.cpu_times()[:2]), sum(1 for _ in work)
            return float(1000 * (sum(backend.cpu_times()[:2]) - before) / count)

        builds = train_class(station, clock, Tally(), builds=200, seed=1)
        yield Result("Server's processor time for a build sent", cost_ms(sync.step(round_) for _ in builds), "ms")
        yield Result("The same for a look that finds nothing", cost_ms(sync.step(round_) for _ in range(1000)), "ms")
        with closing(Database(home() / "two")) as other, server.engine.connect() as connection:
            size = connection.exec_driver_sql(
                "SELECT pg_total_relation_size('events') + pg_total_relation_size('builds')"
            ).scalar_one()
            connection.close()
            taker, one_by_one = Sync(other, server), _OneByOne(home() / "two")
            yield Result("The same for a build fetched", cost_ms(iter(lambda: taker.step(one_by_one), False)), "ms")
        yield Result("Server's disk for a build", size / 200 / 1000, "kB")
        server.close()


class _OneByOne(Round):
    batch = 1
