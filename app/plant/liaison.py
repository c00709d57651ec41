"""A running table's dealings with the plant: it starts what the settings ask for, and acts on what arrives."""

from typing import TYPE_CHECKING

from app.plant.link import News, PlantLink
from app.plant.orders import Orders
from app.station import Station
from app.training.build import Phase
from config.errors import UserError
from config.settings import Plant

if TYPE_CHECKING:
    from app.plant.broker import Broker


class Liaison:
    """Nothing that arrives touches a running build, unless its builder has been erased."""

    def __init__(self, station: Station, *, office: bool) -> None:
        self._station, self._plant, self._office, self._orders = station, Plant(), office, Orders(station)
        self.link: PlantLink | None = None
        self.broker: Broker | None = None
        self.broker_problem: str | None = None
        self._relearn_due = self._products_due = self._meeting_due = False

    def tick(self, state: str, *, signed_in: bool, in_panel: bool) -> bool:
        """Cheap. True if the welcome page has to be made anew."""
        station = self._station
        if station.settings.plant != self._plant:
            self._follow(station.settings.plant)
        while self.broker and not self.broker.orders.empty():
            self._orders.take(self.broker.orders.get(), self.broker.clash)
        erased = False
        if link := self.link:
            link.state, link.present = state, station.session.visit.person_id if signed_in else None
            while not link.news.empty():
                erased |= self._hear(link.news.get())
        vacant = not (signed_in or in_panel or station.lab.sitting)
        if self._relearn_due and not signed_in and (link is None or link.in_step):
            self._relearn_due = False
            station.relearn()
        if renewed := self._products_due and vacant:
            self._products_due = False
            station.reload_products()
        if not in_panel:
            self._between_builds()
        return not in_panel and (renewed or erased)

    def close(self) -> None:
        for part in filter(None, [self.link, self.broker]):
            part.close()
        self.link = self.broker = self.broker_problem = None

    def _follow(self, plant: Plant) -> None:
        self.close()
        if plant.broker != self._plant.broker and self._plant.broker:
            self._orders.forget()
        station, self._plant = self._station, plant
        if plant.url:
            self.link = PlantLink(station.database.folder, station.realm, plant)
        if plant.broker:
            from app.plant.broker import Broker

            try:
                self.broker = Broker(station.database, station.realm, plant, table=not self._office)
            except UserError as error:
                self.broker_problem = str(error)
            if not self._office:
                self._orders.take_the_kept_one()

    def _hear(self, news: News) -> bool:
        """True if someone whom the table may be showing is erased."""
        station, visitor = self._station, self._station.session.visit
        for outcome in news.outcomes or ():
            station.learner.learn(outcome)
        self._relearn_due |= news.outcomes is None or bool(news.erased)
        self._products_due |= bool(news.products)
        self._meeting_due |= visitor.person_id in news.people
        return visitor.person_id in news.erased or bool(news.erased and self.link and not self.link.present)

    def _between_builds(self) -> None:
        session = self._station.session
        self._meeting_due |= self._orders.follow_builds()
        if self._meeting_due and session.build.phase not in (Phase.RUNNING, Phase.FINISHED):
            self._meeting_due = False
            session.meet_again()
