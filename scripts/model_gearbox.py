"""Make the built-in gearbox as an author would: `python -m scripts.model_gearbox`.

It is modelled as one assembly, imported, edited and published. Its slots, directions and the rules between its parts
are all the import's own.
"""

import math
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from shapely import LineString, Polygon, union_all

from app.authoring import edits
from app.authoring.importing import propose
from assets.catalogue import BUILT_IN, DEFINITION
from config.files import write_toml
from config.product import Product
from scripts.solids import disc, rounded, slab, turned

AXLES = {"left": (-27, 0), "right": (33, 0)}
CORNERS = {"top left": (-76, 46), "top right": (76, 46), "bottom left": (-76, -46), "bottom right": (76, -46)}
STEEL, BRASS, INK, LABEL = "#cfd6de", "#e2b24f", "#22262b", "#f4f1e6"

Solid = tuple[Any, str]


def holes(places: dict[str, tuple[int, int]], radius: float) -> Any:
    return union_all([disc(radius, *place) for place in places.values()])


def gear(radius: float, phase: float, colour: str) -> list[Solid]:
    teeth = round(radius / 2)
    profile = [(-0.3, -2.5), (-0.12, 1.8), (0.12, 1.8), (0.3, -2.5)]
    angles = [
        (2 * math.pi * (tooth + phase + share) / teeth, rise) for tooth in range(teeth) for share, rise in profile
    ]
    outline = Polygon(
        [((radius + rise) * math.cos(angle), (radius + rise) * math.sin(angle)) for angle, rise in angles]
    )
    windows = [
        disc(radius / 6.5, radius * 0.56 * math.cos(n * math.pi / 3), radius * 0.56 * math.sin(n * math.pi / 3))
        for n in range(6)
    ]
    return [(slab(outline - disc(5) - union_all(windows), 11, 21), colour), (slab(disc(8) - disc(5), 21, 24), colour)]


