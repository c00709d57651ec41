import csv

import psutil
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QFocusEvent, QGuiApplication
from PySide6.QtTest import QTest

from app.records.export import export_rows
from app.settings import read_settings
from app.training.guidance import Advice
from app.training.presence import GONE_S
from app.ui.pages.height import HeightPage
from app.ui.slider import SlideAndHold
from hardware.sensors.contract import Sample
from scripts.finger import pause, wait_until
from scripts.study import open_study, take_part
from tests.app.cli.test_serve import SECRET, serving


def switch_on(finger, *kinds):
    finger.window.station.change_settings({f"{kind}.enabled": True for kind in kinds})
    finger.window.lay_table_anew()
    return finger.window.station


def slide(finger, label):
    slider = next(each for each in finger.table.page.findChildren(SlideAndHold) if each.label.startswith(label))
    finger.down(slider.knob.center())
    for fifth in range(1, 6):
        finger.move(QPointF(slider.area.left() + fifth * (slider.area.width() - 20) / 5, slider.area.center().y()))
    return slider


def test_the_table_moves_only_during_a_fresh_slide_and_hold(open_window):
    station = switch_on(finger := open_window(), "height")
    table = station.devices.controller
    finger.go("Go as a guest", "Skip", "Your table", "Table height")
    wait_until(lambda: station.devices.lift.height_mm)
    slider = finger.table.page.findChildren(SlideAndHold)[0]
    for contact, resting in enumerate([slider.knob.center(), slider.area.topRight() + QPointF(-10, 10)], 1):
        finger.down(resting, contact)
    finger.move(slider.area.topRight() + QPointF(-12, 10), 1)
    pause(0.5)
    assert table.height_mm == 900
    endings = [
        finger.up,
        lambda: finger.move(slider.area.center() + QPointF(0, 90)),
        lambda: QGuiApplication.sendEvent(finger.window.windowHandle(), QFocusEvent(QEvent.Type.FocusOut)),
        lambda: finger.window.tell("A notice covers the page."),
        finger.table.guide,
    ]
    for end in endings:
        up = slide(finger, "Up").area
        wait_until(lambda: table.moving, 3)
        end()
        wait_until(lambda: not table.moving, 1.5)
        if end != finger.up:
            finger.move(QPointF(up.right() - 21, up.center().y()))
            pause(0.4)
            assert not table.moving
            finger.up()
        finger.window.notice.hide()
    assert table.height_mm > 900


def test_the_kinects_stature_is_offered_and_the_height_is_remembered(open_window):
    station = switch_on(finger := open_window(), "height", "kinect")
    wait_until(lambda: station.presence.stature_cm)
    finger.tap("Enter your name")
    finger.type("Ana")
    finger.tap("Continue")
    finger.go(next(label for label in finger.buttons() if label.startswith("I am 17")), "Continue")
    assert isinstance(finger.table.page, HeightPage)
    wait_until(lambda: station.devices.lift.height_mm)
    slide(finger, "To your height: 10")
    wait_until(lambda: station.devices.lift.height_mm > 930)
    finger.up()
    pause(0.8)
    finger.go("Keep as mine", "Sign out")
    assert station.people.named("Ana").preferences.table_mm == pytest.approx(
        station.devices.controller.height_mm, abs=3
    )


def test_whoever_walks_away_is_signed_out_and_whoever_comes_wakes_the_table(open_window, monkeypatch):
    station = switch_on(finger := open_window(), "kinect")
    finger.go("Go as a guest", "Skip", "Start")
    wait_until(lambda: station.presence.here)
    (kinect := station.devices.sensors["kinect"]).plug(False)
    pause(0.6)
    monkeypatch.setattr(type(finger.window), "idle_s", 40)
    pause(0.1)
    assert finger.table.signed_in
    for tenth in range(10 * GONE_S + 20):
        station.presence.hear(Sample(1e9 + tenth / 10, "present", 0))
    wait_until(finger.window.sleep.isVisible, 2)
    assert not finger.table.signed_in
    assert station.log.interrupted()
    kinect.plug(True)
    wait_until(lambda: not finger.window.sleep.isVisible(), 10)


