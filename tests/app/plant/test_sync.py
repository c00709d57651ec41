import random
import shutil
import threading
import time
from contextlib import ExitStack, closing
from zipfile import ZipFile

import pytest

from app.authoring.shelf import Draft
from app.plant.builds import Builds
from app.plant.cargo import Round
from app.plant.joining import join_plant
from app.plant.server import Server, connection_options
from app.plant.sync import Sync
from app.records.erasing import erase, scrub_if_due
from app.records.people import Group
from app.records.sign_offs import SignOff, add_sign_off, latest_sign_offs
from app.simulation.script import play_script
from app.station import Station
from app.supervision.ledger import catch_up, standing_of
from app.supervision.retention import overdue
from assets.catalogue import Catalogue
from benchmarks.fleet import STEPS, contents_of, converge, fill
from config.addresses import POSTGRESQL, split_password
from config.errors import UserError
from config.folders import Realm
from config.preferences import Preferences
from config.product import Product
from config.settings import Settings
from scripts.servers import IN_URL, PASSWORD

BUILD = ["clear", "tap start", "place speaker top_left", "place battery top_middle", "clear"]


class Table:
    def __init__(self, stack, data, url, clock_off_s=0):
        self.data = data
        self.station = stack.enter_context(
            Station(data, Realm.SIMULATED, headless=True, wall_clock=lambda: time.time() + clock_off_s)
        )
        self.database, self.people = self.station.database, self.station.people
        self.server = stack.enter_context(closing(Server(join_plant(self.database, Realm.SIMULATED, url))))
        self.exchange = Sync(self.database, self.server)

    def sync(self, present=None):
        done = Round(self.data, present)
        while self.exchange.step(done):
            pass
        return done

    def build(self, name, lines=BUILD):
        self.station.sign_in(visit := self.people.named(name))
        list(play_script(self.station, lines, "test"))
        self.station.sign_out()
        return visit.person_id

    def standing(self, name):
        catch_up(self.database)
        return standing_of(self.database, self.people.named(name).person_id, self.station.product)


@pytest.fixture
def url(postgres):
    return postgres.new_plant()


@pytest.fixture
def table(tmp_path, url):
    with ExitStack() as stack:
        yield lambda name, **options: Table(stack, tmp_path / name, url, **options)


def in_step(*tables):
    for each in tables * 3:
        each.sync()
    (contents,) = {contents_of(each.data) for each in tables}
    return contents[1]


def test_mastery_is_the_same_everywhere_and_follows_what_happened_not_the_clocks(table):
    a, b = table("a"), table("b", clock_off_s=-3600)
    ana = a.build("Ana")
    a.build("Ana")
    in_step(a, b)
    b.build("ana", [*BUILD[:3], "clear"])
    add_sign_off(a.database, SignOff(ana, "tablet", 1, time.time(), "Bo"))
    in_step(a, b)
    add_sign_off(b.database, SignOff(ana, "tablet", 1, time.time() - 3600, "Bo", granted=False))
    assert in_step(a, b) == 3
    assert a.standing("Ana") == b.standing("Ana")
    assert [len(each.steps) for each in a.station.log.outcomes()] == [1, 1, 1]
    assert [each.mistakes for each in a.station.log.outcomes()] == [1, 1, 0]
    assert not latest_sign_offs(a.database)[ana, "tablet"].granted
    assert (a.sync().sent, b.sync().builds) == (0, [])


def test_edits_merge_by_field_and_the_later_to_arrive_wins(table):
    a, b = table("a"), table("b")
    ana, bo = (a.people.add(name, Preferences()) for name in ("Ana", "Bo"))
    in_step(a, b)
    b.people.rename(ana, "Ana B")
    b.people.give_badge(bo, "417")
    a.people.rename(ana, "Ana A")
    a.people.regroup(ana, Group.EXPERIENCED)
    a.people.give_badge(ana, "417")
    a.sync()
    in_step(b, a)
    assert [(each.name, each.group, each.has_badge) for each in a.people.roster()] == [
        ("Ana B", "experienced", False),
        ("Bo", "trainee", True),
    ]


