import numpy as np
import pytest

from assets.studio import Studio
from assets.views import View
from config.errors import UserError
from config.product import Part, Side

ABOVE = View(1)


class Counting:
    jobs = 0

    def __call__(self, job):
        self.jobs += 1
        return job()


def colour_at(layer, x_mm, y_mm):
    """Red, green, blue and alpha."""
    return layer.pixels[-y_mm - layer.top, x_mm - layer.left, None].view(np.uint8)[[2, 1, 0, 3]].astype(int)


def test_a_picture_is_true_to_size(pump, tmp_path):
    layer = Studio(pump, None, tmp_path, Counting()).workpiece({}, View(2))
    solid = layer.pixels >> 24 == 255
    assert (solid.any(axis=0).sum(), solid.any(axis=1).sum()) == (320, 200)


def test_parts_hide_each_other_by_depth(pump, tmp_path):
    studio = Studio(pump, None, tmp_path, Counting())

    def is_red(contents, view):
        red, green, *_ = colour_at(studio.workpiece(contents, view), 0, 0)
        return red > 2 * green

    assert is_red({"gasket": "gasket"}, ABOVE)
    assert not is_red({"gasket": "gasket"}, ABOVE.showing(Side.FRONT))
    assert not is_red({"cover": "cover", "gasket": "gasket"}, ABOVE)
    scene, gasket = studio.workpiece({"cover": "cover"}, ABOVE), studio.mounted("gasket", "gasket", ABOVE)
    assert colour_at(gasket.seen_in(scene), 0, 0)[3] == 0
    assert colour_at(gasket.moved(ABOVE.project([0, 0, 20])).seen_in(scene), 0, 0)[3] == 255


def test_each_part_and_view_is_rendered_once_whatever_the_state(pump, tmp_path):
    for expected in (2, 0):
        studio = Studio(pump, None, tmp_path, run := Counting())
        for contents in ({}, {"left": "screw"}, {"right": "screw"}, {"left": "screw", "right": "screw"}):
            studio.workpiece(contents, ABOVE)
        assert run.jobs == expected


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:900], lambda data: data[:400] + b"?" + data[401:]]
)
def test_a_damaged_cache_is_rendered_again(pump, tmp_path, damage):
    studio = Studio(pump, None, tmp_path / "cache", Counting())
    before = studio.piece("cover", ABOVE)
    (path,) = (tmp_path / "cache").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert np.array_equal(studio.piece("cover", ABOVE).pixels, before.pixels)


def test_a_broken_model_is_named(pump, tmp_path):
    (tmp_path / "base.glb").write_bytes(b"glTF, but cut off")
    product = pump.model_copy(update={"base": Part(name="housing", model="base.glb")})
    with pytest.raises(UserError, match=r"base\.glb cannot be read as a 3D model"):
        Studio(product, tmp_path, tmp_path, Counting()).workpiece({}, ABOVE)