def test_a_build_loses_nothing_while_each_device_is_unplugged_frozen_and_killed(open_window):
    open_study(finger := open_window())
    take_part(finger)
    station, finished = finger.window.station, []
    sensors, lift = station.devices.sensors, station.devices.controller
    assert list(sensors) == ["kinect", "gsr", "gaze", "face"]

    def build(*faults):
        while finger.guidance.advice is not Advice.IDLE:
            finger.tap("Next build") if finger.guidance.advice is Advice.DONE else finger.follow()
        finger.tap("Start")
        for fault in faults:
            fault()
            finger.follow()
        while finger.guidance.advice is not Advice.DONE:
            finger.follow()
        finished.append(list(export_rows(station.database)))
        lift.plugged, lift.frozen = True, False

    def to_each(fault):
        return [
            lambda client=client: fault(client, psutil.Process(client.keeper.link.process.pid))
            for client in sensors.values()
        ]

    def all_work():
        wait_until(lambda: not any(client.problem for client in sensors.values()))

    build()
    build(*to_each(lambda client, _: client.plug(False)), lambda: setattr(lift, "plugged", False))
    wait_until(lambda: all(client.problem for client in sensors.values()))
    for client in sensors.values():
        client.plug(True)
    for fault in (psutil.Process.suspend, psutil.Process.kill):
        all_work()
        before = {kind: client.keeper.link for kind, client in sensors.items()}
        build(*to_each(lambda _, process, fault=fault: fault(process)), lambda: setattr(lift, "frozen", True))
        wait_until(lambda before=before: all(sensors[kind].keeper.link is not link for kind, link in before.items()))
    all_work()
    assert [len(rows) for rows in finished] == [len(finished[0]) * number for number in (1, 2, 3, 4)]
    assert len(finished[0]) == len(station.product.steps)


def test_a_study_by_touch_from_making_it_to_a_withdrawal(open_window, data, home, tablecoach):
    finger = open_window()
    station = finger.window.station
    finger.unlock()
    finger.go("Devices", "Skin sensor switch")
    assert "consent does not lift that ban" in finger.desk.dialog.text
    finger.go("It is for research", "Face service switch", "It is for research", "Studies", "New study")
    finger.type("Pilot")
    finger.go("OK", "Done", "Skin sensor", "Face service", "Done")
    finger.type("Lab")
    finger.go("OK", "Run it", "It is research: run it", "Lock", "Take part in a study")
    assert "skin’s conductance" in finger.table.page.text
    assert not station.devices.sensors
    finger.go("I agree to take part")
    wait_until(lambda: station.lab.sitting.guess("gender"))
    assert "Study: recording skin, face" in [badge.text for badge in finger.window.header.badges]
    finger.go("1", "8", "2", "OK", "Skip", "The camera guesses female. That is right", "Left")
    while "Skip" in finger.buttons():
        finger.tap("Skip")
    code = station.lab.sitting.participant.code
    finger.go("Continue", "Start")
    while finger.guidance.advice is not Advice.DONE:
        pause(0.3)
        finger.follow()
    finger.go("Sign out")
    assert not station.devices.sensors
    finger.go("Calm")
    assert {value for row in export_rows(station.database) for value in row}.isdisjoint({182, "female"})

    finger.unlock()
    finger.go("Studies", "Export steps", "Home", "Save here", "OK")
    with (path := home / "SIMULATED Study steps.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    told = {
        "worker": code,
        "group": "guided",
        "height_cm": "182",
        "age": "",
        "gender": "female",
        "state_during_build": "calm",
    }
    assert [{key: row[key] for key in told} for row in rows] == [told] * 7
    assert all(4 < float(row["gsr_us"]) < 8 for row in rows)
    assert "age_years" not in rows[0]
    assert tablecoach.json("import", path, "--data", home / "elsewhere")

    finger.go(code, "Erase for good")
    assert list(export_rows(station.database)) == []
    assert not any(code.encode() in each.read_bytes() for each in data.glob("*.db*"))


def test_a_badge_ends_a_participants_sitting(open_window):
    open_study(finger := open_window())
    finger.go("Take part in a study", "I agree to take part")
    station = finger.window.station
    station.people.remember(ana := station.people.named("Ana"), 0)
    station.people.give_badge(ana.person_id, "00417")
    finger.table.reception.badge("00417")
    assert (station.lab.sitting, list(station.devices.sensors)) == (None, ["kinect"])


def test_the_supervisor_accepts_a_service_by_its_fingerprint_and_secret(open_window, data, tmp_path):
    with serving("predictor", tmp_path / "other", "--tls") as facts:
        finger = open_window()
        finger.unlock()
        finger.go("Devices", "Predictor: Another PC", "Type its address")
        QTest.keyClicks(finger.window, facts["address"])
        finger.go("OK")
        assert facts["fingerprint"] in finger.desk.dialog.text
        assert not read_settings(data).remote
        finger.go("It is the same")
        QTest.keyClicks(finger.window, SECRET)
        finger.go("OK")
        wait_until(lambda: not finger.window.station.learner.problem)
    assert read_settings(data).remote["predictor"].address == facts["address"]
    assert not any(SECRET.encode() in path.read_bytes() for path in data.rglob("*") if path.is_file())


def test_after_a_crash_nobody_can_go_on_as_the_participant(open_window, data, tmp_path):
    open_study(finger := open_window())
    take_part(finger)
    finger.tap("Start")
    finger.follow()
    for file in (finger.window.station.database, finger.window.station.lab.studies):
        (tmp_path / "crashed").mkdir(exist_ok=True)
        file.copy_to(tmp_path / "crashed" / file.path.name)
    assert "Resume" not in open_window(folder=tmp_path / "crashed").buttons()
