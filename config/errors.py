"""The error that users see."""

from collections.abc import Iterable


class UserError(Exception):
    """Something a user can put right. The message is one line that names the cause and the cure."""


class InUseError(UserError):
    """Another program has what is needed."""


class DamagedError(UserError):
    """Its message is the `finding`, and then the cure. That is optional so that it can be unpickled."""

    def __init__(self, finding: str, cure: str = "") -> None:
        super().__init__(f"{finding} {cure}".strip())
        self.finding = finding


def one_of(names: Iterable[str], most: int = 12) -> str:
    """Spell out the choices for a message: 'a, b or c'."""
    listed = list(names)
    if len(listed) > most:
        listed[most:] = [f"{len(listed) - most} more"]
    return " or ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))


def in_words(error: UserError | OSError) -> str:
    if isinstance(error, UserError):
        return str(error)
    cause = ": ".join(str(each) for each in (error.filename, error.strerror or error) if each)
    return f"{cause}. Check the name, the rights and the free space."
