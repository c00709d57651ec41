"""Editing the order rules, and accepting those that builds suggest."""

from functools import partial

from app.authoring import edits
from app.authoring.rules import FEWEST_BUILDS, Suggestion, free_orders, suggest_rules
from app.ui import layout, theme
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Choices, Message
from app.ui.supervisor.editor.page import EditorPage
from assets.words import counted

RULES, SUGGESTED = layout.split(areas.CONTENT, 2)


def ask_rules(page: EditorPage, step_id: str) -> None:
    product = page.product
    others = {each: edits.numbered(product, each) for each in product.step if each != step_id}
    title, store = (
        f"What must come before {edits.numbered(product, step_id)}?",
        partial(page.change, edits.set_rules, step_id),
    )
    Choices(
        page.desk,
        title,
        others,
        store,
        current=product.step[step_id].after,
        note="Any other order is accepted as right.",
    )


class RulesPage(EditorPage):
    def load(self) -> None:
        super().load()
        self._orders = free_orders(self.station.database, self.product)
        self._suggestions = suggest_rules(self.product, self._orders)

    def fill(self) -> None:
        desk, product = self.desk, self.product
        self.headline = "Only these rules make an order wrong. Tap a step to choose what must come before it."
        Listing(
            self,
            RULES,
            [("Step", 3), ("Comes after", 2)],
            list(product.step),
            self._cells,
            partial(ask_rules, self),
            place=desk.place("rules"),
        )
        if self._suggestions:
            columns = [(f"In all {len(self._orders)} unprompted builds, first", 1.0), ("and then", 1.0)]
            Listing(
                self,
                SUGGESTED,
                columns,
                self._suggestions,
                lambda pair: [edits.numbered(product, each) for each in pair],
                self._offer,
                place=desk.place("suggested"),
            )
        elif len(self._orders) < FEWEST_BUILDS:
            self.card(SUGGESTED, f"After {FEWEST_BUILDS} free builds by experts, rules are suggested here.")
        else:
            self.card(SUGGESTED, f"{counted(len(self._orders), 'unprompted build')} suggest no further rule.")

    def _cells(self, step_id: str) -> list[Cell | str]:
        places = sorted(list(self.product.step).index(each) + 1 for each in self.product.step[step_id].after)
        return [edits.numbered(self.product, step_id), ", ".join(map(str, places)) or Cell("Any time", theme.MUTED)]

    def _offer(self, rule: Suggestion) -> None:
        first, then = (edits.numbered(self.product, each) for each in rule)
        text = (
            f"{then} would be a mistake unless {first} is done.\nPeople may keep to an order out of habit, "
            "so accept it only if it matters."
        )
        accept = partial(self.change, edits.set_rules, rule.then, [*self.product.step[rule.then].after, rule.first])
        Message(self.desk, "Make it a rule?", text, {"Accept": accept})
