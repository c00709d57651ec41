import json
import sys
from pathlib import Path

import numpy as np
import pytest

from app.simulation.vision import SimulatedVision
from app.ui.storage import table_map
from assets.catalogue import Catalogue
from config.files import replacing
from hardware.simulated_table import SimulatedTable

SDK = Path(__file__).parent / "zed_sdk"


class ZedStandIn:
    def __init__(self, folder):
        self.folder, self._state = folder, {"version": 5, "fault": None, "gpu": "Ampere"}
        self.set()
        self.see(np.full((720, 1280, 3), (200, 100, 50), np.uint8))

    def set(self, **changes):
        self._state |= changes
        with replacing(self.folder / "state.json") as draft:
            draft.write_text(json.dumps(self._state))

    def see(self, colour):
        with replacing(self.folder / "colour.npy") as draft:
            np.save(draft, colour)

    @property
    def calls(self):
        path = self.folder / "calls.txt"
        return path.read_text().splitlines() if path.exists() else []


@pytest.fixture
def zed(tmp_path, monkeypatch):
    """For this process and those it starts."""
    monkeypatch.setenv("ZED_STAND_IN", str(tmp_path / "zed"))
    monkeypatch.setenv("PYTHONPATH", str(SDK))
    monkeypatch.syspath_prepend(SDK)
    yield ZedStandIn(tmp_path / "zed")
    for name in ("pyzed", "pyzed.sl"):
        sys.modules.pop(name, None)


@pytest.fixture
def see(data):
    """Sets up the real detector, on a simulated table with the given product."""
    made = []

    def see_(product):
        made.append(vision := SimulatedVision(SimulatedTable(product), Catalogue(data), table_map))
        vision.watch(product)
        return vision

    yield see_
    for vision in made:
        vision.close()
