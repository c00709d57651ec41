import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.events import Mode
from app.training.guidance import Advice
from app.ui import layout, theme
from app.ui.plots import Curve
from config.folders import Realm
from scripts.finger import pause, wait_until


def swipe(finger, code):
    QTest.keyClicks(finger.window, code)
    QTest.keyClick(finger.window, Qt.Key.Key_Return)


def tap(finger, *labels):
    for label in labels:
        finger.tap(label)


def test_a_new_user_goes_from_the_first_build_to_qualified_by_touch(open_window, tablecoach, data):
    finger = open_window()
    tap(finger, "Enter your name", "A", "Continue", "Skip")
    modes = []
    while not finger.window.station.session.qualification.holds:
        if finger.guidance.result:
            finger.tap("Next build")
        while finger.guidance.advice is not Advice.IDLE:
            finger.follow()
        finger.tap("Start")
        modes.append(finger.guidance.mode)
        assert [finger.buttons()[label].isEnabled() for label in ("Progress", "Watch")] == [
            modes[-1] is not Mode.TEST,
            False,
        ]
        assert any(tray.cue for tray in finger.table.trays.values()) == (
            len(modes) < 3 and finger.guidance.advice is Advice.PLACE
        )
        while finger.guidance.advice is not Advice.DONE:
            finger.follow()
    assert modes == [Mode.LEARN] * 3 + [Mode.PRACTISE] + [Mode.TEST] * 3
    assert finger.table.page.card.verdict == "You are qualified!"
    finger.tap("Progress")
    wait_until(lambda: finger.window.findChildren(Curve))
    builds, mastery = finger.window.findChildren(Curve)[0].line.getData()
    assert (list(builds), list(mastery)) == ([1, 2, 3, 4, 5, 6, 7], sorted(mastery))
    (person,) = tablecoach.json("report", "--data", data)["skills"]
    assert (person["name"], person["builds"], person["qualified"]) == ("A", 7, True)
    assert sum(person["mastery"].values()) / 7 == pytest.approx(mastery[-1] / 100, abs=0.002)


def test_preferences_apply_mid_build_and_come_back_with_the_person(open_window):
    finger = open_window(Realm.REAL)
    tap(finger, "Enter your name", "A", "Continue", "Skip", "Start", "Next", "Your table")
    tap(finger, "Left-handed", "Seated", "Less motion", "High contrast", "Deutsch", "Fertig")
    assert finger.guidance.done == ("top_left",)
    assert finger.buttons()["Weiter"].area == layout.LEFT_BUTTONS[2]
    assert min(tray.area.top() for tray in finger.table.trays.values()) > layout.COLUMNS[0].top() + 30
    for _ in range(12):
        pause(0.05)
        assert finger.table.trays["flashlight"].lit
    finger.tap("Abmelden")
    assert theme.BACKGROUND.lightness() > 0
    finger.tap("Resume")
    assert ("Weiter" in finger.buttons(), theme.BACKGROUND.lightness()) == (True, 0)
    finger.tap("Abmelden")


def test_a_new_badge_asks_whose_it_is_and_then_signs_that_person_in(open_window):
    finger = open_window(Realm.REAL)
    swipe(finger, "04A1B2C3")
    tap(finger, "B", "Continue", "Skip", "Start", "Next")
    swipe(finger, "04A1B2C3")
    assert finger.table.signed_in
    finger.tap("Sign out")
    swipe(finger, "04a1b2c3")
    assert (finger.window.station.session.visit.name, finger.guidance.done) == ("B", ("top_left",))


def test_an_idle_table_signs_out_and_keeps_the_build_and_the_waking_touch_does_nothing_else(open_window, data):
    (data / "settings.toml").write_text("coach.idle_minutes = 0.02\nspeech.enabled = false")
    finger = open_window(Realm.REAL)
    tap(finger, "Go as a guest", "Skip", "Start", "Next")
    wait_until(finger.window.sleep.isVisible, 10)
    finger.tap("Resume")
    assert (finger.window.sleep.isVisible(), finger.table.signed_in) == (False, False)
    finger.tap("Resume")
    assert finger.guidance.done == ("top_left",)
