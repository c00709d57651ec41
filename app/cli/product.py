"""`tablecoach product`: putting your own products on the table."""

import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.authoring.limits import Units
from app.cli.common import DataOption, JsonOption, answer, status_line
from config.errors import UserError

if TYPE_CHECKING:
    from config.product import Product

cli = typer.Typer(help="Import, check, list and export products.", no_args_is_help=True)


@cli.command("import")
def import_(
    file: Annotated[
        Path,
        typer.Argument(help="GLB, glTF, STEP, a folder of STL or OBJ parts, a parts list, or an exported product."),
    ],
    product_id: Annotated[
        str | None,
        typer.Option(
            "--id", metavar="ID", help="By default, from the file's name. One that is there gets a new revision."
        ),
    ] = None,
    units: Annotated[Units | None, typer.Option(help="The file's units, if they cannot be told.")] = None,
    base: Annotated[str | None, typer.Option(metavar="NAME", help="The part that the others go into.")] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a product from a file, and publish it. If it is refused, nothing changes."""
    from app.authoring.checking import doubts
    from app.authoring.importing import adopt, propose
    from app.authoring.shelf import Draft
    from app.records.database import usual_folder

    data = data or usual_folder()
    draft = Draft(data, product_id) if product_id is not None else None
    with tempfile.TemporaryDirectory() as scratch, status_line() as tell:
        proposal = propose(file, Path(scratch), units=units, base=base, tell=tell)
        draft = draft or Draft(data, proposal.product.id)
        if draft.exists:
            raise UserError(
                f"{draft.id} has an unpublished draft. Publish or discard it under Products, or choose another --id."
            )
        if product_id is None and draft.published():
            raise UserError(
                f"There is a product {draft.id} already. Add --id {draft.id} to revise it, or choose another --id."
            )
        lost = adopt(proposal, Path(scratch), draft)
        product = draft.publish()
    notes = [*proposal.notes, *lost, *doubts(product)]
    if as_json:
        answer(_as_plain_data(product) | {"notes": notes})
        return
    print(f"{product.id}, revision {product.revision}: {_gist(product)}.")
    hint = (
        "Try it under Products in the panel."
        if data
        else f"Try it: tablecoach simulate --product {product.id} --builds 3"
    )
    print(*notes, hint, sep="\n", file=sys.stderr)


@cli.command("list")
def list_(data: DataOption = None, as_json: JsonOption = False) -> None:
    """List the products that can be built."""
    from app.records.database import usual_folder
    from assets.catalogue import Catalogue

    catalogue = Catalogue(data or usual_folder())
    products = catalogue.load_all()
    for broken in catalogue.folders.keys() - products.keys():
        print(f"{broken} cannot be read. See: tablecoach product check {broken}", file=sys.stderr)
    if as_json:
        answer({"products": list(map(_as_plain_data, products.values()))})
        return
    width = max(map(len, products), default=0)
    for product in products.values():
        print(f"{product.id:{width}}  revision {product.revision:<3} {_gist(product)}")


@cli.command()
def check(
    product: Annotated[
        str | None, typer.Argument(help="An id, or a product's folder. By default, every product.")
    ] = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Name every problem with its place. Errors make the exit status 1; warnings do not."""
    from app.authoring.checking import check_folder
    from app.records.database import usual_folder
    from assets.catalogue import DEFINITION, Catalogue
    from assets.words import counted

    catalogue = Catalogue(data or usual_folder())
    folders = catalogue.folders
    if product in folders:
        folders = {product: folders[product]}
    elif product:
        folder = Path(product).parent if Path(product).name == DEFINITION else Path(product)
        if not (folder / DEFINITION).is_file():
            raise catalogue.unknown(product)
        folders = {product: folder}
    found = [(name, problem) for name, folder in folders.items() for problem in check_folder(folder)]
    errors = sum(problem.level == "error" for _, problem in found)
    if as_json:
        answer({"problems": [{"product": name, **problem._asdict()} for name, problem in found]})
    else:
        print(
            *(f"{name}: {level}: {text}" for name, (level, text) in found),
            f"{len(folders)} checked, {counted(errors, 'error')}.",
            sep="\n",
        )
    raise typer.Exit(bool(errors))


@cli.command()
def export(
    product: Annotated[str, typer.Argument(help="Its id.")],
    file: Annotated[Path, typer.Argument(dir_okay=False, help="The .tablecoach file to write.")],
    data: DataOption = None,
) -> None:
    """Write a product as one file, with its models, pictures and teach-in, for another table."""
    from app.authoring.bundles import export_bundle
    from app.records.database import usual_folder

    export_bundle(data or usual_folder(), product, file)
    print(f"Wrote {file}.", file=sys.stderr)


def _as_plain_data(product: "Product") -> dict[str, object]:
    return {
        "id": product.id,
        "name": product.name,
        "revision": product.revision,
        "base": product.base.name,
        "slots": list(product.slots),
        "parts": product.slots,
        "after": {step.id: step.after for step in product.steps},
        "variants": [product.variant, *product.variants],
    }


def _gist(product: "Product") -> str:
    from assets.words import counted

    size = " x ".join(f"{side:.0f}" for side in product.base.size_mm)
    base = "" if product.schematic else f"; the base is {product.base.name}, {size} mm"
    return f"{counted(len(product.steps), 'step')}, {counted(len(product.parts), 'kind')} of part{base}"
