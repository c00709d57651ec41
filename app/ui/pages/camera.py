"""The camera's page: choose one, see what it sees and believes, and go on to calibrate or teach it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage

from app.station import Station
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.errands import Errands
from app.ui.pages.page import Page, draw_heading
from app.ui.panel import Panel
from config.camera import CameraChoice
from config.folders import Realm
from hardware.camera_service.client import attached_cameras
from hardware.detector import Reading, Sight

LOOK_MS = 120
VIEW = QRectF(layout.SHEET.left() + 29, layout.SHEET.top(), 370, 208)
WORDS = layout.band(layout.SHEET, 212, 54)
SIMULATED = CameraChoice(driver="simulated", name="Simulated camera, with the real detector")
MOST_CAMERAS = 4
LEGEND = "Green: a part. White: empty. Amber: unknown. Grey: hidden."


class ChooseCameraPage(Page):
    def __init__(
        self, parent: Panel, realm: Realm, *, choose: Callable[[CameraChoice | None], None], back: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self._choose, self._real = choose, realm is Realm.REAL
        self._note = "Looking for cameras…" if self._real else "The simulated camera is set up just as a real one is."
        self._errands, self._offered = Errands(self), 0
        TouchButton(self, layout.LEFT_BUTTONS[2], "Back", back, icon="previous")
        none = (
            "No camera: confirm each step by hand"
            if self._real
            else "No camera: the table simply knows where the parts are"
        )
        TouchButton(self, self._row(0), none, partial(choose, None), icon="hand")
        if self._real:
            self._errands.run(attached_cameras, self._offer, self._say)
        else:
            self._offer([SIMULATED])

    def draw(self, canvas: Canvas) -> None:
        draw_heading(
            canvas, "Which camera looks at the table?", self._note, self._row(self._offered).translated(0, -52)
        )

    def _offer(self, cameras: Sequence[CameraChoice]) -> None:
        for self._offered, camera in enumerate(cameras[:MOST_CAMERAS], 1):
            TouchButton(
                self, self._row(self._offered), camera.name, partial(self._choose, camera), icon="camera"
            ).show()
        if self._real:
            self._say(
                "None is started until you choose it. A change needs a new calibration."
                if cameras
                else "None was found. Plug one in, and come back."
            )

    def _say(self, note: str) -> None:
        self._note = note
        self.update()

    @staticmethod
    def _row(number: int) -> QRectF:
        return layout.band(layout.SHEET, layout.SHEET.height() - 36 - 43 * number, 36)


class CameraPage(Page):
    hands_on = True

    def __init__(
        self,
        parent: Panel,
        station: Station,
        *,
        change: Callable[[], None],
        calibrate: Callable[[], None],
        teach: Callable[[], None],
        back: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        assert station.vision.camera
        self._station, self._camera, self._errands = station, station.vision.camera, Errands(self)
        self.picture: QImage | None = None
        self.status = ""
        calibrated = station.vision.folder.calibration is not None
        TouchButton(self, layout.LEFT_BUTTONS[1], "Change", change, icon="camera")
        TouchButton(self, layout.LEFT_BUTTONS[2], "Back", back, icon="previous")
        self._calibrate = TouchButton(
            self, layout.RIGHT_BUTTONS[1], "Calibrate", calibrate, icon="target", primary=not calibrated
        )
        self._teach = TouchButton(self, layout.RIGHT_BUTTONS[2], "Teach", teach, icon="watch")
        self._calibrated = calibrated
        timer = QTimer(self, interval=LOOK_MS)
        timer.timeout.connect(self._look)
        timer.start()
        self._show(None)

    def draw(self, canvas: Canvas) -> None:
        canvas.box(VIEW, theme.SURFACE)
        if self.picture:
            canvas.image(VIEW, self.picture)
        else:
            canvas.icon("camera", VIEW.center(), 50, theme.RAISED)
        canvas.text(WORDS, self.status, theme.BODY, theme.CAUTION if self._camera.problem else theme.INK, MIDDLE)

    def _look(self) -> None:
        if not self._errands.busy:
            self._errands.run(lambda: QImage.fromData(self._camera.look()), self._show, lambda _: self._show(None))

    def _show(self, picture: QImage | None) -> None:
        reading = self._camera.read()
        self.picture, self.status = picture, self._describe(reading) if reading else self._camera.problem or ""
        self._calibrate.setEnabled(picture is not None)
        self._teach.setEnabled(picture is not None and self._calibrated)
        self._teach.restyle("Teach", "watch", primary=self._calibrated and not reading)
        self.redraw(layout.SHEET)

    def _describe(self, reading: Reading) -> str:
        product = self._station.session.product
        if not reading.side:
            return f"The camera works. It has no still view of the {product.base.name} in the work area."
        up = [seen for slot, seen in reading.slots.items() if product.step[slot].side is reading.side]
        names = [seen.value if isinstance(seen, Sight) else product.parts[seen].name for seen in up]
        counts = ", ".join(f"{names.count(name)} × {name}" for name in dict.fromkeys(names))
        depths = [z for _, _, z in self._camera.positions.values()]
        distance = f", {min(depths):.0f} mm from the camera" if depths else ""
        return f"The camera works. The {reading.side} is up{distance}.\n{counts}\n{LEGEND}"
