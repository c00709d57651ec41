"""Each service as another program meets it: `tablecoach serve`, called by gRPC over TLS on loopback."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.empty_pb2 import Empty as Nothing

from app.services import USABLE
from app.ui.storage import table_map
from assets.catalogue import Catalogue
from benchmarks.commands import write_builds
from benchmarks.prediction import simulated_runs
from benchmarks.results import ROOT, Result, p99_ms, probe, scratch_home
from config.settings import Remote
from hardware.camera_service import camera_pb2
from hardware.services import services_pb2 as messages
from hardware.services.links import Link, RemoteService

SECRET, CALLS, FRAMES = "only for the benchmark", 1000, 90


def measure() -> Iterator[Result]:
    for builds, steps in ((10_000, 7), (100_000, 7), (10_000, 70)):
        with scratch_home() as home:
            probe("app", "import", str(write_builds(home, builds, steps)), "--data", str(home))
            yield from _predictor(home, steps, f"{builds:,} builds of {steps} steps")
    with scratch_home() as home:
        with _serving("speech", messages.DESCRIPTOR.services_by_name["Speech"], home) as link:
            times = [_seconds(link, "Say", messages.Sentence(text="Take the speaker.")) for _ in range(CALLS)]
        yield Result("Say, to the simulated voice, p99", p99_ms(times), "ms")
        with _serving("gsr", USABLE["gsr"], home) as link:
            ages = [each.age_s for batch in islice(link.call("Watch", Nothing(), None), 40) for each in batch.samples]
        yield Result("Age of a simulated sensor's samples when they are sent, p99", p99_ms(ages), "ms")
        yield from _camera(home)


def _predictor(data: Path, steps: int, size: str) -> Iterator[Result]:
    questions = [
        messages.Question(product=run.product, done=run.steps[: number % steps], worker=run.worker)
        for number, run in enumerate(simulated_runs(CALLS, steps=steps, seed=1))
    ]
    began = time.perf_counter()
    with _serving("predictor", USABLE["predictor"], data) as link:
        yield Result(f"serve predictor is ready, {size}", time.perf_counter() - began, "s")
        # A table waits no longer for it than the target.
        yield Result("  Rank, p99", p99_ms([_seconds(link, "Rank", each) for each in questions]), "ms", 15)


def _camera(data: Path) -> Iterator[Result]:
    product = Catalogue(data).load("tablet")
    assignment = camera_pb2.Assignment(
        product_json=product.model_dump_json(), table_json=table_map(product).model_dump_json()
    )
    with _serving("camera", USABLE["camera"], data) as link:
        reports = link.call("Watch", assignment, None)
        next(report for report in reports if not report.opening)
        yield Result(
            "The simulated camera's Look, p99",
            p99_ms([_seconds(link, "Look", camera_pb2.Nothing()) for _ in range(FRAMES)]),
            "ms",
        )
        frames = islice(link.call("Stream", camera_pb2.Channels(colour=True), None), FRAMES)
        ages = [time.monotonic() - frame.time_s for frame in frames]
        yield Result("  age of its Stream's 720p frames on arrival, p99", p99_ms(ages[1:]), "ms")


@contextmanager
def _serving(kind: str, description: ServiceDescriptor, data: Path) -> Iterator[Link]:
    options = ["--data", str(data), "--port", "0", "--tls", "--simulated", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "app", "serve", kind, *options],
        cwd=ROOT,
        env=os.environ | {"TABLECOACH_SECRET": SECRET},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout
        try:
            facts = json.loads(process.stdout.readline())
            link = RemoteService(
                Remote(address=facts["address"], certificate=facts["certificate"]), description, SECRET
            )
            with link.connected():
                yield link
        finally:
            process.kill()


def _seconds(link: Link, call: str, request: Any) -> float:
    began = time.perf_counter()
    link.call(call, request, 5)
    return time.perf_counter() - began
