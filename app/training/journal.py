"""One build's place in the records, and its clock."""

from collections.abc import Callable, Sequence

from app.attempts import Practice
from app.events import MOVES, Event, summarise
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
        self.events = list(stored)
        self._log, self.record, self._clock, self.timed = log, record, clock, timed
        self.written_s = clock()
        self.began_s = clock() - summarise(stored).duration_s

    def write(self, news: Sequence[Event]) -> None:
        """Stamp the events with the time and store them, all or none. A move starts where the last ended."""
        now_s = round(self._clock() - self.began_s, 2)
        since_s = next((event.end_s for event in reversed(self.events) if event.kind in MOVES), 0.0)
        stamped = [event._replace(start_s=since_s if event.kind in MOVES else None, end_s=now_s) for event in news]
        events = [*self.events, *(stamped if self.timed else news)]
        self._log.append(self.record, events, len(news))
        self.events, self.written_s = events, self._clock()

    def leave_out(self, seconds: float) -> None:
        self.began_s += seconds
        self.written_s += seconds

    def practice(self) -> Practice:
        return self.record.practice(self.events, summarise(self.events))

    def outcome(self) -> Outcome:
        return self.record.outcome(summarise(self.events))
