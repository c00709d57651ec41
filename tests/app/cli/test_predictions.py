import json
import shlex
import subprocess
import sys

import pytest
from PySide6.QtGui import QImage

HEADER = "product,run,worker,position,step,action,start_s,end_s,label,height_cm,gender,glasses,sleep\n"
BUILDS = HEADER + (
    "tablet,1,'=1+1,1,bottom_right,attach,0.50,2.125,correct,181,male,true,4\n"
    "tablet,1,'=1+1,2,top_left,attach,,,mistake,181,male,true,4\n"
    "tablet,1,'=1+1,3,top_left,detach,,,correction,181,male,true,4\n"
    "tablet,1,'=1+1,4,screen,detach,,,,181,male,true,4\n"
    "tablet,1,'=1+1,5,top_right,attach,,,,181,male,true,4\n"
    "tablet,1,'=1+1,6,top_right,attach,,,,181,male,true,4\n"
    "toy,1,李,1,wheel,attach,,,,160.50,female,,\n"
)


@pytest.fixture
def builds(tmp_path):
    (tmp_path / "builds.csv").write_text(BUILDS, encoding="utf-8")
    return tmp_path / "builds.csv"


def test_an_imported_file_is_exported_again_and_importing_it_twice_adds_nothing(tablecoach, builds):
    assert tablecoach.json("import", builds) == {"added": 2, "already_there": 0, "renamed": 0}
    assert tablecoach.json("import", builds) == {"added": 0, "already_there": 2, "renamed": 0}
    assert tablecoach.output("export", "-") == BUILDS


def test_a_different_build_with_the_same_run_name_is_kept_beside_the_first(tablecoach, builds):
    tablecoach.output("import", builds)
    builds.write_text(BUILDS.replace("wheel", "cab"), encoding="utf-8")
    assert tablecoach.json("import", builds) == {"added": 1, "already_there": 1, "renamed": 1}
    assert tablecoach.json("import", builds)["added"] == 0
    assert tablecoach.output("export", "-") == BUILDS + "toy,1 (2),李,1,cab,attach,,,,160.50,female,,\n"


def test_a_failed_import_changes_nothing(tablecoach, builds, tmp_path):
    builds.write_text(BUILDS + "toy,2,,1,wheel,glue\n", encoding="utf-8")
    assert "row 9: action is 'glue'" in tablecoach.error("import", builds, "--data", tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_imported_builds_are_real_and_never_join_simulated_ones(tablecoach, builds, tmp_path):
    tablecoach.output("simulate", "--builds", 1, "--data", tmp_path / "simulated")
    assert "holds simulated builds" in tablecoach.error("import", builds, "--data", tmp_path / "simulated")
    tablecoach.output("import", builds, "--data", tmp_path / "real")
    assert "holds real builds" in tablecoach.error("simulate", "--builds", 1, "--data", tmp_path / "real")


def test_a_simulations_export_is_not_imported_beside_real_builds(tablecoach, builds, tmp_path):
    tablecoach.output("simulate", "--builds", 2)
    tablecoach.output("export", simulated := tmp_path / "simulated.csv")
    tablecoach.output("import", builds, "--data", tmp_path / "real")
    for folder in ([], ["--data", tmp_path / "real"]):
        assert "come from a simulation" in tablecoach.error("import", simulated, *folder)
    assert tablecoach.json("import", simulated, "--data", tmp_path / "own")["added"] == 2


def test_a_build_that_is_in_two_files_is_not_tested_on_itself(tablecoach, builds):
    assert tablecoach("evaluate", builds, builds).stderr.endswith("nothing to test on. Record or import more.\n")


def test_predict_learns_only_correct_steps_and_answers_each_line(tablecoach, builds):
    questions = [
        {"product": "tablet", "worker": 7, "traits": {"gender": "M", "sleep": 4}, "done": ["Bottom_Right"]},
        {"product": "kettle", "done": []},
    ]
    output = tablecoach.output("predict", "--train", builds, stdin="\n\n".join(map(json.dumps, questions)))
    assert list(map(json.loads, output.splitlines())) == [{"ranked": [{"step": "top_right", "p": 1}]}, {"ranked": []}]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("top_left", "line 1: this is not a JSON object"),
        ('{"done": []}', "line 1: product: this is missing"),
        ('{"product": "toy", "don": []}', "line 1: don: there is no such key"),
        ('{"product": "toy", "traits": {"sleep": 8}}', "line 1: traits > sleep: 8 will not do"),
    ],
)
def test_a_broken_question_is_named(tablecoach, builds, line, message):
    assert message in tablecoach.error("predict", "--train", builds, stdin=line)


def test_evaluate_compares_groups_orders_and_curves_and_draws_them(tablecoach, tmp_path):
    orders = {"trainees": ["abc", "bca", "cab", "acb"] * 2, "workers": ["abc"] * 8}
    rows = [
        f"toy,{group}{n},{step},{group}\n" for group, its in orders.items() for n, run in enumerate(its) for step in run
    ]
    (tmp_path / "study.csv").write_text("product,run,step,group\n" + "".join(rows))
    options = ["--groups", "--orders", "--curve", "--search", "--importances", "--protocol", "both", "--repeats", 5]
    arguments = ["evaluate", tmp_path / "study.csv", "--predictor", "ppm,cart", *options]
    results = tablecoach.json(*arguments, "--charts", tmp_path / "charts")["results"]

    def found(**wanted):
        return [each for each in results if ({"most": None, "tuned": False} | wanted).items() <= each.items()]

    assert [each["order"] for each in found(group="mixed", protocol="75/25", predictor="ppm")] == [1, 2, 3, 4, 5, 6, 7]
    assert {each["coverage"] for each in found(group="workers")} == {100}
    # Of 12 steps in the four orders, only the first steps b and c, and one of the two after a, are missed.
    assert found(group="trainees", protocol="100/100", order=3)[0]["coverage"] == 75
    assert found(group="mixed", predictor="cart")[0]["importances"]["state"] == 1
    assert found(group="mixed", tuned=True)[0]["parameters"].keys() == {"max_depth", "min_weight_fraction_leaf"}
    assert len(found(group="mixed", most=10)) == 2
    for chart in ("predictors", "orders", "learning", "importances-cart"):
        assert QImage(tmp_path / "charts" / f"{chart}-mixed-75-25.png").width() == 1400
    assert "100.0 (100-100)" in tablecoach.output(*arguments)


def test_evaluate_uses_the_tables_own_builds_and_says_that_they_are_simulated(tablecoach, data):
    assert "no builds to evaluate" in tablecoach.error("evaluate", "--data", data)
    tablecoach.output("simulate", "--builds", 24, "--data", data)
    report = tablecoach.json("evaluate", "--data", data, "--predictor", "ppmn", "--groups", "--protocol", "100/100")
    assert "simulated" in report["source"]
    builds = {each["group"]: each["builds"] for each in report["results"]}
    assert builds["trainees"] + builds["workers"] == builds["mixed"] == 24


def test_the_default_meets_its_targets_on_real_recordings(shared):
    command = shlex.join([sys.executable, "-m", "app", "predict"])
    check = [sys.executable, shared / "checks" / "sequences.py", "--command", command]
    lines = subprocess.run(check, capture_output=True, text=True, check=True).stdout.splitlines()
    figures = {name: (float(coverage), float(top3)) for name, _, _, _, coverage, _, top3 in map(str.split, lines)}
    assert figures["mean"][0] >= 68
    assert figures["mean"][1] >= 91
    assert figures["assembly101"][0] >= 49
