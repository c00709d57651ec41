"""What a factory does to a table. KILLS=200 runs the long version."""

import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from zipfile import ZipFile

import psutil
import pytest

from app.authoring.bundles import export_bundle
from app.authoring.importing import propose
from app.records.builds import BuildLog
from app.records.database import Database
from app.records.export import export_rows
from app.settings import read_settings
from app.simulation.script import play_script
from app.station import Station
from config.errors import UserError
from config.folders import Realm, home
from tests.hardware.wires import until

COMMAND = [sys.executable, "-m", "app"]
SLOTS = ["top_left", "top_middle", "top_right", "bottom_left", "bottom_middle", "bottom_right"]
IN_AND_OUT = [*(f"place speaker {slot}" for slot in SLOTS), *(f"remove {slot}" for slot in SLOTS)]
only_posix = pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX's limits or desktop")


def stored_moves(data):
    with closing(Database(data)) as database:
        database.check()
        assert BuildLog(database, Realm.SIMULATED).interrupted()
        return len(list(export_rows(database)))


def script_after(moves, count):
    return "".join(f"{IN_AND_OUT[number % len(IN_AND_OUT)]}\n" for number in range(moves, moves + count))


def test_after_a_kill_at_any_moment_every_acknowledged_event_is_there_and_the_build_resumes(tablecoach, data):
    rng, moves = random.Random(0), 0
    tablecoach.output("simulate", "--script", "-", "--data", data, stdin="tap start")
    for _ in range(int(os.environ.get("KILLS", 5))):
        command = [*COMMAND, "simulate", "--script", "-", "--resume", "--data", data]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as table:
            print(script_after(moves, 200), file=table.stdin, flush=True)
            answers = [table.stdout.readline()] if rng.random() < 0.85 else []
            time.sleep(rng.uniform(0, 0.015 if answers else 0.8))
            table.kill()
            acknowledged = len([json.loads(line) for line in answers + table.stdout.readlines()])
        before, moves = moves, stored_moves(data)
        assert moves - before in (acknowledged, acknowledged + 1)
    assert moves


@only_posix
def test_a_full_disk_gives_a_clear_message_and_loses_nothing(tablecoach, data):
    tablecoach.output("simulate", "--script", "-", "--data", data, stdin="tap start")
    command = shlex.join([*COMMAND, "simulate", "--script", "-", "--resume", "--data", str(data)])
    done = subprocess.run(
        ["sh", "-c", f"ulimit -f 1000; exec {command}"], input=script_after(0, 500), capture_output=True, text=True
    )
    assert "Check that the disk has room" in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert 0 < stored_moves(data) == len(done.stdout.splitlines()) < 500


@pytest.mark.skipif(not shutil.which("setpriv"), reason="it uses Linux's rights")
@pytest.mark.parametrize("command", [[], ["simulate", "--builds", "1"], ["report"]])
def test_a_read_only_folder_gives_a_clear_message_and_stays_as_it_is(tablecoach, data, command):
    tablecoach.output("simulate", "--script", "-", "--data", data, stdin="tap start\nplace speaker top_left")
    bound_by_rights = ["setpriv", "--bounding-set", "-dac_override"] * (os.geteuid() == 0)
    subprocess.run(["chmod", "-R", "a-w", data], check=True)
    done = subprocess.run(
        [*bound_by_rights, *COMMAND, *command, "--data", data], capture_output=True, text=True, timeout=60
    )
    subprocess.run(["chmod", "-R", "u+w", data], check=True)
    assert done.returncode == 1
    assert re.fullmatch(f"tablecoach: {re.escape(str(data))}.*(may be written to|the rights).*\n", done.stderr)
    assert stored_moves(data) == 1


def test_a_second_copy_says_so_and_leaves_the_running_build_alone(tablecoach, data, run):
    run("tap start; place speaker top_left")
    assert "Another Tablecoach is using" in tablecoach.error("--data", data)
    assert run("place flashlight top_middle") == ("place", "top_right")
    assert stored_moves(data) == 2


CHANGING_SETTINGS = """
import itertools, sys
from pathlib import Path
from app.settings import read_settings, write_settings
data = Path(sys.argv[1])
for number in itertools.count():
    write_settings(data, read_settings(data).changed({"privacy.badge_only": True, "plant.name": f"Table {number}"}))
    print(flush=True)
"""


def test_settings_stay_whole_when_the_table_is_killed_while_it_writes_them(data):
    rng = random.Random(0)
    for _ in range(int(os.environ.get("KILLS", 5))):
        with subprocess.Popen([sys.executable, "-c", CHANGING_SETTINGS, data], stdout=subprocess.PIPE) as table:
            table.stdout.readline()
            time.sleep(rng.uniform(0, 0.02))
            table.kill()
        assert read_settings(data).privacy.badge_only


