"""The contract of the table's voice, and its mock."""

from abc import ABC, abstractmethod


class Voice(ABC):
    """No method blocks or raises: a voice that fails is silent, and the captions carry on."""

    @abstractmethod
    def say(self, sentence: str, language: str = "en") -> None:
        """Cut off whatever is being said, and say this."""

    @abstractmethod
    def hush(self) -> None:
        """Cut off whatever is being said."""

    @abstractmethod
    def close(self) -> None:
        """Fall silent for good. May be called twice."""

    @property
    @abstractmethod
    def problem(self) -> str | None:
        """Why the last sentence could not be heard, if it could not."""


class MockVoice(Voice):
    """Notes what it is saying instead of making a sound."""

    def __init__(self) -> None:
        self.saying: str | None = None
        self.plugged = True

    def say(self, sentence: str, language: str = "en") -> None:
        self.saying = sentence if self.plugged else None

    def hush(self) -> None:
        self.saying = None

    def close(self) -> None:
        self.saying, self.plugged = None, False

    @property
    def problem(self) -> str | None:
        return None if self.plugged else "No sound device"
