"""The supervisor's pages in the real window, with 100,000 builds by 2,000 people."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from app.records.backups import back_up, restore
from app.records.database import Database
from app.records.erasing import erase
from app.supervision.ledger import catch_up
from app.training.learner import BackgroundLearner
from app.ui.application import make_application
from app.ui.supervisor.desk import TABS
from app.ui.window import Window
from benchmarks.plant import make_plant
from benchmarks.results import Result, scratch_home
from benchmarks.window import SIZE
from config.folders import Realm
from scripts.finger import Finger, pause, wait_until

BUILDS = 100_000


def measure() -> Iterator[Result]:
    make_application()
    with scratch_home() as home:
        make_plant(data := home / "plant", BUILDS)
        with closing(Database(data)) as database:
            yield _timed("Entering 100,000 builds in the ledger, once", partial(catch_up, database))
        with closing(Window(data, Realm.SIMULATED)) as window:
            window.resize(*SIZE)
            window.show()
            yield from pages(Finger(window))
        with closing(Database(data)) as database:
            size = f"{database.path.stat().st_size / 1e6:.0f} MB"
            yield _timed(f"Backing up {size}", partial(back_up, database, home / "backup.zip"))
            yield _timed("Erasing one person", partial(erase, database, ["0" * 32], "on request"))
        yield _timed("Restoring", partial(restore, home / "backup.zip", home / "restored"))


def pages(finger: Finger) -> Iterator[Result]:
    assert finger.window.station
    learner = finger.window.station.learner
    assert isinstance(learner, BackgroundLearner)
    learner.wait()
    finger.settle()
    finger.unlock()
    routes = [*([tab.label] for tab in TABS), ["People", "Simulated person 3"], ["Builds", "down"], ["Builds", ""]]
    routes += [["Mistakes", "Everyone", "Trainees"], ["Learning"], ["Sequences"], ["Builds"]]
    timings = {}
    for *way, last in routes:
        finger.go(*way)
        name = " > ".join([*way, last or "a replay"]) + f", {finger.desk.filters.who.lower()}"
        timings[name] = _opening(finger, last or next(label for label in finger.buttons() if label[0] == "2"))
    slowest = max(timings, key=timings.__getitem__)
    note = "; ".join(f"{name.removesuffix(', everyone')} {ms:.0f}" for name, (ms, _) in timings.items())
    yield Result("Slowest supervisor page, 100,000 builds", timings[slowest][0], "ms", 300, note=note)
    yield Result(
        "Longest that the screen stood still meanwhile", max(stall for _, stall in timings.values()), "ms", 100
    )


def _opening(finger: Finger, label: str) -> tuple[float, float]:
    """From the finger's lift until the page is painted with its figures, and the longest gap in the event loop."""
    pause(0.45)
    finger.down(finger.buttons()[label].area.center())
    pause(0.03)
    beats, timer = [time.perf_counter()], QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    finger.up()
    wait_until(lambda: not finger.desk.busy)
    QApplication.processEvents()
    timer.stop()
    beats.append(time.perf_counter())
    return 1000 * (beats[-1] - beats[0]), 1000 * max(later - earlier for earlier, later in pairwise(beats))


def _timed(name: str, work: Callable[[], object]) -> Result:
    began = time.perf_counter()
    work()
    return Result(name, time.perf_counter() - began, "s")
