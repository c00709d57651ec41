"""A helper process for work that would otherwise hold up the window."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")


class Workshop:
    """The process starts with the first job, starts again if it died, and never outlives its parent."""

    def __init__(self) -> None:
        self._lock, self._working = threading.Lock(), threading.Lock()
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False

    def run(self, job: Callable[[], Result]) -> Result:
        """Do the job there and wait for it. Raises CancelledError if the workshop is closed meanwhile."""
        with self._working:
            try:
                return self._submit(job).result()
            except BrokenExecutor:
                self._dismiss()
                if self._closed:
                    raise CancelledError from None
                raise

    def rest(self) -> None:
        """Give the process's memory back, unless it is at work."""
        if self._working.acquire(blocking=False):
            try:
                self._dismiss()
            finally:
                self._working.release()

    def close(self) -> None:
        self._closed = True
        self._dismiss()

    def _submit(self, job: Callable[[], Result]) -> Future[Result]:
        with self._lock:
            if self._closed:
                raise CancelledError
            if self._pool is None:
                context = multiprocessing.get_context("spawn")
                lifeline, self._lifeline = context.Pipe(duplex=False)
                self._pool = ProcessPoolExecutor(1, context, _settle_in, (lifeline.poll,))
                self._pid = self._pool.submit(os.getpid)
            return self._pool.submit(job)

    def _dismiss(self) -> None:
        with self._lock:
            if self._pool:
                if self._closed and self._working.locked() and self._pid.done() and not self._pid.exception():
                    # A library that holds the interpreter lock keeps it from noticing the lifeline.
                    with suppress(OSError):
                        os.kill(self._pid.result(), signal.SIGTERM)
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
