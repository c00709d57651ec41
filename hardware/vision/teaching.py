"""The pictures of one teach-in, and keeping them. They show the work area alone, with no hand in it."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from config.errors import UserError
from config.files import Strict, replacing
from config.product import Product, Side
from hardware.vision.face import View
from hardware.vision.outlines import outlines, sides
from hardware.vision.overhead import PX_PER_MM, Overhead
from hardware.vision.patches import patch
from hardware.vision.photo import Corners, Image, Photo, lab
from hardware.vision.reader import Lesson
from hardware.vision.stacks import stacks_of
from hardware.vision.stock import Colour

UNCHANGED = 6


class _Picture(Strict):
    side: Side
    contents: dict[str, str]
    corners: list[tuple[float, float]]
    gain: float


class _Index(Strict):
    format: Literal[1] = 1
    pictures: list[_Picture]
    pad_colours: dict[str, Colour]


@dataclass
class TeachIn:
    pad_colours: dict[str, Colour] = field(default_factory=dict)
    _pictures: list[tuple[_Picture, Image]] = field(default_factory=list)

    def add(self, now: Overhead, product: Product, contents: Mapping[str, str], side: Side) -> None:
        """A picture of the same state replaces the earlier one."""
        corners = upright_workpiece(now, product)
        picture = _Picture(side=side, contents=dict(contents), corners=corners.tolist(), gain=now.photo.gain)
        self._pictures = [each for each in self._pictures if (each[0].side, each[0].contents) != (side, contents)]
        if earlier := [each for each in self._pictures if each[0].side is side]:
            _require_change(_lesson(product, *earlier[-1]), _lesson(product, picture, work_area_alone(now)))
        self._pictures.append((picture, work_area_alone(now)))

    def keep(self, photo: Photo, corners: Corners, contents: Mapping[str, str], side: Side) -> None:
        """A picture that has been found in order already."""
        picture = _Picture(side=side, contents=dict(contents), corners=corners.tolist(), gain=photo.gain)
        self._pictures.append((picture, photo.pixels))

    def lessons(self, product: Product) -> list[Lesson]:
        return [_lesson(product, *each) for each in self._pictures]

    def save(self, path: Path) -> None:
        index = _Index(pictures=[picture for picture, _ in self._pictures], pad_colours=self.pad_colours)
        with replacing(path) as draft, zipfile.ZipFile(draft, "w") as file:
            file.writestr("index.json", index.model_dump_json())
            for number, (_, pixels) in enumerate(self._pictures):
                file.writestr(f"{number}.png", cv2.imencode(".png", pixels)[1].tobytes())

    @classmethod
    def load(cls, path: Path) -> "TeachIn":
        try:
            with zipfile.ZipFile(path) as file:
                index = _Index.model_validate_json(file.read("index.json"))
                files = [np.frombuffer(file.read(f"{number}.png"), np.uint8) for number in range(len(index.pictures))]
        except (zipfile.BadZipFile, KeyError, ValueError):
            raise UserError(f"{path} is damaged. Teach the product again.") from None
        pixels = [cv2.imdecode(each, cv2.IMREAD_COLOR) for each in files]
        return cls(index.pad_colours, list(zip(index.pictures, pixels, strict=True)))


def _lesson(product: Product, picture: _Picture, pixels: Image) -> Lesson:
    slots = [
        (stack.box, stack.label(picture.contents))
        for stack in stacks_of(product, picture.side)
        if stack.lids.isdisjoint(picture.contents)
    ]
    return Lesson(View(Photo(pixels, picture.gain), np.array(picture.corners, np.float32)), slots, picture.side)


def _require_change(before: Lesson, now: Lesson) -> None:
    """The guidance labels the pictures, so a step that was not done would teach the camera a lie."""
    for box, name in now.slots:
        then, today = (
            lab(cv2.resize(patch(*each.view, box), (12, 12), interpolation=cv2.INTER_AREA)) for each in (before, now)
        )
        if (
            name != dict(before.slots).get(box, name)
            and np.percentile(np.linalg.norm(then - today, axis=2), 70) < UNCHANGED
        ):
            raise UserError(
                "That slot looks as it did before. Put the part in, take your hands away, and tap Next. "
                "If it is in, have the trainee check that step, in the editor."
            )


def upright_workpiece(now: Overhead, product: Product) -> Corners:
    """For when it has not been taught yet: found by its outline and size, and taken to lie as it is shown."""
    size, name = np.array(product.base.size_mm[:2]) * PX_PER_MM, product.base.name
    for corners in outlines(now.pixels, now.region):
        # A tall base is nearer the camera and looks larger, but alike both ways. A hand on it would change that.
        across, down = sides(corners) / size
        if 0.93 < across < 1.15 and abs(down / across - 1) < 0.05 and not now.is_crowded(corners):
            return corners
    raise UserError(f"The camera cannot make out the {name}. Lay it straight and alone in the work area, hands away.")


def lone_outline(now: Overhead) -> Corners:
    """Of whatever lies alone in the work area."""
    for corners in outlines(now.pixels, now.region):
        if not now.is_crowded(corners):
            return corners
    raise UserError("The camera cannot make out a workpiece. Lay it alone in the work area, hands away.")


def work_area_alone(now: Overhead) -> Image:
    pixels = np.full_like(now.pixels, round(now.backdrop))
    pixels[now.region] = now.pixels[now.region]
    return pixels
