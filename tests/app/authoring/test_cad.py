import json
import random
import struct

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from app.authoring.importing import propose
from app.authoring.limits import Units
from assets.meshes import load_mesh
from config.errors import UserError
from config.geometry import rotation
from tests.assemblies import block, clamp, scene_of


def imported(path, **options):
    return propose(path, path.parent / "scratch", tell=bool, **options).product


def stl_folder(folder, scale=1.0, ending="stl"):
    folder.mkdir()
    for name, mesh in clamp().items():
        mesh.apply_scale(scale).export(folder / f"{name}.{ending}")
    return folder


def assembled(product, folder):
    """Every corner of every part where the product puts it, with the back up."""
    points = [load_mesh(product.base, folder, centred=True).triangles.reshape(-1, 3)]
    for slot, name in product.slots.items():
        step, part = product.step[slot], product.parts[name]
        own = load_mesh(part, folder, centred=False).triangles.reshape(-1, 3) - (0, 0, part.size_mm[2] / 2)
        placed = own @ np.array(rotation(step.turn_deg)).T + step.at_mm + (0, 0, product.size_in(slot)[2] / 2)
        points.append(placed * ((1, -1, -1) if step.side == "front" else 1))
    return np.concatenate(points)


def require_the_clamps_plan(product):
    assert (product.base.name, product.base.size_mm) == ("tray", pytest.approx((120, 80, 25), abs=0.01))
    assert product.slots == {
        "cell": "cell",
        "lid": "lid",
        "screw_1": "screw",
        "screw_2": "screw",
        "plug": "plug",
        "foot": "foot",
    }
    assert {step.id: step.after for step in product.steps if step.after} == {
        "lid": ("cell",),
        "screw_1": ("lid",),
        "screw_2": ("lid",),
    }
    assert [step.id for step in product.steps if step.side == "front"] == ["foot"]
    ways = {step.id: step.way for step in product.steps if step.way != (0, 0, 1)}
    assert ways == {"plug": (np.sign(product.step["plug"].at_mm[0]), 0, 0)}


@pytest.mark.parametrize("seed", range(6))
def test_the_plan_and_the_geometry_are_right_however_the_file_is_turned(tmp_path, seed):
    placing = np.eye(4)
    placing[:3, :3], placing[:3, 3] = Rotation.random(rng=seed).as_matrix(), seed
    meshes = dict(random.Random(seed).sample(list(clamp().items()), 7))
    scene_of(meshes, placing=placing).export(tmp_path / "clamp.glb")
    require_the_clamps_plan(product := imported(tmp_path / "clamp.glb"))
    wanted = KDTree(np.concatenate([mesh.vertices for mesh in meshes.values()]) - (0, 0, 12.5))
    points = assembled(product, tmp_path / "scratch")
    assert min(wanted.query(points * turn)[0].max() for turn in ((1, 1, 1), (-1, -1, 1))) < 0.02


@pytest.mark.parametrize(
    ("ending", "scale", "units"), [("stl", 1, None), ("obj", 0.001, None), ("stl", 1 / 25.4, Units.INCHES)]
)
def test_a_folder_of_parts_gives_the_same_plan(tmp_path, ending, scale, units):
    require_the_clamps_plan(imported(stl_folder(tmp_path / "clamp", scale, ending), units=units))


def test_one_obj_file_of_named_objects_gives_the_same_plan(tmp_path):
    scene_of(clamp(), 1).export(tmp_path / "clamp.obj")
    require_the_clamps_plan(imported(tmp_path / "clamp.obj"))


def test_units_that_cannot_be_told_are_asked_for(tmp_path):
    with pytest.raises(UserError, match=r"does not say its units, and is 12\.3 of them long.*--units"):
        imported(stl_folder(tmp_path / "clamp", 0.1))
    scene_of(clamp(), 1).export(tmp_path / "in_mm.glb")
    with pytest.raises(UserError, match=r"would be 123,000 mm long.*--units"):
        imported(tmp_path / "in_mm.glb")
    require_the_clamps_plan(imported(tmp_path / "in_mm.glb", units=Units.MILLIMETRES))


def test_colours_are_kept_and_a_part_of_another_colour_or_its_mirror_image_is_another_part(tmp_path):
    hook = trimesh.util.concatenate(
        [block((12, 4, 4), (0, 0, 2)), block((4, 4, 4), (4, 4, 2)), block((4, 4, 9), (-4, 0, 8.5))]
    )
    meshes = {"plate": block((150, 100, 4), (0, 0, -2)), **{f"hook_{n}": hook.copy() for n in range(4)}}
    meshes["hook_3"].apply_scale((1, -1, 1))
    meshes["hook_1"].apply_transform(trimesh.transformations.rotation_matrix(0.6, (0, 0, 1)))
    for number in range(4):
        meshes[f"hook_{number}"].apply_translation((30 * number - 45, 0, 0))
        meshes[f"hook_{number}"].visual.vertex_colors = (20, 60, 220) if number == 2 else (220, 60, 20)
    scene_of(meshes).export(tmp_path / "hooks.glb")
    product = imported(tmp_path / "hooks.glb")
    first, turned, blue, mirrored = (product.slots[f"hook_{number}"] for number in range(4))
    assert (first, len({first, blue, mirrored})) == (turned, 3)
    assert list(bytes.fromhex(product.parts[blue].colour[1:])) == pytest.approx([20, 60, 220], abs=3)


