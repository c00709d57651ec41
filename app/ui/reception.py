"""The way from the welcome page to a build: by name, by badge, as a guest, or by resuming."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from app.records.build_record import Interrupted
from app.records.people import Visit
from app.station import Station
from app.ui.pages.name import NamePage
from app.ui.pages.products import ProductsPage
from app.ui.pages.traits import TraitsPage
from app.ui.pages.welcome import WelcomePage
from app.ui.study_visit import invite
from assets.words import tr, use_language
from config.errors import UserError
from config.preferences import Language

if TYPE_CHECKING:
    from app.ui.table import Table


MOST_OFFERED, NEAR_ENOUGH_MM = 6, 25


class Reception:
    def __init__(self, table: "Table", station: Station) -> None:
        self._table, self._station = table, station
        self._new_badge: str | None = None

    def welcome(self) -> None:
        table, station, self._new_badge = self._table, self._station, None
        use_language(station.session.visit.preferences.language)
        by_name, left = not station.settings.privacy.badge_only, station.log.interrupted()
        page = WelcomePage(
            table,
            table.product,
            table.pictures,
            station.people.recent(MOST_OFFERED if by_name else 0),
            left if left and (by_name or not left.visit.name) else None,
            pick=self._pick,
            start_over=self._ask_traits,
            enter_name=self._ask_name if by_name else None,
            resume=self._resume,
            speak=self._speak,
            take_part=self._invite if station.lab.running_study() else None,
        )
        table.turn_to(page)

    def badge(self, code: str) -> None:
        """Someone else's signs the trainee out, keeping their build. A new one asks whose it is, if nobody is here."""
        visit = self._station.people.with_badge(code)
        if self._table.signed_in or self._station.lab.sitting:
            if not visit or visit.person_id == self._station.session.visit.person_id:
                return
            self._station.sign_out()
        if not visit and self._station.settings.privacy.badge_only:
            raise UserError(tr("This badge is not known. Ask your supervisor."))
        self._new_badge = None if visit else code
        if visit:
            self._pick(visit)
        else:
            self._ask_name()

    def _invite(self) -> None:
        if study := self._station.lab.running_study():
            invite(self._table, self._station, study)

    def _speak(self, language: Language) -> None:
        self._station.session.prefer(self._station.settings.preferences.model_copy(update={"language": language}))
        self._station.hush()
        self._table.changed()

    def _ask_name(self) -> None:
        people = self._station.people
        page = NamePage(
            self._table,
            people.names(),
            done=lambda name: self._pick(people.named(name)),
            back=self.welcome,
            for_badge=self._new_badge is not None,
        )
        self._table.turn_to(page)

    def _pick(self, visit: Visit) -> None:
        left = self._station.log.interrupted()
        if left and left.visit.person_id == visit.person_id:
            self._resume(left)
        elif self._station.people.visit(visit.person_id).name:
            self._ask_traits(visit)
        else:
            self._ask_traits(replace(visit, preferences=self._station.session.visit.preferences))

    def _ask_traits(self, visit: Visit) -> None:
        use_language(visit.preferences.language)
        self._table.turn_to(
            TraitsPage(self._table, visit, self._station.presence.stature_cm, done=self._ask_product, back=self.welcome)
        )

    def _ask_product(self, visit: Visit) -> None:
        catalogue = self._station.catalogue
        assigned = [catalogue.load(each) for each in visit.products if each in catalogue.folders]
        if len(assigned) > 1:
            self._table.turn_to(
                ProductsPage(self._table, assigned, done=partial(self._sign_in, visit), back=self.welcome)
            )
        else:
            self._sign_in(visit, assigned[0].id if assigned else None)

    def _sign_in(self, visit: Visit, product_id: str | None) -> None:
        self._station.sign_in(visit, product_id)
        self._begin()

    def _resume(self, interrupted: Interrupted) -> None:
        self._station.resume(interrupted)
        self._begin()

    def _begin(self) -> None:
        if self._new_badge:
            self._station.people.give_badge(self._station.session.visit.person_id, self._new_badge)
        self._new_badge = None
        self._table.guide()
        lift, wanted_mm = self._station.devices.lift, self._table.corners.wanted_height_mm
        if lift and wanted_mm and abs(wanted_mm - (lift.height_mm or 0)) > NEAR_ENOUGH_MM:
            self._table.corners.show_height()
        self._table.changed()
