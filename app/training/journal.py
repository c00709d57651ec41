"""One build's place in the records, and its clock."""

from collections.abc import Callable, Sequence

from app.attempts import Practice
from app.events import MOVES, Event, RunningTotal, Status
from app.records.build_record import BuildRecord, Outcome
from app.records.builds import BuildLog


class Journal:
    """The clock carries on from the last of the `stored` events, so an interruption takes no time."""

    def __init__(
        self,
        log: BuildLog,
        record: BuildRecord,
        clock: Callable[[], float],
        stored: Sequence[Event] = (),
        *,
        timed: bool = True,
    ) -> None:
        self.events, self._total = list(stored), RunningTotal(stored)
        self._log, self.record, self._clock, self.timed = log, record, clock, timed
        self.written_s = clock()
        self.began_s = clock() - self._total.summary.duration_s

    def write(self, news: Sequence[Event]) -> None:
        """Stamp the events with the time and store them, all or none. A move starts where the last ended."""
        now_s = round(self._clock() - self.began_s, 2)
        since_s = next((event.end_s for event in reversed(self.events) if event.kind in MOVES), 0.0)
        stamped = [event._replace(start_s=since_s if event.kind in MOVES else None, end_s=now_s) for event in news]
        begins, news = not self.events, stamped if self.timed else news
        self._total.add(news)
        summary = self._total.summary
        # While a build is open, its practice is read only for the rules that it began under.
        judged = begins or summary.status is not Status.OPEN
        try:
            self._log.append(
                self.record, news, summary, self.record.practice([*self.events, *news], summary) if judged else None
            )
        except BaseException:
            self._total = RunningTotal(self.events)
            raise
        self.events += news
        self.written_s = self._clock()

    def leave_out(self, seconds: float) -> None:
        self.began_s += seconds
        self.written_s += seconds

    def practice(self) -> Practice:
        return self.record.practice(self.events, self._total.summary)

    def outcome(self) -> Outcome:
        return self.record.outcome(self._total.summary)
