"""What the commands share."""

import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from config.errors import UserError

Item = TypeVar("Item")

DataOption = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", file_okay=False, help="The data folder, if not the usual one.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
OrderOption = Annotated[
    int | None, typer.Option(min=1, max=7, metavar="R", help="How many states the counting predictors look back.")
]

STANDARD_STREAM = Path("-")


def input_lines() -> Iterator[str]:
    """Standard input, a line as soon as it arrives."""
    assert isinstance(sys.stdin, io.TextIOWrapper)
    sys.stdin.reconfigure(encoding="utf-8-sig", newline=None)
    try:
        yield from sys.stdin
    except UnicodeDecodeError:
        raise UserError("Standard input is not UTF-8 text. Send it as UTF-8.") from None


def require_display() -> None:
    from app.doctor import has_display

    if not has_display():
        raise UserError("There is no display for the table. Run it on a desktop, or try: tablecoach simulate --help")


def answer(result: Mapping[str, object]) -> None:
    print(json.dumps(result), flush=True)


def with_progress(items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, description, total, console=Console(stderr=True), transient=True)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that says what is being done, if someone is watching."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Starting") as status:
        yield lambda doing: status.update(Text(doing))
