"""Model the tablet's parts, and write them beside its definition: `python -m scripts.model_tablet`.

Lengths here are millimetres. A part stands on z = 0, centred on x and y; the base is centred on all three.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import trimesh
from shapely import LineString, Polygon, box, union_all
from shapely.affinity import rotate, translate

from assets.catalogue import BUILT_IN, DEFINITION
from config.files import read_toml
from config.product import Product, Side
from scripts.solids import disc, pebble, rounded, slab, turned

FOLDER = BUILT_IN / "tablet"
MATT, SATIN, GLOSS = 0.9, 0.5, 0.12
GOLD, INK, STEEL = "#e2b24f", "#1c1c1c", "#c9d0d8"

Solid = tuple[trimesh.Trimesh, str, float]


def dome(radius: float, bottom: float, rise: float) -> trimesh.Trimesh:
    return turned((radius * (1 - n / 16), bottom + rise * (1 - (1 - n / 16) ** 2)) for n in range(17))


def pins(count: int, pitch: float, size: tuple[float, float], x: float, y: float) -> Any:
    return union_all([rounded(*size, 0.3, x + pitch * (n - (count - 1) / 2), y) for n in range(count)])


def module(colour: str) -> Iterator[Solid]:
    yield pebble(60, 60, 8, 1.2, 8, 2), colour, SATIN
    yield slab(rounded(56, 56, 6), 0.2, 1.2), "#2b323b", MATT
    yield slab(pins(6, 4, (2.2, 7), 0, -18), 0, 0.2), GOLD, SATIN


def speaker() -> Iterator[Solid]:
    yield from module("#f3f4f2")
    yield turned([(24.5, 8), (24, 8.9), (22.8, 8.9), (22.2, 8.2)]), STEEL, GLOSS
    yield slab(disc(22.3), 8, 8.2), "#dfe2e3", MATT
    holes = [disc(1.25)] + [
        rotate(disc(1.25, 3.9 * ring), 60 * n / ring, origin=(0, 0)) for ring in range(1, 6) for n in range(6 * ring)
    ]
    yield slab(union_all(holes), 8.2, 8.25), "#2a3038", MATT


def flashlight() -> Iterator[Solid]:
    yield from module("#8b50dc")
    yield turned([(21, 8), (20.4, 9), (18.2, 9), (17.6, 8.4)]), STEEL, GLOSS
    for ring, colour in enumerate(["#8f99a8", "#dfe6ee", "#aab4c2", "#f4f7fa"]):
        outer = 17.7 - 2.4 * ring
        yield turned([(outer, 8.05), (outer - 0.6, 8.5), (outer - 2.4, 8.05)]), colour, GLOSS
    yield dome(8.2, 8.05, 0.95), "#ffe9a0", GLOSS
    rays = [rotate(rounded(4.4, 1.5, 0.7, 28), angle, origin=(0, 0)) for angle in (45, 135, 225, 315)]
    yield slab(union_all(rays), 8, 8.1), "#d9c4fa", MATT


def battery() -> Iterator[Solid]:
    yield from module("#2277e0")
    shell = rounded(38, 22, 4, -1.5, 4).difference(rounded(34, 18, 2.2, -1.5, 4)).union(rounded(3, 9, 1.2, 20, 4))
    bolt = Polygon([(3, 7.5), (-7, -1.4), (-1, -1.4), (-3, -7.5), (7, 1.4), (1, 1.4)])
    signs = [rounded(7, 1.7, 0.8, -15, -16), rounded(7, 1.7, 0.8, 15, -16), rounded(1.7, 7, 0.8, 15, -16)]
    yield slab(union_all([shell, translate(bolt, -1.5, 4), *signs]), 8, 8.4), "#f4f8ff", MATT
    yield slab(union_all([disc(1.1, 3.6 * n - 5.4, -16) for n in range(4)]), 8, 8.3), "#8ff0c0", GLOSS


def screen() -> Iterator[Solid]:
    yield pebble(203, 137, 9, 0.3, 3.8, 1.1), "#1c1c1c", GLOSS
    yield slab(rounded(190, 124, 4), 0.1, 0.3), "#aeb6bf", SATIN
    yield slab(pins(12, 3, (1.6, 8), 0, -48), 0, 0.1), GOLD, SATIN
    display, bands = rounded(183, 119, 3, 2), 48
    for band in range(bands):
        mix = band / (bands - 1)
        colour = "#{:02x}{:02x}{:02x}".format(*(round(a + (b - a) * mix) for a, b in ((58, 17), (84, 24), (122, 40))))
        stripe = rotate(box(-112 + 224 * band / bands, -150, -112 + 224 * (band + 1) / bands, 150), -28, (0, 0))
        if not (piece := display.intersection(stripe)).is_empty:
            yield slab(piece, 3.8, 3.85), colour, GLOSS
    yield slab(disc(2.1, -95.3), 3.8, 3.9), "#39424f", GLOSS
    yield slab(disc(1.1, -95.3), 3.9, 4), "#18346b", GLOSS


def mainboard(product: Product) -> Iterator[Solid]:
    outline, opening = rounded(210, 144, 12), rounded(204, 138, 9.5)
    bays = [step.at_mm[:2] for step in product.steps if step.side is Side.BACK]
    pockets = union_all([rounded(61.5, 61.5, 8.7, x, y) for x, y in bays])
    yield slab(outline.difference(opening), -6, 5.4), "#8e99a6", SATIN
    yield slab(outline.buffer(-0.7).difference(pockets), 0.9, 6), "#56616f", SATIN
    yield slab(opening, -2, 0.9), "#15614d", SATIN
    for x, y in bays:
        yield slab(rounded(28, 11, 1.5, x, y - 18), 0.9, 0.96), INK, MATT
        yield slab(pins(6, 4, (2.2, 7), x, y - 18), 0.96, 1), GOLD, SATIN
        yield slab(union_all([disc(2.6, x + side, y + 21) for side in (-21, 21)]), 0.9, 1), STEEL, SATIN
        yield (
            slab(
                tracks(x, y - 12, [(-10, 14, -9), (-6, 22, -5), (-2, 30, 0), (2, 30, 0), (6, 22, 5), (10, 14, 9)]),
                0.9,
                0.94,
            ),
            "#2f9474",
            SATIN,
        )
        yield slab(rounded(11, 11, 0.8, x, y + 14), 0.9, 0.98), INK, MATT
    yield slab(rounded(9, 1, 0.4, 0, -71.6), -1.6, 1.6), INK, MATT
    yield slab(pins(2, 15, (12, 1.4), -62, 71.6), -1, 1), STEEL, SATIN
    for mesh, colour, roughness in circuit():
        mesh.apply_transform(trimesh.transformations.rotation_matrix(math.pi, [1, 0, 0]))
        yield mesh, colour, roughness


def tracks(x: float, y: float, routes: Iterable[tuple[float, float, float]]) -> Any:
    """Copper lines that each start `across` from x, run `length` away, and bend by `bend` to a pad."""
    lines = []
    for across, length, bend in routes:
        end = x + across + bend, y + length + abs(bend)
        lines += [
            LineString([(x + across, y), (x + across, y + length), end]).buffer(0.35, quad_segs=2),
            disc(0.9, *end),
        ]
    return union_all(lines)


def circuit() -> Iterator[Solid]:
    """The front of the mainboard, as seen with the front up."""
    yield slab(rounded(44, 13, 1.5, 0, -48), 2, 2.8), INK, MATT
    yield slab(pins(12, 3, (1.6, 8), 0, -48), 2.8, 2.9), GOLD, SATIN
    fan = [
        (3 * n - 16.5, 6 + 2.2 * min(n, 11 - n), 14 * math.copysign(1, n - 5.5) * (abs(n - 5.5) > 2)) for n in range(12)
    ]
    yield slab(tracks(0, -41, fan), 2, 2.04), "#2f9474", SATIN
    for width, depth, x, y in [(34, 34, 0, 8), (24, 15, -52, 22), (24, 15, -52, -4), (18, 18, 52, -14)]:
        legs = pins(int(width / 2.4), 2.2, (0.9, depth + 4), x, y)
        yield slab(legs, 2, 2.3), STEEL, SATIN
        yield slab(rounded(width, depth, 1, x, y), 2, 2.9), INK, MATT
        yield (slab(tracks(x, y + depth / 2 + 2, [(4 * n, 3, 3 * n) for n in (-1, 0, 1)]), 2, 2.04), "#2f9474", SATIN)
    yield slab(rounded(20, 20, 1.5, 0, 8), 2.9, 2.98), STEEL, SATIN
    yield slab(rounded(40, 28, 2, 62, 34), 2, 2.9), "#aeb6bf", SATIN
    yield (slab(pins(7, 5, (2.4, 4.4), -58, -36).union(pins(5, 5, (2.4, 4.4), 60, -42)), 2, 2.7), "#c9a36b", MATT)
    yield slab(union_all([disc(3, x, y) for x in (-92, 92) for y in (-59, 59)]), 2, 2.2), GOLD, SATIN


def write(name: str, solids: Iterable[Solid]) -> None:
    by_finish: dict[tuple[str, float], list[trimesh.Trimesh]] = {}
    for mesh, colour, roughness in solids:
        by_finish.setdefault((colour, roughness), []).append(mesh)
    scene = trimesh.Scene()
    for (colour, roughness), meshes in by_finish.items():
        mesh = trimesh.util.concatenate(meshes)
        mesh.apply_scale(0.001)
        linear = [(channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:])]
        material = trimesh.visual.material.PBRMaterial(baseColorFactor=[*linear, 1.0], roughnessFactor=roughness)
        mesh.visual = trimesh.visual.TextureVisuals(material=material)
        scene.add_geometry(mesh, geom_name=f"{name} {colour}")
    scene.export(FOLDER / f"{name}.glb")


if __name__ == "__main__":
    write("mainboard", mainboard(read_toml(FOLDER / DEFINITION, Product)))
    for part in (speaker, flashlight, battery, screen):
        write(part.__name__, part())
