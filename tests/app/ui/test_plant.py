import json
import subprocess
import time
from contextlib import closing

import pytest
from PySide6.QtTest import QTest

from app.plant.broker import Broker
from app.plant.joining import join_plant
from app.records.database import Database
from app.records.erasing import erase
from app.records.outbox import count_waiting
from app.training.guidance import Advice
from app.ui.window import Window
from config.folders import Realm
from config.settings import Plant
from hardware.services.trust import own_identity
from scripts.finger import Finger, pause, wait_until
from scripts.servers import IN_URL, PASSWORD, Mosquitto
from tests.hardware.wires import until


def finish(finger):
    while finger.guidance.advice is not Advice.DONE:
        finger.follow()


def sign_in(finger, name):
    finger.tap(next(label for label in finger.buttons() if label.endswith(" name")))
    finger.type(name)
    finger.go("Continue", "Skip")


def join(finger, url, name):
    station = finger.window.station
    station.change_settings({"plant.url": join_plant(station.database, station.realm, url), "plant.name": name})
    wait_until(lambda: finger.window.liaison.link and finger.window.liaison.link.in_step, 30)


@pytest.fixture
def second(tmp_path, open_window):
    """Opens a second window beside the first."""
    windows = []

    def open_(**options):
        (tmp_path / "second").mkdir()
        (tmp_path / "second" / "settings.toml").write_text("[speech]\nenabled = false\n")
        windows.append(window := Window(tmp_path / "second", Realm.SIMULATED, **options))
        window.resize(1366, 768)
        window.show()
        return Finger(window)

    yield open_
    for window in windows:
        window.close()
        window.deleteLater()


def test_a_trainee_goes_on_at_another_table_and_an_outage_does_not_reach_them(open_window, second, postgres):
    here, there, url = open_window(), second(), postgres.new_plant()
    join(here, url, "One")
    join(there, url, "Two")
    sign_in(here, "Ana")
    wait_until(there.window.station.people.names, 20)
    sign_in(there, "Ana")
    postgres.stop()
    try:
        here.tap("Start")
        finish(here)
        wait_until(lambda: here.window.liaison.link.problem, 20)
        standing = here.window.station.session.standing
    finally:
        postgres.start()
    wait_until(lambda: there.window.station.session.standing.builds, 20)
    assert there.window.station.session.standing == standing

    erase(here.window.station.database, [here.window.station.session.visit.person_id], "on request")
    wait_until(lambda: not there.table.signed_in, 20)
    assert "Ana" not in there.buttons()


def test_an_office_pc_joins_by_touch_and_sees_every_table(open_window, second, postgres):
    join(table := open_window(), url := postgres.new_plant(), "Line 1")
    table.go("Go as a guest", "Skip", "Start")
    office = second(office=True)
    wait_until(lambda: office.window.door.dialog)
    assert not office.window.table.isVisible()
    for _ in range(2):
        office.type("2580")
        office.go("OK")
    office.go("Plant", "Set up", "Database")
    for text in (url.replace(f":{IN_URL}", ""), PASSWORD):
        QTest.keyClicks(office.window, text)
        office.go("OK")
    office.go("Back")
    wait_until(lambda: len(office.desk.page.rows) == 2, 30)
    rows = {row[0].text: [cell.text for cell in row[1:4]] for row in office.desk.page.rows}
    assert rows["Line 1"] == ["Building: tablet", "Just now", "None"]


class Subscriber:
    """mosquitto_sub, with a session that the broker keeps."""

    def __init__(self, mosquitto):
        self._command = [
            "mosquitto_sub",
            *mosquitto.client,
            "-c",
            "-i",
            "mes",
            "-t",
            "tablecoach/+/+",
            "-T",
            "tablecoach/+/order",
        ]
        subprocess.run([*self._command, "-E"], check=True)

    def take(self):
        lines = subprocess.run([*self._command, "-W", "1"], capture_output=True, text=True, check=False).stdout
        return list({each["id"]: each for each in map(json.loads, lines.splitlines())}.values())


def connect(finger, mosquitto):
    finger.window.station.change_settings({"plant.broker": mosquitto.url, "plant.name": "Line 1"})
    wait_until(lambda: finger.window.liaison.broker and not finger.window.liaison.broker.problem, 20)


def send_order(mosquitto, order):
    subprocess.run(
        ["mosquitto_pub", *mosquitto.client, "-q", "1", "-t", "tablecoach/line_1/order", "-m", order], check=True
    )


