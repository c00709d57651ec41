"""A supervisor's questions about the builds, answered from the ledger."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Executable, Select, Table, func, select

from app.events import Event
from app.records.database import Database
from app.records.people import Group
from app.records.schema import builds, people, results, standings, troubles
from app.records.stored import TRAIT_COLUMNS, definition_of, events_of, traits_of
from app.supervision.ledger import Gist
from config.product import Product
from predictors.contract import Run

CURVE_BUILDS, FEWEST_FOR_A_TIME, MOST_ORDERS = 30, 5, 50


@dataclass(frozen=True)
class Scope:
    """Which builds a question is about. Guests and imported builds are in no group."""

    product: str
    since: float | None = None
    until: float | None = None
    group: Group | None = None
    person_id: str | None = None

    def of(self, table: Table) -> list[ColumnElement[bool]]:
        during = [table.c.time >= self.since] if self.since else []
        during += [table.c.time < self.until] if self.until else []
        return [*self.whose(table), *during]

    def whose(self, table: Table) -> list[ColumnElement[bool]]:
        conditions = [table.c.product == self.product]
        if self.person_id:
            conditions.append(table.c.person_id == self.person_id)
        elif self.group:
            # Joining nothing on keeps SQLite to one scan, instead of a search for each of thousands of people.
            conditions.append(table.c.person_id.concat("").in_(select(people.c.id).where(people.c.group == self.group)))
        return conditions


class StepTrouble(NamedTuple):
    step: str
    mistakes: int
    helped: int


class Confusion(NamedTuple):
    """If the part was the wanted one, it went in too early."""

    step: str
    wanted: str
    part: str
    times: int


class Troubles(NamedTuple):
    """`builds` are those that were checked. Both lists have the worst first."""

    builds: int
    steps: list[StepTrouble]
    confusions: list[Confusion]


class Learning(NamedTuple):
    """By the number of the build, from each person's first: median seconds, mean mistakes and mean mastery."""

    people: dict[int, int]
    duration_s: dict[int, float]
    mistakes: dict[int, float]
    mastery: dict[int, float]
    qualified: int
    builds_to_pass: float | None


class Order(NamedTuple):
    """There is no median for fewer than five timed builds."""

    steps: tuple[str, ...]
    builds: int
    median_s: float | None


class Orders(NamedTuple):
    """`common` are the most used, and the fastest is always among them."""

    builds: int
    different: int
    common: list[Order]
    fastest: Order | None


class Entry(NamedTuple):
    build_id: str
    time: float
    name: str | None
    status: str
    mode: str | None
    duration_s: float | None
    mistakes: int | None


