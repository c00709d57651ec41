"""Choosing the step to suggest, and turning a build's state into guidance."""

from collections.abc import Sequence

from app.events import Event, Kind, Label, summarise
from app.records.people import Visit
from app.training import sentences
from app.training.build import Build, Phase
from app.training.guidance import Advice, Button, Guidance, Move
from app.training.learner import Learner
from predictors.contract import Question


class Coach:
    """The predictor only advises: the coach suggests nothing but open steps."""

    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def follow(self, build: Build, visit: Visit, news: Sequence[Event]) -> None:
        """Move the suggestion to suit what the trainee has just done."""
        if build.phase is not Phase.RUNNING or not any(map(_calls_for_new_suggestion, news)):
            return
        ranking = self._rank(build, visit)
        emptied = [event.step for event in news if event.kind is Kind.REMOVED and event.step in ranking]
        asked = [event.step for event in news if event.kind is Kind.ASKED]
        held = [event.part for event in news if event.kind is Kind.TAKEN]
        takers = [step for step in ranking if held and build.product.step[step].part == held[-1]]
        choice: str | None
        if takers:
            choice = min(takers, key=lambda step: (step not in emptied, not build.is_up(step), step != build.suggested))
        elif emptied:
            choice = emptied[-1]
        elif asked:
            choice = build.suggested if build.suggested in asked else asked[0]
        elif any(event.kind is Kind.TURNED for event in news):
            candidates = [build.suggested, *ranking]
            choice = next((step for step in candidates if step in ranking and build.is_up(step)), ranking[0])
        elif news[-1].kind in (Kind.RESUMED, Kind.TAKEN) and build.suggested in ranking:
            choice = build.suggested
        else:
            choice = ranking[0]
        build.apply(Event(Kind.SUGGESTED, choice))

    def offer_another(self, build: Build, visit: Visit) -> None:
        """Suggest the next-best open step; after the worst, the best again."""
        assert build.suggested is not None
        ranking = self._rank(build, visit)
        build.apply(Event(Kind.SUGGESTED, ranking[(ranking.index(build.suggested) + 1) % len(ranking)]))

    def _rank(self, build: Build, visit: Visit) -> list[str]:
        open_steps = build.open_steps
        question = Question(build.product.id, tuple(build.done), visit.person_id, visit.traits, tuple(open_steps))
        predicted = [choice.step for choice in self._learner.rank(question)]
        own_order = sorted(open_steps, key=lambda step: not build.is_up(step))
        return list(dict.fromkeys(predicted + own_order))


def _calls_for_new_suggestion(event: Event) -> bool:
    kinds = Kind.STARTED, Kind.RESUMED, Kind.REMOVED, Kind.TURNED, Kind.TAKEN, Kind.ASKED
    return event.label is Label.CORRECT or event.kind in kinds


def guide(build: Build, stored: Sequence[Event], *, reviewing: str | None) -> Guidance:
    """What to do now, or with `reviewing`, how that step was done."""
    product, running = build.product, build.phase is Phase.RUNNING
    move = _next_move(build) if running or build.phase is Phase.CLEARING else Move(dict(build.contents), build.side)
    review = _past_move(build, reviewing) if reviewing else None
    asking, unneeded = move.step in build.doubts and not review, _unneeded(build, move)
    advice, sentence = _advice(build, move)
    if review:
        sentence = sentences.reviewing(product, review)
    elif asking:
        sentence = sentences.question(product, move)
    elif unneeded:
        sentence = sentences.unneeded(product, unneeded)
    next_confirms = bool(move.step and not review and not move.only_turn and not (build.watched and move.part))
    open_steps = build.open_steps if running else []
    disputable = move.outward and build.watched and move.step in open_steps and move.part != product.slots[move.step]
    enabled = {
        Button.START: not move.step,
        Button.REPEAT: True,
        Button.PREVIOUS: build.can_take_back or (running and bool(build.done) and not move.outward),
        Button.NEXT: next_confirms or review is not None or (len(open_steps) > 1 and not move.outward),
        Button.YES: asking or disputable or move.step in build.denied,
        Button.NO: asking,
    }
    return Guidance(
        product=product,
        advice=advice,
        sentence=sentence,
        move=move,
        state=build.state,
        done=tuple(build.done),
        buttons=frozenset(button for button, on in enabled.items() if on),
        running=running,
        watched=build.watched,
        next_confirms=next_confirms,
        mistake=running and move.outward,
        asking=asking,
        unneeded=unneeded,
        review=review,
        result=summarise(stored) if advice is Advice.DONE else None,
    )


def _advice(build: Build, move: Move) -> tuple[Advice, str]:
    if move.step:
        advice = Advice.FLIP if not build.is_up(move.step) else Advice.REMOVE if move.outward else Advice.PLACE
        return advice, sentences.instruction(build.product, move, running=build.phase is Phase.RUNNING)
    if build.phase is Phase.FINISHED:
        return Advice.DONE, sentences.finished(build.product)
    return Advice.IDLE, sentences.ready(build.product)


def _unneeded(build: Build, move: Move) -> str | None:
    held = build.hands.holding
    if build.phase is not Phase.RUNNING or move.outward or not held:
        return None
    return None if any(build.product.step[step].part == held for step in build.open_steps) else held


def _next_move(build: Build) -> Move:
    unwanted = build.to_remove
    step = unwanted or build.suggested
    if step is None:
        return Move(dict(build.contents), build.side)
    part = build.contents[unwanted] if unwanted else build.product.step[step].part
    only_turn = build.watched and not build.is_up(step) and step not in build.doubts
    return Move(dict(build.contents), build.side, step, part, outward=bool(unwanted), only_turn=only_turn)


def _past_move(build: Build, step: str) -> Move:
    before = build.done[: build.done.index(step)]
    contents = {slot: build.contents[slot] for slot in before if slot in build.contents}
    return Move(contents, build.product.step[step].side, step, build.product.step[step].part)
