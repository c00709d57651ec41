"""When the table may move. It can crush, so everything in doubt stops it. No clock, thread or I/O."""

from dataclasses import dataclass
from enum import StrEnum

from hardware.lift.protocols import Way

LONGEST_S, HOLD_LAPSES_S, STALE_S, STALL_S = 5.0, 0.3, 0.6, 1.3
KNOWN_S, STOPS = 1.5, 4
FASTEST_MM_S, BACKWARDS_MM = 80, 4
# It goes on for this long after the last report that was acted on: reports lag, and the motors coast.
OVERRUN_S, USUAL_MM_S = 0.45, 38


class Why(StrEnum):
    UNKNOWN = "It does not report its height."
    JUMPED = "Its height jumped."
    TIME_UP = "It moves for 5 seconds at a time. Slide again."
    STALE = "It stopped reporting its height."
    WRONG_WAY = "It moved the wrong way. Check the cables."
    STALLED = "It did not move. Check that nothing is in its way."
    THERE = "It is there."


@dataclass
class _Run:
    way: Way
    target_mm: float
    began_s: float
    held_s: float
    best_mm: float
    progress_s: float


class Governor:
    """`why` is the reason for the last stop. After any stop, only a new `begin` moves it again."""

    def __init__(self, lowest_mm: float, highest_mm: float, resolution_mm: float) -> None:
        self._limits, self._resolution_mm = (lowest_mm, highest_mm), resolution_mm
        self.height_mm: float | None = None
        self.heard_s, self.why = -float("inf"), ""
        self._run: _Run | None = None
        self._doubted: list[float] = []
        self._stops_due = 0

    @property
    def moving(self) -> bool:
        return self._run is not None

    def knows_height(self, now_s: float) -> bool:
        return now_s - self.heard_s < KNOWN_S

    def hear(self, height_mm: float, now_s: float) -> None:
        """A jump that no table makes is believed only once it has been repeated."""
        reach_mm = FASTEST_MM_S * (now_s - self.heard_s) + 2 * self._resolution_mm + 20
        if self.height_mm is not None and abs(height_mm - self.height_mm) > reach_mm:
            self._doubted = [each for each in self._doubted if abs(each - height_mm) <= 20] + [height_mm]
            if len(self._doubted) < 3:
                return
            self.stop(Why.JUMPED)
        self.height_mm, self.heard_s, self._doubted = height_mm, now_s, []

    def begin(self, way: Way, now_s: float, target_mm: float | None = None) -> None:
        self.stop("")
        if self.height_mm is None or not self.knows_height(now_s):
            self.why = Why.UNKNOWN
            return
        lowest, highest = self._limits
        target_mm = min(
            highest, max(lowest, (highest if way is Way.UP else lowest) if target_mm is None else target_mm)
        )
        self._run, self.why, self._stops_due = _Run(way, target_mm, now_s, now_s, self.height_mm, now_s), "", 0

    def hold(self, now_s: float) -> None:
        """The finger is still there, and the program that says so is alive."""
        if self._run and now_s - self._run.held_s <= HOLD_LAPSES_S:
            self._run.held_s = now_s

    def stop(self, why: str) -> None:
        if self._run:
            self._run, self.why, self._stops_due = None, why, STOPS

    def command(self, now_s: float) -> Way | None:
        """What to send now, if anything."""
        if self._run and (why := self._objection(self._run, now_s)) is not None:
            self.stop(why)
        if self._run:
            return self._run.way
        self._stops_due -= 1
        return Way.STOP if self._stops_due >= 0 else None

    def _objection(self, run: _Run, now_s: float) -> str | None:
        assert self.height_mm is not None
        if (gain_mm := (self.height_mm - run.best_mm) * run.way) > 0:
            run.best_mm, run.progress_s = self.height_mm, now_s
        objections = {
            "": now_s - run.held_s > HOLD_LAPSES_S,
            Why.TIME_UP: now_s - run.began_s >= LONGEST_S,
            Why.STALE: now_s - max(self.heard_s, run.began_s) > STALE_S,
            Why.WRONG_WAY: gain_mm < -max(BACKWARDS_MM, self._resolution_mm - 1),
            Why.STALLED: now_s - run.progress_s > STALL_S,
            Why.THERE: (run.target_mm - self.height_mm) * run.way <= OVERRUN_S * USUAL_MM_S + self._resolution_mm / 2,
        }
        return next((why for why, holds in objections.items() if holds), None)
