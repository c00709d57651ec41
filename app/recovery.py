"""Before the table opens: setting aside the files that would keep it from opening, so that its panel can be reached."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from app.settings import LAST_GOOD, chosen_predictor, chosen_product, read_settings, settings_path, write_settings
from app.vision import usable_choice
from assets.catalogue import Catalogue
from config.camera import CameraFolder
from config.errors import UserError
from config.files import read_toml, write_toml
from config.folders import Realm, claim
from config.settings import Settings
from hardware.sensors.registry import AllSettings


def recover(data: Path, realm: Realm) -> str:
    """Returns what to tell the user, if anything."""
    with claim(data):
        return "\n".join([*_recover_settings(data), *_recover_camera(CameraFolder(data), realm)])


def _recover_settings(data: Path) -> Iterator[str]:
    """Those that the table last opened with, or was given in the panel, are the last good ones."""
    try:
        settings = _usable(data, read_settings(data))
    except UserError as error:
        try:
            good = _usable(data, read_toml(data / LAST_GOOD, AllSettings))
        except (UserError, FileNotFoundError):
            raise error from None
        kept = _keep_aside(settings_path(data))
        write_settings(data, good)
        yield f"The last good settings are in use, and the others are kept as {kept}. {_brief(error, data)}"
    else:
        with suppress(OSError):  # A full disk is for the first build to report.
            write_toml(data / LAST_GOOD, settings)


def _usable(data: Path, settings: Settings) -> Settings:
    chosen_product(data, settings, Catalogue(data))
    chosen_predictor(data, settings)
    return settings


def _recover_camera(folder: CameraFolder, realm: Realm) -> Iterator[str]:
    for path, read, cure in (
        (folder.choice_path, lambda: usable_choice(folder, realm), "Choose it again"),
        (folder.calibration_path, lambda: folder.calibration, "Calibrate it again"),
    ):
        try:
            read()
        except UserError:
            kept = _keep_aside(path)
            path.unlink()
            yield f"The camera’s {path.name} cannot be used, and is kept as {kept}. {cure} under Devices."


def _keep_aside(path: Path) -> str:
    return shutil.copyfile(path, path.with_suffix(".damaged.toml")).name


def _brief(error: UserError, data: Path) -> str:
    return str(error).replace(str(settings_path(data)), settings_path(data).name)
