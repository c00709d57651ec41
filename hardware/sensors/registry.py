"""Every kind of sensor, by the name of its section in the settings."""

from typing import Any

from pydantic import create_model

from config.settings import Settings
from hardware.sensors import face, height, kinect, shimmer, tobii
from hardware.sensors.contract import Sensor
from hardware.sensors.simulated import SimulatedSensor

KINDS = {
    "height": height.KIND,
    "kinect": kinect.KIND,
    "gsr": shimmer.KIND,
    "gaze": tobii.KIND,
    "face": face.KIND,
}
# The table reads its own height from the lift, so that kind is only for other programs to watch.
USED = {name: kind for name, kind in KINDS.items() if kind is not height.KIND}
FOR_STUDIES = {name: kind.for_studies for name, kind in KINDS.items() if kind.for_studies}

_sections: dict[str, Any] = {name: (kind.settings, kind.settings()) for name, kind in KINDS.items()}
AllSettings = create_model("AllSettings", __base__=Settings, **_sections)


def make_sensor(kind: str, settings: Settings, *, simulated: bool) -> Sensor:
    return SimulatedSensor(KINDS[kind].channels) if simulated else KINDS[kind].driver(settings.value(kind))
