"""A study's findings as a table, or as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Table

from predictors.evaluation import METRICS
from predictors.study import Finding


def as_plain_data(finding: Finding) -> dict[str, Any]:
    estimates = {metric: getattr(finding.score, metric) for metric in METRICS}
    return (
        asdict(finding.trial)
        | asdict(finding.score)
        | {metric: estimate and estimate.value for metric, estimate in estimates.items()}
        | {"intervals": {metric: estimate and estimate[1:] for metric, estimate in estimates.items()}}
        | {"parameters": finding.parameters, "importances": finding.importances}
    )


def print_findings(findings: Sequence[Finding], source: str) -> None:
    console = Console(markup=False, emoji=False, highlight=False, width=110)
    tables: dict[tuple[str, str], tuple[Table, list[str]]] = {}
    for finding in findings:
        trial, score = finding.trial, finding.score
        if (key := (trial.group, trial.protocol)) not in tables:
            title = f"{source}: {trial.group}, {trial.protocol}, {score.builds} builds tested"
            tables[key] = Table("predictor", *METRICS, title=title, title_justify="left", box=SIMPLE_HEAD), []
        estimates = (getattr(score, metric) for metric in METRICS)
        table, notes = tables[key]
        table.add_row(trial.label, *("{:5.1f} ({:.0f}-{:.0f})".format(*each) if each else "-" for each in estimates))
        if finding.parameters:
            notes.append(
                f"{trial.label} most often chose: " + ", ".join(f"{k} {v}" for k, v in finding.parameters.items())
            )
        if any(finding.importances.values()):
            shares = sorted(finding.importances.items(), key=lambda item: -item[1])
            notes.append(
                f"{trial.label} relies on: " + ", ".join(f"{name} {share:.0%}" for name, share in shares if share)
            )
    for table, notes in tables.values():
        console.print(table, *notes, sep="\n")
