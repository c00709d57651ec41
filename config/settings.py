"""A table's settings, kept as `settings.toml` in its data folder."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from config.files import Strict, read_toml
from config.preferences import Language


class Screen(Strict):
    mode: Literal["auto", "fullscreen", "window"] = "auto"
    name: str | None = None
    width_mm: Annotated[float, Field(ge=100, le=3000)] | None = None


class Speech(Strict):
    enabled: bool = True
    words_per_minute: Annotated[int, Field(ge=80, le=300)] = 160


class Prediction(Strict):
    predictor: str = "hybrid"
    order: Annotated[int, Field(ge=1, le=7)] | None = None


class Coaching(Strict):
    clean_builds: Annotated[int, Field(ge=1, le=20)] = 3
    idle_minutes: Annotated[float, Field(gt=0, le=480)] = 5


class Settings(Strict):
    format: Literal[1] = 1
    product: str | None = None
    variant: str | None = None
    language: Language = "en"
    coach: Coaching = Coaching()
    screen: Screen = Screen()
    speech: Speech = Speech()
    prediction: Prediction = Prediction()


def settings_path(data: Path) -> Path:
    return data / "settings.toml"


def read_settings(data: Path) -> Settings:
    path = settings_path(data)
    return read_toml(path, Settings) if path.exists() else Settings()
