"""A running table's dealings with the plant: it starts what the settings ask for, and acts on what arrives."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from app.plant.link import News, PlantLink
from app.records.outbox import message, post
from app.station import Station
from app.training.build import Phase
from config.errors import UserError
from config.product import Product
from config.settings import Plant

if TYPE_CHECKING:
    from app.plant.broker import Broker


class _Order(NamedTuple):
    id: str | None
    product: Product


class Liaison:
    """Nothing that arrives touches a running build, unless its builder has been erased."""

    def __init__(self, station: Station) -> None:
        self._station, self._plant = station, Plant()
        self.link: PlantLink | None = None
        self.broker: Broker | None = None
        self.broker_problem: str | None = None
        self._relearn_due = self._products_due = self._meeting_due = False
        self._waiting: _Order | None = None
        self._laid: _Order | None = None
        self._usual: Product | None = None
        self._begun, self._orders_seen = False, deque[str](maxlen=1000)

    def tick(self, state: str, *, signed_in: bool, in_panel: bool) -> bool:
        """Cheap. True if the welcome page has to be made anew."""
        station = self._station
        if station.settings.plant != self._plant:
            self._follow(station.settings.plant)
        while self.broker and not self.broker.orders.empty():
            self._take_order(self.broker.orders.get(), self.broker.clash)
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
        station, self._plant = self._station, plant
        if plant.url:
            self.link = PlantLink(station.database.folder, station.realm, plant)
        if plant.broker:
            from app.plant.broker import Broker

            try:
                self.broker = Broker(station.database, station.realm, plant)
            except UserError as error:
                self.broker_problem = str(error)

    def _hear(self, news: News) -> bool:
        """True if someone whom the table may be showing is erased."""
        station, visitor = self._station, self._station.session.visit
        for outcome in news.outcomes or ():
            station.learner.learn(outcome)
        self._relearn_due |= news.outcomes is None or bool(news.erased)
        self._products_due |= bool(news.products)
        self._meeting_due |= visitor.person_id in news.people
        return visitor.person_id in news.erased or bool(news.erased and self.link and not self.link.present)

    def _take_order(self, payload: bytes, clash: str | None) -> None:
        from app.plant.broker import read_order

        station, order_id, answers = self._station, None, []
        try:
            order = read_order(payload)
            if (order_id := order.id) in self._orders_seen:
                return
            if clash:
                raise UserError(clash)
            station.catalogue.rescan()
            product = station.find_product(order.product)
            product = station.catalogue.load(product.id).with_variant(order.variant) if order.variant else product
        except UserError as error:
            answer = message(
                "order_refused", order=order_id, reason=str(error).replace(str(station.database.folder), "")
            )
        else:
            if self._waiting:
                answers.append(
                    message("order_refused", order=self._waiting.id, reason="A later order has replaced it.")
                )
            self._waiting = _Order(order_id, product)
            self._orders_seen.extend(filter(None, [order_id]))
            answer = message("order_accepted", order=order_id, product=product.id, variant=product.variant)
        with station.database.engine.begin() as connection:
            post(connection, None, [*answers, answer])

    def _between_builds(self) -> None:
        station, session = self._station, self._station.session
        if session.build.phase in (Phase.RUNNING, Phase.FINISHED):
            # Unless it is an older one that has been resumed.
            if self._laid and not self._begun and session.build.product == self._laid.product:
                self._begun, self._waiting = True, None if self._waiting is self._laid else self._waiting
            return
        if self._laid and self._begun:
            if session.product is self._laid.product and self._usual:
                station.use(self._usual)
            self._laid, self._begun, self._meeting_due, station.log.order = None, False, True, None
        if self._waiting and session.product is not self._waiting.product:
            self._usual = self._usual if self._laid else session.product
            station.use(self._waiting.product)
            self._laid, self._meeting_due, station.log.order = self._waiting, True, self._waiting.id
        if self._meeting_due:
            self._meeting_due = False
            session.meet_again()