@pytest.mark.parametrize("console", [True, False])
def test_step_is_read_with_its_names_in_millimetres(tmp_path, monkeypatch, console):
    if not console:
        monkeypatch.setattr("sys.stdout", None)
    (tmp_path / "stack.step").write_text(
        step_file({"Plate": ((100, 60, 5), (0, 0, 0)), "Top Block": ((20, 20, 10), (10, 10, 5))})
    )
    product = imported(tmp_path / "stack.step")
    assert (product.base.size_mm, product.slots, product.steps[0].at_mm) == (
        (100, 60, 5),
        {"top_block": "top_block"},
        (-30, -10, 2.5),
    )


def step_file(blocks):
    lines = []

    def add(entity):
        lines.append(f"#{len(lines) + 1}={entity};")
        return f"#{len(lines)}"

    def listed(*numbers):
        return f"({','.join(f'{each:.1f}' for each in numbers)})"

    application = add("APPLICATION_CONTEXT('')")
    units = [
        add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))"),
        add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))"),
    ]
    context = add(
        f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({','.join(units)}))REPRESENTATION_CONTEXT('',''))"
    )
    for name, (size, corner) in blocks.items():
        mesh, faces = block(size, np.array(size) / 2 + corner), []
        points = [add(f"CARTESIAN_POINT('',{listed(*vertex)})") for vertex in mesh.vertices]
        for face, normal in zip(mesh.faces, mesh.face_normals, strict=True):
            direction = add(f"DIRECTION('',{listed(*normal)})")
            plane = add("PLANE(''," + add(f"AXIS2_PLACEMENT_3D('',{points[face[0]]},{direction},$)") + ")")
            loop = add(f"POLY_LOOP('',({','.join(points[each] for each in face)}))")
            faces.append(add("FACE_SURFACE('',(" + add(f"FACE_OUTER_BOUND('',{loop},.T.)") + f"),{plane},.T.)"))
        solid = add("FACETED_BREP(''," + add(f"CLOSED_SHELL('',({','.join(faces)}))") + ")")
        product = add(f"PRODUCT('{name}','{name}','',(" + add(f"PRODUCT_CONTEXT('',{application},'mechanical')") + "))")
        formation, use = (
            add(f"PRODUCT_DEFINITION_FORMATION('','',{product})"),
            add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{application},'design')"),
        )
        shape = add("PRODUCT_DEFINITION_SHAPE('',''," + add(f"PRODUCT_DEFINITION('','',{formation},{use})") + ")")
        add(
            f"SHAPE_DEFINITION_REPRESENTATION({shape},"
            + add(f"FACETED_BREP_SHAPE_REPRESENTATION('',({solid}),{context})")
            + ")"
        )
    header = "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
    return "\n".join(["ISO-10303-21;HEADER;", header, "ENDSEC;DATA;", *lines, "ENDSEC;END-ISO-10303-21;"])


def gltf(**header):
    return json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": []}], **header}).encode()


def many(count, nodes):
    return gltf(
        accessors=[{"count": 3 * count}],
        meshes=[{"primitives": [{"attributes": {"POSITION": 0}}]}],
        nodes=[{"mesh": 0}] * nodes,
    )


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.glb", lambda: scene_of(clamp()).export(file_type="glb")[:-500], "is cut off"),
        ("a.glb", lambda: b"", "damaged or cut off"),
        ("a.glb", lambda: scene_of({"lid": clamp()["lid"]}).export(file_type="glb"), "one part only"),
        ("a.gltf", gltf, "holds no surfaces"),
        ("a.gltf", lambda: gltf(images=[{"uri": "paint%20job.png"}]), "needs paint job.png, which is missing"),
        ("a.gltf", lambda: gltf(buffers=[{"uri": "../a.bin"}]), "outside its folder"),
        ("a.gltf", lambda: gltf(extensionsRequired=["KHR_draco_mesh_compression"]), "without compression"),
        ("a.gltf", lambda: many(3_000_000, 2), "6,000,000 triangles, and the limit"),
        ("a.gltf", lambda: many(1, 1002), "1,002 parts, and the limit"),
        ("a.obj", lambda: b"mtllib a.mtl\nv 0 0 0", "needs a.mtl"),
        ("a.stl", lambda: clamp()["tray"].export(file_type="stl")[:-70], "cut off"),
        ("a.stl", lambda: bytes(80) + struct.pack("<I", 0), "holds no surfaces"),
        ("a.step", lambda: step_file({"a": ((9, 9, 9), (0, 0, 0))}).encode()[:-300], "is cut off"),
        ("a.step", lambda: b"nonsense END-ISO-10303-21;", "cannot be read as STEP"),
        ("a.sldasm", lambda: b"", "not a kind of file"),
    ],
)
def test_a_file_that_will_not_do_is_refused_with_its_cause(tmp_path, name, contents, message):
    (tmp_path / name).write_bytes(contents())
    with pytest.raises(UserError, match=message):
        imported(tmp_path / name)


