"""`tablecoach detect`: the station's detector, on files."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import answer, input_lines


def detect(
    teach: Annotated[Path, typer.Option(metavar="FILE", help="Labelled pictures, one JSON object a line.")],
    weights: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder with the image network, instead of downloading it.")
    ] = None,
    network: Annotated[bool, typer.Option(help="Without the image network, more slots are unknown.")] = True,
) -> None:
    """Teach the detector from labelled pictures, then read the one named by each JSON line on standard input."""
    from app.records.pictures import read_lessons, read_pictures
    from hardware.vision.network import load_network
    from hardware.vision.reader import Reader

    reader = Reader(read_lessons(teach), load_network(weights, fetch=True) if network else None)
    for result in read_pictures(reader, input_lines(), teach.parent):
        answer(result)
