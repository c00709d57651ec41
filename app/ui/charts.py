"""A study's findings as charts, drawn without a window."""

import html
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from app.ui.application import make_offscreen_application
from app.ui.canvas import font_family
from config.errors import UserError
from predictors.evaluation import METRICS, Estimate
from predictors.study import Finding

SIZE = 1400, 760
INK = "#1c2530"
# Okabe and Ito's colours, which colour-blind readers can tell apart; lines differ in their markers too.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a8a8a")
MARKERS = ("o", "s", "t", "d", "star", "p")

Series = Mapping[str, Mapping[str, Estimate | None]]


def write_charts(findings: Sequence[Finding], folder: Path, source: str) -> list[Path]:
    make_offscreen_application()
    QApplication.setFont(QFont(font_family(), 12))
    sets = defaultdict(list)
    for finding in findings:
        sets[finding.trial.group, finding.trial.protocol].append(finding)
    paths: list[Path] = []
    for (group, protocol), its in sets.items():
        for name, title, plot in _plots(its):
            plot.setTitle(html.escape(f"{title}: {source}, {group}, {protocol}"), color=INK, size="15pt")
            stem = re.sub(r"\W+", "-", f"{name} {group} {protocol}")
            taken = any(path.stem.casefold() == stem.casefold() for path in paths)
            paths.append(path := folder / (f"{stem}-{len(paths)}.png" if taken else f"{stem}.png"))
            plot.resize(*SIZE)
            plot.show()
            QApplication.processEvents()
            if not plot.grab().save(str(path)):
                raise UserError(f"{path} could not be written. Check the folder's rights and the free space.")
            plot.close()
    return paths


def _plots(findings: Sequence[Finding]) -> Iterator[tuple[str, str, pg.PlotWidget]]:
    whole = [finding for finding in findings if finding.trial.most is None]
    by_order: defaultdict[str, dict[str, Estimate]] = defaultdict(dict)
    by_builds: defaultdict[str, dict[str, Estimate]] = defaultdict(dict)
    for finding in findings:
        trial, coverage = finding.trial, finding.score.coverage
        if trial.most:
            by_builds[trial.predictor][str(trial.most)] = coverage
        elif trial.order:
            by_order[trial.predictor][str(trial.order)] = coverage
    worst_first = sorted(whole, key=lambda each: (each.score.coverage.value, -(each.trial.order or 0)))
    best = {(each.trial.predictor, each.trial.tuned): each for each in worst_first}
    shown = [finding for finding in whole if finding in best.values()]
    metrics = {metric: {each.trial.label: getattr(each.score, metric) for each in shown} for metric in METRICS}
    yield "predictors", "Predictors" + ", each at its best order" * (len(shown) < len(whole)), _bars(metrics)
    if any(len(points) > 1 for points in by_order.values()):
        yield "orders", "Coverage by order", _lines(by_order, "Order")
    if by_builds:
        yield "learning", "Coverage by builds learned from", _lines(by_builds, "Builds of each product, at most")
    for finding in shown:
        if finding.importances:
            shares = {name: Estimate(*[100 * share] * 3) for name, share in finding.importances.items()}
            yield f"importances {finding.trial.label}", f"Importances in {finding.trial.label}", _bars({"": shares})


def _frame(series: Series, across: str) -> tuple[pg.PlotWidget, list[str]]:
    plot = pg.PlotWidget(background="w")
    names = list(dict.fromkeys(name for points in series.values() for name in points))
    plot.setAntialiasing(True)
    plot.plotItem.setContentsMargins(16, 12, 24, 12)
    for side, label in (("left", "Percent"), ("bottom", across)):
        axis = plot.getAxis(side)
        axis.setLabel(label)
        axis.setPen(INK)
        axis.setTextPen(INK)
    plot.getAxis("bottom").setTicks(
        [[(at, textwrap.fill(name, 10, break_long_words=False)) for at, name in enumerate(names)]]
    )
    plot.getAxis("bottom").setHeight(84)
    plot.getAxis("left").setTicks([[(at, str(at)) for at in range(0, 101, 20)]])
    plot.showGrid(y=True, alpha=0.15)
    plot.setRange(xRange=(-0.6, len(names) - 0.4), yRange=(0, 116), padding=0)
    plot.hideButtons()
    plot.addLegend(offset=(-10, 2), colCount=6, labelTextColor=INK, labelTextSize="11pt", horSpacing=24)
    return plot, names


def _bars(series: Series) -> pg.PlotWidget:
    (plot, names), width = _frame(series, ""), 0.8 / len(series)
    for number, (label, points) in enumerate(series.items()):
        x, value, low, high = _columns(points, names)
        x += (number - (len(series) - 1) / 2) * width
        plot.addItem(
            pg.BarGraphItem(x=x, height=value, width=0.92 * width, brush=COLOURS[number], pen=None, name=label or None)
        )
        plot.addItem(pg.ErrorBarItem(x=x, y=value, top=high - value, bottom=value - low, pen=INK))
    return plot


def _lines(series: Series, across: str) -> pg.PlotWidget:
    plot, names = _frame(series, across)
    for number, (label, points) in enumerate(series.items()):
        (x, value, low, high), colour = _columns(points, names), COLOURS[number % len(COLOURS)]
        style = Qt.PenStyle.SolidLine if number < len(COLOURS) else Qt.PenStyle.DashLine
        marker = {"symbol": MARKERS[number % len(MARKERS)], "symbolBrush": colour, "symbolPen": None, "symbolSize": 11}
        plot.plot(x, value, pen=pg.mkPen(colour, width=2.5, style=style), name=label, antialias=True, **marker)
        plot.addItem(pg.ErrorBarItem(x=x, y=value, top=high - value, bottom=value - low, beam=0.05, pen=colour))
    return plot


def _columns(points: Mapping[str, Estimate | None], names: Sequence[str]) -> NDArray[np.float64]:
    """Places along the axis, values, and the two ends of their intervals."""
    return np.array([(names.index(name), *point) for name, point in points.items() if point], float).reshape(-1, 4).T