class Insight:
    """The ledger must have caught up."""

    def __init__(self, database: Database, scope: Scope) -> None:
        self._engine, self._scope = database.engine, scope

    def count(self) -> int:
        return int(self._rows(self._results(func.count()))[0][0])

    def builds_by_day(self, today: date, days: int) -> dict[date, int]:
        dates = [today + timedelta(ahead) for ahead in range(1 - days, 2)]
        edges = [midnight(each) for each in dates]
        times = self._columns(
            select(results.c.time).where(*replace(self._scope, since=edges[0], until=edges[-1]).of(results))
        )[0]
        return dict(zip(dates, np.histogram(times, edges)[0].tolist(), strict=False))

    def troubles(self) -> Troubles:
        kind = troubles.c.step, troubles.c.mistake, troubles.c.part, troubles.c.wanted
        counts, confusions = Counter[tuple[str, bool]](), []
        for step, mistake, part, wanted, times in self._rows(
            select(*kind, func.count()).where(*self._scope.of(troubles)).group_by(*kind)
        ):
            counts[step, mistake] += times
            if part and wanted:
                confusions.append(Confusion(step, wanted, part, times))
        steps = [
            StepTrouble(step, counts[step, True], counts[step, False])
            for step in dict.fromkeys(step for step, _ in counts)
        ]
        steps.sort(key=lambda each: (-each.mistakes, -each.helped))
        return Troubles(
            self._rows(self._results(func.count(results.c.mistakes)))[0][0],
            steps,
            sorted(confusions, key=lambda each: -each.times),
        )

    def learning(self) -> Learning:
        early, number = results.c.number <= CURVE_BUILDS, results.c.number
        means = self._rows(
            self._results(number, func.count(), func.avg(results.c.mistakes), func.avg(results.c.mastery))
            .where(early)
            .group_by(number)
        )
        numbers, _, medians = _medians(
            *self._columns(self._results(number, results.c.duration_s).where(early, results.c.duration_s.is_not(None)))
        )
        gists = (
            Gist.read(gist) for (gist,) in self._rows(select(standings.c.gist).where(*self._scope.whose(standings)))
        )
        needed = [
            gist.builds_to_pass
            for gist in gists
            if gist.passed and gist.builds_to_pass and gist.passed.time >= (self._scope.since or 0)
        ]
        return Learning(
            people={row[0]: row[1] for row in means},
            duration_s=dict(zip(numbers.astype(int).tolist(), medians.tolist(), strict=True)),
            mistakes={row[0]: row[2] for row in means if row[2] is not None},
            mastery={row[0]: row[3] for row in means if row[3] is not None},
            qualified=len(needed),
            builds_to_pass=float(np.median(needed)) if needed else None,
        )

    def orders(self) -> Orders:
        query = self._results(results.c.route, func.coalesce(results.c.duration_s, 0), results.c.time)
        routes, durations, times = self._columns(query.where(results.c.route.is_not(None)))
        timed = zip(*(each.tolist() for each in _medians(routes[durations > 0], durations[durations > 0])), strict=True)
        medians = {route: median for route, count, median in timed if count >= FEWEST_FOR_A_TIME}
        distinct, first, counts = np.unique(routes, return_index=True, return_counts=True)
        shown = np.lexsort((first, -counts))[:MOST_ORDERS].tolist()
        fastest = int(np.searchsorted(distinct, min(medians, key=medians.__getitem__))) if medians else None
        orders = {
            at: Order(
                self._steps(int(distinct[at]), float(times[first[at]])), int(counts[at]), medians.get(distinct[at])
            )
            for at in [*shown, *([] if fastest is None else [fastest])]
        }
        return Orders(len(routes), len(distinct), list(orders.values()), None if fastest is None else orders[fastest])

    def entries(self, first: int, count: int) -> list[Entry]:
        """The latest first."""
        columns = results.c.status, results.c.mode, results.c.duration_s, results.c.mistakes
        name = select(people.c.name).where(people.c.id == results.c.person_id).scalar_subquery()
        query = self._results(results.c.build_id, results.c.time, name, *columns)
        return list(
            map(
                Entry._make,
                self._rows(query.order_by(results.c.time.desc(), results.c.build_id.desc()).offset(first).limit(count)),
            )
        )

    def latest_runs(self, most: int) -> list[Run]:
        """Oldest first, for comparing predictors."""
        latest = (
            self._results(results.c.build_id)
            .where(results.c.route.is_not(None))
            .order_by(results.c.time.desc())
            .limit(most)
        )
        query = select(builds.c.steps, builds.c.person_id, *TRAIT_COLUMNS).where(builds.c.id.in_(latest))
        rows = self._rows(query.order_by(builds.c.sequence))
        return [
            Run(self._scope.product, tuple(steps), person_id, traits_of(*traits)) for steps, person_id, *traits in rows
        ]

    def replay(self, build_id: str) -> tuple[Product | None, list[Event]]:
        """The product as it was then, unless the build was imported, and all that happened."""
        with self._engine.connect() as connection:
            digest = connection.scalar(select(builds.c.definition).where(builds.c.id == build_id))
            return definition_of(connection, digest) if digest else None, events_of(connection, build_id)

    def _steps(self, route: int, time: float) -> tuple[str, ...]:
        one = select(results.c.build_id).where(
            results.c.product == self._scope.product, results.c.time == time, results.c.route == route
        )
        return tuple(self._rows(select(builds.c.steps).where(builds.c.id == one.limit(1).scalar_subquery()))[0][0])

    def _results(self, *columns: Any) -> Select[Any]:
        return select(*columns).select_from(results).where(*self._scope.of(results))

    def _rows(self, query: Executable) -> Sequence[Any]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def _columns(self, query: Select[Any]) -> NDArray[np.float64]:
        """Straight from the driver, as row objects would take longer than the query."""
        with self._engine.connect() as connection, connection.execute(query) as result:
            return (
                np.fromiter(chain.from_iterable(iter(result.cursor.fetchone, None)), np.float64)
                .reshape(-1, len(query.selected_columns))
                .T
            )


def midnight(day: date) -> float:
    return datetime.combine(day, datetime.min.time()).timestamp()


def _medians(keys: NDArray[np.float64], values: NDArray[np.float64]) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Each key, with the count and the median of its values."""
    order = np.lexsort((values, keys))
    distinct, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    return distinct, counts, (values[order][first + (counts - 1) // 2] + values[order][first + counts // 2]) / 2
