"""Backups of a data folder: one zip file with the records, the settings, the products and the camera's set-up."""

import shutil
import time
from contextlib import ExitStack, closing, suppress
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from app.records.changes import log_change
from app.records.database import FILE_NAME, Database
from app.records.erasing import erase, erased_ids
from app.records.sqlite_file import BACKUPS
from app.settings import LAST_GOOD, last_good_settings, read_settings, write_settings
from config.errors import DamagedError, UserError
from config.files import DAMAGED_ZIP, replacing, scratch_in
from config.folders import Realm, claim, usual_realm
from config.settings import Settings

DAILY_KEPT = 14
BESIDE = "settings.toml", LAST_GOOD, "products", "camera"
# SQLite's own two files must stay with their database.
REPLACED = FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", *BESIDE


def back_up(database: Database, path: Path) -> None:
    """The records as of one moment, even while a build runs. Damaged records give an error, and no file."""
    data = database.folder
    if any(path.resolve().is_relative_to((data / name).resolve()) for name in REPLACED):
        raise UserError(f"{path} is part of the data that is being backed up. Choose another name.")
    with replacing(path) as draft, scratch_in(data) as scratch:
        database.copy_to(scratch / FILE_NAME)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(scratch / FILE_NAME, FILE_NAME)
            for name in BESIDE:
                for file in filter(Path.is_file, [data / name, *sorted(data.glob(f"{name}/**/*"))]):
                    archive.write(file, file.relative_to(data))


def back_up_before_upgrade(database: Database) -> None:
    back_up(database, _unused(database.folder, "before-upgrade", ".zip"))


def back_up_daily(database: Database, now: float) -> None:
    """Unless today's is there already. The oldest go only once the new one is whole."""
    today = database.folder / BACKUPS / time.strftime("daily-%Y-%m-%d.zip", time.localtime(now))
    if not today.exists():
        back_up(database, today)
        for old in sorted(set(today.parent.glob("daily-*.zip")) - {today})[: 1 - DAILY_KEPT]:
            old.unlink()


def kept_backups(data: Path) -> list[Path]:
    """Those in the data folder, the latest first."""
    found = [*data.glob(f"{BACKUPS}/*.zip"), *data.glob(f"{BACKUPS}/before-restore-*/")]
    return sorted(found, key=lambda path: -path.stat().st_mtime)


def delete_backup(database: Database, path: Path) -> None:
    (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    log_change(database, f"Backup deleted: {path.name}")


def restore(source: Path, data: Path) -> Path | None:
    """From a backup, or from the folder that an earlier restore kept. Returns where what it replaced now is.

    Nothing is touched until the backup has been found whole. People who were erased here on request stay erased,
    and the privacy settings stay as they are, so that no old retention period comes back unasked.
    """
    source.stat()
    data.mkdir(parents=True, exist_ok=True)
    with claim(data), scratch_in(data) as staged:
        _unpack(source, staged)
        realm, erased = _facts_of(data)
        try:
            _keep_privacy(data, staged)
            with closing(Database(staged)) as database:
                database.check()
                if realm and database.realm not in (None, realm):
                    raise UserError(f"It holds {database.realm} builds, and {data} is for {realm} ones.")
                erase(database, erased - erased_ids(database), "again after a restore")
                log_change(database, f"Restored from {source.name}")
        except UserError as error:
            cause = error.finding if isinstance(error, DamagedError) else str(error)
            cause = cause.replace(str(staged / FILE_NAME), "Its database")
            raise UserError(f"{source} was not restored. {cause.rstrip('.')}. Nothing has changed.") from None
        kept = _unused(data, "before-restore") if any((data / name).exists() for name in REPLACED) else None
        with ExitStack() as undo:
            if kept:
                kept.mkdir(parents=True)
                undo.callback(kept.rmdir)
                _move(data, kept, undo)
            _move(staged, data, undo)
            undo.pop_all()
    return kept


def _unpack(source: Path, into: Path) -> None:
    if source.is_dir():
        for name in REPLACED:
            with suppress(FileNotFoundError):
                (shutil.copytree if (source / name).is_dir() else shutil.copy)(source / name, into / name)
    else:
        try:
            with ZipFile(source) as archive:
                members = [each for each in archive.infolist() if each.filename.split("/")[0] in REPLACED]
                if 2 * sum(each.file_size for each in members) > shutil.disk_usage(into).free:
                    raise UserError(f"There is not enough room on the disk to unpack {source}. Free some.")
                archive.extractall(into, members)
        except DAMAGED_ZIP as error:
            raise UserError(f"{source} is not a whole backup ({error}). Choose another.") from None
    if not (into / FILE_NAME).is_file() or not (into / FILE_NAME).stat().st_size:
        raise UserError(f"{source} holds no Tablecoach records. Choose a file that Back up has written.")


def _keep_privacy(data: Path, staged: Path) -> None:
    restored = _settings_of(staged)
    with suppress(UserError):
        if (privacy := _settings_of(data).privacy) != restored.privacy and (data / FILE_NAME).exists():
            write_settings(staged, restored.model_copy(update={"privacy": privacy}))


def _settings_of(data: Path) -> Settings:
    try:
        return read_settings(data)
    except UserError as error:
        return last_good_settings(data, error)


def _facts_of(data: Path) -> tuple[Realm | None, set[str]]:
    """Whether the folder is for real builds, and who was erased from it, as far as its records can be read."""
    usual = usual_realm(data)
    if (data / FILE_NAME).exists():
        with suppress(UserError), closing(Database(data)) as database:
            return database.realm or usual, erased_ids(database)
    return usual, set()


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    """Windows refuses to move a folder in which any file is open."""
    for name in REPLACED:
        with suppress(FileNotFoundError):
            (source / name).rename(target / name)
            undo.callback((target / name).rename, source / name)


def _unused(data: Path, name: str, suffix: str = "") -> Path:
    stem = f"{name}-{time.strftime('%Y-%m-%d-%H%M%S')}"
    paths = (data / BACKUPS / f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())
