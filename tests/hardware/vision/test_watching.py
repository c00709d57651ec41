"""The real detector, on frames from the simulated camera."""

import random
import zipfile
from dataclasses import replace

import cv2
import numpy as np
import pytest

from app.training.teach_in import best_grey, teaching_steps
from config.errors import UserError
from config.product import Part, Side, Step
from hardware.detector import Sight
from hardware.simulated_table import MockDetector
from hardware.vision import eye as eye_module
from hardware.vision.eye import KNOCKED


@pytest.fixture
def vision(see, tablet):
    return see(tablet)


def watch(vision, frames=6, scene=None):
    vision.camera.scene = scene or vision.scenery.scene(vision.table)
    return [vision.frame() for _ in range(frames)]


def painted(vision, slot, colour):
    """With a thing of one colour lying in a slot."""
    scene, (x, y) = vision.scenery.scene(vision.table), np.array(vision.scenery.slot_mm(slot)) * 1.5
    cv2.circle(scene.things, (round(x), round(y)), 40, (*colour, 255), cv2.FILLED)
    return scene


@pytest.mark.parametrize("network", [True, False])
def test_any_state_is_read_anywhere_and_however_turned(see, tablet, monkeypatch, network):
    if not network:
        monkeypatch.setattr(eye_module, "load_network", lambda *_, **__: None)
    vision, rng, refusals = see(tablet), random.Random(5), 0
    if network and not vision.verdict.has_network:
        pytest.skip("the image network could not be downloaded")
    assert (vision.verdict.confused, vision.verdict.needs_mark) == ([], False)
    for _ in range(30):
        contents = {slot: part for slot, part in tablet.slots.items() if rng.random() < 0.5}
        if wrong := rng.choice([None, *list(tablet.slots)[1:]]):
            contents[wrong] = rng.choice(["speaker", "flashlight", "battery"])
        vision.table.arrange(contents, rng.choice([Side.BACK, Side.BACK, Side.FRONT]))
        truth, reading = MockDetector(vision.table).read(), vision.read()
        refused = [slot for slot, seen in reading.slots.items() if seen is Sight.UNKNOWN]
        assert (reading.side, reading.slots) == (truth.side, truth.slots | dict.fromkeys(refused, Sight.UNKNOWN))
        refusals += len(refused)
    assert refusals <= (0 if network else 8)


def test_a_change_counts_only_after_still_agreeing_frames(vision):
    watch(vision)
    vision.table.place("speaker", "top_left")
    assert [each.reading.slots["top_left"] for each in watch(vision, 4)] == [Sight.HIDDEN] * 3 + ["speaker"]
    vision.table.remove("top_left")
    flicker = [watch(vision, 2)[-1]]
    vision.table.place("speaker", "top_left")
    assert Sight.EMPTY not in [each.reading.slots["top_left"] for each in flicker + watch(vision)]


@pytest.mark.parametrize("depth", [True, False])
def test_a_part_that_the_fingers_still_hold_is_not_yet_in(vision, depth):
    watch(vision)
    vision.table.place("speaker", "top_left")
    x, y = vision.scenery.slot_mm("top_left")
    scene, vision.camera.hand_mm = vision.scenery.scene(vision.table), (x, y + 22)
    scene = scene if depth else replace(scene, heights_mm=None)
    assert "speaker" not in {each.reading.slots["top_left"] for each in watch(vision, 20, scene)}
    vision.camera.hand_mm = None
    assert watch(vision, 4, scene)[-1].reading.slots["top_left"] == "speaker"


def test_depth_gives_positions_and_vetoes_a_part_that_stands_proud(vision):
    vision.table.place("speaker", "top_left")
    scene = vision.scenery.scene(vision.table)
    report = watch(vision, 6, scene)[-1]
    assert report.reading.slots["top_left"] == "speaker"
    assert report.positions["top_left"][2] == pytest.approx(900 - 15, abs=4)
    x, y = vision.scenery.slot_mm("top_left")
    cv2.circle(scene.heights_mm, (round(1.5 * x), round(1.5 * y)), 50, 42, cv2.FILLED)
    assert watch(vision, 50, replace(scene))[-1].reading.slots["top_left"] == Sight.UNKNOWN


@pytest.mark.parametrize("colour", [(40, 40, 220), (240, 240, 240), (220, 110, 30)])
def test_a_foreign_thing_is_never_named_and_after_a_while_is_doubted(vision, colour):
    reports = watch(vision, 90, painted(vision, "bottom_left", colour))
    assert {each.reading.slots["bottom_left"] for each in reports} == {Sight.HIDDEN, Sight.UNKNOWN}
    assert (reports[40].reading.doubts, reports[-1].reading.doubts) == (set(), {"bottom_left"})


def test_an_empty_work_area_gives_no_side_and_no_slot(vision):
    scene = vision.scenery.scene(vision.table)
    reading = watch(vision, 6, replace(scene, things=None))[-1].reading
    assert (reading.side, set(reading.slots.values())) == (None, {Sight.HIDDEN})


