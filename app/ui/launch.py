"""Opening the table on the right screen."""

import logging
import os
import signal
import sys
from contextlib import closing
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

from app.records.database import FILE_NAME, Database
from app.ui.screens import place_window
from app.ui.window import Window
from config.errors import UserError, in_words
from config.folders import Realm, chosen_realm, data_folder
from config.settings import read_settings

log = logging.getLogger(__name__)


def make_application() -> QCoreApplication:
    # The default of 5 ms lets a busy thread make the window miss frames.
    sys.setswitchinterval(0.0005)
    return QApplication.instance() or QApplication(sys.argv[:1])


def make_offscreen_application() -> None:
    """For drawing into files, with or without a display."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    make_application()


def open_table(data: Path | None, *, fullscreen: bool | None, office: bool = False) -> None:
    application = make_application()
    window = show_window(data, fullscreen=fullscreen, office=office)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, UserError | OSError):
            window.tell(in_words(error))
        else:
            log.error("Unexpected error", exc_info=error)
            window.notice.tell(f"Something unexpected went wrong ({error!r:.200}). The build so far is stored.")

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.close())
    application.exec()


def show_window(data: Path | None, *, fullscreen: bool | None = None, office: bool = False) -> Window:
    realm = _realm_of(data) if data else chosen_realm()
    folder = data or data_folder(realm or Realm.REAL)
    window = Window(data, realm or (Realm.REAL if office else None), office=office)
    place_window(window, read_settings(folder).screen, fullscreen=fullscreen)
    return window


def _realm_of(data: Path) -> Realm | None:
    if not (data / FILE_NAME).exists():
        return None
    with closing(Database(data)) as database:
        return database.realm
