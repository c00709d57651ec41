"""Ways in which touch kiosks have failed in the field, each tried on every screen or control that it could hit."""

import threading

import psutil
import pytest

from app.ui.application import make_application
from app.ui.button import TouchButton
from app.ui.keyboard import Keyboard
from app.ui.panel import Drawing
from app.ui.supervisor.desk import TABS
from assets.words import tr
from config.folders import Realm
from scripts.finger import pause, wait_until
from tests.app.ui.conftest import start_as_guest

# Through each of the trainee's pages, a whole build, and taking it apart.
TOUR = [
    *("Enter your name", "Back", "Go as a guest", "Skip", "Your table", "Done", "Progress", "Done"),
    *("Start", "Next", "Previous", "Next", "Sign out", "Resume", *["Next"] * 6, "Next build", "Next", "Sign out"),
]


def place(finger):
    guidance = finger.guidance
    return type(finger.table.page), guidance.sentence, guidance.done, set(finger.buttons())


@pytest.mark.parametrize("apart_s", [0.03, 0.2])
def test_a_double_tap_counts_once_on_every_transition(open_window, apart_s):
    finger = open_window(Realm.REAL)
    for label in TOUR:
        before, point = place(finger), finger.buttons()[label].area.center()
        finger.tap(label)
        after = place(finger)
        pause(apart_s)
        finger.down(point)
        finger.up()
        assert before != after == place(finger), label


def test_the_touch_that_wakes_the_table_presses_no_control(open_window):
    finger = start_as_guest(open_window(Realm.REAL))
    finger.go("Next", "Sign out")
    for point in [button.area.center() for button in finger.buttons().values()]:
        pause(0.42)
        finger.window.rest()
        asleep = place(finger)
        finger.down(point)
        finger.up()
        assert (finger.window.sleep.isVisible(), finger.window.door.dialog, place(finger)) == (False, None, asleep)


def assert_in_plain_sight(page):
    """The field lies on the screen, and under neither the keyboard nor a button."""
    (field,), keys = page.findChildren(Drawing), page.findChildren(TouchButton)
    assert field.isVisible()
    assert page.root.area.contains(field.area)
    assert not any(each.area.intersects(field.area) for each in (*keys, *page.findChildren(Keyboard)))


@pytest.mark.parametrize(
    ("language", "name"), [("English", "O’Neil"), ("Română", "Ștefăniță"), ("Deutsch", "Jürgen Weiß")]
)
def test_a_name_is_typed_by_touch_in_fullscreen_in_every_language(open_window, language, name):
    finger = open_window(Realm.REAL)
    finger.window.showFullScreen()
    finger.tap(language)
    finger.tap(tr("Enter your name"))
    assert_in_plain_sight(finger.table.page)
    finger.type(name)
    finger.go(tr("Continue"))
    finger.go(tr("Skip"))
    assert finger.window.station.session.visit.name == name


def test_the_panels_keyboard_lies_above_the_page_and_leaves_its_field_in_sight(open_window):
    finger = open_window(Realm.REAL)
    finger.window.showFullScreen()
    finger.tap("Supervisor")
    assert_in_plain_sight(finger.window.door.dialog)
    finger.window.door.dialog.cancel()
    finger.unlock()
    finger.go("People", "Add a person")
    assert_in_plain_sight(finger.desk.dialog)
    finger.type("Zoé")
    finger.go("OK")
    assert finger.window.station.people.names() == ["Zoé"]


def test_a_build_is_finished_by_its_captions_with_no_speech_engine(open_window, data, tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text("raise RuntimeError('no engine')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("TABLECOACH_CACHE", str(tmp_path / "cache"))
    (data / "settings.toml").unlink()
    finger = start_as_guest(open_window())
    wait_until(lambda: "No voice for this language" in [badge.text for badge in finger.window.header.badges], 20)
    while not finger.guidance.result:
        assert finger.guidance.sentence
        finger.follow()


def ways_to_every_screen():
    guest, panel = ["Go as a guest", "Skip"], [None]
    yield from ([], ["Real or demo"], ["Enter your name"], ["Go as a guest"], ["Supervisor"])
    yield from ([*guest, label] for label in ("Start", "Watch", "Your table", "Progress"))
    yield from ([*panel, tab.label] for tab in TABS)
    yield [*panel, "Devices", "Camera: Set up and test"]
    yield [*panel, "People", "Add a person"]


@pytest.mark.parametrize("way", list(ways_to_every_screen()), ids=lambda way: " > ".join(each or "PIN" for each in way))
def test_the_table_closes_cleanly_from_every_screen_while_that_is_still_loading(open_window, qtlog, way):
    def own_processes():
        return {
            each.pid for each in psutil.Process().children() if "resource_tracker" not in str(each.as_dict(["cmdline"]))
        }

    make_application()
    threads, processes, finger = set(threading.enumerate()), own_processes(), open_window()
    for label in way:
        finger.go()
        finger.tap(label) if label else finger.unlock()
    assert finger.window.close()
    pause(0.02)
    wait_until(lambda: set(threading.enumerate()) <= threads and own_processes() <= processes, 5)
    assert [
        record.message for record in qtlog.records if "QThread" in record.message or "QObject" in record.message
    ] == []
