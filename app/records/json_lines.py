"""Reading one JSON object a line."""

from collections.abc import Iterable, Iterator

from pydantic import ValidationError

from config.errors import UserError
from config.files import Model, explain


def json_lines(lines: Iterable[str], model: type[Model], source: str, example: str) -> Iterator[tuple[str, Model]]:
    """Each object, after its place for use in a message. Empty lines are passed over."""
    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        place = f"{source}, line {number}"
        try:
            line = model.model_validate_json(text)
        except ValidationError as error:
            cause = explain(error) if error.errors()[0]["loc"] else "this is not a JSON object."
            raise UserError(f"{place}: {cause} A line is like {example}") from None
        yield place, line
