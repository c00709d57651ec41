import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from app.authoring import edits
from app.authoring.shelf import Draft
from assets.catalogue import Catalogue
from config.camera import CameraFolder
from tests.assemblies import block, clamp, scene_of


def test_an_imported_product_is_listed_checked_and_built_with_the_usual_folders(tablecoach, tmp_path):
    scene_of(clamp()).export(tmp_path / "Bench Clamp.glb")
    assert "bench_clamp, revision 1: 6 steps" in tablecoach.output("product", "import", tmp_path / "Bench Clamp.glb")
    listed = {each["id"]: each for each in tablecoach.json("product", "list")["products"]}
    assert (listed["bench_clamp"]["revision"], set(listed["bench_clamp"]["slots"])) == (1, clamp().keys() - {"tray"})
    assert tablecoach.json("product", "check") == {"problems": []}
    for product in ("bench_clamp", "gearbox"):
        assert tablecoach.json("simulate", "--product", product, "--builds", 20)["finished"] == 20
    assert "Add --id bench_clamp" in tablecoach.error("product", "import", tmp_path / "Bench Clamp.glb")
    assert "cannot be a product's id" in tablecoach.error(
        "product", "import", tmp_path / "Bench Clamp.glb", "--id", "../up"
    )


def test_the_camera_follows_the_gearbox_and_leaves_what_it_cannot_see_to_the_trainee(tablecoach, data):
    bearings = [f"place ball_bearing ball_bearing_{side}" for side in ("left", "right")]
    lines = ["tap start", *bearings, "place short_shaft short_shaft", "tap next"]
    script = tablecoach.output("simulate", "--vision", "--product", "gearbox", "--script", "-", stdin="\n".join(lines))
    assert [json.loads(line)["state"].bit_count() for line in script.splitlines()] == [0, 1, 2, 2, 3]


def test_new_cad_makes_a_revision_that_keeps_the_authors_words(tablecoach, data, tmp_path):
    def import_(meshes):
        scene_of(meshes).export(tmp_path / "a.glb")
        return tablecoach.json("product", "import", tmp_path / "a.glb", "--id", "clamp", "--data", data)["revision"]

    assert import_(clamp()) == 1
    draft = Draft(data, "clamp")
    draft.keep(edits.add_step(edits.set_step(draft.product(), "lid", key_point="Label up."), "wipe it", "lid"))
    draft.publish()
    assert import_(clamp() | {"cell": block((40, 20, 10), (15, 5, 10))}) == 3
    product = draft.product()
    assert product.step["lid"].key_point == "Label up."
    assert {step.id: step.since for step in product.steps if step.since > 1} == {"cell": 3, "lid": 2, "wipe_it": 2}


def test_a_product_moves_to_another_table_as_one_file_with_its_teach_in(tablecoach, data, tmp_path):
    product = Catalogue(data).load("tablet")
    (taught := CameraFolder(data).teach_in(product)).parent.mkdir(parents=True)
    taught.write_bytes(b"pictures")
    draft = Draft(data, "tablet")
    draft.keep(edits.set_product(product, name="slate"))
    draft.publish()
    tablecoach.output("product", "export", "tablet", tmp_path / "a.tablecoach", "--data", data)
    for _ in range(2):
        tablecoach.output(
            "product", "import", tmp_path / "a.tablecoach", "--id", "tablet", "--data", other := tmp_path / "other"
        )
    moved = Catalogue(other).load("tablet")
    assert (moved.name, moved.revision, moved.training_revision, moved.steps) == ("slate", 2, 1, product.steps)
    assert CameraFolder(other).teach_in(moved).read_bytes() == b"pictures"


@pytest.mark.parametrize(
    ("name", "size", "message"),
    [
        ("../evil.txt", 1, "would not stay"),
        ("C:evil", 1, "would not stay"),
        ("big.glb", 90_000_000, "would unpack to 90 MB"),
        ("product.toml", 3, "product.toml"),
    ],
)
def test_a_bad_bundle_changes_nothing(tablecoach, data, tmp_path, name, size, message):
    with ZipFile(tmp_path / "a.tablecoach", "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(size))
    before = set(tmp_path.rglob("*"))
    assert message in tablecoach.error("product", "import", tmp_path / "a.tablecoach", "--data", data)
    assert set(tmp_path.rglob("*")) == before


def test_check_names_every_problem_with_its_place(tablecoach, data):
    path = data / "products" / "pump" / "product.toml"
    path.write_text(
        path.read_text().replace('part = "plate"', 'part = "label"').replace('"left", "right"', '"left", "rihgt"')
    )
    done = tablecoach("product", "check", "pump", "--data", data, "--json")
    places = [each["text"].partition(":")[0] for each in json.loads(done.stdout)["problems"]]
    assert (done.returncode, places) == (1, ["steps no. 5 > after", "steps no. 6 > part"])


def test_the_list_counts_in_good_english_and_keeps_its_columns(tablecoach, data, tmp_path):
    (path := tmp_path / "a product with a rather long name.csv").write_text("part\nLid\n")
    assert "1 step, 1 kind of part" in tablecoach.output("product", "import", path, "--data", data)
    lines = tablecoach.output("product", "list", "--data", data).splitlines()
    assert len({line.index(" revision ") for line in lines}) == 1
