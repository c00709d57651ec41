"""What the table shows and says."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from app.events import Help, Mode, Summary
from config.product import Product, Side


class Advice(StrEnum):
    IDLE = "idle"
    PLACE = "place"
    FLIP = "flip"
    REMOVE = "remove"
    DONE = "done"


class Button(StrEnum):
    START = "start"
    REPEAT = "repeat"
    PREVIOUS = "previous"
    NEXT = "next"
    HELP = "help"
    YES = "yes"
    NO = "no"


@dataclass(frozen=True)
class Move:
    """One move on the workpiece, which holds `contents` and has `side` up when the move begins.

    If the step is on the other side, the move starts by turning over. It ends there if `only_turn`,
    because the detector will see the turn and the guidance will move on.
    """

    contents: Mapping[str, str]
    side: Side
    step: str | None = None
    part: str | None = None
    outward: bool = False
    only_turn: bool = False


@dataclass(frozen=True)
class Guidance:
    """`move` is the next thing to do. While a past step is shown again, that one is `review`.

    It is `asking` whether the move is done if the camera cannot tell. `unneeded` is a part in the hand that no open
    step takes. While it is `silent`, the move is known but nothing of it may be shown.
    """

    product: Product = field(compare=False)
    advice: Advice
    sentence: str
    move: Move
    state: int
    done: tuple[str, ...]
    buttons: frozenset[Button]
    running: bool
    watched: bool
    mode: Mode
    help: Help = Help.DETAILED
    silent: bool = False
    key_point: str = ""
    next_confirms: bool = False
    mistake: bool = False
    asking: bool = False
    unneeded: str | None = None
    review: Move | None = None
    result: Summary | None = None

    @property
    def is_testing(self) -> bool:
        return self.running and self.mode is Mode.TEST

    @property
    def shown(self) -> Move:
        return Move(self.move.contents, self.move.side) if self.silent else self.review or self.move
