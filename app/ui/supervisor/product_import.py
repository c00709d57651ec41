"""Importing a product from the panel: in another process, with its progress on show, and a way to cancel."""

import shutil
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from app.authoring.importing import adopt, propose
from app.authoring.limits import UNITS, Units, UnitsUnclear
from app.authoring.names import unique
from app.authoring.proposal import Proposal
from app.authoring.shelf import Draft, drafted_ids
from app.ui.errands import Errands
from app.ui.supervisor.dialogs import Choice, Dialog, Message
from app.ui.supervisor.editor.page import MOST_NOTES, with_notes
from app.ui.supervisor.editor.steps import StepsPage
from app.workshop import Workshop
from assets.words import counted

if TYPE_CHECKING:
    from app.ui.supervisor.desk import Desk

PROGRESS = ".progress"
NAMES = {
    Units.MILLIMETRES: "Millimetres",
    Units.CENTIMETRES: "Centimetres",
    Units.METRES: "Metres",
    Units.INCHES: "Inches",
}


class ProductImport(Dialog):
    def __init__(self, desk: "Desk", path: Path, units: Units | None = None, base: str | None = None) -> None:
        super().__init__(desk, f"Importing {path.name}", "Starting…")
        self._desk, self._path, self._units, self._base = desk, path, units, base
        self._scratch, self._workshop = Path(tempfile.mkdtemp(prefix="tablecoach-")), Workshop()
        self.destroyed.connect(partial(_clear_up, self._workshop, self._scratch))
        self.working, self._errands = True, Errands(self)
        self._errands.run(
            partial(self._workshop.run, partial(_propose, path, self._scratch, units, base)),
            self._proposed,
            self._failed,
        )
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        self.offer({})

    def cancel(self) -> None:
        self._workshop.close()
        self._errands.close()
        self.discard()

    def _look(self) -> None:
        with suppress(OSError):
            self.note = (self._scratch / PROGRESS).read_text("utf-8") or self.note
            self.redraw(self.card)

    def _failed(self, problem: str) -> None:
        self.finish(partial(self._desk.tell, "It was not imported", problem))

    def _proposed(self, result: Proposal | UnitsUnclear) -> None:
        desk, self.working = self._desk, False
        self._timer.stop()
        self._workshop.close()
        if isinstance(result, UnitsUnclear):
            self.finish(partial(self._ask_units, result.size))
            return
        self.hide()
        product = result.product
        text = f"{counted(len(product.steps), 'step')}, with {counted(len(product.parts), 'kind')} of part."
        others = {}
        if result.bases:
            text += " The base is {}, {:.0f} × {:.0f} × {:.0f} mm.".format(product.base.name, *product.base.size_mm)
            choose = partial(
                Choice,
                desk,
                "Which part is the base?",
                {name: name for name in result.bases},
                partial(ProductImport, desk, self._path, self._units),
            )
            others = {
                "Another base": partial(self.finish, choose),
                "Other units": partial(self.finish, partial(self._ask_units, None)),
            }
        taken = {*desk.station.catalogue.folders, *drafted_ids(desk.station.database.folder)}
        actions = {"Open it": partial(self._open, result, unique(product.id, taken))}
        if product.id in taken:
            text += f"\nThere is a product {product.id} already."
            actions = {"As a new one": actions["Open it"], "As its revision": partial(self._open, result, product.id)}
        Message(desk, "Is this right?", with_notes(text, result.notes), others | actions).destroyed.connect(
            self.deleteLater
        )

    def _ask_units(self, size: float | None) -> None:
        options = {
            units: name + (f": it is {size * UNITS[units]:,.0f} mm long" if size else "")
            for units, name in NAMES.items()
        }
        Choice(
            self._desk,
            "Which units does the file use?",
            options,
            partial(ProductImport, self._desk, self._path, base=self._base),
        )

    def _open(self, proposal: Proposal, product_id: str) -> None:
        lost = adopt(proposal, self._scratch, Draft(self._desk.station.database.folder, product_id))
        self._desk.go_to(partial(StepsPage, product_id=product_id))
        if lost:
            _tell_losses(self._desk, lost)


def _tell_losses(desk: "Desk", lost: list[str]) -> None:
    more = {"Show the rest": partial(_tell_losses, desk, lost[MOST_NOTES:])} if lost[MOST_NOTES:] else None
    Message(desk, "Some edits are affected", with_notes("Undo takes the import back.", lost), more)


def _propose(path: Path, scratch: Path, units: Units | None, base: str | None) -> Proposal | UnitsUnclear:
    def tell(doing: str) -> None:
        (scratch / PROGRESS).write_text(f"{doing}…", "utf-8")

    try:
        return propose(path, scratch, units=units, base=base, tell=tell)
    except UnitsUnclear as question:
        return question


def _clear_up(workshop: Workshop, scratch: Path, *_: object) -> None:
    workshop.close()
    shutil.rmtree(scratch, ignore_errors=True)
