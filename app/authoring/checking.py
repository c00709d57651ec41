"""Finding everything that is wrong with a product, each thing with its place."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import ValidationError

from app.authoring.edits import numbered
from app.training.teach_in import out_of_sight
from assets.catalogue import DEFINITION, missing_files
from assets.media import frames
from assets.words import counted
from config.errors import UserError
from config.files import explain_all, read_text, read_toml
from config.product import Product


class Problem(NamedTuple):
    """With an error the product cannot be built. With a warning it can."""

    level: Literal["error", "warning"]
    text: str


def check_folder(folder: Path) -> list[Problem]:
    path = folder / DEFINITION
    try:
        product = Product.model_validate(tomllib.loads(read_text(path)))
    except (tomllib.TOMLDecodeError, UserError) as error:
        return [Problem("error", str(error))]
    except ValidationError as error:
        return [Problem("error", text) for text in explain_all(error)]
    problems = check(product, folder)
    if product.id != folder.resolve().name:
        problems.insert(0, Problem("error", f"id: '{product.id}' is not the folder's name. Make the two the same."))
    if (frozen := folder / "revisions" / f"{product.revision}.toml").exists() and read_toml(frozen, Product) != product:
        problems.append(
            Problem(
                "warning", f"revision: it has been edited since {product.revision} was published. Raise the number."
            )
        )
    return problems


def check(product: Product, folder: Path) -> list[Problem]:
    errors = [*missing_files(product, folder), *unreadable_files(product, folder)]
    return [*(Problem("error", text) for text in errors), *(Problem("warning", text) for text in doubts(product))]


def unreadable_files(product: Product, folder: Path) -> Iterator[str]:
    from assets.meshes import load_mesh

    for place, part in {
        "base": product.base,
        **{f"parts > {name}": part for name, part in product.parts.items()},
    }.items():
        try:
            load_mesh(part, folder, centred=False)
        except UserError as error:
            yield f"{place}: {error}"
    for number, step in enumerate(product.steps, 1):
        try:
            if step.media and (folder / step.media).is_file():
                next(frames(folder / step.media, (16, 16)))
        except UserError as error:
            yield f"steps no. {number} > media: {error}"


def doubts(product: Product) -> Iterator[str]:
    """Quick, and from the definition alone."""
    from app.ui.storage import bench_scale, storage_areas

    reason = "it is larger than the work area" if bench_scale(product) < 1 else out_of_sight(product)
    if reason and not product.schematic:
        yield f"base: the camera cannot check this product, as {reason}. Its steps are confirmed by hand."
    if beside := set(product.slots.values()) - {each.part for each in storage_areas(product)}:
        kinds = counted(len(beside), "kind finds", "kinds find")
        yield f"parts: {kinds} no room on the glass. Use labelled bins beside the table."
    used = {*product.slots.values(), *(part for parts in product.variants.values() for part in parts.values())}
    yield from (f"parts: no step uses “{part.name}”." for name, part in product.parts.items() if name not in used)
    places: dict[object, str] = {}
    for step in product.steps:
        if step.part and (other := places.setdefault((step.side, step.at_mm, step.part), step.id)) != step.id:
            one, its = (numbered(product, each) for each in (step.id, other))
            yield f"steps: “{one}” is in the very place of “{its}”. Move or delete one."
    things = product, product.base, *product.parts.values(), *product.steps
    texts = {
        getattr(thing, key, None) for thing in things for key in ("name", "instruction", "key_point", "reason")
    } - {None}
    for language, translated in product.text.items():
        if missing := texts - translated.keys():
            count = counted(len(missing), "text is", "texts are")
            yield f"text > {language}: {count} not translated, such as '{min(map(str, missing))}'."