def test_every_event_of_a_build_made_while_the_broker_was_down_arrives(open_window, mosquitto):
    subscriber = Subscriber(mosquitto)
    connect(finger := open_window(), mosquitto)
    assert [each["type"] for each in subscriber.take()] == ["online"]
    mosquitto.stop()
    finger.window.station.change_settings({"coach.mode": "test", "coach.clean_builds": 1})
    sign_in(finger, "Ana")
    finger.tap("Start")
    finish(finger)
    finger.tap("Next build")
    while finger.guidance.advice is not Advice.IDLE:
        finger.follow()
    finger.tap("Start")
    if not finger.table.kit.table.is_up("top_left"):
        finger.tap("Turn over")
    finger.place("battery", "top_left")
    finger.tap("Help")
    finger = open_window()
    mosquitto.start()
    wait_until(lambda: not count_waiting(finger.window.station.database), 20)
    events = [each for each in subscriber.take() if each["type"] not in ("online", "offline")]
    assert [each["type"] for each in events] == [
        "build_started",
        *["step"] * 7,
        "finished",
        "qualified",
        "build_started",
        "mistake",
        "call_for_help",
    ]
    ana = finger.window.station.people.named("Ana").person_id
    assert {
        (each["format"], each["table"], each["person"], each["simulated"], each.get("name")) for each in events
    } == {(1, "Line 1", ana, True, None)}
    finger.window.close()
    assert subscriber.take()[-1]["type"] == "offline"


def test_an_order_is_checked_and_selects_the_next_build_not_the_running_one(open_window, mosquitto):
    subscriber = Subscriber(mosquitto)
    connect(finger := open_window(), mosquitto)
    finger.go("Go as a guest", "Skip", "Start")
    wrong = [
        "rubbish",
        '{"product": "../x"}',
        '{"product": "tablet", "variant": "gold"}',
        '{"format": 2, "product": "pump"}',
        "[" * 20_000,
        '{"id": "6", "product": "pump", "quantity": 3}',
    ]
    for order in (*wrong, *['{"id": "7", "product": "tablet", "variant": "music"}'] * 2):
        send_order(mosquitto, order)
    pause(0.8)
    answers = [(each["type"], each["order"]) for each in subscriber.take() if each["type"].startswith("order")]
    assert answers == [("order_refused", None)] * 5 + [("order_refused", "6"), ("order_accepted", "7")]
    assert finger.guidance.product.variant == "standard"
    finish(finger)
    finger.tap("Next build")
    wait_until(lambda: finger.guidance.product.variant == "music", 5)
    while finger.guidance.advice is not Advice.IDLE:
        finger.follow()
    finger.tap("Start")
    pause(0.1)
    finish(finger)
    finger.tap("Next build")
    wait_until(lambda: finger.guidance.product.variant == "standard", 5)
    finished = [(each["variant"], each["order"]) for each in subscriber.take() if each["type"] == "finished"]
    assert finished == [("standard", None), ("music", "7")]


def test_two_tables_of_one_name_say_so_and_never_get_the_same_order(open_window, mosquitto, tmp_path):
    connect(finger := open_window(), mosquitto)
    broker, same_name = finger.window.liaison.broker, Plant(broker=mosquitto.url, name="LINE 1")
    with closing(Database(tmp_path / "other")) as other:
        with closing(Broker(other, Realm.SIMULATED, same_name)) as namesake:
            wait_until(lambda: broker.clash and namesake.clash, 20)
        wait_until(lambda: not broker.problem, 20)
        subscriber = Subscriber(mosquitto)
        send_order(mosquitto, '{"product": "pump"}')
        pause(0.5)
        assert "Rename one" in subscriber.take()[-1]["reason"]
        finger.window.close()
        with closing(Broker(other, Realm.SIMULATED, same_name)) as namesake:
            wait_until(lambda: not namesake.problem, 20)
            pause(0.3)
            assert namesake.orders.empty()


def test_an_accepted_order_is_shown_and_outlasts_a_restart_until_its_build_begins(open_window, mosquitto):
    connect(finger := open_window(), mosquitto)
    send_order(mosquitto, '{"id": "A-17", "product": "tablet", "variant": "long_life"}')
    wait_until(lambda: finger.guidance.product.variant == "long_life", 10)
    finger = open_window()
    wait_until(lambda: "A-17: tablet, long life" in [badge.text for badge in finger.window.header.badges], 10)
    finger.go("Go as a guest", "Skip", "Start")
    pause(0.1)
    finish(finger)
    finger = open_window()
    pause(0.2)
    assert finger.guidance.product.variant == "standard"


