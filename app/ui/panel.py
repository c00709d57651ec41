"""The base of every widget: it has an area on the table, and draws in the table's millimetres."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from app.ui.canvas import Canvas


class Panel(QWidget):
    """`parent` owns it. The root has none, and its `to_pixels` says where the table lies in the window."""

    def __init__(self, parent: "Panel | None", area: QRectF) -> None:
        super().__init__(parent)
        self.area = area
        self.to_pixels = QTransform()
        self._pixels = QRect()
        if parent:
            self.lay_out(parent.to_pixels)

    @property
    def root(self) -> "Panel":
        parent = self.parent()
        return parent.root if isinstance(parent, Panel) else self

    def lay_out(self, to_pixels: QTransform) -> None:
        self.to_pixels = to_pixels
        self._pixels = to_pixels.mapRect(self.area).toAlignedRect()
        parent = self.parent()
        self.setGeometry(
            self._pixels.translated(-parent._pixels.topLeft()) if isinstance(parent, Panel) else self._pixels
        )
        for child in self.children():
            if isinstance(child, Panel):
                child.lay_out(to_pixels)

    def centre_on(self, point: QPointF, size: QSizeF | None = None) -> None:
        self.area = QRectF(QPointF(), size or self.area.size())
        self.area.moveCenter(point)
        self.lay_out(self.to_pixels)

    def redraw(self, area: QRectF) -> None:
        """Like `update`, for part of the panel."""
        self.update(
            self.to_pixels.mapRect(area).toAlignedRect().translated(-self._pixels.topLeft()).adjusted(-1, -1, 1, 1)
        )

    def discard(self) -> None:
        self.hide()
        self.deleteLater()

    def draw(self, canvas: Canvas) -> None:
        """Draw the panel; the background is already there."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.translate(-self._pixels.topLeft())
            painter.setTransform(self.to_pixels, combine=True)
            self.draw(Canvas(painter))


class Drawing(Panel):
    """A panel that is no more than a function of a canvas."""

    def __init__(self, parent: Panel, area: QRectF, draw: Callable[[Canvas], None]) -> None:
        super().__init__(parent, area)
        self._draw = draw

    def draw(self, canvas: Canvas) -> None:
        self._draw(canvas)
