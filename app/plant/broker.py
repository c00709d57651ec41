"""Telling the plant's MQTT broker what happens, and taking its orders."""

import json
import logging
import math
import ssl
import threading
import time
from collections import deque
from contextlib import suppress
from queue import SimpleQueue
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from sqlalchemy import delete, select

from app.authoring.names import slug
from app.records.database import Database
from app.records.outbox import message
from app.records.schema import outbox, people
from config.addresses import is_this_pc
from config.errors import UserError
from config.folders import Realm
from config.secrets import secret_for
from config.settings import Plant

ORDERS_WAIT_S, DENIED_S = 8 * 3600, 3
LOOK_S, BATCH, KEEP_ALIVE_S = 0.1, 100, 15
# So many connections lost in so short a time mean that another table keeps taking this one's place.
MOST_DROPS, DROPS_WITHIN_S = 3, 15

log = logging.getLogger(__name__)


class Broker:
    """A message leaves the outbox only once the broker has acknowledged it. No call blocks but `close`.

    Unless it is the running `table`, it only sends, and does not say that the table is online.
    """

    def __init__(self, database: Database, realm: Realm, plant: Plant, *, table: bool = True) -> None:
        try:
            from paho.mqtt import client as mqtt
            from paho.mqtt.enums import CallbackAPIVersion
            from paho.mqtt.packettypes import PacketTypes
            from paho.mqtt.properties import Properties
        except ImportError:
            raise UserError('MQTT needs an extra. In Tablecoach\'s folder, run: pip install -e ".[mqtt]"') from None
        self._database, self._plant, self._is_table, url = database, plant, table, urlsplit(plant.broker or "")
        self._sender = {"table": plant.table_name, "table_id": database.table_id, "simulated": realm is Realm.SIMULATED}
        self.topic = f"{url.path.strip('/') or 'tablecoach'}/{slug(plant.table_name, 'table')}"
        self.orders: SimpleQueue[bytes] = SimpleQueue()
        self.problem: str | None = f"{plant.broker} has not answered yet."
        self.sent, self._closed = 0, threading.Event()
        self._refused, self._drops_s = False, deque([-math.inf] * MOST_DROPS, MOST_DROPS)
        # The broker keeps one session for a name, so no order goes to two tables.
        name = self.topic if table else ""
        self._client = client = mqtt.Client(CallbackAPIVersion.VERSION2, name, protocol=mqtt.MQTTv5)
        host, options = url.hostname or "localhost", parse_qs(url.query)
        if secure := url.scheme == "mqtts" or not (is_this_pc(host) or options.get("tls") == ["off"]):
            try:
                client.tls_set_context(ssl.create_default_context(cafile=options.get("cafile", [None])[0]))
            except OSError:
                raise UserError(f"{plant.broker}: its cafile cannot be read as a certificate.") from None
        if user := url.username:
            client.on_pre_connect = lambda client, _: client.username_pw_set(
                unquote(user), secret_for(plant.broker or "")
            )
        if table:
            client.will_set(f"{self.topic}/status", self._json(message("offline") | {"time": None}), qos=1, retain=True)
        client.on_connect, client.on_message = (
            self._connected,
            lambda _, __, order: self.orders.put(bytes(order.payload)),
        )
        client.on_connect_fail, client.on_disconnect = self._unreachable, self._dropped
        client.on_publish, self._denied = self._acknowledged, False
        session = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        session.SessionExpiryInterval = ORDERS_WAIT_S if table else 0
        client.reconnect_delay_set(1, 4)
        client.connect_async(
            host, url.port or (8883 if secure else 1883), KEEP_ALIVE_S, clean_start=not table, properties=session
        )
        client.loop_start()
        self._thread = threading.Thread(target=self._run, name="broker", daemon=True)
        self._thread.start()

    @property
    def clash(self) -> str | None:
        if time.monotonic() - self._drops_s[0] > DROPS_WITHIN_S:
            return None
        return f"Two tables seem to be online as {self.topic}, so neither takes orders. Rename one."

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        if self._is_table and self._client.is_connected():
            with suppress(RuntimeError):
                self._announce("offline").wait_for_publish(1)
        self._client.disconnect()
        self._client.loop_stop()
        del self._client  # That closes its sockets.

    def _connected(self, client: Any, _: object, __: object, reason: Any, ___: object) -> None:
        self._refused = reason.is_failure
        refusal = f"{self._plant.broker} refuses this table ({reason}). Check the user and password."
        self.problem = refusal if self._refused else None
        if self._is_table and not self._refused:
            client.subscribe(f"{self.topic}/order", qos=1)
            self._announce("online")

    def _acknowledged(self, _: object, __: object, ___: object, reason: Any, ____: object) -> None:
        self._denied |= reason.is_failure

    def _dropped(self, *_: object) -> None:
        if not self.problem:
            self._drops_s.append(time.monotonic())
        self._lost()

    def _unreachable(self, *_: object) -> None:
        """So the broker itself went away, and no other table is to blame."""
        self._drops_s.extend([-math.inf] * MOST_DROPS)
        self._lost()

    def _lost(self) -> None:
        if not self._refused:
            self.problem = (
                f"{self._plant.broker} cannot be reached, or its certificate is not trusted. Events wait here."
            )

    def _announce(self, state: str) -> Any:
        return self._client.publish(f"{self.topic}/status", self._json(message(state)), qos=1, retain=True)

    def _json(self, fields: dict[str, Any]) -> str:
        return json.dumps(fields | self._sender, ensure_ascii=False)

    def _run(self) -> None:
        on_the_way: deque[tuple[int, Any]] = deque()
        while not self._closed.wait(LOOK_S / 10 if on_the_way and not self.problem else LOOK_S):
            try:
                if on_the_way:
                    self._strike_off(on_the_way)
                elif self._client.is_connected():
                    on_the_way += self._publish()
            except UserError as error:
                log.error("The outbox cannot be used: %s", error)
                self._closed.wait(1)

    def _publish(self) -> list[tuple[int, Any]]:
        query = select(outbox, people.c.name).outerjoin(people, people.c.id == outbox.c.person_id)
        with self._database.engine.connect() as connection:
            rows = connection.execute(query.order_by(outbox.c.number).limit(BATCH)).all()
        receipts = []
        for number, person_id, fields, name in rows:
            who = ({"person": person_id} if person_id else {}) | ({"name": name} if self._plant.names and name else {})
            receipts.append(
                (number, self._client.publish(f"{self.topic}/{fields['type']}", self._json(fields | who), qos=1))
            )
        return receipts

    def _strike_off(self, on_the_way: deque[tuple[int, Any]]) -> None:
        """The client itself sends again what a lost connection left unacknowledged."""
        try:
            if not all(receipt.is_published() for _, receipt in on_the_way):
                return
        except RuntimeError:  # The connection went just as it was sent.
            on_the_way.clear()
            return
        if self._denied:
            self.problem = f"{self._plant.broker} does not let this user publish to {self.topic}. Events wait here."
            on_the_way.clear()
            self._denied = False
            self._closed.wait(DENIED_S)
            return
        with self._database.engine.begin() as connection:
            connection.execute(delete(outbox).where(outbox.c.number.in_([number for number, _ in on_the_way])))
        self.sent, self.problem = self.sent + len(on_the_way), None if self._client.is_connected() else self.problem
        on_the_way.clear()
