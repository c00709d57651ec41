"""Slow calls, made off the UI thread, one after another."""

import logging
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from config.errors import UserError, in_words

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Errands(QObject):
    """Results reach the UI thread only while this object's parent lives, and until it is closed."""

    _done = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._open, self._closed = 0, False
        self._thread = ThreadPoolExecutor(1, "errand")
        self._done.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.destroyed.connect(partial(_dismiss, self._thread))

    @property
    def busy(self) -> bool:
        return self._open > 0

    def run(
        self, work: Callable[[], Result], then: Callable[[Result], object], failed: Callable[[str], object]
    ) -> None:
        def attempt() -> None:
            try:
                outcome = partial(then, work())
            except (UserError, OSError) as error:
                outcome = partial(failed, in_words(error))
            except CancelledError:
                outcome = partial(failed, "It was cancelled.")
            except Exception as error:
                log.exception("An errand failed.")
                outcome = partial(failed, f"Something unexpected went wrong ({error!r:.100}).")
            if isValid(self):
                self._done.emit(outcome)

        self._open += 1
        self._thread.submit(attempt)

    def close(self) -> None:
        """Wait for the one that is under way, and drop the rest."""
        self._closed = True
        self._thread.shutdown(cancel_futures=True)

    def _deliver(self, outcome: Callable[[], object]) -> None:
        self._open -= 1
        if not self._closed:
            outcome()


def _dismiss(thread: ThreadPoolExecutor, *_: object) -> None:
    thread.shutdown(wait=False, cancel_futures=True)
