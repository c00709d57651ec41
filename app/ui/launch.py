"""Opening the table on the right screen."""

import logging
import signal
import sys
from contextlib import closing
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QApplication

from app.records.database import FILE_NAME, Database
from app.ui import layout
from app.ui.screens import TABLE_SIZED_MM, pick_screen
from app.ui.window import Window
from config import settings
from config.errors import UserError
from config.folders import Realm, chosen_realm, data_folder

log = logging.getLogger(__name__)


def make_application() -> QCoreApplication:
    # The default of 5 ms lets a busy thread make the window miss frames.
    sys.setswitchinterval(0.0005)
    return QApplication.instance() or QApplication(sys.argv[:1])


def open_table(data: Path | None, *, fullscreen: bool | None) -> None:
    application = make_application()
    window = show_window(data, fullscreen=fullscreen)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, UserError | OSError):
            window.notice.tell(str(error))
        else:
            log.error("Unexpected error", exc_info=error)
            window.notice.tell(f"Something unexpected went wrong ({error!r:.200}). The build so far is stored.")

    sys.excepthook = report
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.close())
    application.exec()


def show_window(data: Path | None, *, fullscreen: bool | None = None) -> Window:
    realm = _realm_of(data) if data else chosen_realm()
    folder = data or data_folder(realm or Realm.REAL)
    wishes = settings.read_settings(folder).screen
    try:
        screen, width_mm = pick_screen(wishes)
    except UserError as error:
        raise UserError(f"{settings.settings_path(folder)}: {error}") from None
    if fullscreen is None:
        fullscreen = width_mm >= TABLE_SIZED_MM if wishes.mode == "auto" else wishes.mode == "fullscreen"
    window = Window(data, realm)
    window.setScreen(screen)
    if width_mm >= TABLE_SIZED_MM:
        window.true_px_per_mm = screen.size().width() / width_mm
    room = screen.availableGeometry()
    area = layout.TABLE.size().scaled(room.size().toSizeF() * 0.92, Qt.AspectRatioMode.KeepAspectRatio).toSize()
    window.resize(area)
    window.move(room.center() - window.rect().center())
    if fullscreen:
        window.setGeometry(screen.geometry())
        window.showFullScreen()
    else:
        window.show()
    return window


def _realm_of(data: Path) -> Realm | None:
    if not (data / FILE_NAME).exists():
        return None
    with closing(Database(data)) as database:
        return database.realm
