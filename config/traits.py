"""What a person may tell the table about themselves."""

from typing import Annotated, Literal

from pydantic import Field

from config.files import Strict

Gender = Literal["female", "male", "other"]


class Traits(Strict):
    """Each trait is optional, and a missing one is never guessed."""

    height_cm: Annotated[float, Field(ge=50, le=260)] | None = None
    gender: Gender | None = None
    glasses: bool | None = None
    sleep: Annotated[int, Field(ge=1, le=5)] | None = None


NO_TRAITS = Traits()
