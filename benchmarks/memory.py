"""The window's process and the camera's while builds go through them. A shift is SHIFT_BUILDS=1000."""

import os
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
import psutil

from app.training.guidance import Advice, Move
from benchmarks.results import Result, probe
from benchmarks.window import signed_in
from config.folders import Realm
from hardware.services.links import ServiceProcess
from scripts.finger import Finger, open_camera_pages, set_up_simulated_camera, wait_until

BUILDS = int(os.environ.get("SHIFT_BUILDS", "40"))
COUNTED = "own memory", "threads", "handles", "camera's own memory"


def measure() -> Iterator[Result]:
    """Growth is from the second tenth of the builds, when the caches have filled, to the last."""
    resident, *counts = np.loadtxt(probe("benchmarks.memory").splitlines()).T
    yield Result("Memory of the window's process, most", float(resident.max()), "MB", 450)
    for name, values in zip(COUNTED, counts, strict=True):
        _, early, *_, late = (float(np.median(tenth)) for tenth in np.array_split(values, 10))
        note = f"from {early:.0f} to {late:.0f}"
        yield Result(f"  {name}: growth over {BUILDS} builds", 100 * (late / early - 1), "%", 5, note=note)


def work_a_shift() -> None:
    process = psutil.Process()
    with signed_in(Realm.SIMULATED) as finger:
        finger.tap("Sign out")
        open_camera_pages(finger)
        list(set_up_simulated_camera(finger))
        finger.go("Back", "Lock", "Go as a guest", "Skip")
        assert finger.window.station
        camera = finger.window.station.vision.camera
        assert camera
        for _ in range(BUILDS):
            most = _build(finger, process)
            assert isinstance(camera.keeper.link, ServiceProcess)
            handles = process.num_handles() if sys.platform == "win32" else process.num_fds()
            service = psutil.Process(camera.keeper.link.process.pid)
            print(most / 1e6, _own_mb(process), process.num_threads(), handles, _own_mb(service), flush=True)


def _own_mb(process: psutil.Process) -> float:
    """Without the pages of its libraries, which the system takes away and gives back as it likes."""
    memory = process.memory_info()
    return float(memory.private if sys.platform == "win32" else memory.rss - memory.shared) / 1e6


def _build(finger: Finger, process: psutil.Process) -> int:
    """Take the last apart, a whole side at a time, and do the next. Returns the most memory that took."""
    most, kit = 0, finger.table.kit
    wait_until(lambda: finger.guidance.watched)
    if finger.guidance.result:
        finger.tap("Next build")
    while finger.guidance.advice is not Advice.DONE:
        before = finger.guidance.move
        if finger.guidance.advice is Advice.REMOVE:
            for slot in list(filter(kit.table.is_up, kit.table.contents)):
                finger.remove(slot)
        else:
            finger.tap("Start") if finger.guidance.advice is Advice.IDLE else finger.follow()
        wait_until(partial(_has_caught_up, finger, before), 30)
        most = max(most, process.memory_info().rss)
    return most


def _has_caught_up(finger: Finger, before: Move) -> bool:
    move = finger.guidance.move
    return move != before and move.contents == finger.table.kit.table.contents and not finger.table.pictures.busy


if __name__ == "__main__":
    work_a_shift()
