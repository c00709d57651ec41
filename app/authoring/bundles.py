"""A product as one file, with its models, pictures and the camera's teach-in, for another table."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from app.authoring.limits import require_small
from app.authoring.proposal import Proposal, keep_file
from app.authoring.shelf import IMPORTED
from assets.catalogue import DEFINITION, Catalogue, missing_files
from config.camera import CameraFolder
from config.errors import UserError
from config.files import DAMAGED_ZIP, read_toml, replacing
from config.product import Product

TAUGHT = "taught.zip"
UNPACKED_MB, MOST_FILES, DEFINITION_MB = 2000, 5000, 10


def export_bundle(data: Path, product_id: str, path: Path) -> None:
    catalogue = Catalogue(data)
    product, folder = catalogue.load(product_id), catalogue.folders[product_id]
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in (DEFINITION, *sorted(product.files)):
            archive.write(folder / name, name)
        if (folder / IMPORTED).exists():
            archive.write(folder / IMPORTED, IMPORTED)
        if (taught := CameraFolder(data).teach_in(product)).exists():
            archive.write(taught, TAUGHT)


def unpack_bundle(path: Path, folder: Path) -> Proposal:
    """Nothing is unpacked until the list of its files has been found in order."""
    require_small(path, UNPACKED_MB)
    try:
        with ZipFile(path) as archive:
            members = archive.infolist()
            if stray := next(
                (each.filename for each in members if each.filename[:1] in "." or set(each.filename) & set("/\\:")),
                None,
            ):
                raise UserError(
                    f"{path} holds {stray!r:.80}, which would not stay in the product's folder. It is not imported."
                )
            size_mb = sum(each.file_size for each in members) / 1e6
            if len(members) > MOST_FILES or size_mb > min(UNPACKED_MB, 50 + path.stat().st_size / 1e4):
                raise UserError(
                    f"{path} would unpack to {size_mb:,.0f} MB in {len(members):,} files, "
                    "far more than a product has. It is not imported."
                )
            if DEFINITION not in archive.namelist() or archive.getinfo(DEFINITION).file_size > DEFINITION_MB * 1e6:
                raise UserError(
                    f"{path} holds no product. Export one under Products, or with tablecoach product export."
                )
            archive.extractall(folder)
    except DAMAGED_ZIP as error:
        raise UserError(f"{path} is damaged or cut off ({error}). Copy it again.") from None
    try:
        product = read_toml(folder / DEFINITION, Product)
    except UserError as error:
        raise UserError(str(error).replace(str(folder / DEFINITION), f"{path}: {DEFINITION}")) from None
    for problem in missing_files(product, folder):
        raise UserError(f"{path}: {problem}")
    # Under names of their own, so that they cannot be taken for another revision's.
    renamed, data = {name: keep_file(folder / name, folder) for name in product.files}, product.model_dump()
    for thing in (data["base"], *data["parts"].values(), *data["steps"]):
        thing |= {key: renamed[thing[key]] for key in ("model", "photo", "underside", "media") if thing.get(key)}
    return Proposal(Product.model_validate(data), authored=True)
