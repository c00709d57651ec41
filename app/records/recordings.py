"""Reading files of builds: one row for each part attached or detached."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from app.events import Event, Kind, Label
from app.records.cells import BLANKS, YES_OR_NO, Numbers, Spellings, choice
from app.records.sheets import Sheet, read_sheet
from assets.catalogue import Catalogue
from config.files import explain
from config.product import LONGEST_NAME, MOST_STEPS
from config.traits import NO_TRAITS, Traits
from predictors.contract import Run

REQUIRED = ("product", "run", "step")
TRAITS = tuple(Traits.model_fields)
COLUMNS = ("product", "run", "worker", "position", "step", "action", "start_s", "end_s", "label", *TRAITS)
ACTIONS = {"attach": Kind.PLACED, "detach": Kind.REMOVED}
GENDERS = {
    spelling: gender
    for gender, others in {"female": ("f", "w", "woman"), "male": ("m", "man"), "other": ("d", "x")}.items()
    for spelling in (gender, *others)
}
OF_THE_RUN = ("worker", "group", *TRAITS)
NUMERIC = ("position", "start_s", "end_s", "height_cm")


@dataclass
class Recording:
    """One run as it was written down. It may be incomplete, attach a part twice or detach an absent one."""

    product: str
    run: str
    worker: str = ""
    traits: Traits = NO_TRAITS
    events: list[Event] = field(default_factory=list)
    group: str = ""

    @property
    def fingerprint(self) -> int:
        """The same for the same build, in whichever file or folder."""
        return hash((self.worker, self.traits, *self.events))

    def as_run(self) -> Run:
        """The attaches that are not mistakes, each step where it first comes."""
        right = (each.step for each in self.events if each.kind is Kind.PLACED and each.label is not Label.MISTAKE)
        return Run(self.product, tuple(dict.fromkeys(filter(None, right))), self.worker, self.traits)


@dataclass
class _Draft:
    first_row: int
    person: dict[str, Any] = field(default_factory=dict)
    rows: list[tuple[int | None, int, Event]] = field(default_factory=list)


def read_recordings(path: Path, installed: Catalogue | None = None) -> list[Recording]:
    """The runs in the order the file first names them. Installed products lend their spelling of names."""
    sheet = read_sheet(path, required=REQUIRED, optional=[name for name in (*COLUMNS, "group") if name not in REQUIRED])
    products = Spellings(installed.folders if installed else ())

    @cache
    def steps_of(product: str) -> Spellings:
        return Spellings(installed.load(product).step if installed and product in installed.folders else ())

    step_named = cache(lambda product, step: steps_of(product).settle(step))
    drafts: dict[tuple[str, str], _Draft] = {}
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for number, row in _values(sheet, products):
        product, step = row["product"], step_named(row["product"], row["step"])
        seen[product].add(step)
        if len(seen[product]) > MOST_STEPS:
            raise sheet.error(number, f"{product} has more than {MOST_STEPS} steps. Split the product.")
        draft = drafts.get((product, row["run"])) or drafts.setdefault((product, row["run"]), _Draft(number))
        for name in OF_THE_RUN:
            if name in row and draft.person.setdefault(name, row[name]) != row[name]:
                raise sheet.error(
                    number,
                    f"run {row['run']} has two values for {name}, {draft.person[name]} and {row[name]}. "
                    "Correct one, or give each build its own run name.",
                )
        times = row.get("start_s"), row.get("end_s")
        event = Event(row.get("action", Kind.PLACED), step, None, None, None, row.get("label"), *times)
        draft.rows.append((row.get("position"), number, event))
    return [_finish(sheet, product, run, draft) for (product, run), draft in drafts.items()]


def _values(sheet: Sheet, products: Spellings) -> Iterable[tuple[int, dict[str, Any]]]:
    """Each row's cells by column, converted. Blank ones are left out."""
    rows = list(sheet.rows)
    numeric = [place for place, name in enumerate(sheet.columns) if name in NUMERIC]
    numbers = Numbers((row[place] for _, row in rows for place in numeric), decimal_point=sheet.decimal_point)
    readers: dict[str, Callable[[str], Any]] = {
        "product": products.settle,
        "run": str,
        "step": str,
        "worker": Spellings().settle,
        "group": Spellings().settle,
        "position": numbers.whole,
        "action": lambda text: choice(text, ACTIONS, offer=ACTIONS),
        "start_s": numbers.read,
        "end_s": numbers.read,
        "label": lambda text: choice(text, {label.value: label for label in Label}, offer=Label),
        "height_cm": numbers.read,
        "gender": lambda text: choice(text, GENDERS, offer=["female", "male", "other"]),
        "glasses": lambda text: choice(text, YES_OR_NO, offer=["yes", "no"]),
        "sleep": numbers.whole,
    }
    converters = [(name, cache(_converter(name, readers[name]))) for name in sheet.columns]
    for number, row in rows:
        try:
            cells = ((name, convert(text)) for (name, convert), text in zip(converters, row, strict=True))
            yield number, {name: value for name, value in cells if value is not None}
        except ValueError as error:
            raise sheet.error(number, str(error)) from None


def _converter(column: str, read: Callable[[str], Any]) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        if column in REQUIRED and not text:
            raise ValueError(f"{column} is empty. Fill it in, or delete the row.")
        if len(text) > LONGEST_NAME:
            raise ValueError(f"{column} is longer than {LONGEST_NAME} characters. Look for an unclosed quote.")
        if not text or (column not in (*REQUIRED, "worker") and text.lower() in BLANKS):
            return None
        try:
            return read(text)
        except ValueError as error:
            raise ValueError(f"{column} is {text!r}. {error}") from None

    return convert


def _finish(sheet: Sheet, product: str, run: str, draft: _Draft) -> Recording:
    if any(position is not None for position, _, _ in draft.rows):
        first_at: dict[int, int] = {}
        for position, number, _ in draft.rows:
            if position is None:
                raise sheet.error(number, f"position is empty, unlike others in run {run}. Fill it in.")
            if first_at.setdefault(position, number) != number:
                raise sheet.error(
                    number,
                    f"position {position} of run {run} is also in row {first_at[position]}. "
                    "Renumber one, or give each build its own run name.",
                )
        draft.rows.sort()
    worker, group = draft.person.pop("worker", ""), draft.person.pop("group", "")
    try:
        traits = Traits.model_validate(draft.person) if draft.person else NO_TRAITS
    except ValidationError as error:
        raise sheet.error(draft.first_row, f"run {run}: {explain(error)}") from None
    return Recording(product, run, worker, traits, [event for _, _, event in draft.rows], group)
