"""Photograph the real window: `python -m scripts.screenshots [FOLDER [VISIT ...]]`.

With no folder, it renews the pictures in the docs. With one, it writes every screen and state there, at the
table's size and a laptop's.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QPointF, Qt

from app.training.guidance import Advice
from app.ui.application import make_application
from app.ui.listing import Row
from app.ui.pages.build import BuildPage
from app.ui.ruler import HeightRuler
from app.ui.stage import Stage
from app.ui.supervisor.desk import TABS
from app.ui.supervisor.pages.predictors import PredictorsPage
from app.ui.window import Window
from scripts.finger import Finger, open_camera_pages, pause, set_up_simulated_camera, wait_until
from scripts.study import open_study

DOCS = Path(__file__).parents[1] / "docs" / "pictures"
IN_DOCS = (
    "welcome",
    "place",
    "wrong-part",
    "result",
    "camera-live",
    "progress",
    "panel-today",
    "panel-mistakes",
    "editor-steps",
)
SIZES = (3840, 2160), (1366, 768)

# The name of a state, and the moment of its animation to show.
Shot = tuple[str, float]


def demonstration(finger: Finger) -> Iterator[Shot]:
    yield "first-start", 0
    finger.tap("Demonstration")
    yield "welcome", 0
    finger.tap("Enter your name")
    finger.type("Trainee")
    yield "name", 0
    finger.tap("Continue")
    yield "traits", 0
    (ruler,) = finger.window.findChildren(HeightRuler)
    finger.drag(ruler.area.center(), ruler.area.center() + QPointF(12, 0))
    finger.tap("No")
    finger.tap("Good")
    yield "traits-answered", 0
    finger.tap("Continue")
    yield "ready", 0
    finger.tap("Start")
    for _ in range(4):
        pause(1.5)
        finger.follow()
    yield "place", 1.15
    finger.tap("Previous")
    yield "review", 1.15
    finger.place("battery", "bottom_middle")
    yield "wrong-part", 1.3
    finger.tap("Sign out")
    yield "resume", 0
    finger.tap("Resume")
    while finger.guidance.advice is not Advice.FLIP:
        finger.follow()
        pause(1)
    yield "turn", 0.95
    finger.follow()
    yield "place-screen", 0.9
    finger.tap("Unplug camera")
    yield "camera-lost", 1.3
    finger.tap("Plug in camera")
    finger.follow()
    yield "result", 0
    finger.tap("Next build")
    yield "take-apart", 1.4
    finger.window.notice.tell("records.db: database or disk is full. Check that the disk has room.")
    yield "notice", 0
    finger.tap("Close")


def coaching(finger: Finger) -> Iterator[Shot]:
    """One trainee, from the second build to qualified, with a look at each mode, language and layout."""

    def until(advice: Advice, most: int = 40) -> None:
        for _ in range(most):
            if finger.guidance.advice is not advice:
                finger.follow()
                pause(0.1)

    def next_build(mode: str | None = None) -> None:
        until(Advice.DONE)
        finger.tap("Next build")
        until(Advice.IDLE)
        if mode and mode in finger.buttons():
            finger.tap(mode)
        finger.tap("Start")

    until(Advice.IDLE)
    finger.tap("Start")
    next_build()
    yield "help-concise", 0.45
    finger.tap("Progress")
    pause(1.5)
    yield "progress", 0
    finger.tap("Done")
    finger.tap("Your table")
    yield "preferences", 0
    for name, *labels in (
        ("romanian-left-handed", "Română", "Stângaci", "Gata", "Ajutor"),
        ("german-seated-contrast", "Masa ta", "Stângaci", "Deutsch", "Sitzend", "Hoher Kontrast", "Fertig"),
        ("german-preferences", "Ihr Tisch"),
    ):
        for label in labels:
            finger.tap(label)
        yield name, 1.15
    for label in ("Sitzend", "Hoher Kontrast", "English", "Done"):
        finger.tap(label)
    for mode in ("Practise", "Free build", "Assist", "Test"):
        next_build(mode)
        until(Advice.DONE, 2)
        yield f"mode-{mode.split()[0].lower()}", 0
    until(Advice.DONE, 6)
    yield "test-other-side", 0.95
    next_build("Test")
    next_build("Test")
    until(Advice.DONE)
    yield "qualified", 0
    finger.window.sleep.begin()
    yield "asleep", 0
    finger.window.sleep.hide()


def camera(finger: Finger) -> Iterator[Shot]:
    finger.tap("Sign out")
    open_camera_pages(finger)
    yield "camera-choice", 0
    yield from ((f"camera-{name}", 1.15) for name in set_up_simulated_camera(finger))
    finger.go("Back", "Lock")
    finger.tap("Go as a guest")
    finger.tap("Skip")


def supervisor(finger: Finger) -> Iterator[Shot]:
    """Every page, empty and then with a simulated class."""

    def pages(state: str) -> Iterator[Shot]:
        for tab in TABS:
            finger.go(tab.label)
            page = finger.desk.page
            if isinstance(page, PredictorsPage) and not page.emptiness:
                wait_until(lambda: not page.errands.busy)  # noqa: B023
            yield f"panel-{tab.label.lower()}{state}", 0

    finger.tap("Demonstration")
    finger.tap("Supervisor")
    finger.type("258")
    yield "panel-pin", 0
    finger.tap("Cancel")
    finger.unlock()
    yield from pages("-empty")
    finger.go("Add a simulated class")
    yield from pages("")
    for name, *labels in (
        ("save", "Back up"),
        ("person", "Cancel", "People", "Simulated trainee 1"),
        ("sign-off", "Tablet"),
        ("signing", "Sign off"),
        ("erase", "Cancel", "Erase"),
        ("assign", "Cancel", "Assigned"),
        ("their-builds", "Cancel", "Their builds"),
        ("filter", "All time"),
        ("filtered-empty", "Today"),
        ("settings-look", "Clear the filters", "Settings", "Look and sound"),
        ("settings-screen", "Screen"),
        ("settings-privacy", "Privacy"),
        ("settings-choice", "Keep people’s records"),
        ("screen-test", "Cancel", "Devices", "Screen: Test"),
    ):
        finger.go(*labels)
        yield f"panel-{name}", 0
    finger.go("Done", "Builds")
    mistaken = next(row for row in finger.desk.findChildren(Row) if row.cells[-1].icon)
    finger.drag(mistaken.area.center(), mistaken.area.center())
    finger.settle()
    finger.go(*["Next"] * 4)
    yield "panel-replay", 0


def author(finger: Finger) -> Iterator[Shot]:
    finger.tap("Demonstration")
    finger.unlock()
    for name, *labels in (
        ("products", "Products"),
        ("steps", "Gearbox", "8. Blue gear, left position"),
        ("text", "Key point"),
        ("rule-choice", "Cancel", "Comes after"),
        ("parts", "Cancel", "Parts", "Ball bearing"),
        ("rules", "Rules"),
        ("layout", "Layout"),
        ("more", "Done", "More"),
        ("preview", "Cancel", "Preview", "Start"),
        ("variants", "Back to the editor", "Back", "Tablet", "Variants"),
        ("publish", "Delete", "Publish"),
    ):
        finger.go(*labels)
        finger.settle()
        for stage in finger.window.findChildren(Stage):
            stage.freeze(1.15)
        yield f"editor-{name}", 0


def real_parts(finger: Finger) -> Iterator[Shot]:
    finger.tap("Sign out")
    finger.tap("Real or demo")
    finger.tap("Real parts")
    yield "real-welcome", 0
    finger.tap("Go as a guest")
    finger.tap("Skip")
    finger.tap("Start")
    finger.tap("Next")
    yield "real-place", 1.15


def photograph(
    size: tuple[int, int], tours: Sequence[Callable[[Finger], Iterator[Shot]]]
) -> Iterator[tuple[str, Window]]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["TABLECOACH_HOME"] = home
        with closing(Window(None, None)) as window:
            window.resize(*size)
            window.show()
            finger = Finger(window)
            for tour in tours:
                for name, time_s in tour(finger):
                    finger.settle()
                    if window.table and isinstance(window.table.page, BuildPage):
                        window.table.page.stage.freeze(time_s)
                        for tray in window.table.trays.values():
                            tray.signal(tray.cue, lit=True)
                    yield name, window


def devices(finger: Finger) -> Iterator[Shot]:
    finger.tap("Demonstration")
    open_study(finger)
    yield "study-welcome", 0
    finger.tap("Take part in a study")
    yield "study-consent", 0
    finger.tap("I agree to take part")
    pause(5)
    finger.tap("Skip")
    yield "study-number", 0
    finger.go("Skip", "Skip", "Skip")
    yield "study-question", 0
    while "Skip" in finger.buttons():
        finger.tap("Skip")
    pause(3)
    yield "study-sensors", 0
    finger.go("Continue", "Your table", "Table height")
    pause(1.5)
    yield "height", 0
    finger.go("Sign out", "Calm")
    finger.unlock()
    finger.go("Studies")
    yield "panel-studies", 0
    finger.go("Devices")
    yield "panel-devices-on", 0
    finger.go("Table height: Set up")
    yield "panel-height", 0


VISITS = {
    "devices": (devices,),
    "table": (demonstration, coaching, camera, real_parts),
    "panel": (supervisor,),
    "editor": (author,),
}


def main(folder: Path | None, visits: Sequence[str]) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    make_application()
    (folder or DOCS).mkdir(parents=True, exist_ok=True)
    for size in SIZES if folder else SIZES[:1]:
        for name, window in (shot for visit in visits for shot in photograph(size, VISITS[visit])):
            if folder:
                window.grab().save(str(folder / f"{size[0]}-{name}.png"))
            elif name in IN_DOCS:
                window.grab().scaledToWidth(1600, Qt.TransformationMode.SmoothTransformation).save(
                    str(DOCS / f"{name}.png")
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None, sys.argv[2:] or list(VISITS))
