"""Reading and writing typed TOML files."""

import os
import secrets
import shutil
import time
import tomllib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile

import tomli_w
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from config.errors import UserError


class Strict(BaseModel):
    """Immutable data in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)


ANY_CASE = BeforeValidator(lambda choice: choice.lower() if isinstance(choice, str) else choice)

# A wrong offset in a zip file shows as an OSError.
DAMAGED_ZIP = BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError

REPLACE_TRIES, REPLACE_PAUSE_S = 50, 0.01

Model = TypeVar("Model", bound=BaseModel)

_PLAINLY = {
    "tuple_type": "Write a list, in [square brackets]",
    "model_type": "It should be a [section] with keys of its own",
    "dict_type": "It should be a [section] with keys of its own",
    "string_pattern_mismatch": 'Write a colour like "#d9534f"',
}


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8; in Excel, as CSV UTF-8 or as xlsx."
        ) from None


def read_toml(path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f'{path}: {error}. Correct that line; it should read name = value, with text in "quotes".'
        ) from None
    except ValidationError as error:
        raise UserError(f"{path}: {explain(error)}") from None


def explain(error: ValidationError) -> str:
    return explain_all(error)[0]


def explain_all(error: ValidationError) -> list[str]:
    """Put each problem into one line: its place, its cause and its cure."""
    # A misspelt key is also a missing one, and the misspelling says more.
    problems = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    knock_on = len(problems) > 1
    return [
        line
        for each in problems
        if not (knock_on and each["type"] == "too_short")
        for line in _explain(each).split("\n")
    ] or [_explain(problems[0])]


def _explain(problem: ErrorDetails) -> str:
    place = "".join(f" no. {key + 1}" if isinstance(key, int) else f" > {key}" for key in problem["loc"])
    match problem["type"]:
        case "extra_forbidden":
            cause = "there is no such key. Correct its spelling or its place, or remove it."
        case "json_invalid":
            cause = f"this is not JSON ({problem['ctx']['error']})."
        case "missing":
            cause = "this is missing. Add it."
        case "value_error":
            cause = str(problem["ctx"]["error"])
        case _:
            expected = _PLAINLY.get(problem["type"], problem["msg"].replace("Input should", "It should", 1))
            cause = f"{problem['input']!r:.60} will not do. {expected}."
    return f"{place.removeprefix(' > ')}: {cause}" if place else cause


def write_toml(path: Path, data: BaseModel, *, brief: bool = False, private: bool = False) -> None:
    """If `brief`, without what is as by default. If `private`, for this user's eyes alone."""
    with replacing(path) as draft:
        draft.touch(0o600 if private else 0o666)
        draft.write_text(
            tomli_w.dumps(data.model_dump(mode="json", exclude_none=True, exclude_defaults=brief)), encoding="utf-8"
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path whose file then takes the place of `path`, whole or not at all."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not an ordinary file. Name one that is.")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_in(path.parent) as folder:
        draft = folder / path.name
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        # Windows refuses for as long as another program, such as a virus scanner, is reading the old file.
        for _ in range(REPLACE_TRIES):
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(REPLACE_PAUSE_S)
        draft.replace(path)


@contextmanager
def scratch_in(parent: Path) -> Iterator[Path]:
    """A folder whose files can be moved into `parent`. On Windows, tempfile's would stay closed to other users."""
    (folder := parent / f".draft-{secrets.token_hex(4)}").mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
