import pytest

from app.authoring.importing import propose
from app.training.guidance import Move
from app.ui.films import Director
from assets.studio import Studio
from tests.assemblies import block, scene_of

PLATE = block((160, 100, 10), (0, 0, 0))


def imported(folder, **meshes):
    scene_of({"base": PLATE} | meshes).export(folder / "a.glb")
    return propose(folder / "a.glb", folder, tell=bool).product


def film_of_the_last_step(product, folder):
    *earlier, step = product.steps
    director = Director(Studio(product, folder, folder / "pictures", lambda make: make()), 1)
    move = Move({each.id: each.part for each in earlier}, step.side, step.id, step.part)
    return list(director.film(move, from_left=True, fault=False))[-1]


def test_a_long_product_lies_across_the_stage_whichever_way_its_base_is_longer(tmp_path):
    product = imported(tmp_path, beam=block((10, 500, 10), (0, 0, 10)))
    assert product.size_in("beam") == pytest.approx((500, 10, 10))


def test_a_part_that_ends_out_of_sight_shows_through(tmp_path):
    product = imported(tmp_path, wall=block((150, 4, 60), (0, 0, 35)), nut=block((14, 3, 14), (0, 3.5, 20)))
    assert product.steps[-1].id == "nut"
    _, *nut = film_of_the_last_step(product, tmp_path).cels(2.3)
    assert max(cel.picture.layer.solid_pixels for cel in nut) > 50


def test_a_ring_follows_a_tiny_part(tmp_path):
    product = imported(tmp_path, pin=block((2, 2, 2), (0, 0, 6)))
    _, _, *moving = film_of_the_last_step(product, tmp_path).cels(0.45)
    assert max(cel.picture.layer.pixels.shape[0] for cel in moving) > 30
