"""An SQLite file whose commits are durable, and whose failures are errors that a user can act on."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.engine import ExceptionContext

from config.errors import DamagedError, UserError

BACKUPS = "backups"


class SqliteFile:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.folder, self.path = path.parent, path
        self.engine = create_engine(URL.create("sqlite", database=str(path)))
        event.listen(self.engine, "connect", _make_durable)
        event.listen(self.engine, "handle_error", self._explain)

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

    def _damaged(self, cause: object) -> UserError:
        return DamagedError(
            f"{self.path} is damaged ({cause}).",
            "It has been left as it is. Put a backup in its place with tablecoach restore; "
            f"the daily ones are in {self.folder / BACKUPS}.",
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


def _make_durable(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
