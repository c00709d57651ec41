"""A helper process for work that would otherwise hold up the window."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


class Workshop:
    """The process starts with the first job, starts again if it died, and never outlives its parent."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False
        self._context = multiprocessing.get_context("spawn")

    def run(self, job: Callable[[], Result]) -> Result:
        """Do the job there and wait for it. Raises CancelledError if the workshop is closed meanwhile."""
        try:
            with self._lock:
                if self._closed:
                    raise CancelledError
                if self._pool is None:
                    lifeline, self._lifeline = self._context.Pipe(duplex=False)
                    self._pool = ProcessPoolExecutor(1, self._context, _settle_in, (lifeline.poll,))
                pending = self._pool.submit(job)
            return pending.result()
        except BrokenExecutor:
            self._dismiss()
            if self._closed:
                raise CancelledError from None
            raise

    def close(self) -> None:
        self._closed = True
        self._dismiss()

    def _dismiss(self) -> None:
        with self._lock:
            if self._pool:
                self._lifeline.close()
                self._pool.shutdown(cancel_futures=True)
                self._pool = None


def _settle_in(wait_for_lifeline: Callable[[None], bool]) -> None:
    """Give way to the window, and end at once when the parent lets go of the lifeline or dies."""

    def watch() -> None:
        try:
            wait_for_lifeline(None)
        finally:
            os._exit(0)

    if hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=watch, daemon=True).start()
