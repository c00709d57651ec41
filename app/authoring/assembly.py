"""From a CAD file to a product."""

import colorsys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from app.authoring.cad import Floats, read_bodies
from app.authoring.kinds import QUARTER_TURNS, Kind, Piece, sort_into_kinds
from app.authoring.limits import Units
from app.authoring.names import all_of, says_nothing, slug, spoken, unique, unmarked
from app.authoring.obstacles import find_obstacles
from app.authoring.planning import Plan, lay_on_the_table, likely_bases, plan
from app.authoring.proposal import Proposal, keep_file, place_names
from app.authoring.rules import fewest_rules
from app.training.sentences import step_name
from assets.meshes import GAMMA
from config.errors import UserError, one_of
from config.geometry import Vector
from config.product import Part, Product, Side, Step

TURNED_OVER = np.diag([1.0, -1, -1])
MOST_COLOURS, SMALLEST_SEEN_MM = 200, 17


def propose_from_cad(
    path: Path, folder: Path, *, units: Units | None, base: str | None, tell: Callable[[str], None]
) -> Proposal:
    """The parts' models are written into the folder."""
    tell(f"Reading {path.name}")
    bodies = read_bodies(path, units)
    tell(f"Finding repeated parts among {len(bodies)}")
    bases = likely_bases(pieces := sort_into_kinds(bodies))
    pieces = lay_on_the_table(pieces, _named(bases, base) if base else bases[0])
    tell("Working out how each part goes in")
    planned = plan(pieces, find_obstacles(pieces))
    sides = {at: Side.FRONT if _comes_from_below(pieces[at], way) else Side.BACK for at, way in planned.ways.items()}
    order = _tidy_order(planned, sides, pieces)
    # From here on, each is as it is with its own side up.
    flips = {at: TURNED_OVER if side is Side.FRONT else np.eye(3) for at, side in sides.items()}
    names = _kind_names([pieces[at] for at in order])
    lying: dict[Kind, Floats] = {}
    part_ids: dict[Kind, str] = {}
    parts: dict[str, Part] = {}
    for at in order:
        if (kind := pieces[at].kind) not in lying:
            tell(f"Writing model {len(parts) + 1} of {len(names)}")
            lying[kind], part_ids[kind] = _lying(kind, flips[at] @ pieces[at].turn), unique(slug(names[kind]), parts)
            parts[part_ids[kind]] = _part(names[kind], kind, lying[kind], folder, len(parts) + 1)
    ids: dict[int, str] = {}
    for at in order:
        ids[at] = unique(slug(pieces[at].name), set(ids.values()))
    steps = []
    for at in order:
        piece, flip = pieces[at], flips[at]
        turn = flip @ piece.turn @ lying[piece.kind].T
        steps.append(
            Step(
                id=ids[at],
                name="place",
                part=part_ids[piece.kind],
                side=sides[at],
                at_mm=_vector(flip @ piece.centre - (0, 0, piece.size[2] / 2)),
                turn_deg=_vector(Rotation.from_matrix(turn).as_euler("xyz", degrees=True, suppress_warnings=True)),
                way=_vector(flip @ planned.ways[at]),
                by_hand=_is_hard_to_see(piece, planned.ways[at]),
                after=tuple(ids[each] for each in order if each in planned.after[at]),
            )
        )
    base_name = "base" if says_nothing(pieces[0].name) else unmarked(pieces[0].name)
    housing = _part(base_name, pieces[0].kind, pieces[0].turn, folder, 0)
    product = Product(
        format=1,
        id=slug(path.stem, "product"),
        name=spoken(path.stem) or "product",
        revision=1,
        base=housing,
        parts=parts,
        steps=tuple(steps),
    )
    product = fewest_rules(place_names(product))
    return Proposal(
        product,
        [*_doubts(pieces, planned, {at: step_name(product, ids[at]) for at in order}), *_merged(pieces[1:], names)],
        list(dict.fromkeys(each.name for each in bases)),
        [name for kind, name in part_ids.items() if kind.colours is None],
    )


def _named(pieces: list[Piece], name: str) -> Piece:
    if found := [piece for piece in pieces if piece.name == name] or [
        piece for piece in pieces if slug(piece.name) == slug(name)
    ]:
        return found[0]
    raise UserError(f"There is no part '{name}' to be the base. Choose {one_of(piece.name for piece in pieces)}.")


def _comes_from_below(piece: Piece, way: Floats) -> bool:
    """Or from the side, on the underside."""
    return bool(way[2] < -0.3 or (way[2] < 0.3 and piece.centre[2] + piece.size[2] / 2 < 0))


def _is_hard_to_see(piece: Piece, way: Floats) -> bool:
    """From above: it is small, or mostly a hole, or goes in from the side."""
    shown = np.abs(piece.kind.normals @ piece.turn[2]).sum() / 4
    return bool(piece.size[:2].min() < SMALLEST_SEEN_MM or shown < 0.45 * piece.size[:2].prod() or abs(way[2]) < 0.7)


