"""Showing the demonstration's screen, parts and all, to the simulated camera."""

from PySide6.QtCore import QObject, QPoint, QTimer
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtWidgets import QWidget

from app.ui import layout, theme
from app.ui.errands import Errands
from app.ui.kit import Held
from app.ui.panel import Panel
from hardware.camera_service import camera_pb2 as messages
from hardware.camera_service.client import CameraClient

PX_PER_MM = 1.4
EVERY_MS = 80


class CameraFeed(QObject):
    """A hand holds whichever part is being dragged."""

    def __init__(self, table: Panel, root: Panel, camera: CameraClient) -> None:
        super().__init__(table)
        self.plugged = True
        self._root, self._camera, self._errands = root, camera, Errands(self)
        self.timer = QTimer(self, interval=EVERY_MS)
        self.timer.timeout.connect(self._send)
        self.timer.start()

    def screen(self) -> messages.Scene:
        image = QImage((layout.TABLE.size() * PX_PER_MM).toSize(), QImage.Format.Format_RGB32)
        image.fill(theme.BACKGROUND)
        with QPainter(image) as painter:
            painter.scale(image.width() / self._root.width(), image.height() / self._root.height())
            self._root.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        return messages.Scene(screen=bytes(image.constBits()), width=image.width(), width_mm=layout.TABLE.width())

    def _send(self) -> None:
        if self._errands.busy:
            return
        scene = self.screen()
        scene.unplugged = not self.plugged
        for held in filter(Held.isVisible, self._root.findChildren(Held)):
            scene.hand.x, scene.hand.y = held.area.center().x(), held.area.center().y()
        # While the service starts there is nobody to show it to.
        self._errands.run(lambda: self._camera.simulate(scene), lambda _: None, lambda _: None)
