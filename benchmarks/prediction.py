"""Suggesting and learning, on simulated builds, against scikit-learn's GradientBoostingClassifier."""

import random
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import pairwise
from statistics import median

from app.records.build_record import Outcome
from app.simulation.trainees import Trainee
from app.training.learner import BackgroundLearner
from benchmarks.results import Result, p99_ms
from predictors.contract import Question, Run
from predictors.encoding import StepBits, TraitBits
from predictors.registry import make_predictor

# Fitting the baseline on all of its 100 rounds would take many minutes. A refit's time is that of these alone.
BASELINE_ROUNDS = 3


def simulated_runs(count: int, *, steps: int, seed: int = 0) -> Iterator[Run]:
    """200 people, each with a habit from which they stray."""
    rng, names = random.Random(seed), [f"step_{n}" for n in range(steps)]
    people = [(f"w{n}", Trainee.drawn(rng).traits, [at + rng.gauss(0, 1.5) for at in range(steps)]) for n in range(200)]
    for _ in range(count):
        worker, traits, due = rng.choice(people)
        order = sorted(range(steps), key=lambda at: due[at] + 3 * rng.random())
        yield Run("product", tuple(names[at] for at in order), worker, traits)


def measure() -> Iterator[Result]:
    suggest_ms, refit_ms = _baseline()
    for builds, steps in [(10_000, 7), (100_000, 7), (10_000, 200), (100_000, 200)]:
        yield from _hybrid(builds, steps, *((suggest_ms, refit_ms) if (builds, steps) == (10_000, 7) else ()))


def _hybrid(
    builds: int, steps: int, suggest_ms: float | None = None, refit_ms: float | None = None
) -> Iterator[Result]:
    distinct = [_outcome(run) for run in simulated_runs(10_000, steps=steps)]
    history, usual = distinct * (builds // len(distinct)), steps == 7
    began = time.perf_counter()
    with closing(BackgroundLearner(predictor := make_predictor("hybrid"), lambda: history)) as learner:
        learner.wait()
        ready_s = time.perf_counter() - began
        times = [_seconds(partial(learner.rank, question)) for question in _questions(steps)]
    learning = [_seconds(partial(predictor.learn, [run])) for run in simulated_runs(100, steps=steps, seed=2)]
    size = f"{builds:,} builds of {steps} steps"
    yield Result(f"One suggestion, {size}, p99", p99_ms(times), "ms", 2 if usual else None, suggest_ms)
    note = f"against a refit of only {BASELINE_ROUNDS} rounds" if refit_ms else ""
    yield Result("  one more build counts, median", 1000 * median(learning), "ms", 50, refit_ms, lead=100, note=note)
    yield Result("  learning them all at start-up, in the background", ready_s, "s")
    runs = [Run(each.product, each.steps, each.person_id, each.traits) for each in history]
    tracemalloc.start()
    (predictor := make_predictor("hybrid")).learn(runs)
    yield Result("  memory that the predictor keeps", tracemalloc.get_traced_memory()[0] / 1e6, "MB")
    tracemalloc.stop()


def _baseline() -> tuple[float, float]:
    from sklearn.ensemble import GradientBoostingClassifier

    bits, rows, labels = StepBits(), [], []
    for run in simulated_runs(10_000, steps=7):
        bits.add(run.steps)
        for state, following in pairwise(bits.states(run.steps)):
            rows.append([state, *TraitBits.of(run.traits)])
            labels.append(following)
    refit_s = _seconds(partial(GradientBoostingClassifier(n_estimators=BASELINE_ROUNDS).fit, rows, labels))
    # Answering costs the same however many rows the trees were grown on.
    model = GradientBoostingClassifier().fit(rows[:700], labels[:700])
    return p99_ms([_seconds(partial(model.predict_proba, [row])) for row in rows[:1000]]), 1000 * refit_s


def _questions(steps: int) -> Iterator[Question]:
    rng = random.Random(1)
    for run in simulated_runs(1500, steps=steps, seed=1):
        count = rng.randrange(steps)
        yield Question(run.product, run.steps[:count], run.worker, run.traits, run.steps[count:])


def _outcome(run: Run) -> Outcome:
    return Outcome(run.product, run.worker, run.traits, run.steps, frozenset(), 0, True)


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
