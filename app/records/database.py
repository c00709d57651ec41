"""Opening a data folder's SQLite file, and bringing it up to date."""

import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, create_engine, event, insert, inspect, select, text
from sqlalchemy.engine import ExceptionContext

from app.records import schema
from config.errors import UserError
from config.folders import Realm, chosen_realm, data_folder

FILE_NAME = "records.db"


class Database:
    def __init__(self, data: Path) -> None:
        data.mkdir(parents=True, exist_ok=True)
        self.path = data / FILE_NAME
        self.engine = create_engine(URL.create("sqlite", database=str(self.path)))
        event.listen(self.engine, "connect", _make_durable)
        event.listen(self.engine, "handle_error", self._explain)
        try:
            with self.engine.begin() as connection:
                if _version(connection) != schema.VERSION:
                    self._migrate(connection)
                self.table_id: str = connection.execute(select(schema.station.c.table_id)).scalar_one()
        except BaseException:
            self.close()
            raise

    @property
    def realm(self) -> Realm | None:
        """Whether the builds here are real or simulated. The first one stored decides."""
        with self.engine.connect() as connection:
            realm = connection.scalar(select(schema.station.c.realm))
        return Realm(realm) if realm else None

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self, connection: Connection) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        # Python's driver would otherwise commit each change of the schema on its own.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", "app.records:migrations")
        try:
            command.upgrade(config, "head")
        except CommandError:
            raise UserError(f"{self.path} was written by a newer Tablecoach. Upgrade this one.") from None
        if connection.scalar(select(schema.station.c.table_id)) is None:
            connection.execute(insert(schema.station).values(table_id=uuid.uuid4().hex, sequence=0))

    def _explain(self, context: ExceptionContext) -> None:
        error = context.original_exception
        if isinstance(error, sqlite3.OperationalError):
            raise UserError(
                f"{self.path}: {error}. Check that the disk has room, that the folder may be written to, "
                "and that no other program holds the file."
            )
        if type(error) is sqlite3.DatabaseError:
            raise UserError(f"{self.path} is damaged ({error}). Move it away, or put a backup in its place.")


@contextmanager
def claim(data: Path) -> Iterator[None]:
    """Be the folder's only writer. A second table would take the first's running build for an interrupted one."""
    try:
        held = FileLock(data / "table.lock").acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"Another Tablecoach is using {data}. Close it, or choose another folder with --data."
        ) from None
    with held:
        yield


def existing_records(data: Path | None) -> Database:
    """Open `data`, or else the folder that the table uses. A mistyped folder is not created."""
    if data is None:
        used = [realm for realm in Realm if (data_folder(realm) / FILE_NAME).exists()]
        data = data_folder(chosen_realm() or next(iter(used), Realm.REAL))
    if not data.is_dir():
        raise UserError(f"There are no records in {data}. Name the table's data folder with --data.")
    return Database(data)


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def _make_durable(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
