"""Importing large CAD files, and guiding the products that they give."""

import math
import os
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import trimesh
from PySide6.QtWidgets import QApplication

from app.ui.pages.build import BuildPage
from benchmarks.results import Result, p99_ms, probe, scratch_home
from benchmarks.window import signed_in
from config.folders import Realm
from scripts.finger import pause, wait_until

SIZES = (12, 100_000), (200, 2_000_000)
MOVES, FRAMES = 8, 120


def write_assembly(path: Path, parts: int, triangles: int) -> None:
    """A plate with knobs in stacks of two, each of a shape of its own."""
    across, scene = math.ceil(math.sqrt(parts / 2)), trimesh.Scene()
    cell, rng, rings = 180 / across, np.random.default_rng(parts), round(math.sqrt(triangles / parts / 2))
    scene.add_geometry(trimesh.creation.box((0.2, 0.18, 0.01)), node_name="plate")
    for number in range(parts):
        (row, column), level = divmod(number // 2, across), number % 2
        heights = np.linspace(0, 0.4 * cell, rings)
        radii = cell * (0.36 - 0.08 * level + 0.04 * np.sin(heights / cell * rng.uniform(15, 40)))
        knob = trimesh.creation.revolve([(0, 0), *zip(radii, heights, strict=True), (0, heights[-1])], sections=rings)
        knob.apply_translation(((column + 0.5) * cell - 90, (row + 0.5) * cell - 90, 5 + level * heights[-1]))
        scene.add_geometry(knob.apply_scale(0.001), node_name=f"knob {number}a")
    scene.export(path)


def measure() -> Iterator[Result]:
    for parts, triangles in SIZES:
        what = f"{parts} parts, {triangles:,} triangles"
        with scratch_home() as home, patch.dict(os.environ, TABLECOACH_CACHE=str(home / "cache")):
            write_assembly(path := home / "knobs.glb", parts, triangles)
            data = "--data", str(home / "data")
            for name, arguments in (
                ("Import", ["product", "import", str(path)]),
                ("20 simulated builds", ["simulate", "--product", "knobs", "--builds", "20"]),
            ):
                began = time.perf_counter()
                probe("app", *arguments, *data)
                yield Result(f"{name}, {what}", time.perf_counter() - began, "s")
            yield from _guided(home / "data", what)


def _guided(data: Path, what: str) -> Iterator[Result]:
    """While the rest of the pictures are still being made."""
    (data / "settings.toml").write_text("product = 'knobs'\nspeech.enabled = false", encoding="utf-8")
    frames, waits = [], []
    with signed_in(Realm.SIMULATED, data) as finger:
        page = finger.table.page
        assert isinstance(page, BuildPage)
        finger.tap("Start")
        for _ in range(MOVES):
            began = time.perf_counter()
            wait_until(lambda: not finger.table.pictures.busy)
            waits.append(time.perf_counter() - began)
            for frame in range(FRAMES):
                pause(0.004)
                began = time.perf_counter()
                page.stage.freeze(frame / 46)
                QApplication.processEvents()
                frames.append(time.perf_counter() - began)
            finger.follow()
    yield Result(f"Animation frame, p99, {what}", p99_ms(frames), "ms", 8)
    yield Result(f"Longest wait for a step's animation, {what}", max(waits), "s")
