"""The one core that the window, the headless runs and the tests all drive."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from app.events import MOVES, Event, Help, Kind, Mode
from app.records.build_record import Interrupted
from app.records.builds import BuildLog
from app.records.people import Visit, guest
from app.records.sign_offs import latest_sign_offs
from app.training.build import Build, Phase
from app.training.coach import Coach
from app.training.guidance import Button, Guidance
from app.training.guide import guide
from app.training.journal import Journal
from app.training.learner import Learner
from app.training.mastery import Standing
from app.training.qualification import Qualification
from app.training.tutor import Tutor
from assets.words import language, use_language
from config.preferences import Preferences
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
        tutor: Tutor,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.product = product
        self.visit, self.tutor = guest(), tutor
        use_language(self.visit.preferences.language)
        self._log, self._learner, self._coach = log, learner, Coach(learner)
        self._detector, self.voice, self._clock = detector, voice, clock
        # If set, builds that start are theirs instead of the visitor's.
        self.stand_in: Visit | None = None
        self._journal: Journal | None = None
        self._reviewing: str | None = None
        self._last_reading: Reading | None = None
        self._kit = log.kit()
        self._take_over(Build(product, *self._kit))
        self.build.unseen = set(product.slots)
        self.guidance = self._guide()

    @property
    def order(self) -> str | None:
        """The id of the plant's order for the build in hand, or else for the next."""
        if self._journal:
            return self._journal.record.order
        return self._log.ordered.id if self._log.ordered else None

    @property
    def events(self) -> Sequence[Event]:
        """All that is stored of the build that is running or has just finished."""
        return self._journal.events if self._journal else ()

    @property
    def standing(self) -> Standing:
        """Of the person at the table, with a build that has just finished counted in."""
        standing, journal = self.tutor.standing, self._own_journal
        return standing.after(journal.practice()) if journal and self.build.phase is Phase.FINISHED else standing

    @property
    def qualification(self) -> Qualification:
        return self.tutor.qualification(self.standing, self.product)

    def moment_of(self, time_s: float) -> tuple[str, float] | None:
        """The running build's id, and that time by the clock of its events."""
        if not (self._journal and self.build.phase is Phase.RUNNING) or time_s < self._journal.began_s:
            return None
        return self._journal.record.id, time_s - self._journal.began_s

    def choose_mode(self, mode: Mode) -> None:
        """For the next build."""
        with self._change():
            self.tutor.chosen = mode

    def leave_out(self, away_s: float) -> None:
        """Time spent on another page is neither hesitation nor part of the build."""
        if self._journal:
            self._journal.leave_out(away_s)

    def prefer(self, preferences: Preferences) -> None:
        with self._change():
            self.visit = replace(self.visit, preferences=preferences)
            use_language(preferences.language)
            if self._journal:
                self._journal.timed = preferences.timing

    def sign_in(self, visit: Visit) -> None:
        """A build that someone left unfinished is given up, and its parts will have to come out."""
        with self._change():
            self._close_build()
            if left := self._log.interrupted():
                self._load(left)
                self._close_build()
            self._meet(visit)
        self._say()

    def sign_out(self, nobody: Visit | None = None) -> None:
        """A running build stays in the records as it is, to be resumed."""
        if self.build.phase is Phase.RUNNING:
            self._journal = None
        with self._change():
            self._close_build()
            self._meet(nobody or guest())
        if self.voice:
            self.voice.hush()

    def resume(self, interrupted: Interrupted) -> None:
        with self._change():
            self._load(interrupted)
            self.build.apply(Event(Kind.RESUMED))
        self.poll()
        self._say()

    def meet_again(self) -> None:
        """Between builds, when the person's records or the product have changed."""
        chosen = self.tutor.chosen
        with self._change():
            self._meet(self.visit)
            self.tutor.chosen = chosen

    def use_detector(self, detector: Detector | None) -> None:
        self._detector = detector
        self._take_over(self.build, self._journal)

    def use_learner(self, learner: Learner) -> None:
        self._learner, self._coach = learner, Coach(learner)

    def clear(self, contents: Mapping[str, str] | None = None, side: Side = Side.BACK) -> None:
        """Give up any build, and take the workpiece to hold this, by default nothing."""
        with self._change():
            self._close_build()
            self._take_over(Build(self.product, contents, side))

    def poll(self) -> None:
        """Take the detector's latest reading. Cheap when nothing has changed."""
        reading = self._read()
        if (
            self._journal
            and not self._reviewing
            and self.tutor.has_stalled(self.build, self._clock() - self._journal.written_s)
        ):
            self._stall(reading)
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
        actions: dict[Button, Callable[[], None]] = {
            Button.START: partial(self._start, self.stand_in),
            Button.HELP: partial(self.tutor.relieve, self.build, Kind.HELP_ASKED),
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

    def _stall(self, reading: Reading | None) -> None:
        """Unless something has just been done, or the wait is the camera's fault."""
        if (reading == self._last_reading and reading) or not self._detector:
            with self._change():
                self.tutor.relieve(self.build, Kind.STALLED)

    def _start(self, builder: Visit | None) -> None:
        self._close_build()
        self.build.start()
        if self.build.phase is Phase.RUNNING:
            record = self._log.new_record(
                self.product, builder or self.visit, self.tutor.now(), self.tutor.tests_needed(self.product)
            )
            self._journal = Journal(self._log, record, self._clock, timed=self.visit.preferences.timing)
            self.tutor.begin(self.build, Mode.GUIDED if builder else None)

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
        elif self.guidance.silent and self.build.mode.is_unaided and not self.build.watched:
            while step := self.build.to_remove or next(iter(self.build.open_steps), None):
                self.build.confirm(step)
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
        step, help = build.to_remove or build.suggested, self.tutor.help_now(build)
        if build.phase is Phase.RUNNING and step and Help.CONCISE <= help != build.shown.get(step):
            build.apply(Event(Kind.SHOWN, step, detail=help.name))
        self._store(news + build.take_news())
        if build.phase is not Phase.RUNNING and (kit := (dict(build.contents), build.side)) != self._kit:
            self._log.remember_kit(*kit)
            self._kit = kit
        guidance = self._guide()
        if guidance != self.guidance or guidance.product is not self.guidance.product:
            before, self.guidance = self.guidance, guidance
            if (guidance.sentence, guidance.key_point) != (before.sentence, before.key_point):
                self._say()

    def _guide(self) -> Guidance:
        build, begun = self.build, self.build.phase in (Phase.RUNNING, Phase.FINISHED)
        mode = build.mode if begun else self.tutor.mode_for(self.product)
        return guide(build, self.events, help=self.tutor.help_now(build), mode=mode, reviewing=self._reviewing)

    def _store(self, news: Sequence[Event]) -> None:
        if not (self._journal and news):
            return
        try:
            self._journal.write(news)
        except BaseException:
            # What was not stored did not happen; the next reading will find it again.
            self._take_over(Build.rebuilt(self.build.product, self.events), self._journal if self.events else None)
            raise
        if self._own_journal and any(event.kind is Kind.FINISHED for event in news):
            held_before = self.tutor.qualification(self.tutor.standing, self.product).holds
            if self.qualification.holds and not held_before:
                self._log.announce_qualified(self._journal.record)

    def _load(self, interrupted: Interrupted) -> None:
        journal = Journal(
            self._log, interrupted.record, self._clock, interrupted.events, timed=interrupted.visit.preferences.timing
        )
        self._take_over(Build.rebuilt(interrupted.product, interrupted.events), journal)
        self._meet(interrupted.visit)

    def _meet(self, visit: Visit) -> None:
        self.visit = visit
        use_language(visit.preferences.language)
        theirs = visit.person_id, self.build.product.id
        sign_offs = latest_sign_offs(self._log.database, visit.person_id)
        self.tutor.meet(
            Standing.of(self._log.practices(*theirs)).for_product(self.build.product), sign_offs.get(theirs)
        )

    @property
    def _own_journal(self) -> Journal | None:
        """A simulated trainee's build says nothing about the person who watched it."""
        return self._journal if self._journal and self._journal.record.person_id == self.visit.person_id else None

    def _close_build(self) -> None:
        """End the build, learn from it, and wait for the next with the kit as it lies."""
        build = self.build
        if self._journal:
            if build.phase is Phase.RUNNING:
                self._store([Event(Kind.ABANDONED)])
            self._learner.learn(self._journal.outcome())
        if journal := self._own_journal:
            self.tutor.note(journal.practice())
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
        guidance = self.guidance
        quiet = self.visit.preferences.output == "pictures" or (
            guidance.silent and not guidance.mode.is_unaided and not guidance.asking
        )
        if self.voice and quiet:
            self.voice.hush()
        elif self.voice:
            self.voice.say(f"{guidance.sentence} {guidance.key_point}".strip(), language())
