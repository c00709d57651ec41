"""What the table does by itself to keep its records safe and tidy."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from app.records.backups import back_up_daily
from app.records.erasing import scrub_if_due
from app.station import Station
from app.supervision.ledger import catch_up
from app.supervision.retention import erase_overdue
from config.errors import UserError, in_words

Result = TypeVar("Result")

FIRST_AFTER_S, EVERY_S = 60, 600

log = logging.getLogger(__name__)


class Chores:
    def __init__(self, station: Station) -> None:
        self._station, self._thread = station, ThreadPoolExecutor(1, "chores")
        self._due_s, self._idle = time.monotonic() + FIRST_AFTER_S, False
        self._erasing: Future[int | None] | None = None
        self._problems: dict[str, str] = {}

    @property
    def problem(self) -> str | None:
        return next(iter(self._problems.values()), None)

    @property
    def is_erasing(self) -> bool:
        """Nothing can be stored meanwhile."""
        return self._erasing is not None

    def tick(self, *, idle: bool) -> bool:
        """Cheap. The ledger is written only while the table is `idle`. True if people have just been erased."""
        database, begins, self._idle = self._station.database, idle and not self._idle, idle
        if begins:
            self._begin("Bringing the charts up to date", partial(catch_up, database, lambda: not self._idle))
        if time.monotonic() > self._due_s:
            self._due_s = time.monotonic() + EVERY_S
            self._begin("The daily backup", partial(back_up_daily, database, time.time()))
        if not (self._erasing and self._erasing.done()):
            return False
        erased, self._erasing = self._erasing.result(), None
        if erased:
            self._station.relearn()
        return bool(erased)

    def apply_retention(self) -> None:
        """For when nobody is at the table."""
        station = self._station

        def erase() -> int:
            scrub_if_due(station.database)
            return erase_overdue(station.database, station.settings, time.time())

        if (station.settings.privacy.keep_months or station.settings.plant.url) and not self._erasing:
            self._erasing = self._begin("Erasing old records", erase)

    def close(self) -> None:
        self._idle = False
        self._thread.shutdown(cancel_futures=True)

    def _begin(self, name: str, chore: Callable[[], Result]) -> Future[Result | None]:
        def attempt() -> Result | None:
            try:
                result = chore()
            except (UserError, OSError) as error:
                self._problems[name] = f"{name} failed: {in_words(error)}"
                log.error(self._problems[name])
                return None
            self._problems.pop(name, None)
            return result

        return self._thread.submit(attempt)
