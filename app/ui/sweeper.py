"""Collecting garbage on the UI thread alone.

Python collects on whichever thread happens to allocate, and a Qt object that is destroyed on another thread can crash
the program. A full collection also takes several frames, so it waits until nobody is watching.
"""

import ctypes
import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

EVERY_MS, YOUNG, FULL_EVERY_S, FULL_AT_LATEST_S = 100, 2000, 60, 900


class Sweeper(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.unwatched = False
        self._full_s = time.monotonic()
        self._timer = QTimer(self, interval=EVERY_MS)
        self._timer.timeout.connect(self._sweep)

    def start(self) -> None:
        gc.disable()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        gc.enable()

    def _sweep(self) -> None:
        young, sweeps, _ = gc.get_count()
        if time.monotonic() - self._full_s > (FULL_EVERY_S if self.unwatched else FULL_AT_LATEST_S):
            self._full_s = time.monotonic()
            gc.collect()
            if sys.platform == "linux":
                ctypes.CDLL(None).malloc_trim(0)  # glibc keeps the gaps that freed pictures leave, and they add up.
        elif young > YOUNG:
            gc.collect(int(sweeps >= 10))
