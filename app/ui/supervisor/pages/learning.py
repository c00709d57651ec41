"""How fast are people learning?"""

import math

from app.supervision.insight import Learning
from app.ui import layout
from app.ui.plots import Curve
from app.ui.supervisor import areas
from app.ui.supervisor.page import DeskPage
from assets.words import counted


class LearningPage(DeskPage[Learning]):
    title = "How fast are people learning?"

    def load(self) -> Learning:
        return self.insight().learning()

    def present(self, learning: Learning) -> None:
        self.offer(self.desk.filters.tools())
        if not learning.people:
            self.show_empty(
                "This follows people from their first build to their thirtieth: time, mistakes and mastery."
            )
            return
        self.headline = "Nobody has passed the tests yet."
        if learning.builds_to_pass:
            self.headline = (
                f"{counted(learning.qualified, 'person', 'people')} passed the tests, "
                f"after a median of {learning.builds_to_pass:g} builds."
            )
        self.headline += " Along each chart: a person’s first build, their second, and so on."
        charts: dict[str, tuple[dict[int, float], float | None]] = {
            "Mastery, mean %": ({number: 100 * share for number, share in learning.mastery.items()}, 100),
            "Seconds for a build, median": (learning.duration_s, None),
            "Mistakes in a build, mean": (learning.mistakes, None),
            "People who got this far": (dict(learning.people), 2 * math.ceil(max(learning.people.values()) / 2)),
        }
        cells = [cell for top in (0, 181) for cell in layout.split(layout.band(areas.CONTENT, top, 173), 2)]
        for (title, (points, top)), cell in zip(charts.items(), cells, strict=True):
            room = self.card(cell, title if points else f"{title}: not recorded")
            if points:
                Curve(self, room, points, top=top)
