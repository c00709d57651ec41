"""Opening the table on the right screen."""

import logging
import math
import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox
from wakepy import keep

from app.log import keep_log
from app.records.database import realm_of
from app.settings import read_settings
from app.ui.application import make_application
from app.ui.screens import follow_screens, place_window
from app.ui.window import Window
from config.errors import UserError, in_words
from config.folders import Realm, chosen_realm, data_folder
from config.settings import Screen

# After so many errors so quickly, only a new process can help. Every event is on the disk already.
MOST_ERRORS, ERRORS_WITHIN_S, GIVEN_UP = 20, 10, 70
FAILURE_MS = 20_000
SCREEN_GONE = "The table’s screen has gone. Check its cable: the table goes back to it by itself."

log = logging.getLogger(__name__)


def open_table(data: Path | None, *, fullscreen: bool | None, office: bool = False, last_exit: int = 0) -> None:
    """`last_exit` is the status of a table whose place this one takes."""
    application = make_application()
    file_only = keep_log()
    if last_exit:
        log.error("The table ended with status %d, and is started again.", last_exit)
    try:
        window = show_window(data, fullscreen=fullscreen, office=office)
    except Exception as error:
        file_only.error("The table could not open: %s", error, exc_info=not isinstance(error, UserError))
        raise
    sys.excepthook = _reporter(window, file_only)
    for number in (signal.SIGINT, signal.SIGTERM):
        # Through the event loop, which would run on for ever if the window closed before it began.
        signal.signal(number, lambda *_: QTimer.singleShot(0, window, window.close))
    with nullcontext() if office else keep.presenting(on_fail="pass"):
        application.exec()


def show_window(data: Path | None, *, fullscreen: bool | None = None, office: bool = False) -> Window:
    def place() -> None:
        was_true_to_size = window.true_px_per_mm
        place_window(
            window, window.station.settings.screen if window.station else _screen_of(data), fullscreen=fullscreen
        )
        if was_true_to_size and not window.true_px_per_mm:
            window.notice.tell(SCREEN_GONE)
        elif window.true_px_per_mm:
            window.notice.withdraw(SCREEN_GONE)

    realm = (realm_of(data) if data else chosen_realm()) or (Realm.REAL if office else None)
    window = Window(data, realm, office=office)
    place()
    follow_screens(window, place)
    return window


def _screen_of(data: Path | None) -> Screen:
    """Until it is known which realm is wanted, only the screen's settings are needed."""
    try:
        return read_settings(data or data_folder(Realm.REAL)).screen
    except UserError:
        return Screen()


def _reporter(window: Window, file_only: logging.Logger) -> Callable[..., None]:
    errors_s = deque([-math.inf] * MOST_ERRORS, MOST_ERRORS)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, UserError):
            file_only.error(error)
            window.tell(str(error))
            return
        log.error("Unexpected error", exc_info=error)
        errors_s.append(time.monotonic())
        if errors_s[-1] - errors_s[0] < ERRORS_WITHIN_S:
            os._exit(GIVEN_UP)
        if isinstance(error, OSError):
            window.tell(in_words(error))
        else:
            window.start_again(f"Something unexpected went wrong ({error!r:.200}). The build so far is stored.")

    return report


def show_failure(problem: str) -> None:
    """For a while, where nobody reads standard error."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Tablecoach", f"{problem}\n\nThe table tries again by itself.")
    box.setTextFormat(Qt.TextFormat.PlainText)
    QTimer.singleShot(FAILURE_MS, box, box.accept)
    box.exec()
