"""The commands for the station's devices."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import DataOption, JsonOption, answer, input_lines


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


def doctor(data: DataOption = None, as_json: JsonOption = False) -> None:
    """Say for each device what works, what does not, and what to do. Only chosen devices are opened."""
    from app.doctor import examine
    from app.records.database import usual_folder

    findings = examine(data or usual_folder())
    if as_json:
        answer({"devices": [finding._asdict() for finding in findings]})
        return
    for name, status, advice in findings:
        print(f"{name:8}{status:9}{advice}")
