"""Every build, the latest first."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from app.events import Status
from app.supervision.insight import Entry, Insight
from app.supervision.reports import moment
from app.ui import theme
from app.ui.listing import Cell, Listing
from app.ui.result import clock
from app.ui.supervisor import areas
from app.ui.supervisor.page import DeskPage
from app.ui.supervisor.pages.replay import ReplayPage
from assets.words import counted

COLUMNS = ("Began", 2.4), ("Who", 4), ("Mode", 1.6), ("Outcome", 1.8), ("Time", 1.2), ("Mistakes", 1.4)


class Entries(Sequence[Entry]):
    """Read a screenful at a time."""

    def __init__(self, insight: Insight) -> None:
        self._insight, self._count = insight, insight.count()

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, at: Any) -> Any:
        places = range(self._count)[at]
        return (
            self._insight.entries(places.start, len(places)) if isinstance(at, slice) else self[places : places + 1][0]
        )


class BuildsPage(DeskPage[Entries]):
    title = "Builds"

    def load(self) -> Entries:
        return Entries(self.insight())

    def present(self, entries: Entries) -> None:
        self.offer(self.desk.filters.tools())
        if not entries:
            self.show_empty("Every build is listed here once it is over, and can be replayed step by step.")
            return
        self.headline = f"{counted(len(entries), 'build')}. Tap one to replay it."
        Listing(self, areas.CONTENT, COLUMNS, entries, _cells, self._replay, place=self.desk.place(repr(self.scope)))

    def _replay(self, entry: Entry) -> None:
        self.desk.go_to(partial(ReplayPage, entry=entry))


def _cells(entry: Entry) -> list[Cell | str]:
    outcome = Cell("Given up", theme.MUTED) if entry.status == Status.ABANDONED else entry.status.capitalize()
    mistakes = (
        Cell(str(entry.mistakes), theme.FAULT, "warning")
        if entry.mistakes
        else Cell("Not checked" if entry.mistakes is None else "None", theme.MUTED)
    )
    who = entry.name or Cell("Guest" if entry.mode else "Not named", theme.MUTED)
    return [
        moment(entry.time),
        who,
        (entry.mode or "").capitalize(),
        outcome,
        clock(entry.duration_s) if entry.duration_s else "",
        mistakes,
    ]
