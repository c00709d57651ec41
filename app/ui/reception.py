"""The way from the welcome page to a build: by name, by badge, as a guest, or by resuming."""

from dataclasses import replace
from typing import TYPE_CHECKING

from app.records.builds import Interrupted
from app.records.people import Visit
from app.station import Station
from app.ui.pages.name import NamePage
from app.ui.pages.traits import TraitsPage
from app.ui.pages.welcome import WelcomePage
from assets.words import use_language
from config.preferences import Language, Preferences

if TYPE_CHECKING:
    from app.ui.table import Table


class Reception:
    def __init__(self, table: "Table", station: Station) -> None:
        self._table, self._station = table, station
        self._new_badge: str | None = None

    def welcome(self) -> None:
        table, station, self._new_badge = self._table, self._station, None
        use_language(station.session.visit.preferences.language)
        page = WelcomePage(
            table,
            table.product,
            table.pictures,
            station.people.everyone(),
            station.log.interrupted(),
            pick=self._pick,
            start_over=self._ask_traits,
            enter_name=self._ask_name,
            resume=self._resume,
            speak=self._speak,
        )
        table.turn_to(page)

    def badge(self, code: str) -> None:
        """Someone else's signs the trainee out, keeping their build. A new one asks whose it is, if nobody is here."""
        visit = self._station.people.with_badge(code)
        if self._table.signed_in:
            if not visit or visit.person_id == self._station.session.visit.person_id:
                return
            self._station.sign_out()
        self._new_badge = None if visit else code
        if visit:
            self._pick(visit)
        else:
            self._ask_name()

    def _speak(self, language: Language) -> None:
        self._station.session.prefer(Preferences(language=language))
        self._station.hush()
        self._table.changed()

    def _ask_name(self) -> None:
        people = self._station.people
        page = NamePage(
            self._table,
            people.everyone(),
            done=lambda name: self._pick(people.named(name)),
            back=self.welcome,
            for_badge=self._new_badge is not None,
        )
        self._table.turn_to(page)

    def _pick(self, visit: Visit) -> None:
        left = self._station.log.interrupted()
        if left and left.visit.person_id == visit.person_id:
            self._resume(left)
        elif any(known.person_id == visit.person_id for known in self._station.people.everyone()):
            self._ask_traits(visit)
        else:
            self._ask_traits(replace(visit, preferences=self._station.session.visit.preferences))

    def _ask_traits(self, visit: Visit) -> None:
        use_language(visit.preferences.language)
        self._table.turn_to(TraitsPage(self._table, visit, done=self._sign_in, back=self.welcome))

    def _sign_in(self, visit: Visit) -> None:
        self._station.sign_in(visit)
        self._begin()

    def _resume(self, interrupted: Interrupted) -> None:
        self._station.resume(interrupted)
        self._begin()

    def _begin(self) -> None:
        if self._new_badge:
            self._station.people.give_badge(self._station.session.visit, self._new_badge)
        self._new_badge = None
        self._table.guide()
        self._table.changed()
