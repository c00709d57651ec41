"""Putting a table together from its data folder."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from time import monotonic, time
from typing import Any, Self

from app.devices import Devices
from app.records.build_record import Interrupted
from app.records.builds import BuildLog
from app.records.changes import log_change
from app.records.database import Database
from app.records.people import People, Visit, guest
from app.settings import (
    chosen_predictor,
    chosen_product,
    describe_changes,
    read_settings,
    store_changes,
)
from app.studies.lab import Lab
from app.training.build import Build
from app.training.learner import BackgroundLearner, InlineLearner, Learner, NoLearner
from app.training.presence import Presence
from app.training.session import Session
from app.training.tutor import Tutor
from app.vision import Pluggable, Vision
from assets.catalogue import Catalogue
from config.camera import CameraChoice, CameraFolder, TableMapper
from config.folders import Realm, cache_folder, claim
from config.preferences import Preferences
from config.product import Product
from hardware.simulated_table import SimulatedTable
from hardware.system_voice import SystemVoice
from hardware.voice import MockVoice, Voice
from predictors.contract import Predictor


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
        mapper: TableMapper | None = None,
        clock: Callable[[], float] = monotonic,
        wall_clock: Callable[[], float] = time,
    ) -> None:
        self.realm, self.settings, self.catalogue = realm, read_settings(data), Catalogue(data)
        product = chosen_product(data, self.settings, self.catalogue, product_id)
        predictor = chosen_predictor(data, self.settings)
        self.product, self._headless = product, headless
        with ExitStack() as parts:
            parts.enter_context(claim(data))
            self.database = Database(data)
            parts.callback(self.database.close)
            self.log, self.people = BuildLog(self.database, realm), People(self.database)
            self.learner = self._make_learner(predictor)
            parts.callback(lambda: self.learner.close())
            self.voice = self._make_voice()
            parts.callback(self._close_voice)
            self.table = SimulatedTable(product) if realm is Realm.SIMULATED else None
            self.vision = Vision(CameraFolder(data), self.catalogue, self.table, mapper, headless=headless)
            self.vision.start(self.settings)
            parts.callback(self.vision.close)
            self.devices, self.presence = Devices(realm), Presence()
            parts.callback(self.devices.close)
            self._follow_settings()
            self.lab = Lab(self.database, self.devices)
            parts.callback(self.lab.close)
            self.session = Session(
                product,
                self.log,
                self.learner,
                detector=self.vision.detector,
                voice=self.voice,
                tutor=Tutor(wall_clock, self.settings.coach),
                clock=clock,
            )
            parts.callback(self._end_sitting)
            self._meet_nobody()
            self._parts = parts.pop_all()

    @property
    def simulated_table(self) -> SimulatedTable:
        assert self.table, "a real table has no simulated parts"
        return self.table

    @property
    def mocks(self) -> dict[str, Pluggable]:
        """The simulated devices that can be unplugged, under each of their names."""
        camera = self.vision.feed or self.vision.detector
        devices = {"camera": camera, "detector": camera, "speech": self.voice, "voice": self.voice}
        return {name: device for name, device in devices.items() if isinstance(device, Pluggable)}

    def find_product(self, product_id: str | None = None) -> Product:
        """By default the table's own. That one comes in the variant that is set."""
        return chosen_product(self.database.folder, self.settings, self.catalogue, product_id)

    def choose_camera(self, choice: CameraChoice | None) -> None:
        self.vision.close()
        self.vision.folder.choose(choice)
        log_change(self.database, f"Camera: {choice.name or choice.device if choice else 'none'}")
        self._renew_detector()

    def change_settings(self, changes: dict[str, Any]) -> None:
        """Check them, store them, log them, and put them to use. Nobody may be signed in."""
        before, after, data = self.settings, self.settings.changed(changes), self.database.folder
        product, predictor = chosen_product(data, after, self.catalogue), chosen_predictor(data, after)
        store_changes(data, changes)
        self.settings, self.product, self.session.tutor.rules = after, product, after.coach
        for change in describe_changes(before, after, changes):
            log_change(self.database, change)
        self._follow_settings()
        if (after.prediction, after.remote.get("predictor")) != (before.prediction, before.remote.get("predictor")):
            self.relearn(predictor)
        if after.speech != before.speech:
            self._close_voice()
            self.voice = self.session.voice = self._make_voice()
        if after.camera != before.camera:
            self._renew_detector()
        self.sign_out()

    def reload_products(self) -> None:
        """After one has been published. Nobody may be signed in."""
        self.catalogue.rescan()
        product = self.catalogue.load(self.product.id)
        if self.settings.variant not in (None, product.variant, *product.variants):
            self.change_settings({"variant": None})
        self.product = self.find_product()
        self.sign_out()

    def try_out(self, product: Product, folder: Path) -> None:
        """Lay out a draft, on a table whose records are thrown away."""
        self.catalogue.folders[product.id], self.product = folder, product
        self.sign_out()

    def relearn(self, predictor: Predictor | None = None) -> None:
        """Forget all that was learned, and learn again from the records as they now are."""
        self.learner.close()
        self.learner = self._make_learner(predictor or chosen_predictor(self.database.folder, self.settings))
        self.session.use_learner(self.learner)

    def sign_in(self, visit: Visit, product_id: str | None = None) -> None:
        """To build that product, or else the one that is laid out."""
        product = self.find_product(product_id) if product_id else self.session.product
        self.people.remember(visit, self.session.tutor.now())
        self.use(product)
        self.session.sign_in(visit)

    def use(self, product: Product) -> None:
        """Another product comes with a bare base; another variant or revision is built on the same one."""
        build, self.session.product = self.session.build, product
        if build.product != product:
            self.session.clear(*((build.contents, build.side) if build.product.id == product.id else ()))
            self._lay_out(self.session.build)

    def prefer(self, preferences: Preferences) -> None:
        self.session.prefer(preferences)
        self.people.remember(self.session.visit, self.session.tutor.now())

    def seat_participant(self) -> None:
        """Once they have answered. Their answers stay out of the records, and their condition sets the mode."""
        assert self.lab.sitting
        participant = self.lab.sitting.participant
        self.sign_in(Visit(participant.person_id, preferences=self.settings.preferences))
        self.session.tutor.rules = self.settings.coach.model_copy(update={"mode": participant.condition})
        self.session.clear(self.session.build.contents, self.session.build.side)

    def hush(self) -> None:
        if self.voice:
            self.voice.hush()

    def sign_out(self) -> None:
        self._end_sitting()
        self.presence.forget()
        self.session.sign_out(self._nobody())
        self.use(self.product)

    def resume(self, interrupted: Interrupted) -> None:
        self._lay_out(Build.rebuilt(interrupted.product, interrupted.events))
        if interrupted.product.id != self.session.product.id and interrupted.product.id in self.catalogue.folders:
            self.session.product = self.find_product(interrupted.product.id)
        self.session.resume(interrupted)

    def close(self) -> None:
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _nobody(self) -> Visit:
        return Visit(guest().person_id, preferences=self.settings.preferences)

    def _meet_nobody(self) -> None:
        """At the start, with the kit as it was left."""
        self.session.visit, left = self._nobody(), self.log.interrupted()
        if left and self.lab.is_participant(left.visit.person_id):
            self.session.sign_in(self._nobody())  # That gives the build up: nobody else may go on with it.
            self.hush()
            left = None
        same = left and left.product == self.product
        self._lay_out(Build.rebuilt(self.product, left.events) if left and same else self.session.build)

    def _end_sitting(self) -> None:
        """A participant's build cannot be resumed, because the sensors would not be."""
        if self.lab.sitting:
            self.lab.end_sitting()
            self.session.tutor.rules = self.settings.coach
            self.session.clear(self.session.build.contents, self.session.build.side)

    def _follow_settings(self) -> None:
        self.database.announces = bool(self.settings.plant.broker)
        if not self._headless:
            self.devices.follow(self.settings)

    def _make_learner(self, predictor: Predictor) -> Learner:
        if not self.settings.prediction.enabled:
            return NoLearner()
        if self._headless:
            return InlineLearner(predictor, self.log.outcomes)
        if remote := self.settings.remote.get("predictor"):
            from app.training.remote import RemoteLearner

            return RemoteLearner(remote, BackgroundLearner(predictor, self.log.outcomes))
        return BackgroundLearner(predictor, self.log.outcomes)

    def _renew_detector(self) -> None:
        self.vision.start(self.settings)
        self.session.use_detector(self.vision.detector)

    def _make_voice(self) -> Voice | None:
        if self._headless:
            return MockVoice()
        return SystemVoice(cache_folder() / "speech", self.settings.speech) if self.settings.speech.enabled else None

    def _close_voice(self) -> None:
        if self.voice:
            self.voice.close()

    def _lay_out(self, build: Build) -> None:
        """Real parts are still where they were left; simulated ones have to be put back there."""
        if self.table:
            self.table.product = build.product
            self.table.arrange(build.contents, build.side)
