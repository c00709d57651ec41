"""Describing each open step by what the stored runs say about it.

Everything works on several moments of one build at once. Axes are named q (moment), r (run) and s (step).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from predictors.encoding import TraitBits
from predictors.hybrid.jury import ABSENT, SMOOTHING, Floats, Jury, Precedence

# What a run can say about an open step. The first few are those that people with like traits are asked.
BALLOTS = (
    "first open after the last done",
    "earliest open",
    "next after the same set",
    "directly after the last done",
    "directly before the last done",
    "first open after the last but one",
    "follows a step that is done",
    "early among the open",
    "latest open",
    "used",
)
TRAIT_BALLOTS = 3
BENCHES = ("all runs", "similar runs", "this worker", "related", "similar related", "this worker on related")
TRAIT_BENCHES = (*TraitBits._fields, "all traits")
ORDER_FACTS = ("overdue", "passed over", "blocked", "ahead of rivals", "before last", "later", "earlier", "floats")

FEATURES = (
    *(f"{bench}: {ballot}" for bench in BENCHES for ballot in BALLOTS),
    *(f"{bench}: {ballot}" for bench in TRAIT_BENCHES for ballot in BALLOTS[:TRAIT_BALLOTS]),
    *(f"{bench}: {fact}" for bench in ("all runs", "related") for fact in ORDER_FACTS),
    "names: shared with the last done",
    "names: shared with the last but one",
)
CONTEXT = ("context: runs", "context: open steps", "context: progress", "context: steps skipped")


class Description(NamedTuple):
    """`features` (q, s, feature) tell the open steps apart; `context` (q, fact) is the same for all of them."""

    features: Floats
    context: Floats
    open: NDArray[np.bool_]


class _Moments:
    """Where a build stands after each of `counts` steps, as each run sees it."""

    def __init__(self, jury: Jury, columns: NDArray[np.intp], counts: NDArray[np.intp]) -> None:
        blank = len(jury.column)
        self.columns, self.counts = columns, counts
        done_at = np.full(blank + 1, len(columns))
        done_at[columns], done_at[blank] = np.arange(len(columns)), -1
        self.open = done_at >= counts[:, None]
        padded = np.concatenate([[blank, blank], columns])
        self.last, self.last_but_one = padded[counts + 1], padded[counts]
        # Each run's position of each step done, after two that stand before its start.
        self.trail = np.vstack([np.full((2, len(jury.position)), -1, np.float32), jury.position[:, columns].T])
        self.ahead = np.where(self.open[:, None], jury.position, ABSENT)
        seen = self.trail < ABSENT
        latest = np.maximum.accumulate(np.where(seen, np.arange(len(seen))[:, None], 0))[counts + 1]
        self.place = np.take_along_axis(self.trail, latest, 0)[..., None]
        self.in_common = seen.cumsum(axis=0)[counts + 1] - 2
        furthest = np.maximum.accumulate(np.where(seen, self.trail, -1))[counts + 1]
        self.skipped = furthest + 1 - self.in_common


def describe(
    jury: Jury, columns: NDArray[np.intp], counts: Sequence[int], worker: int, traits: Sequence[int]
) -> Description:
    """The build that does the steps in `columns`, after each of `counts` steps."""
    moments = _Moments(jury, columns, np.asarray(counts))
    ballots, size = _ballots(jury, moments) * jury.voice, (len(counts), len(jury.column) + 1, -1)
    votes = (_benches(jury, moments, worker)[:, None] @ ballots).transpose(0, 3, 2, 1)
    like_me = (_trait_benches(jury, traits) @ ballots[:, :TRAIT_BALLOTS]).transpose(0, 3, 2, 1)
    rivals = moments.open & jury.known
    features = [
        np.log1p(votes / SMOOTHING).reshape(size),
        _surprise(like_me, votes[:, :, :1, :TRAIT_BALLOTS]).reshape(size),
        _order_facts(jury.own_order, moments, rivals),
        _order_facts(jury.related_order, moments, rivals),
        np.stack([jury.shared_words[moments.last], jury.shared_words[moments.last_but_one]], axis=2),
    ]
    mass, left = jury.own.sum(), rivals.sum(axis=1)
    progress = moments.counts / np.maximum(1, moments.counts + left)
    context = [np.full(len(counts), mass), left, progress, moments.skipped @ jury.own / max(1, mass)]
    return Description(np.concatenate(features, 2, dtype=np.float32), np.stack(context, 1, dtype=np.float32), rivals)


def _ballots(jury: Jury, moments: _Moments) -> Floats:
    """(q, ballot, r, s), in the order of BALLOTS. A run's ballot for a step that it lacks has no voice."""
    ahead, counts = moments.ahead, moments.counts
    last, last_but_one = moments.trail[counts + 1][..., None], moments.trail[counts][..., None]
    live, rows = ahead < ABSENT, np.arange(ahead.shape[1])[:, None]

    def first_after(place: Floats) -> NDArray[np.bool_]:
        return np.asarray(ahead == np.where(ahead > place, ahead, ABSENT).min(axis=2, keepdims=True))

    rank = np.empty(ahead.shape, np.float32)
    rank[:, rows, jury.in_order] = live[:, rows, jury.in_order].cumsum(axis=2)
    same_set = (moments.in_common == counts[:, None]) & (moments.skipped == 0)
    ballots = [
        first_after(moments.place),
        rank == 1,
        (rank == 1) & same_set[..., None],
        ahead == last + 1,
        ahead == last - 1,
        first_after(last_but_one),
        ~moments.open[:, jury.previous],
        1 / np.maximum(rank, 1),
        rank == live.sum(axis=2, keepdims=True),
        live,
    ]
    return np.stack(ballots, axis=1, dtype=np.float32) * live[:, None]


