"""A draft on the simulated table, with records of its own that are thrown away."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPointF, QTimer

from app.events import Mode
from app.station import Station
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.panel import Panel
from app.ui.table import Table
from app.ui.touch import Control
from config.folders import Realm
from config.product import Product

POLL_MS = 50


class Preview(Control):
    def __init__(
        self, parent: Panel, product: Product, folder: Path, px_per_mm: float, back: Callable[[], None]
    ) -> None:
        super().__init__(parent, layout.TABLE)
        self._scratch = tempfile.TemporaryDirectory()
        self.station = Station(Path(self._scratch.name), Realm.SIMULATED, headless=True)
        self.station.try_out(product, folder)
        self.station.session.choose_mode(Mode.GUIDED)
        self.table = Table(self, self.station, px_per_mm, changed=self._keep_up)
        self.table.guide()
        TouchButton(
            self,
            layout.CORNER_BUTTONS[0].united(layout.CORNER_BUTTONS[2]),
            "Back to the editor",
            back,
            icon="previous",
            style=theme.SMALL_BOLD,
        )
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._keep_up)
        self._timer.start()
        self.show()

    def press(self, point: QPointF) -> None:
        """The panel under it cannot be pressed."""

    def close_down(self) -> None:
        self._timer.stop()
        self.table.close_down()
        self.station.close()
        self._scratch.cleanup()
        self.discard()

    def _keep_up(self) -> None:
        self.station.session.poll()
        self.table.refresh()
