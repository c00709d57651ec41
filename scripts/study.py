"""A study's participant at a simulated table with every device on, for tests, benchmarks and screenshots."""

from app.studies.store import Study
from hardware.sensors.registry import KINDS
from scripts.finger import Finger, wait_until


def open_study(finger: Finger) -> None:
    station = finger.window.station
    assert station
    station.change_settings({f"{kind}.enabled": True for kind in KINDS})
    station.lab.studies.add(Study("Guidance and stress", ["guided"], ["gsr", "gaze", "face"], "the research office"))
    station.lab.studies.run("Guidance and stress")
    finger.window.lay_table_anew()


def take_part(finger: Finger) -> None:
    """Up to the first build, with every sensor measuring."""
    station = finger.window.station
    assert station
    finger.go("Take part in a study", "I agree to take part")
    while "Skip" in finger.buttons():
        finger.tap("Skip")
    wait_until(lambda: not any(each.problem for each in station.devices.sensors.values()))
    finger.tap("Continue")
    wait_until(lambda: finger.guidance.watched)
