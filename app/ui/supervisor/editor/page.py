"""What the editor's sections share: the draft, undo, preview and publishing."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QRectF

from app.authoring import edits
from app.authoring.bundles import export_bundle
from app.authoring.checking import doubts
from app.authoring.limits import BUNDLE
from app.authoring.proposal import keep_media
from app.authoring.shelf import Draft
from app.records.changes import log_change
from app.ui import theme
from app.ui.listing import Cell, Listing
from app.ui.pages.preferences import LANGUAGES
from app.ui.supervisor.dialogs import Choice, Message, Prompt
from app.ui.supervisor.files import FileChooser
from app.ui.supervisor.page import DeskPage, Tool
from assets.media import PICTURES, VIDEOS
from assets.words import capital, counted
from config.errors import UserError
from config.geometry import Vector
from config.product import Product

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

MOST_NOTES = 6


def with_notes(text: str, notes: Sequence[str]) -> str:
    """As many as fit a dialog, and the number of the rest."""
    rest = [f"And {counted(len(notes) - MOST_NOTES, 'more note')}."] if len(notes) > MOST_NOTES else []
    return "\n".join([text, *notes[:MOST_NOTES], *rest])


class Field(NamedTuple):
    label: str
    value: str
    edit: Callable[[], object]


class EditorPage(DeskPage[None]):
    """Every edit is stored at once. Trainees see none of them until the draft is published."""

    product: Product

    def __init__(self, desk: "Desk", product_id: str) -> None:
        super().__init__(desk)
        self.draft, self.language = Draft(self.station.database.folder, product_id), desk.memory.get("language", "en")

    def load(self) -> None:
        self.product, self.folder = self.draft.product(), self.draft.files_folder()
        self._published, self._can_undo = self.desk.products.get(self.draft.id), self.draft.can_undo

    def present(self, _: None) -> None:
        from app.ui.supervisor.editor.sections import SECTIONS

        desk, drafted = self.desk, self.draft.exists
        self.title = f"{capital(self.product.name)}: " + ("draft" if drafted else f"revision {self.product.revision}")
        sections = [
            Tool(name, partial(desk.turn_to, partial(page, product_id=self.draft.id)), primary=page is type(self))
            for name, page in SECTIONS.items()
        ]
        actions = [
            Tool("Undo", self.undo, enabled=self._can_undo),
            Tool("Preview", self._preview),
            Tool("More", self._more),
        ]
        self.offer(
            [Tool("Back", desk.back), *sections],
            [*actions, Tool("Publish", self._ask_to_publish, primary=True, enabled=drafted)],
        )
        self.fill()

    def fill(self) -> None:
        raise NotImplementedError

    def change(self, edit: Callable[..., Product], *arguments: Any, **values: Any) -> None:
        if (edited := edit(self.product, *arguments, **values)) != self.product:
            self.draft.keep(edited)
        self.desk.refresh()

    def note(self, name: str, value: object) -> None:
        self.desk.memory[name] = value
        self.desk.refresh()

    def list_fields(self, area: QRectF, fields: list[Field]) -> None:
        def cells(field: Field) -> list[Cell]:
            return [Cell(field.label, theme.ACCENT if field.value else theme.MUTED, note=field.value or "None")]

        Listing(
            self,
            area,
            [("", 1)],
            fields,
            cells,
            lambda field: field.edit(),
            place=self.desk.place(f"{type(self)} fields"),
        )

    def text_field(self, label: str, english: str | None, store: Callable[[str | None], None], note: str = "") -> Field:
        """In another language, its translation is what is edited."""
        if self.language == "en":
            return Field(
                label,
                english or "",
                partial(
                    Prompt,
                    self.desk,
                    label,
                    lambda text: store(text or None),
                    note=note,
                    text=english or "",
                    capitals="",
                ),
            )
        if not english:
            return Field(
                label,
                "",
                partial(self.desk.tell, label, "Write it in English first. The language is chosen under More."),
            )
        text = self.product.text.get(self.language, {}).get(english, "")
        translate = partial(self.change, edits.translate, self.language, english)
        return Field(
            f"{label} ({self.language})",
            text,
            partial(
                Prompt,
                self.desk,
                f"{label} in {LANGUAGES[self.language]}",
                translate,
                note=english,
                text=text,
                capitals="",
            ),
        )

    def choice_field(
        self, label: str, options: Mapping[Any, str], value: object, store: Callable[[Any], None]
    ) -> Field:
        return Field(
            label, options.get(value, "At a slant"), partial(Choice, self.desk, label, options, store, current=[value])
        )

    def lengths_field(self, label: str, value: Vector, store: Callable[[Vector], None], note: str) -> Field:
        def read(text: str) -> None:
            try:
                x, y, z = (float(each.rstrip(",").replace(",", ".")) for each in text.split())
            except ValueError:
                raise UserError("Write three numbers, with a space between.") from None
            store((x, y, z))

        text = " ".join(f"{each:g}" for each in value)
        return Field(label, f"{text} mm", partial(Prompt, self.desk, label, read, note=note, text=text, capitals=""))

    def file_field(self, label: str, name: str | None, store: Callable[[str | None], None], *, video: bool) -> Field:
        def take(path: Path) -> None:
            self.desk.attempt("Copying…", partial(keep_media, path, self.draft.folder, video=video), store)

        choose = partial(FileChooser, self.desk, label, take, endings=PICTURES + VIDEOS * video)
        replace = partial(
            Message, self.desk, label, name or "", {"Remove": partial(store, None), "Choose another": choose}
        )
        return Field(label, name or "", replace if name else choose)

    def undo(self) -> None:
        self.draft.undo()
        self.desk.refresh()

    def _preview(self) -> None:
        self.desk.door.preview(self.product, self.folder)

    def _more(self) -> None:
        desk, product = self.desk, self.product
        actions: dict[str, Callable[[], object]] = {
            "Rename it": self.text_field(
                "Its name", product.name, lambda name: self.change(edits.set_product, name=name)
            ).edit,
            "Language of the texts": partial(
                Choice, desk, "Write the texts in", LANGUAGES, partial(self.note, "language"), current=[self.language]
            ),
        }
        if self._published:
            write = partial(export_bundle, self.draft.data, product.id)
            actions["Use it on this table"] = self._use
            actions["Export it for another table"] = partial(desk.save, f"{product.id}{BUNDLE}", write)
        if self.draft.exists:
            text = (
                "Every edit since it was last published is lost."
                if self._published
                else "It has never been published, so all of it is lost."
            )
            actions["Discard the draft"] = partial(
                Message, desk, "Discard the draft?", text, {"Discard for good": self._discard}
            )
        Choice(desk, capital(product.name), {name: name for name in actions}, lambda name: actions[name]())

    def _use(self) -> None:
        self.desk.change_settings({"product": self.product.id, "variant": None})
        self.desk.tell(
            "It is on the table",
            "Lock the panel to build it. If there is a camera, teach it the product under Devices.",
        )

    def _discard(self) -> None:
        self.draft.discard()
        self.desk.back()

    def _ask_to_publish(self) -> None:
        effect = "It can then be put on this table, or assigned to people."
        if self._published:
            changed = len(self.draft.changed_steps())
            effect = (
                f"{counted(changed, 'step has', 'steps have')} changed. Qualified people relearn only those, "
                "and pass one test."
            )
            if not changed and self._published.step.keys() == self.product.step.keys():
                effect = "No step is done differently, so everyone stays qualified."
        Message(
            self.desk,
            "Publish a new revision?",
            with_notes(effect, list(doubts(self.product))),
            {"Publish it": self._publish},
        )

    def _publish(self) -> None:
        desk, product = self.desk, self.draft.publish()
        log_change(self.station.database, f"Published: {product.id}, revision {product.revision}")
        desk.reload_products()
        if product.id != self.station.product.id:
            Message(
                desk,
                f"Revision {product.revision} is published",
                "Should this table teach it from now on?",
                {"Use it on this table": self._use},
            )
