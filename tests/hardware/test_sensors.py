import os
import random
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from app.training.presence import Presence
from config.errors import UserError
from config.files import replacing
from hardware.lift.protocols import Jiecang
from hardware.lift.simulated import SimulatedController
from hardware.sensors.client import SensorClient, check_sensor
from hardware.sensors.contract import Sample
from hardware.sensors.face_reader import FaceReader
from hardware.sensors.registry import KINDS, AllSettings, make_sensor
from hardware.sensors.shimmer import microsiemens
from tests.hardware.wires import GlassesUnit, ShimmerUnit, Wire, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="there are no pseudo-terminals")

FACES = Path(sys.prefix, "faces")
READINGS = {
    "height": ("height_mm", 900),
    "kinect": ("stature_cm", 175),
    "gsr": ("gsr_us", 6.73),
    "gaze": ("pupil_left_mm", 3.5),
}


@pytest.fixture
def attach(tmp_path, monkeypatch, request):
    """Gives the settings that reach a stand-in for that kind of device, and the stand-in."""

    def see(state):
        with replacing(tmp_path / "kinect") as draft:
            draft.write_text(state)

    def attach_(kind, **options):
        if kind == "kinect":
            monkeypatch.setenv("KINECT_STATE", str(tmp_path / "kinect"))
            monkeypatch.setenv("PYTHONPATH", sdk := str(Path(__file__).parent / "kinect_sdk"), prepend=os.pathsep)
            monkeypatch.syspath_prepend(sdk)
            device, section = (
                SimpleNamespace(see=see, plug=partial(see, "upright"), unplug=partial(see, "unplugged")),
                {},
            )
            device.plug()
        elif kind == "gaze":
            section = (device := GlassesUnit()).settings
            request.addfinalizer(device.close)
        else:
            device = Wire(tmp_path / "tty", ShimmerUnit(**options) if kind == "gsr" else SimulatedController(Jiecang()))
            section = {"port": str(device.path)}
            request.addfinalizer(device.unplug)
        return AllSettings.model_validate({kind: {"enabled": True} | section}), device

    return attach_


def read_for(sensor, seconds):
    end_s, samples = time.monotonic() + seconds, []
    while time.monotonic() < end_s:
        samples += sensor.read()
    return samples


@pytest.mark.parametrize(
    ("kind", "simulated"), [*((kind, False) for kind in READINGS), *((kind, True) for kind in KINDS)]
)
def test_a_sensor_measures_on_our_clock_says_when_it_is_unplugged_and_comes_back(attach, kind, simulated):
    settings, device = (AllSettings(), None) if simulated else attach(kind)
    channel, (value, spread) = (
        next(iter(KINDS[kind].channels.items())) if simulated else (READINGS[kind][0], (READINGS[kind][1], 0))
    )
    with closing(SensorClient(kind, settings, simulated=simulated)) as client:
        plug, unplug = (
            (partial(client.plug, each) for each in (True, False)) if simulated else (device.plug, device.unplug)
        )
        samples = until(lambda: [each for each in client.take() if each.channel == channel])
        assert all(each.value == pytest.approx(value, abs=spread + 0.01) for each in samples)
        assert all(-0.05 < time.monotonic() - each.time_s < 1 for each in samples)
        unplug()
        until(lambda: client.problem)
        client.take()
        plug()
        until(lambda: not client.problem and client.take(), 30)


@pytest.mark.parametrize("kind", READINGS)
def test_the_check_of_a_missing_device_names_a_cure(attach, kind):
    settings, device = attach(kind)
    check_sensor(kind, settings)
    device.unplug()
    with pytest.raises(UserError, match=r"Plug|Switch|Check"):
        check_sensor(kind, settings)


def test_conductance_is_in_microsiemens_and_absent_without_contact():
    assert (microsiemens(0x47D0), microsiemens(0xC000 + 683)) == (pytest.approx(6.73, abs=0.005), None)


@pytest.mark.parametrize("model", [3, 10])
def test_stray_bytes_from_a_shimmer_that_was_left_streaming_give_no_false_sample(attach, model):
    settings, wire = attach("gsr", model=model)
    wire.device.write(b"\x07")
    with closing(make_sensor("gsr", settings, simulated=False)) as sensor:
        sensor.open()
        wire.noisy = True
        samples = read_for(sensor, 1.5)
    assert len(samples) > 30
    assert {round(each.value, 2) for each in samples} == {6.73}
    assert 1 < samples[-1].time_s - samples[0].time_s < 1.7
    until(lambda: not wire.device.streaming)


