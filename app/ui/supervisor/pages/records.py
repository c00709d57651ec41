"""Backups, exports, and the log of changes."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from app.records.backups import DAILY_KEPT, back_up, delete_backup, kept_backups, restore
from app.records.changes import Change, logged_changes
from app.records.export import export_rows
from app.records.recordings import COLUMNS
from app.records.sheets import write_sheet
from app.supervision.reports import moment
from app.ui.listing import Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Choice, Message
from app.ui.supervisor.files import FileChooser
from app.ui.supervisor.options import in_plain_words
from app.ui.supervisor.page import DeskPage, Tool
from config.folders import Realm

BACKUPS, CHANGES = areas.CONTENT.adjusted(0, 0, -624, 0), areas.CONTENT.adjusted(312, 0, 0, 0)
KINDS = {"daily": "Daily", "before-upgrade": "Before an upgrade", "before-restore": "Before a restore"}
FORMATS = {".xlsx": "Excel workbook (.xlsx)", ".csv": "CSV"}


class RecordsPage(DeskPage[tuple[dict[Path, float], list[Change]]]):
    title = "Records"

    def load(self) -> tuple[dict[Path, float], list[Change]]:
        database = self.station.database
        return {path: path.stat().st_mtime for path in kept_backups(database.folder)}, logged_changes(database)

    def present(self, data: tuple[dict[Path, float], list[Change]]) -> None:
        (backups, changes), desk = data, self.desk
        self.headline = (
            f"The table keeps its last {DAILY_KEPT} daily backups. They are on the same disk, "
            "so back up to a USB stick too."
        )

        def cells(path: Path) -> list[str]:
            return [
                next((name for kind, name in KINDS.items() if path.name.startswith(kind)), path.name),
                moment(backups[path], "seconds"),
            ]

        Listing(
            self,
            BACKUPS,
            [("Backups here" if backups else "No backup here yet", 1), ("", 1)],
            list(backups),
            cells,
            self._confirm,
        )
        Listing(
            self,
            CHANGES,
            [("Changes", 2.1), ("Person", 2.2), ("What", 5.5)],
            changes,
            lambda each: [moment(each.time), each.name or "", in_plain_words(each.what)],
        )
        left = [Tool("Real or demo", desk.door.switch_realm, "turn")] * desk.door.window.can_switch
        left += [Tool("Add a simulated class", desk.add_sample_class, "simulated")] * (
            self.station.realm is Realm.SIMULATED
        )
        actions = [
            Tool("Export builds", lambda: Choice(desk, "In which form?", FORMATS, self._export), "file"),
            Tool("Restore", lambda: FileChooser(desk, "Which backup?", self._confirm, endings=[".zip"]), "repeat"),
            Tool("Back up", self._back_up, "archive", primary=True),
        ]
        self.offer(left, actions)

    def _export(self, ending: str) -> None:
        self.desk.save(f"Builds{ending}", lambda path: write_sheet(path, COLUMNS, export_rows(self.station.database)))

    def _back_up(self) -> None:
        self.desk.save(time.strftime("Tablecoach backup %Y-%m-%d.zip"), partial(back_up, self.station.database))

    def _confirm(self, path: Path) -> None:
        job = partial(restore, path, self.station.database.folder)
        text = (
            f"Everything goes back to how it is in {path.name}: builds, sign-offs, products and settings. The privacy "
            "settings stay as they are now, and people who were erased on request stay erased.\n"
            "What is here now is kept, and is listed under the backups, so you can return to it."
        )
        done = "Restored", f"The table now uses {path.name}."
        actions: dict[str, Callable[[], object]] = {}
        if path in kept_backups(self.station.database.folder):
            actions["Delete it for good"] = partial(self._delete, path)
        actions["Restore it"] = partial(self.desk.door.while_closed, "Restoring…", job, lambda _: done)
        Message(self.desk, "Restore this backup?", text, actions)

    def _delete(self, path: Path) -> None:
        self.desk.attempt(
            "Deleting…", partial(delete_backup, self.station.database, path), lambda _: self.desk.refresh()
        )
