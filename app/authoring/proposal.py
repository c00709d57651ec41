"""What every kind of import gives."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from app.authoring.limits import require_small
from app.authoring.names import slug
from assets.media import PICTURES, VIDEOS, frames, open_picture
from config.errors import UserError, one_of
from config.files import replacing, scratch_in
from config.product import Product

UNNAMED_PLACE = "place shown"


class Proposal(NamedTuple):
    """`notes` are what the author should look at. `bases` are the parts that could be the base, the likeliest first.
    The colours of the `uncoloured` parts are made up. An `authored` product comes from another table."""

    product: Product
    notes: Sequence[str] = ()
    bases: Sequence[str] = ()
    uncoloured: Sequence[str] = ()
    authored: bool = False


def keep_file(path: Path, folder: Path) -> str:
    """Copy it under a name that goes with its contents, so that no revision's file is ever overwritten."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()[:10]
    name = f"{slug(path.stem).removesuffix(f'-{digest}')}-{digest}{path.suffix.lower()}"
    if not (folder / name).exists():
        with replacing(folder / name) as draft:
            shutil.copyfile(path, draft)
    return name


def keep_media(path: Path, folder: Path, *, video: bool = True) -> str:
    """A video as it is. A photo at the size that the table needs, and without the camera's notes, such as its place."""
    if path.suffix.lower() not in (endings := PICTURES + VIDEOS * video):
        raise UserError(f"{path.name} is not a kind of file that the table shows. Use {one_of(endings)}.")
    require_small(path)
    if path.suffix.lower() in VIDEOS:
        next(frames(path, (16, 16)))
        return keep_file(path, folder)
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_in(folder) as scratch:
        open_picture(path).save(smaller := Path(scratch, f"{path.stem}.jpg"), quality=88)
        return keep_file(smaller, folder)


def place_names(product: Product) -> Product:
    """Name each slot by where it lies, as the trainee sees it. The same part in much the same place gets numbers."""
    (width, depth, _), words = product.base.size_mm, {}
    for step in product.steps:
        x, y, _ = step.at_mm
        row, column = (
            "top" if y > depth / 8 else "bottom" if y < -depth / 8 else "",
            "left" if x < -width / 8 else "right" if x > width / 8 else "",
        )
        words[step.id] = f"{row or 'middle'} {column or 'middle' * bool(row)}".strip() + " position"
    totals, seen, steps = (
        Counter((step.part, step.side, words[step.id]) for step in product.steps),
        Counter[object](),
        [],
    )
    for step in product.steps:
        seen[key := (step.part, step.side, words[step.id])] += 1
        steps.append(step.model_dump() | {"name": words[step.id] + f" {seen[key]}" * (totals[key] > 1)})
    return Product.model_validate(product.model_dump() | {"steps": steps})
