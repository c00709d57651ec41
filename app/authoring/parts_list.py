"""From a parts list, with no CAD, to a product."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from pydantic import ValidationError

from app.authoring.edits import in_legal_order
from app.authoring.names import all_of, slug, spoken, unique
from app.authoring.proposal import UNNAMED_PLACE, Proposal, keep_media
from app.records.cells import BLANKS, Numbers, Spellings
from app.records.sheets import Sheet, read_sheet
from config.errors import UserError
from config.files import explain
from config.product import LARGEST_MM, MOST_STEPS, Part, Product, Step

HEADINGS = {
    "part": ["part_name", "component", "name", "teil", "bauteil", "piesa"],
    "part_number": ["part_no", "part_nr", "p_n", "pn", "item_number", "teilenummer", "artikelnummer"],
    "description": ["part_description", "bezeichnung", "benennung", "descriere"],
    "step": ["no", "nr", "number", "step_no", "step_number", "pos", "position", "item", "id", "schritt", "pas"],
    "quantity": ["qty", "count", "pcs", "menge", "anzahl", "cantitate"],
    "place": ["slot", "where", "location"],
    "instruction": ["instructions", "text", "anweisung"],
    "key_point": ["key_points", "keypoint"],
    "reason": ["why"],
    "media": ["photo", "picture", "image", "foto", "bild"],
    "video": ["film"],
    "part_photo": ["part_picture", "part_image"],
    "after": ["depends_on", "predecessors", "predecessor"],
    "width_mm": ["width"],
    "depth_mm": ["depth"],
    "height_mm": ["height"],
}
STAND_INS = "part_number", "description", "material"
SIZES = {"width_mm": 30, "depth_mm": 30, "height_mm": 8}
COLOURS = "#e2b24f", "#4f9de2", "#d9534f", "#5cb85c", "#a06cd5", "#e8843c", "#4fd0c8", "#d96ca8"


def propose_from_list(path: Path, folder: Path, tell: Callable[[str], None]) -> Proposal:
    """A row is a step. With no column `after`, each comes after the row above."""
    sheet = _sheet(path)
    rows = [
        (
            number,
            {
                name: " ".join(unicodedata.normalize("NFC", cell).split())
                for name, cell in zip(sheet.columns, row, strict=True)
                if cell.lower() not in BLANKS
            },
        )
        for number, row in sheet.rows
    ]
    if not 0 < len(rows := [(number, cells) for number, cells in rows if cells.keys() - {"step"}]) <= MOST_STEPS:
        raise UserError(f"{path} has {len(rows):,} steps below its header. A product has 1 to {MOST_STEPS:,}.")
    numbers = Numbers(
        [cell for _, cells in rows for name, cell in cells.items() if name in SIZES], decimal_point=sheet.decimal_point
    )
    keep = cache(lambda name, video=True: keep_media(_beside(path, name), folder, video=video))
    spellings, part_ids = Spellings(), dict[str, str]()
    parts: dict[str, Part] = {}
    steps: dict[str, Step] = {}
    for number, cells in rows:
        tell(f"Reading step {len(steps) + 1} of {len(rows)}")
        try:
            if (name := spellings.settle(_part_name(cells))) and name not in part_ids:
                part_ids[name] = unique(slug(name), parts)
                width, depth, height = (_length(cells, key, numbers) for key in SIZES)
                photo = keep(cells["part_photo"], False) if "part_photo" in cells else None
                parts[part_ids[name]] = Part(
                    name=name, size_mm=(width, depth, height), photo=photo, colour=COLOURS[len(parts) % len(COLOURS)]
                )
            media = cells.get("video") or cells.get("media")
            step = _step(cells, part_ids.get(name), numbers, media and keep(media), steps)
        except ValidationError as error:
            raise sheet.error(number, explain(error)) from None
        except (ValueError, UserError) as error:
            raise sheet.error(number, str(error)) from None
        steps[step.id] = step
    after = _rules(sheet, rows, list(steps))
    try:
        product = _on_a_grid(path, parts, [step.model_dump() | {"after": after[step.id]} for step in steps.values()])
    except ValidationError as error:
        raise UserError(f"{path}: {explain(error)}") from None
    return Proposal(in_legal_order(product), list(_notes(sheet, [cells for _, cells in rows])), uncoloured=list(parts))


def _sheet(path: Path) -> Sheet:
    """With no column `part`, another that tells parts apart will do."""
    aliases = {other: column for column, others in HEADINGS.items() for other in others}
    read = partial(read_sheet, path, required=["part"], optional=list(HEADINGS)[1:], aliases=aliases)
    try:
        return read()
    except UserError:
        for other in STAND_INS:
            with suppress(UserError):
                return read(instead={"part": other})
        raise


def _part_name(cells: dict[str, str]) -> str:
    """A bare part number is said with its description."""
    name = " ".join(filter(None, [cells.get("part"), cells.get("part_number")]))
    is_number = re.search(r"\d", name) and not any(word.isalpha() for word in name.split())
    return f"{cells.get('description', '')} {name}".strip() if is_number else name


def _length(cells: dict[str, str], column: str, numbers: Numbers) -> float:
    try:
        length = numbers.read(re.sub(r"(?i)\s*mm$", "", cells[column])) if column in cells else SIZES[column]
    except ValueError as error:
        raise ValueError(f"{column} is {cells[column]!r}. {error}") from None
    if not 0 < length <= LARGEST_MM:
        raise ValueError(f"{column} is {cells[column]!r}. Write more than 0, and at most {LARGEST_MM}.")
    return length


def _notes(sheet: Sheet, rows: list[dict[str, str]]) -> Iterator[str]:
    if sheet.ignored:
        yield f"Columns that were passed over: {all_of(sheet.ignored, 12)}."
    if any(cells.get("description", "") not in (_part_name(cells) or _task(cells)) for cells in rows):
        yield "Descriptions of parts that have a name were passed over. If they say what to do, head them Instruction."
    if is_zipfile(sheet.path):
        with ZipFile(sheet.path) as book:
            if any(name.startswith(("xl/media/", "Pictures/")) for name in book.namelist()):
                yield "Pictures inside the workbook are not read. Save them beside it, and name them in a column Photo."


def _task(cells: dict[str, str]) -> str:
    return cells.get("instruction") or cells.get("description", "")


def _step(cells: dict[str, str], part: str | None, numbers: Numbers, media: str | None, taken: dict[str, Step]) -> Step:
    if not (part or _task(cells)):
        raise ValueError("it has neither a part nor an instruction. Write one, or delete the row.")
    try:
        quantity = numbers.whole(re.sub(r"(?i)\s*(x|×|pcs?\.?|ea\.?)$", "", cells.get("quantity", "1")))
    except ValueError as error:
        raise ValueError(f"quantity is {cells['quantity']!r}. {error}") from None
    return Step(
        id=unique(part or slug(_task(cells)[:24], "step"), taken),
        name=cells.get("place") or (UNNAMED_PLACE if part else _task(cells).rstrip(".")),
        part=part,
        quantity=quantity if part else 1,
        instruction=cells.get("instruction") if part else None,
        key_point=cells.get("key_point"),
        reason=cells.get("reason"),
        media=media,
    )


def _rules(sheet: Sheet, rows: list[tuple[int, dict[str, str]]], ids: list[str]) -> dict[str, list[str]]:
    """`after` names steps by their cell in the column `step`, or else by their place in the list."""
    if "after" not in sheet.columns:
        return {step: ids[place - 1 : place] if place else [] for place, step in enumerate(ids)}
    labels: dict[str, str] = {}
    for place, (step, (number, cells)) in enumerate(zip(ids, rows, strict=True), 1):
        if labels.setdefault(label := _label(cells.get("step", str(place))), step) != step:
            raise sheet.error(number, f"there is a step {label} already. Give each its own number.")
    after = {}
    for step, (number, cells) in zip(ids, rows, strict=True):
        named = [_label(each) for each in re.split(r"[,;+&|]|(?<=\d) (?=\d)", cells.get("after", "")) if each.strip()]
        if unknown := next((each for each in named if each not in labels), None):
            raise sheet.error(
                number, f"after names step {unknown}, and there is none. Write step numbers, with commas between."
            )
        after[step] = list(dict.fromkeys(labels[each] for each in named))
    return after


def _label(text: str) -> str:
    return re.sub(r"^0+(?=\d)|\.0*$", "", text.strip().casefold())


def _beside(path: Path, name: str) -> Path:
    """In any letter case, as Windows would find it."""
    wanted = path.parent / name.replace("\\", "/")
    spelt = wanted.name.casefold()
    found = (each for each in wanted.parent.glob("*") if unicodedata.normalize("NFC", each.name).casefold() == spelt)
    if not (file := wanted if wanted.is_file() else next(found, None)):
        raise ValueError(f"there is no file {name}. Put it in the same folder as the list.")
    if not file.resolve().is_relative_to(path.parent.resolve()):
        raise ValueError(f"{name} is outside the list's folder. Put it in the same folder.")
    return file


def _on_a_grid(path: Path, parts: dict[str, Part], steps: list[dict[str, Any]]) -> Product:
    """The list does not say where things go, so the slots are laid out in rows."""
    slots = [step for step in steps if step["part"]]
    cell = 6 + min(60, max((max(part.size_mm[:2]) for part in parts.values()), default=30))
    across = max(1, math.ceil(math.sqrt(1.4 * len(slots))))
    down = max(1, math.ceil(len(slots) / across))
    cell = min(cell, 1900 / across)
    for number, step in enumerate(slots):
        row, column = divmod(number, across)
        step["at_mm"] = (column - (across - 1) / 2) * cell, ((down - 1) / 2 - row) * cell, 3
    base = Part(name="work area", size_mm=(across * cell + 6, down * cell + 6, 6), colour="#56616f")
    name = spoken(path.stem) or "product"
    return Product.model_validate(
        {
            "format": 1,
            "id": slug(path.stem, "product"),
            "name": name,
            "revision": 1,
            "schematic": True,
            "base": base,
            "parts": parts,
            "steps": steps,
        }
    )
