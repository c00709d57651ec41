"""The memory of the window's process while builds go through it. A shift is SHIFT_BUILDS=1000."""

import os
from collections.abc import Iterator

import psutil

from app.training.guidance import Advice, Button
from app.training.session import Command
from app.ui.pages.build import BuildPage
from benchmarks.results import Result, probe
from benchmarks.window import signed_in
from config.folders import Realm
from scripts.finger import wait_until

BUILDS = int(os.environ.get("SHIFT_BUILDS", "100"))
SAMPLE = 20


def measure() -> Iterator[Result]:
    after_each = [float(line) for line in probe("benchmarks.memory").split()]
    early, late = max(after_each[:SAMPLE]), max(after_each[-SAMPLE:])
    yield Result("Memory of the window's process, most", max(after_each), "MB", 450)
    yield Result(f"  growth from the first {SAMPLE} builds to the last of {BUILDS}", 100 * (late / early - 1), "%", 5)


def work_a_shift() -> None:
    process = psutil.Process()
    with signed_in(Realm.SIMULATED) as finger:
        page = finger.table.page
        assert isinstance(page, BuildPage)
        for _ in range(BUILDS):
            page.send(Command(Button.START))
            most = 0
            while finger.guidance.advice is not Advice.DONE:
                if finger.guidance.advice is Advice.IDLE:
                    page.send(Command(Button.START))
                finger.follow()
                wait_until(lambda: not finger.table.pictures.busy)
                most = max(most, process.memory_info().rss)
            print(most / 1e6)


if __name__ == "__main__":
    work_a_shift()
