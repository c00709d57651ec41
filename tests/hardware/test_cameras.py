"""What every camera driver must do, and each one's own troubles."""

import sys
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from config.camera import CameraChoice
from hardware.cameras import webcam
from hardware.cameras import zed as zed_driver
from hardware.cameras.contract import CameraError
from hardware.cameras.registry import make_camera
from hardware.cameras.simulated import Scene

BLUE = 200, 100, 50
LIVE_ZED = CameraChoice(driver="zed", device="31415")


def write_video(path, left=BLUE, eyes=1):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, (eyes * 1280, 720))
    for _ in range(4):
        video.write(np.hstack([np.full((720, 1280, 3), colour, np.uint8) for colour in [left, (0, 0, 0)][:eyes]]))
    video.release()


@pytest.fixture
def usb(tmp_path, monkeypatch):
    """The USB cameras on this PC. OpenCV reads each from a video file instead of a device."""
    devices, capture = [], cv2.VideoCapture

    def plug(name, vid, colour=BLUE, eyes=1):
        write_video(path := tmp_path / f"{len(list(tmp_path.glob('*.avi')))}.avi", colour, eyes)
        devices.insert(0, SimpleNamespace(name=name, vid=vid, pid=7, path=str(path)))

    def listed(backend):
        return [SimpleNamespace(index=index, **vars(device)) for index, device in enumerate(devices)]

    monkeypatch.setattr(webcam, "enumerate_cameras", listed)
    monkeypatch.setattr(
        cv2, "VideoCapture", lambda source, *backend: capture(devices[source].path if backend else source)
    )
    return SimpleNamespace(plug=plug, devices=devices)


@pytest.fixture(params=["zed 4.2", "zed 5", "svo", "webcam", "zed as webcam", "video", "folder", "simulated"])
def rig(request, tmp_path, zed, usb):
    """A camera that sees blue, and a way to take it away and bring it back."""
    kind, path = request.param, tmp_path / "source"

    def move_file(there):
        (path.with_name("away") if there else path).rename(path if there else path.with_name("away"))

    if kind.startswith("zed") and "webcam" not in kind:
        zed.set(version=float(kind.split()[1]))
        camera, connect = make_camera(LIVE_ZED), lambda there: zed.set(fault=None if there else "unplugged")
    elif "webcam" in kind:
        usb.plug("Cam", *((webcam.STEREOLABS, BLUE, 2) if "zed" in kind else (1,)))
        (device,), camera = usb.devices, make_camera(webcam.Webcam.attached()[0])
        connect = lambda there: usb.devices.append(device) if there else usb.devices.clear()  # noqa: E731
    elif kind == "simulated":
        camera = make_camera(CameraChoice(driver="simulated"))
        camera.scene = Scene(952, np.full((54, 96, 3), BLUE, np.uint8))
        connect = lambda there: setattr(camera, "plugged", there)  # noqa: E731
    else:
        if kind == "folder":
            path.mkdir()
            cv2.imencode(".png", np.full((720, 1280, 3), BLUE, np.uint8))[1].tofile(path / "Ștefan 李.png")
        else:
            write_video(path := path.with_suffix(".avi"))
        camera, connect = (
            make_camera(CameraChoice(driver="zed" if kind == "svo" else "recording", device=str(path))),
            move_file,
        )
    with closing(camera):
        yield camera, connect


def test_frames_are_bgr_in_order_and_their_own(rig):
    camera, _ = rig
    camera.open()
    first = camera.grab()
    kept, later = first.colour.copy(), [camera.grab() for _ in range(3)]
    assert np.array_equal(first.colour, kept)
    assert first.time_s < later[-1].time_s
    for frame in (first, *later):
        assert (frame.colour.shape, frame.colour.dtype) == ((720, 1280, 3), np.uint8)
        assert frame.colour[200, 300].tolist() == pytest.approx(BLUE, abs=30)


def test_a_missing_camera_is_an_error_with_a_cure_and_opens_once_it_is_back(rig):
    camera, connect = rig
    connect(False)
    with pytest.raises(CameraError, match=r"\. (Plug|Check|Name) "):
        camera.open()
    camera.close()
    connect(True)
    camera.open()
    camera.hold_exposure(camera.exposure())
    assert camera.grab().colour.any()


def test_it_can_be_closed_twice_and_then_gives_no_frames(rig):
    camera, _ = rig
    camera.close()
    camera.open()
    camera.close()
    camera.close()
    with pytest.raises(CameraError):
        camera.grab()


@pytest.mark.parametrize("version", [4.2, 5])
def test_a_zed_gives_depth_with_holes_as_nan_and_points(zed, version):
    zed.set(version=version)
    assert zed_driver.Zed.attached()[0].device == LIVE_ZED.device
    assert zed.calls == []
    with closing(make_camera(LIVE_ZED)) as camera:
        camera.open()
        frame = camera.grab()
    assert frame.depth.shape == (720, 1280)
    assert np.isnan(frame.depth[:8, :24]).all()
    assert frame.points(np.array([[640 + 530, 360]])).tolist() == [[900, 0, 900]]


@pytest.mark.parametrize(("version", "gpu"), [(4.2, "Ampere"), (5, "Pascal")])
def test_neural_depth_that_cannot_run_gives_way_to_ultra(zed, version, gpu):
    zed.set(version=version, gpu=gpu)
    with closing(make_camera(LIVE_ZED.model_copy(update={"depth": "NEURAL_LIGHT"}))) as camera:
        camera.open()
    assert zed.calls == ["open ULTRA"]


def test_a_zed_that_is_unplugged_while_running_or_in_use_says_so(zed):
    with closing(make_camera(LIVE_ZED)) as camera:
        camera.open()
        zed.set(fault="unplugged")
        with pytest.raises(CameraError, match="not connected"):
            camera.grab()
        zed.set(fault="in use")
        with pytest.raises(CameraError, match="Another program"):
            camera.open()


def test_a_zeds_exposure_is_read_held_and_let_go(zed):
    with closing(make_camera(LIVE_ZED)) as camera:
        camera.open()
        camera.hold_exposure(camera.exposure())
        camera.hold_exposure({})
    held = ["set EXPOSURE 37", "set GAIN 9", "set WHITEBALANCE_TEMPERATURE 4600"]
    assert zed.calls[1:] == [*held, "set AEC_AGC 1", "set WHITEBALANCE_AUTO 1"]


def test_the_pyzed_from_pypi_is_recognised(tmp_path, monkeypatch):
    (tmp_path / "pyzed").mkdir()
    (tmp_path / "pyzed" / "__init__.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraError, match=r"unrelated package.*get_python_api\.py"):
        make_camera(LIVE_ZED).open()
    del sys.modules["pyzed"]


def test_a_webcam_is_remembered_by_identity_when_its_index_changes(usb):
    usb.plug("Overhead", 1)
    (choice,) = webcam.Webcam.attached()
    usb.plug("Laptop", 2, (0, 0, 255))
    with closing(make_camera(choice)) as camera:
        camera.open()
        assert camera.grab().colour[0, 0].tolist() == pytest.approx(BLUE, abs=5)
        with pytest.raises(CameraError, match="Overhead has stopped"):
            [camera.grab() for _ in range(9)]
