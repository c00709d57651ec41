"""The table's log of what went wrong, which also takes the stack of a native crash."""

import faulthandler
import logging
from logging.handlers import RotatingFileHandler

from config.folders import home

LOG_BYTES = 2_000_000


def keep_log() -> logging.Logger:
    """Returns a logger that spares standard error, for what the user is told anyway."""
    home().mkdir(parents=True, exist_ok=True)
    file = RotatingFileHandler(home() / "tablecoach.log", maxBytes=LOG_BYTES, backupCount=2, encoding="utf-8")
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s", handlers=[file, logging.StreamHandler()])
    faulthandler.enable((home() / "crashes.log").open("ab"))
    told = logging.getLogger("told")
    told.propagate, told.handlers = False, [file]
    return told
