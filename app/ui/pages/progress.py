"""The trainee's own progress."""

from collections.abc import Callable
from importlib import import_module

from app.training import encouragement, sentences
from app.training.session import Session
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, RIGHT, Canvas
from app.ui.errands import Errands
from app.ui.pages.page import Page
from app.ui.panel import Panel
from assets.words import tr

CHARTS, STEPS = layout.split(layout.band(layout.SHEET, 62, 204), 2)
WEAK_SHOWN = 4


class ProgressPage(Page):
    signed_in = True

    def __init__(self, parent: Panel, session: Session, *, back: Callable[[], None]) -> None:
        super().__init__(parent)
        self._standing, self._product, self._now = standing, product, now = (
            session.standing,
            session.product,
            session.tutor.now(),
        )
        needed, preferences = session.tutor.tests_needed(session.product), session.visit.preferences
        self.headline = encouragement.verdict(standing, session.qualification, needed)
        self.outlook = encouragement.forecast(standing, product, now, needed)
        if session.qualification.holds:
            self.outlook = encouragement.refresher(standing, now)
        elif session.qualification.awaits_sign_off:
            self.outlook = ""
        self._series = {tr("Mastery after each build, in %"): [100 * point.mastery for point in standing.curve]}
        if preferences.timing and standing.curve and all(point.duration_s for point in standing.curve):
            self._series[tr("Seconds for each build")] = [point.duration_s for point in standing.curve]
        self._height = CHARTS.height() / len(self._series)
        TouchButton(self, layout.flanks(preferences)[1][2], tr("Done"), back, icon="check", primary=True)
        if standing.curve:
            Errands(self).run(lambda: import_module("app.ui.plots"), lambda _: self._add_curves(), print)

    def draw(self, canvas: Canvas) -> None:
        canvas.text(layout.band(layout.SHEET, 6, 24), self.headline, theme.TITLE)
        canvas.text(layout.band(layout.SHEET, 32, 22), self.outlook, theme.BODY, theme.MUTED)
        for card in (CHARTS, STEPS):
            canvas.box(card, theme.SURFACE)
        for number, title in enumerate(self._series):
            canvas.text(layout.band(CHARTS, number * self._height + 6, 16).adjusted(10, 0, -10, 0), title, theme.LABEL)
        if not self._standing.curve:
            canvas.text(
                CHARTS.adjusted(16, 0, -16, 0),
                tr("Your curve starts with your first build."),
                theme.BODY,
                theme.MUTED,
                MIDDLE,
            )
        self._draw_weak_steps(canvas)

    def _draw_weak_steps(self, canvas: Canvas) -> None:
        inner, weak = STEPS.adjusted(10, 6, -10, 0), encouragement.weak_steps(self._standing, self._product, self._now)
        canvas.text(layout.band(inner, 0, 16), tr("Steps to work on"), theme.LABEL)
        if not weak:
            canvas.caption(inner, "check", tr("None. You know them all."), theme.BODY, theme.INK, theme.ACCENT)
        for number, step in enumerate(weak[:WEAK_SHOWN]):
            row, mastery = layout.band(inner, 24 + 44 * number, 40), self._standing.mastery(step, self._now)
            canvas.text(
                layout.band(row, 0, 14).adjusted(0, 0, -24, 0), sentences.step_name(self._product, step), theme.SMALL
            )
            canvas.text(layout.band(row, 0, 14), f"{mastery:.0%}", theme.SMALL_BOLD, align=RIGHT)
            canvas.box(bar := layout.band(row, 15.5, 3), theme.RAISED, 1.5)
            canvas.box(bar.adjusted(0, 0, (mastery - 1) * bar.width(), 0), theme.ACCENT, 1.5)
            canvas.text(
                layout.band(row, 20, 14),
                encouragement.explanation(self._standing, step, self._now),
                theme.SMALL,
                theme.MUTED,
            )

    def _add_curves(self) -> None:
        from app.ui.plots import Curve

        for number, values in enumerate(self._series.values()):
            area = layout.band(CHARTS, number * self._height + 24, self._height - 28).adjusted(6, 0, -8, 0)
            first = self._standing.builds - len(values) + 1
            Curve(self, area, dict(enumerate(values, first)), top=None if number else 100)
