"""What the panel's pages share."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from app.supervision.insight import Insight
from app.supervision.ledger import catch_up
from app.supervision.skills import Matrix, Stage, skills_matrix
from app.training import sentences
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas, text_width
from app.ui.listing import Cell
from app.ui.panel import Panel
from app.ui.supervisor import areas
from config.folders import Realm

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

Data = TypeVar("Data")

STAGE_LOOKS = {
    Stage.STRUGGLING: (theme.FAULT, "warning"),
    Stage.WITHDRAWN: (theme.FAULT, "cross"),
    Stage.EXPIRED: (theme.FAULT, "cross"),
    Stage.AWAITS_SIGN_OFF: (theme.CAUTION, "medal"),
    Stage.NOT_STARTED: (theme.MUTED, "minus"),
    Stage.STOPPED: (theme.MUTED, "pause"),
    Stage.TRAINING: (theme.INK, "chart"),
    Stage.QUALIFIED: (theme.ACCENT, "check"),
}


class Tool(NamedTuple):
    label: str
    action: Callable[[], object]
    icon: str | None = None
    primary: bool = False
    enabled: bool = True


class DeskPage(Panel, Generic[Data]):
    """`load` runs off the UI thread, and `present` then makes the widgets. After any change the page is made anew."""

    title, covers_tabs = "", False

    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk, areas.HEADING.united(areas.TOOLS))
        self.desk, self.station, self.scope = desk, desk.station, desk.filters.scope
        self.product = desk.products.get(self.scope.product)
        self.headline = self.emptiness = ""
        self._cards: list[tuple[QRectF, str, Mapping[str, QColor]]] = []

    def load(self) -> Data:
        raise NotImplementedError

    def present(self, data: Data) -> None:
        raise NotImplementedError

    def close_down(self) -> None:
        self.discard()

    def insight(self) -> Insight:
        catch_up(self.station.database)
        return Insight(self.station.database, self.scope)

    def matrix(self) -> Matrix:
        station = self.station
        catch_up(station.database)
        return skills_matrix(station.database, self.desk.products, station.settings.coach, station.session.tutor.now())

    def step_name(self, step: str) -> str:
        return sentences.step_name(self.product, step) if self.product and step in self.product.step else step

    def offer(self, left: Sequence[Tool], right: Sequence[Tool] = ()) -> None:
        """The row of buttons under the content: filters and ways back on the left, actions on the right."""
        tools = [*left, *right]
        widths = [min(190, max(84, text_width(tool.label, theme.SMALL_BOLD) + 40)) for tool in tools]
        spare, x = areas.TOOLS.width() - sum(widths) - 6 * (len(tools) - 1), areas.TOOLS.left()
        for number, (tool, width) in enumerate(zip(tools, widths, strict=True)):
            width *= 1 + min(0, spare) / sum(widths)
            x += max(0, spare) * (number == len(left))
            area = QRectF(x, areas.TOOLS.top(), width, areas.TOOLS.height())
            TouchButton(
                self, area, tool.label, tool.action, icon=tool.icon, primary=tool.primary, style=theme.SMALL_BOLD
            ).setEnabled(tool.enabled)
            x += width + 6

    def card(self, area: QRectF, title: str, legend: Mapping[str, QColor] | None = None) -> QRectF:
        """Returns the room under its title."""
        self._cards.append((area, title, legend or {}))
        return area.adjusted(8, 42 if legend else 28, -8, -6)

    def show_empty(self, text: str, *, filtered: bool = True) -> None:
        """Say why there is nothing, and offer the quickest way to something."""
        desk, middle = self.desk, layout.band(areas.CONTENT, 232, 40).adjusted(362, 0, -362, 0)
        self.emptiness = text
        if filtered and desk.filters.narrowed:
            self.emptiness = f"Nothing matches {desk.filters.who}, {desk.filters.when.lower()}."
            TouchButton(self, middle, "Clear the filters", desk.clear_filters, primary=True)
        elif self.station.realm is Realm.SIMULATED:
            TouchButton(self, middle, "Add a simulated class", desk.add_sample_class, icon="simulated", primary=True)

    def draw(self, canvas: Canvas) -> None:
        canvas.text(layout.band(areas.HEADING, 0, 24), self.title, theme.TITLE)
        canvas.text(layout.band(areas.HEADING, 24, 16), self.headline, theme.BODY, theme.MUTED)
        for area, title, legend in self._cards:
            canvas.box(area, theme.SURFACE)
            canvas.text(layout.band(area, 7, 16).adjusted(10, 0, -10, 0), title, theme.LABEL)
            x = area.left() + 10
            for name, colour in legend.items():
                canvas.box(QRectF(x, area.top() + 28, 7, 7), colour, 2)
                canvas.text(QRectF(x + 10, area.top() + 25, 200, 13), name, theme.TINY, theme.MUTED)
                x += text_width(name, theme.TINY) + 22
        if self.emptiness:
            canvas.icon(self.desk.tab.icon, layout.band(areas.CONTENT, 90, 60).center(), 56, theme.FAINT)
            canvas.text(
                layout.band(areas.CONTENT, 162, 56).adjusted(200, 0, -200, 0),
                self.emptiness,
                theme.KEY,
                theme.MUTED,
                MIDDLE,
            )


def stage_cell(stage: Stage, note: str = "") -> Cell:
    return Cell(stage.label, *STAGE_LOOKS.get(stage, (theme.CAUTION, "repeat")), note)
