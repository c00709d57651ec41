"""Who can build what, and who needs a supervisor."""

from collections.abc import Iterable, Mapping
from datetime import date
from enum import IntEnum, auto
from typing import NamedTuple

from sqlalchemy import select

from app.records.database import Database
from app.records.people import People, Person
from app.records.schema import people, standings
from app.records.sign_offs import latest_sign_offs
from app.supervision.ledger import Gist
from app.training.mastery import DAY_S
from app.training.qualification import Qualification, State, qualification_of
from assets.words import counted
from config.product import Product
from config.settings import Coaching

STRUGGLING_BUILDS, EXPIRY_WARNING_DAYS, STOPPED_DAYS = 3, 30, 14


class Stage(IntEnum):
    """Where someone stands with a product, the most urgent first. Up to `NOT_STARTED`, they need a supervisor."""

    STRUGGLING = auto()
    AWAITS_SIGN_OFF = auto()
    WITHDRAWN = auto()
    EXPIRED = auto()
    OUTDATED = auto()
    EXPIRING = auto()
    REFRESHER = auto()
    STOPPED = auto()
    NOT_STARTED = auto()
    TRAINING = auto()
    QUALIFIED = auto()

    @property
    def label(self) -> str:
        return LABELS[self]


LABELS = {
    Stage.STRUGGLING: "Struggling",
    Stage.AWAITS_SIGN_OFF: "Ready for sign-off",
    Stage.WITHDRAWN: "Withdrawn",
    Stage.EXPIRED: "Expired",
    Stage.OUTDATED: "Product changed",
    Stage.EXPIRING: "Expires soon",
    Stage.REFRESHER: "Refresher due",
    Stage.STOPPED: "Stopped training",
    Stage.NOT_STARTED: "Not started",
    Stage.TRAINING: "In training",
    Stage.QUALIFIED: "Qualified",
}


DETAILS = {
    Stage.WITHDRAWN: "Needs new tests, or a sign-off",
    Stage.OUTDATED: "Qualified for an earlier revision",
    Stage.NOT_STARTED: "Assigned, with no build yet",
}


class Skill(NamedTuple):
    person: Person
    product: Product
    gist: Gist
    qualification: Qualification
    stage: Stage

    @property
    def detail(self) -> str:
        gist, held = self.gist, self.qualification
        match self.stage:
            case Stage.STRUGGLING:
                return f"Mistakes in {gist.builds_with_mistakes} builds in a row"
            case Stage.AWAITS_SIGN_OFF if gist.claimed:
                return f"Tests done on {day(gist.claimed.time)}" + ", without the camera" * (
                    gist.claimed != gist.passed
                )
            case Stage.EXPIRED | Stage.EXPIRING:
                return f"Qualified until {day(held.until)}"
            case Stage.REFRESHER | Stage.STOPPED:
                return f"Last build on {day(gist.time)}"
            case Stage.OUTDATED | Stage.WITHDRAWN | Stage.NOT_STARTED:
                return DETAILS[self.stage]
            case Stage.TRAINING:
                return f"{counted(gist.builds, 'build')}, mastery {gist.mastery or 0:.0%}"
            case _:
                return f"Until {day(held.until)}" if held.until else f"Since {day(held.since)}"


class Matrix(NamedTuple):
    """`skills` has, by person and product, those that are assigned, begun or signed off."""

    people: list[Person]
    skills: dict[tuple[str, str], Skill]

    def only(self, people: Iterable[Person]) -> "Matrix":
        kept = {person.id: person for person in people}
        return Matrix(list(kept.values()), {key: skill for key, skill in self.skills.items() if key[0] in kept})


def skills_matrix(database: Database, products: Mapping[str, Product], rules: Coaching, now: float) -> Matrix:
    """The ledger must have caught up."""
    roster, sign_offs = People(database).roster(), latest_sign_offs(database)
    query = select(standings.c.person_id, standings.c.product, standings.c.gist)
    with database.engine.connect() as connection:
        rows = connection.execute(query.where(standings.c.person_id.in_(select(people.c.id))))
        gists = {(person_id, product): Gist.read(gist) for person_id, product, gist in rows}
    skills = {}
    for person in roster:
        for product in products.values():
            gist, sign_off = gists.get(key := (person.id, product.id), Gist()), sign_offs.get(key)
            if gist.builds or sign_off or product.id in person.products:
                held = qualification_of(
                    gist.passed, gist.claimed, sign_off, revision=product.training_revision, rules=rules, now=now
                )
                skills[key] = Skill(person, product, gist, held, _stage(gist, held, now))
    return Matrix(roster, skills)


def in_need(skills: Iterable[Skill]) -> list[Skill]:
    """The most urgent first, and of those, whoever was here last."""
    needy = (skill for skill in skills if skill.stage <= Stage.NOT_STARTED)
    return sorted(needy, key=lambda skill: (skill.stage, -(skill.gist.time or 0)))


def day(time: float | None) -> str:
    return date.fromtimestamp(time).isoformat() if time else ""


def _stage(gist: Gist, held: Qualification, now: float) -> Stage:
    away = gist.time is not None and now - gist.time > STOPPED_DAYS * DAY_S
    signed_since = (held.since or 0) > (gist.time or 0)
    refresher = gist.refresher_time or float("inf")
    if signed_since:  # It vouches for more than the table has seen, so it holds the refresher off for a while.
        refresher = max(refresher, (held.since or 0) + STOPPED_DAYS * DAY_S)
    tests = {
        Stage.AWAITS_SIGN_OFF: held.awaits_sign_off,
        Stage.STRUGGLING: gist.builds_with_mistakes >= STRUGGLING_BUILDS and not (away or signed_since),
        Stage.WITHDRAWN: held.state is State.WITHDRAWN,
        Stage.EXPIRED: held.state is State.EXPIRED,
        Stage.OUTDATED: held.state is State.OUTDATED,
        Stage.EXPIRING: held.until and held.until - now < EXPIRY_WARNING_DAYS * DAY_S,
        Stage.REFRESHER: held.holds and now > refresher,
        Stage.QUALIFIED: held.holds,
        Stage.STOPPED: away,
        Stage.TRAINING: gist.builds,
    }
    return next((stage for stage, applies in tests.items() if applies), Stage.NOT_STARTED)
