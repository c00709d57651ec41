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

FILE_NAME, BACKUPS = "records.db", "backups"


class Database:
    def __init__(self, data: Path) -> None:
        data.mkdir(parents=True, exist_ok=True)
        self.folder, self.path = data, data / FILE_NAME
        self.engine = create_engine(URL.create("sqlite", database=str(self.path)))
        event.listen(self.engine, "connect", _make_durable)
        event.listen(self.engine, "handle_error", self._explain)
        try:
            with self.engine.connect() as connection:
                version = _version(connection)
            if version != schema.VERSION:
                self._migrate(version)
            with self.engine.connect() as connection:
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

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction in which what has been read cannot change. The driver would begin only at the first write."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def copy_to(self, path: Path) -> None:
        """As of one moment, while others go on writing."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(path),))

    def scrub(self) -> None:
        """Write the file anew, so that nothing which was deleted is left in it."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            # The old pages stay for as long as someone reads them. Each try waits some seconds.
            if all(connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar() for _ in range(12)):
                raise UserError(
                    f"Another program is reading {self.path}. What was erased leaves the file once it ends."
                )

    def check(self) -> None:
        with self.engine.connect() as connection:
            if (finding := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
                raise self._damaged(finding)

    def _migrate(self, version: str | None) -> None:
        from alembic import command
        from alembic.config import Config

        from app.records.backups import back_up_before_upgrade

        if version and version > schema.VERSION:
            raise UserError(f"{self.path} was written by a newer Tablecoach. Upgrade this one.")
        if version:
            back_up_before_upgrade(self)
        with self.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "app.records:migrations")
            command.upgrade(config, "head")
            if connection.scalar(select(schema.station.c.table_id)) is None:
                connection.execute(insert(schema.station).values(table_id=uuid.uuid4().hex, sequence=0))

    def _damaged(self, cause: object) -> UserError:
        return UserError(
            f"{self.path} is damaged ({cause}), and has been left as it is. Put a backup in its place with "
            f"tablecoach restore; the daily ones are in {self.path.parent / BACKUPS}."
        )

    def _explain(self, context: ExceptionContext) -> None:
        error = context.original_exception
        if isinstance(error, sqlite3.OperationalError):
            raise UserError(
                f"{self.path}: {error}. Check that the disk has room, that the folder may be written to, "
                "and that no other program holds the file."
            )
        if type(error) is sqlite3.DatabaseError:
            raise self._damaged(error)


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


def usual_folder() -> Path:
    """The one that the table uses."""
    used = [realm for realm in Realm if (data_folder(realm) / FILE_NAME).exists()]
    return data_folder(chosen_realm() or next(iter(used), Realm.REAL))


def existing_records(data: Path | None) -> Database:
    """Open `data`, or else the usual folder. A mistyped folder is not created."""
    data = data or usual_folder()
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
