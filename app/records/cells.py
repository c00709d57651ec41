"""Making sense of one cell. Each reader raises ValueError with the cause and the cure."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import TypeVar

from config.errors import one_of

Value = TypeVar("Value")

YES_OR_NO = dict.fromkeys(["yes", "y", "true", "1", "1.0", "ja", "wahr", "da"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "0.0", "nein", "falsch", "nu"], False
)
BLANKS = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"])

_PLAIN = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?P<group>[.,'’\s])\d{3}((?P=group)\d{3})*((?!(?P=group))[.,]\d+)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def choice(text: str, meanings: Mapping[str, Value], *, offer: Iterable[str]) -> Value:
    try:
        return meanings[text.lower()]
    except KeyError:
        raise ValueError(f"Write {one_of(offer)}.") from None


class Numbers:
    """Reads one file's numbers. Its other cells show whether 1,234 has a decimal mark or a thousands mark."""

    def __init__(self, cells: Iterable[str], *, decimal_point: bool) -> None:
        self._cells, self._default = cells, {"."} if decimal_point else set()
        self._marks: set[str] | None = None

    def read(self, text: str) -> float:
        grouped = _GROUPED.fullmatch(text)
        if grouped and not (_EITHER.fullmatch(text) and grouped["group"] == self._decimal_mark(text)):
            text = text.replace(grouped["group"], "")
        if not _PLAIN.fullmatch(text):
            raise ValueError("Write a number, with no unit.")
        return float(text.replace(",", "."))

    def whole(self, text: str) -> int:
        if text.isdecimal():
            return int(text)
        if not (number := self.read(text)).is_integer():
            raise ValueError("Write a whole number.")
        return int(number)

    def _decimal_mark(self, text: str) -> str:
        if self._marks is None:
            clear = (cell for cell in self._cells if _PLAIN.fullmatch(cell) and not _EITHER.fullmatch(cell))
            self._marks = {mark for cell in clear for mark in ".," if mark in cell}
        marks = self._marks or (self._default if "." in text else set())
        if len(marks) != 1:
            raise ValueError("The mark may be for decimals or for thousands. Write it with two decimals, or none.")
        return min(marks)


class Spellings:
    """Names that differ only in letter case or spacing are one name, spelt as it was first met."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._first = {self._key(name): name for name in known}

    def settle(self, name: str) -> str:
        return self._first.setdefault(self._key(name), " ".join(name.split()))

    def look_up(self, name: str) -> str:
        return self._first.get(self._key(name), name)

    @staticmethod
    def _key(name: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