def _tidy_order(planned: Plan, sides: dict[int, Side], pieces: list[Piece]) -> list[int]:
    """Within the rules: turn over seldom, and do the pieces of a kind together, in reading order."""
    order, waiting = list[int](), set(planned.order)
    first = {pieces[at].kind: place for place, at in reversed(list(enumerate(planned.order)))}
    while waiting:
        side, kind = (sides[order[-1]], pieces[order[-1]].kind) if order else (Side.BACK, None)
        ready = (at for at in waiting if waiting.isdisjoint(planned.after[at]))
        order.append(
            min(
                ready,
                key=lambda at: (
                    sides[at] is not side,
                    pieces[at].kind is not kind,
                    first[pieces[at].kind],
                    -round(pieces[at].centre[1]),
                    pieces[at].centre[0],
                ),
            )
        )
        waiting.remove(order[-1])
    return order


def _kind_names(pieces: list[Piece]) -> dict[Kind, str]:
    """Kinds that would share a name keep their full ones."""
    first = {piece.kind: piece.name for piece in reversed(pieces)}
    counts, shared = Counter(piece.kind for piece in pieces), Counter(kind.name for kind in first)
    names: dict[Kind, str] = {}
    for kind in counts:
        short = counts[kind] > 1 and shared[kind.name] == 1 and kind.name
        names[kind] = unique((kind.name if short else unmarked(first[kind])) or "part", set(names.values()), " ")
    return names


def _lying(kind: Kind, mounted: Floats) -> Floats:
    """In its storage area: as it is first mounted, unless it would topple, and with its longer side across."""

    def merit(turn: Floats) -> tuple[float, ...]:
        width, depth, height = np.abs(turn) @ kind.size
        return (
            height <= 1.5 * min(width, depth),
            width >= 0.99 * depth,
            round(turn[2] @ mounted[2], 1),
            np.trace(turn @ mounted.T),
        )

    return np.asarray(max(QUARTER_TURNS, key=merit))


def _part(name: str, kind: Kind, turn: Floats, folder: Path, number: int) -> Part:
    """Number 0 is the base, which is centred on z too. Parts with no colour get one each, to tell them apart;
    it stays out of their models, so that a revision can keep an earlier one."""
    size = np.abs(turn) @ kind.size
    triangles = (kind.triangles @ turn.T + (0, 0, size[2] / 2 * bool(number))) / 1000
    own = np.array(colorsys.hsv_to_rgb(0.58 + 0.381966 * number, 0.55 if number else 0.2, 0.85 if number else 0.55))
    colours = (
        np.tile((255 * own**GAMMA).astype(np.uint8), (len(triangles), 1)) if kind.colours is None else kind.colours
    )
    shades, which = _few_colours(colours)
    scene = trimesh.Scene()
    for place, shade in enumerate(shades):
        corners = triangles[which == place].reshape(-1, 3)
        material = trimesh.visual.material.PBRMaterial(
            baseColorFactor=None if kind.colours is None else np.array([*shade, 255], np.uint8), roughnessFactor=0.55
        )
        mesh = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)
        mesh.merge_vertices()
        mesh.visual = trimesh.visual.TextureVisuals(material=material)
        scene.add_geometry(mesh)
    main = 255 * (shades[np.bincount(which, np.linalg.norm(kind.normals, axis=1)).argmax()] / 255) ** (1 / GAMMA)
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, f"{slug(name)}.glb")).write_bytes(scene.export(file_type="glb"))
        model = keep_file(path, folder)
    return Part(name=name, size_mm=_vector(size), colour="#" + bytes(main.round().astype(np.uint8)).hex(), model=model)


def _few_colours(colours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A model has one material for each colour, so a texture's are rounded until they are few."""
    levels = 255 * (colours / 255) ** (1 / GAMMA) if np.ptp(colours, axis=0).any() else np.zeros((len(colours), 3))
    for step in (1, 8, 16, 32, 52):
        _, first, which = np.unique((levels // step) @ (1 << 16, 1 << 8, 1), return_index=True, return_inverse=True)
        if len(first) <= MOST_COLOURS:
            break
    return colours[first], which


def _merged(pieces: list[Piece], names: dict[Kind, str]) -> Iterator[str]:
    """Where the file's names differ by more than an instance mark, the author should know."""
    for kind, name in names.items():
        own = {unmarked(piece.name): piece.name for piece in pieces if piece.kind is kind}
        if len(own) > 1:
            yield f"Treated as one kind of part, {name}: {all_of(sorted(own.values()), 4)}."


def _doubts(pieces: list[Piece], planned: Plan, names: dict[int, str]) -> Iterator[str]:
    def listed(numbers: list[int]) -> str:
        return all_of(names[at] for at in numbers)

    if (
        sum(np.abs(piece.centre[:2]).max() < 1e-3 for piece in pieces) == len(pieces)
        and len(planned.forced) > len(pieces) / 3
    ):
        yield "The parts lie inside each other. Export them where they are in the assembly, not each at its own origin."
    elif planned.forced:
        yield (
            f"No free way in was found for {listed(planned.forced)}: perhaps a thread or a snap fit. "
            "Check their direction."
        )
    if planned.sunk:
        yield f"Other parts overlap {listed(planned.sunk)}. Check the model and the order rules there."
    if planned.loose:
        yield f"Nothing touches {listed(planned.loose)}. Check the order rules there."


def _vector(values: Floats) -> Vector:
    x, y, z = (np.round(values, 3) + 0.0).tolist()
    return x, y, z
