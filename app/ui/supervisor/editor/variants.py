"""Editing the variants: other parts in some slots."""

from functools import partial

from app.authoring import edits
from app.authoring.names import slug, unique
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Choice, Prompt
from app.ui.supervisor.editor.page import EditorPage
from assets.words import capital

LIST, SLOTS = areas.CONTENT.adjusted(0, 0, -654, -46), areas.CONTENT.adjusted(278, 0, 0, 0)


class VariantsPage(EditorPage):
    def fill(self) -> None:
        desk, variants = self.desk, self.product.variants
        self._chosen = desk.memory["variant"] if desk.memory.get("variant") in variants else next(iter(variants), "")
        self.headline = "A variant puts other parts in some slots. The table’s own is chosen under Settings."
        Listing(
            self,
            LIST,
            [("Variants", 1)],
            list(variants),
            lambda each: [capital(each.replace("_", " "))],
            partial(self.note, "variant"),
            chosen=lambda each: each == self._chosen,
        )
        add, delete = layout.split(layout.band(LIST, LIST.height() + 10, 34), 2, 6)
        TouchButton(
            self,
            add,
            "Add a variant",
            partial(Prompt, desk, "What is it called?", self._add, capitals=""),
            style=theme.SMALL_BOLD,
        )
        if self._chosen:
            TouchButton(
                self,
                delete,
                "Delete",
                partial(self.change, edits.set_variant, self._chosen, None),
                style=theme.SMALL_BOLD,
            )
            Listing(
                self,
                SLOTS,
                [("Step", 3), ("Its part in this variant", 2)],
                list(self.product.slots),
                self._cells,
                self._ask,
                place=desk.place("slots"),
            )

    def _cells(self, slot: str) -> list[Cell | str]:
        other = self.product.variants[self._chosen].get(slot)
        return [
            edits.numbered(self.product, slot),
            Cell(capital(self.product.parts[other].name), theme.ACCENT) if other else Cell("The same", theme.MUTED),
        ]

    def _ask(self, slot: str) -> None:
        product, parts = self.product, self.product.variants[self._chosen]
        names = {name: capital(part.name) for name, part in product.parts.items()}
        Choice(
            self.desk,
            "Which part?",
            names,
            lambda part: self.change(edits.set_variant, self._chosen, parts | {slot: part}),
            current=[(product.slots | parts)[slot]],
        )

    def _add(self, name: str) -> None:
        self.desk.memory["variant"] = name = unique(slug(name, "variant"), self.product.variants)
        self.change(edits.set_variant, name, {})
