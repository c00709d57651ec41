"""What a person can do at the simulated table."""

from dataclasses import dataclass

from app.station import Station
from app.training.guidance import Button, Guidance
from app.training.session import Command
from config.errors import UserError, one_of
from config.product import Product, Side


@dataclass(frozen=True)
class Clear:
    """Empty table, back side up, nothing running; from now on with `product`, if one is given."""

    product: Product | None = None


@dataclass(frozen=True)
class Tap:
    button: Button


@dataclass(frozen=True)
class Take:
    """Into the hand: from a slot, or else from the part's storage area."""

    part: str
    slot: str | None = None


@dataclass(frozen=True)
class Return:
    part: str


@dataclass(frozen=True)
class Place:
    part: str
    slot: str


@dataclass(frozen=True)
class Remove:
    slot: str


@dataclass(frozen=True)
class Flip:
    pass


@dataclass(frozen=True)
class Wait:
    pass


@dataclass(frozen=True)
class Plug:
    device: str
    plugged: bool


Action = Clear | Tap | Take | Return | Place | Remove | Flip | Wait | Plug


def perform(station: Station, action: Action) -> Guidance:
    """Do it, let the detector see it, and return the guidance once all that followed is stored."""
    table, session = station.simulated_table, station.session
    match action:
        case Clear(product):
            session.product = product or session.product
            table.arrange({}, Side.BACK)
            session.clear()
        case Tap(button):
            session.command(Command(button))
        case Take(part, slot):
            table.take(table.remove(slot) if slot else part)
        case Return(part):
            table.put_back(part)
        case Place(part, slot):
            table.place(part, slot)
        case Remove(slot):
            table.remove(slot)
        case Flip():
            table.flip()
        case Plug(device, plugged):
            if device not in station.mocks:
                raise UserError(f"there is no device '{device}'. Use {one_of(station.mocks)}.")
            station.mocks[device].plugged = plugged
    session.poll()
    return session.guidance
