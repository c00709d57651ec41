import multiprocessing

import cv2
import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from app.authoring import edits
from app.authoring.shelf import Draft
from app.training.guidance import Advice
from app.ui import layout
from app.ui.storage import BESIDE, storage_areas
from assets.catalogue import Catalogue
from config.folders import Realm
from scripts.finger import pause, wait_until
from tests.assemblies import clamp


def write(finger, text):
    QTest.keyClicks(finger.window, text)
    QTest.keyClick(finger.window, Qt.Key.Key_Return)
    finger.go()


def step(finger, part):
    return next(label for label in finger.buttons() if f". {part}," in label)


def build(finger):
    finger.tap("Start")
    while finger.guidance.advice is not Advice.DONE:
        finger.follow()
    return finger.guidance.result


def test_cad_becomes_an_edited_guided_build_by_touch(open_window, data, home):
    (home / "clamp").mkdir()
    for name, mesh in clamp().items():
        mesh.apply_scale(0.1).export(home / "clamp" / f"{name}.stl")
    finger = open_window()
    finger.unlock()
    finger.go("Products", "Import a folder of parts", "Home", "clamp", "This folder", "Centimetres: it is 123 mm long")
    assert finger.desk.dialog.text.startswith("6 steps, with 5 kinds of part. The base is tray, 120 × 80 × 25 mm.")
    finger.go("Open it")
    finger.go(step(finger, "Cell"))
    while not step(finger, "Cell").startswith("1."):
        finger.go("Earlier")
    finger.go("Key point")
    write(finger, "Plus to the left!")
    finger.go("Comes after")
    finger.go(step(finger, "Screw"), "Done")
    assert "would go in a circle" in finger.desk.dialog.note
    finger.go("Cancel", "Add a step")
    write(finger, "wipe the cell")
    finger.go("Delete", "Undo", "More", "Language of the texts", "Deutsch", "2. Wipe the cell", "Task (de)")
    write(finger, "Zelle abwischen")
    finger.go("Layout")
    assert [tray.storage for tray in finger.desk.page.trays] == storage_areas(finger.desk.page.product)
    (cell,) = (tray.area for tray in finger.desk.page.trays if tray.part == "cell")
    finger.drag(cell.center(), QPointF(800, 100))
    finger.go("Done", "Preview")
    assert (build(finger).mistakes, finger.table.trays["cell"].area.contains(QPointF(800, 100))) == (0, True)
    finger.go("Back to the editor")
    assert "clamp" not in Catalogue(data).folders
    finger.go("Publish", "Publish it", "Use it on this table", "OK", "Lock", "Deutsch")
    finger.go(*(label for label in list(finger.buttons()) if "Gast" in label))
    finger.go(*(label for label, button in finger.buttons().items() if button.area == layout.RIGHT_BUTTONS[2]), "Start")
    assert finger.guidance.key_point == "Plus to the left!"
    finger.follow()
    while finger.guidance.move.part:
        finger.follow()
    assert finger.guidance.sentence.startswith("Zelle abwischen")


def test_a_cancelled_or_refused_import_leaves_nothing(open_window, data, home):
    (home / "broken.glb").write_bytes(b"glTF")
    finger = open_window()
    finger.settle()
    finger.unlock()
    finger.go("Products", "Import a file", "Home")
    before = len(multiprocessing.active_children())
    finger.tap("broken.glb")
    pause(0.2)
    finger.tap("Cancel")
    assert (finger.desk.dialog, len(multiprocessing.active_children())) == (None, before)
    finger.go("Import a file", "broken.glb")
    assert "damaged or cut off" in finger.desk.dialog.text
    assert [path.name for path in (data / "products").iterdir()] == ["pump"]


@pytest.mark.parametrize("realm", Realm)
def test_two_hundred_kinds_of_part_with_videos_fit_the_table(open_window, tablecoach, data, tmp_path, realm):
    video = cv2.VideoWriter(str(tmp_path / "how.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 25, (64, 48))
    for shade in (40, 220):
        video.write(np.full((48, 64, 3), shade, np.uint8))
    video.release()
    (tmp_path / "long.csv").write_text("part,video\n" + "".join(f"part {n},how.avi\n" for n in range(199, -1, -1)))
    tablecoach.output("product", "import", tmp_path / "long.csv", "--data", data)
    (data / "settings.toml").write_text("product = 'long'\nspeech.enabled = false")
    finger = open_window(realm)
    finger.go("Go as a guest", "Skip", "Start")
    media, shades = finger.table.page.media, set()
    wait_until(
        lambda: shades.add(media.image and media.image.pixelColor(5, 5).red() > 128) or shades >= {True, False}, 10
    )
    assert (media.area, finger.table.page.stage.isVisible()) == (layout.STAGE, False)
    for _ in range(len(finger.table.trays) if realm is Realm.SIMULATED else 0):
        finger.follow()
    wanted = finger.guidance.move.part
    (blinking,) = (tray for tray in finger.table.trays.values() if tray.cue)
    assert (blinking.part, blinking.storage.part) == (wanted, BESIDE if realm is Realm.SIMULATED else wanted)


def test_a_revision_from_the_panel_keeps_the_drafts_edits_and_publishing_counts_its_warnings(open_window, data, home):
    (home / "lamp.csv").write_text("part\nBody\nLid\n")
    finger = open_window()
    finger.unlock()
    finger.go("Products", "Import a file", "Home", "lamp.csv")
    finger.go("Open it")
    finger.go("Key point")
    write(finger, "Flat side down.")
    (home / "lamp.csv").write_text("part\nBody\n")
    draft = Draft(data, "lamp")
    for number in range(8):
        draft.keep(edits.add_part(draft.product(), f"spare {number}"))
    finger.go("Back", "Import a file", "lamp.csv")
    finger.go("As its revision")
    assert "dropped with any edits: “Lid, place shown”" in finger.desk.dialog.text
    finger.go("OK", "Publish")
    assert finger.desk.dialog.text.endswith("And 2 more notes.")
    assert [each.key_point for each in draft.product().steps] == ["Flat side down."]
