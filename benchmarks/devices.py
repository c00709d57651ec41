"""Frames while every simulated device is on, and while each in turn is unplugged, frozen and killed; and the doctor."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator

import psutil

from app.training.guidance import Advice
from benchmarks.results import Result, p99_ms, scratch_home
from benchmarks.window import frames_of_move, signed_in
from config.folders import Realm
from hardware.sensors.client import SensorClient
from hardware.services.links import ServiceProcess
from scripts.finger import Finger
from scripts.study import open_study, take_part


def _process(client: SensorClient) -> psutil.Process:
    assert isinstance(client.keeper.link, ServiceProcess)
    return psutil.Process(client.keeper.link.process.pid)


FAULTS: dict[str, Callable[[SensorClient], object]] = {
    "working": bool,
    "unplugged": lambda client: client.plug(False),
    "frozen": lambda client: _process(client).suspend(),
    "killed": lambda client: _process(client).kill(),
}


def measure() -> Iterator[Result]:
    for name, fault in FAULTS.items():
        with signed_in(Realm.SIMULATED) as finger:
            open_study(finger)
            take_part(finger)
            yield Result(f"Animation frame, every device on, {name}, p99", p99_ms(list(_build(finger, fault))), "ms", 8)
    with scratch_home():
        began = time.perf_counter()
        subprocess.run([sys.executable, "-m", "app", "doctor", "--json"], capture_output=True, check=False)
        yield Result("tablecoach doctor with no hardware", time.perf_counter() - began, "s", 10)


def _build(finger: Finger, fault: Callable[[SensorClient], object]) -> Iterator[float]:
    assert finger.window.station
    waiting = list(finger.window.station.devices.sensors.values())
    finger.tap("Start")
    while finger.guidance.advice is not Advice.DONE:
        if waiting:
            fault(waiting.pop())
        yield from frames_of_move(finger)
        finger.follow()