def test_a_resumed_build_keeps_its_own_order_and_leaves_the_next_waiting(open_window, mosquitto):
    def order(name):
        send_order(mosquitto, json.dumps({"id": name, "product": "tablet", "variant": "music"}))
        pause(0.4)

    subscriber = Subscriber(mosquitto)
    connect(finger := open_window(), mosquitto)
    order("A")
    finger.go("Go as a guest", "Skip", "Start")
    finger.follow()
    order("B")
    finger = open_window()
    pause(0.2)
    finger.go("Resume")
    assert finger.window.station.session.order == "A"
    finish(finger)
    finger.tap("Next build")
    wait_until(lambda: finger.window.station.session.order == "B", 5)
    wait_until(lambda: not count_waiting(finger.window.station.database), 10)
    assert {each["order"] for each in subscriber.take() if "build" in each} == {"A"}
    finger.window.station.change_settings({"plant.broker": None})
    pause(0.1)
    connect(finger := open_window(), mosquitto)
    assert (finger.window.station.session.order, finger.guidance.product.variant) == (None, "standard")


def test_a_broker_that_keeps_restarting_is_not_taken_for_a_second_table(data, mosquitto):
    with (
        closing(Database(data)) as database,
        closing(Broker(database, Realm.REAL, Plant(broker=mosquitto.url))) as broker,
    ):
        for away_s in (1.5, 0, 0):
            until(lambda: not broker.problem)
            mosquitto.stop()
            until(lambda: broker.problem)
            time.sleep(away_s)
            mosquitto.start()
        assert not broker.clash


def test_an_office_takes_no_orders_and_shows_the_cameras_pages(qtbot, data, mosquitto):
    subscriber = Subscriber(mosquitto)
    with closing(Window(data, Realm.SIMULATED, office=True)) as window:
        window.show()
        connect(finger := Finger(window), mosquitto)
        send_order(mosquitto, '{"product": "pump"}')
        for _ in range(2):
            finger.type("2580")
            finger.go("OK")
        finger.go("Devices", "Camera: Set up and test")
        assert "Back" in finger.buttons()
        assert subscriber.take() == []


def test_events_that_the_broker_denies_are_kept(mosquitto, tablecoach, data):
    (mosquitto.folder / "acl").write_text("topic readwrite other/#\n")
    with closing(Mosquitto(f"acl_file {mosquitto.folder}/acl\n")) as strict:
        tablecoach.output("sync", "--broker", strict.url, "--data", data)
        tablecoach.output("simulate", "--script", "-", "--data", data, stdin="tap start")
        assert "does not let this user publish" in tablecoach.error("sync", "--data", data)
    assert "prefix" in tablecoach.error("sync", "--broker", f"{mosquitto.url}/a+b", "--data", data)
    assert tablecoach.json("sync", "--broker", mosquitto.url, "--data", data) == {"events_published": 1}


def test_a_new_password_counts_at_once(open_window, postgres):
    user = f"user_{time.time_ns()}"
    postgres.run(f"CREATE USER {user} PASSWORD 'old'", f"CREATE DATABASE {user} OWNER {user}")
    join(finger := open_window(), (url := f"postgresql://{user}:%s@127.0.0.1:{postgres.port}/{user}") % "old", "One")
    postgres.run(f"ALTER USER {user} PASSWORD 'new'")
    postgres.cut_connections()
    wait_until(lambda: "password authentication" in (finger.window.liaison.link.problem or ""), 20)
    join(finger, url % "new", "One")
    assert not finger.window.liaison.link.problem


@pytest.mark.filterwarnings("ignore:unclosed <ssl:ResourceWarning")  # paho leaves a refused socket to the collector.
def test_a_broker_whose_certificate_is_not_trusted_gets_nothing(mosquitto, data):
    for name, pem in own_identity()._asdict().items():
        (mosquitto.folder / name).write_bytes(pem)
    files = f"keyfile {mosquitto.folder}/key\ncertfile {mosquitto.folder}/certificate\n"
    with closing(Mosquitto(files)) as secure, closing(Database(data)) as database:
        url = f"mqtts://127.0.0.1:{secure.port}"
        with closing(Broker(database, Realm.REAL, Plant(broker=url))) as broker:
            wait_until(lambda: "not trusted" in broker.problem, 10)
        with closing(
            Broker(database, Realm.REAL, Plant(broker=f"{url}?cafile={mosquitto.folder}/certificate"))
        ) as broker:
            wait_until(lambda: not broker.problem, 10)
