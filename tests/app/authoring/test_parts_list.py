import pytest
from PIL import Image
from xlsxwriter import Workbook

from app.authoring.importing import propose
from app.training.guidance import Move
from app.training.sentences import instruction
from config.errors import UserError
from config.product import Side

CLEAN = (
    "step,part,quantity,instruction,photo,after\n10,Seat,1,,seat.png,\n20,Bolt M6,4,,,10\n30,,,Tighten the "
    'bolts.,,20\n40,Cap,1,Press it on.,,"10, 30"\n'
)


def imported(folder, text):
    Image.new("RGB", (4000, 3000), "red").save(
        folder / "seat.png", compress_level=0
    ) if "seat.png" in text.lower() else None
    (folder / "Stool.csv").write_text(text, encoding="utf-8")
    return propose(folder / "Stool.csv", folder / "scratch", tell=bool).product


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        (
            "\ufeffStool, issue B\r\n\r\nPos.;Component;Qty;Text;Picture;Depends "
            "on\r\n010;Seat;;-;SEAT.PNG;\r\n;;;;;\r\n020;Bolt  M6;4 pcs;;;10\r\n030;;;Tighten the "
            "bolts.;;20\r\n040;Cap;1,0;Press it on.;;10+30\r\n"
        ),
    ],
)
def test_a_parts_list_is_read_as_people_save_it(tmp_path, text):
    product = imported(tmp_path, text)
    sentences = [instruction(product, Move({}, Side.BACK, step.id, step.part), running=True) for step in product.steps]
    assert sentences == [
        "Put the Seat in the place shown.",
        "Put 4 × Bolt M6 in the place shown.",
        "Tighten the bolts, then tap Next.",
        "Press it on.",
    ]
    assert [step.after for step in product.steps] == [(), ("seat",), ("bolt_m6",), ("seat", "tighten_the_bolts")]
    with Image.open(tmp_path / "scratch" / product.steps[0].media) as photo:
        assert photo.size == (1800, 1350)


def test_with_no_rules_given_the_rows_are_the_order(tmp_path):
    assert imported(tmp_path, "part\na\nb\nA\n").prerequisites == {"a": set(), "b": {"a"}, "a_2": {"a", "b"}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("part,photo\na,gone.jpg", "row 2: there is no file gone.jpg"),
        ("part,photo\na,Stool.csv", "row 2: Stool.csv is not a kind of file"),
        ("part,qty\na,some", "row 2: quantity is 'some'"),
        ("part,qty\na,0", "row 2: quantity: 0 will not do"),
        ("part,qty\n,2", "row 2: it has neither a part nor an instruction"),
        ("part,depth\na,deep", "row 2: depth_mm is .deep."),
        ("part,height\na,0", "row 2: height_mm is .0."),
        ("part,after\na,\nb,7", "row 3: after names step 7"),
        ("part,after\na,2\nb,1", "go in a circle"),
        ("step,part,after\n1,a,\n1,b,", "row 3: there is a step 1 already"),
        ("part\n" + "a\n" * 1001, "1,001 steps"),
    ],
)
def test_a_faulty_list_is_refused_with_its_row(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        imported(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Item,Part number,Description,Qty\n1,100-22,Screw,1\n2,100-23,Screw,4", ["Screw 100-22", "Screw 100-23"]),
        ("Item,Part,Description,Qty\n1,100-22,Housing,1\n2,Lid,Die-cast,1", ["Housing 100-22", "Lid"]),
        ("Item,Description,Material,Qty\n1,Housing,Zinc,1", ["Housing"]),
        ("part\nGeha\u0308use\nGeh\u00e4use", ["Geh\u00e4use"]),
    ],
)
def test_a_bill_of_materials_names_its_parts_and_gives_no_instructions(tmp_path, text, names):
    product = imported(tmp_path, text)
    assert [part.name for part in product.parts.values()] == names
    assert not any(step.instruction for step in product.steps)


def test_what_is_not_read_from_a_workbook_is_named(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Part", "Description", "Price"])
        sheet.write_row(1, 0, ["Lid", "Press it on.", 3])
        sheet.insert_image("D2", tmp_path / "a.png")
    notes = " ".join(propose(tmp_path / "a.xlsx", tmp_path / "scratch", tell=bool).notes)
    assert all(each in notes for each in ("“Price”", "Descriptions", "Pictures inside the workbook"))
