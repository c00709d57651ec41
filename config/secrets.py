"""Passwords and secrets. They are kept for this user of this PC, apart from settings, records and backups."""

from typing import Literal

from pydantic import Field

from config.files import Strict, read_toml, write_toml
from config.folders import home


class _Secrets(Strict):
    format: Literal[1] = 1
    secrets: dict[str, str] = Field(default_factory=dict, repr=False)


def secret_for(name: str) -> str | None:
    return _stored().get(name)


def keep_secret(name: str, secret: str | None) -> None:
    """With None, it is forgotten."""
    secrets = {each: its for each, its in (_stored() | {name: secret}).items() if its}
    write_toml(home() / "secrets.toml", _Secrets(secrets=secrets), private=True)


def _stored() -> dict[str, str]:
    path = home() / "secrets.toml"
    return read_toml(path, _Secrets).secrets if path.exists() else {}