def test_a_file_past_the_size_limit_is_not_read(tmp_path):
    with (tmp_path / "a.glb").open("wb") as file:
        file.truncate(501_000_000)
    with pytest.raises(UserError, match="501 MB, and the limit is 500"):
        imported(tmp_path / "a.glb")


def test_a_texture_gives_the_part_its_colours(tmp_path):
    meshes = clamp()
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=Image.new("RGB", (4, 4), (30, 200, 90)))
    meshes["lid"].visual = trimesh.visual.TextureVisuals(np.full((8, 2), 0.5), material)
    scene_of(meshes).export(tmp_path / "clamp.glb")
    assert list(bytes.fromhex(imported(tmp_path / "clamp.glb").parts["lid"].colour[1:])) == pytest.approx(
        [30, 200, 90], abs=4
    )


def on_a_board(folder, names, board="board"):
    meshes = {name: block((12, 6, 4), (20 * number - 60, 0, 5)) for number, name in enumerate(names)}
    scene_of({board: block((160, 100, 6), (0, 0, 0))} | meshes).export(folder / "board.glb")
    return propose(folder / "board.glb", folder / "scratch", tell=bool)


@pytest.mark.parametrize(
    ("names", "kinds"),
    [
        (["Fuse 5", "Fuse 30"], ["fuse 30", "fuse 5"]),
        (["Fuse 1", "Fuse 2", "Fuse 5"], ["fuse 1", "fuse 2", "fuse 5"]),
        (["Resistor_100", "Resistor_470"], ["resistor 100", "resistor 470"]),
        (["100-2231", "100-2232"], ["100-2231", "100-2232"]),
        (["Shim 0.010", "Shim 0.020"], ["shim 0.010", "shim 0.020"]),
        (["Screw DIN 912:1", "Screw DIN 912:7"], ["screw DIN 912"]),
        (["Peg", "Peg.004", "Peg<2>", "Peg (9)", "Peg left"], ["peg"]),
        (["Peg0", "Peg1", "Peg2"], ["peg"]),
        (["LED PCB", "L-BRACKET", "NUT"], ["L-bracket", "LED PCB", "nut"]),
    ],
)
def test_only_what_surely_marks_an_instance_is_left_out_of_a_name(tmp_path, names, kinds):
    assert sorted(part.name for part in on_a_board(tmp_path, names).product.parts.values()) == kinds


def test_the_notes_say_what_was_taken_for_one_kind(tmp_path):
    notes = on_a_board(tmp_path, ["Fuse 1", "Fuse 2"]).notes
    assert notes == ["Treated as one kind of part, fuse: “Fuse 1” and “Fuse 2”."]


@pytest.mark.parametrize("name", ["geometry_0", "Open CASCADE STEP translator 6.3 2.1.5"])
def test_a_base_with_a_meaningless_name_is_called_base(tmp_path, name):
    assert on_a_board(tmp_path, ["Peg"], name).product.base.name == "base"


@pytest.mark.parametrize("length", [0.9, 1.8, 30])
def test_a_length_that_suits_several_units_is_asked_about_except_in_gltf(tmp_path, length):
    with pytest.raises(UserError, match="--units"):
        imported(stl_folder(tmp_path / "clamp", length / 123))
    scene_of(clamp(), 1.8 / 120).export(tmp_path / "large.glb")
    assert imported(tmp_path / "large.glb").base.size_mm[0] == pytest.approx(1800)


def test_a_part_that_overlaps_another_comes_after_it_and_is_not_called_loose(tmp_path):
    meshes = {
        "base": block((160, 100, 6), (0, 0, 0)),
        "adrift": block((25, 25, 10), (-50, 0, 40)),
        "seat": block((25, 20, 10), (50, 0, 8)),
        "rider": block((25, 22, 10), (55, 0, 10)),
    }
    scene_of(meshes).export(tmp_path / "a.glb")
    proposal = propose(tmp_path / "a.glb", tmp_path / "scratch", tell=bool)
    assert proposal.product.step["rider"].after == ("seat",)
    assert [note.partition(".")[0] for note in proposal.notes] == [
        "Other parts overlap “Rider, middle right position”",
        "Nothing touches “Adrift, middle left position”",
    ]


@pytest.mark.parametrize(
    ("names", "kinds"),
    [(["peg_0_0", "peg_0_1", "peg_1_0", "peg_1_1"], ["peg"]), (["Fuse 5", "Fuse 30"], ["fuse 30", "fuse 5"])],
)
def test_pieces_that_share_a_model_are_one_part_unless_a_rating_differs(tmp_path, names, kinds):
    scene = scene_of({"board": block((160, 100, 6), (0, 0, 0))})
    scene.geometry["shared"] = block((0.012, 0.006, 0.004), (0, 0, 0.005))
    for number, name in enumerate(names):
        scene.graph.update(name, geometry="shared", translation=(0.02 * number, 0, 0))
    scene.export(tmp_path / "board.glb")
    assert sorted(part.name for part in imported(tmp_path / "board.glb").parts.values()) == kinds
