"""Which predictor is best on our own builds?"""

from functools import partial

from app.ui import theme
from app.ui.errands import Errands
from app.ui.listing import Cell, Listing
from app.ui.plots import Bars
from app.ui.supervisor import areas
from app.ui.supervisor.page import DeskPage
from app.workshop import Workshop
from assets.words import counted
from predictors.contract import Run
from predictors.evaluation import Estimate
from predictors.registry import QUICK
from predictors.study import Finding, Study, Trial

LIST, CHART = areas.CONTENT.adjusted(0, 0, -324, 0), areas.CONTENT.adjusted(608, 0, 0, 0)
COLUMNS = ("Predictor", 3.2), ("Rate", 1.5), ("Accuracy", 1.7), ("Coverage (95%)", 2.9), ("Top 3", 1.5), ("", 2.3)
FEWEST, MOST, MOST_QUESTIONS = 8, 300, 6000


class PredictorsPage(DeskPage[list[Run]]):
    """The predictors are tried one after another in a process of their own, and the page fills as they finish."""

    title = "Which predictor is best on our builds?"
    _workshop: Workshop | None = None

    def load(self) -> list[Run]:
        runs = self.insight().latest_runs(MOST)
        return runs[-max(FEWEST, MOST_QUESTIONS // len(runs[-1].steps)) :] if runs else []

    def present(self, runs: list[Run]) -> None:
        self.offer(self.desk.filters.tools())
        if len(runs) < FEWEST:
            self.show_empty(f"Comparing predictors takes {FEWEST} finished builds, and there are {len(runs)}.")
            return
        self.headline = (
            f"Each learns from three quarters of the latest {counted(len(runs), 'build')}, and foretells the rest. "
            "People mostly follow the table, which flatters the one in use."
        )
        setting = self.station.settings.prediction
        study = Study({"": runs}, list(dict.fromkeys([setting.predictor, *QUICK])), order=setting.order, repeats=3)
        self._trials = list(study.trials())
        self.findings: dict[Trial, Finding] = self.desk.memory.setdefault(repr(self.scope), {})
        self._chart_area, self._parts = (
            self.card(CHART, "Coverage: next steps foretold, %"),
            list[Listing[Trial] | Bars](),
        )
        self._workshop, self.errands = Workshop(), Errands(self)
        for trial in self._trials:
            if trial not in self.findings:
                self.errands.run(partial(self._workshop.run, partial(study.run, trial)), self._found, self._failed)
        self._show()

    def close_down(self) -> None:
        if self._workshop:
            self._workshop.close()
            self.errands.close()
        super().close_down()

    def _found(self, finding: Finding) -> None:
        self.findings[finding.trial] = finding
        self._show()

    def _failed(self, problem: str) -> None:
        self.headline = problem
        self.update()

    def _show(self) -> None:
        for part in self._parts:
            part.discard()
        coverage = {
            trial: self.findings[trial].score.coverage.value for trial in self._trials if trial in self.findings
        }
        # Rows keep their places until all are in, so that none moves under a finger.
        trials = (
            sorted(coverage, key=lambda trial: -coverage[trial]) if len(coverage) == len(self._trials) else self._trials
        )
        self._parts = [Listing(self, LIST, COLUMNS, trials, self._cells, self._use, chosen=self._in_use)]
        if shown := [trial for trial in trials if trial in coverage]:
            labels = [trial.predictor for trial in shown]
            self._parts.append(
                Bars(self, self._chart_area, labels, [(theme.ACCENT, [coverage[trial] for trial in shown])])
            )
        self._parts[0].show()

    def _in_use(self, trial: Trial) -> bool:
        return (
            self.station.settings.prediction.enabled and trial.predictor == self.station.settings.prediction.predictor
        )

    def _cells(self, trial: Trial) -> list[Cell | str]:
        name = Cell(trial.predictor, note=f"order {trial.order}" if trial.order else "")
        use = Cell("In use", theme.ACCENT, "check") if self._in_use(trial) else Cell("Tap to use", theme.MUTED)
        if trial not in self.findings:
            return [name, "", "", Cell("Testing…", theme.MUTED), "", use]
        score = self.findings[trial].score
        coverage = f"{_percent(score.coverage)} ({score.coverage.low:.0f} to {score.coverage.high:.0f})"
        return [name, _percent(score.rate), _percent(score.accuracy), coverage, _percent(score.top3), use]

    def _use(self, trial: Trial) -> None:
        self.desk.change_settings({"prediction.enabled": True, "prediction.predictor": trial.predictor})


def _percent(estimate: Estimate | None) -> str:
    return f"{estimate.value:.0f}%" if estimate else ""
