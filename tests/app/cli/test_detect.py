import json
import re

import cv2
import numpy as np
import pytest

BOXES = [[0.08, 0.3, 0.36, 0.5], [0.56, 0.3, 0.36, 0.5]]
COLOURS = {"cap": (40, 40, 210), "seal": (200, 120, 30), "stranger": (40, 200, 230)}


def photograph(path, contents, angle, shift):
    """A plain plate with one notch, on grey. Returns its corners."""
    plate = np.full((200, 280, 3), 60, np.uint8)
    plate[12:40, 20:120] = 230
    for (x, y, width, height), content in zip(BOXES, contents, strict=True):
        centre = round(280 * (x + width / 2)), round(200 * (y + height / 2))
        cv2.circle(plate, centre, *((42, COLOURS[content], -1) if content != "empty" else (20, (20, 20, 20), 3)))
    placing = cv2.getRotationMatrix2D((140, 100), angle, 1)
    placing[:, 2] += np.add(shift, (180, 140))
    cv2.imencode(".jpg", cv2.warpAffine(plate, placing, (640, 480), borderValue=(150,) * 3))[1].tofile(path)
    return cv2.transform(np.float32([[[0, 0], [279, 0], [279, 199], [0, 199]]]), placing)[0].tolist()


@pytest.fixture
def teach(tmp_path):
    lines = []
    for number, contents in enumerate([("empty", "empty"), ("cap", "empty"), ("Cap", "seal"), ("seal", "cap")]):
        corners = photograph(tmp_path / f"李{number}.jpg", [each.lower() for each in contents], 4 * number, (0, 0))
        slots = [{"box": box, "content": content} for box, content in zip(BOXES, contents, strict=True)]
        lines.append(json.dumps({"image": f"李{number}.jpg", "corners": corners, "slots": slots}))
    (tmp_path / "teach.jsonl").write_text("\n".join(lines))
    return tmp_path / "teach.jsonl"


@pytest.mark.parametrize("network", ["--network", "--no-network"])
def test_a_plain_workpiece_is_found_by_its_outline_and_read(tablecoach, teach, tmp_path, network):
    corners = photograph(tmp_path / "a.jpg", ("seal", "stranger"), 200, (60, -30))
    cv2.imwrite(tmp_path / "b.jpg", np.full((480, 640, 3), 150, np.uint8))
    lines = [json.dumps({"image": name, "slots": [{"box": box} for box in BOXES]}) for name in ("a.jpg", "b.jpg")]
    found, absent = map(
        json.loads, tablecoach.output("detect", "--teach", teach, network, stdin="\n".join(lines)).splitlines()
    )
    assert np.abs(np.subtract(found["corners"], corners)).max() < 4
    assert found["slots"] == ["seal", "unknown"]
    assert absent == {"corners": None, "slots": ["unknown", "unknown"]}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.jpg", "9.jpg", "line 2: .*9.jpg cannot be read as a picture"),
        (', "content": "seal"', "", "line 3: a picture to teach from needs"),
        ("0.56", "56", "line 1: slots no. 2 > box no. 1: 56 will not do"),
        ('"corners"', '"corner"', "line 1: corner: there is no such key"),
    ],
)
def test_a_broken_line_is_named(tablecoach, teach, old, new, message):
    teach.write_text(teach.read_text().replace(old, new))
    assert re.search(message, tablecoach.error("detect", "--teach", teach))


def test_weights_come_from_a_folder_if_one_is_named(tablecoach, teach, tmp_path):
    assert "has no model.safetensors" in tablecoach.error("detect", "--teach", teach, "--weights", tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut off")
    assert "Download it again" in tablecoach.error("detect", "--teach", teach, "--weights", tmp_path)


def test_a_pc_that_cannot_download_the_network_still_teaches(tablecoach, teach, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    done = tablecoach("detect", "--teach", teach, stdin=teach.read_text())
    assert json.loads(done.stdout.splitlines()[2])["slots"] == ["cap", "seal"]
    assert "Downloading" in done.stderr
    assert "more slots will be unknown" in done.stderr


def test_the_networks_runtime_keeps_no_identity_to_report_under(tablecoach, teach, tmp_path, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    for name in ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    (tmp_path / "model.safetensors").write_bytes(b"enough to load the runtime")
    assert "Download it again" in tablecoach.error("detect", "--teach", teach, "--weights", tmp_path)
    assert not list(tmp_path.rglob("*onnxruntime*"))
