"""The plant's orders, each of which selects the next build."""

from collections import deque
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from app.records.outbox import message, post
from app.station import Station
from config.errors import UserError
from config.files import Strict, explain, replacing
from config.product import Product

LONGEST = 10_000
Text = Annotated[str, Field(min_length=1, max_length=100)]


class _Named(BaseModel):
    id: Text | None = None


class Order(Strict):
    format: Literal[1] = 1
    id: Text | None = None
    product: Text
    variant: Annotated[str, Field(max_length=100)] | None = None


class _Accepted(NamedTuple):
    id: str | None
    product: Product


class Orders:
    """One waits at a time. It is kept in the data folder from its acceptance until its build begins."""

    def __init__(self, station: Station) -> None:
        self._station, self._path = station, station.database.folder / "order.json"
        self._waiting: _Accepted | None = None
        self._laid: _Accepted | None = None
        self._usual: Product | None = None
        self._begun, self._seen = False, deque[str](maxlen=1000)

    def take_the_kept_one(self) -> None:
        if not self._waiting and self._path.exists():
            self.take(self._path.read_bytes())
            if not self._waiting:
                self._path.unlink()

    def take(self, payload: bytes, refusal: str | None = None) -> None:
        """Accept or refuse it, and tell the broker which."""
        if (order_id := _id_in(payload)) in self._seen:
            return
        try:
            accepted = None if refusal else _Accepted(order_id, self._product_of(payload))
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

    def follow_build(self) -> None:
        """While one runs, or is just finished."""
        # Unless it is an older one that has been resumed.
        if self._laid and not self._begun and self._station.session.build.product == self._laid.product:
            self._begun = True
            if self._waiting is self._laid:
                self._waiting = None
                self._path.unlink(missing_ok=True)

    def lay_out(self) -> bool:
        """Between builds. True if the product may have changed."""
        station, session = self._station, self._station.session
        if changed := bool(self._laid and self._begun):
            if self._laid and session.product is self._laid.product and self._usual:
                station.use(self._usual)
            self._laid, self._begun, station.log.order = None, False, None
        if self._waiting and session.product is not self._waiting.product:
            self._usual = self._usual if self._laid else session.product
            station.use(self._waiting.product)
            self._laid, station.log.order, changed = self._waiting, self._waiting.id, True
        return changed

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
