"""The commands, each timed as a whole process, on a usual input and on a large one."""

import time
from collections.abc import Iterator

from app.records.sheets import write_sheet
from benchmarks.prediction import simulated_runs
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
            yield timed("  evaluate of those", "evaluate", *data)
    with scratch_home() as home:
        file, runs = home / "builds.csv", enumerate(simulated_runs(100_000, steps=7))
        rows = ([run.product, str(n), run.worker, step] for n, run in runs for step in run.steps)
        write_sheet(file, ["product", "run", "worker", "step"], rows)
        yield timed("import of 100,000 builds", "import", file)
        yield timed("  again, which adds nothing", "import", file)
        yield timed("  export of those", "export", home / "out.csv")
        yield timed("  predict --train on those", "predict", "--train", file)