def parts() -> Iterator[tuple[str, list[Solid], dict[str, tuple[int, int]]]]:
    """Each at its height in the assembly, with the places of its pieces."""
    outline, middle = rounded(170, 110, 12), {"": (0, 0)}
    rim = outline - rounded(142, 86, 22) - holes(CORNERS, 2.6)
    floors = [slab(outline, 0, 3), slab(outline - holes(AXLES, 11), 3, 8), slab(rim, 8, 30)]
    # The labels let the camera tell which way round it lies.
    labels = [(slab(rounded(30, 18, 2, 46, -32), 8, 8.1), LABEL), (slab(rounded(56, 30, 2, -22, 14), -0.1, 0), LABEL)]
    yield "housing", [*((each, "#5d6b7c") for each in floors), *labels], middle
    races = (11, 9, STEEL), (9, 7, INK), (7, 5, STEEL)
    yield "ball bearing", [(slab(disc(outer) - disc(inner), 3, 9), colour) for outer, inner, colour in races], AXLES
    for name, top, side in (("short shaft", 36, "left"), ("long shaft", 52, "right")):
        yield name, [(turned([(0, 3), (5, 3), (5, top - 1), (4, top), (0, top)]), STEEL)], {"": AXLES[side]}
    yield "brass spacer", [(slab(disc(8) - disc(5), 9, 11), BRASS)], AXLES
    yield "blue gear", gear(38, 0, "#2f7de1"), {"": AXLES["left"]}
    yield "orange gear", gear(22, 0, "#f08a2c"), {"": AXLES["right"]}
    yield "red gasket", [(slab(rim, 30, 31.5), "#d9433f")], middle
    ribs = union_all([rounded(3, 50, 1.4, x, 0) for x in (-58, -50, -42, -8, 0, 8)])
    yield (
        "cover",
        [
            (slab(outline - holes(CORNERS, 2.8) - holes(AXLES, 5.3), 31.5, 36.5), "#3fa47a"),
            (slab(ribs, 36.5, 38), "#338663"),
            (slab(rounded(44, 18, 2, 36, -32), 36.5, 36.6), LABEL),
        ],
        middle,
    )
    socket = Polygon([(2.3 * math.cos(n * math.pi / 3), 2.3 * math.sin(n * math.pi / 3)) for n in range(6)])
    yield (
        "screw",
        [(slab(disc(2.5), 14, 36.5), STEEL), (slab(disc(5), 36.5, 38), INK), (slab(disc(5) - socket, 38, 41.5), STEEL)],
        CORNERS,
    )
    arm = LineString([(0, 0), (32, 0)]).buffer(8)
    knob = turned([(0, 57), (4, 57), (6.5, 66), (6, 70), (0, 71)], 32)
    yield (
        "yellow crank",
        [(slab(disc(8) - disc(5), 42, 52), "#f2c530"), (slab(arm, 52, 57), "#f2c530"), (knob, INK)],
        {"": AXLES["right"]},
    )
    yield (
        "rubber foot",
        [(turned([(0, -6), (7, -6), (9, 0), (0, 0)]), INK)],
        {name: (x - 10 * x // 76, 10 * y // 46 - y) for name, (x, y) in CORNERS.items()},
    )


def assembly() -> trimesh.Scene:
    scene = trimesh.Scene()
    for name, solids, places in parts():
        for mesh, colour in solids:
            mesh.visual.vertex_colors = [*bytes.fromhex(colour[1:]), 255]
        scene.geometry[name] = trimesh.util.concatenate([mesh for mesh, _ in solids]).apply_scale(0.001)
        for place, (x, y) in places.items():
            placing = trimesh.transformations.translation_matrix(np.array([x, y, 0]) / 1000)
            scene.graph.update(f"{name} {place}".strip(), matrix=placing, geometry=name)
    return scene


# Each in English, Romanian and German. The translations are machine-made.
WORDS = {
    "gearbox": ("gearbox", "reductorul", "Getriebe"),
    "housing": ("housing", "carcasa", "Gehäuse"),
    "ball_bearing": ("ball bearing", "rulmentul", "Kugellager"),
    "short_shaft": ("short shaft", "axul scurt", "kurze Welle"),
    "long_shaft": ("long shaft", "axul lung", "lange Welle"),
    "brass_spacer": ("brass spacer", "distanțierul de alamă", "Messingscheibe"),
    "blue_gear": ("blue gear", "roata albastră", "blaues Zahnrad"),
    "orange_gear": ("orange gear", "roata portocalie", "oranges Zahnrad"),
    "red_gasket": ("red gasket", "garnitura roșie", "rote Dichtung"),
    "cover": ("green cover", "capacul verde", "grüner Deckel"),
    "screw": ("screw", "șurubul", "Schraube"),
    "yellow_crank": ("yellow crank", "manivela galbenă", "gelbe Kurbel"),
    "rubber_foot": ("rubber foot", "piciorul de cauciuc", "Gummifuß"),
    "left": ("left position", "poziția din stânga", "links"),
    "right": ("right position", "poziția din dreapta", "rechts"),
    "middle": ("middle", "mijloc", "mittig"),
    "top left": ("top left corner", "colțul din stânga sus", "oben links"),
    "top right": ("top right corner", "colțul din dreapta sus", "oben rechts"),
    "bottom left": ("bottom left corner", "colțul din stânga jos", "unten links"),
    "bottom right": ("bottom right corner", "colțul din dreapta jos", "unten rechts"),
    "grease": ("grease the teeth of both gears", "unge dinții ambelor roți", "die Zähne beider Räder fetten"),
    "tighten": (
        "tighten the four screws crosswise",
        "strânge cele patru șuruburi în cruce",
        "die vier Schrauben über Kreuz anziehen",
    ),
    "try": (
        "turn the crank once, and feel that it runs freely",
        "rotește manivela o dată și verifică dacă merge ușor",
        "die Kurbel einmal drehen und auf leichten Lauf prüfen",
    ),
    "press": ("Press on the outer ring only.", "Apasă doar pe inelul exterior.", "Nur auf den Außenring drücken."),
    "dents": (
        "Force through the balls dents the track.",
        "Forța prin bile strică pista.",
        "Kraft über die Kugeln schadet der Laufbahn.",
    ),
    "align": ("Line up its four holes.", "Aliniază cele patru găuri.", "Die vier Löcher ausrichten."),
    "leaks": ("A pinched gasket leaks.", "O garnitură strivită curge.", "Eine gequetschte Dichtung leckt."),
}


def edited(product: Product) -> Product:
    def english(key: str) -> str:
        return WORDS[key][0]

    for name in product.parts:
        product = edits.set_part(product, name, name=english(name))
    for name, key_point, reason in (("ball_bearing", "press", "dents"), ("red_gasket", "align", "leaks")):
        product = edits.set_part(product, name, key_point=english(key_point), reason=english(reason))
    for step in product.steps:
        x, y, _ = step.at_mm
        place = (
            f"{'top' if y > 5 else 'bottom' if y < -5 else ''} {'left' if x < -5 else 'right' if x > 5 else 'middle'}"
        )
        product = edits.set_step(product, step.id, name=english(place.strip()))
    screws, gears = ([slot for slot, part in product.slots.items() if kind in part] for kind in ("screw", "gear"))
    for task, after, before in (
        ("grease", gears, "cover"),
        ("tighten", screws, "yellow_crank"),
        ("try", ["yellow_crank"], None),
    ):
        added = edits.add_step(product, task, after[-1])
        product = edits.set_rules(edits.set_step(added, task, name=english(task)), task, after)
        if before:
            product = edits.set_rules(product, before, [*product.step[before].after, task])
    for text, romanian, german in WORDS.values():
        product = edits.translate(edits.translate(product, "ro", text, romanian), "de", text, german)
    return product


def main() -> None:
    shutil.rmtree(folder := BUILT_IN / "gearbox", ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        assembly().export(path := Path(scratch, "gearbox.glb"))
        proposal = propose(path, folder, tell=print)
    print(*proposal.notes, sep="\n")
    write_toml(folder / DEFINITION, edited(proposal.product), brief=True)


if __name__ == "__main__":
    main()
