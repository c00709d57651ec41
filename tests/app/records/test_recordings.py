import csv
import io
import random

import pytest
import xlsxwriter

from app.events import Event, Kind, Label
from app.records import sheets
from app.records.recordings import Recording, read_recordings
from app.records.sheets import read_sheet, write_sheet
from config.errors import UserError
from config.traits import Traits

CLEAN = """\
product,run,worker,position,step,action,start_s,end_s,label,height_cm,gender,glasses,sleep
pump,1,Ștefan,1,gasket,attach,0.5,1234.5,correct,181.5,male,true,4
pump,1,Ștefan,2,gasket,detach,,1300,,181.5,male,true,4
pump,2,李,1,cover,attach,,,mistake,,female,false,
"""
EXPECTED = [
    Recording(
        "pump",
        "1",
        "Ștefan",
        Traits(height_cm=181.5, gender="male", glasses=True, sleep=4),
        [
            Event(Kind.PLACED, "gasket", label=Label.CORRECT, start_s=0.5, end_s=1234.5),
            Event(Kind.REMOVED, "gasket", end_s=1300),
        ],
    ),
    Recording(
        "pump", "2", "李", Traits(gender="female", glasses=False), [Event(Kind.PLACED, "cover", label=Label.MISTAKE)]
    ),
]
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons and decimal commas": GERMAN,
    "thousands marks": GERMAN.replace("1234", "1.234").replace("1300", "1.300"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "typed headers": HEADER.title().replace("Height_Cm", " Height (cm) ").replace("Start_S", "START S") + "".join(ROWS),
    "a title": "Builds, week 12\nsep=,\n\n" + CLEAN,
    "empty rows": HEADER + "\n,,,,,,\n".join(ROWS) + "\n\n",
    "header repeated": HEADER + ROWS[0] + HEADER + ROWS[1] + ROWS[2],
    "yes, no, M and F": CLEAN.replace("true", "Yes")
    .replace("false", "0")
    .replace("female", "F")
    .replace(",male", ",M"),
    "letter case": CLEAN.replace("2,gasket,detach", "2,Gasket,DETACH").replace("pump,2", "PUMP,2"),
    "rows out of order": HEADER + ROWS[1] + ROWS[2] + ROWS[0],
    "another column": "".join(f"note,{line}" for line in (HEADER, *ROWS)),
    "not available": CLEAN.replace("mistake,,", "mistake,N/A,"),
}


def read(tmp_path, text):
    path = tmp_path / "builds.csv"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_recordings(path)


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, way):
    assert read(tmp_path, SAVED_AS[way]) == EXPECTED


def test_a_workbook_with_numbers_a_title_and_a_cover_sheet_reads_the_same(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "builds.xlsx", {"strings_to_numbers": True}) as book:
        book.add_worksheet().write(0, 0, "Notes")
        sheet = book.add_worksheet()
        sheet.write(0, 0, "Builds")
        for number, row in enumerate(csv.reader(io.StringIO(CLEAN)), 2):
            sheet.write_row(number, 1, [{"true": True, "false": False}.get(cell, cell) for cell in row])
    assert read_recordings(tmp_path / "builds.xlsx") == EXPECTED


def test_three_columns_are_enough(tmp_path):
    assert read(tmp_path, "step,run,product\nb,1,toy\na,1,toy\n") == [
        Recording("toy", "1", events=[Event(Kind.PLACED, "b"), Event(Kind.PLACED, "a")])
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row names the column product, run or step"),
        (CLEAN.replace("step", "stage"), "no header row names the column step"),
        (CLEAN.replace("worker", "run"), "row 1: two columns are named run"),
        (CLEAN.replace("cover", ""), "row 4: step is empty"),
        (CLEAN.replace("detach", "drop"), "row 3: action is 'drop'. Write attach or detach"),
        (CLEAN.replace("181.5", "1.81"), "row 2: run 1: height_cm: 1.81 will not do"),
        (CLEAN.replace("0.5", "0,5"), "row 2: there are more cells"),
        (CLEAN.replace("0.5", "0.5 s"), "row 2: start_s is '0.5 s'. Write a number"),
        (CLEAN.replace("Ștefan,2", "Ana,2"), "row 3: run 1 has two values for worker"),
        (CLEAN.replace("Ștefan,2", "Ștefan,1"), "row 3: position 1 of run 1 is also in row 2"),
        (CLEAN.replace("Ștefan,2", "Ștefan,"), "row 3: position is empty"),
        (CLEAN.replace("Ștefan,1", '"Ștefan,1'), "row 2: .*quote"),
        ("product;run;step;end_s\ntoy;1;a;1,234\n", "row 2: end_s is '1,234'. The mark may be for decimals or"),
        ("product,run,step\ntoy,1,Tür\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("product,run,step\n" + "".join(f"toy,1,s{n}\n" for n in range(1001)), "row 1002: toy has more than 1000"),
    ],
    ids=lambda value: repr(value)[-40:],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=rf"builds\.csv.*{message}"):
        read(tmp_path, text)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "LARGEST_MB", 0.0001)
    with pytest.raises(UserError, match="larger than"):
        read(tmp_path, CLEAN)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_text_stays_text_and_comes_back_unchanged(tmp_path, name):
    texts = ["=1+1", "+40", "-x", "@home", "'=already", "{=1+1}", "<b>Ana</b>", 'a,"b"\nc', "Ștefan 李", "'tis"]
    write_sheet(tmp_path / name, ["name"], [[text] for text in texts])
    assert [cell for _, (cell,) in read_sheet(tmp_path / name, required=["name"], optional=[]).rows] == texts
    if name.endswith("csv"):
        assert not [row for row in (tmp_path / name).read_text("utf-8").splitlines() if row[0] in "=+-@"]


def test_a_mangled_file_is_read_or_refused_but_never_crashes(tmp_path):
    rng, outcomes = random.Random(1), set()
    for _ in range(400):
        text = list(CLEAN)
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(['"', ",", ";", "\n", "\0", "", "-", "9e99", "²", "."])
        try:
            outcomes.add(type(read(tmp_path, "".join(text))))
        except UserError:
            outcomes.add(UserError)
    assert outcomes == {list, UserError}
