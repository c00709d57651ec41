"""`tablecoach evaluate`: compare predictors on files of builds, or on the table's own."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.common import DataOption, JsonOption, OrderOption, answer, with_progress
from config.errors import UserError

if TYPE_CHECKING:
    from predictors.contract import Run

Grouped = list[tuple[str, "Run"]]


class Protocol(StrEnum):
    HELD_OUT = "75/25"
    MEMORY = "100/100"
    BOTH = "both"


def evaluate(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Files of builds. By default, the table's own builds.")
    ] = None,
    predictor: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="Names, with commas between, or all. By default, the quick ones."),
    ] = None,
    protocol: Annotated[Protocol, typer.Option(help="What to learn from and test on.")] = Protocol.HELD_OUT,
    order: OrderOption = None,
    orders: Annotated[bool, typer.Option("--orders", help="Try every order from 1 to 7.")] = False,
    groups: Annotated[bool, typer.Option("--groups", help="Score each group of people alone, then mixed.")] = False,
    curve: Annotated[bool, typer.Option("--curve", help="Also learn from only 1, 2, 3, 5 … builds.")] = False,
    search: Annotated[bool, typer.Option("--search", help="Also tune the tree models: random, then grid.")] = False,
    importances: Annotated[bool, typer.Option("--importances", help="Show what the trees rely on.")] = False,
    repeats: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many 75/25 splits.")] = 5,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same splits.")] = 0,
    latest: Annotated[int, typer.Option(min=2, metavar="N", help="Use each product's latest builds only.")] = 2000,
    charts: Annotated[Path | None, typer.Option(metavar="DIR", file_okay=False, help="Write PNG charts here.")] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare predictors: rate, accuracy, coverage and top-3, in percent with 95% intervals."""
    from app.cli.findings import as_plain_data, print_findings
    from predictors.registry import QUICK
    from predictors.study import Study

    names = _predictors(predictor or QUICK)
    if protocol is Protocol.MEMORY and (curve or search):
        raise UserError("--curve and --search need test builds that were not learned from. Use --protocol 75/25.")
    if charts:
        charts.mkdir(parents=True, exist_ok=True)
    source, runs = _from_files(files) if files else _from_records(data)
    study = Study(
        _groups(runs, latest, apart=groups),
        names,
        [Protocol.HELD_OUT, Protocol.MEMORY] if protocol is Protocol.BOTH else [protocol],
        order=order,
        sweep_orders=orders,
        curve=curve,
        tune=search,
        importances=importances,
        repeats=repeats,
        seed=seed,
    )
    trials = list(study.trials())
    findings = [study.run(trial) for trial in with_progress(trials, "Evaluating", len(trials))]
    if as_json:
        answer({"source": source, "repeats": repeats, "seed": seed, "results": list(map(as_plain_data, findings))})
    else:
        print_findings(findings, source)
    if not files:
        print("People mostly do as the table suggests, so its own builds flatter its own predictor.", file=sys.stderr)
    if charts:
        from app.ui.charts import write_charts

        print("Wrote", *write_charts(findings, charts, source), sep="\n  ", file=sys.stderr)


def _predictors(choices: Sequence[str]) -> list[str]:
    from predictors.registry import available, make_predictor

    names = [name.strip().lower() for choice in choices for name in choice.split(",")]
    if "all" in names:
        return available()
    for name in names:
        make_predictor(name)
    return list(dict.fromkeys(names))


def _from_files(files: Sequence[Path]) -> tuple[str, Grouped]:
    from app.records.build_record import SIMULATED_MARK
    from app.records.recordings import read_recordings

    runs: dict[tuple[str, str, int], tuple[str, Run]] = {}
    repeated = 0
    for path in files:
        for each in read_recordings(path):
            key = each.product, each.run, each.fingerprint
            repeated += key in runs
            runs.setdefault(key, (each.group or path.stem, each.as_run()))
    if repeated:
        print(f"{repeated} builds are in more than one file, and count once.", file=sys.stderr)
    simulated = any(run.startswith(SIMULATED_MARK) for _, run, _ in runs)
    return ", ".join(path.name for path in files) + " (simulated)" * simulated, list(runs.values())


def _from_records(data: Path | None) -> tuple[str, Grouped]:
    from app.records.builds import BuildLog
    from app.records.database import existing_records
    from app.training.evidence import Weigher
    from config.folders import Realm

    with closing(existing_records(data)) as database:
        realm, weigher = database.realm or Realm.REAL, Weigher()
        outcomes = BuildLog(database, realm).outcomes()
        runs = [("workers" if weigher.is_experienced(each) else "trainees", weigher.weigh(each)) for each in outcomes]
    # The weights draw on a person's earlier builds, which may be among those tested.
    return f"the table's {realm} builds", [(group, replace(run, weights=())) for group, run in runs]


def _groups(runs: Grouped, latest: int, *, apart: bool) -> dict[str, list["Run"]]:
    from predictors.evaluation import can_be_split

    of_product = defaultdict(list)
    for group, run in runs:
        if run.steps:
            of_product[run.product].append((group, run))
    kept = [entry for entries in of_product.values() for entry in entries[-latest:]]
    if not kept:
        raise UserError("There are no builds to evaluate on. Name a file of builds, or a data folder that has some.")
    if any(len(entries) > latest for entries in of_product.values()):
        print(f"Using each product's latest {latest} builds; --latest changes that.", file=sys.stderr)
    groups = defaultdict(list)
    for group, run in kept if apart else ():
        groups[group].append(run)
    for group, its in list(groups.items()):
        if not can_be_split(its):
            print(f"The group {group} is not scored alone, because no product has two builds in it.", file=sys.stderr)
            del groups[group]
    return groups | {"mixed" if apart and "mixed" not in groups else "everyone": [run for _, run in kept]}
