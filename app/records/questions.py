"""Reading questions for a predictor: one JSON object a line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from pydantic import ConfigDict, field_validator

from app.records.cells import Spellings
from app.records.json_lines import json_lines
from app.records.recordings import GENDERS
from config.files import Strict
from config.traits import NO_TRAITS, Traits
from predictors.contract import Question, Run

EXAMPLE = '{"product": "tablet", "done": ["top_left"]}'


class _Line(Strict):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    product: str
    worker: str | None = None
    traits: Traits | None = None
    done: tuple[str, ...] = ()

    @field_validator("traits", mode="before")
    @classmethod
    def _as_in_files(cls, traits: Any) -> Any:
        if isinstance(traits, dict) and isinstance(gender := traits.get("gender"), str):
            return traits | {"gender": GENDERS.get(gender.lower(), gender)}
        return traits


def read_questions(lines: Iterable[str], learned: Sequence[Run]) -> Iterator[Question]:
    """Names are matched to those in the `learned` runs in any letter case."""
    steps_of: defaultdict[str, set[str]] = defaultdict(set)
    for run in learned:
        steps_of[run.product].update(run.steps)
    products, workers = Spellings(steps_of), Spellings({run.worker for run in learned})
    steps = {product: Spellings(its) for product, its in steps_of.items()}
    for _, line in json_lines(lines, _Line, "standard input", EXAMPLE):
        product = products.look_up(line.product)
        done = dict.fromkeys(map(steps.get(product, Spellings()).look_up, line.done))
        yield Question(product, tuple(done), workers.look_up(line.worker or ""), line.traits or NO_TRAITS)
