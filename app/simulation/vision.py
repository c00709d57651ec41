"""The real detector on the simulated table, without a window or a service, so that a run can be repeated."""

import random
import tempfile
from pathlib import Path

from app.simulation.scenery import Scenery
from app.training.teach_in import GREYS, best_grey, teaching_steps
from assets.catalogue import Catalogue
from assets.studio import Studio
from config.camera import CameraFolder, TableMapper
from config.folders import cache_folder
from config.product import Product
from hardware.cameras.simulated import SimulatedCamera
from hardware.detector import Reading
from hardware.simulated_table import MockDetector, SimulatedTable
from hardware.vision.eye import Eye, Report

MOST_FRAMES = 300


class SimulatedVision(MockDetector):
    """After each change a hand comes and goes, the workpiece is moved and turned, and the camera looks.

    It calibrates and teaches itself, as a person would, when it first meets a product.
    """

    def __init__(self, table: SimulatedTable, catalogue: Catalogue, mapper: TableMapper) -> None:
        super().__init__(table)
        self._catalogue, self._mapper = catalogue, mapper
        self.camera, self._rng = SimulatedCamera(paced=False), random.Random(0)
        self.camera.open()
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = CameraFolder(Path(self._scratch.name))
        self._product: Product | None = None
        self._seen: SimulatedTable | None = None
        self._reading: Reading | None = None

    def watch(self, product: Product) -> None:
        super().watch(product)
        if product != self._product:
            self._product, self._seen = product, None
            self._set_up(product)

    def read(self) -> Reading | None:
        if not self.plugged:
            return None
        table, seen = self.table, self._seen
        if not seen or (table.contents, table.side, table.held) != (seen.contents, seen.side, seen.held):
            touched = {slot for slot, _ in table.contents.items() ^ (seen or table).contents.items()}
            self._seen = table.copy()
            self._reading = self._look(min(touched, default=None))
        return self._reading

    def close(self) -> None:
        super().close()
        self._scratch.cleanup()

    def frame(self) -> Report:
        return self.eye.see(self.camera.grab())

    def _look(self, touched: str | None) -> Reading | None:
        self.scenery.shove(self._rng)
        self.camera.scene = self.scenery.scene(self.table, lit=self._rng.choice(list(self.table.product.parts)))
        x, y = self.scenery.slot_mm(touched or next(iter(self.table.product.slots)))
        for self.camera.hand_mm in ((x, y), (x + 15, y + 70), None):
            self.frame()
        for frames in range(MOST_FRAMES):
            reading = self.frame().reading
            if not reading or (
                (reading.side or (reading.doubts and frames > 30)) and reading.doubts.issuperset(self.eye.unreadable)
            ):
                break
        return reading

    def _set_up(self, product: Product) -> None:
        table_map, table = self._mapper(product), SimulatedTable(product)
        studio = Studio(
            product, self._catalogue.folders.get(product.id), cache_folder() / "pictures", lambda job: job()
        )
        self.eye = eye = Eye(self.folder, product, table_map)
        self.scenery = scenery = Scenery(studio, table_map)
        camera, ratings = self.camera, {}
        camera.scene = scenery.scene(table, screen=scenery.pattern())
        eye.calibrate(camera.grab())
        for scenery.grey in GREYS:
            camera.scene = scenery.scene(table)
            ratings[scenery.grey] = eye.rate_grey(camera.grab())
        scenery.grey = best_grey(ratings, product)
        eye.keep_grey(scenery.grey, {})
        for step in (steps := [step for step in teaching_steps(product) if step.photographed]):
            table.arrange(step.contents, step.side)
            scenery.pose = self._rng.uniform(-8, 8), self._rng.uniform(-5, 5), self._rng.uniform(-3, 3)
            camera.scene = scenery.scene(table)
            eye.teach(camera.grab(), step.contents, step.side)
        self.verdict = eye.finish_teaching(len(steps))
