import random
from contextlib import closing

import numpy as np

from app.simulation.vision import SimulatedVision
from app.training.guidance import Advice
from app.ui import storage
from assets.catalogue import Catalogue
from config.product import Side
from hardware.simulated_table import MockDetector, SimulatedTable
from scripts.finger import open_camera_pages, set_up_simulated_camera, wait_until


def test_a_camera_is_set_up_by_touch_and_then_guides_a_build_through_its_service(open_window):
    finger = open_window()
    open_camera_pages(finger)
    list(set_up_simulated_camera(finger))
    finger = open_window()
    for label in ("Go as a guest", "Skip"):
        finger.tap(label)
    wait_until(lambda: finger.guidance.watched, 30)

    def do(action):
        before = finger.guidance.move
        action()
        wait_until(
            lambda: finger.guidance.move.contents != before.contents or finger.guidance.move.side != before.side, 20
        )

    while finger.guidance.advice is not Advice.IDLE:
        do(finger.follow)
    finger.tap("Start")
    while finger.guidance.advice is not Advice.DONE:
        do(finger.follow)
    assert (finger.guidance.result.by_hand, finger.guidance.result.mistakes) == (False, 0)
    finger.tap("Unplug camera")
    wait_until(lambda: not finger.guidance.watched, 5)

    finger.tap("Sign out")
    finger.unlock()
    finger.go("Products", "Show it once")
    finger.type("Duo")
    finger.go("OK")
    finger.settle()
    finger.tap("Start")
    for shots, slot in enumerate(["top_left", "bottom_left", None], 1):
        wait_until(lambda: len(finger.table.page.showing.shots) == shots, 20)  # noqa: B023
        if slot:
            finger.place(finger.table.product.slots[slot], slot)
    wait_until(finger.buttons()["Finished"].isEnabled)
    finger.tap("Finished")
    wait_until(lambda: finger.window.door.desk and "2. Blue part, bottom left position" in finger.buttons(), 10)


def test_the_workpiece_is_read_however_turned_beside_the_real_screens_contents(by_hand, data, tablet):
    table, rng = SimulatedTable(tablet), random.Random(3)
    with closing(SimulatedVision(table, Catalogue(data), storage.table_map)) as vision:
        vision.watch(tablet)
        by_hand.table.show_grey(vision.scenery.grey)
        for _ in range(7):
            by_hand.settle()
            table.arrange(by_hand.guidance.move.contents, rng.choice([Side.BACK, Side.BACK, Side.FRONT]))
            for _ in range(3):
                vision.scenery.shove(rng)
                for time_s in np.linspace(0.3, 2, 7):
                    by_hand.table.page.stage.freeze(time_s)
                    image = by_hand.window.root.grab().toImage()
                    screen = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3]
                    vision.camera.scene = vision.scenery.scene(table, screen=screen)
                    reading = vision.frame().reading
                assert reading.slots == MockDetector(table).read().slots
            by_hand.tap("Next")
