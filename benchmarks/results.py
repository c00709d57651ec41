"""What a benchmark reports."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Result:
    """Less is better. A baseline must also be at least `lead` times the value."""

    name: str
    value: float
    unit: str
    target: float | None = None
    baseline: float | None = None
    lead: float = 1
    note: str = ""

    @property
    def met(self) -> bool:
        ahead = self.baseline is None or self.baseline >= self.lead * self.value
        return ahead and (self.target is None or self.value <= self.target)


def p99_ms(seconds: Sequence[float]) -> float:
    return 1000 * float(np.percentile(seconds, 99))


@contextmanager
def scratch_home() -> Iterator[Path]:
    """Keep the user's own records out of it."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["TABLECOACH_HOME"] = home
        yield Path(home)


def probe(module: str, *arguments: str, before: Sequence[str] = (), lines: str = "", **environment: str) -> str:
    """What a module prints when it runs in a process of its own."""
    command = [*before, sys.executable, "-m", module, *arguments]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | environment, input=lines, capture_output=True, text=True, check=True
    )
    return done.stdout
