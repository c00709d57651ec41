"""How well one person knows one product: Bayesian knowledge tracing with forgetting, step by step."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from app.attempts import Attempt, Practice, Trouble, changed_steps
from app.events import Help, Mode
from config.product import Product

DAY_S = 86_400
PRIOR, LEARNING, SLIP = 0.05, 0.3, 0.03

# The chance of getting a step right without knowing it. Where nobody checks, "right" is only the person's word.
LUCK = {Help.NONE: 0.3, Help.HINT: 0.3, Help.CONCISE: 0.8, Help.DETAILED: 0.95}
UNCHECKED_LUCK = 0.6

# The chance of hesitating, for someone who knows the step and for someone who does not.
HESITATION = 0.15, 0.6

# Each further day of practice doubles the time in which half of it is forgotten.
HALF_LIFE_DAYS, LONGEST_HALF_LIFE_DAYS = 14, 448

# From these levels of mastery on, help is at most concise, a hint, and none.
CONCISE_FROM, HINT_FROM, NONE_FROM = 0.45, 0.65, 0.9
USUAL_PACE_S, CURVE_BUILDS = 8.0, 60


class CurvePoint(NamedTuple):
    mastery: float
    duration_s: float


class Pass(NamedTuple):
    """A row of tests, with the times of its last and its first."""

    revision: int
    time: float
    began: float


@dataclass(frozen=True)
class Standing:
    """Immutable, and a function of the person's builds alone.

    `streak` counts the clean tests in a row that the camera saw, at the latest revision. When there are enough, they
    have `passed`, and it starts again. `claims` and `claimed` are the same, with tests on the person's own word too.
    """

    builds: int = 0
    time: float = 0
    days: int = 0
    known: Mapping[str, float] = field(default_factory=dict)
    pace_s: Mapping[str, float] = field(default_factory=dict)
    last: Mapping[str, Attempt] = field(default_factory=dict)
    revision: int = 0
    streak: int = 0
    claims: int = 0
    row_began: float = 0
    passed: Pass | None = None
    claimed: Pass | None = None
    builds_to_pass: int | None = None
    builds_with_mistakes: int = 0
    last_test_unchecked: bool = False
    curve: tuple[CurvePoint, ...] = ()

    @classmethod
    def of(cls, practices: Iterable[Practice]) -> "Standing":
        return reduce(cls.after, practices, cls())

    def revised(self, revision: int, since: Mapping[str, int]) -> "Standing":
        """For a later revision: what they knew of the changed steps is gone, and a row of tests starts again."""
        if revision <= self.revision:
            return self
        kept = {step: known for step, known in self.known.items() if since.get(step, 1) <= self.revision}
        last = {step: attempt for step, attempt in self.last.items() if step in kept}
        return replace(self, revision=revision, streak=0, claims=0, known=kept, last=last)

    def for_product(self, product: Product) -> "Standing":
        return self.revised(product.training_revision, changed_steps(product))

    def after(self, practice: Practice) -> "Standing":
        return self.revised(practice.revision, practice.since)._after(practice)

    def _after(self, practice: Practice) -> "Standing":
        # A whole build of the latest revision shows which steps there still are.
        whole = practice.clean and practice.revision == self.revision
        known, pace_s, last = (
            {step: self.mastery(step, practice.time) for step in self.known if not whole or step in practice.attempts},
            dict(self.pace_s),
            dict(self.last),
        )
        for step, attempt in practice.attempts.items():
            if attempt.trouble is Trouble.NONE and attempt.time_s and attempt.time_s > self.patience_s(step):
                attempt = attempt._replace(trouble=Trouble.HESITATED)
            known[step], last[step] = _traced(known.get(step, PRIOR), attempt), attempt
            if attempt.time_s and attempt.trouble in (Trouble.NONE, Trouble.HESITATED):
                pace_s[step] = pace_s.get(step, attempt.time_s) ** 0.6 * attempt.time_s**0.4
        point = CurvePoint(sum(known.values()) / max(1, len(known)), practice.duration_s)
        mistaken = any(attempt.trouble is Trouble.MISTAKE for attempt in practice.attempts.values())
        return replace(
            self._after_test(practice) if practice.mode is Mode.TEST else self,
            builds_with_mistakes=(self.builds_with_mistakes + 1) * mistaken,
            builds=self.builds + 1,
            time=max(self.time, practice.time),
            days=self.days + (not self.builds or practice.time // DAY_S > self.time // DAY_S),
            known=known,
            pace_s=pace_s,
            last=last,
            curve=(*self.curve[1 - CURVE_BUILDS :], point),
        )

    def mastery(self, step: str, time: float) -> float:
        """The chance that they know the step at that time."""
        return PRIOR + (self.known.get(step, PRIOR) - PRIOR) * math.exp2(-max(0, time - self.time) / self._half_life_s)

    def patience_s(self, step: str) -> float:
        """Longer than this, for this person, is hesitation."""
        return 3 + 2 * self.pace_s.get(step, USUAL_PACE_S)

    def weakest(self, product: Product, time: float) -> float:
        return min(self.mastery(step, time) for step in product.step)

    @property
    def refresher_time(self) -> float:
        """When the weakest of the steps done so far will need help again; at the earliest, the last build's time."""
        weakest = max(HINT_FROM, min(self.known.values(), default=PRIOR))
        return self.time + self._half_life_s * math.log2((weakest - PRIOR) / (HINT_FROM - PRIOR))

    def builds_to_go(self, product: Product, time: float, clean_builds: int) -> tuple[int, int, int]:
        """Until qualified: the 10th, 50th and 90th percentile of learners who are as the model takes this one to be."""
        rng, learners = np.random.default_rng(0), 200
        belief = np.tile([self.mastery(step, time) for step in product.step], (learners, 1))
        knows = rng.random(belief.shape) < belief
        streak, needed = np.full(learners, self.streak), np.zeros(learners)
        for _ in range(CURVE_BUILDS):
            if not (going := streak < clean_builds).any():
                break
            needed += going
            luck = np.select(
                [belief < CONCISE_FROM, belief < HINT_FROM], [LUCK[Help.DETAILED], LUCK[Help.CONCISE]], LUCK[Help.NONE]
            )
            # Slips are per build here, so that a long product can be passed too.
            right = rng.random(belief.shape) < np.where(knows, 1 - 3 * SLIP / belief.shape[1], luck)
            testing = belief.min(axis=1) >= NONE_FROM
            streak = np.where(going, (streak + 1) * (testing & right.all(axis=1)), streak)
            belief = np.where(
                right, _learned(belief, 1 - SLIP, luck), np.minimum(belief, _learned(belief, SLIP, 1 - LUCK[Help.NONE]))
            )
            knows |= rng.random(belief.shape) < LEARNING
        few, likely, many = np.percentile(needed, [10, 50, 90]).round().astype(int).tolist()
        return few, likely, many

    @property
    def _half_life_s(self) -> float:
        return DAY_S * min(LONGEST_HALF_LIFE_DAYS, HALF_LIFE_DAYS * math.exp2(min(10, self.days - 1)))

    def _after_test(self, test: Practice) -> "Standing":
        """Only a mistake or asking for help breaks the row, and only a clean test that the camera saw adds to it."""
        if test.revision < self.revision:
            return self
        kept = not any(attempt.trouble in (Trouble.MISTAKE, Trouble.ASKED) for attempt in test.attempts.values())
        streak, claims = self.streak * kept + (test.clean and test.checked), self.claims * kept + test.clean
        passes, is_claimed = (
            test.clean and test.checked and streak >= test.tests_needed,
            test.clean and claims >= test.tests_needed,
        )
        began = self.row_began if kept and (self.streak or self.claims) else test.time
        now = Pass(test.revision, test.time, began)
        return replace(
            self,
            row_began=began,
            streak=0 if passes else streak,
            claims=0 if passes or is_claimed else claims,
            passed=now if passes else self.passed,
            claimed=now if passes or is_claimed else self.claimed,
            builds_to_pass=self.builds_to_pass or (self.builds + 1 if passes else None),
            last_test_unchecked=test.clean and not test.checked,
        )


def _traced(known: float, attempt: Attempt) -> float:
    """Trouble never raises mastery, and a step without any never lowers it."""
    if attempt.trouble is Trouble.NONE:
        return float(_learned(known, 1 - SLIP, max(LUCK[attempt.help], 0 if attempt.seen else UNCHECKED_LUCK)))
    chances = HESITATION if attempt.trouble is Trouble.HESITATED else (SLIP, 1 - LUCK[Help.NONE])
    after = float(_learned(known, *chances))
    # Someone who merely takes their time over full help is still learning from it.
    return after if attempt.trouble is Trouble.HESITATED and attempt.help is Help.DETAILED else min(known, after)


def _learned(known: Any, if_known: Any, if_not: Any) -> Any:
    """Bayes' rule for what was seen, then the chance of learning from it. It stops short of certainty."""
    after = known * if_known / (known * if_known + (1 - known) * if_not)
    return np.minimum(after + (1 - after) * LEARNING, 0.995)
