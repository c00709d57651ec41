"""The trainee's learning curves. Importing this is slow, so it is done off the UI thread."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QTransform

from app.ui import theme
from app.ui.canvas import font_family
from app.ui.panel import Panel


class Curve(Panel):
    """One value for each build, from 0 up to `top`. The last is build number `last`."""

    def __init__(self, parent: Panel, area: QRectF, values: Sequence[float], *, top: float, last: int) -> None:
        self.plot: pg.PlotWidget | None = None
        super().__init__(parent, area)
        self.plot = plot = pg.PlotWidget(self, background=theme.SURFACE, enableMenu=False)
        builds = range(last - len(values) + 1, last + 1)
        self.line = plot.plot(
            list(builds), list(values), symbol="o", symbolBrush=theme.ACCENT, symbolPen=None, antialias=True
        )
        plot.setRange(xRange=(builds[0] - 0.5, max(last, 5) + 0.5), yRange=(-0.06 * top, 1.12 * top), padding=0)
        plot.hideButtons()
        ticks = {"left": [0, top / 2, top], "bottom": builds[:: 1 + len(builds) // 10]}
        for side, places in ticks.items():
            axis = plot.getAxis(side)
            axis.setTicks([[(at, f"{at:.0f}") for at in places]])
            axis.setPen(theme.FAINT)
            axis.setTextPen(theme.MUTED)
        self.lay_out(self.to_pixels)
        self.show()

    def lay_out(self, to_pixels: QTransform) -> None:
        super().lay_out(to_pixels)
        if self.plot:
            scale, font = to_pixels.m11(), QFont(font_family())
            font.setPixelSize(round(8 * scale))
            self.plot.setGeometry(self.rect())
            self.line.setPen(pg.mkPen(theme.ACCENT, width=1.2 * scale))
            self.line.setSymbolSize(4 * scale)
            self.plot.getAxis("left").setWidth(22 * scale)
            self.plot.getAxis("bottom").setHeight(14 * scale + 4)
            for side in ("left", "bottom"):
                self.plot.getAxis(side).setTickFont(font)
