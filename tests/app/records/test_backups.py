import os
import random
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

from app.records.backups import back_up, back_up_daily, kept_backups, restore
from app.records.database import Database
from app.records.erasing import erase
from app.records.people import People, Visit
from app.recovery import recover
from app.settings import read_settings
from app.station import Station
from app.supervision.retention import erase_overdue
from config.errors import UserError
from config.folders import Realm, data_folder
from config.preferences import Preferences
from config.settings import MONTH_S, Settings


def query(data, sql):
    with closing(sqlite3.connect(data / "records.db")) as connection, connection:
        return connection.execute(sql).fetchall()


def files(data):
    return {
        path.relative_to(data): path.read_bytes()
        for path in data.rglob("*")
        if path.is_file() and path.suffix != ".lock"
    }


@pytest.fixture
def backup(classroom, tmp_path):
    with closing(Database(classroom)) as database:
        back_up(database, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_backup_restored_elsewhere_gives_the_same_exports_settings_and_products(tablecoach, classroom, tmp_path):
    tablecoach.output("backup", tmp_path / "file", "--data", classroom)
    tablecoach.output("restore", tmp_path / "file", "--data", other := tmp_path / "other")
    for arguments in (["export", "-"], ["report"]):
        here, there = (tablecoach.output(*arguments, "--data", data) for data in (classroom, other))
        assert here == there
        assert len(here.splitlines()) > 12
    for name in ("settings.toml", "products/pump/product.toml"):
        assert (other / name).read_bytes() == (classroom / name).read_bytes()


def test_backups_made_while_builds_run_are_each_of_one_moment(run, tmp_path):
    def keep_backing_up():
        for number in range(8):
            back_up(run.station.database, tmp_path / f"{number}.zip")

    run("tap start")
    (thread := threading.Thread(target=keep_backing_up)).start()
    while thread.is_alive():
        run("clear; tap start; place battery top_left; remove top_left; place speaker top_left")
    for number in range(8):
        restore(tmp_path / f"{number}.zip", copy := tmp_path / str(number))
        assert query(copy, "SELECT count(*) FROM events") == query(copy, "SELECT sequence FROM station")
        assert query(copy, "SELECT count(*) FROM events WHERE label = 'mistake'") == query(
            copy, "SELECT sum(mistakes) FROM builds"
        )


def test_restoring_keeps_what_it_replaces_and_that_can_be_restored(classroom, backup):
    query(classroom, "UPDATE people SET name = 'Later' WHERE name = 'Simulated trainee 1'")
    kept = restore(backup, classroom)
    assert (query(classroom, "SELECT 1 FROM people WHERE name = 'Later'"), kept_backups(classroom)) == ([], [kept])
    restore(kept, classroom)
    assert query(classroom, "SELECT 1 FROM people WHERE name = 'Later'") == [(1,)]
    assert len(kept_backups(classroom)) == 2


def test_a_damaged_database_is_neither_backed_up_over_good_ones_nor_lost_by_a_restore(classroom, backup):
    path = classroom / "records.db"
    whole = path.read_bytes()
    path.write_bytes(damaged := whole[:200_000] + random.Random(1).randbytes(len(whole) - 400_000) + whole[-200_000:])
    with pytest.raises(UserError, match="is damaged"), closing(Database(classroom)) as database:
        back_up_daily(database, time.time())
    assert kept_backups(classroom) == []
    assert (restore(backup, classroom) / "records.db").read_bytes() == damaged
    assert query(classroom, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("cut", "not a whole backup"),
        ("other", "holds no Tablecoach records"),
        ("damaged", "is damaged"),
        ("newer", "newer Tablecoach"),
    ],
)
def test_a_bad_backup_changes_nothing(classroom, backup, tmp_path, fault, message):
    if fault == "cut":
        backup.write_bytes(backup.read_bytes()[:-100])
    else:
        query(classroom, "UPDATE alembic_version SET version_num = '9999'")
        contents = (classroom / "records.db").read_bytes() if fault == "newer" else b"x" * 9000
        with ZipFile(backup, "w") as archive:
            archive.writestr("../records.db" if fault == "other" else "records.db", contents)
    before = files(tmp_path)
    with pytest.raises(UserError, match=message):
        restore(backup, classroom)
    assert files(tmp_path) == before


def test_a_restore_is_refused_under_a_running_table_and_into_the_other_realm(classroom, backup):
    with Station(classroom, Realm.SIMULATED, headless=True), pytest.raises(UserError, match="Another Tablecoach"):
        restore(backup, classroom)
    with pytest.raises(UserError, match="holds simulated builds"):
        restore(backup, data_folder(Realm.REAL))


def test_daily_backups_are_rotated(data):
    with closing(Database(data)) as database:
        for half_day in range(40):
            back_up_daily(database, time.mktime((2027, 3, 1, 1, 0, 0, 0, 0, -1)) + half_day * 43_200)
    assert sorted(path.name for path in kept_backups(data)) == [f"daily-2027-03-{day:02}.zip" for day in range(7, 21)]


