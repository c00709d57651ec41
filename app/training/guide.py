"""Turning a build's state, and the help that is due, into guidance."""

from collections.abc import Sequence
from dataclasses import replace

from app.events import Event, Help, Mode, summarise
from app.training import sentences
from app.training.build import Build, Phase
from app.training.guidance import Advice, Button, Guidance, Move


def guide(build: Build, stored: Sequence[Event], *, help: Help, mode: Mode, reviewing: str | None) -> Guidance:
    """What to do now, or with `reviewing`, how that step was done."""
    guidance = _in_full(build, stored, mode, reviewing)
    if build.phase is Phase.RUNNING and not guidance.move.step:
        slot = next(slot for slot in build.product.slots if not build.is_up(slot))
        turn = replace(guidance.move, step=slot, only_turn=True)
        return replace(
            guidance, advice=Advice.FLIP, sentence=sentences.other_side(), move=turn, buttons=frozenset([Button.REPEAT])
        )
    if guidance.result and guidance.result.mistakes and mode is Mode.TEST:
        return replace(guidance, sentence=sentences.failed_test())
    if guidance.review or help is Help.DETAILED:
        return guidance
    guidance = replace(guidance, help=help, key_point="", buttons=guidance.buttons | {Button.HELP})
    # A step that places nothing cannot be seen, so it is always named, except in a test.
    return (
        guidance if help is Help.CONCISE or not (guidance.move.part or mode.is_unaided) else _silenced(build, guidance)
    )


def _in_full(build: Build, stored: Sequence[Event], mode: Mode, reviewing: str | None) -> Guidance:
    product, running = build.product, build.phase is Phase.RUNNING
    move = _next_move(build) if running or build.phase is Phase.CLEARING else Move(dict(build.contents), build.side)
    review = _past_move(build, reviewing) if reviewing else None
    asking, unneeded = move.step in build.doubts and not review, _unneeded(build, move)
    advice, sentence = _advice(build, move)
    plain = running and not (review or asking or unneeded or move.outward or move.only_turn)
    if review:
        sentence = sentences.reviewing(product, review)
    elif asking:
        sentence = sentences.question(product, move, unaided=False)
    elif unneeded:
        sentence = sentences.unneeded(product, unneeded)
    next_confirms = bool(move.step and not review and not move.only_turn and not build.is_watched(move.step))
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
        mode=mode,
        key_point=sentences.key_point(product, move.step) if plain and move.step else "",
        next_confirms=next_confirms,
        mistake=running and move.outward,
        asking=asking,
        unneeded=unneeded,
        review=review,
        result=summarise(stored) if advice is Advice.DONE else None,
    )


def _silenced(build: Build, guidance: Guidance) -> Guidance:
    """With nothing that gives the step away."""
    product, move, unaided = build.product, guidance.move, guidance.mode.is_unaided
    kept = {
        Button.PREVIOUS: build.can_take_back or not unaided,
        Button.NEXT: guidance.next_confirms,
        Button.YES: guidance.asking or move.step in build.denied,
    }
    if guidance.asking:
        sentence = sentences.question(product, move, unaided=True)
    else:
        sentence = sentences.without_help(
            product, move, guidance.mode, watched=build.watched if unaided else not guidance.next_confirms
        )
    buttons = frozenset(button for button in guidance.buttons if kept.get(button, True))
    return replace(guidance, sentence=sentence, buttons=buttons, silent=True, mistake=False, unneeded=None)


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
    step = unwanted or (build.suggested if build.suggested not in build.done else None)
    if step is None:
        return Move(dict(build.contents), build.side)
    part = build.contents[unwanted] if unwanted else build.product.step[step].part
    only_turn = build.watched and not build.is_up(step) and step not in build.doubts
    return Move(dict(build.contents), build.side, step, part, outward=bool(unwanted), only_turn=only_turn)


def _past_move(build: Build, step: str) -> Move:
    before = build.done[: build.done.index(step)]
    contents = {slot: build.contents[slot] for slot in before if slot in build.contents}
    return Move(contents, build.product.step[step].side, step, build.product.step[step].part)
