"""All that the camera's process knows and does: set-up, then readings. It is given frames, and has no thread."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from config.camera import Calibration, CameraFolder, TableMap
from config.errors import UserError
from config.product import Product, Side
from hardware.cameras.contract import Frame
from hardware.detector import Reading, Sight
from hardware.vision.calibration import calibrate, corners_of
from hardware.vision.network import load_network
from hardware.vision.overhead import Overhead, search_region, warp
from hardware.vision.photo import Image, mapped
from hardware.vision.reader import Reader
from hardware.vision.stacks import PART
from hardware.vision.stock import StockWatch
from hardware.vision.teaching import TeachIn, lone_outline
from hardware.vision.watcher import MOVING, Watcher

KNOCK_CHECK_S, KNOCKED_CHECKS = 0.25, 4
KNOCKED = "The camera has been moved or covered. Put it back, or calibrate it again."
FRAME_COLOURS = {Sight.EMPTY: (235, 235, 235), Sight.UNKNOWN: (86, 193, 255), Sight.HIDDEN: (130, 130, 130)}
PART_COLOUR = (194, 216, 63)

log = logging.getLogger(__name__)


class Report(NamedTuple):
    """A reading, or why there is none. With depth, each slot's position from the camera in millimetres."""

    reading: Reading | None
    problem: str | None = None
    positions: Mapping[str, tuple[float, ...]] = {}


@dataclass
class Verdict:
    """What a teach-in found when it tested itself. An empty name in `confused` is the empty slot."""

    confused: list[tuple[str, ...]] = field(default_factory=list)
    needs_mark: bool = False
    has_network: bool = True


