"""Which screen is the table, and how large it is."""

from PySide6.QtGui import QGuiApplication, QInputDevice, QScreen

from app.ui import layout
from config import settings
from config.errors import UserError, one_of

# Screens report their size roughly.
TABLE_SIZED_MM = 0.93 * layout.TABLE.width()


def pick_screen(wishes: settings.Screen) -> tuple[QScreen, float]:
    """The screen, and its width in millimetres."""
    screens = {screen.name(): screen for screen in QGuiApplication.screens()}
    if wishes.name is None:
        tables = [screen for screen in screens.values() if screen.physicalSize().width() >= TABLE_SIZED_MM]
        screen = next(iter(tables), QGuiApplication.primaryScreen())
    elif wishes.name in screens:
        screen = screens[wishes.name]
    else:
        raise UserError(f"screen > name: there is no '{wishes.name}'. Use {one_of(screens)}.")
    return screen, wishes.width_mm or screen.physicalSize().width()


def describe_screen(wishes: settings.Screen) -> str:
    _ = QGuiApplication.instance() or QGuiApplication([])
    screen, width_mm = pick_screen(wishes)
    pixels = screen.size() * screen.devicePixelRatio()
    touch = any(device.type() is QInputDevice.DeviceType.TouchScreen for device in QInputDevice.devices())
    fit = "The table is drawn true to size." if width_mm >= TABLE_SIZED_MM else "The table is scaled to fit."
    size = (
        f"{pixels.width()} x {pixels.height()} pixels, {width_mm:.0f} mm wide, {'with' if touch else 'without'} touch"
    )
    return f"{screen.name() or 'The screen'}: {size}. {fit} If that width is wrong, set screen.width_mm."