def test_someone_entered_at_two_tables_becomes_one_person_once_they_have_left(table):
    a, b = table("a"), table("b")
    first, second = a.build("Ștefan"), b.build("ștefan")
    a.sync()
    b.sync(present=second)
    assert (b.people.visit(second).name, a.sync().builds) == ("ștefan", [])
    assert in_step(a, b) == 2
    assert ([each.id for each in b.people.roster()], b.standing("Ștefan").builds) == ([first], 2)


def test_an_erased_person_never_comes_back_from_a_table_that_was_offline(table, postgres, url):
    a, offline = table("a"), table("offline")
    ana = a.build("Anastasia")
    in_step(a, offline)
    erase(a.database, [ana], "on request")
    a.sync()
    offline.build("Anastasia")
    offline.people.give_badge(ana, "417")
    add_sign_off(offline.database, SignOff(ana, "tablet", 1, time.time(), "Bo"))
    assert offline.sync().erased == {ana}
    assert in_step(a, offline, table("new")) == 0
    scrub_if_due(offline.database)
    assert not any(b"Anastasia" in path.read_bytes() for path in offline.data.glob("records.db*"))
    with postgres.connect(url.rpartition("/")[2]) as server:
        assert [
            server.execute(f"SELECT count(*) FROM {name}").fetchone()
            for name in ("people", "builds", "events", "sign_offs")
        ] == [(0,)] * 4


def test_a_slow_commit_is_not_overtaken_and_missed(table):
    slow, quick, reader = map(table, ("slow", "quick", "reader"))
    reader.sync()
    for each in (slow, quick):
        each.sync()
        list(play_script(each.station, BUILD, "test"))
    builds, overtaker = Builds(Round(slow.data)), threading.Thread(target=quick.sync)
    with slow.database.engine.connect() as local, slow.server.writing() as server:
        builds.send(builds.unsent(local), local, server)
        overtaker.start()
        overtaker.join(0.5)
        reader.sync()
    overtaker.join()
    assert in_step(reader, slow, quick) == 2


def test_products_travel_and_two_revisions_at_once_become_two_in_a_row(table, data):
    a, b = table("a"), table("b")
    shutil.copytree(data / "products", a.data / "products")

    def publish(at, product_id, name):
        draft = Draft(at.data, product_id)
        draft.keep(Product.model_validate(draft.product().model_dump() | {"name": name}))
        draft.publish()

    publish(a, "gearbox", "our gearbox")
    in_step(a, b)
    assert Catalogue(b.data).load_all() == Catalogue(a.data).load_all()
    publish(a, "pump", "from a")
    publish(b, "pump", "from b")
    in_step(a, b, c := table("c"))
    assert {(pump.name, pump.revision) for each in (a, b, c) for pump in [Catalogue(each.data).load("pump")]} == {
        ("from b", 3)
    }


def test_a_copied_folder_and_a_server_put_back_to_a_backup_lose_nothing(table, tmp_path, postgres, url):
    a, name = table("a"), url.rpartition("/")[2]
    a.build("Ana")
    a.sync()
    a.server.close()
    postgres.run(f"CREATE DATABASE {name}_backup TEMPLATE {name}")
    (tmp_path / "copy").mkdir()
    a.database.copy_to(tmp_path / "copy" / "records.db")
    copy = table("copy")
    for each in (a, copy):
        each.build("Ana")
    assert in_step(a, copy) == 3
    for each in (a, copy):
        each.server.close()
    postgres.run(f"DROP DATABASE {name} WITH (FORCE)", f"ALTER DATABASE {name}_backup RENAME TO {name}")
    unaware = table("unaware")
    for name in ("Bo", "Cy", "Di", "Eve"):
        unaware.build(name)
    unaware.sync()
    assert in_step(a, copy, unaware) == 7


