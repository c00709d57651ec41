"""Checking each device. Nothing is opened that has not been chosen."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from app.records.database import Database, has_records
from app.settings import chosen_product, read_settings
from app.vision import usable_choice
from assets.catalogue import Catalogue
from config.camera import CameraFolder
from config.errors import UserError
from config.folders import Realm, cache_folder, claim, usual_realm
from config.settings import Settings
from hardware.sensors.registry import KINDS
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


def examine(data: Path) -> list[Finding]:
    """All at once, so that it takes no longer than the slowest."""
    settings = read_settings(data)
    with ThreadPoolExecutor(len(KINDS) + 3) as pool:
        checks = [pool.submit(_camera, data, settings), pool.submit(_speech, settings)]
        checks += [
            pool.submit(examine_sensor, kind, settings, simulated=usual_realm(data) is Realm.SIMULATED)
            for kind in KINDS
        ]
        checks.append(pool.submit(_records, data))
        return [_screen(settings), *(check.result() for check in checks)]


def examine_sensor(kind: str, settings: Settings, *, simulated: bool) -> Finding:
    """The device is opened, but nothing is measured."""
    if not settings.value(kind).enabled:
        return Finding(
            kind, "off", "It is optional, and not set up. Set it up under Devices in the supervisor's panel."
        )
    if simulated:
        return Finding(kind, "ok", "In the demonstration it is simulated.")
    from hardware.sensors.client import check_sensor

    try:
        check_sensor(kind, settings)
    except UserError as error:
        return Finding(kind, "problem", str(error))
    return Finding(kind, "ok", f"The {KINDS[kind].name} answers.")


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
    try:
        if choice := folder.choice:
            usable_choice(folder, usual_realm(data) or (Realm.REAL if choice.is_live else Realm.SIMULATED))
    except UserError as error:
        return Finding("camera", "problem", str(error))
    if not choice:
        return Finding("camera", "off", "None is chosen. Choose one under Devices in the supervisor's panel.")
    if choice.driver == "simulated":
        return Finding("camera", "ok", "The simulated camera is chosen. It sees only while the table is open.")
    from app.ui.storage import table_map
    from hardware.camera_service.client import CameraClient

    try:
        with (
            claim(data),
            closing(CameraClient(folder, table_map, settings.remote.get("camera"))) as camera,
        ):
            camera.watch(chosen_product(data, settings, Catalogue(data)))
            deadline = time.monotonic() + CAMERA_S
            while (problem := camera.problem) == camera.keeper.starting and time.monotonic() < deadline:
                time.sleep(0.05)
            if problem == camera.keeper.starting:
                problem = f"It did not start within {CAMERA_S} s."
    except UserError as error:
        problem = str(error)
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


def _records(data: Path) -> Finding:
    if not has_records(data):
        return Finding("records", "off", f"There are none in {data} yet.")
    try:
        with closing(Database(data)) as database:
            database.check()
            if problem := database.clock_problem():
                return Finding("records", "problem", problem)
    except UserError as error:
        return Finding("records", "problem", str(error))
    return Finding("records", "ok", f"No damage was found in {database.path}.")


def voice_trouble(problem: str) -> Finding:
    return Finding("speech", "problem", f"{problem}. {VOICE_CURES.get(problem, 'Check the sound settings.')}")
