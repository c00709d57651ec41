"""Checking a server's address before it goes into the settings."""

from contextlib import closing

from app.records.database import Database
from config.addresses import MQTT, POSTGRESQL, split_password
from config.errors import UserError
from config.folders import Realm
from config.secrets import keep_secret


def join_plant(database: Database, realm: Realm | None, typed: str, password: str | None = None) -> str:
    """Returns the URL without its password, which is kept apart once the server has accepted it."""
    from app.plant.server import Server
    from app.plant.sync import Sync

    url, password = _split(typed, POSTGRESQL, password)
    with closing(Server(url, password)) as server:
        Sync(database, server, realm)
    if password:
        keep_secret(url, password)
    return url


def name_broker(typed: str, password: str | None = None) -> str:
    """The same for a broker, which need not be running."""
    url, password = _split(typed, MQTT, password)
    if password:
        keep_secret(url, password)
    return url


def _split(typed: str, schemes: tuple[str, ...], password: str | None) -> tuple[str, str | None]:
    try:
        url, its_own = split_password(typed, schemes)
    except ValueError as error:
        raise UserError(f"That is not such an address: {error}") from None
    return url, its_own or password
