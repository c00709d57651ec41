"""From starting the process to a welcome page that answers a touch, at 3840 × 2160."""

import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchmarks.results import Result


def measure() -> Iterator["Result"]:
    from benchmarks.results import Result, probe, scratch_home

    def start(cache: str) -> list[float]:
        return [float(figure) for figure in probe("benchmarks.start", str(time.time()), TABLECOACH_CACHE=cache).split()]

    with scratch_home() as home:
        usable, pictured, complete = start(str(home / "cache"))
        yield Result("Start to a usable screen, first ever", usable, "s", 5)
        yield Result("  with its pictures", pictured, "s", 5)
        yield Result("  with every animation rendered, in the background", complete, "s")
        usable, pictured, _ = sorted(start(str(home / "cache")) for _ in range(5))[2]
        yield Result("Start to a usable screen, caches warm, median", usable, "s", 1.5)
        yield Result("  with its pictures", pictured, "s", 1.5)


def start_once(began: float) -> None:
    import app.cli.main  # noqa: F401  The command's own imports count too.
    from app.ui.application import make_application
    from app.ui.launch import show_window
    from scripts.finger import Finger, wait_until

    application, window = make_application(), show_window(None, fullscreen=False)
    window.resize(3840, 2160)
    application.processEvents()
    finger = Finger(window)
    if "Demonstration" in finger.buttons():
        finger.tap("Demonstration")
    wait_until(lambda: "Go as a guest" in finger.buttons())
    application.processEvents()
    print(time.time() - began)
    wait_until(lambda: not finger.table.pictures.busy)
    print(time.time() - began)
    finger.settle()
    print(time.time() - began)
    window.close()


if __name__ == "__main__":
    start_once(float(sys.argv[1]))
