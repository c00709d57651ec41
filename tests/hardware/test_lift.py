import random
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import pytest

from config.settings import Height
from hardware.lift.governor import Governor, Why
from hardware.lift.lift import Lift, working_height_mm
from hardware.lift.protocols import BAUD, DIALECTS, Jiecang, Loctek, Way
from hardware.lift.simulated import SimulatedController
from hardware.serial_ports import open_port
from tests.hardware.wires import Wire, until

each_controller = pytest.mark.parametrize("controller", DIALECTS)
TICK_S, LOWEST, HIGHEST = 0.05, 750, 1200


def test_frames_are_the_published_ones_and_none_is_a_go_to():
    assert [Jiecang().move(way).hex() for way in Way] == ["f1f10200027e", "f1f12b002b7e", "f1f10100017e"]
    assert [Loctek().move(way).hex() for way in Way] == ["9b060202000ca09d", "9b060200006ca19d", "9b06020100fca09d"]
    assert list(Jiecang().heights(bytes.fromhex("f2f20103037e078c7e"))) == [894]


def test_the_display_is_read_rightly_where_its_point_moves():
    shown = ["07ef6f", "7fbf3f", "6fef6f", "063f3f", "000000"]
    frames = b"".join(Loctek.frame(0x12, bytes.fromhex(each)) for each in shown)
    assert list(Loctek().heights(frames)) == pytest.approx([799, 800, 999, 1000])


@each_controller
def test_noise_and_split_frames_never_give_a_height_that_was_not_sent(controller):
    rng, dialect = random.Random(1), DIALECTS[controller]()
    frame = bytes.fromhex("f2f20103037e078c7e") if controller == "jiecang" else Loctek.frame(0x12, b"\x7f\xef\x66")
    noise = [rng.randbytes(rng.randrange(9)) + frame[: rng.randrange(len(frame) - 1)] for _ in range(3000)]
    stream = b"".join(each + bytes(16) + frame for each in noise)
    heights = [each for at in range(0, len(stream), 5) for each in dialect.heights(stream[at : at + 5])]
    assert heights == pytest.approx([894] * 3000)


def test_the_working_height_is_a_little_below_the_elbow():
    assert [working_height_mm(cm) for cm in (155, 175, 195)] == [930, 1050, 1180]


class Rig:
    """The governor and a simulated table, on a clock of their own."""

    def __init__(self, controller, height_mm=900):
        self.now_s, self.dialect, self.holding, self.alive = 0.0, DIALECTS[controller](), False, True
        self.table = SimulatedController(self.dialect, lambda: self.now_s, height_mm)
        self.governor = Governor(LOWEST, HIGHEST, self.dialect.resolution_mm)
        self.run(1)

    def begin(self, way, target_mm=None):
        self.governor.begin(way, self.now_s, target_mm)
        self.holding = True

    def run(self, for_s):
        for _ in range(round(for_s / TICK_S)):
            self.now_s += TICK_S
            data = self.table.read(99)
            if self.alive:
                for height in self.dialect.heights(data):
                    self.governor.hear(height, self.now_s)
                if self.holding:
                    self.governor.hold(self.now_s)
                way = self.governor.command(self.now_s)
                asking = self.dialect.ask(asleep=True) + self.dialect.ask(asleep=False)
                self.table.write(asking if way is None else self.dialect.move(way))


@each_controller
@pytest.mark.parametrize("target_mm", [800, 1010])
def test_it_stops_early_enough_not_to_overshoot(controller, target_mm):
    rig = Rig(controller)
    rig.begin(Way.UP if target_mm > 900 else Way.DOWN, target_mm)
    rig.run(6)
    assert (rig.governor.why, rig.table.height_mm) == (Why.THERE, pytest.approx(target_mm, abs=15))


@each_controller
@pytest.mark.parametrize(
    ("fault", "why", "most_mm"),
    [
        ("blocked", Why.STALLED, 0),
        ("crossed", Why.WRONG_WAY, 35),
        ("frozen", Why.STALE, 0),
        ("plugged", Why.TIME_UP, 190),
    ],
)
def test_each_fault_stops_it_though_the_finger_stays(controller, fault, why, most_mm):
    rig = Rig(controller)
    setattr(rig.table, fault, True)
    rig.begin(Way.UP)
    rig.run(12)
    assert (rig.governor.why, rig.table.moving) == (why, False)
    assert abs(rig.table.height_mm - 900) <= most_mm


@each_controller
def test_no_sequence_of_faults_leaves_it_moving(controller):
    moved_s = 0
    for seed in range(150):
        rng = random.Random(seed)
        rig, began_s, held_s = Rig(controller, rng.randrange(LOWEST + 10, HIGHEST - 10)), -9, -9
        for _ in range(300):
            match rng.randrange(110):
                case 0 | 1 | 2 if rig.alive:
                    rig.begin(rng.choice([Way.UP, Way.DOWN]), rng.choice([None, rng.randrange(400, 1600)]))
                    began_s = rig.now_s
                case 3:
                    rig.holding = False
                case 4:
                    rig.alive = not rig.alive
                case 5 | 6:
                    fault = rng.choice(["blocked", "frozen"])
                    setattr(rig.table, fault, rng.random() < 0.4)
                case 7:
                    rig.governor.hear(rng.choice([560, 1390]), rig.now_s)
            rig.run(TICK_S)
            held_s = rig.now_s if rig.holding and rig.alive else held_s
            if rig.table.moving:
                moved_s += TICK_S
                assert rig.now_s - held_s < 0.8, seed
                assert rig.now_s - began_s < 5.5, seed
            assert LOWEST - 15 < rig.table.height_mm < HIGHEST + 15, seed
    assert moved_s > 200


@pytest.fixture
def wire(tmp_path, controller):
    wire = Wire(tmp_path / "tty", SimulatedController(DIALECTS[controller]()))
    wire.noisy = True
    yield wire
    wire.unplug()


@pytest.mark.skipif(sys.platform == "win32", reason="there are no pseudo-terminals")
@each_controller
class TestOverASerialPort:
    def test_it_moves_only_while_held_follows_the_buttons_and_survives_unplugging(self, wire, controller):
        table, settings = wire.device, Height(controller=controller, offset_mm=50)
        with closing(Lift(settings, partial(open_port, str(wire.path), BAUD))) as lift:
            time.sleep(0.3)
            assert wire.heard == b""
            until(lambda: lift.attend() or lift.height_mm == 950)
            lift.begin(Way.UP)
            until(lambda: lift.hold() or table.height_mm > 920)
            until(lambda: not table.moving, 1.5)
            table.button = Way.DOWN
            until(lambda: lift.height_mm < 945)
            table.button = Way.STOP
            wire.unplug()
            assert "Plug" in until(lambda: lift.problem)
            wire.plug()
            until(lambda: lift.attend() or not lift.problem)

    def test_nothing_keeps_it_moving_when_the_process_is_killed(self, wire, controller):
        program = f"""
import time
from config.settings import Height
from hardware.lift.lift import Lift, Way
from hardware.serial_ports import open_port
lift = Lift(Height(controller={controller!r}), lambda: open_port({str(wire.path)!r}, 9600))
while not time.sleep(0.05):
    lift.attend()
    lift.hold() if lift.moving else lift.begin(Way.UP)
"""
        with subprocess.Popen([sys.executable, "-c", program]) as process:
            try:
                until(lambda: wire.device.moving)
            finally:
                process.kill()
        until(lambda: not wire.device.moving, 1)
        stood_mm = wire.device.height_mm
        time.sleep(0.6)
        assert wire.device.height_mm == pytest.approx(stood_mm, abs=2)
