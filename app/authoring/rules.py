"""Order rules: tidying them, and finding more in how people really build."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import select

from app.events import Status
from app.records.database import Database
from app.records.schema import builds
from config.product import Product

FEWEST_BUILDS, MOST_BUILDS = 3, 200


class Suggestion(NamedTuple):
    first: str
    then: str


def fewest_rules(product: Product) -> Product:
    """Without those that follow from others."""
    before, steps = product.prerequisites, []
    for step in product.steps:
        implied = frozenset[str]().union(*(before[each] for each in step.after))
        steps.append(step.model_dump() | {"after": [each for each in step.after if each not in implied]})
    return Product.model_validate(product.model_dump() | {"steps": steps})


def free_orders(database: Database, product: Product) -> list[list[str]]:
    """The latest builds of all the product's steps, with no mistake, in which the table prompted nothing."""
    whole = (
        builds.c.product == product.id,
        builds.c.status.in_([Status.FINISHED, Status.IMPORTED]),
        builds.c.mistakes == 0,
    )
    query = (
        select(builds.c.steps, builds.c.foreseen)
        .where(*whole)
        .order_by(builds.c.sequence.desc())
        .limit(10 * MOST_BUILDS)
    )
    with database.engine.connect() as connection:
        unprompted = (steps for steps, foreseen in connection.execute(query) if not foreseen)
        return [steps for steps in unprompted if set(steps) == product.step.keys()][:MOST_BUILDS]


def suggest_rules(product: Product, orders: Sequence[Sequence[str]]) -> list[Suggestion]:
    """Steps that came in the same order in every build, where no rule says so and no third step lies between."""
    if len(orders) < FEWEST_BUILDS:
        return []
    ids = list(product.step)
    always = np.ones((len(ids), len(ids)), bool)
    for order in orders:
        place = {step: number for number, step in enumerate(order)}
        places = np.array([place[step] for step in ids])
        always &= places[:, None] < places
    direct = always & ~(always.astype(np.float32) @ always > 0)
    pairs, before = (Suggestion(ids[first], ids[then]) for first, then in np.argwhere(direct)), product.prerequisites
    return [each for each in pairs if each.first not in before[each.then] and each.then not in before[each.first]]