def test_the_glasses_keep_sending_blinks_are_left_out_and_they_calibrate(attach):
    settings, glasses = attach("gaze")
    with closing(make_sensor("gaze", settings, simulated=False)) as sensor:
        sensor.open()
        read_for(sensor, 2.2)
        assert {each[1:] for each in read_for(sensor, 0.3)} == {
            ("gaze_x", 0.4),
            ("gaze_y", 0.6),
            ("pupil_left_mm", 3.5),
        }
        sensor.calibrate()
    assert glasses.requests[-2:] == ["/api/calibrations/c/start", "/api/calibrations/c/status"]


def test_glasses_with_no_address_are_not_searched_for():
    with pytest.raises(UserError, match="no address"):
        make_sensor("gaze", AllSettings(), simulated=False).open()


def test_the_kinect_skips_a_capture_with_no_depth_and_measures_posture(attach):
    settings, kinect = attach("kinect")
    with closing(make_sensor("kinect", settings, simulated=False)) as sensor:
        sensor.open()
        for state, values in {
            "no depth": {},
            "nobody": {"present": 0},
            "stooping": {"present": 1, "lean_deg": 45},
        }.items():
            kinect.see(state)
            assert {each.channel: each.value for each in sensor.read()} == pytest.approx(values)


def test_a_kinect_library_that_crashes_takes_only_its_own_process(attach):
    settings, kinect = attach("kinect")
    kinect.see("mismatched")
    with pytest.raises(UserError, match="versions of its libraries"):
        check_sensor("kinect", settings)


def test_presence_counts_only_time_that_the_kinect_has_reported_on():
    presence, now_s = Presence(), 0

    def report(seconds, **values):
        nonlocal now_s
        for _ in range(10 * seconds):
            now_s += 0.1
            for channel, value in values.items():
                presence.hear(Sample(now_s, channel, value))
        return presence.has_left, presence.stoops, presence.stature_cm

    assert report(60, present=0) == (False, False, None)
    assert report(5, present=1, stature_cm=171.2) == (False, False, 171)
    assert report(80, present=1, lean_deg=40) == (False, False, 171)
    assert report(20, present=1, lean_deg=40) == (False, True, 171)
    assert report(10, present=1, lean_deg=5) == (False, False, 171)
    now_s += 600
    assert report(5, present=0) == (False, False, None)
    assert report(45, present=0) == (True, False, None)


def test_real_pretrained_models_read_a_portrait_and_find_no_face_in_noise(tmp_path):
    if not FACES.is_dir():
        pytest.skip("scripts/setup-services installs the face models")
    models, scaling = FACES / "age_and_gender" / "models", "mean = [122.782, 117.001, 104.298], scale = 0.00390625"
    (tmp_path / "face.toml").write_text(
        f"detector = '{FACES / 'deface' / 'centerface.onnx'}'\n"
        f"age = {{ file = '{models / 'age-v1.onnx'}', {scaling} }}\n"
        f"gender = {{ file = '{models / 'gender-v1.onnx'}', labels = ['female', 'male'], {scaling} }}\n"
    )
    reader, portrait = FaceReader(tmp_path), cv2.imread(str(next(FACES.rglob("grace_hopper.jpg"))))
    values = reader.read(portrait)
    assert values["age_years"] > 50
    assert values["gender_female"] + values["gender_male"] == pytest.approx(1)
    assert reader.read(np.frombuffer(random.Random(0).randbytes(480 * 640 * 3), np.uint8).reshape(480, 640, 3)) == {
        "face_found": 0
    }


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "face.toml").write_text("detector = 'cut.onnx'")
    (tmp_path / "cut.onnx").write_bytes(b"\x08\x07rubbish")
    with pytest.raises(UserError, match=r"cut\.onnx cannot be read"):
        FaceReader(tmp_path)


def test_what_a_crashing_driver_prints_reaches_the_tables_log(tmp_path, monkeypatch, caplog):
    (tmp_path / "pykinect_azure.py").write_text("raise RuntimeError('the driver is broken')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with closing(SensorClient("kinect", AllSettings(), simulated=False)):
        assert until(lambda: "RuntimeError: the driver is broken" in caplog.text)
