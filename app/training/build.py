"""The rules of one build, as a state machine with no clock, thread or I/O."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto

from app.events import MOVES, Event, Help, Kind, Label, Mode, Witness
from app.training.hands import Hands
from config.product import Product, Side
from hardware.detector import Reading, Sight


class Phase(Enum):
    CLEARING = auto()
    WAITING = auto()
    RUNNING = auto()
    FINISHED = auto()


class Build:
    """What the table believes about the workpiece.

    Its state changes only through `apply`, so the stored events rebuild it. Until it has started, no
    step counts and nothing is a mistake: what is left in the workpiece simply has to come out.
    """

    def __init__(self, product: Product, leftovers: Mapping[str, str] | None = None, side: Side = Side.BACK) -> None:
        self.product = product
        self.side = side
        self.contents = {
            slot: part for slot, part in (leftovers or {}).items() if slot in product.slots and part in product.parts
        }
        self.phase = Phase.CLEARING if self.contents else Phase.WAITING
        self.done: list[str] = []
        self.suggested: str | None = None
        self.watched = False
        self.mode = Mode.GUIDED
        self.raised: dict[str, Help] = {}
        self.shown: dict[str, Help] = {}
        self._sides_shown: set[Side] = set()
        self.unseen: set[str] = set()
        self.doubts: frozenset[str] = frozenset()
        self._blind: set[str] = set()
        self.hands = Hands(product)
        self.denied: set[str] = set()
        self._overruled: dict[str, str | None] = {}
        self._news: list[Event] = []
        self._confirmed: list[tuple[Event, Side, bool]] = []

    @classmethod
    def rebuilt(cls, product: Product, events: Iterable[Event]) -> "Build":
        build = cls(product)
        for event in events:
            build.apply(event)
        build.take_news()
        return build

    def take_news(self) -> list[Event]:
        """The events since this was last called."""
        news, self._news = self._news, []
        return news

    @property
    def state(self) -> int:
        right = {slot for slot, part in self.contents.items() if self.product.slots[slot] == part}
        return self.product.state(right.union(self.done))

    @property
    def open_steps(self) -> list[str]:
        return self.product.open_after(self.done)

    @property
    def to_remove(self) -> str | None:
        """The next slot to empty: one that nothing else still rests on, on the upper side if possible."""
        done = set(self.done)
        unwanted = [slot for slot in self.contents if slot not in done]
        covered = {earlier for slot in unwanted for earlier in self.product.prerequisites[slot]}
        free = [slot for slot in reversed(unwanted) if slot not in covered]
        return min(free, key=lambda slot: not self.is_up(slot), default=None)

    @property
    def can_take_back(self) -> bool:
        """A detector that has come back has the last word on what was confirmed without it."""
        return bool(self._confirmed) and self._confirmed[-1][2] >= self.watched

    def is_watched(self, step: str) -> bool:
        """Whether the detector will see it done. If not, Next confirms it."""
        return self.watched and step in self.product.slots and step not in self._blind

    def is_up(self, step: str) -> bool:
        return self.product.step[step].side is self.side

    def changes(self, reading: Reading) -> dict[str, str | None]:
        """The slots that clearly hold something other than what is believed."""
        fresh = _clearly_seen(reading).items() - self._overruled.items()
        return {slot: part for slot, part in fresh if part != self.contents.get(slot)}

    def start(self) -> None:
        """Begin, if the base is bare. What came before is no part of the build."""
        if self.contents:
            self.phase = Phase.CLEARING
            return
        self._news = []
        self.apply(Event(Kind.STARTED, side=self.side, witness=Witness.CAMERA if self.watched else Witness.HAND))

    def observe(self, reading: Reading | None) -> None:
        if (reading is not None) != self.watched:
            self.apply(Event(Kind.DETECTOR_BACK if reading else Kind.DETECTOR_LOST))
        if reading is None:
            self.doubts, self.denied, self.hands = frozenset(), set(), Hands(self.product)
            self._finish_if_complete()
            return
        if reading.side and reading.side is not self.side:
            self.apply(Event(Kind.TURNED, side=reading.side))
        unsighted = (slot for slot, sight in reading.slots.items() if sight is Sight.HIDDEN)
        self._blind = {slot for slot in unsighted if self.product.step[slot].by_hand}
        if changes := self.changes(reading):
            in_order = [slot for slot in self.product.legal_order if slot in changes]
            for slot in filter(self.contents.__contains__, reversed(in_order)):
                self._remove(slot, Witness.CAMERA, self.side)
            for slot in filter(changes.get, in_order):
                self._place(slot, changes[slot], Witness.CAMERA, self.side)
        self._finish_if_complete()
        self.unseen -= _clearly_seen(reading).keys()
        self.denied &= reading.doubts
        doubts, before = reading.doubts - self.denied, self.doubts
        self.doubts = doubts
        if self.phase is Phase.RUNNING:
            for slot in filter((doubts - before).__contains__, self.open_steps):
                self.apply(Event(Kind.ASKED, slot))
        if self.hands.update(reading.stock, self.contents) and self.phase is Phase.RUNNING:
            self.apply(Event(Kind.TAKEN, part=self.hands.holding))

    def deny(self, slot: str) -> None:
        """Take the trainee's word that a slot which the camera cannot read is not done. It is asked only once."""
        self.denied.add(slot)
        self.doubts -= {slot}
        self.apply(Event(Kind.DENIED, slot))

    def dispute(self, slot: str) -> None:
        """Take the trainee's word, against the camera's, that the part in a slot is the right one."""
        self.apply(Event(Kind.DISPUTED, slot, self.contents[slot]))
        self._remove(slot, Witness.HAND, self.side)
        self._place(slot, self.product.slots[slot], Witness.HAND, self.side)
        self._finish_if_complete()

    def confirm(self, step: str) -> None:
        """Take the trainee's word that a step is done, or its wrong part out, after turning over if need be."""
        definition = self.product.step[step]
        self.unseen.discard(step)
        if step in self.contents:
            self._remove(step, Witness.HAND, definition.side)
        else:
            self._place(step, definition.part, Witness.HAND, definition.side)
        self._finish_if_complete()

    def take_back(self) -> None:
        event, side_before, _ = self._confirmed[-1]
        opposite = Kind.REMOVED if event.kind is Kind.PLACED else Kind.PLACED
        self.apply(Event(opposite, event.step, event.part, self.side if self.watched else side_before, Witness.UNDO))

    def apply(self, event: Event) -> None:
        match event.kind:
            case Kind.STARTED:
                self.phase, self.watched = Phase.RUNNING, event.witness is Witness.CAMERA
                self._confirmed.clear()
            case Kind.PLACED | Kind.REMOVED:
                self._move(event)
            case Kind.DISPUTED if event.step:
                self._overruled[event.step] = event.part
            case Kind.DETECTOR_LOST | Kind.DETECTOR_BACK:
                self.watched = event.kind is Kind.DETECTOR_BACK
            case Kind.FINISHED:
                self.phase = Phase.FINISHED
        self._note_coaching(event)
        self.side = event.side or self.side
        self._sides_shown = {self.side} | (set() if event.kind in MOVES else self._sides_shown)
        self._news.append(event)

    def _note_coaching(self, event: Event) -> None:
        match event:
            case Event(kind=Kind.SUGGESTED):
                self.suggested = event.step
            case Event(kind=Kind.MODE, detail=str(mode)):
                self.mode = Mode(mode)
            case Event(kind=Kind.SHOWN, step=str(step), detail=str(level)):
                self.shown[step] = Help[level]
            case Event(kind=Kind.HELP_ASKED | Kind.STALLED, step=str(step), detail=str(level)):
                self.raised[step] = Help[level]
            case Event(kind=Kind.PLACED, step=str(step), label=Label.MISTAKE):
                self.raised[step] = Help.DETAILED

    def _move(self, event: Event) -> None:
        assert event.step is not None
        if event.kind is Kind.PLACED:
            if event.part:
                self.contents[event.step] = event.part
            if event.label is Label.CORRECT:
                self.done.append(event.step)
        else:
            self.contents.pop(event.step, None)
            if event.step in self.done:
                # Whatever came after it by rule has to come off, or be tightened or inspected again.
                after = self.product.prerequisites
                self.done = [step for step in self.done if event.step not in (step, *after[step])]
        if self.phase is Phase.FINISHED:
            self.phase = Phase.RUNNING
        elif self.phase is Phase.CLEARING or (self.phase is Phase.WAITING and event.witness is Witness.UNDO):
            self.phase = Phase.CLEARING if self.contents else Phase.WAITING
        match event.witness:
            case Witness.HAND:
                self._confirmed.append((event, self.side, self.watched or not event.part))
            case Witness.UNDO:
                self._confirmed.pop()
            case _:
                self._confirmed.clear()
        if event.witness is not Witness.HAND:
            self._overruled.pop(event.step, None)

    def _place(self, step: str, part: str | None, witness: Witness, side: Side) -> None:
        label = None
        # What is found in a slot at first sight was there before the build, and is neither a step nor a mistake.
        if self.phase is Phase.RUNNING and not (witness is Witness.CAMERA and step in self.unseen):
            right = part == self.product.step[step].part and step in self.open_steps
            label = Label.CORRECT if right else Label.MISTAKE
        self.apply(Event(Kind.PLACED, step, part, side, witness, label))

    def _remove(self, slot: str, witness: Witness, side: Side) -> None:
        label = None if slot in self.done else Label.CORRECTION
        self.apply(Event(Kind.REMOVED, slot, self.contents[slot], side, witness, label))

    def _finish_if_complete(self) -> None:
        if self.phase is not Phase.RUNNING or len(self.done) < len(self.product.steps):
            return
        # A test ends only once the camera has seen both sides of the finished product.
        sides = {self.product.step[slot].side for slot in self.product.slots}
        if self.mode is not Mode.TEST or not self.watched or sides <= self._sides_shown:
            self.apply(Event(Kind.FINISHED))


def _clearly_seen(reading: Reading) -> dict[str, str | None]:
    """The part in each slot that could be read, or None if it is empty."""
    return {
        slot: sight if isinstance(sight, str) else None
        for slot, sight in reading.slots.items()
        if sight not in (Sight.UNKNOWN, Sight.HIDDEN)
    }
