"""Qt's one application object, in a process that is tuned for it."""

import ctypes
import os
import sys

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

M_ARENA_MAX = -8


def make_application() -> QCoreApplication:
    # The default of 5 ms lets a busy thread make the window miss frames.
    sys.setswitchinterval(0.0005)
    if sys.platform == "linux":
        # With a heap for each thread, glibc holds on to 120 MB of pictures that have been freed.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    return QApplication.instance() or QApplication(sys.argv[:1])


def make_offscreen_application() -> None:
    """For drawing into files, with or without a display."""
    # On Windows, the offscreen platform does not know the system's fonts, which names in other scripts need.
    os.environ["QT_QPA_PLATFORM"] = "windows" if sys.platform == "win32" else "offscreen"
    make_application()
