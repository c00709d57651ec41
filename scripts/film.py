"""Film a build in the real window, for the README: `python -m scripts.film`."""

import os
from collections.abc import Iterator

from PIL import Image, ImageQt

from app.training.guidance import Advice
from app.ui.pages.build import BuildPage
from benchmarks.window import signed_in
from config.folders import Realm
from scripts.finger import Finger, pause
from scripts.screenshots import DOCS

SIZE, FRAME_MS, SHOWN_S, CARRY_FRAMES = (1120, 630), 100, 1.1, 5


def moments(finger: Finger) -> Iterator[None]:
    page, kit = finger.table.page, finger.table.kit
    assert isinstance(page, BuildPage)
    finger.tap("Start")
    while finger.guidance.advice is not Advice.DONE:
        finger.settle()
        for frame in range(round(SHOWN_S * 1000 / FRAME_MS)):
            page.stage.freeze(1.6 * frame * FRAME_MS / 1000)
            yield
        move = finger.guidance.move
        if move.only_turn or not (move.part and move.step):
            finger.follow()
            continue
        finger.down(start := kit.home_of(move.part))
        for frame in range(1, CARRY_FRAMES + 1):
            finger.move(start + (kit.slot_area(move.step, move.part).center() - start) * (frame / CARRY_FRAMES))
            yield
        finger.up()
    finger.settle()
    pause(1)
    yield from [None] * 25


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with signed_in(Realm.SIMULATED) as finger:
        frames = [
            ImageQt.fromqpixmap(finger.window.grab()).convert("RGB").resize(SIZE, Image.Resampling.LANCZOS)
            for _ in moments(finger)
        ]
    frames[0].save(DOCS / "build.webp", save_all=True, append_images=frames[1:], duration=FRAME_MS, quality=80)


if __name__ == "__main__":
    main()
