"""Making ids and spoken names from what files call things."""

import re
import unicodedata
from collections.abc import Container, Iterable
from itertools import count

from config.errors import one_of

LONGEST = 60
RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
MEANINGLESS = re.compile(
    r"(body|solid|mesh|geometry|node|part|object|shape|component|instance|nauo|compound|opencascadesteptranslator)?"
)
PART_NUMBER = re.compile(r"\d{5}|\d\d-\d\d")
PLACES = re.compile(r"(?i)\b(left|right|top|bottom|front|back|rear|upper|lower|middle|centre|center)\b")
# As in Nut:1, Nut.001, Nut<2> and Nut (2), but not Shim 0.010. The glTF reader adds _1 to a name that it has had.
INSTANCE_MARK = re.compile(r"(\s*(:+\d+|(?<!\b\d)(?<!_\d)\.\d{3}|<\d+>|\(\d+\))(_\d+)?)+$")
LAST_NUMBER = re.compile(r"(.*?)(?:(?:(?:^|[ #-]+)|(?<=[^\W\d_]{3}))(\d+))?")
# Those with no vowel need no listing.
ACRONYMS = re.compile(r"[^AEIOUYÄÖÜĂÂÎ]+|O?LED|USB|DIN|ISO|ANSI|[CGM]PU|PSU|PCBA|HDMI|SIM|RFID|ESD|ABS|[AI]C|[IOUY]")


def slug(name: str, otherwise: str = "part") -> str:
    """Fit for a script, and for a file's name on any system."""
    plain = "".join(each for each in unicodedata.normalize("NFKD", name.lower()) if not unicodedata.combining(each))
    word = re.sub(r"[^\w-]+", "_", unicodedata.normalize("NFC", plain))[:LONGEST].strip("_-") or otherwise
    return f"{word}_" if RESERVED.fullmatch(word) else word


def unique(name: str, taken: Container[str], joint: str = "_") -> str:
    return next(each for each in (name if n == 1 else f"{name}{joint}{n}" for n in count(1)) if each not in taken)


def all_of(names: Iterable[str], most: int = 5) -> str:
    """For a message: '“a”, “b” and 3 more'."""
    return " and ".join(re.split(r" or (?=“|\d+ more$)", one_of((f"“{name}”" for name in names), most)))


def spoken(name: str) -> str:
    """In lower case, but for codes such as M4 and acronyms: known ones, or any in a name that does not shout."""

    def lowered(letters: re.Match[str]) -> str:
        word = letters[0]
        is_acronym = word.isupper() and (ACRONYMS.fullmatch(word) or (len(word) <= 4 and not name.isupper()))
        return word if is_acronym else word.lower()

    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_|::", " ", unicodedata.normalize("NFC", name)).split()
    said = (word if any(map(str.isdigit, word)) else re.sub(r"\w+", lowered, word) for word in words)
    return " ".join(said)[:LONGEST].strip()


def unmarked(name: str) -> str:
    """Spoken, and without what CAD programs add to tell one instance from the next."""
    return spoken(INSTANCE_MARK.sub("", name) or name)


def unplaced(name: str) -> str:
    """Unmarked, and without words such as left."""
    return " ".join(PLACES.sub("", unmarked(name)).split()) or unmarked(name)


def stem_and_number(name: str) -> tuple[str, int | None]:
    """The number at its end may count pieces, or be a rating or a part number."""
    found = LAST_NUMBER.fullmatch(unplaced(name))
    assert found
    return spoken(found[1]), int(found[2]) if found[2] else None


def count_up(numbers: set[int | None]) -> bool:
    """Whether they go 1, 2, 3 or 0, 1, 2. The first piece may have no number."""
    given = sorted(number for number in numbers if number is not None)
    return len(numbers) > 1 and given[0] <= 1 + (None in numbers) and given[-1] - given[0] == len(given) - 1


def without_counting(names: list[str]) -> list[str]:
    """Without the numbers, anywhere in them, that count up from name to name, such as a grid's rows."""
    split = [re.split(r"(\d+)", name) for name in names]
    if len(set(map(len, split))) > 1:
        return names
    counting = {at for at in range(1, len(split[0]), 2) if count_up({int(each[at]) for each in split})}
    kept = ("".join(text for at, text in enumerate(each) if at not in counting) for each in split)
    return [" ".join(name.split()) for name in kept]


def says_nothing(name: str) -> bool:
    return bool(MEANINGLESS.fullmatch(re.sub(r"[\W\d_]+", "", name.lower()))) and not PART_NUMBER.search(name)