class Eye:
    def __init__(self, folder: CameraFolder, product: Product, table: TableMap) -> None:
        self._folder, self._product, self._table = folder, product, table
        self._path = folder.teach_in(product)
        self.draft: Calibration | None = None
        self._teach_in = TeachIn()
        self._working: tuple[Calibration, Watcher, StockWatch] | None = None
        self._problem = "The camera is starting."
        self._knocks, self._checked_s = 0, 0.0
        self._latest: tuple[Overhead, Reading] | None = None

    @property
    def unreadable(self) -> Sequence[str]:
        """The slots on the upper side that the last frame left in doubt."""
        return self._working[1].unreadable if self._working else ()

    def load(self) -> None:
        """Learn again from the kept pictures. It takes a second or two."""
        self._working = self._latest = None
        try:
            calibration = self._calibration()
            if not self._path.exists():
                raise UserError(f"The camera is calibrated, but does not know the {self._product.name} yet. Teach it.")
            teach_in = TeachIn.load(self._path)
            self._start(calibration, teach_in, self._reader(teach_in, fetch=False))
        except UserError as error:
            self._problem = str(error)
        except Exception as error:
            log.exception("The teach-in could not be loaded.")
            self._problem = f"The camera's teach-in could not be loaded ({error!r:.80}). Teach it again."

    def see(self, frame: Frame) -> Report:
        if not (working := self._working):
            return Report(None, self._problem)
        calibration, watcher, stock = working
        if frame.colour.shape[1::-1] != calibration.size:
            return Report(None, "The camera's picture has another size than before. Calibrate it again.")
        now = Overhead(frame, calibration, self._table.work_area)
        if abs(frame.time_s - self._checked_s) > KNOCK_CHECK_S:
            self._knocks, self._checked_s = self._knocks + 1 if now.is_knocked() else 0, frame.time_s
        if self._knocks >= KNOCKED_CHECKS:
            self._latest = None
            return Report(None, KNOCKED)
        reading = watcher.see(now, stock.count(frame, now.photo.gain))
        self._latest = now, reading
        return Report(reading, None, dict(watcher.positions))

    def is_still(self, before: Frame, now: Frame) -> bool:
        """In the work area, once it is known where that is."""
        if not (calibration := self.draft or self._folder.calibration):
            return True
        views = (Overhead(frame, calibration, self._table.work_area) for frame in (before, now))
        return bool(Overhead.differs(*views).mean() < MOVING)

    def calibrate(self, frame: Frame) -> None:
        """With the pattern on the screen. It counts once a grey has been kept."""
        self.draft = calibrate(frame, self._table.size_mm, self._table.work_area)

    def rate_grey(self, frame: Frame) -> float:
        """With some grey in the work area, and the base on it. 0 if that cannot even be found."""
        now = Overhead(frame, self._drafted(), self._table.work_area)
        try:
            return now.rate_backdrop(lone_outline(now))
        except UserError:
            return 0

    def keep_grey(self, grey: int, exposure: Mapping[str, int]) -> Calibration:
        self._folder.keep(calibration := self._drafted().model_copy(update={"grey": grey, "exposure": dict(exposure)}))
        self.load()
        return calibration

    def teach(self, frame: Frame, contents: Mapping[str, str], side: Side) -> None:
        """The bare back, with every piece on its pad, begins a teach-in."""
        calibration = self._calibration()
        now = Overhead(frame, calibration, self._table.work_area)
        if not contents and side is Side.BACK:
            self._teach_in = TeachIn(StockWatch(self._table, calibration, {}).pad_colours(frame, now.photo.gain))
        self._teach_in.add(now, self._product, contents, side)

    def finish_teaching(self, pictures: int) -> Verdict:
        lessons = self._teach_in.lessons(self._product)
        if len(lessons) != pictures or not any(lesson.slots for lesson in lessons):
            raise UserError("The camera started again, and has lost some pictures. Cancel, and teach it anew.")
        reader = self._reader(self._teach_in, fetch=True)
        self._teach_in.save(self._path)
        self._start(self._calibration(), self._teach_in, reader)
        confused = [
            tuple(name.removeprefix(PART) if PART in name else "" for name in pair) for pair in reader.confusions()
        ]
        needs_mark = len(lessons[0].slots) > 1 and reader.locator.faces[Side.BACK].is_symmetric()
        return Verdict(confused, needs_mark, reader.has_network)

    def annotated(self, frame: Frame) -> Image:
        """What the camera sees, with the work area outlined and each slot framed in the colour of its reading.

        While it reads, this is only the work area.
        """
        pixels, latest = frame.colour.copy(), self._latest
        if calibration := self.draft or self._folder.calibration:
            _outline(
                pixels,
                mapped(corners_of(self._table.work_area), np.reshape(calibration.to_pixels, (3, 3))),
                PART_COLOUR,
            )
        if latest and self._working and (pose := self._working[1].pose):
            now, reading = latest
            for stack in self._working[1].stacks[pose.side]:
                sight = reading.slots[next(iter(stack.slots))]
                colour = FRAME_COLOURS[sight] if isinstance(sight, Sight) else PART_COLOUR
                _outline(pixels, mapped(stack.box.grown(0.92).outline(pose.corners), now.to_frame), colour)
        return warp(pixels, latest[0].to_frame, latest[0].pixels.shape[1::-1]) if latest else pixels

    def _start(self, calibration: Calibration, teach_in: TeachIn, reader: Reader) -> None:
        stock = StockWatch(self._table, calibration, teach_in.pad_colours)
        self._working, self._knocks = (calibration, Watcher(self._product, reader), stock), 0

    def _reader(self, teach_in: TeachIn, *, fetch: bool) -> Reader:
        choice = self._folder.choice
        network = load_network(choice.weights if choice else None, fetch=fetch)
        return Reader(teach_in.lessons(self._product), network, search_region(self._table.work_area))

    def _calibration(self) -> Calibration:
        if calibration := self._folder.calibration:
            return calibration
        raise UserError("The camera is not calibrated. Calibrate it.")

    def _drafted(self) -> Calibration:
        if self.draft:
            return self.draft
        raise UserError("The camera started again during calibration. Calibrate it once more.")


def _outline(pixels: Image, corners: np.ndarray, colour: tuple[int, ...]) -> None:
    cv2.polylines(pixels, [corners.round().astype(np.int32)], True, colour, 2, cv2.LINE_AA)
