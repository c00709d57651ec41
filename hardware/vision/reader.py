"""The detector proper: taught from a few labelled pictures, it finds the workpiece and reads its slots."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from config.product import Side
from hardware.detector import Sight
from hardware.vision.classifier import EMPTY, LEAST_LEAD, LEAST_LEAD_WITHOUT_NETWORK, Classifier
from hardware.vision.face import Face, View
from hardware.vision.locator import Locator
from hardware.vision.network import Network
from hardware.vision.outlines import Region, sides
from hardware.vision.patches import SIZE, Looks, looks_of, patch, varied_patch
from hardware.vision.photo import Box, Photo, frame_of

# Each name gets about this many examples: few are varied more, and many are thinned out.
EXAMPLES_EACH, MOST_PLAIN_EACH, MOST_EXAMPLES = 160, 120, 4000
FEWEST_VARIATIONS, MOST_VARIATIONS = 3, 16


@dataclass(frozen=True)
class Lesson:
    """A picture of the workpiece, with what each of its slots holds: a part's name, or "empty"."""

    view: View
    slots: Sequence[tuple[Box, str]]
    side: Side = Side.BACK


class _Example(NamedTuple):
    lesson: int
    box: Box
    name: str
    variation: int


class Reader:
    def __init__(self, lessons: Sequence[Lesson], network: Network | None, region: Region | None = None) -> None:
        of_side = {side: its for side in Side if (its := [lesson for lesson in lessons if lesson.side is side])}
        faces = {
            side: Face([*(lesson.view for lesson in its), *_mixtures(its)], reach=0.97)
            if region
            else Face([lesson.view for lesson in its], reach=1.1)
            for side, its in of_side.items()
        }
        self.locator = Locator(faces, region)
        self._network, rng = network, np.random.default_rng(0)
        self._examples = list(_examples(lessons, rng))
        patches = [
            varied_patch(*lessons[at].view, box, variation, rng) if variation else patch(*lessons[at].view, box)
            for at, box, _, variation in self._examples
        ]
        self._looks = looks_of(patches, network)
        self._classifier = self._classifier_from(range(len(patches)))

    @property
    def has_network(self) -> bool:
        return self._network is not None

    def read(self, view: View, boxes: Sequence[Box], side: Side = Side.BACK) -> list[str | Sight]:
        names = self._classifier.name(looks_of([patch(*view, box) for box in boxes], self._network)) if boxes else []
        covered = self.locator.faces[side].covered(view, boxes) if None in names else [False] * len(names)
        return [
            Sight.EMPTY if name == EMPTY else name or (Sight.HIDDEN if hidden else Sight.UNKNOWN)
            for name, hidden in zip(names, covered, strict=True)
        ]

    def confusions(self) -> list[tuple[str, ...]]:
        """A test on variations that it has not learned from: the pairs of names that it cannot keep apart."""
        tested = [at for at, example in enumerate(self._examples) if example.variation % 3 == 2]
        classifier = self._classifier_from(sorted(set(range(len(self._examples))) - set(tested)))
        looks = Looks(self._looks.colour[tested], self._looks.shape[tested])
        truths = [self._examples[at].name for at in tested]
        rivals, tries = classifier.rivals(looks, truths), Counter(truths)
        slips = Counter(tuple(sorted((truth, rival))) for truth, rival in zip(truths, rivals, strict=True) if rival)
        return sorted(pair for pair, count in slips.items() if count > 0.25 * min(tries[name] for name in pair))

    def _classifier_from(self, rows: Sequence[int]) -> Classifier:
        examples, looks = [self._examples[at] for at in rows], Looks(*(each[list(rows)] for each in self._looks))
        names, pictures = [each.name for each in examples], [each.lesson for each in examples]
        least_lead = LEAST_LEAD if self._network else LEAST_LEAD_WITHOUT_NETWORK
        return Classifier(looks, names, pictures, [not each.variation for each in examples], least_lead=least_lead)


def _mixtures(lessons: Sequence[Lesson]) -> Iterator[View]:
    """The workpiece with each part in every slot that it fits.

    A teach-in shows only right parts. Without these, a wrong part would look more like a right one in a
    workpiece that is turned half round.
    """
    width, height = size = tuple(round(side) for side in sides(lessons[0].view.corners))
    corners = frame_of(size)
    shown = {name: (lesson.view, box) for lesson in lessons for box, name in lesson.slots if name != EMPTY}
    for (photo, its_corners), source in shown.values():
        pixels = lessons[0].view.photo.cut(lessons[0].view.corners, (width, height))
        part = photo.cut(source.outline(its_corners), (SIZE, SIZE))
        for box, _ in lessons[0].slots:
            if np.allclose(box[2:], source[2:], rtol=0.25):
                placing = cv2.getPerspectiveTransform(frame_of((SIZE, SIZE)), box.outline(corners))
                cv2.warpPerspective(part, placing, size, pixels, borderMode=cv2.BORDER_TRANSPARENT)
        yield View(Photo(pixels, 1.0), corners)


def _examples(lessons: Sequence[Lesson], rng: np.random.Generator) -> Iterator[_Example]:
    by_name = defaultdict(list)
    for number, lesson in enumerate(lessons):
        for box, name in lesson.slots:
            by_name[name].append((number, box))
    room = MOST_EXAMPLES // len(by_name)
    for name, slots in by_name.items():
        chosen = rng.permutation(len(slots))[: min(MOST_PLAIN_EACH, max(1, room // (1 + FEWEST_VARIATIONS)))]
        variations = np.clip(min(EXAMPLES_EACH, room) // len(chosen), FEWEST_VARIATIONS, MOST_VARIATIONS)
        yield from (
            _Example(slots[at][0], slots[at][1], name, variation)
            for at in chosen
            for variation in range(1 + variations)
        )
