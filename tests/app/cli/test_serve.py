import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import pytest

from app.services import SERVICES, USABLE
from app.training.learner import NoLearner
from app.training.remote import RemoteLearner
from config.errors import UserError
from config.files import replacing
from config.secrets import keep_secret
from config.settings import Remote
from hardware.sensors.client import SensorClient
from hardware.sensors.registry import AllSettings
from hardware.services.links import try_remote
from hardware.services.trust import fingerprint, meet, own_identity
from predictors.contract import Choice, Question
from tests.hardware.wires import until

SECRET = "a secret for the tests"
GRPCURL = shutil.which("grpcurl") or shutil.which("grpcurl", path=Path(sys.prefix, "tools", "bin"))


@contextmanager
def serving(kind, data, *options, before=()):
    command = [*before, sys.executable, "-m", "app", "serve", kind, "--data", data, "--port", "0", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"TABLECOACH_SECRET": SECRET}) as process:
        try:
            yield json.loads(process.stdout.readline()) | {"process": psutil.Process(process.pid)}
        finally:
            process.kill()


@pytest.mark.skipif(not GRPCURL, reason="scripts/setup-services installs grpcurl")
@pytest.mark.parametrize("kind", ["camera", "height", "speech", "predictor"])
def test_grpcurl_lists_and_checks_a_service_and_is_refused_without_the_secret(kind, data):
    def grpcurl(*call, secret=SECRET):
        header = ["-H", f"authorization: Bearer {secret}"] * bool(secret)
        done = subprocess.run(
            [GRPCURL, "-plaintext", *header, facts["address"], *call], capture_output=True, text=True, check=False
        )
        return done.stdout + done.stderr

    with serving(kind, data, "--simulated") as facts:
        assert facts["address"].startswith("127.0.0.1:")
        assert facts["service"] in grpcurl("list").split()
        assert "SERVING" in grpcurl("grpc.health.v1.Health/Check")
        assert "Unauthenticated" in grpcurl("list", secret=None)
        assert "Unauthenticated" in grpcurl("grpc.health.v1.Health/Check", secret="guess")
        if kind == "height":
            calls = grpcurl("list", facts["service"]).split()
            assert [call.rpartition(".")[2] for call in calls] == ["Calibrate", "Plug", "Watch"]


def test_a_service_is_used_only_with_its_certificate_and_secret(data, tmp_path, monkeypatch):
    with serving("gsr", data, "--simulated", "--tls") as facts:
        remote = meet(facts["address"])
        assert fingerprint(remote.certificate) == facts["fingerprint"]
        monkeypatch.setenv("TABLECOACH_HOME", str(tmp_path / "the table"))
        impostor = Remote(address=remote.address, certificate=own_identity().certificate.decode())
        for wrong, cause in {
            (remote, USABLE["gsr"], "guess"): "refuses that secret",
            (remote, USABLE["camera"], SECRET): "another kind",
            (impostor, USABLE["gsr"], SECRET): "another certificate",
        }.items():
            with pytest.raises(UserError, match=cause):
                try_remote(*wrong)
        keep_secret(remote.address, SECRET)
        with closing(SensorClient("gsr", AllSettings(remote={"gsr": remote}), simulated=False)) as client:
            assert until(client.take)[0].channel == "gsr_us"


def test_a_served_kinect_outlives_a_client_and_being_unplugged(data, tmp_path, monkeypatch):
    def see(state):
        with replacing(tmp_path / "kinect") as draft:
            draft.write_text(state)

    see("upright")
    monkeypatch.setenv("KINECT_STATE", str(tmp_path / "kinect"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "hardware" / "kinect_sdk"), prepend=os.pathsep)
    (data / "settings.toml").write_text("kinect.enabled = true")
    with serving("kinect", data) as facts:
        keep_secret(facts["address"], SECRET)
        settings = AllSettings(remote={"kinect": Remote(address=facts["address"])})
        with closing(SensorClient("kinect", settings, simulated=False)) as first:
            until(first.take, 30)
            see("unplugged")
            until(lambda: "USB 3" in (first.problem or ""), 30)
        see("upright")
        with closing(SensorClient("kinect", settings, simulated=False)) as second:
            assert until(second.take, 30)[0][1:] == ("present", 1)


