"""A table's settings, kept as `settings.toml` in its data folder."""

import shutil
import socket
from functools import partial, reduce
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from config.addresses import MQTT, POSTGRESQL, is_this_pc, without_password
from config.errors import UserError
from config.files import Strict, explain, read_toml, write_toml
from config.preferences import Language, Preferences

Pace = Literal["sooner", "usual", "later"]
Minutes = Annotated[float, Field(gt=0, le=480)]
PortNumber = Annotated[int, Field(ge=1, le=65_535)]
# No months is no limit.
Months = Annotated[int, Field(ge=0, le=600)]
LAST_GOOD, DAMAGED = "settings.last-good.toml", "settings.damaged.toml"
MONTH_S = 365.25 / 12 * 86_400


class Screen(Strict):
    mode: Literal["auto", "fullscreen", "window"] = "auto"
    name: str | None = None
    width_mm: Annotated[float, Field(ge=100, le=3000)] | None = None


class Layout(Strict):
    left_handed: bool = False
    seated: bool = False
    high_contrast: bool = False


class Speech(Strict):
    enabled: bool = True
    voice: str | None = None
    volume: Annotated[int, Field(ge=10, le=100)] = 100
    words_per_minute: Annotated[int, Field(ge=80, le=300)] = 160


class Camera(Strict):
    enabled: bool = True


class Height(Strict):
    """The limits are heights of the glass, which is `offset_mm` above what the controller reports."""

    enabled: bool = False
    controller: Literal["jiecang", "loctek"] = "jiecang"
    port: str | None = None
    lowest_mm: Annotated[int, Field(ge=550, le=1600)] = 750
    highest_mm: Annotated[int, Field(ge=550, le=1600)] = 1200
    offset_mm: Annotated[int, Field(ge=0, le=300)] = 0

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.highest_mm - self.offset_mm > 1400:
            raise ValueError("no controller reports more than 1400 mm. Set the offset first.")
        if self.lowest_mm >= self.highest_mm:
            raise ValueError("the lowest height must be below the highest.")
        return self


class Kinect(Strict):
    """`height_mm` is its own, above the floor."""

    enabled: bool = False
    height_mm: Annotated[int, Field(ge=500, le=3000)] = 1500
    library: str | None = None
    tracker_library: str | None = None


class Gsr(Strict):
    enabled: bool = False
    port: str | None = None


class Gaze(Strict):
    enabled: bool = False
    address: Annotated[str, AfterValidator(lambda text: str(IPv4Address(text)))] | None = None
    udp_port: PortNumber = 49_152
    http_port: PortNumber = 80


class Face(Strict):
    enabled: bool = False
    camera: str | None = None
    models: str | None = None


class Remote(Strict):
    """A service elsewhere that the supervisor has accepted, with its certificate. Its secret is kept apart."""

    address: str
    certificate: str | None = None

    @model_validator(mode="after")
    def _require_tls(self) -> Self:
        if not (self.certificate or is_this_pc(self.address.rpartition(":")[0])):
            raise ValueError("a service on another PC needs its certificate. Accept it under Devices.")
        return self


class Plant(Strict):
    """`names` puts people's names into the events that the broker gets."""

    url: Annotated[str, AfterValidator(partial(without_password, schemes=POSTGRESQL))] | None = None
    broker: Annotated[str, AfterValidator(partial(without_password, schemes=MQTT))] | None = None
    name: Annotated[str, Field(min_length=1, max_length=60)] | None = None
    names: bool = False

    @property
    def table_name(self) -> str:
        return self.name or socket.gethostname()


class Prediction(Strict):
    enabled: bool = True
    predictor: str = "hybrid"
    order: Annotated[int, Field(ge=1, le=7)] | None = None


class Coaching(Strict):
    mode: Literal["learn", "practise", "test", "assist", "free", "guided"] | None = None
    fading: Pace = "usual"
    hints: Pace = "usual"
    clean_builds: Annotated[int, Field(ge=1, le=20)] = 3
    sign_off: bool = False
    valid_months: Months = 12
    idle_minutes: Minutes = 5


class Privacy(Strict):
    badge_only: bool = False
    lock_minutes: Minutes = 3
    keep_months: Months = 0


class Settings(Strict):
    """A key, such as `coach.clean_builds`, names one setting."""

    format: Literal[1] = 1
    product: str | None = None
    variant: str | None = None
    language: Language = "en"
    coach: Coaching = Coaching()
    layout: Layout = Layout()
    screen: Screen = Screen()
    speech: Speech = Speech()
    camera: Camera = Camera()
    height: Height = Height()
    kinect: Kinect = Kinect()
    gsr: Gsr = Gsr()
    gaze: Gaze = Gaze()
    face: Face = Face()
    prediction: Prediction = Prediction()
    remote: dict[str, Remote] = Field(default_factory=dict)
    plant: Plant = Plant()
    privacy: Privacy = Privacy()

    @property
    def preferences(self) -> Preferences:
        """What guests and newcomers start with."""
        return Preferences(language=self.language, **self.layout.model_dump())

    def value(self, key: str) -> Any:
        return reduce(getattr, key.split("."), self)

    def changed(self, changes: dict[str, Any]) -> "Settings":
        data = self.model_dump()
        for key, value in changes.items():
            *sections, name = key.split(".")
            reduce(dict.__getitem__, sections, data)[name] = value
        try:
            return Settings.model_validate(data)
        except ValidationError as error:
            raise UserError(explain(error)) from None


def settings_path(data: Path) -> Path:
    return data / "settings.toml"


def read_settings(data: Path) -> Settings:
    path = settings_path(data)
    if path.exists() and not path.stat().st_size and (data / LAST_GOOD).exists():
        raise UserError(
            f"{path} is empty. Open the table to get the last good settings back, or delete it for the defaults."
        )
    return read_toml(path, Settings) if path.exists() else Settings()


def write_settings(data: Path, settings: Settings) -> None:
    for path in (settings_path(data), data / LAST_GOOD):
        write_toml(path, settings)


def recover_settings(data: Path) -> str | None:
    """If they cannot be read, put the last good ones in their place. Returns what to tell the user."""
    try:
        read_settings(data)
    except UserError as error:
        if not (data / LAST_GOOD).exists():
            raise
        good = read_toml(data / LAST_GOOD, Settings)
        shutil.copyfile(settings_path(data), data / DAMAGED)
        write_settings(data, good)
        return f"The last good settings are in use, and the others are kept as {DAMAGED}. {str(error).split('. ')[0]}."
    return None
