"""Choosing a file or a folder by touch."""

import os
import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import platformdirs
from PySide6.QtCore import QStorageInfo

from app.ui import theme
from app.ui.listing import ROW_GAP, ROW_MM, Cell, Listing
from app.ui.panel import Panel
from app.ui.supervisor.dialogs import Dialog

REMOVABLE = re.compile("(/run)?/media/.+|/(mnt|Volumes)/[^/]+|[A-Z]:/")


class Entry(NamedTuple):
    name: str
    path: Path
    is_folder: bool = True


class FileChooser(Dialog):
    """Picks a file with one of the `endings`. With `folder_action`, that button picks the folder on show."""

    last_folder: Path | None = None

    def __init__(
        self,
        parent: Panel,
        title: str,
        done: Callable[[Path], object],
        *,
        endings: Collection[str] = (),
        folder_action: str = "",
    ) -> None:
        super().__init__(parent, title, body_mm=8 * (ROW_MM + ROW_GAP))
        self._done, self._endings = done, endings
        self._listing: Listing[Entry] | None = None
        actions: dict[str, Callable[[], object]] = {"Drives": partial(self._open, None), "Folder above": self._go_up}
        self.offer(actions | ({folder_action: self._pick_folder} if folder_action else {}), primary=bool(folder_action))
        last = FileChooser.last_folder
        self._open(last if last and last.is_dir() else None)

    def _open(self, folder: Path | None) -> None:
        try:
            entries = self._entries(folder) if folder else places()
        except OSError as error:
            self.complain(f"{folder}: {error.strerror}. Choose another.")
            return
        self.folder, self._troubled = folder, False
        self.note = (
            str(folder) if folder else "A USB stick is listed here once it is plugged in; tap Drives to look again."
        )
        if folder and self._endings and not entries:
            self.note += f"\nThere is no {' or '.join(self._endings)} file here."
        if self._listing:
            self._listing.discard()
        self._listing = Listing(self, self.body, [("", 1)], entries, _cells, self._pick)
        self._listing.show()
        self.update()

    def _entries(self, folder: Path) -> list[Entry]:
        with os.scandir(folder) as found:
            entries = [Entry(each.name, Path(each), each.is_dir()) for each in found if each.name[0] not in ".~$"]
        wanted = (each for each in entries if each.is_folder or each.path.suffix.lower() in self._endings)
        return sorted(wanted, key=lambda each: (each.is_folder, each.name.casefold()))

    def _go_up(self) -> None:
        self._open(self.folder.parent if self.folder and self.folder.parent != self.folder else None)

    def _pick(self, entry: Entry) -> None:
        (self._open if entry.is_folder else self._answer)(entry.path)

    def _pick_folder(self) -> None:
        if self.folder:
            self._answer(self.folder)
        else:
            self.complain("Open a drive or a folder first.")

    def _answer(self, path: Path) -> None:
        FileChooser.last_folder = self.folder
        self.finish(partial(self._done, path))


def places() -> list[Entry]:
    drives = [
        Entry(f"{volume.name() or 'Drive'} ({volume.rootPath()})", Path(volume.rootPath()))
        for volume in QStorageInfo.mountedVolumes()
        if volume.isReady() and REMOVABLE.fullmatch(volume.rootPath())
    ]
    own = {
        "Documents": platformdirs.user_documents_path(),
        "Downloads": platformdirs.user_downloads_path(),
        "Desktop": platformdirs.user_desktop_path(),
        "Home": Path.home(),
    }
    return drives + [Entry(name, path) for name, path in own.items() if path.is_dir()]


def unused_name(folder: Path, name: str) -> Path:
    """In that folder, with no character that a drive may refuse, and never over another file."""
    path = folder / "".join("_" if letter in '<>:"/\\|?*' else letter for letter in name)
    names = (path.with_stem(f"{path.stem} ({number})") if number > 1 else path for number in count(1))
    return next(each for each in names if not each.exists())


def _cells(entry: Entry) -> list[Cell]:
    return [Cell(entry.name, theme.INK if entry.is_folder else theme.ACCENT, "folder" if entry.is_folder else "file")]
