"""Every kind of sensor, by the name of its section in the settings."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import NamedTuple

from config.settings import Settings
from hardware.sensors.contract import Sensor
from hardware.sensors.simulated import SimulatedSensor


class Kind(NamedTuple):
    """`driver` is imported only where it runs. `channels` are the simulator's, each with its usual value and spread."""

    name: str
    driver: str
    channels: Mapping[str, tuple[float, float]]
    for_studies: bool = False


KINDS = {
    "height": Kind("table's height", "hardware.sensors.height:Height", {"height_mm": (900, 0)}),
    "kinect": Kind(
        "Kinect", "hardware.sensors.kinect:Kinect", {"present": (1, 0), "lean_deg": (6, 4), "stature_cm": (174, 1)}
    ),
    "gsr": Kind("skin sensor", "hardware.sensors.shimmer:Shimmer", {"gsr_us": (6, 1.5)}, for_studies=True),
    "gaze": Kind(
        "eye tracker",
        "hardware.sensors.tobii:Glasses",
        {"pupil_left_mm": (3.8, 0.5), "pupil_right_mm": (3.8, 0.5), "gaze_x": (0.5, 0.2), "gaze_y": (0.55, 0.15)},
        for_studies=True,
    ),
    "face": Kind(
        "face service",
        "hardware.sensors.face:Face",
        {"expression_neutral": (0.7, 0.2), "face_found": (1, 0), "age_years": (34, 2), "gender_female": (0.8, 0.05)},
        for_studies=True,
    ),
}


def make_sensor(kind: str, settings: Settings, *, simulated: bool) -> Sensor:
    sensor: Sensor = (
        SimulatedSensor(KINDS[kind].channels) if simulated else resolve_name(KINDS[kind].driver)(settings.value(kind))
    )
    return sensor
