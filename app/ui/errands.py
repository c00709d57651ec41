"""Slow calls, made off the UI thread, one after another."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from config.errors import UserError

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Errands(QObject):
    """Results reach the UI thread only while this object's parent lives."""

    _done = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._thread = ThreadPoolExecutor(1, "errand")
        self._done.connect(self._deliver)
        self.destroyed.connect(partial(_dismiss, self._thread))

    def run(
        self, work: Callable[[], Result], then: Callable[[Result], object], failed: Callable[[str], object]
    ) -> None:
        def attempt() -> None:
            try:
                outcome = partial(then, work())
            except UserError as error:
                outcome = partial(failed, str(error))
            except Exception as error:
                log.exception("An errand failed.")
                outcome = partial(failed, f"Something unexpected went wrong ({error!r:.100}).")
            if isValid(self):
                self._done.emit(outcome)

        self.busy = True
        self._thread.submit(attempt)

    def _deliver(self, outcome: Callable[[], object]) -> None:
        self.busy = False
        outcome()


def _dismiss(thread: ThreadPoolExecutor, *_: object) -> None:
    thread.shutdown(wait=False, cancel_futures=True)
