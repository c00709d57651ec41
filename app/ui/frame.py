"""A window into which the table's millimetres are fitted, and which follows each contact."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPalette, QResizeEvent, QShowEvent, QTransform
from PySide6.QtWidgets import QWidget

from app.ui import layout, theme
from app.ui.panel import Panel
from app.ui.touch import TouchRouter

FULL_PX_PER_MM = 3840 / layout.TABLE.width()


class Frame(QWidget):
    def __init__(self) -> None:
        super().__init__(None)
        self.setWindowTitle("Tablecoach")
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        self.setMinimumSize(800, 450)
        self.follow_theme()
        self.true_px_per_mm: float | None = None
        self.root = Panel(None, layout.TABLE)
        self.root.setParent(self)
        self._router = TouchRouter(self.root, self.tell)

    @property
    def picture_density(self) -> float:
        """Pictures come in two densities, so that resizing a window does not render them again and again."""
        sharp = self.root.to_pixels.m11() * self.devicePixelRatioF() > FULL_PX_PER_MM * 0.55
        return FULL_PX_PER_MM / (1 if sharp else 2)

    def tell(self, problem: str) -> None:
        """Show why the user's action failed."""
        raise NotImplementedError

    def follow_theme(self) -> None:
        self.setPalette(QPalette(theme.BACKGROUND, theme.BACKGROUND))

    def toggle_fullscreen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def pixel_at(self, point_mm: QPointF) -> QPointF:
        return self.root.to_pixels.map(point_mm)

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._router)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_table()

    def fit_table(self) -> None:
        table = layout.TABLE
        scale = min(self.width() / table.width(), self.height() / table.height())
        if self.isFullScreen() and self.true_px_per_mm:
            scale = min(scale, self.true_px_per_mm)
        # On a larger table, the layout stays at the trainee's edge.
        spare_x, spare_y = self.width() - scale * table.width(), self.height() - scale * table.height()
        top = spare_y if scale == self.true_px_per_mm else spare_y / 2
        self._router.cancel_all()
        self.root.lay_out(QTransform(scale, 0, 0, scale, round(spare_x / 2), round(top)))

    def focusNextPrevChild(self, _: bool) -> bool:
        """Tab is a key like any other."""
        return False
