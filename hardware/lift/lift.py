"""Driving the table's height over a serial port. No call blocks."""

import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from config.errors import UserError
from config.settings import Height
from hardware.lift.governor import Governor
from hardware.lift.protocols import DIALECTS, Way
from hardware.serial_ports import Port

BEAT_S, ASK_S, ASLEEP_S, RETRY_S, PATIENCE_S = 0.1, 0.4, 1.0, 1.0, 2.5
SILENT = "The table does not report its height. Check the cable and the kind of controller."

# The elbow's height as a share of stature, and how far below it light assembly is done, with shoes.
ELBOW, BELOW_ELBOW_MM = 0.63, 50


def working_height_mm(stature_cm: float) -> int:
    return round((ELBOW * 10 * stature_cm - BELOW_ELBOW_MM) / 10) * 10


class Lift:
    """Heights are those of the glass. Unless someone attends, nothing is sent, and it follows the table's buttons."""

    def __init__(self, settings: Height, open_port: Callable[[], Port]) -> None:
        self._settings, self._open_port, self._dialect = settings, open_port, DIALECTS[settings.controller]()
        limits = (each - settings.offset_mm for each in (settings.lowest_mm, settings.highest_mm))
        self._governor = Governor(*limits, self._dialect.resolution_mm)  # type: ignore[call-arg]
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._trouble, self._attended_s, self._attended_since_s = "", -float("inf"), 0.0
        self._thread = threading.Thread(target=self._run, name="lift", daemon=True)
        self._thread.start()

    @property
    def height_mm(self) -> float | None:
        """As last reported."""
        height = self._governor.height_mm
        return None if height is None or self._trouble else height + self._settings.offset_mm

    @property
    def moving(self) -> bool:
        return self._governor.moving

    @property
    def why(self) -> str:
        return self._governor.why

    @property
    def problem(self) -> str | None:
        now_s = time.monotonic()
        silent = (
            self._attended and now_s - self._attended_since_s > PATIENCE_S and not self._governor.knows_height(now_s)
        )
        return self._trouble or (SILENT if silent else None)

    def attend(self) -> None:
        """Keep the controller awake and reporting for a second."""
        if not self._attended:
            self._attended_since_s = time.monotonic()
        self._attended_s = time.monotonic()

    def begin(self, way: Way, target_mm: float | None = None) -> None:
        """It then moves for as long as `hold` is called, several times a second."""
        with self._lock:
            self._governor.begin(way, time.monotonic(), target_mm and target_mm - self._settings.offset_mm)

    def hold(self) -> None:
        with self._lock:
            self._governor.hold(time.monotonic())

    def release(self) -> None:
        with self._lock:
            self._governor.stop("")

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    @property
    def _attended(self) -> bool:
        return time.monotonic() - self._attended_s < 1

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with closing(self._open_port()) as port:
                    self._trouble = ""
                    self._talk(port)
            except (UserError, OSError) as error:
                self._trouble = (
                    str(error)
                    if isinstance(error, UserError)
                    else "The table's controller was unplugged. Plug it in again."
                )
                with self._lock:
                    self._governor.stop(self._trouble)
                self._closed.wait(RETRY_S)

    def _talk(self, port: Port) -> None:
        governor, sent, beat_s, asked_s, woken_s = self._governor, None, 0.0, 0.0, 0.0
        try:
            while not self._closed.is_set():
                heights, now_s = list(self._dialect.heights(port.read(64))), time.monotonic()
                with self._lock:
                    for height in heights:
                        governor.hear(height, now_s)
                    # A stop does not wait for the beat.
                    due = now_s - beat_s >= BEAT_S or (bool(sent) and not governor.moving)
                    sent = governor.command(now_s) if due else sent
                if due and sent is not None:
                    beat_s = now_s
                    port.write(self._dialect.move(sent))
                elif self._attended and not governor.moving and now_s - asked_s > ASK_S:
                    asleep = now_s - max(governor.heard_s, woken_s) > ASLEEP_S
                    asked_s, woken_s = now_s, now_s if asleep else woken_s
                    port.write(self._dialect.ask(asleep=asleep))
        finally:
            if sent:
                with suppress(OSError):
                    port.write(self._dialect.move(Way.STOP))
