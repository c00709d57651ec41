"""`tablecoach predict`: learn from a file, then answer one question a line."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.common import OrderOption, answer, input_lines


def predict(
    train: Annotated[Path, typer.Option(metavar="FILE", help="The builds to learn from.")],
    predictor: Annotated[str | None, typer.Option(metavar="NAME", help="By default, hybrid.")] = None,
    order: OrderOption = None,
) -> None:
    """Learn from a file of builds, then rank the next steps for each JSON line on standard input."""
    from app.records.questions import read_questions
    from app.records.recordings import read_recordings
    from config.settings import Prediction
    from predictors.registry import make_predictor

    model = make_predictor((predictor or Prediction().predictor).lower(), order)
    runs = [recording.as_run() for recording in read_recordings(train)]
    model.fit(runs)
    for question in read_questions(input_lines(), runs):
        answer({"ranked": [{"step": step, "p": float(f"{p:.6g}")} for step, p in model.rank(question)]})
