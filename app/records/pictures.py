"""Pictures to teach the detector from, or for it to read: one JSON object a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from app.records.cells import Spellings
from app.records.json_lines import json_lines
from config.errors import UserError
from config.files import Strict, read_text
from config.product import MOST_STEPS, Name
from hardware.detector import Sight
from hardware.vision.face import View
from hardware.vision.locator import is_plausible
from hardware.vision.photo import Box, Photo, read_picture
from hardware.vision.reader import Lesson, Reader

EXAMPLE = (
    '{"image": "a.jpg", "corners": [[10, 12], [410, 9], [415, 300], [8, 305]], "slots": [{"box": [0, 0, 0.5, 1]}]}'
)
MOST_LESSONS = 200

_Point = tuple[float, float]
_Start = Annotated[float, Field(ge=-0.5, le=1.5)]
_Extent = Annotated[float, Field(gt=0, le=2)]


class _Slot(Strict):
    box: tuple[_Start, _Start, _Extent, _Extent]
    content: Name | None = None


class _Line(Strict):
    image: Path
    corners: tuple[_Point, _Point, _Point, _Point] | None = None
    slots: Annotated[tuple[_Slot, ...], Field(max_length=MOST_STEPS)]


def read_lessons(path: Path) -> list[Lesson]:
    """An image is looked for in the current folder, then in the file's."""
    lines = list(json_lines(read_text(path).split("\n"), _Line, str(path), EXAMPLE))
    if len(lines) > MOST_LESSONS:
        raise UserError(f"{path} has more than {MOST_LESSONS} pictures. About ten are enough.")
    names, lessons = Spellings(sight.value for sight in Sight), []
    for place, line in lines:
        _, view = _open(place, line, path.parent)
        if view is None or not all(slot.content for slot in line.slots):
            raise UserError(f"{place}: a picture to teach from needs its corners, and a content for each slot.")
        slots = [(Box(*slot.box), names.settle(slot.content or "")) for slot in line.slots]
        lessons.append(
            Lesson(view, [slot for slot in slots if slot[1] not in (Sight.UNKNOWN.value, Sight.HIDDEN.value)])
        )
    if not any(lesson.slots for lesson in lessons):
        raise UserError(f"{path} shows no slot. Add lines with corners and contents.")
    return lessons


def read_pictures(reader: Reader, lines: Iterable[str], folder: Path) -> Iterator[dict[str, Any]]:
    for place, line in json_lines(lines, _Line, "standard input", EXAMPLE):
        photo, view = _open(place, line, folder)
        if view is None and (pose := reader.locator.find(photo)):
            view = View(photo, pose.corners)
        boxes = [Box(*slot.box) for slot in line.slots]
        sights = reader.read(view, boxes) if view else [Sight.UNKNOWN] * len(boxes)
        yield {
            "corners": line.corners or (view and view.corners.astype(float).round(1).tolist()),
            "slots": [sight if isinstance(sight, str) else sight.value for sight in sights],
        }


def _open(place: str, line: _Line, folder: Path) -> tuple[Photo, View | None]:
    try:
        photo = Photo(read_picture(line.image if line.image.exists() else folder / line.image))
    except UserError as error:
        raise UserError(f"{place}: {error}") from None
    if line.corners is None:
        return photo, None
    if not is_plausible(corners := np.array(line.corners, np.float32), photo):
        raise UserError(f"{place}: corners: give them in pixels, clockwise from the workpiece's top left.")
    return photo, View(photo, corners)
