"""What every detector must do. A new one joins the fixture."""

import pytest

from config.product import Side
from hardware.detector import Reading, Sight
from hardware.simulated_table import MockDetector, SimulatedTable


@pytest.fixture
def table(tablet):
    return SimulatedTable(tablet)


@pytest.fixture(params=[MockDetector])
def detector(request, table):
    detector = request.param(table)
    detector.watch(table.product)
    yield detector
    detector.close()


def test_it_names_right_and_wrong_parts_on_the_upper_side_only(detector, table):
    table.place("battery", "top_left")
    empty = dict.fromkeys(table.product.slots, Sight.EMPTY)
    assert detector.read() == Reading(Side.BACK, empty | {"top_left": "battery", "screen": Sight.HIDDEN})
    table.flip()
    assert detector.read() == Reading(Side.FRONT, dict.fromkeys(empty, Sight.HIDDEN) | {"screen": Sight.EMPTY})


def test_it_reads_nothing_once_closed(detector):
    detector.close()
    assert detector.read() is None
