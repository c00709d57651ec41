"""Editing the steps, each beside its animation."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF

from app.authoring import edits
from app.training import sentences
from app.training.guidance import Move
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import MIDDLE, Canvas
from app.ui.listing import Listing
from app.ui.media import MediaView
from app.ui.stage import Stage
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Prompt
from app.ui.supervisor.editor.page import EditorPage, Field
from app.ui.supervisor.editor.rules import ask_rules
from assets.words import capital
from config.product import Side, Step

LIST, FIELDS = areas.CONTENT.adjusted(0, 0, -654, 0), areas.CONTENT.adjusted(278, 0, -436, 0)
STAGE = QRectF(
    areas.CONTENT.right() - layout.STAGE.width(), areas.CONTENT.top(), layout.STAGE.width(), layout.STAGE.height()
)
WAYS = {
    (0, 0, 1): "Above",
    (-1, 0, 0): "The left",
    (1, 0, 0): "The right",
    (0, -1, 0): "The near side",
    (0, 1, 0): "The far side",
}
SIDES = {Side.BACK: "Back, which is up at first", Side.FRONT: "Front"}


class StepsPage(EditorPage):
    def fill(self) -> None:
        desk, product = self.desk, self.product
        self.step = step = product.step.get(desk.memory.get("step", ""), product.steps[0])
        self.headline = (
            "Tap a step to see it as the trainee will, and a field to change it. "
            "The list is the order suggested at first."
        )
        Listing(
            self,
            LIST,
            [("", 1)],
            list(product.step),
            lambda each: [edits.numbered(product, each)],
            partial(self.note, "step"),
            chosen=lambda each: each == step.id,
            place=desk.place("steps"),
        )
        self.list_fields(FIELDS, self._fields(step))
        earlier = {each.id for each in product.steps[: product.steps.index(step)]} | product.prerequisites[step.id]
        contents = {
            slot: part
            for slot, part in product.slots.items()
            if slot in earlier and step.id not in product.prerequisites[slot]
        }
        move = Move(contents, step.side, step.id, step.part)
        self.sentence = sentences.instruction(product, move, running=True)
        if not (step.media and product.schematic):
            self.stage = Stage(self, desk.pictures(product, self.folder), STAGE)
            self.stage.play(move, from_left=True, fault=False)
        if step.media:
            MediaView(
                self, STAGE if product.schematic else layout.INSET.translated(STAGE.topLeft() - layout.STAGE.topLeft())
            ).play(self.folder / step.media)
        add = partial(
            Prompt,
            desk,
            "What is to be done?",
            self._add,
            note="A step that places nothing, such as: tighten the screws.",
            capitals="",
        )
        actions: dict[str, Callable[[], object]] = {
            "Earlier": partial(self.change, edits.move_step, step.id, -1),
            "Later": partial(self.change, edits.move_step, step.id, 1),
            "Add a step": add,
            "Delete": partial(self.change, edits.delete_step, step.id),
        }
        for (label, action), cell in zip(
            actions.items(), layout.split(layout.band(STAGE, 301, 34), len(actions), 6), strict=True
        ):
            TouchButton(self, cell, label, action, style=theme.SMALL_BOLD)

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if not self.emptiness:
            canvas.text(layout.band(STAGE, 216, 40), self.sentence, theme.KEY, align=MIDDLE)
            canvas.text(
                layout.band(STAGE, 258, 34),
                sentences.key_point(self.product, self.step.id),
                theme.BODY,
                theme.CAUTION,
                MIDDLE,
            )

    def _fields(self, step: Step) -> list[Field]:
        def store(key: str) -> partial[None]:
            return partial(self._set, key)

        product, note = (
            self.product,
            "As in: put the screw in the left hole." if step.part else "As in: tighten the screws.",
        )
        parts = {None: "Nothing: confirmed by hand"} | {
            name: capital(part.name) for name, part in product.parts.items()
        }
        rules = ", ".join(str(list(product.step).index(each) + 1) for each in step.after)
        fields = [
            self.text_field("Place" if step.part else "Task", step.name, store("name"), note),
            self.text_field(
                "Instruction", step.instruction, store("instruction"), "Instead of the sentence that the table makes."
            ),
            self.text_field("Key point", step.key_point, store("key_point"), "What matters in this step."),
            self.text_field("Reason", step.reason, store("reason"), "Why it matters."),
            Field("Comes after", rules, partial(ask_rules, self, step.id)),
            self.file_field("Photo or video", step.media, store("media"), video=True),
            self.choice_field("Part", parts, step.part, store("part")),
        ]
        if step.part:
            count = partial(
                Prompt, self.desk, "How many pieces?", lambda digits: self._set("quantity", digits or 1), digits=True
            )
            fields += [
                Field("Quantity", str(step.quantity), count),
                self.choice_field("Comes in from", WAYS, step.way, store("way")),
            ]
            fields.append(
                self.choice_field(
                    "Checked by",
                    {False: "The camera", True: "The trainee, who taps Next"},
                    step.by_hand,
                    store("by_hand"),
                )
            )
        where = "From the base’s centre, with its side up: right, away and up."
        return [
            *fields,
            self.choice_field("Side", SIDES, step.side, store("side")),
            self.lengths_field("Position", step.at_mm, store("at_mm"), where),
        ]

    def _set(self, key: str, value: object) -> None:
        self.change(edits.set_step, self.step.id, **{key: value})

    def _add(self, name: str) -> None:
        added = edits.add_step(self.product, name, self.step.id)
        (self.desk.memory["step"],) = added.step.keys() - self.product.step.keys()
        self.change(lambda _: added)
