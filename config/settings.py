"""A table's settings, and their defaults."""

import socket
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial, reduce
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from config.addresses import MQTT, POSTGRESQL, is_this_pc, without_password
from config.errors import UserError
from config.files import ANY_CASE, Strict, explain
from config.preferences import Language, Preferences

Pace = Annotated[Literal["sooner", "usual", "later"], ANY_CASE]
Minutes = Annotated[float, Field(gt=0, le=480)]
GlassMm = Annotated[int, Field(ge=550, le=1600)]
# No months is no limit.
Months = Annotated[int, Field(ge=0, le=600)]
MONTH_S = 365.25 / 12 * 86_400


@dataclass(frozen=True)
class Asked:
    """Annotates a device's setting with the way in which the supervisor's panel asks for it."""

    label: str
    note: str
    answer: Literal["number", "text", "folder", "port", "webcam"] | Mapping[str, str]


class Switchable(Strict):
    """The section of a device that is off until it has been set up."""

    enabled: bool = False


class Screen(Strict):
    mode: Annotated[Literal["auto", "fullscreen", "window"], ANY_CASE] = "auto"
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


class Height(Switchable):
    """The limits are heights of the glass, which is `offset_mm` above what the controller reports."""

    controller: Annotated[
        Literal["jiecang", "loctek"],
        ANY_CASE,
        Asked("Controller", "The make on the box under the table.", {"jiecang": "Jiecang", "loctek": "Loctek"}),
    ] = "jiecang"
    port: Annotated[str | None, Asked("Serial port", "Of the adapter that is plugged into the controller.", "port")] = (
        None
    )
    lowest_mm: Annotated[
        GlassMm, Asked("Lowest, in mm", "Of the glass. Leave room for knees, chairs and cables.", "number")
    ] = 750
    highest_mm: Annotated[
        GlassMm, Asked("Highest, in mm", "Of the glass. Leave room for the camera and its cables.", "number")
    ] = 1200
    offset_mm: Annotated[
        int,
        Field(ge=0, le=300),
        Asked("Offset, in mm", "How far the glass is above the height that the table’s display shows.", "number"),
    ] = 0

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.highest_mm - self.offset_mm > 1400:
            raise ValueError("no controller reports more than 1400 mm. Set the offset first.")
        if self.lowest_mm >= self.highest_mm:
            raise ValueError("the lowest height must be below the highest.")
        return self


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
    predictor: Annotated[str, ANY_CASE] = "hybrid"
    order: Annotated[int, Field(ge=1, le=7)] | None = None


class Coaching(Strict):
    mode: Annotated[Literal["learn", "practise", "test", "assist", "free", "guided"], ANY_CASE] | None = None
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
    """A key, such as `coach.clean_builds`, names one setting. Each kind of sensor adds a section of its own."""

    format: Literal[1] = 1
    product: str | None = None
    variant: str | None = None
    language: Annotated[Language, ANY_CASE] = "en"
    coach: Coaching = Coaching()
    layout: Layout = Layout()
    screen: Screen = Screen()
    speech: Speech = Speech()
    camera: Camera = Camera()
    height: Height = Height()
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

    def changed(self, changes: dict[str, Any]) -> Self:
        data = self.model_dump()
        for key, value in changes.items():
            *sections, name = key.split(".")
            reduce(dict.__getitem__, sections, data)[name] = value
        try:
            return self.model_validate(data)
        except ValidationError as error:
            raise UserError(explain(error)) from None
