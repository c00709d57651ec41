import pytest

from assets.catalogue import Catalogue
from config.errors import UserError
from config.files import replacing


def test_the_tablets_bits_are_the_papers(tablet):
    assert [(slot, part, tablet.state([slot])) for slot, part in tablet.slots.items()] == [
        ("screen", "screen", 64),
        ("top_left", "speaker", 32),
        ("top_middle", "flashlight", 16),
        ("top_right", "speaker", 8),
        ("bottom_left", "battery", 4),
        ("bottom_middle", "flashlight", 2),
        ("bottom_right", "battery", 1),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('name = "pump"', "name = pump", r"line 4.*Correct that line"),
        ("revision = 1\n", "", "revision: this is missing. Add it"),
        ('side = "front"', 'side = "top"', "steps no. 6 > side: 'top' will not do. It should be 'back' or 'front'"),
        ('part = "plate"', 'part = "label"', "steps no. 6 > part: there is no part 'label'. Use gasket, cover"),
        ('["left", "right"]', '["left", "rihgt"]', "steps no. 5 > after: there is no step 'rihgt'"),
        ('id = "right"', 'id = "left"', "'left' is used twice"),
        ('part = "gasket"', 'part = "gasket"\nafter = ["left"]', r"go in a circle \(gasket before cover before left"),
        ("[12, 12, 8]", "[12, -12, 8]", "parts > screw > size_mm no. 2: -12 will not do"),
        ('name = "cover"', 'name = "cover", model = "cover.glb"', "parts > cover > model: there is no file"),
        ('id = "pump"', 'id = "pumps"', "not the folder's name"),
        ("[parts]", "variants.big.lid = 'cover'\n[parts]", "variants > big: there is no slot 'lid'"),
    ],
)
def test_a_broken_product_file_is_named_with_its_place_and_cure(data, old, new, message):
    path = data / "products" / "pump" / "product.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=rf"product\.toml.*{message}"):
        Catalogue(data).load("pump")


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    def fail_halfway():
        with replacing(tmp_path / "file") as draft:
            draft.write_text("ne")
            raise OSError("disk full")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        fail_halfway()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}
