"""Choosing the step to suggest."""

from collections.abc import Sequence

from app.events import Event, Kind, Label
from app.records.people import Visit
from app.training.build import Build, Phase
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
        if not (ranking := self._rank(build, visit)):
            return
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
        # With no help, Next can only mean a step that the camera does not see.
        to_tick = [step for step in own_order if build.mode.is_unaided and not build.is_watched(step)]
        return list(dict.fromkeys(to_tick + predicted + own_order))


def _calls_for_new_suggestion(event: Event) -> bool:
    kinds = Kind.STARTED, Kind.RESUMED, Kind.REMOVED, Kind.TURNED, Kind.TAKEN, Kind.ASKED
    return event.label is Label.CORRECT or event.kind in kinds
