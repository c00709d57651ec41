"""The detector on simulated 720p frames, and the whole way from the hand to the screen."""

import random
import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from PySide6.QtWidgets import QApplication

from app.simulation.vision import SimulatedVision
from app.training.guidance import Advice
from app.ui.storage import table_map
from assets.catalogue import Catalogue
from benchmarks.results import Result, scratch_home
from benchmarks.window import signed_in
from config.folders import Realm
from config.product import Side
from hardware.camera_service.camera_pb2 import Scene
from hardware.simulated_table import SimulatedTable
from scripts.finger import Finger, open_camera_pages, pause, set_up_simulated_camera, wait_until

PUBLISHED_BOUND_MS = 600
STEPS = 60


def measure() -> Iterator[Result]:
    tracked, found = _frames()
    yield Result("Detector, one tracked 720p frame, p95", _p95_ms(tracked), "ms", 25)
    yield Result("  a frame in which it finds a workpiece that has moved, p95", _p95_ms(found), "ms")
    with signed_in(Realm.SIMULATED) as finger:
        finger.tap("Sign out")
        open_camera_pages(finger)
        began = time.perf_counter()
        list(set_up_simulated_camera(finger))
        yield Result("Camera set-up by touch, with no time for the hands", time.perf_counter() - began, "s", 300)
        for label in ("Back", "Lock", "Go as a guest", "Skip"):
            finger.tap(label)
        delays = [_step(finger) for _ in range(STEPS)]
    note = "against the published bound"
    yield Result(
        "Hand leaves the part to new guidance, p95", _p95_ms(delays), "ms", 300, PUBLISHED_BOUND_MS, lead=2, note=note
    )


def _frames() -> tuple[list[float], list[float]]:
    """The frames that do work: those with a hand, and those just after it. Nothing happens in the rest."""
    tracked, found, rng = list[float](), list[float](), random.Random(7)
    with scratch_home() as home:
        catalogue = Catalogue(home)
        table = SimulatedTable(product := catalogue.load(catalogue.default))
        with closing(SimulatedVision(table, catalogue, table_map)) as vision:
            vision.watch(product)
            for number in range(120):
                if moved := number % 3 == 0:
                    vision.scenery.shove(rng)
                table.arrange({slot: part for slot, part in product.slots.items() if rng.random() < 0.5}, Side.BACK)
                vision.camera.scene = vision.scenery.scene(table)
                x, y = vision.scenery.slot_mm(rng.choice(list(product.slots)))
                for vision.camera.hand_mm in ((x, y), (x + 10, y + 60), None, None, None, None):
                    frame, began = vision.camera.grab(), time.perf_counter()
                    vision.eye.see(frame)
                    (found if moved else tracked).append(time.perf_counter() - began)
    return tracked, found


def _step(finger: Finger) -> float:
    """Through the camera's service at 30 frames a second, the session, the records and the painting."""
    feed, station = finger.table.feed, finger.window.station
    assert feed
    assert station
    assert station.vision.camera
    feed.timer.start()
    while not finger.guidance.move.step or finger.guidance.advice is Advice.FLIP:
        if finger.guidance.move.step:
            finger.follow()
            wait_until(lambda: finger.guidance.advice is not Advice.FLIP)
        else:
            finger.tap("Next build" if finger.guidance.result else "Start")
    feed.timer.stop()
    pause(0.2)
    move = finger.guidance.move
    centre = finger.table.kit.slot_area(move.step or "", move.part or "").center()
    finger.follow()
    wait_until(lambda: not finger.table.pictures.busy)
    scene = feed.screen()
    scene.hand.x, scene.hand.y = centre.x(), centre.y() - 20
    station.vision.camera.simulate(scene)
    pause(0.3 + random.random() / 30)
    began = time.perf_counter()
    station.vision.camera.simulate(Scene())
    wait_until(lambda: finger.guidance.move.contents != move.contents)
    QApplication.processEvents()
    return time.perf_counter() - began


def _p95_ms(seconds: list[float]) -> float:
    return 1000 * float(np.percentile(seconds, 95))
