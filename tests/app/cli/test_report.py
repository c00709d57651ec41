import csv
from contextlib import closing
from zipfile import ZipFile

import pytest
from pypdf import PdfReader
from python_calamine import load_workbook

from app.records.database import Database
from app.records.people import People

NAMES = ["=1+1", "<b>Ana</b>", "Ștefan 李"]


@pytest.fixture
def odd_names(classroom):
    with closing(Database(classroom)) as database:
        people = People(database)
        for person, name in zip(people.roster(), NAMES, strict=False):
            people.rename(person.id, name)
    return classroom


def test_names_stay_text_in_every_kind_of_report(tablecoach, odd_names, tmp_path):
    for ending in ("csv", "xlsx", "pdf"):
        tablecoach.output("report", "--out", tmp_path / f"report.{ending}", "--data", odd_names)
    rows = list(csv.DictReader((tmp_path / "report.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {"'=1+1", *NAMES[1:]} < {row["name"] for row in rows}
    assert {row["records"] for row in rows} == {"simulated"}
    with load_workbook(tmp_path / "report.xlsx") as book, ZipFile(tmp_path / "report.xlsx") as archive:
        assert set(NAMES) < {row[0] for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()}
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
    pages = ["".join(page.extract_text().split()) for page in PdfReader(tmp_path / "report.pdf").pages]
    assert [page.startswith("SIMULATED") for page in pages] == [True] * 12
    assert [sum(name.replace(" ", "") in page for page in pages) for name in NAMES] == [1, 1, 1]


def test_everything_about_one_person_is_exported_and_nothing_about_another(tablecoach, odd_names, tmp_path):
    tablecoach.output("report", "--person", "ștefan 李", "--out", tmp_path / "one.xlsx", "--data", odd_names)
    with load_workbook(tmp_path / "one.xlsx") as book:
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}
    (_, (person_id, name, *_)), events = sheets["Person"], sheets["Events"]
    assert (name, len(sheets["Builds"]) - 1) == ("Ștefan 李", 4)
    assert {row[events[0].index("person_id")] for row in events[1:]} == {person_id}
    assert sum(row[events[0].index("kind")] == "finished" for row in events) == 4
    assert "nobody named Bo" in tablecoach.error("report", "--person", "Bo", "--data", odd_names)
