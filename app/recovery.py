"""Before the table opens: setting aside the files that would keep it from opening, so that its panel can be reached."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from app.settings import LAST_GOOD, last_good_settings, read_settings, settings_path, usable
from app.vision import usable_choice
from config.camera import CameraFolder
from config.errors import DamagedError, UserError
from config.files import replacing
from config.folders import Realm, claim

DEFAULTS = b"format = 1\n"


def recover(data: Path, realm: Realm) -> list[str]:
    """Returns what to tell the user."""
    with claim(data):
        return [*_recover_settings(data), *_recover_camera(CameraFolder(data), realm)]


def _recover_settings(data: Path) -> Iterator[str]:
    """Those that the table last opened with, or was given in the panel, are the last good ones."""
    path, last_good = settings_path(data), data / LAST_GOOD
    try:
        usable(data, read_settings(data))
    except UserError as error:
        usable(data, last_good_settings(data, error))  # If they are not, the table stays shut.
        why = _keep_aside(path, error)
        _write(path, last_good.read_bytes())
        yield f"The last good settings are in use. The faulty file is kept as {why}"
    else:
        good = path.read_bytes() if path.exists() else b""
        with suppress(OSError):  # A full disk is for the first build to report.
            _write(last_good, good if good.strip() else DEFAULTS)


def _write(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        with replacing(path) as draft:
            draft.write_bytes(content)


def _recover_camera(folder: CameraFolder, realm: Realm) -> Iterator[str]:
    for path, read, cure in (
        (folder.choice_path, lambda: usable_choice(folder, realm), "Choose it again"),
        (folder.calibration_path, lambda: folder.calibration, "Calibrate it again"),
    ):
        try:
            read()
        except UserError as error:
            why = _keep_aside(path, error)
            path.unlink()
            yield f"The camera is off. {cure} under Devices. Its faulty file is kept as {why}"


def _keep_aside(path: Path, error: UserError) -> str:
    """Returns its new name, and what is wrong with it."""
    kept = shutil.copyfile(path, path.with_suffix(".damaged.toml"))
    return (error.finding if isinstance(error, DamagedError) else str(error)).replace(str(path), kept.name)
