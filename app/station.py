"""Putting a table together from its data folder."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from time import monotonic
from typing import Self

from app.records.builds import BuildLog, Interrupted
from app.records.database import Database, claim
from app.records.people import People, Visit
from app.training.build import Build
from app.training.learner import BackgroundLearner, InlineLearner, Learner
from app.training.session import Session
from assets.catalogue import Catalogue
from config.errors import UserError
from config.folders import Realm, cache_folder
from config.product import Product
from config.settings import Settings, read_settings, settings_path
from hardware.simulated_table import MockDetector, SimulatedTable
from hardware.system_voice import SystemVoice
from hardware.voice import MockVoice, Voice
from predictors.registry import make_predictor


class Station:
    """Owns the records, the predictor and the devices, and closes them.

    A `headless` one is silent, and learns in step with the builds so that a run can be repeated.
    """

    def __init__(
        self,
        data: Path,
        realm: Realm,
        *,
        headless: bool = False,
        product_id: str | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self.realm, self.settings, self.catalogue = realm, read_settings(data), Catalogue(data)
        product = _chosen_product(data, self.settings, self.catalogue, product_id)
        try:
            predictor = make_predictor(self.settings.prediction.predictor, self.settings.prediction.order)
        except UserError as error:
            raise UserError(f"{settings_path(data)}: prediction > predictor: {error}") from None
        with ExitStack() as parts:
            parts.enter_context(claim(data))
            self.database = Database(data)
            parts.callback(self.database.close)
            self.log, self.people = BuildLog(self.database, realm), People(self.database)
            self.learner: Learner = (InlineLearner if headless else BackgroundLearner)(predictor, self.log.outcomes)
            parts.callback(self.learner.close)
            self.voice = MockVoice() if headless else self._system_voice()
            if self.voice:
                parts.callback(self.voice.close)
            self.table = SimulatedTable(product) if realm is Realm.SIMULATED else None
            self.detector = MockDetector(self.table) if self.table else None
            self.session = Session(
                product, self.log, self.learner, detector=self.detector, voice=self.voice, clock=clock
            )
            left = self.log.interrupted()
            self._lay_out(
                Build.rebuilt(product, left.events) if left and left.product == product else self.session.build
            )
            self._parts = parts.pop_all()

    @property
    def simulated_table(self) -> SimulatedTable:
        assert self.table, "a real table has no simulated parts"
        return self.table

    @property
    def mocks(self) -> dict[str, MockDetector | MockVoice]:
        """The simulated devices that can be unplugged, under each of their names."""
        devices = {"camera": self.detector, "detector": self.detector, "speech": self.voice, "voice": self.voice}
        return {name: device for name, device in devices.items() if isinstance(device, MockDetector | MockVoice)}

    def sign_in(self, visit: Visit) -> None:
        self.people.remember(visit)
        self.session.sign_in(visit)

    def resume(self, interrupted: Interrupted) -> None:
        self._lay_out(Build.rebuilt(interrupted.product, interrupted.events))
        self.session.resume(interrupted)

    def close(self) -> None:
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _system_voice(self) -> Voice | None:
        speech = self.settings.speech
        if not speech.enabled:
            return None
        return SystemVoice(cache_folder() / "speech", words_per_minute=speech.words_per_minute)

    def _lay_out(self, build: Build) -> None:
        """Real parts are still where they were left; simulated ones have to be put back there."""
        if self.table:
            self.table.product = build.product
            self.table.arrange(build.contents, build.side)


def _chosen_product(data: Path, settings: Settings, catalogue: Catalogue, product_id: str | None) -> Product:
    if product_id and product_id != (settings.product or catalogue.default):
        return catalogue.load(product_id)
    if settings.product and settings.product not in catalogue.folders:
        raise UserError(f"{settings_path(data)}: product: {catalogue.unknown(settings.product)}")
    product = catalogue.load(settings.product or catalogue.default)
    try:
        return product.with_variant(settings.variant or product.variant)
    except UserError as error:
        raise UserError(f"{settings_path(data)}: variant: {error}") from None
