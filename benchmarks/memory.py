"""The window's process and the camera's while builds go through them. A shift is SHIFT_BUILDS=1000."""

import os
import sys
from collections.abc import Iterator
from functools import partial

import psutil

from app.training.guidance import Advice, Move
from benchmarks.results import Result, probe
from benchmarks.window import signed_in
from config.folders import Realm
from hardware.services.links import ServiceProcess
from scripts.finger import Finger, open_camera_pages, set_up_simulated_camera, wait_until

BUILDS = int(os.environ.get("SHIFT_BUILDS", "40"))
SAMPLE = 10


def measure() -> Iterator[Result]:
    after_each = [list(map(float, line.split())) for line in probe("benchmarks.memory").splitlines()]
    yield Result("Memory of the window's process, most", max(each[0] for each in after_each), "MB", 450)
    for name, values in zip(
        ("memory", "threads", "handles", "camera's memory"), zip(*after_each, strict=True), strict=True
    ):
        early, late = max(values[:SAMPLE]), max(values[-SAMPLE:])
        yield Result(
            f"  {name}: growth over {BUILDS} builds",
            100 * (late / early - 1),
            "%",
            5,
            note=f"from {early:.0f} to {late:.0f}",
        )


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
            print(
                most / 1e6,
                process.num_threads(),
                handles,
                psutil.Process(camera.keeper.link.process.pid).memory_info().rss / 1e6,
                flush=True,
            )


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