@pytest.mark.parametrize("seed", range(3))
def test_tables_converge_after_any_order_of_work(table, seed):
    rng, tables, names = random.Random(seed), [table(name) for name in "abc"], ["Ana", "Bo", "Cy", "Di"]
    for _ in range(70):
        at = rng.choice(tables)
        person = rng.choice(at.people.roster() or [None])
        match rng.randrange(9):
            case 0 | 1:
                at.build(rng.choice(names))
            case 2 if person and not at.people.with_badge(code := rng.choice("12")):
                at.people.give_badge(person.id, code)
            case 3 if person and (name := rng.choice(names)) not in at.people.names():
                at.people.rename(person.id, name)
            case 4 if person and rng.random() < 0.4:
                erase(at.database, [person.id], "on request")
            case 5 if person:
                add_sign_off(at.database, SignOff(person.id, "tablet", 1, time.time(), "Bo"))
            case _:
                at.exchange.step(Round(at.data))
    in_step(*tables)
    names = tables[0].people.names()
    assert len({name.casefold() for name in names}) == len(names)
    assert all(tables[0].standing(name) == other.standing(name) for name in names for other in tables[1:])


def test_tables_converge_while_they_are_killed_and_cut_off_and_the_server_crashes(postgres, url, tmp_path):
    folders = [fill(tmp_path / f"table {number}", 1200) for number in range(4)]
    assert converge(postgres, url, folders, fault_every_s=0.6).keys() == {"kill", "cut", "crash"}
    ((_, builds, events),) = set(map(contents_of, folders))
    assert (builds, events) == (4800, 4800 * STEPS)


def test_retention_waits_until_the_table_knows_what_happened_elsewhere(table, url):
    a = table("a", clock_off_s=-4e7)
    ana = a.build("Ana")
    a.people.add("Bo", Preferences())
    settings = Settings().changed({"privacy.keep_months": 6, "plant.url": a.server.url})
    assert overdue(a.database, settings, time.time()) == []
    a.exchange.note_in_step()
    assert overdue(a.database, settings, time.time()) == [ana]


def test_the_command_joins_keeps_the_password_apart_and_takes_a_file_imported_twice_once(tablecoach, url, tmp_path):
    a, b, builds = tmp_path / "a", tmp_path / "b", tmp_path / "builds.csv"
    for data, other in ((a, "lid"), (b, "pin")):
        builds.write_text(f"product,run,worker,position,step\nbox,1,w,1,base\nbox,2,w,1,{other}\n")
        tablecoach.output("import", builds, "--data", data)
        tablecoach.output("sync", "--url", url, "--data", data)
    assert tablecoach.json("sync", "--data", a)["builds_received"] == 1
    exports = [tablecoach.output("export", "-", "--data", data) for data in (a, b)]
    assert (exports[0], len(exports[0].splitlines())) == (exports[1], 4)
    tablecoach.output("backup", tmp_path / "backup.zip", "--data", a)
    with ZipFile(tmp_path / "backup.zip") as backup:
        assert b"127.0.0.1" in backup.read("settings.toml")
        assert not any(b"s3cret" in backup.read(name) for name in backup.namelist())

    tablecoach.output("simulate", "--builds", 1, "--data", tmp_path / "demo")
    assert "never mixed" in tablecoach.error("sync", "--url", url, "--data", tmp_path / "demo")
    assert "password authentication failed" in (
        error := tablecoach.error("sync", "--url", url.replace("s3cret", "wr0ng"), "--data", a)
    )
    assert "wr0ng" not in error
    assert "s3cret" not in tablecoach.error("sync", "--url", url.replace(IN_URL, PASSWORD), "--data", a)
    assert tablecoach.json("sync", "--data", a)["records_sent"] == 0


@pytest.mark.parametrize(
    ("typed", "plain", "password"),
    [
        (" postgres://u:p%40ss@db:5433/x ", "postgres://u@db:5433/x", "p@ss"),
        ("postgresql+psycopg://u:p@ss@db/x", "postgresql://u@db/x", "p@ss"),
        ("postgresql:///x?host=/run/db&password=p", "postgresql:///x?host=/run/db", "p"),
    ],
)
def test_a_password_is_taken_out_of_a_url(typed, plain, password):
    assert split_password(typed, POSTGRESQL) == (plain, password)
    with pytest.raises(UserError, match="does not belong"):
        Settings().changed({"plant.url": typed})


def test_tls_is_verified_for_any_host_but_this_pc():
    hosts = ["db.invalid/x", "/x?host=db.invalid", "localhost/x?hostaddr=192.0.2.1", "127.0.0.1/x", "[::1]/x", "/x"]
    assert [connection_options(f"postgresql://{each}").get("sslmode") for each in hosts] == ["verify-full"] * 3 + [
        None
    ] * 3
