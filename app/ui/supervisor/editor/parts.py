"""Editing the kinds of part, and the base."""

from functools import partial

from PySide6.QtCore import QRectF

from app.authoring import edits
from app.ui import layout, theme
from app.ui.button import TouchButton
from app.ui.canvas import Canvas, Picture
from app.ui.listing import Cell, Listing
from app.ui.supervisor.dialogs import Prompt
from app.ui.supervisor.editor.page import EditorPage
from app.ui.supervisor.editor.steps import FIELDS, LIST, STAGE
from assets.words import capital
from config.product import Side

PICTURE = QRectF(STAGE.left(), STAGE.top(), STAGE.width(), 290)


class PartsPage(EditorPage):
    _picture: Picture | None = None

    def fill(self) -> None:
        desk, product = self.desk, self.product
        chosen = desk.memory.get("part") if desk.memory.get("part") in product.parts else None
        part, pictures = product.parts[chosen] if chosen else product.base, desk.pictures(product, self.folder)
        self.headline = "Pieces of one part are interchangeable. To make two parts one, give their steps the same part."
        Listing(
            self,
            LIST,
            [("", 1)],
            [None, *product.parts],
            self._cells,
            partial(self.note, "part"),
            chosen=lambda each: each == chosen,
            place=desk.place("parts"),
        )

        def store(key: str) -> partial[None]:
            return partial(lambda value: self.change(edits.set_part, chosen, **{key: value}))

        fields = [
            self.text_field(
                "Name", part.name, store("name"), "As it is said in a sentence: put the red gasket in the groove."
            )
        ]
        if chosen:
            fields += [
                self.text_field(
                    "Key point", part.key_point, store("key_point"), "For each of its steps that has none of its own."
                ),
                self.text_field("Reason", part.reason, store("reason"), "Why it matters."),
            ]
        if not part.model:
            fields += [
                self.lengths_field("Size", part.size_mm, store("size_mm"), "Width, depth and height as it lies."),
                self.file_field("Photo", part.photo, store("photo"), video=False),
            ]
        self.list_fields(FIELDS, fields)
        TouchButton(
            self,
            layout.split(layout.band(STAGE, 301, 34), 3)[-1],
            "Add a part",
            partial(Prompt, desk, "What is it called?", self._add, capitals=""),
            icon="plus",
        )
        pictures.ask(
            self, lambda: [pictures.piece(chosen) if chosen else pictures.workpiece({}, Side.BACK)], self._show
        )

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if self._picture:
            canvas.box(PICTURE, theme.SURFACE)
            canvas.picture(self._picture.within(PICTURE.size() * 0.9, most=2), PICTURE.center())

    def _cells(self, name: str | None) -> list[Cell]:
        if name is None:
            return [Cell(capital(self.product.base.name), note="The base")]
        return [
            Cell(
                capital(self.product.parts[name].name),
                note=f"× {sum(step.quantity for step in self.product.steps if step.part == name)}",
            )
        ]

    def _add(self, name: str) -> None:
        added = edits.add_part(self.product, name)
        self.desk.memory["part"] = list(added.parts)[-1]
        self.change(lambda _: added)

    def _show(self, picture: Picture) -> None:
        self._picture = picture
        self.update()
