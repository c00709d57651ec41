"""Which step causes the mistakes, and which part is confused with which?"""

from app.supervision.insight import Confusion, Troubles
from app.ui import layout, theme
from app.ui.listing import Listing
from app.ui.plots import Bars
from app.ui.supervisor import areas
from app.ui.supervisor.page import DeskPage
from app.ui.supervisor.product_map import Mark, ProductMap
from assets.words import capital, counted

CHART, CONFUSIONS = layout.split(areas.CONTENT, 2)
MOST_BARS, MOST_MARKS = 8, 10


class MistakesPage(DeskPage[Troubles]):
    title = "Which step causes the mistakes?"

    def load(self) -> Troubles:
        return self.insight().troubles()

    def present(self, troubles: Troubles) -> None:
        self.offer(self.desk.filters.tools())
        if not troubles.builds:
            self.show_empty(
                "After the first builds under a camera, this shows the hardest steps, and the parts that get mixed up."
            )
            return
        builds, worst = counted(troubles.builds, "build"), troubles.steps[:MOST_BARS]
        if not worst:
            self.emptiness = f"No mistakes in {builds}, and no step needed extra help."
            return
        self.headline = f"No mistakes in {builds}."
        if worst[0].mistakes:
            total = sum(step.mistakes for step in troubles.steps)
            self.headline = (
                f"Hardest: {self.step_name(worst[0].step)}, with {worst[0].mistakes:,} of the "
                f"{counted(total, 'mistake')} in {builds}."
            )
        legend = {"Mistakes": theme.FAULT, "Hesitated, or asked for help": theme.MUTED}
        rates = [
            [100 * count / troubles.builds for count in counts]
            for counts in zip(*(step[1:] for step in worst), strict=True)
        ]
        chart = self.card(CHART, "Per 100 builds", legend)
        Bars(self, chart, [self.step_name(step.step) for step in worst], list(zip(legend.values(), rates, strict=True)))
        room = self.card(layout.band(CONFUSIONS, 0, 212), "The wrong part that goes into each slot most")
        if self.product:
            marks: dict[str, Mark] = {}
            for each in troubles.confusions:
                if len(marks) < MOST_MARKS and each.part != each.wanted:
                    marks.setdefault(each.step, Mark(f"{each.times:,}×", theme.FAULT, each.part))
            ProductMap(self, room, self.product, self.desk.pictures(self.product)).mark(marks)
        Listing(
            self, CONFUSIONS.adjusted(0, 220, 0, 0), [("", 7), ("", 4), ("", 1.6)], troubles.confusions, self._cells
        )

    def _cells(self, confusion: Confusion) -> list[str]:
        parts, steps = (self.product.parts, self.product.step) if self.product else ({}, {})
        part, wanted = (parts[each].name if each in parts else each for each in (confusion.part, confusion.wanted))
        what = f"{part} too early" if confusion.part == confusion.wanted else f"{part} for {wanted}"
        return [
            capital(what),
            steps[confusion.step].name if confusion.step in steps else confusion.step,
            f"{confusion.times:,}×",
        ]
