"""Making ids and spoken names from what files call things."""

import re
import unicodedata
from collections.abc import Container
from itertools import count

LONGEST = 60
RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
MEANINGLESS = re.compile(r"(body|solid|mesh|geometry|node|part|object|shape|component|instance|nauo|compound)?")
PLACES = "left|right|top|bottom|front|back|rear|upper|lower|middle|centre|center"


def slug(name: str, otherwise: str = "part") -> str:
    """Fit for a script, and for a file's name on any system."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(each))
    word = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", plain))[:LONGEST].strip("_-") or otherwise
    return f"{word}_" if RESERVED.fullmatch(word) else word


def unique(name: str, taken: Container[str], joint: str = "_") -> str:
    return next(each for each in (name if n == 1 else f"{name}{joint}{n}" for n in count(1)) if each not in taken)


def spoken(name: str) -> str:
    """Shouted names are lowered. Codes such as M4 stay as they are."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_|::", " ", name).split()
    return " ".join(word if any(map(str.isdigit, word)) else word.lower() for word in words)[:LONGEST].strip()


def kind_of(name: str) -> str:
    """Without what tells one piece from the next: a number, a letter, or a place."""
    name = re.sub(r"(\s*(::|[.:_ #-])\d+|\s*[(<]\d+[)>])+$", "", name)
    name = re.sub(r"(?<=[^\W\d_]{3})\d+$", "", spoken(name))
    return re.sub(rf"\b({PLACES})\b|(?<= )([a-z]|[fbrtl][lr])$", "", name).strip() or name


def says_nothing(name: str) -> bool:
    return bool(MEANINGLESS.fullmatch(re.sub(r"[\W\d_]+", "", name.lower())))
