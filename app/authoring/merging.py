"""Carrying an author's edits over to a new import. The edits are whatever differs from the last import."""

from typing import Any

from pydantic import BaseModel

from app.authoring.edits import FIELDS, in_legal_order, set_product
from app.authoring.matching import in_the_same_place
from app.authoring.names import all_of
from app.training.sentences import step_name
from config.product import Part, Product

WORDING = {"instruction", "key_point", "reason", "media", "quantity", "photo", "underside"}
UNKNOWN_NAME = "?"


def unworded(product: Product) -> Product:
    """Stands in for the last import of a product that had none. All words and rules count as the author's."""

    def bare(thing: BaseModel) -> dict[str, Any]:
        return thing.model_dump(exclude={*WORDING, "after"}) | {"name": UNKNOWN_NAME}

    parts = {name: bare(product.parts[name]) for name in product.slots.values()}
    steps = [bare(step) for step in product.steps if step.part or not parts]
    return set_product(product, base=bare(product.base), parts=parts, steps=steps, variants={})


class Merge:
    """The three must agree on their steps' ids. Where the author and the file have both changed a thing, the file
    wins. `notes` name all that the author loses."""

    def __init__(self, last: Product, edited: Product, new: Product) -> None:
        self._last, self._edited, self._new = last, edited, new
        self.notes: list[str] = []
        order = self._order()
        rules = self._rules(order)
        steps: list[dict[str, Any]] = [self._step(each) | {"after": rules[each]} for each in order]
        variants = self._variants({step["id"] for step in steps if step["part"]})
        used = {*(step["part"] for step in steps), *(part for each in variants.values() for part in each.values())}
        self.product = in_legal_order(
            set_product(
                edited,
                schematic=new.schematic,
                base=self._fields("The base", last.base, edited.base, new.base),
                parts=self._parts(used),
                steps=steps,
                variants=variants,
            )
        )

    def _order(self) -> list[str]:
        """The file's, unless the author has changed it. The other's own steps follow those that they follow there."""
        last, edited, new = self._last.step, self._edited.step, self._new.step
        if gone := [each for each in edited if each in last and each not in new]:
            self.notes.append(f"No longer in the file, and dropped with any edits: {all_of(map(self._name, gone))}.")
        if deleted := [each for each in new if each in last and each not in edited]:
            self.notes.append(f"Deleted in the editor, and left out again: {all_of(map(self._name, deleted))}.")
        reordered = [each for each in edited if each in last] != [each for each in last if each in edited]
        leading, other = (edited, new) if reordered else (new, edited)
        order, place = list(leading), 0
        for each in other:
            if each not in leading:
                order.insert(place, each)
            place = order.index(each) + 1
        return [each for each in order if each not in gone and each not in deleted]

    def _rules(self, order: list[str]) -> dict[str, list[str]]:
        kept = set(order)
        last, edited, new = (of.rules_among(kept) for of in (self._last, self._edited, self._new))
        rules: dict[str, list[str]] = {}
        for step in order:
            removed = set(last.get(step, ())) - set(edited.get(step, ()))
            rules[step] = [each for each in new.get(step, ()) if each not in removed]
        for step, after in edited.items():
            for earlier in (each for each in after if each not in (*last.get(step, ()), *rules[step])):
                if _comes_after(rules, earlier, step):
                    self.notes.append(
                        f"Your rule that “{self._name(step)}” comes after “{self._name(earlier)}” is dropped: "
                        "the file now has it the other way round."
                    )
                else:
                    rules[step].append(earlier)
        return rules

    def _step(self, step_id: str) -> dict[str, Any]:
        last, edited, new = (of.step.get(step_id) for of in (self._last, self._edited, self._new))
        if not (last and edited and new):
            return (edited or self._new.step[step_id]).model_dump()
        if not self._new.schematic and in_the_same_place(last, new) and edited.name != last.name:
            # An automatic place name also changes when a neighbour comes or goes.
            new = new.model_copy(update={"name": last.name})
        if new.part != last.part and any(getattr(edited, key) for key in ("instruction", "key_point", "reason")):
            self.notes.append(f"“{self._name(step_id)}” now takes another part. Check its wording.")
        return self._fields(f"“{self._name(step_id)}”", last, edited, new)

    def _parts(self, used: set[str]) -> dict[str, dict[str, Any]]:
        last, edited, new = self._last.parts, self._edited.parts, self._new.parts
        parts = {}
        for name, part in (new | edited).items():
            if name in new and name in edited:
                parts[name] = self._fields(f"“{part.name}”", last.get(name, Part(name=new[name].name)), part, new[name])
            elif name in used or name not in last:
                parts[name] = part.model_dump()
        return parts

    def _variants(self, slots: set[str]) -> dict[str, dict[str, str]]:
        variants = {}
        for name, parts in self._edited.variants.items():
            variants[name] = {slot: part for slot, part in parts.items() if slot in slots}
            if lost := [self._name(slot) for slot in parts if slot not in slots]:
                self.notes.append(f"The variant {name} loses its own part for {all_of(lost)}.")
        return variants

    def _fields(self, owner: str, last: BaseModel, edited: BaseModel, new: BaseModel) -> dict[str, Any]:
        was, merged = last.model_dump(), new.model_dump()
        for key, value in edited.model_dump(exclude={"after", "since"}).items():
            if was[key] in (merged[key], UNKNOWN_NAME):
                merged[key] = value
            elif value not in (was[key], merged[key]):
                yours = f" “{value}”" if isinstance(value, str) else ""
                self.notes.append(f"{owner}: the file has changed the {FIELDS[key]}, so yours{yours} is dropped.")
        return merged

    def _name(self, step_id: str) -> str:
        return step_name(self._edited if step_id in self._edited.step else self._new, step_id)


def _comes_after(rules: dict[str, list[str]], step: str, other: str) -> bool:
    seen, waiting = set[str](), {step}
    while waiting:
        seen |= waiting
        waiting = {earlier for each in waiting for earlier in rules[each]} - seen
    return other in seen
