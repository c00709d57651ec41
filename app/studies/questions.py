"""The papers' questionnaire. Every question can be skipped."""

from typing import NamedTuple

YES_OR_NO = {"Yes": True, "No": False}


class Question(NamedTuple):
    """It has either `answers`, or the `limits` of a number. One is asked only `afterwards`."""

    words: str
    answers: dict[str, object] | None = None
    limits: tuple[int, int] = (0, 0)
    afterwards: bool = False


def _scale(*labels: str) -> dict[str, object]:
    return {label: number for number, label in enumerate(labels, 1)}


def _named(*labels: str) -> dict[str, object]:
    return {label: label.lower() for label in labels}


QUESTIONS = {
    "height_cm": Question("How tall are you, in centimetres?", limits=(120, 230)),
    "age": Question("How old are you?", limits=(14, 100)),
    "gender": Question("What is your gender?", _named("Female", "Male", "Other")),
    "dominant_hand": Question("Which is your dominant hand?", _named("Left", "Right", "Both")),
    "education": Question(
        "What is the highest education that you have completed?",
        _named("Primary", "Secondary", "Vocational", "Bachelor", "Higher"),
    ),
    "glasses": Question("Do you wear glasses?", {**YES_OR_NO}),
    "hungry": Question("Are you hungry?", {**YES_OR_NO}),
    "prior_experience": Question("Have you assembled products like this before?", {**YES_OR_NO}),
    "stress": Question("How stressed are you now?", _scale("Not at all", "A little", "Fairly", "Very", "Extremely")),
    "medication": Question("Are you taking medication that may affect your concentration?", {**YES_OR_NO}),
    "sleep": Question(
        "How well did you sleep last night?", _scale("Very poorly", "Poorly", "Fairly", "Well", "Very well")
    ),
    "state_during_build": Question(
        "How did you feel while you were building?",
        _named("Calm", "Focused", "Tense", "Confused", "Tired"),
        afterwards=True,
    ),
}
