"""How a person likes the table."""

from typing import Literal

from config.files import Strict

Language = Literal["en", "ro", "de"]


class Preferences(Strict):
    language: Language = "en"
    output: Literal["both", "pictures", "voice"] = "both"
    left_handed: bool = False
    seated: bool = False
    high_contrast: bool = False
    reduced_motion: bool = False
    timing: bool = True
    table_mm: int | None = None
