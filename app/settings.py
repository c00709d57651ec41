"""The `settings.toml` of a data folder."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from assets.catalogue import Catalogue
from config.errors import DamagedError, UserError
from config.files import read_toml, write_toml
from config.product import Product
from config.settings import Settings
from hardware.sensors.registry import AllSettings
from predictors.contract import Predictor
from predictors.registry import make_predictor

LAST_GOOD = "settings.last-good.toml"


def settings_path(data: Path) -> Path:
    return data / "settings.toml"


def read_settings(data: Path) -> Settings:
    path, last_good = settings_path(data), data / LAST_GOOD
    if not path.exists():
        return AllSettings()
    if last_good.exists() and _is_cut_off(path.read_bytes(), last_good.read_bytes()):
        raise DamagedError(
            f"{path}: it is empty or cut off. If it is meant to end there, add a line with # at its end.",
            "Open the table to get the last good settings back.",
        )
    return read_toml(path, AllSettings)


def _is_cut_off(now: bytes, before: bytes) -> bool:
    """What is left may well be valid, as with `keep_months = 2` for 24."""
    return not now.strip() or (before.startswith(now) and before.strip() != now.strip())


def last_good_settings(data: Path, error: UserError) -> Settings:
    """In place of those that gave the `error`, which is raised again if there are none."""
    with suppress(UserError, FileNotFoundError):
        if (settings := read_toml(data / LAST_GOOD, AllSettings)).model_fields_set:
            return settings
    raise error


def store_changes(data: Path, changes: dict[str, Any]) -> Settings:
    """In the file as it now is, so that no edit by hand is lost."""
    write_settings(data, settings := usable(data, read_settings(data).changed(changes)))
    return settings


def write_settings(data: Path, settings: Settings) -> None:
    for path in (data / LAST_GOOD, settings_path(data)):
        write_toml(path, settings)


def usable(data: Path, settings: Settings) -> Settings:
    chosen_product(data, settings, Catalogue(data))
    chosen_predictor(data, settings)
    return settings


def chosen_product(data: Path, settings: Settings, catalogue: Catalogue, product_id: str | None = None) -> Product:
    if product_id and product_id != (settings.product or catalogue.default):
        return catalogue.load(product_id)
    if settings.product and settings.product not in catalogue.folders:
        raise UserError(f"{settings_path(data)}: product: {catalogue.unknown(settings.product)}")
    product = catalogue.load(settings.product or catalogue.default)
    try:
        return product.with_variant(settings.variant or product.variant)
    except UserError as error:
        raise UserError(f"{settings_path(data)}: variant: {error}") from None


def chosen_predictor(data: Path, settings: Settings) -> Predictor:
    try:
        return make_predictor(settings.prediction.predictor, settings.prediction.order)
    except UserError as error:
        raise UserError(f"{settings_path(data)}: prediction > predictor: {error}") from None


def describe_changes(before: Settings, after: Settings, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        if (old := before.value(key)) != (new := after.value(key)):
            yield f"Setting {key}: from {_in_words(old)} to {_in_words(new)}"


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{kind} at {remote.address}" for kind, remote in value.items()) or "none"
    return "the default" if value is None else ("on" if value else "off") if isinstance(value, bool) else str(value)
