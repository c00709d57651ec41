"""The plant's orders, each of which selects the next build."""

from collections import deque
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from app.records.build_record import Ordered
from app.records.outbox import message, post
from app.station import Station
from app.training.build import Phase
from config.errors import UserError
from config.files import Strict, explain, replacing
from config.product import Product

LONGEST = 10_000
Text = Annotated[str, Field(min_length=1, max_length=100)]


class _Named(BaseModel):
    id: Text | None = None


class Order(_Named, Strict):
    format: Literal[1] = 1
    product: Text
    variant: Annotated[str, Field(max_length=100)] | None = None


class Orders:
    """One waits at a time. It is kept in the data folder from its acceptance until its build begins."""

    def __init__(self, station: Station) -> None:
        self._station, self._path = station, station.database.folder / "order.json"
        self._waiting: Ordered | None = None
        self._laid: Ordered | None = None
        self._usual: Product | None = None
        self._seen = deque[str](maxlen=1000)

    def take_the_kept_one(self) -> None:
        if not self._waiting and self._path.exists():
            self.take(self._path.read_bytes())
            if not self._waiting:
                self._path.unlink()

    def take(self, payload: bytes, refusal: str | None = None) -> None:
        """Accept or refuse it, and tell the broker which."""
        self._strike_off()
        if (order_id := _id_in(payload)) in self._seen:
            return
        try:
            accepted = None if refusal else Ordered(order_id, self._product_of(payload))
        except UserError as error:
            accepted, refusal = None, str(error).replace(str(self._station.database.folder), "")
        if not accepted:
            self._answer("order_refused", order=order_id, reason=refusal)
            return
        with replacing(self._path) as draft:
            draft.write_bytes(payload)
        if self._waiting:
            self._answer("order_refused", order=self._waiting.id, reason="A later order has replaced it.")
        self._waiting = accepted
        self._seen.extend(filter(None, [order_id]))
        self._answer("order_accepted", order=order_id, product=accepted.product.id, variant=accepted.product.variant)

    def forget(self) -> None:
        self._waiting = self._station.log.ordered = None
        self._path.unlink(missing_ok=True)

    def follow_builds(self) -> bool:
        """Cheap. True if another product may have been laid out."""
        station, session, laid = self._station, self._station.session, self._laid
        used_up = self._strike_off()
        if session.build.phase in (Phase.RUNNING, Phase.FINISHED):
            return False
        if laid and used_up:
            self._laid = None
            if session.product is laid.product and self._usual:
                station.use(self._usual)
        if not self._waiting or (self._laid is self._waiting and session.product is self._waiting.product):
            return used_up
        self._usual = self._usual if self._laid else session.product
        station.use(self._waiting.product)
        self._laid = station.log.ordered = self._waiting
        return True

    def _strike_off(self) -> bool:
        """True if a build has taken the one that was laid out."""
        if (used_up := self._laid is not None and self._station.log.ordered is None) and self._waiting is self._laid:
            self.forget()
        return used_up

    def _product_of(self, payload: bytes) -> Product:
        if len(payload) > LONGEST:
            raise UserError(f"An order has at most {LONGEST:,} bytes.")
        try:
            order = Order.model_validate_json(payload)
        except ValidationError as error:
            raise UserError(explain(error)) from None
        self._station.catalogue.rescan()
        product = self._station.find_product(order.product)
        return self._station.catalogue.load(product.id).with_variant(order.variant) if order.variant else product

    def _answer(self, kind: str, **facts: Any) -> None:
        with self._station.database.engine.begin() as connection:
            post(connection, None, [message(kind, **facts)])


def _id_in(payload: bytes) -> str | None:
    """Even of an order that is otherwise wrong, so that its sender knows which was refused."""
    with suppress(ValidationError):
        return _Named.model_validate_json(payload[:LONGEST]).id
    return None
