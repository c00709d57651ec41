"""The commands, each timed as a whole process, on a usual input and on one ten times the size."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from app.records.sheets import write_sheet
from benchmarks.plant import make_plant
from benchmarks.prediction import simulated_runs
from benchmarks.results import Result, probe, scratch_home

COLOURS = {"empty": (20, 20, 20), "cap": (40, 40, 210), "seal": (200, 120, 30)}


def measure() -> Iterator[Result]:
    for times in (1, 10):
        for group in (_simulations, _files, _records, _pictures):
            with scratch_home() as home:
                yield from group(home, times)


def write_builds(folder: Path, builds: int, steps: int = 7) -> Path:
    runs = enumerate(simulated_runs(builds, steps=steps))
    rows = ([run.product, str(number), run.worker, step] for number, run in runs for step in run.steps)
    write_sheet(folder / "builds.csv", ["product", "run", "worker", "step"], rows)
    return folder / "builds.csv"


def _timed(name: str, *arguments: object, lines: str = "") -> Result:
    began = time.perf_counter()
    probe("app", *map(str, arguments), lines=lines)
    return Result(name, time.perf_counter() - began, "s")


def _simulations(home: Path, times: int) -> Iterator[Result]:
    data, file, script = ("--data", home / "class"), home / "builds.csv", "place speaker top_left\nremove top_left\n"
    yield _timed(f"simulate --builds {100 * times}", "simulate", "--builds", 100 * times, *data)
    probe("app", "export", str(file), *map(str, data))
    yield _timed("  --replay of those", "simulate", "--replay", file)
    yield _timed(
        f"  --script, {100 * times} actions in one build",
        "simulate",
        "--script",
        "-",
        lines="tap start\n" + 50 * times * script,
    )
    yield _timed(f"  --vision --builds {2 * times}", "simulate", "--vision", "--builds", 2 * times)


def _files(home: Path, times: int) -> Iterator[Result]:
    file, question = write_builds(home, 10_000 * times), '{"product": "product", "done": ["step_0"]}\n'
    yield _timed(f"import, {10_000 * times:,} builds", "import", file)
    yield _timed("  again, which adds nothing", "import", file)
    yield _timed(f"  predict, {1000 * times:,} questions", "predict", "--train", file, lines=1000 * times * question)
    yield _timed("  evaluate", "evaluate", file)


def _records(home: Path, times: int) -> Iterator[Result]:
    make_plant(home / "plant", 10_000 * times)
    data = "--data", home / "plant"
    yield _timed(f"report, {10_000 * times:,} builds by {200 * times:,} people, the first time", "report", *data)
    yield _timed("  again, with --json", "report", "--json", *data)
    for suffix in ("xlsx", "pdf"):
        yield _timed(f"  as {suffix}", "report", "--out", home / f"report.{suffix}", *data)
    yield _timed("  export", "export", home / "builds.csv", *data)
    yield _timed("  backup", "backup", home / "backup.zip", *data)
    yield _timed("  restore", "restore", home / "backup.zip", "--data", home / "restored")


def _pictures(home: Path, times: int) -> Iterator[Result]:
    """Drawn ones, of a plate with six holes."""
    rng, lines = np.random.default_rng(3), ""
    boxes = [(0.06 + 0.31 * column, 0.1 + 0.44 * row, 0.26, 0.36) for row in range(2) for column in range(3)]
    for number in range(10 * times):
        pixels, contents = rng.integers(140, 160, (720, 1280, 3), np.uint8), rng.choice(list(COLOURS), len(boxes))
        pixels[160:560, 340:940] -= 90
        for (x, y, width, height), content in zip(boxes, contents, strict=True):
            centre = round(340 + 600 * (x + width / 2)), round(160 + 400 * (y + height / 2))
            cv2.circle(pixels, centre, 55, COLOURS[content], cv2.FILLED)
        cv2.imwrite(image := str(home / f"{number}.jpg"), pixels)
        slots = [{"box": box, "content": content} for box, content in zip(boxes, contents, strict=True)]
        lines += (
            json.dumps({"image": image, "corners": [[340, 160], [940, 160], [940, 560], [340, 560]], "slots": slots})
            + "\n"
        )
    (teach := home / "teach.jsonl").write_text(lines, encoding="utf-8")
    yield _timed(f"detect, taught by and reading {10 * times} pictures", "detect", "--teach", teach, lines=lines)
