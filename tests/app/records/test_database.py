import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.records import schema
from app.records.builds import BuildLog
from app.records.database import Database
from app.records.people import People, Visit
from app.station import Station
from config.errors import UserError
from config.folders import Realm
from config.traits import Traits


def query(data, sql):
    with closing(sqlite3.connect(data / "records.db")) as connection, connection:
        return connection.execute(sql).fetchall()


def test_the_migrations_make_the_schema(data):
    with closing(Database(data)) as database, database.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.VERSION


def test_events_are_numbered_without_gaps_and_name_nobody(data, open_run):
    for _ in range(2):
        run = open_run()
        run.station.sign_in(Visit("a" * 32, "李 <b>", Traits(height_cm=183)))
        run("clear; tap start; place speaker top_left")
    rows = query(data, "SELECT sequence, id, table_id, person_id, product, revision, variant FROM events ORDER BY 1")
    assert [row[0] for row in rows] == list(range(1, len(rows) + 1))
    assert len({row[1] for row in rows}) == len(rows)
    assert {row[2:] for row in rows} == {(run.station.database.table_id, "a" * 32, "tablet", 1, "standard")}
    assert not {"李 <b>", 183} & {value for row in query(data, "SELECT * FROM events") for value in row}


def test_the_first_build_makes_a_folder_real_or_simulated(data, run):
    with closing(Database(data)) as database:
        real = BuildLog(database, Realm.REAL)
        assert database.realm is None
        run("tap start")
        with pytest.raises(UserError, match="holds simulated builds"):
            BuildLog(database, Realm.REAL)
        left = real.interrupted()
        with pytest.raises(UserError, match="holds simulated builds"):
            real.append(left.record, left.events[1:], None, None)


def test_a_second_table_on_the_same_folder_is_refused(data, run):
    with pytest.raises(UserError, match="Another Tablecoach"):
        Station(data, Realm.SIMULATED, headless=True)


def test_records_from_a_newer_version_are_refused(data):
    Database(data).close()
    query(data, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UserError, match="newer Tablecoach"):
        Database(data)


def test_a_damaged_file_is_left_as_it_is(data):
    (data / "records.db").write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="is damaged"):
        Database(data)
    assert (data / "records.db").read_bytes() == b"not a database" * 100


def test_people_are_found_in_any_case_and_their_sleep_is_asked_again(data):
    with closing(Database(data)) as database:
        people = People(database)
        new = people.named("  Ștefan   Pop ")
        people.remember(Visit(new.person_id, new.name, Traits(glasses=True, sleep=2)), 1)
        assert people.named("ștefan pop") == Visit(new.person_id, "Ștefan Pop", Traits(glasses=True))
        assert people.named("Stefan Pop").person_id != new.person_id
