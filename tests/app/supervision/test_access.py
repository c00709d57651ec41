import pytest

from app.simulation.runs import SimulatedClock
from app.supervision.access import Pin
from config.errors import UserError
from config.folders import home


def answer(clock, pin):
    """Each try is by a table that has just been started."""
    try:
        Pin(clock).check(pin)
    except UserError as error:
        return str(error)
    return "open"


def test_wrong_tries_are_slowed_across_restarts_and_a_clock_set_back_locks_nobody_out():
    clock = SimulatedClock()
    clock.now_s = 1e9
    assert not Pin().is_set
    Pin().choose("73915028")
    assert "73915028" not in (home() / "pin.toml").read_text()
    assert [answer(clock, "1111") for _ in range(3)] == [*["That PIN is wrong."] * 2, "That PIN is wrong. Wait 5 s."]
    assert answer(clock, "73915028") == "Too many wrong tries. Wait 5 s."
    clock.now_s += 5
    assert answer(clock, "1111") == "That PIN is wrong. Wait 10 s."
    clock.now_s = 1e6
    assert answer(clock, "73915028") == "Too many wrong tries. Wait 10 s."
    clock.now_s += 10
    assert [answer(clock, pin) for pin in ("73915028", "1111")] == ["open", "That PIN is wrong."]


@pytest.mark.parametrize("pin", ["", "258", "0000", "1234", "98765", "25a0", "٢٥٨٠", "2" + "5" * 12])
def test_a_weak_pin_is_refused(pin):
    with pytest.raises(UserError, match="PIN"):
        Pin().choose(pin)
    assert not Pin().is_set


def test_a_damaged_pin_file_opens_nothing_until_it_is_reset_from_the_command_line(tablecoach):
    Pin().choose("2580")
    (home() / "pin.toml").write_text("")
    assert "reset-pin" in answer(SimulatedClock(), "2580")
    assert "4 to 12 digits" in tablecoach.error("reset-pin")
    tablecoach.output("reset-pin", stdin="4071\n")
    assert [answer(SimulatedClock(), pin) for pin in ("2580", "4071")] == ["That PIN is wrong.", "open"]
