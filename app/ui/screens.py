"""Which screen is the table, and how large it is."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import SIGNAL, SLOT, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QInputDevice, QScreen

from app.doctor import Finding
from app.ui import layout
from config import settings

if TYPE_CHECKING:
    from app.ui.window import Window

# Screens report their size roughly.
TABLE_SIZED_MM = 0.93 * layout.TABLE.width()
SETTLE_MS = 500


def pick_screen(wishes: settings.Screen) -> tuple[QScreen, float]:
    """The screen, and its width in millimetres. If the named one is unplugged, another stands in at its own size."""
    screens = QGuiApplication.screens()
    tables = [screen for screen in screens if screen.physicalSize().width() >= TABLE_SIZED_MM]
    named = [screen for screen in screens if screen.name() == wishes.name]
    screen = next(iter(named or tables), QGuiApplication.primaryScreen())
    return screen, (wishes.width_mm if named or not wishes.name else None) or screen.physicalSize().width()


def place_window(window: "Window", wishes: settings.Screen, *, fullscreen: bool | None = None) -> None:
    screen, width_mm = pick_screen(wishes)
    if fullscreen is None:
        fullscreen = width_mm >= TABLE_SIZED_MM if wishes.mode == "auto" else wishes.mode == "fullscreen"
    window.true_px_per_mm = screen.size().width() / width_mm if width_mm >= TABLE_SIZED_MM else None
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.setScreen(screen)
    room = screen.availableGeometry()
    window.resize(layout.TABLE.size().scaled(room.size().toSizeF() * 0.92, Qt.AspectRatioMode.KeepAspectRatio).toSize())
    window.move(room.center() - window.rect().center())
    if fullscreen:
        window.setGeometry(screen.geometry())
        window.showFullScreen()
    else:
        window.show()
    window.fit_table()


def follow_screens(window: "Window", place: Callable[[], None]) -> None:
    """Place it anew, once things have settled, when a screen comes, goes or is rescaled."""
    application, settled = QGuiApplication.instance(), QTimer(window, interval=SETTLE_MS, singleShot=True)
    assert isinstance(application, QGuiApplication)
    settled.timeout.connect(lambda: place() if window.isVisible() else None)
    watched: set[QScreen] = set()

    def watch() -> None:
        for screen in set(application.screens()) - watched:
            watched.add(screen)
            QObject.connect(screen, SIGNAL("geometryChanged(QRect)"), settled, SLOT("start()"))

    watch()
    settled.timeout.connect(watch)
    for change in ("screenAdded", "screenRemoved"):
        QObject.connect(application, SIGNAL(f"{change}(QScreen*)"), settled, SLOT("start()"))


def examine_screen(wishes: settings.Screen) -> Finding:
    _ = QGuiApplication.instance() or QGuiApplication([])
    screen, width_mm = pick_screen(wishes)
    if wishes.name not in (None, screen.name()):
        return Finding(
            "screen", "problem", f"{wishes.name} is not connected. Plug it in, or choose another under Settings."
        )
    pixels = screen.size() * screen.devicePixelRatio()
    touch = any(device.type() is QInputDevice.DeviceType.TouchScreen for device in QInputDevice.devices())
    fit = "The table is drawn true to size." if width_mm >= TABLE_SIZED_MM else "The table is scaled to fit."
    size = (
        f"{pixels.width()} x {pixels.height()} pixels, {width_mm:.0f} mm wide, {'with' if touch else 'without'} touch"
    )
    return Finding("screen", "ok", f"{screen.name() or 'The screen'}: {size}. {fit}")
