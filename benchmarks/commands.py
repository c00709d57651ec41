"""The commands, each timed as a whole process, on a usual input and on a large one."""

import time
from collections.abc import Iterator

from benchmarks.results import Result, probe, scratch_home


def timed(name: str, *arguments: object) -> Result:
    began = time.perf_counter()
    probe("app", *map(str, arguments))
    return Result(name, time.perf_counter() - began, "s")


def measure() -> Iterator[Result]:
    for builds in (100, 2000):
        with scratch_home() as home:
            data, file = ("--data", home / "class"), home / "builds.csv"
            yield timed(f"simulate --builds {builds}", "simulate", "--builds", builds, *data)
            yield timed("  export of those", "export", file, *data)
            yield timed("  simulate --replay of those", "simulate", "--replay", file)
