"""Each setting as a supervisor sees it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from PySide6.QtGui import QGuiApplication

from app.training.encouragement import MODES
from app.ui.pages.preferences import LANGUAGES
from assets.words import capital
from hardware.system_voice import installed_voices
from predictors.registry import ORDERS, PREDICTORS

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

Choices = Mapping[Any, str]


class Option(NamedTuple):
    """`choices` may say what is entered instead. Those that are `slow` are looked up only when they are asked for."""

    key: str
    label: str
    note: str
    choices: Choices | Callable[["Desk"], Choices] | Literal["number", "text", "folder"]
    slow: bool = False


def _counts(unit: str, *numbers: int, zero: str = "") -> Choices:
    return ({0: zero} if zero else {}) | {number: f"{number} {unit}{'s' * (number > 1)}" for number in numbers}


def _products(desk: "Desk") -> Choices:
    return {product.id: capital(product.name) for product in desk.products.values()}


def _variants(desk: "Desk") -> Choices:
    product = desk.products[desk.station.product.id]
    return {name: capital(name.replace("_", " ")) for name in (product.variant, *product.variants)}


def _voices(desk: "Desk") -> Choices:
    return {None: "The system’s own"} | {name: name for name in installed_voices(desk.station.settings.language)}


def _screens(_: "Desk") -> Choices:
    screens = {
        each.name(): f"{each.name()}, {each.size().width()} × {each.size().height()}"
        for each in QGuiApplication.screens()
        if each.name()
    }
    return {None: "The one of the table’s size"} | screens


SWITCH = {True: "On", False: "Off"}
PACE = {"sooner": "Sooner", "usual": "As usual", "later": "Later"}
MODE = (
    {None: "Each person’s own"}
    | {mode.value: name for mode, (name, _) in MODES.items()}
    | {"guided": "Full help, always"}
)

SECTIONS = {
    "Training": (
        Option("product", "Product", "For everyone who has none assigned.", _products),
        Option("variant", "Variant", "Which parts go into its slots.", _variants),
        Option("coach.mode", "Mode", "One mode for everyone, or the one that suits each person.", MODE),
        Option("coach.fading", "Help fades", "How much mastery it takes before a step gets less help.", PACE),
        Option("coach.hints", "Hints come", "How long someone may hesitate before the table steps in.", PACE),
        Option(
            "prediction.predictor",
            "Predictor",
            "It chooses the step to suggest. Compare them under Predictors.",
            {name: name for name in PREDICTORS},
        ),
        Option(
            "prediction.order",
            "Predictor’s order",
            "For research: how many steps the counting predictors look back.",
            {None: "Its own best"} | {order: str(order) for order in ORDERS},
        ),
    ),
    "Qualification": (
        Option(
            "coach.clean_builds",
            "Clean tests in a row",
            "Qualifications already earned stay as they are.",
            _counts("test", 1, 2, 3, 4, 5, 7, 10),
        ),
        Option(
            "coach.sign_off",
            "Needs a sign-off",
            "If on, nobody is qualified until a supervisor has signed them off.",
            SWITCH,
        ),
        Option(
            "coach.valid_months",
            "Valid for",
            "Counted from the last test or sign-off, for everyone.",
            _counts("month", 3, 6, 12, 24, 36, zero="Ever"),
        ),
    ),
    "Look and sound": (
        Option(
            "language", "Language", "For the welcome page, guests and newcomers. This panel is in English.", LANGUAGES
        ),
        Option("speech.voice", "Voice", "Other languages use the system’s voice for them.", _voices, slow=True),
        Option(
            "speech.volume",
            "Volume",
            "Of the system’s own volume.",
            {share: f"{share}%" for share in (20, 40, 60, 80, 100)},
        ),
        Option(
            "speech.words_per_minute", "Speaking rate", "In words a minute.", {120: "Slow", 160: "Usual", 200: "Quick"}
        ),
        Option(
            "layout.left_handed", "Left-handed", "For guests and newcomers. Each person can choose their own.", SWITCH
        ),
        Option("layout.seated", "Seated", "Parts and buttons move to the near edge.", SWITCH),
        Option("layout.high_contrast", "High contrast", "Black, white and yellow.", SWITCH),
    ),
    "Screen": (
        Option("screen.name", "The table’s screen", "If this PC has several.", _screens),
        Option(
            "screen.width_mm",
            "True width in mm",
            "Measure the lit picture from edge to edge. Enter nothing to trust the screen.",
            "number",
        ),
        Option(
            "screen.mode",
            "Fullscreen",
            "Leaving it needs the PIN.",
            {"auto": "On a table-sized screen", "fullscreen": "Always", "window": "Never"},
        ),
    ),
    "Privacy": (
        Option(
            "privacy.badge_only",
            "Sign in by badge only",
            "No names are offered, so nobody can open another’s progress.",
            SWITCH,
        ),
        Option(
            "privacy.keep_months",
            "Keep people’s records",
            "Whoever has been away for longer is erased, unless they are qualified.",
            _counts("month", 3, 6, 12, 24, 36, 60, 120, zero="For ever"),
        ),
        Option(
            "privacy.lock_minutes", "Lock this panel after", "With no touch or key.", _counts("minute", 1, 3, 5, 10, 30)
        ),
        Option(
            "coach.idle_minutes",
            "Sign trainees out after",
            "With nothing happening. Their build is kept.",
            _counts("minute", 2, 5, 10, 30, 60),
        ),
    ),
}


def in_plain_words(change: str) -> str:
    """A logged change, with a setting's label instead of its key."""
    labels = {f"Setting {option.key}": option.label for options in SECTIONS.values() for option in options}
    subject, colon, rest = change.partition(":")
    return labels.get(subject, subject) + colon + rest
