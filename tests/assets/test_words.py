import ast
import re
from pathlib import Path

import pytest

from app.training import encouragement
from app.ui import trays
from app.ui.pages import build, preferences, traits
from assets.words import translations
from hardware.lift.governor import Why
from hardware.utterance import PROBLEMS

ROOT = Path(__file__).parents[2]


def english():
    """Every text that is given to `tr`: written out in the call, or taken from one of these tables."""
    nodes = (node for path in (ROOT / "app").rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    calls = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr")
    return {
        *(call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)),
        *(text for pair in encouragement.MODES.values() for text in pair),
        *encouragement.TROUBLES.values(),
        *build.LABELS.values(),
        *preferences.OUTPUTS.values(),
        *(text for row in preferences.SWITCHES for text in row.values()),
        *traits.QUESTIONS.values(),
        *(text for answers in traits.ANSWERS.values() for text in answers),
        *(cue.words for cue in (trays.TAKE, trays.PUT_BACK, trays.PUT_HERE)),
        *Why,
        *filter(None, PROBLEMS.values()),
    }


@pytest.mark.parametrize("language", ["ro", "de"])
def test_every_text_is_translated_and_uses_no_field_that_the_english_lacks(language, tablet):
    assert translations(language).keys() == english()
    for text, translated in translations(language).items():
        assert set(re.findall("{.*?}", translated)) <= set(re.findall("{.*?}", text))
    things = [tablet, tablet.base, *tablet.parts.values(), *tablet.steps]
    own = {getattr(thing, field, None) for thing in things for field in ("name", "key_point", "reason")} - {None}
    assert tablet.text[language].keys() == own
