import os
import random
import re
import sqlite3
from contextlib import closing

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtGui import QWindow
from PySide6.QtTest import QTest

from app.records.changes import logged_changes
from app.settings import read_settings
from app.supervision import chores
from app.training.guidance import Advice
from app.ui.listing import Listing
from app.ui.supervisor.desk import TABS
from app.ui.supervisor.device_options import device_options
from app.ui.supervisor.files import FileChooser
from app.ui.supervisor.options import SECTIONS
from app.ui.supervisor.pages.devices import DEVICES
from app.ui.supervisor.pages.plant import OPTIONS
from app.ui.supervisor.product_map import ProductMap
from config.folders import Realm
from hardware.sensors.registry import KINDS, AllSettings
from predictors.contract import Question
from scripts.finger import pause, wait_until

NAMES = ["Ana", "<b>Bo</b>", "=1+1", "Dana", "Emil", "Flo", "Gus", "Ilse", "Ștefan", "李"]


def rows(finger):
    listings = [each for each in finger.desk.page.findChildren(Listing) if each.isVisible()]
    return {row.label: [cell.text for cell in row.cells[1:]] for listing in listings for row in listing.rows}


def press(finger, *keys):
    for key in keys:
        (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(finger.window, key)
        wait_until(lambda: not finger.window.door.busy)


def test_a_supervisors_first_day_by_touch(open_window, data, home):
    def build(name, *mistakes):
        finger.go(next(label for label in finger.buttons() if label.endswith(" name")))
        finger.type(name[:2])
        finger.go(name, "Skip")
        while finger.guidance.advice is not Advice.IDLE:
            finger.follow()
        finger.tap("Start")
        for part, slot in mistakes:
            finger.place(part, slot)
        while finger.guidance.advice is not Advice.DONE:
            finger.follow()
        finger.tap("Sign out")

    def first_step():
        station.learner.wait()
        return station.learner.rank(Question("tablet"))

    (home / "class.csv").write_text("\n".join(["Name;Products", *(f"{name};tablet" for name in NAMES)]), "utf-8")
    finger = open_window()
    finger.unlock("4071")
    finger.go("People", "Import a spreadsheet", "Choose a file", "Home", "class.csv")
    assert finger.desk.dialog.text == "10 people added."
    finger.go("OK")
    assert rows(finger).keys() == set(NAMES)
    finger.go("Settings", "Predictor", "markov", "Lock")
    station = finger.window.station
    assert read_settings(data).prediction.predictor == "markov"

    build("Ana", ("battery", "top_right"), ("speaker", "top_middle"))
    build("Dana", ("battery", "top_right"))
    finger.unlock("4071")
    finger.go("Builds")
    finger.drag(*[finger.desk.page.findChild(Listing).rows[0].area.center()] * 2)
    finger.settle()
    finger.go("Next")
    assert finger.desk.page.title.startswith("Dana")
    assert finger.desk.page.moments[1].text == "Mistake: blue battery into top right slot"
    assert finger.desk.page.findChild(ProductMap).marks["top_right"].text == "wrong"
    finger.go("Mistakes")
    assert finger.desk.page.headline == "Hardest: White speaker, top right slot, with 2 of the 3 mistakes in 2 builds."

    finger.go("Skills", "Ana", "Tablet", "Sign off")
    finger.type("Kim")
    finger.go("OK", "Training record (PDF)", "Save here", "OK", "Back")
    assert rows(finger)["Ana"][0] == "Qualified"
    assert "revision 1, by Kim" in " ".join(
        PdfReader(home / "SIMULATED Training record Ana.pdf").pages[0].extract_text().split()
    )
    finger.go("Export", "CSV", "Save here", "OK")
    assert "\nAna,trainee,tablet,1,Qualified,yes,1," in (home / "SIMULATED Skills.csv").read_text("utf-8-sig")

    assert first_step()
    finger.go("Dana", "Erase", "Erase for good", "Ana", "Erase", "Cancel")
    assert b"Dana" not in b"".join(path.read_bytes() for path in data.glob("records.db*"))
    finger.go("Records", "Back up", "Save here", "OK", "People", "Ana", "Erase", "Erase for good")
    assert first_step() == []
    finger.go("Add a person")
    finger.type("Zed")
    finger.go("OK", "Records", "Restore", next(home.glob("*.zip")).name, "Restore it")
    assert finger.desk.dialog.title == "Restored"
    finger.go("OK")
    assert "Before a restore" in rows(finger)
    finger.go("People")
    assert rows(finger).keys() == set(NAMES) - {"Ana", "Dana"}


def test_a_wrong_pin_opens_nothing_and_the_panel_locks_when_idle(open_window, data):
    (data / "settings.toml").write_text("speech.enabled = false\nprivacy.lock_minutes = 0.02")
    finger = open_window(Realm.REAL)
    assert not {"Real or demo", "Camera"} & finger.buttons().keys()
    finger.unlock()
    finger.go("Devices", "Camera: Set up and test")
    wait_until(lambda: "Go as a guest" in finger.buttons(), 5)
    finger.tap("Supervisor")
    finger.type("2581")
    finger.go("OK")
    assert (finger.window.door.desk, finger.window.door.dialog.note) == (None, "That PIN is wrong.")


@pytest.mark.parametrize("way", ["F11", "Ctrl+Q", "Alt+F4"])
def test_leaving_fullscreen_needs_the_pin(open_window, way):
    finger = open_window()
    window = finger.window
    finger.unlock()
    finger.go("Settings", "Screen", "Fill the screen", "Lock", *["Real or demo"] * (way == "Ctrl+Q"))
    if way == "Alt+F4":
        QWindow.close(window.windowHandle())
    else:
        QTest.keySequence(window, way)
    assert (window.isFullScreen(), window.isVisible(), window.door.dialog.title) == (True, True, "Supervisor’s PIN")
    press(finger, "2580", Qt.Key.Key_Return)
    assert not (window.isFullScreen() and window.isVisible())


def test_the_panel_works_by_keyboard_and_mouse(open_window):
    finger = open_window()
    press(finger, Qt.Key.Key_F2, "2580", Qt.Key.Key_Return, "2580", Qt.Key.Key_Return)
    press(finger, Qt.Key.Key_Tab, *[Qt.Key.Key_Down] * 3, *[Qt.Key.Key_Left] * 12, Qt.Key.Key_Tab, Qt.Key.Key_Space)
    assert finger.desk.tab.label == "People"
    QTest.mouseClick(
        finger.window.windowHandle(),
        Qt.MouseButton.LeftButton,
        pos=finger.window.pixel_at(finger.buttons()["Add a person"].area.center()).toPoint(),
    )
    press(finger, "Ana Popp", Qt.Key.Key_Backspace, Qt.Key.Key_Return, Qt.Key.Key_Escape)
    pause(0.45)
    finger.go("Add a person")
    press(finger, "Bo", Qt.Key.Key_Tab, *[Qt.Key.Key_Down] * 5, *[Qt.Key.Key_Left] * 3, Qt.Key.Key_Return)
    assert (finger.desk.dialog, list(rows(finger))) == (None, ["Ana Pop"])


def test_every_setting_is_on_the_panel():
    keys = {
        f"{name}.{key}" if key else name
        for name, value in AllSettings().model_dump().items()
        for key in (value if isinstance(value, dict) else [""])
    }
    switches = {device.switch for device in DEVICES if device.switch}
    assert (
        keys - {"format"}
        == {option.key for options in (*SECTIONS.values(), *map(device_options, KINDS), OPTIONS) for option in options}
        | switches
    )


def test_settings_are_checked_logged_and_in_force_at_once(open_window, data):
    finger = open_window()
    finger.unlock()
    finger.go("Settings", "Variant", "Music", "Product", "Pump", "Mode", "Free build", "Screen", "True width in mm")
    finger.type("95")
    finger.go("OK")
    assert "95 will not do" in finger.desk.dialog.note
    finger.go("Cancel", "Look and sound", "Language", "Deutsch", "Devices", "Camera switch", "Predictor switch")
    assert [finding.status for finding in finger.desk.page.findings] == ["ok", *["off"] * 8, "ok"]
    assert "Setting product: from the default to pump" in [
        each.what for each in logged_changes(finger.window.station.database)
    ]
    finger.go("Lock", "Als Gast starten", "Auslassen", "Start")
    assert (finger.guidance.product.id, finger.guidance.mode, finger.guidance.watched) == ("pump", "free", False)
    assert read_settings(data) == finger.window.station.settings


def test_a_badge_signs_in_to_the_assigned_products_and_names_can_be_hidden(open_window):
    finger = open_window()
    finger.unlock()
    finger.go("People", "Add a person")
    press(finger, "Ana", Qt.Key.Key_Return)
    finger.go("Badge")
    press(finger, "00417", Qt.Key.Key_Return)
    finger.go("Assigned", "Tablet", "Pump", "Done", "Settings", "Privacy", "Sign in by badge only", "On", "Lock")
    press(finger, "00417", Qt.Key.Key_Return)
    finger.go("Skip", "Pump", "Start")
    assert (finger.table.product.id, finger.window.station.session.visit.name) == ("pump", "Ana")
    finger.go("Sign out")
    assert finger.table.product.id == "tablet"
    assert not {"Ana", "Resume", "Enter your name", "Find or enter a name"} & finger.buttons().keys()
    press(finger, "00417", Qt.Key.Key_Return)
    assert (finger.guidance.running, finger.table.product.id) == (True, "pump")


def test_an_idle_table_backs_up_and_applies_the_retention_period(classroom, open_window, monkeypatch):
    (classroom / "settings.toml").write_text(
        "speech.enabled = false\ncoach.idle_minutes = 0.01\nprivacy.keep_months = 1"
    )
    with closing(sqlite3.connect(classroom / "records.db")) as db, db:
        db.execute("INSERT INTO people (id, name, preferences) VALUES ('a', 'Long gone', '{}')")
    monkeypatch.setattr(chores, "FIRST_AFTER_S", 0)
    people = open_window().window.station.people
    wait_until(lambda: "Long gone" not in people.names() and list(classroom.glob("backups/daily-*.zip")), 20)


def test_a_touch_monkey_breaks_no_page_of_the_panel(open_window, classroom, home):
    finger, rng, pages = open_window(), random.Random(int(os.environ.get("MONKEY", 1))), set()
    finger.unlock()
    # These leave the panel, take seconds, or would reach beyond the test's own folders.
    spared = (
        "Lock|Close Tablecoach|Real or demo|.*Another PC|Camera: "
        ".*|Add a simulated class|Import.*|Restore.*|Back up|Export.*|Training record|Preview|Show it once|Folder "
        "of models|Database|MQTT broker"
    )
    for tab in TABS:
        finger.desk.open_tab(tab.label)
        for _ in range(35):
            wait_until(lambda: not finger.window.door.busy)
            pages.add(type(finger.desk.page))
            tabs = () if finger.desk.dialog else [each.label for each in TABS]
            if buttons := [
                each
                for label, each in finger.buttons().items()
                if label not in tabs and not re.fullmatch(spared, label)
            ]:
                assert min(min(each.area.width(), each.area.height()) for each in buttons) >= 30
                finger.down(rng.choice(buttons).area.center())
                finger.up()
            pause(0.01)
            wait_until(lambda: not finger.window.door.busy)
            assert "unexpected" not in getattr(finger.desk.dialog, "text", "") + finger.desk.page.emptiness
            if finger.desk.dialog and (rng.random() < 0.15 or isinstance(finger.desk.dialog, FileChooser)):
                finger.desk.dialog.cancel()
        wait_until(lambda: not finger.window.door.busy)
        while finger.desk.dialog:
            finger.desk.dialog.cancel()
    assert len(pages) > len(TABS)
