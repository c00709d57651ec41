import sqlite3
import time
from contextlib import closing

from app.records.builds import BuildLog
from app.records.database import Database
from app.records.people import People
from app.supervision.insight import Insight, Scope
from app.supervision.ledger import catch_up, standing_of
from app.supervision.skills import Stage, in_need, skills_matrix
from app.training.mastery import DAY_S, Standing
from config.folders import Realm
from config.settings import Coaching

MODULES = "place speaker top_left; place flashlight top_middle; place speaker top_right; place battery bottom_left"
REST = "place flashlight bottom_middle; place battery bottom_right; flip; place screen screen"


def ledger(data):
    with closing(sqlite3.connect(data / "records.db")) as db:
        return [
            sorted(db.execute(f"SELECT * FROM {table}"), key=repr) for table in ("results", "troubles", "standings")
        ]


def test_the_ledger_is_the_same_in_whatever_order_builds_are_entered(classroom, tablet):
    whole = ledger(classroom)
    with closing(Database(classroom)) as database:
        for step in (2, 3, 7):
            with database.engine.begin() as connection:
                connection.exec_driver_sql(f"UPDATE builds SET in_ledger = sequence % {step}")
            catch_up(database)
            assert ledger(classroom) == whole
        log = BuildLog(database, Realm.SIMULATED)
        for person in People(database).roster():
            assert standing_of(database, person.id, tablet) == Standing.of(
                log.practices(person.id, "tablet")
            ).for_product(tablet)


def test_a_finished_build_that_is_reopened_counts_once(run):
    database = run.station.database
    run("unplug camera; tap start" + "; tap next" * 7)
    catch_up(database)
    run("tap previous; clear")
    catch_up(database)
    assert [entry.status for entry in Insight(database, Scope("tablet")).entries(0, 9)] == ["abandoned"]


def test_who_needs_a_supervisor_and_why(run, tablet):
    station = run.station

    def train(name, *scripts, mode="learn"):
        station.change_settings({"coach.mode": mode})
        station.session.tutor.chosen = None
        station.sign_in(station.people.named(name))
        for script in scripts:
            run(f"plug camera; clear; tap start; {script}")
        run("clear")

    def needs(days):
        matrix = skills_matrix(station.database, {"tablet": tablet}, Coaching(), time.time() + days * DAY_S)
        return {skill.person.name: skill.stage for skill in in_need(matrix.skills.values())}

    train("Stuck", *[f"place battery top_left; remove top_left; {MODULES}; {REST}"] * 3)
    train("Fine", f"{MODULES}; {REST}")
    train("Unseen", *["unplug camera; tap next"] * 3, mode="test")
    train("Able", *[f"{MODULES}; {REST}; flip"] * 3, mode="test")
    station.people.assign(station.people.add("New", station.settings.preferences), ["tablet"])
    catch_up(station.database)
    assert list(needs(0).items()) == [
        ("Stuck", Stage.STRUGGLING),
        ("Unseen", Stage.AWAITS_SIGN_OFF),
        ("New", Stage.NOT_STARTED),
    ]
    assert [needs(days)["Able"] for days in (20, 340, 366)] == [Stage.REFRESHER, Stage.EXPIRING, Stage.EXPIRED]
    assert needs(15)["Fine"] is needs(15)["Stuck"] is Stage.STOPPED
