from contextlib import closing

import pytest

from app.records.database import Database
from app.records.people import People
from app.records.rosters import enrol, read_roster
from app.records.sheets import write_sheet
from config.errors import UserError
from config.preferences import Preferences

PRODUCTS = {"tablet": "tablet", "pump": "Water pump"}
CLEAN = 'name,badge,group,products,language\nȘtefan Pop,00417,experienced,"tablet, pump",ro\n李 Wei,,,,\n'


@pytest.fixture
def database(data):
    with closing(Database(data)) as database:
        yield database


def add(database, text):
    (path := database.folder / "people.csv").write_text(text, encoding="utf-8")
    return enrol(database, read_roster(path, PRODUCTS), Preferences())


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        (
            "\ufeffShift B\r\n\r\nFull Name;Badge ID;Group;Products;Language\r\n Ștefan  "
            "Pop;417;Experienced;Tablet|WATER PUMP;Română\r\n;;;;\r\n李 Wei;-;;;\r\n"
        ),
        (
            "Last name\tFirst "
            "name\tCard\tGroup\tProducts\tLanguage\nPop\tȘtefan\t417.0\texperienced\ttablet;pump\tRO\nWei\t李\n"
        ),
        'Name,Vorname,Ausweis,Gruppe,Produkte,Sprache\nPop,Ștefan,417,experienced,"tablet,pump",ro\nWei,李\nTotal: 2\n',
    ],
)
def test_a_list_of_people_is_read_as_people_save_it_and_twice_adds_nobody(database, text):
    assert [add(database, text), add(database, CLEAN)] == [(2, 0), (0, 2)]
    people = People(database)
    assert [person[1:5] for person in people.roster()] == [
        ("Ștefan Pop", "experienced", ["tablet", "pump"], True),
        ("李 Wei", "trainee", [], False),
    ]
    assert (people.with_badge("0000417").name, people.with_badge("417").preferences.language) == ("Ștefan Pop", "ro")
    assert people.recent(6) == []


def test_staff_numbers_tell_namesakes_apart_and_outlast_a_renaming(database):
    people, text = People(database), "Staff no,Name,Badge\n101,Jo Smith,{}\n102,Jo Smith,{}\n"
    add(database, text.format(1, 2))
    people.rename(people.named("Jo Smith (101)").person_id, "Jo Jones")
    assert add(database, text.format(2, 1)) == (0, 2)
    assert [people.with_badge(code).name for code in "12"] == ["Jo Smith (102)", "Jo Jones"]
    assert add(database, "Staff no,Name\n103,Jo Jones") == (1, 0)


def test_a_workbook_is_read(database):
    write_sheet(path := database.folder / "people.xlsx", ["Name", "Badge"], [["=1+1", 4170012345]])
    enrol(database, read_roster(path, PRODUCTS), Preferences())
    assert People(database).with_badge("4170012345").name == "=1+1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,group\nAna,trainee\nBo,boss", "row 3: group is 'boss'. Write trainee or experienced"),
        ("name,products\nAna,drill", "row 2: products is 'drill'. Write tablet or pump"),
        ("name,shift\nAna,1\nana,2", "row 3: ana has the same name as row 2"),
        ("name,badge\nAna,7\nBo,007", "row 3: Bo has the same badge as row 2"),
        ("name,badge\nAna,1\nBo,417", "badge of Bo belongs to Ștefan Pop"),
        ("name,badge\nAna,4.17E+11", "has rounded it"),
        ("name,badge\n,12", "row 2: a name has 1 to 60"),
        ("Ana\nBo", "no header row names the column name"),
        ("name\n", "no people below"),
    ],
)
def test_a_faulty_list_is_refused_whole(database, text, message):
    add(database, CLEAN)
    with pytest.raises(UserError, match=message):
        add(database, text)
    assert len(People(database).names()) == 2
