"""The plant at a glance, and this table's place in it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from app.plant.joining import join_plant, name_broker
from app.records.outbox import count_waiting
from app.ui import layout, theme
from app.ui.canvas import Canvas
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Prompt
from app.ui.supervisor.options import SWITCH, Option
from app.ui.supervisor.options_page import OptionsPage
from app.ui.supervisor.page import DeskPage, Tool
from assets.words import counted

if TYPE_CHECKING:
    from app.plant.sync import TableState

LOOK_MS, OFFLINE_S, CLOCK_S = 500, 30, 120
TABLES = areas.CONTENT.adjusted(0, 44, 0, 0)
OPTIONS = (
    Option(
        "plant.url",
        "Database",
        "Such as postgresql://tablecoach@server/plant. Enter nothing to leave the plant.",
        "text",
    ),
    Option("plant.name", "This table’s name", "For this list, and for its MQTT topics. By default, the PC’s.", "text"),
    Option("plant.broker", "MQTT broker", "Such as mqtts://table@server/tablecoach.", "text"),
    Option("plant.names", "Names in events", "If off, the broker learns only each person’s random id.", SWITCH),
)


class PlantPage(DeskPage[None]):
    title = "The plant"

    def load(self) -> None:
        pass

    def present(self, _: None) -> None:
        desk, plant = self.desk, self.station.settings.plant
        self.lines: list[Cell] = []
        self.rows: list[list[Cell]] = []
        self._listing: Listing[list[Cell]] | None = None
        set_up = Tool("Set up", partial(desk.go_to, PlantSetupPage), "sliders", primary=not plant.url)
        self.offer([Tool("The plant’s skills", partial(desk.open_tab, "Skills"), "medal")] * bool(plant.url), [set_up])
        if not (plant.url or plant.broker):
            self.emptiness = "This table works alone. With a shared database, trainees can walk up to any table."
        timer = QTimer(self, interval=LOOK_MS)
        timer.timeout.connect(self._look)
        timer.start()
        self._look()

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        for number, line in enumerate(self.lines):
            row = layout.band(areas.CONTENT, 20 * number, 19)
            canvas.icon(line.icon or "check", row.adjusted(0, 0, 16 - row.width(), 0).center(), 12, line.colour)
            canvas.text(row.adjusted(22, 0, 0, 0), line.text, theme.SMALL, line.colour)

    def _look(self) -> None:
        liaison, lines, tables = self.desk.door.window.liaison, [], []
        if link := liaison.link:
            link.watch()
            tables = link.tables
            lines.append(
                _health(
                    link.problem,
                    "This table is in step with the plant." if link.in_step else "This table is catching up.",
                )
            )
        if liaison.broker or liaison.broker_problem:
            count = count_waiting(self.station.database)
            waiting = f" {counted(count, 'event')} waiting." if count else ""
            problem = (liaison.broker.clash or liaison.broker.problem) if liaison.broker else liaison.broker_problem
            lines.append(_health(problem and problem + waiting, "The broker is connected." + waiting))
        online = sum(table.silent_s < OFFLINE_S for table in tables)
        headline = (
            f"{online} of {counted(len(tables), 'table')} online. The other pages show the whole plant."
            if tables
            else ""
        )
        if (lines, headline) != (self.lines, self.headline):
            self.lines, self.headline = lines, headline
            self.update()
        if (rows := list(map(_cells, tables))) != self.rows:
            if self._listing:
                self._listing.discard()
            columns = [("Table", 2), ("State", 3), ("Last contact", 2), ("Backlog", 3), ("", 2)]
            self.rows, self._listing = rows, Listing(self, TABLES, columns, rows, list, place=self.desk.place("tables"))
            self._listing.show()


class PlantSetupPage(OptionsPage):
    def present(self, _: None) -> None:
        self.list_options("This table and the plant", OPTIONS)
        self.offer([Tool("Back", self.desk.back, "previous")])

    def choose(self, key: str, value: object) -> None:
        desk, station, keep = self.desk, self.station, partial(super().choose, key)
        checks: dict[str, Callable[[str, str], str]] = {
            "plant.url": partial(join_plant, station.database, station.realm),
            "plant.broker": name_broker,
        }

        def check(password: str) -> None:
            desk.attempt("Connecting…", partial(checks[key], str(value), password), keep)

        if value and key in checks:
            Prompt(
                desk,
                "Its password",
                check,
                note="If it has one. It is kept on this PC, outside settings and backups.",
                secret=True,
            )
        else:
            keep(value)


def _health(problem: str | None, otherwise: str) -> Cell:
    return Cell(problem, theme.FAULT, "warning") if problem else Cell(otherwise, theme.MUTED, "check")


def _cells(table: "TableState") -> list[Cell]:
    offline = table.silent_s >= OFFLINE_S
    state = Cell("Offline", theme.CAUTION, "plug") if offline else Cell(table.state, theme.ACCENT, "check")
    backlog = (
        f"{table.unsent:,} to send, {max(0, table.behind):,} to fetch" if table.unsent or table.behind > 0 else "None"
    )
    clock = f"Its clock is {_span(abs(table.clock_ahead_s))} off" * (abs(table.clock_ahead_s) > CLOCK_S)
    return [
        Cell(table.name),
        state,
        Cell(f"{_span(table.silent_s)} ago" if offline else "Just now"),
        Cell(backlog),
        Cell(clock, theme.FAULT),
    ]


def _span(seconds: float) -> str:
    unit, length = next((each for each in [("day", 86_400), ("hour", 3600)] if seconds >= each[1]), ("minute", 60))
    return counted(max(1, round(seconds / length)), unit)
