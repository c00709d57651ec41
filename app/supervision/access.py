"""The supervisor's PIN. There is one for each PC, whichever data folder is open."""

import hashlib
import hmac
import math
import secrets
import time
from collections.abc import Callable
from typing import Literal

from config.errors import UserError
from config.files import Strict, read_toml, write_toml
from config.folders import home

SHORTEST, LONGEST = 4, 12
FREE_TRIES, FIRST_WAIT_S, LONGEST_WAIT_S = 3, 5, 900


class _Stored(Strict):
    format: Literal[1] = 1
    salt: str
    scrypt: str
    failures: int = 0
    failed_at: float = 0


class Pin:
    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._path, self._clock = home() / "pin.toml", clock

    @property
    def is_set(self) -> bool:
        return self._path.exists()

    def choose(self, pin: str) -> None:
        require_usable(pin)
        salt = secrets.token_hex(16)
        write_toml(self._path, _Stored(salt=salt, scrypt=_hashed(pin, salt)))

    def check(self, pin: str) -> None:
        """Raises UserError unless it is right. After three wrong tries, each one doubles the wait before the next."""
        try:
            stored, now = read_toml(self._path, _Stored), self._clock()
        except UserError:
            raise UserError(f"{self._path} is damaged. Run tablecoach reset-pin on this PC.") from None
        if now < stored.failed_at:  # The clock was set back; the wait starts again, and is no longer.
            write_toml(self._path, stored := stored.model_copy(update={"failed_at": now}))
        if (left_s := stored.failed_at + _wait_s(stored.failures) - now) > 0:
            raise UserError(f"Too many wrong tries. Wait {_spelt(left_s)}.")
        # Counted first, so that pulling the plug does not take a try back.
        write_toml(self._path, stored.model_copy(update={"failures": stored.failures + 1, "failed_at": now}))
        if not hmac.compare_digest(_hashed(pin, stored.salt), stored.scrypt):
            wait_s = _wait_s(stored.failures + 1)
            raise UserError("That PIN is wrong." + f" Wait {_spelt(wait_s)}." * bool(wait_s))
        write_toml(self._path, _Stored(salt=stored.salt, scrypt=stored.scrypt))


def require_usable(pin: str) -> None:
    if not (pin.isascii() and pin.isdecimal() and SHORTEST <= len(pin) <= LONGEST):
        raise UserError(f"A PIN has {SHORTEST} to {LONGEST} digits.")
    if len(set(pin)) == 1 or pin in "01234567890" or pin in "9876543210":
        raise UserError("That PIN is too easy to guess. Choose another.")


def _hashed(pin: str, salt: str) -> str:
    return hashlib.scrypt(pin.encode(), salt=salt.encode(), n=2**14, r=8, p=5).hex()


def _wait_s(failures: int) -> float:
    return 0 if failures < FREE_TRIES else min(LONGEST_WAIT_S, FIRST_WAIT_S * math.exp2(min(20, failures - FREE_TRIES)))


def _spelt(seconds: float) -> str:
    return f"{math.ceil(seconds)} s" if seconds < 100 else f"{math.ceil(seconds / 60)} minutes"
