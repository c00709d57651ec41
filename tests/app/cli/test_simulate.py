import csv
import io
import json
import shlex
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-m", "app"]


def exported(tablecoach, data):
    return list(csv.DictReader(io.StringIO(tablecoach.output("export", "-", "--data", data))))


def test_each_action_is_answered_at_once_and_survives_a_kill(tablecoach, data):
    command = [*COMMAND, "simulate", "--script", "-", "--data", data]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as table:
        for line in ("tap start", "place speaker top_left"):
            print(line, file=table.stdin, flush=True)
            answer = json.loads(table.stdout.readline())
        table.kill()
    assert list(answer.items())[:4] == [
        ("state", 32),
        ("advice", "place"),
        ("part", "flashlight"),
        ("slot", "top_middle"),
    ]
    assert [row["step"] for row in exported(tablecoach, data)] == ["top_left"]
    resumed = tablecoach.output("simulate", "--script", "-", "--resume", "--data", data, stdin="tap repeat")
    assert json.loads(resumed) == answer


def test_a_script_saved_on_windows_with_comments_and_capitals_runs(tablecoach, data, tmp_path):
    script = tmp_path / "script.txt"
    script.write_bytes(b"\xef\xbb\xbf# a build\r\nTap Start\r\n\r\n  PLACE\tSpeaker  TOP_LEFT # first\r\n")
    answers = tablecoach.output("simulate", "--script", script, "--data", data).splitlines()
    assert [json.loads(line)["state"] for line in answers] == [0, 32]


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("jump", "Begin with clear, tap"),
        ("tap stop", "Write 'tap start|repeat|previous|next|help|yes|no'"),
        ("place speaker", "Write 'place PART SLOT'"),
        ("place woofer top_left", "Use screen, speaker, flashlight or battery"),
        ("place speaker top", "there is no slot 'top'"),
        ("place screen screen", "Flip first"),
        ("remove top_left", "top_left is empty"),
        ("unplug kettle", "Use camera"),
        ("remove 'top", "quote is not closed"),
    ],
)
def test_a_broken_line_is_named_with_its_cure(tablecoach, tmp_path, line, cure):
    (tmp_path / "script.txt").write_text(f"tap start\n\n{line}\n")
    message = tablecoach.error("simulate", "--script", tmp_path / "script.txt")
    assert "script.txt, line 3" in message
    assert cure in message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["simulate"], "exactly one of"),
        (["simulate", "--builds", "-1"], "--builds"),
        (
            ["simulate", "--builds", "1", "--product", "kettle"],
            "there is no product 'kettle'. Choose gearbox or tablet",
        ),
        (["simulate", "--replay", "nowhere.csv"], "Check the name"),
        (["export", "out.csv", "--data", "nowhere"], "no records in nowhere"),
        (["--data", "somewhere", "export", "out.csv"], "Put --data after the command"),
    ],
)
def test_a_users_error_is_one_line(tablecoach, arguments, message):
    assert message in tablecoach.error(*arguments)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("product = tablet", "line 1"),
        ("[speech]\nenabeld = true", "speech > enabeld: there is no such key"),
        ("speech.words_per_minute = 'fast'", "speech > words_per_minute: 'fast' will not do. It should be"),
        ("product = 'kettle'", "product: there is no product 'kettle'. Choose gearbox, tablet or pump"),
        ("variant = 'gold'", "variant: tablet has no variant 'gold'. Choose standard, long_life or music"),
        ("prediction.predictor = 'magic'", "prediction > predictor: there is no predictor 'magic'"),
        ("format = 2", "format: 2 will not do"),
    ],
)
def test_broken_settings_are_named_with_their_cure(tablecoach, data, settings, message):
    (data / "settings.toml").write_text(settings)
    error = tablecoach.error("simulate", "--builds", 1, "--data", data)
    assert "settings.toml" in error
    assert message in error


def test_the_settings_choose_the_variant(tablecoach, data):
    (data / "settings.toml").write_text("variant = 'long_life'")
    script = "tap start\nplace battery top_middle\nplace flashlight bottom_middle"
    answer = json.loads(tablecoach.output("simulate", "--script", "-", "--data", data, stdin=script).splitlines()[-1])
    assert (answer["state"], answer["advice"]) == (16, "remove")


@pytest.mark.parametrize(("product", "steps"), [("tablet", 7), ("pump", 6)])
def test_a_simulated_class_finishes_its_builds_and_its_export_replays_alike(tablecoach, data, tmp_path, product, steps):
    summary = tablecoach.json("simulate", "--builds", 60, "--seed", 3, "--product", product, "--data", data)
    assert (summary["builds"], summary["finished"], summary["steps"]) == (60, 60, 60 * steps)
    rows = exported(tablecoach, data)
    assert summary["mistakes"] == sum(row["label"] == "mistake" for row in rows) > 0
    assert rows == sorted(rows, key=lambda row: (row["product"], row["run"], int(row["position"])))
    assert all(row["run"].startswith("simulated-") for row in rows)
    assert len({row["step"] for row in rows if row["position"] == "1"}) > 1
    tablecoach.output("export", tmp_path / "class.xlsx", "--data", data)
    again = tablecoach.json("simulate", "--replay", tmp_path / "class.xlsx", "--data", data)
    assert [again[key] for key in ("finished", "steps", "mistakes")] == [60, 60 * steps, summary["mistakes"]]


def test_a_seed_gives_the_same_class(tablecoach, tmp_path):
    first, second, other = (
        tablecoach.json("simulate", "--builds", 30, "--seed", seed, "--data", tmp_path / str(number))
        for number, seed in enumerate([1, 1, 2])
    )
    assert first == second != other


def test_an_untidy_recording_of_an_unknown_product_is_replayed(tablecoach, tmp_path):
    rows = ["1,wheel,attach", "1,wheel,attach", "1,cab,detach", "1,cab,attach", "2,wheel,attach"]
    (tmp_path / "toy.csv").write_text("product,run,step,action\n" + "".join(f"toy,{row}\n" for row in rows))
    summary = tablecoach.json("simulate", "--replay", tmp_path / "toy.csv")
    # The first wheel is a surprise; the cab is all that is left, and the second wheel has been learned.
    expected = {"builds": 2, "finished": 1, "steps": 3, "foreseen": 2, "skipped_rows": 2}
    assert expected.items() <= summary.items()


@pytest.mark.parametrize(("name", "builds"), [("impact", 27), ("assembly101", 198), ("captaincook4d", 217)])
def test_real_recordings_are_all_guided(tablecoach, shared, name, builds):
    assert tablecoach.json("simulate", "--replay", shared / "data" / "sequences" / f"{name}.csv")["builds"] == builds


@pytest.mark.parametrize(("options", "builds"), [([], "200"), (["--vision"], "6")])
def test_the_acceptance_check_of_builds_passes(shared, options, builds):
    simulate = shlex.join([*COMMAND, "simulate", *options])
    command = [sys.executable, shared / "checks" / "builds.py", "--command", simulate, "--builds", builds]
    assert subprocess.run(command, capture_output=True, text=True).stdout == f"{builds} builds agree with the table\n"
