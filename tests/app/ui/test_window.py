import itertools
import random

import pytest
from PySide6.QtCore import QPointF

from app.training.guidance import Advice
from app.ui import demonstration as demonstration_module
from app.ui import layout, storage, theme, trays
from app.ui.button import TouchButton
from app.ui.ruler import HeightRuler
from config.folders import Realm, chosen_realm
from config.product import Part, Product, Step
from config.traits import Traits
from scripts.finger import pause, wait_until


def picture(finger, area):
    window = finger.window
    return window.grab(window.root.to_pixels.mapRect(area).toRect()).toImage()


def badges(finger):
    pause(0.05)
    return [badge.text for badge in finger.window.header.badges]


def test_the_first_start_asks_and_each_answer_has_its_own_folder(open_window):
    finger = open_window(None, folder=None)
    finger.tap("Demonstration")
    assert (chosen_realm(), badges(finger)) == (Realm.SIMULATED, ["Simulated table"])
    simulated = finger.window.station.database.path
    finger.tap("Real or demo")
    finger.tap("Real parts")
    assert (chosen_realm(), badges(finger)) == (Realm.REAL, [])
    assert finger.window.station.database.path != simulated


def test_a_name_and_traits_are_given_by_touch_and_only_what_is_new_is_asked_again(open_window):
    finger = open_window()
    finger.tap("Enter your name")
    finger.tap("123 ăö")
    finger.tap("Ș")
    finger.tap("abc")
    finger.type("tefann")
    finger.tap("erase")
    finger.tap("Continue")
    (ruler,) = finger.window.findChildren(HeightRuler)
    finger.drag(ruler.area.topLeft() + QPointF(5, 5), ruler.area.center() + QPointF(28, 0))
    for label in ("Yes", "Male", "Male", "Good", "Continue"):
        finger.tap(label)
    visit = finger.window.station.session.visit
    assert (visit.name, visit.traits) == ("Ștefan", Traits(height_cm=180, glasses=True, sleep=4))
    finger = open_window()
    finger.tap("Find or enter a name")
    finger.type("Ste")
    finger.tap("Ștefan")
    assert {"Male", "Good", "Yes"} & set(finger.buttons()) == {"Male", "Good"}


def test_an_interrupted_build_is_offered_and_resumed(open_window, demonstration):
    demonstration.place("battery", "bottom_right")
    finger = open_window()
    finger.tap("Resume")
    assert (finger.guidance.running, finger.guidance.state) == (True, 1)
    assert finger.table.kit.table.contents == {"bottom_right": "battery"}


def test_picking_your_own_name_carries_on_your_build_unless_you_start_over(open_window):
    finger = open_window(Realm.REAL)
    for label in ("Enter your name", "A", "Continue", "Skip", "Start", "Next", "Sign out", "A"):
        finger.tap(label)
    assert finger.guidance.done == ("top_left",)
    for label in ("Sign out", "Start over", "Skip"):
        finger.tap(label)
    assert (finger.guidance.advice, finger.guidance.running) == (Advice.REMOVE, False)


def test_resizing_keeps_what_has_been_typed(open_window):
    finger = open_window()
    finger.tap("Enter your name")
    finger.type("Bo")
    finger.window.resize(2560, 1440)
    pause(0.1)
    assert finger.table.page.name == "Bo"


def test_only_the_right_area_blinks_and_slower_than_three_times_a_second(by_hand):
    tray = by_hand.table.trays["speaker"]
    assert {part: each.cue for part, each in by_hand.table.trays.items() if each.cue} == {"speaker": trays.TAKE}
    lightness = []
    for lit in (True, False):
        wait_until(lambda lit=lit: tray.lit == lit)
        lightness.append(picture(by_hand, tray.area).pixelColor(12, 80).lightness())
    assert lightness[0] > 2 * lightness[1]
    assert 1000 / (2 * trays.BLINK_MS) < 3


def test_on_a_real_table_the_work_area_is_a_steady_grey(by_hand):
    by_hand.settle()
    image = picture(by_hand, layout.WORK_AREA.adjusted(4, 4, -4, -4))
    colours = {image.pixel(x, y) for x in range(0, image.width(), 3) for y in range(0, image.height(), 3)}
    assert colours == {theme.WORK_GREY.rgb()}