def test_older_records_are_backed_up_and_then_migrated(data):
    engine = create_engine(f"sqlite:///{data / 'records.db'}")
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "app.records:migrations")
        command.upgrade(config, "0001")
        connection.exec_driver_sql(
            "INSERT INTO people (id, name, preferences, last_visit) VALUES ('a', 'Ana', '{}', 1)"
        )
    engine.dispose()
    with closing(Database(data)) as database:
        assert People(database).recent(1) == [Visit("a", "Ana")]
    (before,) = kept_backups(data)
    with ZipFile(before) as archive:
        archive.extractall(data / "old")
    assert query(data / "old", "SELECT version_num, name FROM alembic_version, people") == [("0001", "Ana")]


def test_an_erased_person_leaves_no_trace_and_no_restore_brings_them_back(classroom, tmp_path):
    with Station(classroom, Realm.SIMULATED, headless=True) as station:
        person_id, database = station.people.named("Simulated trainee 4").person_id, station.database
        for number in range(300):
            station.people.add(f"Someone {number}", Preferences())
        for name in ("Zsófia Xanthopoulou", "Zsófia Xanthopoulou-Qvist"):
            station.people.rename(person_id, name)
        back_up(database, tmp_path / "backup.zip")
        others = query(classroom, f"SELECT count(*) FROM events WHERE person_id != '{person_id}'")
        erase(database, [person_id], "on request")
        stored = b"".join(files(classroom).values())
        assert (stored.count(b"Xanthopoulou"), stored.count(person_id.encode())) == (0, 2)
    restore(tmp_path / "backup.zip", classroom)
    assert b"Xanthopoulou" not in b"".join(files(classroom).values())
    assert query(classroom, "SELECT count(*) FROM events") == others


def test_retention_spares_the_qualified_and_a_restore_undoes_it_without_switching_it_on(
    classroom, tablecoach, tmp_path
):
    skills = tablecoach.json("report", "--data", classroom)["skills"]
    spared = {each["name"] for each in skills if each["qualified_until"]} | {"Simulated trainee 12"}
    assert 6 < len(spared) < 11
    query(classroom, "UPDATE people SET added = 0")
    (classroom / "settings.toml").write_text("privacy.keep_months = 1")
    with closing(Database(classroom)) as database:
        back_up(database, tmp_path / "backup.zip")
        query(classroom, f"UPDATE people SET last_visit = {time.time() + 2 * MONTH_S} WHERE name LIKE '% 12'")
        assert erase_overdue(database, Settings(), time.time() + 3 * MONTH_S) == 0
        assert erase_overdue(database, read_settings(classroom), time.time() + 100 * MONTH_S) == 12 - len(spared)
        assert set(People(database).names()) == spared
    (classroom / "settings.toml").write_text("")
    restore(tmp_path / "backup.zip", classroom)
    assert (query(classroom, "SELECT count(*) FROM people"), read_settings(classroom).privacy.keep_months) == (
        [(12,)],
        0,
    )


@pytest.mark.parametrize("cut", [2, 9])
def test_cut_off_settings_bring_no_shorter_retention_through_a_backup(data, tmp_path, cut):
    def keep(months):
        (data / "settings.toml").write_text(f"privacy.keep_months = {months}\n")
        recover(data, Realm.REAL)

    with closing(Database(data)) as database:
        keep(1)
        back_up(database, tmp_path / "older.zip")
        keep(24)
        (data / "settings.toml").write_bytes((data / "settings.toml").read_bytes()[:-cut])
        back_up(database, tmp_path / "cut.zip")
    for backup, folder in (("older.zip", data), ("cut.zip", tmp_path / "new")):
        restore(tmp_path / backup, folder)
        recover(folder, Realm.REAL)
        assert read_settings(folder).privacy.keep_months == 24


def test_restoring_a_damaged_product_keeps_the_retention_period(data, tmp_path):
    (data / "settings.toml").write_text("product = 'pump'\nprivacy.keep_months = 1")
    with closing(Database(data)) as database:
        back_up(database, tmp_path / "backup.zip")
    (data / "settings.toml").write_text("product = 'pump'\nprivacy.keep_months = 24")
    (data / "products" / "pump" / "product.toml").write_text("")
    restore(tmp_path / "backup.zip", data)
    assert (recover(data, Realm.REAL), read_settings(data).privacy.keep_months) == ([], 24)


def test_a_restore_that_cannot_move_a_folder_puts_everything_back(classroom, tmp_path, monkeypatch):
    def rename(source, target):
        if source == classroom / "products":
            raise PermissionError("a file in it is open")
        return os.rename(source, target)  # noqa: PTH104

    with closing(Database(classroom)) as database:
        back_up(database, tmp_path / "backup.zip")
    before = {path: path.read_bytes() for path in classroom.rglob("*.*")}
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(PermissionError):
        restore(tmp_path / "backup.zip", classroom)
    assert {path: path.read_bytes() for path in classroom.rglob("*.*") if path.suffix != ".lock"} == before
    assert kept_backups(classroom) == []
