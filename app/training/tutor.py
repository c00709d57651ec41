"""How much help to give, and in which mode."""

from collections.abc import Callable

from app.attempts import Practice
from app.events import Event, Help, Kind, Mode
from app.records.sign_offs import SignOff
from app.training.build import Build, Phase
from app.training.mastery import CONCISE_FROM, HINT_FROM, NONE_FROM, Standing
from app.training.qualification import Qualification, State, qualification_of
from config.product import Product
from config.settings import Coaching

MOST_HELP = {Mode.LEARN: Help.DETAILED, Mode.PRACTISE: Help.HINT, Mode.ASSIST: Help.NONE}
# A power of the mastery that sets the help, and a factor of the wait before a hint.
PACES = {"sooner": 0.6, "usual": 1, "later": 1.7}


class Tutor:
    """Knows the person at the table. `chosen` is the mode that they picked, if they did."""

    def __init__(self, wall_clock: Callable[[], float], rules: Coaching) -> None:
        self.now, self.rules = wall_clock, rules
        self.chosen: Mode | None = None
        self.standing = Standing()
        self._sign_off: SignOff | None = None
        self._began = 0.0

    def meet(self, standing: Standing, sign_off: SignOff | None) -> None:
        self.standing, self._sign_off, self._began = standing, sign_off, self.now()
        if self.chosen is not Mode.GUIDED:
            self.chosen = None

    def qualification(self, standing: Standing, product: Product) -> Qualification:
        return qualification_of(
            standing.passed,
            standing.claimed,
            self._sign_off,
            revision=product.training_revision,
            rules=self.rules,
            now=self.now(),
        )

    def tests_needed(self, product: Product) -> int:
        """One is enough for someone who was qualified until the product changed."""
        return 1 if self.qualification(self.standing, product).state is State.OUTDATED else self.rules.clean_builds

    def note(self, practice: Practice) -> None:
        self.standing = self.standing.after(practice)

    def begin(self, build: Build, mode: Mode | None = None) -> None:
        """A choice of mode lasts for one build, so that nobody stays behind in it; free builds go on."""
        self._began = self.now()
        build.apply(Event(Kind.MODE, detail=mode or self.mode_for(build.product)))
        if self.chosen not in (Mode.GUIDED, Mode.FREE):
            self.chosen = None

    def mode_for(self, product: Product) -> Mode:
        return self.chosen or self.recommended(product)

    def recommended(self, product: Product) -> Mode:
        if self.rules.mode:
            return Mode(self.rules.mode)
        weakest = self.standing.weakest(product, self.now())
        if weakest < HINT_FROM:
            return Mode.LEARN
        if self.qualification(self.standing, product).holds:
            return Mode.ASSIST
        return Mode.PRACTISE if weakest < NONE_FROM else Mode.TEST

    def help_for(self, build: Build, step: str) -> Help:
        if build.phase is not Phase.RUNNING or build.mode is Mode.GUIDED:
            return Help.DETAILED
        if build.mode.is_unaided:
            return Help.NONE
        mastery = self.standing.mastery(step, self._began) ** PACES[self.rules.fading]
        earned = Help(sum(mastery < limit for limit in (CONCISE_FROM, HINT_FROM, NONE_FROM)))
        # A part that has to come out is always pointed to.
        floor = Help.CONCISE if step in build.contents else Help.NONE
        return max(min(earned, MOST_HELP[build.mode]), build.raised.get(step, Help.NONE), floor)

    def help_now(self, build: Build) -> Help:
        step = build.to_remove or build.suggested
        return self.help_for(build, step) if step else Help.DETAILED

    def has_stalled(self, build: Build, waited_s: float) -> bool:
        """Any open step may be the one in hand, so it waits for the slowest; with no help earned, twice as long."""
        if build.phase is not Phase.RUNNING or build.mode not in (Mode.LEARN, Mode.PRACTISE) or build.doubts:
            return False
        if waited_s < 3 or build.to_remove or (level := self.help_now(build)) is Help.DETAILED:
            return False
        patience_s = max(map(self.standing.patience_s, build.open_steps)) * PACES[self.rules.hints]
        return waited_s > patience_s * (2 if level is Help.NONE else 1)

    def relieve(self, build: Build, kind: Kind) -> None:
        """After a stall, one level more help; asked for, all of it, which ends a test."""
        if build.mode.is_unaided:
            build.apply(Event(Kind.MODE, detail=Mode.PRACTISE))
        step = build.to_remove or build.suggested
        level = Help.CONCISE if kind is Kind.STALLED and self.help_now(build) < Help.CONCISE else Help.DETAILED
        build.apply(Event(kind, step, detail=level.name))
