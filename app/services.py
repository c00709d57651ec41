"""Everything that can run as a service."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.empty_pb2 import Empty as Nothing
from sqlalchemy import func, select

from app.records import schema
from app.records.builds import BuildLog
from app.records.database import existing_records
from app.settings import chosen_predictor, read_settings
from app.training import remote
from app.training.learner import InlineLearner, Learner
from config.camera import CameraChoice, CameraFolder
from config.errors import UserError
from config.folders import Realm, cache_folder
from hardware.camera_service import camera_pb2
from hardware.sensors import server as sensors
from hardware.sensors.client import GuardedSensor
from hardware.sensors.registry import KINDS, USED, make_sensor
from hardware.services import services_pb2 as messages
from hardware.services.serving import Service
from hardware.system_voice import SystemVoice
from hardware.voice import MockVoice, Voice

# Those that a table can use from another PC. Its own height and voice are no use from elsewhere.
USABLE: dict[str, ServiceDescriptor] = {
    "camera": camera_pb2.DESCRIPTOR.services_by_name["Camera"],
    **dict.fromkeys(USED, sensors.DESCRIPTION),
    "predictor": remote.DESCRIPTION,
}


def _camera(data: Path, *, simulated: bool) -> Service:
    from hardware.camera_service.server import camera_service

    return camera_service(CameraFolder(data), CameraChoice(driver="simulated") if simulated else None)


def _sensor(kind: str, data: Path, *, simulated: bool) -> Service:
    settings = read_settings(data)
    if not (simulated or settings.value(kind).enabled):
        raise UserError(
            f"The {KINDS[kind].name} is not set up on this PC. Do that under Devices in the panel, or add --simulated."
        )
    sensor = make_sensor(kind, settings, simulated=True) if simulated else GuardedSensor(kind, settings)
    return sensors.sensor_service(sensor)


class _Speech:
    def __init__(self, voice: Voice) -> None:
        self._voice = voice

    def Say(self, sentence: messages.Sentence) -> Nothing:
        self._voice.say(sentence.text[:1000], sentence.language or "en") if sentence.text else self._voice.hush()
        return Nothing()


def _speech(data: Path, *, simulated: bool) -> Service:
    voice = MockVoice() if simulated else SystemVoice(cache_folder() / "speech", read_settings(data).speech)
    return Service(messages.DESCRIPTOR.services_by_name["Speech"], _Speech(voice))


def _predictor(data: Path, *, simulated: bool) -> Service:
    data.mkdir(parents=True, exist_ok=True)
    database, settings, seen = existing_records(data), read_settings(data), [object()]

    def newer() -> Learner | None:
        with database.engine.connect() as connection:
            state = connection.execute(select(func.count(), func.max(schema.builds.c.sequence))).one()
        if state == seen[0]:
            return None
        seen[0] = state
        return InlineLearner(
            chosen_predictor(data, settings), BuildLog(database, database.realm or Realm.REAL).outcomes
        )

    servicer = remote.PredictorService(newer)
    return Service(remote.DESCRIPTION, servicer, servicer.run)


SERVICES: dict[str, Callable[..., Service]] = {
    "camera": _camera,
    **{kind: partial(_sensor, kind) for kind in KINDS},
    "speech": _speech,
    "predictor": _predictor,
}