def test_a_refused_import_does_not_change_which_folder_the_commands_use(tablecoach, tmp_path):
    tablecoach.output("simulate", "--builds", 1)
    tablecoach.output("export", tmp_path / "builds.csv")
    tablecoach.error("import", tmp_path / "builds.csv")
    assert tablecoach.output("report").startswith("1 person, simulated builds")


def test_a_clock_that_is_set_back_changes_neither_the_order_of_builds_nor_their_times(data):
    now = [time.time()]
    with Station(data, Realm.SIMULATED, headless=True, wall_clock=lambda: now[0]) as station:
        for slot in SLOTS[:3]:
            station.sign_in(station.people.named("Ana"))
            for line in ("clear", "tap start", f"place speaker {slot}", "clear"):
                now[0] -= 1e7
                list(play_script(station, [line], "test"))
        standing = station.session.standing
        assert [each.mistakes for each in station.log.outcomes()] == [0, 1, 0]
        assert standing.builds == 3
        assert all(0 <= standing.mastery(step, now[0] - 1e7) <= 1 for step in station.product.step)
        assert all(0 <= row[7] < 60 for row in export_rows(station.database))


def test_a_crashed_table_comes_back_and_no_process_outlives_it(data, tablecoach):
    (data / "settings.toml").write_text("speech.enabled = false\nkinect.enabled = true\nheight.enabled = true")
    subprocess.run([*COMMAND, "simulate", "--builds", "1", "--data", data], capture_output=True, check=True)

    def kinect():
        with suppress(psutil.Error):
            return next(
                (each for each in keeper.children(recursive=True) if "hardware.sensors.server" in each.cmdline()), None
            )

    def are_gone(processes):
        with suppress(psutil.NoSuchProcess):
            return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)

    with psutil.Popen([*COMMAND, "--keep-running", "--data", data]) as keeper:
        try:
            table = until(kinect, 40).parent()
            assert "Another Tablecoach" in tablecoach.error("--keep-running", "--data", data)
            its_own = table.children(recursive=True)
            table.kill()
            until(lambda: are_gone(its_own))
            assert until(kinect, 40).parent() != table
            assert "is started again" in (home() / "tablecoach.log").read_text()
            everything = keeper.children(recursive=True)
        finally:
            keeper.kill()
    until(lambda: are_gone(everything))


@only_posix
def test_autostart_is_switched_on_and_off(tablecoach, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    tablecoach.output("autostart", "--data", tmp_path / "100% mine")
    entry = (tmp_path / "autostart" / "tablecoach.desktop").read_text()
    assert shlex.split(entry.partition("Exec=")[2])[-3:] == ["--keep-running", "--data", str(tmp_path / "100%% mine")]
    tablecoach.output("autostart", "--off")
    assert not list((tmp_path / "autostart").iterdir())


def test_scripts_of_random_words_are_done_or_refused_with_a_message(run):
    rng, outcomes = random.Random(0), set()
    words = [
        "tap",
        "place",
        "remove",
        "take",
        "return",
        "flip",
        "clear",
        "plug",
        "unplug",
        "camera",
        "start",
        "next",
        "previous",
        "yes",
        "no",
        "help",
        "speaker",
        "screen",
        *SLOTS[:2],
        "",
        "#",
        "\x00",
        "İ",
        "'",
        "9" * 5000,
    ]
    for _ in range(4000):
        try:
            outcomes |= {
                each["advice"]
                for each in play_script(run.station, [" ".join(rng.choices(words, k=rng.randrange(4)))], "test")
            }
        except UserError:
            outcomes.add("refused")
    assert {"refused", "place", "idle"} <= outcomes


def test_damaged_bundles_are_taken_or_refused_with_a_message(data, tmp_path):
    export_bundle(data, "pump", path := tmp_path / "pump.zip")
    whole, rng, refused = path.read_bytes(), random.Random(0), 0
    with ZipFile(path) as bundle:
        definition = bundle.read("product.toml")
    for number in range(400):
        damaged = bytearray(whole if number % 2 else definition)
        for _ in range(rng.randrange(1, 4)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.randrange(3)] = rng.choice(
                [rng.randbytes(1), b"-", b"9" * 400, b"0", b"", b"nan", b"e9"]
            )
        if number % 2:
            path.write_bytes(damaged)
        else:
            with ZipFile(path, "w") as bundle:
                bundle.writestr("product.toml", bytes(damaged))
        try:
            propose(path, tmp_path / str(number), tell=bool)
        except UserError:
            refused += 1
    assert 200 < refused < 400
