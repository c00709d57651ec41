"""The detector on real photographs."""

import importlib.util
import sys
from itertools import groupby

import numpy as np
import pytest

from hardware.detector import Sight
from hardware.vision.face import View
from hardware.vision.network import load_network
from hardware.vision.photo import Box, Photo, read_picture
from hardware.vision.reader import Lesson, Reader
from hardware.vision.watcher import Agreement


@pytest.fixture
def check(shared, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    spec = importlib.util.spec_from_file_location("pictures", shared / "checks" / "pictures.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


@pytest.fixture(scope="module")
def network():
    return load_network(None, fetch=True) or pytest.skip("the image network could not be downloaded")


def lesson(check, name, row):
    line = check.picture(name, row, teach=True)
    view = View(Photo(read_picture(check.Path(line["image"]))), np.array(line["corners"], np.float32))
    return Lesson(view, [(Box(*slot["box"]), slot["content"]) for slot in line["slots"]])


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("go-hands", {"wrong": 0, "blind": 0, "refused": 1}),
        ("cube-colours", {"wrong": 2, "refused": 10}),
        ("chess-moved", {"wrong": 0.5, "refused": 10}),
    ],
)
def test_the_acceptance_check_of_pictures_passes(check, network, name, most):
    figures = check.score([sys.executable, "-m", "app", "detect"], name)
    assert figures.pop("found", 100) >= 95
    assert {metric: value for metric, value in figures.items() if value > most[metric]} == {}


def test_a_colour_that_was_never_taught_is_seldom_taken_for_another(check, network):
    rows, accepted = check.read_rows(check.DATA / "cube-colours"), []
    lessons = {row["image"]: lesson(check, "cube-colours", row) for row in rows}
    for seed in range(check.DRAWS):
        taught = [lessons[row["image"]] for row in check.draw(rows, seed)]
        for colour in map(check.content, "wyorgb"):
            reader = Reader([Lesson(each.view, [s for s in each.slots if s[1] != colour]) for each in taught], network)
            for each in lessons.values():
                if not any(each is other for other in taught):
                    sights = reader.read(each.view, [box for box, name in each.slots if name == colour])
                    accepted += [isinstance(sight, str) for sight in sights]
    assert np.mean(accepted) <= 0.15


def test_recordings_played_in_order_give_every_step_and_no_false_one(check, network):
    rows = check.read_rows(check.DATA / "go-hands")
    reader = Reader([lesson(check, "go-hands", row) for row in check.draw(rows, 0)], network)
    for _, frames in groupby(sorted(rows, key=lambda row: row["image"]), key=lambda row: row["group"]):
        agreements, seen, truth = [Agreement() for _ in range(9)], [[] for _ in range(9)], [[] for _ in range(9)]
        for row in frames:
            each = lesson(check, "go-hands", row)
            for slot, sight in enumerate(reader.read(each.view, [box for box, _ in each.slots])):
                agreements[slot].hear(sight)
                if (verdict := agreements[slot].verdict) not in (Sight.HIDDEN, Sight.UNKNOWN):
                    seen[slot].append("empty" if verdict is Sight.EMPTY else verdict)
                if row["slots"][slot] not in "h?":
                    truth[slot].append(each.slots[slot][1])
        assert [[key for key, _ in groupby(its)] for its in seen] == [[key for key, _ in groupby(its)] for its in truth]
