"""Importing a product from any kind of file, as a draft."""

from collections.abc import Callable
from pathlib import Path

from app.authoring.bundles import TAUGHT, unpack_bundle
from app.authoring.checking import unreadable_files
from app.authoring.limits import BUNDLE, CAD, LISTS, Units
from app.authoring.parts_list import propose_from_list
from app.authoring.proposal import Proposal
from app.authoring.shelf import IMPORTED, Draft
from config.errors import UserError, one_of
from config.files import read_toml
from config.product import Product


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


def adopt(proposal: Proposal, scratch: Path, draft: Draft) -> list[str]:
    """Make it the draft, with the edits of the draft or product that is there. It tells which of them are lost."""
    from app.authoring.matching import with_colours_of, with_ids_of
    from app.authoring.merging import Merge, unworded

    new = proposal.product
    if proposal.authored:
        notes = ["It takes the place of your unpublished draft. Undo brings that back."] if draft.exists else []
        imported = read_toml(scratch / IMPORTED, Product) if (scratch / IMPORTED).exists() else unworded(new)
        draft.keep_import(new, scratch, imported, scratch / TAUGHT if (scratch / TAUGHT).exists() else None)
        return notes
    if not (draft.exists or draft.published()):
        draft.keep_import(new, scratch, new)
        return []
    edited = draft.product()
    last = draft.last_import() or unworded(edited)
    new = with_colours_of(last, with_ids_of(last, new, edited.step), proposal.uncoloured)
    merge = Merge(last, edited, new)
    draft.keep_import(merge.product, scratch, new)
    return merge.notes
