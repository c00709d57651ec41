"""The products, and the ways to a new one."""

from functools import partial

from app.authoring.limits import BUNDLE, CAD, LISTS
from app.authoring.names import slug, unique
from app.authoring.shelf import Draft, drafted_ids
from app.ui import theme
from app.ui.listing import Cell, Listing
from app.ui.supervisor import areas
from app.ui.supervisor.dialogs import Prompt
from app.ui.supervisor.editor.steps import StepsPage
from app.ui.supervisor.files import FileChooser
from app.ui.supervisor.page import DeskPage, Tool
from app.ui.supervisor.product_import import ProductImport
from assets.words import capital
from config.errors import UserError
from config.product import Product

COLUMNS = ("Product", 4), ("Revision", 1.5), ("Steps", 1.5), ("Kinds of part", 2), ("", 3), ("", 3)


class ProductsPage(DeskPage[dict[str, Product]]):
    title = "Products"

    def load(self) -> dict[str, Product]:
        """The drafts."""
        data = self.station.database.folder
        return {each: Draft(data, each).product() for each in drafted_ids(data)}

    def present(self, drafts: dict[str, Product]) -> None:
        desk, self._drafts = self.desk, drafts
        self.headline = (
            "Tap one to edit it. A new one comes from CAD (STEP, GLB, STL, OBJ), from a parts list, "
            "or from one build under the camera."
        )
        if broken := self.station.catalogue.folders.keys() - desk.products.keys():
            self.headline = f"{', '.join(sorted(broken))} cannot be read. To see why, run: tablecoach product check"
        Listing(
            self,
            areas.CONTENT,
            COLUMNS,
            list((desk.products | drafts).values()),
            self._cells,
            lambda each: desk.go_to(partial(StepsPage, product_id=each.id)),
        )
        take = partial(ProductImport, desk)
        self.offer(
            [],
            [
                Tool("Show it once", self._ask_name, "camera"),
                Tool(
                    "Import a folder of parts",
                    partial(
                        FileChooser, desk, "Which folder has the STL or OBJ files?", take, folder_action="This folder"
                    ),
                    "folder",
                ),
                Tool(
                    "Import a file",
                    partial(FileChooser, desk, "Which file?", take, endings=(*CAD, *LISTS, BUNDLE)),
                    "file",
                    primary=True,
                ),
            ],
        )

    def _cells(self, product: Product) -> list[Cell | str]:
        published = self.desk.products.get(product.id)
        in_use = Cell("On this table", theme.ACCENT, "check") if product.id == self.station.product.id else ""
        drafted = Cell("Unpublished draft", theme.CAUTION) if product.id in self._drafts else ""
        return [
            capital(product.name),
            str(published.revision) if published else "",
            str(len(product.steps)),
            str(len(product.parts)),
            in_use,
            drafted,
        ]

    def _ask_name(self) -> None:
        if not (self.station.vision.camera and self.station.vision.folder.calibration):
            raise UserError("This needs a calibrated camera. Set one up under Devices.")
        Prompt(
            self.desk,
            "What is the product called?",
            self._show,
            note="You then build it once under the camera, and the table drafts the steps.",
            capitals="",
        )

    def _show(self, name: str) -> None:
        if not name:
            raise UserError("Enter its name.")
        product_id = unique(slug(name, "product"), {*self.station.catalogue.folders, *self._drafts})
        self.desk.door.show_once(name, Draft(self.station.database.folder, product_id))
