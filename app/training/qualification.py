"""Whether someone is qualified, from their tests and their supervisor's word."""

from enum import StrEnum
from typing import NamedTuple

from app.records.sign_offs import SignOff
from app.training.mastery import Pass
from config.settings import MONTH_S, Coaching


class State(StrEnum):
    NONE = "none"
    WITHDRAWN = "withdrawn"
    QUALIFIED = "qualified"
    EXPIRED = "expired"
    OUTDATED = "outdated"


class Qualification(NamedTuple):
    """It is `OUTDATED` if it is for an earlier revision of the product."""

    state: State = State.NONE
    since: float | None = None
    until: float | None = None
    signed_by: str | None = None
    awaits_sign_off: bool = False

    @property
    def holds(self) -> bool:
        return self.state is State.QUALIFIED

    @property
    def is_in_date(self) -> bool:
        return self.state in (State.QUALIFIED, State.OUTDATED)


def qualification_of(
    passed: Pass | None, claimed: Pass | None, sign_off: SignOff | None, *, revision: int, rules: Coaching, now: float
) -> Qualification:
    """Tests that the camera saw qualify by themselves, unless the rules ask for a sign-off. Others always need one."""
    if sign_off and not sign_off.granted:
        passed, claimed = (each if each and each.began > sign_off.time else None for each in (passed, claimed))
    signed = Pass(sign_off.revision, sign_off.time, sign_off.time) if sign_off and sign_off.granted else None
    held = max(filter(None, [signed, None if rules.sign_off else passed]), default=None)
    valid_s = rules.valid_months * MONTH_S or float("inf")
    fresh = bool(claimed and claimed.revision >= revision and now < claimed.time + valid_s)
    awaits = fresh and not (held and claimed and claimed <= held)
    if not held:
        return Qualification(State.WITHDRAWN if sign_off else State.NONE, awaits_sign_off=awaits)
    state = (
        State.EXPIRED if now >= held.time + valid_s else State.OUTDATED if held.revision < revision else State.QUALIFIED
    )
    until = held.time + valid_s if rules.valid_months else None
    return Qualification(state, held.time, until, sign_off.supervisor if sign_off and held is signed else None, awaits)
