import shutil
import tempfile
from pathlib import Path

import pytest
import trimesh

from app.authoring import edits
from app.authoring.bundles import export_bundle
from app.authoring.importing import adopt, propose
from app.authoring.shelf import Draft
from config.camera import CameraFolder
from tests.assemblies import block

LEFT, RIGHT = block((25, 25, 10), (-50, 0, 8)), block((25, 25, 10), (50, 0, 8))
JIG = {
    "base": block((160, 100, 6), (0, 0, 0)),
    "block_1": LEFT,
    "block_2": RIGHT,
    "cap": block((20, 20, 4), (50, 0, 15)),
}
LAMP = "part,place,quantity,key_point\nBody,jig,1,\nScrew,,2,short\nScrew,,2,long\nLid,,1,\n"


@pytest.fixture
def draft(tmp_path):
    return Draft(tmp_path / "table", "jig")


def take(draft, source):
    """Import a file, the text of a parts list, or a folder of meshes."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
        path = Path(folder)
        if isinstance(source, dict):
            for name, mesh in source.items():
                if mesh:
                    mesh.export(path / f"{name}.stl")
        elif isinstance(source, str):
            (path := path / "jig.csv").write_text(source)
        else:
            path = shutil.copy(source, path / source.name)
        return "\n".join(adopt(propose(path, Path(scratch), tell=bool), Path(scratch), draft) or ())


def edit(draft, change, *arguments, **values):
    draft.keep(change(draft.product(), *arguments, **values))


@pytest.mark.parametrize("published", [True, False])
def test_every_kind_of_edit_outlives_another_import(draft, published):
    take(draft, JIG | {"pin": block((5, 5, 5), (0, 0, 5.5))})
    edit(draft, edits.set_step, "block_1", key_point="Glue it.", way=(-1, 0, 0), quantity=2)
    edit(draft, edits.set_rules, "cap", [])
    edit(draft, edits.delete_step, "pin")
    edit(draft, edits.add_step, "wipe it", "block_1")
    edit(draft, edits.add_part, "red cap")
    edit(draft, edits.set_variant, "red", {"cap": "red_cap"})
    edit(draft, edits.move_step, "cap", -1)
    before = draft.publish() if published else draft.product()
    for _ in range(2):
        assert "left out again: “Pin, middle position”" in take(draft, JIG | {"pin": block((5, 5, 5), (0, 0, 5.5))})
        assert draft.product() == before


def test_wording_follows_the_position_and_not_the_instances_number(draft):
    take(draft, JIG)
    edit(draft, edits.set_step, "block_1", key_point="Glue it.")
    take(draft, JIG | {"block_1": RIGHT, "block_2": LEFT})
    assert [step.at_mm[0] for step in draft.product().steps if step.key_point] == [-50]
    take(draft, JIG | {"block_1": RIGHT, "block_2": block((25, 25, 10), (0, 30, 8))})
    assert [step.name for step in draft.product().steps if step.key_point] == ["top middle position"]


def test_edits_that_the_file_overrules_are_named(draft):
    take(draft, JIG)
    edit(draft, edits.set_step, "block_1", name="left pocket")
    edit(draft, edits.set_variant, "tall", {"cap": "block"})
    edit(draft, edits.set_rules, "block_2", ["block_1"])
    notes = take(draft, JIG | {"cap": None, "block_1": block((25, 25, 10), (50, 0, 18))})
    for lost in ("any edits: “Cap, middle right position”", "“left pocket” is dropped", "variant tall", "Your rule"):
        assert lost in notes
    assert draft.product().prerequisites == {"block_2": set(), "block_1": {"block_2"}}


def test_an_import_that_is_undone_is_not_taken_for_the_last_one(draft):
    take(draft, JIG)
    draft.publish()
    take(draft, more := JIG | {"clip": block((20, 10, 4), (0, 30, 5))})
    draft.undo()
    take(draft, more)
    assert "clip" in draft.product().step


def test_a_parts_list_keeps_the_editors_wording_and_translations(draft):
    take(draft, LAMP)
    edit(draft, edits.set_step, "screw_2", reason="It reaches the nut.")
    edit(draft, edits.translate, "de", "Body", "Körper")
    take(draft, LAMP.replace("jig,1,\n", "jig,1,Flat.\nScrew,,1,new\n"))
    product = draft.product()
    assert [(step.key_point, step.reason) for step in product.steps[:4]] == [
        ("Flat.", None),
        ("new", None),
        ("short", None),
        ("long", "It reaches the nut."),
    ]
    assert product.text == {"de": {"Body": "Körper"}}


@pytest.mark.parametrize(
    ("first", "second", "changed"),
    [
        (JIG, JIG | {"cap": trimesh.creation.cylinder(10, 4).apply_translation((50, 0, 15))}, ["cap"]),
        (JIG, JIG | {"a_clip": block((20, 10, 4), (-50, 30, 5))}, ["a_clip"]),
        (JIG, {name: mesh.copy().apply_translation((0.37, 1.11, 7.3)) for name, mesh in JIG.items()}, []),
        (JIG, JIG | {"block_1": RIGHT, "block_2": LEFT}, []),
        (LAMP, LAMP.replace("jig", "vice"), ["body"]),
        (LAMP, LAMP.replace("Body", "Foot,,1,\nScrew,,1,new\nBody"), ["foot", "screw_3"]),
    ],
    ids=["reshaped", "added", "shifted", "renumbered", "place text", "rows inserted"],
)
def test_only_what_is_done_differently_is_learned_anew(draft, first, second, changed):
    take(draft, first)
    draft.publish()
    take(draft, second)
    product = draft.publish()
    assert [step.id for step in product.steps if step.since > 1] == changed
    assert len({part.colour for part in product.parts.values()}) == len(product.parts)


def test_another_tables_teach_in_waits_until_it_is_published(draft, tmp_path):
    take(draft, JIG)
    (taught := CameraFolder(draft.data).teach_in(draft.publish())).parent.mkdir(parents=True)
    taught.write_bytes(b"theirs")
    export_bundle(draft.data, "jig", bundle := tmp_path / "jig.tablecoach")
    taught.write_bytes(b"ours")
    for end, left in ((draft.discard, b"ours"), (draft.undo, b"ours"), (bool, b"theirs")):
        take(draft, bundle)
        assert taught.read_bytes() == b"ours"
        end()
        edit(draft, edits.set_step, "cap", reason="It keeps dust out.")
        draft.publish()
        assert taught.read_bytes() == left


def test_edits_made_on_another_table_outlive_an_import_here(draft, tmp_path):
    take(draft, JIG)
    edit(draft, edits.set_step, "cap", way=(1, 0, 0))
    draft.publish()
    export_bundle(draft.data, "jig", bundle := tmp_path / "jig.tablecoach")
    take(here := Draft(tmp_path / "here", "jig"), bundle)
    take(here, JIG)
    assert here.product().step["cap"].way == (1, 0, 0)


def test_a_product_that_was_never_imported_keeps_its_words(draft):
    take(first := Draft(draft.data, "first"), JIG)
    named = edits.set_part(edits.set_step(first.product(), "cap", name="socket"), "cap", name="dust cap")
    draft.keep(named, first.folder)
    take(draft, JIG)
    assert (draft.product().step["cap"].name, draft.product().parts["cap"].name) == ("socket", "dust cap")
