"""Each optional device's settings, as a supervisor sees them."""

from collections.abc import Iterator

from app.ui.supervisor.options import Choices, Option
from config.settings import Asked
from hardware.sensors.registry import KINDS
from hardware.serial_ports import attached_ports


def device_options(kind: str) -> Iterator[Option]:
    for name, field in KINDS[kind].settings.model_fields.items():
        for asked in (each for each in field.metadata if isinstance(each, Asked)):
            words = f"{kind}.{name}", asked.label, asked.note
            match asked.answer:
                case "port":
                    yield Option(*words, _ports, slow=True)
                case "webcam":
                    yield Option(*words, _webcams, slow=True)
                case answer:
                    yield Option(*words, answer)


def _ports(_: object) -> Choices:
    return {None: "None"} | attached_ports()


def _webcams(_: object) -> Choices:
    from hardware.camera_service.client import attached_cameras

    return {None: "None"} | {each.device: each.name for each in attached_cameras() if each.driver == "webcam"}
