"""Each device and service: whether it is on, how it is doing, and a way to try it."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPointF, QRectF, QTimer

from app.doctor import Finding, examine_sensor
from app.services import USABLE
from app.studies.sitting import LAW
from app.supervision import health
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas
from app.ui.screens import examine_screen
from app.ui.supervisor import areas
from app.ui.supervisor.device_options import device_options
from app.ui.supervisor.dialogs import Message
from app.ui.supervisor.options_page import OptionsPage
from app.ui.supervisor.page import DeskPage, Tool
from app.ui.supervisor.remotes import RemoteSetup
from app.ui.supervisor.screen_test import ScreenTest
from assets.words import capital
from hardware.sensors.registry import FOR_STUDIES, KINDS, USED
from predictors.contract import Question

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

LOOKS = {"ok": (theme.ACCENT, "check"), "problem": (theme.FAULT, "warning"), "off": (theme.MUTED, "minus")}
LOOK_MS, ROW_MM, SET_UP = 500, 52, "Set up"


class Device(NamedTuple):
    """`switch` is the key of its setting, unless it is always on."""

    name: str
    switch: str | None
    examine: Callable[["Desk"], Finding]
    actions: dict[str, Callable[["Desk"], object]]


def _say_hello(desk: "Desk") -> None:
    if voice := desk.station.voice:
        voice.say("This is how the table sounds.")


def _predict(desk: "Desk") -> None:
    product, began = desk.station.product, time.perf_counter()
    ranked = desk.station.learner.rank(Question(product.id, open=tuple(product.open_after(()))))
    took = f"It answered in {1000 * (time.perf_counter() - began):.1f} ms."
    first = (
        f"{product.step[ranked[0].step].name}, at {ranked[0].p:.0%}"
        if ranked
        else "none yet, so the product’s own order is used"
    )
    desk.tell("The predictor works", f"Its first step for a guest: {first}. {took}")


def _check_records(desk: "Desk") -> None:
    desk.attempt(
        "Checking…", desk.station.database.check, lambda _: desk.tell("The records are whole", "No damage was found.")
    )


def _try_sensor(kind: str, desk: "Desk") -> None:
    station = desk.station
    if kind in station.devices.sensors:
        desk.tell(capital(KINDS[kind].name), health.sensor(station, kind).advice)
    else:
        examine = partial(examine_sensor, kind, station.settings, simulated=bool(station.table))
        desk.attempt("Trying it…", examine, lambda finding: desk.tell(capital(KINDS[kind].name), finding.advice))


def _set_up(kind: str, desk: "Desk") -> None:
    desk.go_to(partial(DeviceSetupPage, kind=kind))


def _sensor(kind: str) -> Device:
    actions: dict[str, Callable[[Desk], object]] = {SET_UP: partial(_set_up, kind), "Test": partial(_try_sensor, kind)}
    return Device(capital(KINDS[kind].name), f"{kind}.enabled", lambda desk: health.sensor(desk.station, kind), actions)


DEVICES = (
    Device("Screen", None, lambda desk: examine_screen(desk.station.settings.screen), {"Test": ScreenTest}),
    Device(
        "Camera",
        "camera.enabled",
        lambda desk: health.camera(desk.station),
        {"Set up and test": lambda desk: desk.door.set_up_camera(), "Another PC": partial(RemoteSetup, kind="camera")},
    ),
    Device("Speech", "speech.enabled", lambda desk: health.speech(desk.station), {"Test": _say_hello}),
    Device(
        "Predictor",
        "prediction.enabled",
        lambda desk: health.predictor(desk.station),
        {"Test": _predict, "Another PC": partial(RemoteSetup, kind="predictor")},
    ),
    Device(
        "Table height", "height.enabled", lambda desk: health.lift(desk.station), {SET_UP: partial(_set_up, "height")}
    ),
    *map(_sensor, USED),
    Device(
        "Records",
        None,
        lambda desk: health.records(desk.station, desk.door.window.chore_problem),
        {"Test": _check_records},
    ),
)


class DevicesPage(DeskPage[None]):
    title = "Devices and services"

    def load(self) -> None:
        pass

    def present(self, _: None) -> None:
        self.headline = "The table works without any that can be switched off."
        height = min(ROW_MM, (areas.CONTENT.united(areas.TOOLS).height() + 4) / len(DEVICES) - 4)
        self._rows = [layout.band(areas.CONTENT, number * (height + 4), height) for number in range(len(DEVICES))]
        for device, row in zip(DEVICES, self._rows, strict=True):
            on = not device.switch or self.station.settings.value(device.switch)
            slot = QRectF(row.right() - 76, row.center().y() - 16, 70, 32)
            if device.switch:
                toggle = partial(self._switch, device.switch, on=not on)
                TouchButton(self, slot, "On" if on else "Off", toggle, primary=on).setObjectName(
                    f"{device.name} switch"
                )
            for label, action in device.actions.items():
                slot = QRectF(slot.left() - 116, slot.top(), 110, slot.height())
                button = TouchButton(self, slot, label, partial(action, self.desk), style=theme.SMALL_BOLD)
                button.setObjectName(f"{device.name}: {label}")
                button.setEnabled(on or label == SET_UP)
        self.findings: list[Finding] = []
        timer = QTimer(self, interval=LOOK_MS)
        timer.timeout.connect(self._look)
        timer.start()
        self._look()

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        for device, finding, row in zip(DEVICES, self.findings, self._rows, strict=True):
            colour, icon = LOOKS[finding.status]
            canvas.box(row, theme.SURFACE)
            canvas.icon(icon, QPointF(row.left() + 17, row.center().y()), 15, colour)
            canvas.text(QRectF(row.left() + 33, row.top(), 110, row.height()), device.name, theme.LABEL)
            words = row.adjusted(146, 2, -90 - 116 * len(device.actions), -2)
            canvas.text(words, finding.advice, theme.SMALL, colour if finding.status == "problem" else theme.MUTED)

    def _switch(self, key: str, *, on: bool) -> None:
        apply = partial(self.desk.change_settings, {key: on})
        if on and key.partition(".")[0] in FOR_STUDIES:
            Message(self.desk, "For scientific research alone", LAW, {"It is for research": apply})
        else:
            apply()

    def _look(self) -> None:
        if self.isVisible() or not self.findings:
            before, self.findings = self.findings, [device.examine(self.desk) for device in DEVICES]
            if self.findings != before:
                self.update()


class DeviceSetupPage(OptionsPage):
    def __init__(self, desk: "Desk", kind: str) -> None:
        super().__init__(desk)
        self._kind = kind

    def present(self, _: None) -> None:
        desk, kind = self.desk, self._kind
        self.list_options(capital(KINDS[kind].name), list(device_options(kind)))
        elsewhere = [Tool("Another PC", partial(RemoteSetup, desk, kind), "plug")] * (kind in USABLE)
        self.offer([Tool("Back", desk.back, "previous")], elsewhere)
