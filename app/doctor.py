"""Checking each device. Nothing is opened that has not been chosen."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from app.records.database import claim
from app.station import chosen_product
from assets.catalogue import Catalogue
from config.camera import CameraFolder
from config.errors import UserError
from config.folders import cache_folder
from config.settings import Settings, read_settings
from hardware.system_voice import SystemVoice

CAMERA_S = 7
VOICE_CURES = {
    "No voice for this language": "Install one: on Linux espeak-ng, on Windows a voice under Settings > Speech.",
    "No sound device": "Connect a loudspeaker. The captions work without one.",
}


class Finding(NamedTuple):
    name: str
    status: Literal["ok", "problem", "off"]
    advice: str


def examine(data: Path) -> Iterator[Finding]:
    settings = read_settings(data)
    yield _screen(settings)
    yield _camera(data, settings)
    yield _speech(settings)


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ["DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"]))


def _screen(settings: Settings) -> Finding:
    if not has_display():
        return Finding("screen", "problem", "There is no display. The table needs one; the other commands do not.")
    from app.ui.screens import examine_screen

    return examine_screen(settings.screen)


def _camera(data: Path, settings: Settings) -> Finding:
    folder = CameraFolder(data)
    if not settings.camera.enabled:
        return Finding("camera", "off", "It is switched off in the settings.")
    if not (choice := folder.choice):
        return Finding("camera", "off", "None is chosen. Choose one under Devices in the supervisor's panel.")
    if choice.driver == "simulated":
        return Finding("camera", "ok", "The simulated camera is chosen. It sees only while the table is open.")
    from app.ui.storage import table_map
    from hardware.camera_service.client import STARTING, CameraClient

    try:
        with claim(data), closing(CameraClient(folder, table_map)) as camera:
            camera.watch(chosen_product(data, settings, Catalogue(data)))
            deadline = time.monotonic() + CAMERA_S
            while (problem := camera.problem) == STARTING and time.monotonic() < deadline:
                time.sleep(0.05)
    except UserError as error:
        problem = str(error)
    if problem == STARTING:
        problem = f"It did not start within {CAMERA_S} s."
    if problem:
        return Finding("camera", "problem", f"{problem} Devices, in the supervisor's panel, shows what it sees.")
    return Finding("camera", "ok", f"{choice.name or choice.device} works.")


def _speech(settings: Settings) -> Finding:
    if not settings.speech.enabled:
        return Finding("speech", "off", "It is switched off in the settings.")
    with closing(SystemVoice(cache_folder() / "speech", settings.speech)) as voice:
        voice.say("Hello.")
        voice.wait()
        if problem := voice.problem:
            return voice_trouble(problem)
    return Finding("speech", "ok", "It has just said hello. If you heard nothing, turn the volume up.")


def voice_trouble(problem: str) -> Finding:
    return Finding("speech", "problem", f"{problem}. {VOICE_CURES.get(problem, 'Check the sound settings.')}")
