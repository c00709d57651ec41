"""The real service and supervisor, with the ZED driver on the stand-in for its SDK."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import closing

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from app.events import summarise
from app.station import Station
from app.training.guidance import Button
from app.training.session import Command
from app.ui.storage import table_map
from config.camera import CameraChoice, CameraFolder
from config.errors import UserError
from config.folders import Realm
from hardware.camera_service.client import CameraClient


def wait_until(condition, most_s=60):
    began = time.monotonic()
    while not condition():
        assert time.monotonic() - began < most_s
        time.sleep(0.01)


@pytest.fixture
def show(data, zed, see, tablet):
    """A data folder with a ZED that has been set up. Calling this lays parts under the camera."""
    vision, folder = see(tablet), CameraFolder(data)
    folder.choose(CameraChoice(driver="zed", device="31415", depth="NONE"))
    shutil.copytree(vision.folder.path, folder.path, dirs_exist_ok=True)
    folder.keep(folder.calibration.model_copy(update={"exposure": {"EXPOSURE": 37}}))

    def show_(**contents):
        vision.table.contents = contents
        vision.camera.scene = vision.scenery.scene(vision.table)
        zed.see(vision.camera.grab().colour)

    show_()
    return show_


@pytest.mark.parametrize("fault", ["unplugged", "hang", "crash"])
def test_after_a_fault_the_build_carries_on_by_hand_and_the_camera_comes_back(data, zed, show, fault):
    with Station(data, Realm.REAL, mapper=table_map) as station:
        session = station.session

        def guidance():
            session.poll()
            return session.guidance

        wait_until(lambda: guidance().watched)
        session.command(Command(Button.START))
        wait_until(lambda: guidance() and session.build.unseen == {"screen"})
        show(top_left="speaker")
        wait_until(lambda: guidance().state == 32)
        zed.set(fault=fault)
        wait_until(lambda: not guidance().watched, most_s=2)
        assert station.vision.camera.problem
        session.command(Command(Button.NEXT))
        show(top_left="speaker", top_middle="flashlight", bottom_left="battery")
        zed.set(fault=None)
        wait_until(lambda: guidance().state == 52)
        assert (guidance().watched, summarise(session.events).mistakes) == (True, 0)
        assert zed.calls.count("set EXPOSURE 37") == zed.calls.count("open NONE") >= 2
        process = station.vision.camera.keeper.link.process
    assert process.poll() is not None


def test_the_service_answers_nobody_without_the_secret(data, show, tablet):
    with closing(CameraClient(CameraFolder(data), table_map)) as camera:
        camera.watch(tablet)
        wait_until(camera.read)
        (listening,) = [
            each for each in psutil.Process(camera.keeper.link.process.pid).net_connections() if not each.raddr
        ]
        assert listening.laddr.ip.endswith("127.0.0.1")
        with grpc.insecure_channel(f"127.0.0.1:{camera.keeper.link.port}", [("grpc.enable_http_proxy", 0)]) as channel:
            for metadata in ([], [("authorization", "Bearer guess")]):
                with pytest.raises(grpc.RpcError) as refusal:
                    health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), metadata=metadata)
                assert refusal.value.code() is grpc.StatusCode.UNAUTHENTICATED
        with pytest.raises(UserError, match="sees only 0 of the pattern's markers"):
            camera.calibrate()


TABLE = """
import sys, time
from pathlib import Path
from app.station import Station
from app.ui.storage import table_map
from config.folders import Realm
camera = Station(Path(sys.argv[1]), Realm.REAL, mapper=table_map).vision.camera
while not camera.read():
    time.sleep(0.05)
print(camera.keeper.link.process.pid, flush=True)
time.sleep(60)
"""


def test_the_service_does_not_outlive_a_table_that_is_killed(data, show):
    with subprocess.Popen([sys.executable, "-c", TABLE, data], stdout=subprocess.PIPE) as table:
        service = psutil.Process(int(table.stdout.readline()))
        table.kill()
    wait_until(lambda: not service.is_running() or service.status() == psutil.STATUS_ZOMBIE, 10)


def test_an_error_ends_the_process_though_its_devices_are_still_open(data, show):
    script = TABLE.replace("time.sleep(60)", "1 / 0")
    assert subprocess.run([sys.executable, "-c", script, data], capture_output=True, timeout=40).returncode == 1


def test_a_driver_that_does_not_exist_is_named(data):
    CameraFolder(data).choose(CameraChoice(driver="zet"))
    with pytest.raises(UserError, match=r"no driver 'zet'. Name zed, webcam"):
        Station(data, Realm.REAL, mapper=table_map)


def test_real_builds_are_never_read_from_a_simulated_camera(data):
    CameraFolder(data).choose(CameraChoice(driver="simulated"))
    with pytest.raises(UserError, match="real builds need a live camera"):
        Station(data, Realm.REAL, mapper=table_map)


def camera_finding(tablecoach, data):
    (finding,) = [
        each
        for each in json.loads(tablecoach.output("doctor", "--json", "--data", data))["devices"]
        if each["name"] == "camera"
    ]
    return finding["status"], finding["advice"]


def test_doctor_opens_no_camera_that_has_not_been_chosen(tablecoach, data, zed):
    assert camera_finding(tablecoach, data)[0] == "off"
    assert zed.calls == []


def test_doctor_says_what_is_wrong_with_the_camera_and_what_to_do(tablecoach, data, zed, show):
    assert camera_finding(tablecoach, data) == ("ok", "31415 works.")
    zed.set(fault="in use")
    status, advice = camera_finding(tablecoach, data)
    assert (status, advice.split(".")[1]) == ("problem", " Close that program")
