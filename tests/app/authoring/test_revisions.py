import random
from contextlib import suppress

import pytest

from app.authoring import edits
from app.authoring.rules import Suggestion, free_orders, suggest_rules
from app.authoring.shelf import Draft, drafted_ids
from app.events import Help, Mode
from app.supervision.insight import Insight, Scope
from app.supervision.ledger import catch_up
from config.errors import UserError

TABLET = (
    "place speaker top_left; place {} top_middle; place speaker top_right; place battery bottom_left; "
    "place flashlight bottom_middle; place battery bottom_right; flip; place screen screen; flip"
)


def publish(run, edit, *arguments, **values):
    draft = Draft(run.station.database.folder, "tablet")
    draft.keep(edit(draft.product(), *arguments, **values))
    product = draft.publish()
    run.station.reload_products()
    run.station.sign_in(run.station.people.named("Ana"))
    return product


def test_qualified_people_relearn_only_what_has_changed_and_old_builds_keep_their_revision(run):
    session = run.session
    run.station.sign_in(run.station.people.named("Ana"))
    session.tutor.chosen = None
    while not session.qualification.holds:
        run(f"clear; tap start; {TABLET.format('flashlight')}")
    renamed = publish(run, edits.set_part, "battery", name="cell")
    assert (renamed.revision, session.qualification.holds) == (2, True)

    changed = publish(run, edits.set_step, "top_middle", part="battery")
    assert (changed.revision, session.qualification.state) == (3, "outdated")
    run("clear; tap start")
    helped = {step: session.tutor.help_for(session.build, step) for step in changed.step}
    assert helped == dict.fromkeys(changed.step, Help.NONE) | {"top_middle": Help.DETAILED}
    modes = []
    while not session.qualification.holds:
        run(f"clear; tap start; {TABLET.format('battery')}")
        modes.append(session.build.mode)
    assert modes.count(Mode.TEST) == 1

    catch_up(run.station.database)
    insight = Insight(run.station.database, Scope("tablet"))
    then, _ = insight.replay(insight.entries(0, 99)[-1].build_id)
    assert (then.revision, then.slots["top_middle"]) == (1, "flashlight")
    assert all((run.station.catalogue.folders["tablet"] / name).exists() for name in then.files)


def test_an_interrupted_build_resumes_on_its_own_revision(run):
    run("tap start; place speaker top_left")
    run.station.sign_out()
    draft = Draft(run.station.database.folder, "tablet")
    draft.keep(edits.delete_step(draft.product(), "screen"))
    draft.publish()
    run.station.reload_products()
    run.station.resume(run.station.log.interrupted())
    assert (run.guidance.product.revision, len(run.guidance.product.steps)) == (1, 7)
    run("clear; tap start")
    assert (run.guidance.product.revision, len(run.guidance.product.steps)) == (2, 6)


def test_a_draft_and_its_undo_outlive_the_program_and_reach_no_trainee(data, pump):
    for name in ("one", "two"):
        Draft(data, "pump").keep(edits.set_product(Draft(data, "pump").product(), name=name))
    assert (drafted_ids(data), Draft(data, "pump").published()) == (["pump"], pump)
    for expected in ("two", "one", "pump"):
        assert Draft(data, "pump").product().name == expected
        Draft(data, "pump").undo()
    assert (drafted_ids(data), Draft(data, "pump").publish()) == ([], pump)


def test_a_circle_of_rules_is_refused_and_explained(pump):
    with pytest.raises(
        UserError, match=r"1\. Gasket, groove, before 2\. Cover, opening, before 3\. Screw, left hole\."
    ):
        edits.set_rules(pump, "gasket", ["plate", "left"])


@pytest.mark.parametrize("seed", range(10))
def test_any_edits_leave_a_product_whose_list_is_a_legal_order(pump, seed):
    rng, product = random.Random(seed), pump
    for _ in range(60):
        step, other = rng.choices(list(product.step), k=2)
        edit, *arguments = rng.choice(
            [
                (edits.add_step, "check", step),
                (edits.delete_step, step),
                (edits.move_step, step, rng.choice([-1, 1])),
                (edits.set_rules, step, [other]),
                (edits.set_variant, "big", dict.fromkeys(list(product.slots)[:2], next(iter(product.parts), ""))),
            ]
        )
        with suppress(UserError):
            product = edit(product, *arguments)
        order = list(product.step)
        assert all(product.prerequisites[each] <= set(order[:place]) for place, each in enumerate(order))


def test_only_unprompted_builds_suggest_rules(run, tablet):
    moves = TABLET.format("flashlight").split("; ")[:6]
    for mode, seed in [(Mode.GUIDED, 0), *((Mode.FREE, seed) for seed in range(12))]:
        run("clear")
        run.session.choose_mode(mode)
        shuffled = [move for move in random.Random(seed).sample(moves, 6) if move != moves[0]]
        order = moves if mode is Mode.GUIDED else shuffled
        order.insert(order.index(moves[2]) + 1, moves[0]) if mode is Mode.FREE else None
        run("; ".join(["tap start", *order, "flip; place screen screen"]))
    orders = free_orders(run.station.database, tablet)
    assert len(orders) == 12
    assert [each for each in suggest_rules(tablet, orders) if each.then != "screen"] == [
        Suggestion("top_right", "top_left")
    ]
    assert suggest_rules(tablet, orders[:2]) == []


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"quantity": 0}, "The quantity must be at least 1."),
        ({"name": None}, "The name cannot be empty."),
        ({"key_point": "a" * 201}, "The key point can have at most 200 characters."),
        ({"at_mm": (0, 9000, 0)}, "The position can be at most 2,000."),
    ],
)
def test_a_value_that_will_not_do_is_refused_in_the_editors_words(pump, values, message):
    with pytest.raises(UserError) as refusal:
        edits.set_step(pump, "gasket", **values)
    assert str(refusal.value) == message
