"""Charts on the table. Importing this is slow, so it is done off the UI thread."""

import math
from collections.abc import Mapping, Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QTransform

from app.ui import theme
from app.ui.canvas import plain_font, text_width
from app.ui.panel import Panel

TICKS = theme.TINY


class Plot(Panel):
    """The left axis takes `left_mm` for its labels."""

    def __init__(self, parent: Panel, area: QRectF, left_mm: float) -> None:
        self.plot: pg.PlotWidget | None = None
        super().__init__(parent, area)
        self._left_mm = left_mm
        self.plot = pg.PlotWidget(self, background=theme.SURFACE, enableMenu=False)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        for axis in map(self.plot.getAxis, ("left", "bottom")):
            axis.setPen(theme.FAINT)
            axis.setTextPen(theme.MUTED)
            axis.setStyle(tickLength=0, hideOverlappingLabels=False)

    def frame(
        self, x: tuple[float, float], y: tuple[float, float], bottom: Mapping[float, str], left: Mapping[float, str]
    ) -> None:
        """Set the ranges and the labels along the axes, and show."""
        assert self.plot
        self.plot.setRange(xRange=x, yRange=y, padding=0)
        for side, ticks in (("bottom", bottom), ("left", left)):
            self.plot.getAxis(side).setTicks([list(ticks.items())])
        self.lay_out(self.to_pixels)
        self.show()

    def lay_out(self, to_pixels: QTransform) -> None:
        super().lay_out(to_pixels)
        if self.plot:
            scale, font = to_pixels.m11(), plain_font()
            font.setPixelSize(round(TICKS.size_mm * scale))
            self.plot.setGeometry(self.rect())
            self.plot.getAxis("left").setWidth(self._left_mm * scale)
            self.plot.getAxis("bottom").setHeight(14 * scale + 4)
            for side in ("left", "bottom"):
                self.plot.getAxis(side).setStyle(tickFont=font, tickTextOffset=round(3 * scale))
            self.restyle(scale, font)

    def restyle(self, px_per_mm: float, font: QFont) -> None:
        """Size whatever pyqtgraph measures in pixels."""


class Curve(Plot):
    """A value for each number of a build, from 0 up to `top`."""

    def __init__(self, parent: Panel, area: QRectF, points: Mapping[int, float], *, top: float | None = None) -> None:
        super().__init__(parent, area, 22)
        assert self.plot
        self.line = self.plot.plot(
            list(points), list(points.values()), symbol="o", symbolBrush=theme.ACCENT, symbolPen=None, antialias=True
        )
        builds, top = range(min(points), max(*points, 5) + 1), top or _round_up(max(points.values()))
        ticks = {float(at): str(at) for at in builds[:: 1 + len(builds) // 9]}
        self.frame((builds[0] - 0.5, builds[-1] + 0.7), (-0.06 * top, 1.12 * top), ticks, _scale(top))

    def restyle(self, px_per_mm: float, font: QFont) -> None:
        self.line.setPen(pg.mkPen(theme.ACCENT, width=1.2 * px_per_mm))
        self.line.setSymbolSize(4 * px_per_mm)


class Columns(Plot):
    """Upright bars, of which every other has its label."""

    def __init__(self, parent: Panel, area: QRectF, labels: Sequence[str], values: Sequence[float]) -> None:
        super().__init__(parent, area, 24)
        assert self.plot
        self.bars = pg.BarGraphItem(
            x=range(len(values)), height=values, width=0.7, brush=theme.ACCENT, pen=pg.mkPen(None)
        )
        self.plot.addItem(self.bars)
        top, ticks = _round_up(max(*values, 2)), {float(at): labels[at] for at in range(len(labels) - 1, -1, -2)}
        self.frame((-0.8, len(values)), (0, 1.1 * top), ticks, _scale(top))


class Bars(Plot):
    """A row for each label, from the top down, with a bar of each colour and its value beside it."""

    def __init__(
        self,
        parent: Panel,
        area: QRectF,
        labels: Sequence[str],
        series: Sequence[tuple[QColor, Sequence[float]]],
        *,
        top: float | None = None,
    ) -> None:
        room_mm = min(area.width() * 0.48, max(text_width(label, TICKS) for label in labels) * 1.06 + 8)
        super().__init__(parent, area, room_mm)
        assert self.plot
        self._labels, self._room_mm, self._figures, self.bars = labels, room_mm, [], []
        height, top = 0.76 / len(series), top or _round_up(max(value for _, values in series for value in values))
        for number, (colour, values) in enumerate(series):
            places = [-row - (number - (len(series) - 1) / 2) * height for row in range(len(values))]
            self.bars.append(
                pg.BarGraphItem(x0=0, y=places, width=values, height=0.9 * height, brush=colour, pen=pg.mkPen(None))
            )
            self.plot.addItem(self.bars[-1])
            for value, place in zip(values, places, strict=True):
                self._figures.append(figure := pg.TextItem(f"{value:.{int(top <= 20)}f}", colour, anchor=(0, 0.5)))
                figure.setPos(value, place)
                self.plot.addItem(figure)
        self.frame((0, 1.14 * top), (0.4 - max(5, len(labels)), 0.6), _scale(top), {})

    def restyle(self, px_per_mm: float, font: QFont) -> None:
        assert self.plot
        metrics, room = QFontMetricsF(font), (self._room_mm - 5) * px_per_mm
        labels = [metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, room) for label in self._labels]
        self.plot.getAxis("left").setTicks([[(-row, label) for row, label in enumerate(labels)]])
        for figure in self._figures:
            figure.setFont(font)


def _round_up(value: float) -> float:
    """To a number whose half is round too."""
    unit = 10 ** math.floor(math.log10(value or 1))
    return float(next(step * unit for step in (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10) if step * unit >= value))


def _scale(top: float) -> dict[float, str]:
    return {at: f"{at:g}" for at in (0, top / 2, top)}
