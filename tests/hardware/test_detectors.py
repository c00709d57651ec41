"""What every detector must do. A new one joins the fixture."""

import pytest

from app.simulation.vision import SimulatedVision
from app.ui.storage import table_map
from assets.catalogue import Catalogue
from config.product import Side
from hardware.detector import Sight
from hardware.simulated_table import MockDetector, SimulatedTable


@pytest.fixture
def table(tablet):
    return SimulatedTable(tablet)


@pytest.fixture(params=["mock", "vision"])
def detector(request, table, data):
    detector = MockDetector(table) if request.param == "mock" else SimulatedVision(table, Catalogue(data), table_map)
    detector.watch(table.product)
    yield detector
    detector.close()


def test_it_names_right_and_wrong_parts_on_the_upper_side_only(detector, table):
    table.place("battery", "top_left")
    empty = dict.fromkeys(table.product.slots, Sight.EMPTY)
    reading = detector.read()
    assert (reading.side, reading.slots) == (Side.BACK, empty | {"top_left": "battery", "screen": Sight.HIDDEN})
    table.flip()
    reading = detector.read()
    assert (reading.side, reading.slots) == (Side.FRONT, dict.fromkeys(empty, Sight.HIDDEN) | {"screen": Sight.EMPTY})
    assert detector.problem is None


def test_it_counts_the_pieces_that_are_neither_in_the_workpiece_nor_in_a_hand(detector, table):
    table.place("battery", "top_left")
    table.take("speaker")
    assert {"speaker": 1, "flashlight": 2, "battery": 1}.items() <= detector.read().stock.items()


def test_it_reads_nothing_once_closed(detector):
    detector.close()
    assert detector.read() is None
    assert detector.problem
