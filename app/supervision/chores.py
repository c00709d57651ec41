"""What the table does by itself to keep its records safe and tidy."""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor

from app.records.backups import back_up_daily
from app.records.database import Database
from app.supervision.ledger import catch_up
from config.errors import UserError

FIRST_AFTER_S, EVERY_S = 60, 600

log = logging.getLogger(__name__)


class Chores:
    """`problem` says why the daily backup could not be made, if it could not."""

    def __init__(self, database: Database) -> None:
        self._database, self._thread = database, ThreadPoolExecutor(1, "chores")
        self._due_s, self._welcome, self._entering = time.monotonic() + FIRST_AFTER_S, False, Future[None]()
        self._entering.set_result(None)
        self.problem: str | None = None

    def tick(self, *, idle: bool) -> None:
        """Cheap. The ledger is written only while the table is `idle`, so that no trainee waits for it."""
        begins, self._welcome = idle and not self._welcome, idle
        if begins and self._entering.done():
            self._entering = self._thread.submit(catch_up, self._database, lambda: not self._welcome)
        if time.monotonic() > self._due_s:
            self._due_s = time.monotonic() + EVERY_S
            self._thread.submit(self._back_up)

    def close(self) -> None:
        self._welcome = False
        self._thread.shutdown(cancel_futures=True)

    def _back_up(self) -> None:
        try:
            back_up_daily(self._database, time.time())
            self.problem = None
        except (UserError, OSError) as error:
            self.problem = str(error)
            log.error("The daily backup failed: %s", error)
