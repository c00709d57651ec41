"""Syncing in the background, in a process of its own, so that neither a catch-up nor an outage reaches the window."""

import logging
import threading
import time
from concurrent.futures import CancelledError
from functools import cache, partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from app.records.build_record import Outcome
from app.records.builds import BuildLog
from app.records.database import Database
from app.workshop import Workshop
from config.errors import UserError, in_words
from config.folders import Realm
from config.settings import Plant

if TYPE_CHECKING:
    from app.plant.sync import Sync, TableState

EVERY_S, RETRY_S, ROUND_S, MOST_OUTCOMES = 1.0, 2.0, 2.0, 200

log = logging.getLogger(__name__)


class News(NamedTuple):
    """With no `outcomes`, so much has come that it is quicker to learn anew."""

    outcomes: list[Outcome] | None
    people: set[str]
    erased: set[str]
    products: set[str]
    in_step: bool
    tables: "list[TableState] | None"


class PlantLink:
    """Set `state` and `present` as they change. `tables` is kept up to date for a while after `watch`."""

    def __init__(self, data: Path, realm: Realm, plant: Plant) -> None:
        self._round = partial(_round, data, realm, plant)
        self.state = "Starting"
        self.present: str | None = None
        self.news: SimpleQueue[News] = SimpleQueue()
        self.tables: list[TableState] = []
        self.problem: str | None = None
        self.in_step, self._watched_s = False, -float("inf")
        self._workshop, self._closed = Workshop(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="plant", daemon=True)
        self._thread.start()

    def watch(self) -> None:
        self._watched_s = time.monotonic()

    def close(self) -> None:
        self._closed.set()
        self._workshop.close()
        self._thread.join()

    def _run(self) -> None:
        while not self._closed.wait(RETRY_S if self.problem else EVERY_S * self.in_step):
            watched = time.monotonic() - self._watched_s < 5
            try:
                news, problem = self._workshop.run(partial(self._round, self.state, self.present, watched))
            except CancelledError:
                return
            except Exception as error:
                log.exception("Syncing failed.")
                self.problem = f"Something unexpected went wrong ({error!r:.100})."
                continue
            self.news.put(news)
            self.problem, self.in_step = problem, news.in_step
            self.tables = news.tables or []


@cache
def _open(data: Path, realm: Realm, url: str) -> "tuple[Sync, BuildLog]":
    from app.plant.server import Server
    from app.plant.sync import Sync

    return Sync(database := Database(data), Server(url), realm), BuildLog(database, realm)


def _round(
    data: Path, realm: Realm, plant: Plant, state: str, present: str | None, watched: bool
) -> tuple[News, str | None]:
    """What had come before a failure is news too."""
    from app.plant.cargo import Round

    done, until_s, more, tables, problem = Round(data, present), time.monotonic() + ROUND_S, True, None, None
    outcomes: list[Outcome] | None = []
    try:
        sync, builds = _open(data, realm, plant.url or "")
        while more and time.monotonic() < until_s:
            more = sync.step(done)
        sync.report(plant.table_name, state)
        tables = sync.overview() if watched else None
        if not more:
            sync.note_in_step()
    except (UserError, OSError) as error:
        more, problem = True, in_words(error)
    if done.builds:
        outcomes = list(builds.outcomes(done.builds)) if len(done.builds) <= MOST_OUTCOMES else None
    return News(outcomes, done.people, done.erased, done.products, not more, tables), problem