def test_an_arm_across_a_storage_area_takes_nothing(vision):
    assert watch(vision)[-1].reading.stock["battery"] == 2
    vision.camera.hand_mm = 100, 420
    assert watch(vision)[-1].reading.stock["battery"] == 2
    vision.table.take("battery")
    assert watch(vision)[-1].reading.stock["battery"] == 2
    vision.camera.hand_mm = None
    assert watch(vision)[-1].reading.stock["battery"] == 1


@pytest.mark.parametrize("shift", [(9, 0), (0, -9), (60, 40)])
def test_a_knock_is_noticed_until_the_camera_is_put_back_but_an_arm_is_no_knock(vision, shift):
    vision.camera.hand_mm = 476, 340
    assert watch(vision, 45)[-1].problem is None
    upright, vision.camera.hand_mm = vision.camera.table_in_picture, None
    vision.camera.table_in_picture = upright + np.float32(shift)
    assert watch(vision, 45)[-1][:2] == (None, KNOCKED)
    vision.camera.table_in_picture = upright
    assert watch(vision, 20)[-1].reading.side is Side.BACK


def test_parts_that_lie_on_one_another_are_read_from_the_top(see, pump):
    vision = see(pump)
    for contents, gasket, cover in [
        ({}, Sight.EMPTY, Sight.EMPTY),
        ({"gasket": "gasket"}, "gasket", Sight.EMPTY),
        ({"gasket": "gasket", "cover": "cover"}, Sight.HIDDEN, "cover"),
    ]:
        vision.table.contents, vision.scenery.pose = contents, (0, 0, 0)
        slots = watch(vision)[-1].reading.slots
        assert (slots["gasket"], slots["cover"]) == (gasket, cover)


def test_teach_in_names_parts_that_look_alike_and_asks_for_a_mark_on_a_plain_base(see, pump):
    parts = {name: Part(name=name, size_mm=(40, 40, 5), colour="#d9534f") for name in ("left", "right")}
    steps = [Step(id=name, name=name, part=name, at_mm=(x, 0, 10)) for name, x in (("left", -40), ("right", 40))]
    verdict = see(type(pump)(**pump.model_dump() | {"parts": parts, "steps": steps})).verdict
    assert (verdict.confused, verdict.needs_mark) == ([("left", "right")], True)


def test_teach_in_refuses_a_picture_with_a_hand_and_keeps_only_the_work_area(vision):
    vision.scenery.pose, vision.camera.hand_mm = (0, 0, 0), (476, 470)
    watch(vision, 1)
    with pytest.raises(UserError, match="hands away"):
        vision.eye.teach(vision.camera.grab(), {}, Side.BACK)
    (path,) = vision.folder.path.glob("taught/*")
    with zipfile.ZipFile(path) as file:
        assert len(file.namelist()) == 1 + 9
        pixels = cv2.imdecode(np.frombuffer(file.read("0.png"), np.uint8), cv2.IMREAD_COLOR)
    assert len(np.unique(pixels[:50])) == 1


def test_a_teach_in_with_a_step_not_done_or_pictures_lost_does_not_replace_the_last(vision):
    (path,) = vision.folder.path.glob("taught/*")
    before, vision.scenery.pose = path.read_bytes(), (0, 0, 0)
    watch(vision, 1)
    vision.eye.teach(vision.camera.grab(), {}, Side.BACK)
    with pytest.raises(UserError, match="looks as it did before"):
        vision.eye.teach(vision.camera.grab(), {"top_left": "speaker"}, Side.BACK)
    with pytest.raises(UserError, match="lost some pictures"):
        vision.eye.finish_teaching(9)
    assert path.read_bytes() == before


def test_a_question_stays_up_while_a_hand_reaches_for_the_answer(vision):
    scene = painted(vision, "bottom_left", (40, 40, 220))
    watch(vision, 90, scene)
    for vision.camera.hand_mm in ((590, 480), (595, 420), (600, 360)):
        assert "bottom_left" in watch(vision, 1, scene)[-1].reading.doubts


def test_a_long_product_is_taught_from_24_pictures_that_show_both_sides_empty_and_full(tablet):
    steps = [Step(id=f"s{n}", name="slot", part="speaker", side="front" if n > 30 else "back") for n in range(40)]
    plan = teaching_steps(type(tablet)(**tablet.model_dump() | {"steps": steps, "variants": {}}))
    pictures = [(step.side, len(step.contents)) for step in plan if step.photographed]
    assert len(pictures) == 24
    assert {(Side.BACK, 0), (Side.BACK, 31), (Side.FRONT, 31), (Side.FRONT, 40)} <= set(pictures)


@pytest.mark.parametrize(("colour", "greys"), [("#303030", {128, 165}), ("#8c8c8c", {165, 200, 95})])
def test_the_grey_sets_the_workpiece_off(see, pump, colour, greys):
    product = type(pump)(**pump.model_dump() | {"base": pump.base.model_copy(update={"colour": colour})})
    assert see(product).folder.calibration.grey in greys
    with pytest.raises(UserError, match="cannot make out the housing"):
        best_grey({128: 0, 200: 0}, pump)
