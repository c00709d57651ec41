import random
from contextlib import closing

import pytest

from app.authoring.shelf import Draft
from app.authoring.shown import draft_from_shots
from app.simulation.vision import SimulatedVision
from app.ui.storage import table_map
from assets.catalogue import Catalogue
from config.camera import CameraFolder
from config.errors import UserError
from config.product import Side
from hardware.detector import Sight
from hardware.simulated_table import SimulatedTable
from hardware.vision.eye import Eye
from hardware.vision.showing import Showing


def test_one_shown_build_drafts_the_steps_and_teaches_the_detector(data, tablet):
    table, rng = SimulatedTable(tablet), random.Random(1)
    with closing(SimulatedVision(table, Catalogue(data), table_map)) as vision:
        vision.watch(tablet)
        camera, calibration = vision.camera, vision.folder.calibration
        showing = Showing(calibration, table_map(tablet).work_area)

        def show(action=bool, *arguments):
            action(*arguments)
            vision.scenery.pose = rng.uniform(-6, 6), rng.uniform(-4, 4), rng.uniform(-3, 3)
            camera.scene = vision.scenery.scene(table)
            return showing.see(camera.grab())

        assert [show(), show()] == [True, False]
        camera.hand_mm = vision.scenery.slot_mm("top_left")
        with pytest.raises(UserError, match="hands away"):
            show()
        camera.hand_mm = None
        show(table.place, "battery", "top_left")
        show(table.remove, "top_left")
        order = ["bottom_right", "top_left", "top_middle", "bottom_left", "top_right", "bottom_middle", "screen"]
        for slot in order:
            if slot == "screen":
                show(table.flip)
                assert showing.shots[-1].may_be_a_turn
                showing.was_a_turn()
            show(table.place, tablet.slots[slot], slot)

        drafted = draft_from_shots(showing.shots, "slate", Draft(data, "slate"))
        names = [drafted.parts[step.part].name.split()[0] for step in drafted.steps]
        assert (names[:6], len(drafted.parts)) == (["blue", "white", "purple"] * 2, 4)
        assert drafted.base.size_mm[:2] == pytest.approx(tablet.base.size_mm[:2], abs=5)
        for step, slot in zip(drafted.steps, order, strict=True):
            assert (step.side, step.at_mm[:2]) == (
                tablet.step[slot].side,
                pytest.approx(tablet.step[slot].at_mm[:2], abs=4),
            )

        (folder := CameraFolder(data)).keep(calibration)
        (eye := Eye(folder, drafted, table_map(drafted))).load()
        table.arrange({"top_left": "battery", "bottom_middle": "flashlight"}, Side.BACK)
        vision.scenery.shove(rng)
        camera.scene = vision.scenery.scene(table)
        *_, report = (eye.see(camera.grab()) for _ in range(6))
        seen = [report.reading.slots[step.id] for step in drafted.steps]
        assert seen == [Sight.EMPTY, "blue_part", *[Sight.EMPTY] * 3, "purple_part", Sight.HIDDEN]
