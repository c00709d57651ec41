"""A person's standing, in words. It is about them alone: nobody is ranked."""

from datetime import date

from app.attempts import Trouble
from app.events import Help, Mode
from app.training.mastery import NONE_FROM, Standing
from app.training.qualification import Qualification
from assets.words import tr
from config.product import Product

MODES = {
    Mode.LEARN: ("Learn", "Full help at first. It fades as you learn each step."),
    Mode.PRACTISE: ("Practise", "Try each step yourself. A hint comes if you hesitate."),
    Mode.TEST: ("Test", "No help. Clean builds in a row earn your qualification."),
    Mode.ASSIST: ("Assist", "The table stays silent unless something goes wrong."),
    Mode.FREE: ("Free build", "You see only the finished product. Build it your own way."),
}
TROUBLES = {
    Trouble.MISTAKE: "Last time a wrong part went in.",
    Trouble.ASKED: "Last time you asked for help.",
    Trouble.HESITATED: "Last time it took you a while.",
}
FORGOTTEN = 0.1


def verdict(standing: Standing, qualification: Qualification, clean_builds: int) -> str:
    if qualification.holds:
        return tr("You are qualified!")
    if qualification.awaits_sign_off:
        return tr("Tests passed. Ask your supervisor to sign you off.")
    if standing.last_test_unchecked:
        return tr("Clean tests on your word: {done} of {total}", done=standing.claims, total=clean_builds)
    return tr("Clean tests in a row: {done} of {total}", done=standing.streak, total=clean_builds)


def forecast(standing: Standing, product: Product, now: float, clean_builds: int) -> str:
    few, likely, many = standing.builds_to_go(product, now, clean_builds)
    return (
        tr("Builds still to go: about {likely} ({few} to {many}).", few=few, likely=likely, many=many) if likely else ""
    )


def refresher(standing: Standing, now: float) -> str:
    due = standing.refresher_time
    return (
        tr("A refresher is due now.")
        if due < now
        else tr("A refresher is due on {date}.", date=date.fromtimestamp(due))
    )


def weak_steps(standing: Standing, product: Product, now: float) -> list[str]:
    weakest_first = sorted(product.step, key=lambda step: standing.mastery(step, now))
    return [step for step in weakest_first if standing.mastery(step, now) < NONE_FROM]


def explanation(standing: Standing, step: str, now: float) -> str:
    """Why mastery of a step is what it is."""
    if not (last := standing.last.get(step)):
        return tr("You have not done this step yet.")
    if standing.known[step] - standing.mastery(step, now) > FORGOTTEN:
        return tr("It has been a while.")
    if last.trouble in TROUBLES:
        return tr(TROUBLES[last.trouble])
    return (
        tr("You did it with help. Next, try it alone.")
        if last.help >= Help.CONCISE
        else tr("You did it alone. Once more!")
    )
