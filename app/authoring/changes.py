"""Which steps of a revision have to be learned anew."""

from functools import cache
from pathlib import Path

import numpy as np

from config.errors import UserError
from config.product import Part, Product, Step

UNNOTICED = 0.05


def changed_steps(before: Product, its_files: Path, product: Product, files: Path) -> list[str]:
    """New names, translations or pictures need no training, nor does a step that only follows a new one."""
    common, variants = before.step.keys() & product.step.keys(), before.variants.keys() & product.variants.keys()
    old_rules, rules = (of.rules_among(common) for of in (before, product))
    listed = before.schematic and product.schematic

    @cache
    def same_part(name: str) -> bool:
        old, part = before.parts[name], product.parts[name]
        return (
            (old.colour, old.key_point) == (part.colour, part.key_point)
            and np.allclose(old.size_mm, part.size_mm, atol=UNNOTICED)
            and (old.model == part.model or _same_shape(old, its_files, part, files))
        )

    def lesson(of: Product, step: Step) -> object:
        """Where positions are made up, only the words say where a part goes."""
        words = step.name if listed or not step.part else None
        others = {name: of.variants[name].get(step.id) for name in variants}
        return step.part, step.side, step.quantity, step.instruction, step.key_point, words, others

    def pose(step: Step) -> list[float]:
        return [*step.way, *step.turn_deg, *(() if listed else step.at_mm)]

    def is_same(old: Step, step: Step) -> bool:
        return (
            lesson(before, old) == lesson(product, step)
            and np.allclose(pose(old), pose(step), atol=UNNOTICED)
            and set(old_rules[step.id]) <= product.prerequisites[step.id]
            and set(rules[step.id]) <= before.prerequisites[step.id]
            and (not step.part or same_part(step.part))
        )

    return [step.id for step in product.steps if not (step.id in common and is_same(before.step[step.id], step))]


def _same_shape(one: Part, its_files: Path, other: Part, files: Path) -> bool:
    """Two exports of one model seldom have the same bytes."""
    from scipy.spatial import KDTree

    from assets.meshes import load_mesh

    try:
        meshes = load_mesh(one, its_files, centred=False), load_mesh(other, files, centred=False)
    except UserError:
        return False
    first, second = (KDTree(mesh.triangles.reshape(-1, 3)) for mesh in meshes)
    return bool(max(first.query(second.data)[0].max(), second.query(first.data)[0].max()) < UNNOTICED)
