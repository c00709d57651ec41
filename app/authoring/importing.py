"""Importing a product from any kind of file, as a draft."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from app.authoring.bundles import TAUGHT, unpack_bundle
from app.authoring.checking import unreadable_files
from app.authoring.limits import BUNDLE, CAD, LISTS, Units
from app.authoring.parts_list import propose_from_list
from app.authoring.proposal import Proposal
from app.authoring.shelf import Draft
from config.camera import CameraFolder
from config.errors import UserError, one_of
from config.files import replacing
from config.product import Product

WORDING = "name", "instruction", "key_point", "reason", "media", "by_hand"


def propose(
    path: Path, scratch: Path, *, units: Units | None = None, base: str | None = None, tell: Callable[[str], None]
) -> Proposal:
    """It writes only into `scratch`, so it can be refused or cancelled at any point."""
    path.stat()
    if path.is_dir() or path.suffix.lower() in CAD:
        from app.authoring.assembly import propose_from_cad

        return propose_from_cad(path.resolve() if not path.stem else path, scratch, units=units, base=base, tell=tell)
    if path.suffix.lower() in LISTS:
        return propose_from_list(path, scratch, tell)
    if path.suffix.lower() in (BUNDLE, ".zip"):
        tell(f"Unpacking {path.name}")
        proposal = unpack_bundle(path, scratch)
        for problem in unreadable_files(proposal.product, scratch):
            raise UserError(f"{path}: {problem.replace(f'{scratch}/', '')}")
        return proposal
    raise UserError(
        f"{path} is not a kind of file that holds a product. Use a folder, "
        f"or {one_of([*CAD, '.csv', '.xlsx', BUNDLE])}."
    )


def adopt(proposal: Proposal, scratch: Path, draft: Draft) -> None:
    """Make it the draft. A new CAD file of a product that is there keeps what its author has written."""
    product = proposal.product
    if proposal.bases and (before := draft.published()):
        product = _with_wording_of(before, product)
    draft.keep(product, scratch)
    if (scratch / TAUGHT).exists():
        with replacing(CameraFolder(draft.data).teach_in(draft.product())) as copy:
            shutil.copyfile(scratch / TAUGHT, copy)


def _with_wording_of(before: Product, product: Product) -> Product:
    data: dict[str, Any] = product.model_dump() | {"name": before.name, "text": before.text, "storage": before.storage}
    data["base"]["name"] = before.base.name
    for name in data["parts"].keys() & before.parts.keys():
        data["parts"][name] |= before.parts[name].model_dump(include=set(WORDING))
    steps = {step["id"]: step for step in data["steps"]}
    by_hand = {step.id: step.model_dump() for step in before.steps if not step.part and step.id not in steps}
    for step in (steps := steps | by_hand).values():
        if earlier := before.step.get(step["id"]):
            step |= earlier.model_dump(include=set(WORDING))
            step["after"] = [each for each in dict.fromkeys([*step["after"], *earlier.after]) if each in steps]
    place = {step: number for number, step in enumerate(before.step)}
    data["steps"] = sorted(steps.values(), key=lambda step: place.get(step["id"], len(place)))
    data["variants"] = {
        name: parts
        for name, parts in before.variants.items()
        if parts.keys() <= product.slots.keys() and set(parts.values()) <= product.parts.keys()
    }
    try:
        return Product.model_validate(data)
    except ValueError:
        raise UserError(
            f"The order rules of {before.id} contradict the new geometry. Import it under another id."
        ) from None