def test_the_animation_ends_on_the_assembly_that_the_next_one_starts_from(by_hand):
    def blue_pixels(time_s):
        by_hand.settle()
        by_hand.table.page.stage.freeze(time_s)
        image = picture(by_hand, layout.STAGE)
        colours = (
            (x, y, image.pixelColor(x, y)) for x in range(0, image.width(), 4) for y in range(0, image.height(), 4)
        )
        return {
            (x, y) for x, y, colour in colours if colour.blue() > 180 and colour.green() < 130 and colour.red() < 60
        }

    for _ in range(3):
        by_hand.tap("Next")
    assert by_hand.guidance.move.part == "battery"
    before, in_the_air, seated = blue_pixels(0), blue_pixels(0.5), blue_pixels(2.4)
    assert not before
    assert len(in_the_air - seated) > len(seated) / 2 > 50
    by_hand.tap("Next")
    assert len(blue_pixels(0) ^ seated) < len(seated) / 10


def test_a_part_dropped_where_it_does_not_fit_goes_back(demonstration):
    kit = demonstration.table.kit
    demonstration.drag(kit.home_of("screen"), layout.WORK_AREA.center())
    demonstration.drag(kit.home_of("speaker"), layout.STAGE.center())
    assert kit.table.contents == {}


def test_when_the_camera_is_lost_the_table_says_so_and_carries_on_by_hand(demonstration):
    demonstration.tap("Unplug camera")
    assert "Camera lost: tap Next after each step" in badges(demonstration)
    demonstration.tap("Next")
    assert demonstration.guidance.state == 32


@pytest.mark.parametrize("product", ["tablet", "pump"])
def test_a_simulated_trainee_can_be_watched_through_two_builds(open_window, data, monkeypatch, product):
    monkeypatch.setattr(demonstration_module, "THINK_MS", 1)
    monkeypatch.setattr(demonstration_module, "CARRY_MS", 20)
    (data / "settings.toml").write_text(f"product = '{product}'\nspeech.enabled = false")
    finger = open_window()
    finger.tap("Go as a guest")
    finger.tap("Skip")
    for _ in range(2):
        finger.tap("Watch")
        assert "Simulated trainee" in badges(finger)
        wait_until(lambda: "Watch" in finger.buttons(), 40)
        assert finger.guidance.advice is Advice.DONE
    builders = [run.person_id for run in finger.window.station.log.outcomes()]
    assert len(builders) == 2
    assert finger.window.station.session.visit.person_id not in builders


@pytest.mark.parametrize("size", [(1366, 768), (900, 1000), (1920, 600)])
def test_the_whole_table_fits_any_window(open_window, size):
    window = open_window(size=size).window
    assert window.rect().adjusted(-1, -1, 1, 1).contains(window.root.geometry())
    assert window.root.width() >= size[0] or window.root.height() >= size[1]


def test_a_touch_monkey_breaks_nothing_and_no_button_lies_under_a_part(open_window):
    finger, rng, pages = open_window(), random.Random(4), set()
    occupied = [layout.WORK_AREA, *layout.COLUMNS]
    for _ in range(500):
        buttons = [button for button in finger.window.findChildren(TouchButton) if button.isVisible()]
        pages.add(type(finger.window.table and finger.window.table.page).__name__)
        buttons = [button for button in buttons if button.label != "Supervisor"]
        if finger.window.table:
            assert not any(button.area.intersects(area) for button in buttons for area in occupied)
            assert min(min(button.area.width(), button.area.height()) for button in buttons) >= 30
        if rng.random() < 0.7:
            finger.down(rng.choice(buttons).area.center(), contact := rng.randrange(3))
            finger.up(contact)
        else:
            finger.drag(*(QPointF(rng.uniform(0, 952), rng.uniform(250, 535)) for _ in range(2)))
        pause(0.012)
    assert {"WelcomePage", "NamePage", "TraitsPage", "BuildPage"} <= pages


@pytest.mark.parametrize("seed", range(30))
def test_storage_areas_hold_their_parts_with_a_halo_and_never_overlap(seed):
    rng = random.Random(seed)
    parts = {
        f"p{n}": Part(name="part", size_mm=(rng.randint(4, 70), rng.randint(4, 50), 5))
        for n in range(rng.randint(1, 9))
    }
    steps = [Step(id=f"{part}-{n}", name="slot", part=part) for part in parts for n in range(rng.choice([1, 1, 2, 3]))]
    product = Product(format=1, id="x", name="x", revision=1, base=Part(name="base"), parts=parts, steps=steps)
    areas = storage.storage_areas(product)
    assert {area.part for area in areas} == {None, *parts}
    assert not any(one.area.intersects(other.area) for one, other in itertools.combinations(areas, 2))
    for area in areas:
        assert any(column.adjusted(-0.1, -0.1, 0.1, 0.1).contains(area.area) for column in layout.COLUMNS)
        assert all(area.area.adjusted(8, 8, -8, -8).contains(pad) for pad in area.pads)
