"""Keeping a service going: start it, watch over it, and start it again."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import grpc

from config.errors import UserError
from hardware.services.links import Link

# With no word for the first, what it last said no longer counts; for the second, it is killed. Opening may take longer.
STALE_S, HUNG_S, OPENING_S = 1.0, 3.0, 60.0
RESTART_S, SLOWEST_RESTART_S = 0.125, 8.0

log = logging.getLogger(__name__)


class Keeper:
    """`listen` reads the service's stream on the keeper's thread, and calls `heard` at each message."""

    def __init__(self, name: str, launch: Callable[[], Link], listen: Callable[[Link], None]) -> None:
        self._name, self._launch, self._listen = name, launch, listen
        self.link: Link | None = None
        self._lock, self._closed, self._restarting = threading.Lock(), threading.Event(), False
        self._threads = [
            threading.Thread(target=work, name=name, daemon=True) for work in (self._run, self._watch_over)
        ]
        self.starting, self.silent = (
            f"The {name} is starting.",
            f"The {name} has stopped answering. It is being started again.",
        )
        self.heard(self.starting, opening=True)

    @property
    def problem(self) -> str | None:
        if self._closed.is_set():
            return f"The {self._name} is switched off."
        time_s, problem, opening = self._last
        return self.silent if not opening and time.monotonic() - time_s > STALE_S else problem

    def heard(self, problem: str | None, *, opening: bool = False) -> None:
        self._last = time.monotonic(), problem, opening

    def start(self) -> None:
        """Or if it has been started, start it anew."""
        with self._lock:
            self.heard(self.starting, opening=True)
            if self.link:
                self._restarting = True
                self.link.kill()
        for thread in self._threads:
            if thread.ident is None:
                thread.start()

    def call(self, name: str, request: Any, timeout_s: float) -> Any:
        """Blocks. Raises UserError."""
        try:
            if link := self.link:
                return link.call(name, request, timeout_s)
        except grpc.RpcError as error:
            if isinstance(error, grpc.Call) and error.code() is grpc.StatusCode.FAILED_PRECONDITION:
                raise UserError(error.details()) from None
        raise UserError(f"{self.problem or self.silent} Try again in a moment.")

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            if self.link:
                self.link.kill()
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join()

    def _run(self) -> None:
        pause_s = RESTART_S
        while link := self._next_link():
            began = time.monotonic()
            with suppress(grpc.RpcError, OSError), link.connected():
                self._listen(link)
            if not (self._restarting or self._closed.is_set()):
                log.warning("The %s has stopped, and is started again.", self._name)
                self.heard(self.silent, opening=True)
                pause_s = (
                    RESTART_S if time.monotonic() - began > SLOWEST_RESTART_S else min(2 * pause_s, SLOWEST_RESTART_S)
                )
                self._closed.wait(pause_s)

    def _next_link(self) -> Link | None:
        with self._lock:
            if self._closed.is_set():
                return None
            self.link, self._restarting = self._launch(), False
            self.heard(self._last[1], opening=True)
            return self.link

    def _watch_over(self) -> None:
        while not self._closed.wait(0.25):
            time_s, _, opening = self._last
            if self.link and time.monotonic() - time_s > (OPENING_S if opening else HUNG_S):
                self.link.kill()