def test_a_port_that_is_in_use_is_refused_in_one_line(tablecoach):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is in use" in tablecoach.error("serve", "gsr", "--simulated", "--port", taken.getsockname()[1])


def test_another_pc_without_tls_is_not_a_valid_setting():
    with pytest.raises(UserError, match="needs its certificate"):
        AllSettings().changed({"remote": {"gsr": {"address": "lab-pc.invalid:50051"}}})


def test_wrong_wishes_are_refused(tablecoach, data):
    assert all(kind in tablecoach.error("serve", "lift") for kind in SERVICES)
    assert "not set up" in tablecoach.error("serve", "gsr", "--data", data)
    assert "loopback" in tablecoach.error("serve", "gsr", "--announce")


def test_a_frozen_or_lost_predictor_gives_way_to_the_embedded_one(classroom, tablet):
    class Embedded(NoLearner):
        def rank(self, question):
            return [Choice("embedded", 1)]

    question = Question("tablet", open=tuple(tablet.open_after(())))
    with serving("predictor", classroom) as facts:
        keep_secret(facts["address"], SECRET)
        with closing(RemoteLearner(Remote(address=facts["address"]), Embedded())) as learner:
            for fault in (facts["process"].suspend, facts["process"].kill):
                facts["process"].resume()
                until(lambda: learner.rank(question)[0].step in question.open, 40)
                fault()
                time.sleep(0.1)
                assert learner.rank(question) == [Choice("embedded", 1)]
                assert "own predictor" in learner.problem


@pytest.fixture
def two_pcs():
    """The commands that run a program on each. A cable joins them, and nothing else."""
    names = [f"tablecoach-{uuid.uuid4().hex[:8]}" for _ in range(2)]
    if (
        not shutil.which("ip")
        or subprocess.run(["ip", "netns", "add", names[0]], capture_output=True, check=False).returncode
    ):
        pytest.skip("network namespaces need iproute2 and root")
    try:
        steps = [f"netns add {names[1]}", f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}"]
        for number, name in enumerate(names, 1):
            steps += [
                f"-n {name} {step}"
                for step in (f"addr add 192.0.2.{number}/24 dev cable", "link set cable up", "link set lo up")
            ]
        for step in steps:
            if subprocess.run(["ip", *step.split()], capture_output=True, check=False).returncode:
                pytest.skip("this kernel has no virtual cables")
        yield [["ip", "netns", "exec", name] for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], check=False)


def test_an_announced_service_is_found_from_another_pc_and_uses_tls(two_pcs, data):
    look = """
from hardware.services.discovery import look_around
from hardware.services.trust import fingerprint, meet
(found,) = look_around()
print(found.kind, found.address.split(":")[0], fingerprint(meet(found.address).certificate))
"""
    with serving("gaze", data, "--simulated", "--host", "0.0.0.0", "--announce", before=two_pcs[0]) as facts:
        seen = subprocess.check_output([*two_pcs[1], sys.executable, "-c", look], text=True)
    assert seen.strip() == f"gaze 192.0.2.1 {facts['fingerprint']}"


def test_doctor_names_every_device_on_a_pc_that_has_none(tablecoach, data):
    on = "".join(f"[{kind}]\nenabled = true\n" for kind in ("height", "kinect", "gsr", "gaze"))
    (data / "settings.toml").write_text(f"[speech]\nenabled = false\n{on}")
    devices = json.loads(tablecoach("doctor", "--json", "--data", data).stdout)["devices"]
    assert " ".join(each["name"] for each in devices) == "screen camera speech height kinect gsr gaze face records"
    assert [each["status"] for each in devices[3:]] == ["problem"] * 4 + ["off"] * 2
    assert all(each["advice"] for each in devices)
