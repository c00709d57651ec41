"""A helper process for work that would otherwise hold up the window."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import suppress
from multiprocessing import connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

Result = TypeVar("Result")


class Workshop:
    """The process starts with the first job, starts again if it died, and never outlives its parent.

    It is not a ProcessPoolExecutor, which waits for ever if its process ends half-way through an answer.
    """

    def __init__(self) -> None:
        self._lock, self._working = threading.Lock(), threading.Lock()
        self._process: BaseProcess | None = None
        self._closed = False

    def run(self, job: Callable[[], Result]) -> Result:
        """Do the job there and wait for it. Raises CancelledError if the workshop is closed meanwhile."""
        with self._working:
            started = self._start()
            try:
                if started:
                    self._await_greeting(started)
                self._pipe.send(job)
                result: Result
                result, error = self._pipe.recv()
            except (EOFError, OSError):
                self._dismiss()
                raise (CancelledError() if self._closed else BrokenExecutor("its process has ended")) from None
        if error:
            raise error
        return result

    def rest(self) -> None:
        """Give the process's memory back, unless it is at work."""
        if self._working.acquire(blocking=False):
            try:
                self._dismiss()
            finally:
                self._working.release()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._process:
                self._process.kill()
        with self._working:
            self._dismiss()

    def _start(self) -> BaseProcess | None:
        """Returns it if it is new."""
        with self._lock:
            if self._closed:
                raise CancelledError
            if self._process:
                return None
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=_work, args=[theirs], daemon=True)
                process.start()
            self._process = process
            return process

    def _await_greeting(self, process: BaseProcess) -> None:
        """On Windows, the pipe stays open for ever if the process ends before it has taken over its end."""
        if self._pipe not in connection.wait([self._pipe, process.sentinel]):
            raise EOFError
        self._pipe.recv()

    def _dismiss(self) -> None:
        with self._lock:
            if process := self._process:
                self._process = None
                process.kill()
                process.join()
                process.close()
                self._pipe.close()


def end_with_parent() -> None:
    """For a process that multiprocessing has started."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _work(pipe: Any) -> None:
    """Give way to the window, and end at once when the parent does."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), subprocess.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    with suppress(EOFError, OSError):
        pipe.send(None)
        while job := pipe.recv():
            try:
                answer: tuple[object, Exception | None] = job(), None
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = None, error
            pipe.send(answer)
