"""The plant's PostgreSQL database.

Whatever is written there gets the next stamp, while the writer holds the lock on the one row that gives them out. So
stamps become visible in their order, and a table that has read up to one has missed nothing before it.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, create_engine, event, func, insert, select, update
from sqlalchemy.engine import ExceptionContext

from app.records import schema
from app.records.database import upgrade, version_of
from config.addresses import is_this_pc
from config.errors import UserError
from config.secrets import secret_for

SET_UP_LOCK = 0x7AB1EC0AC
# A table that is cut off or hangs while it holds the lock must lose it.
PATIENCE = {
    "connect_timeout": 5,
    "tcp_user_timeout": 15_000,
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "application_name": "tablecoach",
    "client_encoding": "utf8",
}
IDLE_LOCK = "SET LOCAL idle_in_transaction_session_timeout = '15s'"


def connection_options(url: str) -> dict[str, Any]:
    """Unless the URL says otherwise, any other PC has to prove its name by TLS."""
    try:
        options = conninfo_to_dict(url)
    except psycopg.Error as error:
        raise UserError(f"{url} is not a PostgreSQL URL ({str(error).strip()}).") from None
    hosts = [host for key in ("host", "hostaddr") for host in str(options.get(key) or "").split(",") if host]
    if not all(is_this_pc(host) or host.startswith("/") for host in hosts) and "sslmode" not in options:
        options = {"sslmode": "verify-full", "sslrootcert": "system"} | options
    return PATIENCE | options


class Server:
    """Every failure is a UserError, after which it connects anew."""

    def __init__(self, url: str, password: str | None = None) -> None:
        self.url, options = url, connection_options(url)

        def connect() -> psycopg.Connection[Any]:
            return psycopg.connect(**options, password=password or secret_for(url))

        self.engine = create_engine("postgresql+psycopg://", creator=connect, pool_size=1)
        event.listen(self.engine, "handle_error", self._explain)

    def prepare(self) -> None:
        """Make or upgrade its tables, if no other table has."""
        with self.engine.begin() as connection:
            connection.execute(select(func.pg_advisory_xact_lock(SET_UP_LOCK)))
            if (version := version_of(connection)) != schema.VERSION:
                upgrade(connection, version, self.url)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """All as of one moment."""
        with self.engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(IDLE_LOCK)
                connection.execute(select(schema.station.c.table_id).with_for_update())
                yield connection
        except psycopg.Error as error:  # From a COPY, which SQLAlchemy does not see.
            raise self._in_words(error) from None

    def close(self) -> None:
        self.engine.dispose()

    def _explain(self, context: ExceptionContext) -> None:
        if isinstance(context.original_exception, psycopg.Error):
            raise self._in_words(context.original_exception)

    def _in_words(self, error: psycopg.Error) -> UserError:
        cause = str(error).strip().splitlines()[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip()
        cure = (
            "Ask whoever runs that server." if error.sqlstate else "Check the address, the password, and that it runs."
        )
        return UserError(f"{self.url}: {cause.rstrip('.')}. {cure}")


def take_stamps(server: Connection, count: int) -> Iterator[int]:
    station = schema.station
    taken = update(station).values(sequence=station.c.sequence + count).returning(station.c.sequence)
    last = server.execute(taken).scalar_one()
    if count:
        server.execute(insert(schema.marks), {"mark": uuid.uuid4().hex, "stamp": last})
    return iter(range(last - count + 1, last + 1))


def last_mark(server: Connection) -> str | None:
    mark: str | None = server.scalar(select(schema.marks.c.mark).order_by(schema.marks.c.stamp.desc()).limit(1))
    return mark
