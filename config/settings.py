"""A table's settings, kept as `settings.toml` in its data folder."""

from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from config.errors import UserError
from config.files import Strict, explain, read_toml
from config.preferences import Language, Preferences

Pace = Literal["sooner", "usual", "later"]
Minutes = Annotated[float, Field(gt=0, le=480)]
# No months is no limit.
Months = Annotated[int, Field(ge=0, le=600)]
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
    prediction: Prediction = Prediction()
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
    return read_toml(path, Settings) if path.exists() else Settings()
