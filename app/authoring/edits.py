"""The editor's changes. Each gives a valid product, or raises UserError with the reason."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from app.authoring.names import slug, unique
from app.training.sentences import step_name
from config.errors import UserError
from config.files import explain
from config.preferences import Language
from config.product import STANDARD, Product

# What the editor calls them.
FIELDS = {
    "name": "name",
    "part": "part",
    "side": "side",
    "at_mm": "position",
    "turn_deg": "turn",
    "way": "direction",
    "quantity": "quantity",
    "by_hand": "way of checking",
    "instruction": "instruction",
    "key_point": "key point",
    "reason": "reason",
    "media": "photo or video",
    "size_mm": "size",
    "colour": "colour",
    "model": "model",
    "photo": "photo",
    "underside": "photo of the underside",
}
FAULTS = {
    "greater_than": "must be more than {gt:,g}",
    "greater_than_equal": "must be at least {ge:,g}",
    "less_than_equal": "can be at most {le:,g}",
    "finite_number": "must be a number",
    "string_type": "cannot be empty",
    "string_too_short": "cannot be empty",
    "string_too_long": "can have at most {max_length} characters",
    "too_long": "can have at most {max_length:,} steps",
    "too_short": "needs at least one step",
}


def set_product(product: Product, **values: Any) -> Product:
    try:
        return Product.model_validate(product.model_dump() | values)
    except ValidationError as error:
        raise UserError(_in_the_editors_words(error)) from None


def _in_the_editors_words(error: ValidationError) -> str:
    problem = error.errors()[0]
    if problem["type"] not in FAULTS:
        return explain(error)
    named = (FIELDS[key] for key in reversed(problem["loc"]) if key in FIELDS)
    field = next(named, "product" if problem["loc"] == ("steps",) else "text")
    return f"The {field} {FAULTS[problem['type']].format(**problem.get('ctx', {}))}."


def set_step(product: Product, step_id: str, **values: Any) -> Product:
    steps = [step.model_dump() | (values if step.id == step_id else {}) for step in product.steps]
    variants = {
        name: {slot: part for slot, part in parts.items() if slot != step_id or values.get("part", True)}
        for name, parts in product.variants.items()
    }
    return set_product(product, steps=steps, variants=variants)


def set_part(product: Product, part_id: str | None, **values: Any) -> Product:
    """With no id, the base."""
    if part_id is None:
        return set_product(product, base=product.base.model_dump() | values)
    return set_product(product, parts=product.parts | {part_id: product.parts[part_id].model_dump() | values})


def add_part(product: Product, name: str) -> Product:
    """It is the last of the parts."""
    return set_product(product, parts=product.parts | {unique(slug(name), product.parts): {"name": name}})


def add_step(product: Product, name: str, behind: str) -> Product:
    """One that places nothing, right after another, and in the same spot."""
    earlier, steps = product.step[behind], list[Any](product.steps)
    new = {
        "id": unique(slug(name[:24], "step"), product.step),
        "name": name,
        "side": earlier.side,
        "at_mm": earlier.at_mm,
        "after": [behind],
    }
    steps.insert(steps.index(earlier) + 1, new)
    return set_product(product, steps=steps)


def delete_step(product: Product, step_id: str) -> Product:
    """What came after it still comes after what came before it."""
    if len(product.steps) == 1:
        raise UserError("A product needs at least one step.")
    gone = product.step[step_id]
    rules = product.rules_among(product.step.keys() - {step_id})
    steps = [product.step[each].model_dump() | {"after": after} for each, after in rules.items()]
    variants = {
        name: {slot: part for slot, part in parts.items() if slot != step_id}
        for name, parts in product.variants.items()
    }
    used = {*(step["part"] for step in steps), *(part for parts in variants.values() for part in parts.values())}
    parts = {name: part for name, part in product.parts.items() if name != gone.part or name in used}
    return set_product(product, steps=steps, variants=variants, parts=parts)


def move_step(product: Product, step_id: str, by: int) -> Product:
    """In the list, which is the order that the table suggests at first."""
    steps = list(product.steps)
    place = steps.index(product.step[step_id])
    passed = steps[min(len(steps) - 1, max(0, place + by))].id
    if passed in product.prerequisites[step_id] or step_id in product.prerequisites[passed]:
        raise UserError(f"A rule keeps it from passing {numbered(product, passed)}. Change that first.")
    steps.insert(max(0, place + by), steps.pop(place))
    return set_product(product, steps=steps)


def set_rules(product: Product, step_id: str, after: Sequence[str]) -> Product:
    for earlier in after:
        if step_id in (earlier, *product.prerequisites[earlier]):
            chain = ", before ".join(f"{numbered(product, each)}" for each in _chain(product, step_id, earlier))
            raise UserError(
                f"That would go in a circle, because the rules already say: {chain}. Remove one of those first."
            )
    return in_legal_order(set_step(product, step_id, after=after))


def set_variant(product: Product, name: str, parts: Mapping[str, str] | None) -> Product:
    """With no parts, it is deleted. Slots that have their usual part are left out."""
    if name == STANDARD:
        raise UserError(f"The steps as they are written are the variant {STANDARD}. Choose another name.")
    variants = {each: its for each, its in product.variants.items() if each != name or parts is not None}
    own = {} if parts is None else {name: {slot: part for slot, part in parts.items() if product.slots[slot] != part}}
    return set_product(product, variants=variants | own)


def translate(product: Product, language: Language, english: str, text: str) -> Product:
    """With no text, the English is used."""
    texts = {each: its for each, its in (product.text.get(language, {}) | {english: text}).items() if its}
    return set_product(product, text={each: its for each, its in (product.text | {language: texts}).items() if its})


def numbered(product: Product, step_id: str) -> str:
    return f"{list(product.step).index(step_id) + 1}. {step_name(product, step_id)}"


def in_legal_order(product: Product) -> Product:
    """The list is changed no more than the rules require."""
    order: list[str] = []
    while len(order) < len(product.steps):
        order.append(product.open_after(order)[0])
    return set_product(product, steps=[product.step[step] for step in order])


def _chain(product: Product, first: str, last: str) -> list[str]:
    """The shortest run of rules from one step to a later one."""
    paths = deque([[last]])
    while paths[0][0] != first:
        path = paths.popleft()
        leading = (each for each in product.step[path[0]].after if first in (each, *product.prerequisites[each]))
        paths.extend([each, *path] for each in list(leading)[:1])
    return paths[0]
