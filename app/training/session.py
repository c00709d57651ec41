"""The one core that the window, the headless runs and the tests all drive."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from app.events import MOVES, Event, Kind
from app.records.builds import BuildLog, Interrupted
from app.records.people import Visit, guest
from app.training.build import Build, Phase
from app.training.coach import Coach, guide
from app.training.guidance import Button, Guidance
from app.training.journal import Journal
from app.training.learner import Learner
from config.product import Product, Side
from hardware.detector import Detector, Reading
from hardware.voice import Voice


@dataclass(frozen=True)
class Command:
    """A button, and the guidance that was showing when it went down. If that has gone, so has the command."""

    button: Button
    meant_for: Guidance | None = None


class Session:
    """Takes readings and commands, stores what follows from them, and only then changes the guidance."""

    def __init__(
        self,
        product: Product,
        log: BuildLog,
        learner: Learner,
        *,
        detector: Detector | None,
        voice: Voice | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.product = product
        self.visit = guest()
        self._log, self._learner, self._coach = log, learner, Coach(learner)
        self._detector, self._voice, self._clock = detector, voice, clock
        self._journal: Journal | None = None
        self._reviewing: str | None = None
        self._last_reading: Reading | None = None
        self._kit = log.kit()
        self._take_over(Build(product, *self._kit))
        self.build.unseen = set(product.slots)
        self.guidance = guide(self.build, (), reviewing=None)

    @property
    def events(self) -> Sequence[Event]:
        """All that is stored of the build that is running or has just finished."""
        return self._journal.events if self._journal else ()

    def sign_in(self, visit: Visit) -> None:
        """A build that someone left unfinished is given up, and its parts will have to come out."""
        with self._change():
            self._close_build()
            if left := self._log.interrupted():
                self._load(left)
                self._close_build()
            self.visit = visit
        self._say()

    def sign_out(self) -> None:
        """A running build stays in the records as it is, to be resumed."""
        if self.build.phase is Phase.RUNNING:
            self._journal = None
        with self._change():
            self._close_build()
        if self._voice:
            self._voice.hush()

    def resume(self, interrupted: Interrupted) -> None:
        with self._change():
            self._load(interrupted)
            self.build.apply(Event(Kind.RESUMED))
        self.poll()
        self._say()

    def use_detector(self, detector: Detector | None) -> None:
        self._detector = detector
        self._take_over(self.build, self._journal)

    def clear(self, contents: Mapping[str, str] | None = None, side: Side = Side.BACK) -> None:
        """Give up any build, and take the workpiece to hold this, by default nothing."""
        with self._change():
            self._close_build()
            self._take_over(Build(self.product, contents, side))

    def poll(self) -> None:
        """Take the detector's latest reading. Cheap when nothing has changed."""
        reading = self._read()
        if reading == self._last_reading and (reading is not None) == self.build.watched:
            return
        with self._change():
            if self.build.phase is Phase.FINISHED and reading and self.build.changes(reading):
                self._close_build()
            else:
                self.build.observe(reading)
        self._last_reading = reading

    def command(self, command: Command) -> None:
        stale = command.meant_for is not None and command.meant_for is not self.guidance
        if stale or command.button not in self.guidance.buttons:
            return
        actions = {
            Button.START: self._start,
            Button.REPEAT: self._repeat,
            Button.PREVIOUS: self._previous,
            Button.NEXT: self._next,
            Button.YES: self._yes,
            Button.NO: self._no,
        }
        with self._change():
            actions[command.button]()
        self._last_reading = None
        if command.button is Button.REPEAT:
            self._say()

    def confirm(self, step: str) -> bool:
        """Confirm an open step that places nothing, whichever is suggested. False if it is not open."""
        if step not in self.build.open_steps or step in self.build.product.slots:
            return False
        with self._change():
            self.build.confirm(step)
        return True

    def _start(self) -> None:
        self._close_build()
        self.build.start()
        if self.build.phase is Phase.RUNNING:
            self._journal = Journal(self._log, self._log.new_record(self.product, self.visit), self._clock)

    def _repeat(self) -> None:
        if self.build.phase is Phase.RUNNING:
            self.build.apply(Event(Kind.REPEATED, self.guidance.shown.step))

    def _previous(self) -> None:
        done = self.build.done
        if self.build.can_take_back:
            self.build.take_back()
        else:
            self._reviewing = done[max(0, done.index(self._reviewing) - 1) if self._reviewing else -1]
            self.build.apply(Event(Kind.REVIEWED, self._reviewing))

    def _next(self) -> None:
        if self._reviewing:
            self._reviewing = None
        elif self.guidance.next_confirms and self.guidance.move.step:
            self.build.confirm(self.guidance.move.step)
        else:
            self._coach.offer_another(self.build, self.visit)

    def _no(self) -> None:
        self.build.deny(self.guidance.move.step or "")

    def _yes(self) -> None:
        step = self.guidance.move.step or ""
        (self.build.confirm if step in self.build.doubts | self.build.denied else self.build.dispute)(step)

    @contextmanager
    def _change(self) -> Iterator[None]:
        """Around anything that changes the build: follow it up, store it, then show it."""
        yield
        build = self.build
        news = build.take_news()
        if any(event.kind in (*MOVES, Kind.TURNED) for event in news):
            self._reviewing = None
        self._coach.follow(build, self.visit, news)
        self._store(news + build.take_news())
        if build.phase is not Phase.RUNNING and (kit := (dict(build.contents), build.side)) != self._kit:
            self._log.remember_kit(*kit)
            self._kit = kit
        guidance = guide(build, self.events, reviewing=self._reviewing)
        if guidance != self.guidance or guidance.product is not self.guidance.product:
            before, self.guidance = self.guidance, guidance
            if guidance.sentence != before.sentence:
                self._say()

    def _store(self, news: Sequence[Event]) -> None:
        if not (self._journal and news):
            return
        try:
            self._journal.write(news)
        except BaseException:
            # What was not stored did not happen; the next reading will find it again.
            self._take_over(Build.rebuilt(self.build.product, self.events), self._journal if self.events else None)
            raise

    def _load(self, interrupted: Interrupted) -> None:
        journal = Journal(self._log, interrupted.record, self._clock, interrupted.events)
        self._take_over(Build.rebuilt(interrupted.product, interrupted.events), journal)
        self.visit = interrupted.visit

    def _close_build(self) -> None:
        """End the build, learn from it, and wait for the next with the kit as it lies."""
        build = self.build
        if self._journal:
            if build.phase is Phase.RUNNING:
                self._store([Event(Kind.ABANDONED)])
            self._learner.learn(self._journal.outcome())
        self._take_over(Build(self.product, build.contents, build.side))
        self.build.unseen = build.unseen
        self.build.observe(self._read())

    def _take_over(self, build: Build, journal: Journal | None = None) -> None:
        self.build, self._journal = build, journal
        self._last_reading = self._reviewing = None
        if self._detector:
            self._detector.watch(build.product)

    def _read(self) -> Reading | None:
        return self._detector.read() if self._detector else None

    def _say(self) -> None:
        if self._voice:
            self._voice.say(self.guidance.sentence)
