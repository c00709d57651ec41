"""Where data is kept. Real and simulated builds each have their own folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Literal

import platformdirs
from filelock import FileLock, Timeout

from config.errors import InUseError, UserError
from config.files import Strict, read_toml, write_toml


class Realm(StrEnum):
    REAL = "real"
    SIMULATED = "simulated"


class _Choice(Strict):
    format: Literal[1] = 1
    realm: Realm


def home() -> Path:
    return Path(os.environ.get("TABLECOACH_HOME") or platformdirs.user_data_dir("tablecoach", False))


def cache_folder() -> Path:
    """Pictures and spoken sentences, which are made again if they are deleted."""
    return Path(os.environ.get("TABLECOACH_CACHE") or platformdirs.user_cache_dir("tablecoach", False))


def data_folder(realm: Realm) -> Path:
    return home() / realm


def usual_realm(data: Path) -> Realm | None:
    """The one whose usual folder this is."""
    return next((realm for realm in Realm if data_folder(realm).resolve() == data.resolve()), None)


def chosen_realm() -> Realm | None:
    """The answer to the first start's question, if it has been given and can be read."""
    with suppress(FileNotFoundError, UserError):
        return read_toml(home() / "choice.toml", _Choice).realm
    return None


def choose_realm(realm: Realm) -> None:
    write_toml(home() / "choice.toml", _Choice(realm=realm))


@contextmanager
def claim(data: Path) -> Iterator[None]:
    """Be the folder's only writer. A second table would take the first's running build for an interrupted one."""
    try:
        held = FileLock(data / "table.lock").acquire(blocking=False)
    except Timeout:
        raise InUseError(
            f"Another Tablecoach is using {data}. Close it, or choose another folder with --data."
        ) from None
    with held:
        yield
