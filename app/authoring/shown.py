"""From one build that was shown to the camera, to a draft and the camera's examples."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from app.authoring.names import slug, unique
from app.authoring.proposal import keep_file, place_names
from app.authoring.shelf import Draft
from app.training.teach_in import worth_a_picture
from config.camera import CameraFolder
from config.errors import UserError
from config.product import Part, Product, Side, Step
from hardware.vision.overhead import PX_PER_MM
from hardware.vision.photo import Image, lab
from hardware.vision.showing import Patch, Shot
from hardware.vision.teaching import TeachIn

# A picture from above does not show heights.
BASE_MM, PART_MM = 12, 6
SAME_LOOK = 13
HUES = {8: "red", 20: "orange", 35: "yellow", 85: "green", 122: "blue", 150: "purple", 170: "pink", 181: "red"}


@dataclass(frozen=True, eq=False)
class _Sighting:
    shot: int
    side: Side
    patch: Patch
    look: Image


def draft_from_shots(shots: Sequence[Shot], name: str, draft: Draft) -> Product:
    seen = [
        _Sighting(number, shot.side, (x, y, width, height), shot.face[y : y + height, x : x + width])
        for number, shot in enumerate(shots)
        for x, y, width, height in shot.new
    ]
    if not seen:
        raise UserError("No part has been seen to go in. Put one in, and take your hands away.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts, part_of = _parts(seen, folder)
        steps: dict[_Sighting, Step] = {}
        for each in seen:
            steps[each] = _step(each, part_of[each], steps, shots[each.shot].face, folder)
        faces = {side: next((shot.face for shot in shots if shot.side is side), None) for side in Side}
        photo, underside = (None if face is None else _kept(face, "base", folder) for face in faces.values())
        size = (*_size_mm(shots[0].face), BASE_MM)
        base = Part(name="base", size_mm=size, colour=_colour(shots[0].face), photo=photo, underside=underside)
        draft.keep(
            place_names(
                Product(
                    format=1, id=draft.id, name=name, revision=1, base=base, parts=parts, steps=tuple(steps.values())
                )
            ),
            folder,
        )
    product, teach_in = draft.product(), TeachIn()
    for number in sorted(worth_a_picture([shot.side for shot in shots])):
        contents = {step.id: part_of[each] for each, step in steps.items() if each.shot <= number}
        teach_in.keep(shots[number].photo, shots[number].corners, contents, shots[number].side)
    teach_in.save(CameraFolder(draft.data).teach_in(product))
    return product


def _parts(seen: list[_Sighting], folder: Path) -> tuple[dict[str, Part], dict[_Sighting, str]]:
    """Things that look alike and are of one size are pieces of one part."""
    parts: dict[str, Part] = {}
    part_of: dict[_Sighting, str] = {}
    for each in seen:
        if not (part := next((part for other, part in part_of.items() if _alike(each.look, other.look)), None)):
            name = unique(f"{_colour_name(each.look)} part", {part.name for part in parts.values()}, " ")
            photo = _kept(each.look, part := slug(name), folder)
            parts[part] = Part(
                name=name, size_mm=(*_size_mm(each.look), PART_MM), colour=_colour(each.look), photo=photo
            )
        part_of[each] = part
    return parts, part_of


def _step(seen: _Sighting, part: str, earlier: dict[_Sighting, Step], face: Image, folder: Path) -> Step:
    """It comes after whatever it lies on."""
    x, y, width, height = seen.patch

    def lies_on(other: _Sighting) -> bool:
        left, top, across, down = other.patch
        overlap = min(x + width, left + across) - max(x, left), min(y + height, top + down) - max(y, top)
        return other.side is seen.side and overlap[0] > min(width, across) / 2 and overlap[1] > min(height, down) / 2

    under = [step for other, step in earlier.items() if lies_on(other)]
    centre = (x + width / 2 - face.shape[1] / 2) / PX_PER_MM, (face.shape[0] / 2 - y - height / 2) / PX_PER_MM
    level = max((step.at_mm[2] + PART_MM for step in under), default=BASE_MM / 2)
    marked = cv2.rectangle(face.copy(), (x, y), (x + width, y + height), (194, 216, 63), 3)
    step_id = unique(part, {step.id for step in earlier.values()})
    return Step(
        id=step_id,
        name="place",
        part=part,
        side=seen.side,
        at_mm=(round(centre[0], 1), round(centre[1], 1), level),
        after=tuple(step.id for step in under),
        media=_kept(marked, step_id, folder),
    )


def _alike(one: Image, other: Image) -> bool:
    small, its = (lab(cv2.resize(each, (5, 5), interpolation=cv2.INTER_AREA)) * (0.5, 1, 1) for each in (one, other))
    same_size = np.allclose(one.shape, other.shape, rtol=0.12, atol=3)
    return bool(
        same_size and min(np.linalg.norm(small - each, axis=2).mean() for each in (its, its[::-1, ::-1])) < SAME_LOOK
    )


def _size_mm(picture: Image) -> tuple[float, float]:
    return round(picture.shape[1] / PX_PER_MM, 1), round(picture.shape[0] / PX_PER_MM, 1)


def _colour(picture: Image) -> str:
    return "#" + bytes(np.median(picture, axis=(0, 1))[::-1].astype(np.uint8)).hex()


def _colour_name(picture: Image) -> str:
    ((hue, saturation, value),) = cv2.cvtColor(
        np.median(picture, axis=(0, 1)).astype(np.uint8)[None, None], cv2.COLOR_BGR2HSV
    )[0]
    if saturation < 60 or value < 70:
        return "black" if value < 70 else "grey" if value < 170 else "white"
    return next(name for limit, name in HUES.items() if hue < limit)


def _kept(picture: Image, name: str, folder: Path) -> str:
    (path := folder / f"{name}.png").write_bytes(cv2.imencode(".png", picture)[1].tobytes())
    return keep_file(path, folder)
