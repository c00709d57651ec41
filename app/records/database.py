"""Opening a data folder's records, and bringing them up to date."""

import time
import uuid
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, insert, inspect, select, text

from app.records import schema
from app.records.sqlite_file import BACKUPS, SqliteFile
from config.errors import DamagedError, UserError
from config.folders import Realm, chosen_realm, data_folder

FILE_NAME = "records.db"
CLOCK_SLACK_S = 3600


class Database(SqliteFile):
    """While it `announces`, what is stored also goes into the outbox."""

    announces = False

    def __init__(self, data: Path) -> None:
        super().__init__(data / FILE_NAME)
        if not (self.path.exists() and self.path.stat().st_size) and any(data.glob(f"{BACKUPS}/[!.]*")):
            raise DamagedError(
                f"{self.path} is missing or empty.",
                f"Put one of the backups in {data / BACKUPS} in its place with tablecoach restore. "
                "To begin with no records, move that folder away.",
            )
        try:
            with self.engine.connect() as connection:
                version = version_of(connection)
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

    def clock_problem(self) -> str | None:
        builds = schema.builds.c
        with self.engine.connect() as connection:
            last = connection.execute(
                select(builds.table_id, builds.time).order_by(text("rowid DESC")).limit(1)
            ).first()
        if not (last and last.table_id == self.table_id and last.time > time.time() + CLOCK_SLACK_S):
            return None
        then, now = (time.strftime("%Y-%m-%d %H:%M", time.localtime(each)) for each in (last.time, None))
        return (
            f"This PC’s clock says {now}, but its last build was at {then}. Set the clock, "
            "or new builds are dated wrongly."
        )

    def _migrate(self, version: str | None) -> None:
        from app.records.backups import back_up_before_upgrade

        if version and version < schema.VERSION:
            back_up_before_upgrade(self)
        with self.writing() as connection:
            upgrade(connection, version, str(self.path))


def upgrade(connection: Connection, version: str | None, place: str) -> None:
    from alembic import command
    from alembic.config import Config

    if version and version > schema.VERSION:
        raise UserError(f"{place} was written by a newer Tablecoach. Upgrade this one.")
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "app.records:migrations")
    command.upgrade(config, "head")
    if connection.scalar(select(schema.station.c.table_id)) is None:
        connection.execute(insert(schema.station).values(table_id=uuid.uuid4().hex, sequence=0))


def has_records(data: Path) -> bool:
    """Or has had them."""
    return (data / FILE_NAME).exists() or (data / BACKUPS).exists()


def realm_of(data: Path) -> Realm | None:
    """That of a folder's builds, if it has any."""
    if not has_records(data):
        return None
    with closing(Database(data)) as database:
        return database.realm


def usual_folder() -> Path:
    """The one that the table uses. Until it has been asked which, the one with builds."""
    used = [realm for realm in Realm if (data_folder(realm) / FILE_NAME).exists()]
    with_builds = (realm for realm in used if len(used) == 1 or realm_of(data_folder(realm)))
    return data_folder(chosen_realm() or next(with_builds, Realm.REAL))


def existing_records(data: Path | None) -> Database:
    """Open `data`, or else the usual folder. A mistyped folder is not created."""
    data = data or usual_folder()
    if not data.is_dir():
        raise UserError(f"There are no records in {data}. Name the table's data folder with --data.")
    return Database(data)


def version_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version
