"""The end screen: time, mistakes, and each step's time."""

import math

from PySide6.QtCore import QRectF

from app.events import Summary
from app.training import sentences
from app.ui import layout, theme
from app.ui.canvas import RIGHT, Canvas
from app.ui.panel import Panel
from app.ui.pictures import Pictures
from app.ui.portrait import Portrait
from assets.words import tr
from config.product import Product

ROWS, MOST_STEPS = 12, 24


class Result(Panel):
    def __init__(
        self, parent: Panel, product: Product, summary: Summary, pictures: Pictures, *, verdict: str, timed: bool
    ) -> None:
        super().__init__(parent, layout.STAGE)
        self._product, self.summary, self.verdict, self._timed = product, summary, verdict, timed
        card = layout.STAGE.adjusted(0, 4, 0, -4)
        self._overall, self._steps = card.adjusted(0, 0, -264, 0), card.adjusted(172, 0, 0, 0)
        if not timed:
            self._overall.moveCenter(card.center())
        Portrait(self, layout.band(self._overall, 4, 92).adjusted(6, 0, -6, 0), product, pictures)

    def draw(self, canvas: Canvas) -> None:
        summary = self.summary
        canvas.box(self._overall, theme.SURFACE)
        figures = ({tr("Time"): clock(summary.duration_s)} if self._timed else {}) | {
            tr("Mistakes"): str(summary.mistakes)
        }
        cells = layout.split(layout.band(self._overall, 100, 46).adjusted(14, 0, -6, 0), len(figures))
        for (name, figure), cell in zip(figures.items(), cells, strict=True):
            canvas.text(layout.band(cell, 0, 14), name, theme.BODY, theme.MUTED)
            canvas.text(layout.band(cell, 14, 30), figure, theme.DISPLAY)
        note = tr("Confirmed by hand") if summary.by_hand else tr("Checked by the camera")
        canvas.text(layout.band(self._overall, 148, 16).adjusted(14, 0, -6, 0), note, theme.SMALL, theme.MUTED)
        canvas.text(layout.band(self._overall, 166, 32).adjusted(14, 0, -6, 0), self.verdict, theme.LABEL, theme.ACCENT)
        if self._timed:
            self._draw_steps(canvas)

    def _draw_steps(self, canvas: Canvas) -> None:
        times = self.summary.step_s
        slowest = set(sorted(times, key=times.__getitem__)[-MOST_STEPS:])
        steps = [step for step in times if step in slowest]
        canvas.box(self._steps, theme.SURFACE)
        inner = self._steps.adjusted(14, 10, -14, -10)
        title = (
            tr("Time for each step") if len(steps) == len(times) else tr("The {count} longest steps", count=len(steps))
        )
        canvas.text(layout.band(inner, 0, 16), title, theme.LABEL)
        columns = layout.split(inner.adjusted(0, 20, 0, 0), math.ceil(len(steps) / ROWS), 12)
        rows = math.ceil(len(steps) / len(columns))
        height = min(24, columns[0].height() / rows)
        for number, step in enumerate(steps):
            self._draw_step(canvas, layout.band(columns[number // rows], number % rows * height, height), step)

    def _draw_step(self, canvas: Canvas, row: QRectF, step_id: str) -> None:
        time_s = self.summary.step_s[step_id]
        words = layout.band(row, 0, min(13, row.height() - 2.5))
        canvas.text(words.adjusted(0, 0, -30, 0), sentences.step_name(self._product, step_id), theme.SMALL, theme.MUTED)
        canvas.text(words, f"{time_s:.1f} s" if time_s < 59.95 else clock(time_s), theme.SMALL_BOLD, align=RIGHT)
        bar = layout.band(row, words.height() + 0.5, row.height() / 8)
        canvas.box(bar, theme.RAISED, bar.height() / 2)
        bar.setWidth(max(bar.height(), bar.width() * time_s / max(0.01, *self.summary.step_s.values())))
        canvas.box(bar, theme.ACCENT, bar.height() / 2)


def clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s), 60)
    return f"{minutes}:{seconds:02}"