def _benches(jury: Jury, moments: _Moments, worker: int) -> Floats:
    """(q, bench, r): how far each run sits on each of BENCHES."""
    now, before = moments.trail[2:], moments.trail[1:-1]
    agrees = np.where((now < ABSENT) & (before < ABSENT), (now == before + 1) * 1.0 - (now < before), -0.3)
    likeness = 0.7 * np.vstack([np.zeros(len(jury.own)), agrees.cumsum(axis=0)])[moments.counts]
    related, mine = jury.kinship**2, jury.workers == worker
    benches = np.empty((len(likeness), len(BENCHES), len(jury.own)), np.float32)
    benches[:, 0], benches[:, 1], benches[:, 2] = jury.own, _favour(jury.own, likeness), jury.own * mine
    benches[:, 3], benches[:, 4] = related, _favour(related, likeness - 0.4 * moments.skipped)
    benches[:, 5] = np.sqrt(jury.kinship) * mine
    return benches


def _favour(weight: Floats, likeness: NDArray[np.float64]) -> NDArray[np.float64]:
    """Share a few runs' worth of votes among the runs, by their likeness."""
    likeness = np.where(weight > 0, likeness, -1e6)
    shares = weight * np.exp(likeness - likeness.max(axis=1, keepdims=True))
    return np.asarray(shares * min(6, weight.sum()) / (shares.sum(axis=1, keepdims=True) + 1e-30))


def _trait_benches(jury: Jury, traits: Sequence[int]) -> Floats:
    """People who share each trait, and, as in PPMN, those who share all or all but one."""
    told = np.asarray(traits) >= 0
    alike = (jury.traits == traits) & told
    differences = told.sum() - alike.sum(axis=1)
    neighbours = ((differences == 0) + 0.2 * (differences == 1)) * (told.sum() > 1)
    return np.asarray(np.vstack([alike.T, neighbours]) * jury.own, np.float32)


def _surprise(few: Floats, all_runs: Floats) -> Floats:
    """How much more a group votes for a step than everyone does: 0 unless the traits make a difference."""
    share = (all_runs + 0.1) / (all_runs.sum(axis=1, keepdims=True) + 0.5)
    return np.asarray(np.log((few + 1) / (few.sum(axis=1, keepdims=True) * share + 1)))


def _order_facts(order: Precedence, moments: _Moments, rivals: NDArray[np.bool_]) -> Floats:
    """(q, s, fact), in the order of ORDER_FACTS."""
    counts, begun = moments.counts, (moments.counts > 0)[:, None]
    done_first = np.vstack([np.ones(len(order.chance), np.float32), order.chance[moments.columns]])
    before_last = np.where(begun, order.chance[:, moments.last].T, 1)
    not_overtaken = np.log1p(-order.chance * order.used[:, None])
    np.fill_diagonal(not_overtaken, 0)
    gap = order.progress - order.progress[moments.last][:, None] * begun
    facts = [
        np.log(np.minimum.accumulate(done_first)[counts]),
        np.log1p((done_first < 0.34).cumsum(axis=0)[counts]),
        np.log1p((rivals & (before_last > 0.4)).astype(np.float32) @ (order.chance > 0.75)),
        -np.log1p(-(rivals @ not_overtaken)),
        np.log(before_last),
        3 * gap.clip(0),
        3 * (-gap).clip(0),
        np.broadcast_to(5 * order.spread, gap.shape),
    ]
    return np.stack(facts, axis=2, dtype=np.float32)
