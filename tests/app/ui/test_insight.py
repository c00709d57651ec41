"""Each chart's numbers, against values worked out here from the raw events."""

import sqlite3
import time
from collections import Counter, defaultdict
from contextlib import closing
from datetime import date, timedelta
from statistics import mean, median

import pytest

from app.records.builds import BuildLog
from app.training.mastery import Standing
from app.ui.listing import Listing
from app.ui.plots import Bars, Columns, Curve
from app.ui.supervisor.product_map import ProductMap
from config.folders import Realm
from scripts.finger import wait_until

FILTERS = {
    (): lambda build: True,
    ("Everyone", "Trainees"): lambda build: build["group"] == "trainee",
    ("All time", "Last 30 days"): lambda build: date.today() - date.fromtimestamp(build["time"]) < timedelta(30),
}


def raw_builds(data):
    with closing(sqlite3.connect(data / "records.db")) as db:
        db.row_factory = sqlite3.Row
        query = (
            "SELECT builds.id, time, person_id, `group` FROM builds JOIN people ON people.id = person_id ORDER BY time"
        )
        builds, numbers = [dict(row) for row in db.execute(query)], Counter()
        for build in builds:
            events = db.execute("SELECT * FROM events WHERE build_id = ? ORDER BY sequence", [build["id"]]).fetchall()
            numbers[build["person_id"]] += 1
            build["number"] = numbers[build["person_id"]]
            build["wrong"] = [(each["step"], each["part"]) for each in events if each["label"] == "mistake"]
            build["helped"] = {each["step"] for each in events if each["kind"] in ("stalled", "help_asked")} - dict(
                build["wrong"]
            ).keys()
            build["order"] = tuple(dict.fromkeys(each["step"] for each in events if each["label"] == "correct"))
            build["seconds"] = next(each["end_s"] for each in events if each["kind"] == "finished")
    return builds


def by_number(builds, summarise, value):
    groups = defaultdict(list)
    for build in builds:
        groups[build["number"]].append(value(build))
    return pytest.approx({number: summarise(values) for number, values in groups.items()})


def points(curve):
    return dict(zip(*(axis.tolist() for axis in curve.line.getData()), strict=True))


def bars(chart):
    labels = [label for _, label in chart.plot.getAxis("left")._tickLevels[0]]
    return [dict(zip(labels, series.opts["width"], strict=True)) for series in chart.bars]


@pytest.fixture
def finger(classroom, open_window):
    finger = open_window(size=(1920, 1080))
    finger.unlock()
    return finger


@pytest.mark.parametrize("taps", FILTERS)
def test_the_charts_of_mistakes_learning_and_orders(finger, classroom, tablet, taps):
    builds = list(filter(FILTERS[taps], raw_builds(classroom)))
    finger.go("Mistakes", *taps)
    page, wrong = finger.desk.page, Counter(each for build in builds for each in build["wrong"])
    mistakes, helped = bars(page.findChild(Bars))
    for step in tablet.step:
        assert mistakes[page.step_name(step)] == pytest.approx(
            100 * sum(n for (at, _), n in wrong.items() if at == step) / len(builds)
        )
        assert helped[page.step_name(step)] == pytest.approx(
            100 * sum(step in build["helped"] for build in builds) / len(builds)
        )
    assert {(each.step, each.part): each.times for each in page.findChild(Listing).items} == wrong
    marks = page.findChild(ProductMap).marks
    assert marks.keys() == {step for step, _ in wrong}
    for step, mark in marks.items():
        assert mark.text == f"{wrong[step, mark.part]}×" == f"{max(n for (at, _), n in wrong.items() if at == step)}×"

    finger.go("Learning")
    log = BuildLog(finger.window.station.database, Realm.SIMULATED)

    def mastery(build):
        return 100 * mean(Standing.of(log.practices(build["person_id"], "tablet")[: build["number"]]).known.values())

    assert list(map(points, finger.desk.page.findChildren(Curve))) == [
        by_number(builds, mean, mastery),
        by_number(builds, median, lambda build: build["seconds"]),
        by_number(builds, mean, lambda build: len(build["wrong"])),
        by_number(builds, len, bool),
    ]

    finger.go("Sequences")
    page, times = finger.desk.page, defaultdict(list)
    for build in builds:
        times[build["order"]].append(build["seconds"])
    listed = page.findChild(Listing).items
    assert [order.builds for order in listed] == sorted(map(len, times.values()), reverse=True)[:50]
    assert all(order.builds == len(times[order.steps]) for order in listed)
    assert list(bars(page.findChild(Bars))[0].values()) == pytest.approx(
        sorted(median(each) for each in times.values() if len(each) >= 5)[:5]
    )
    marks = page.findChild(ProductMap).marks
    assert sorted(marks, key=lambda step: marks[step].text) == list(listed[0].steps)
    finger.go("Builds")
    assert [entry.build_id for entry in finger.desk.page.findChild(Listing).items[:]] == [
        each["id"] for each in builds[::-1]
    ]


def test_the_charts_of_today_and_of_one_person(finger, classroom, tablet):
    builds, page = raw_builds(classroom), finger.desk.page
    days = Counter(date.fromtimestamp(build["time"]) for build in builds)
    assert page.findChild(Columns).bars.opts["height"] == [
        days[date.today() - timedelta(ago)] for ago in range(13, -1, -1)
    ]
    finger.go("Simulated trainee 3")
    station, page = finger.window.station, finger.desk.page
    standing = Standing.of(station.log.practices(station.people.named(page.title).person_id, "tablet"))
    assert points(page.findChild(Curve)) == {n: 100 * point.mastery for n, point in enumerate(standing.curve, 1)}
    expected = {page.step_name(step): 100 * standing.mastery(step, time.time()) for step in tablet.step}
    assert bars(page.findChild(Bars)) == [pytest.approx(expected, abs=0.01)]


def test_predictors_score_as_the_command_scores_them_and_one_tap_switches(finger, classroom, tablecoach):
    finger.go("Predictors")
    page = finger.desk.page
    wait_until(lambda: not page.errands.busy)
    results = tablecoach.json("evaluate", "--data", classroom, "--repeats", 3, "--predictor", "backoff,markov,ppm")[
        "results"
    ]
    (shown,) = bars(next(chart for chart in page.findChildren(Bars) if chart.isVisible()))
    assert len(shown) == 8
    assert [shown[each["predictor"]] for each in results] == pytest.approx(
        [each["coverage"] for each in results], abs=0.06
    )
    finger.go("ppm")
    assert 'predictor = "ppm"' in (classroom / "settings.toml").read_text()
    assert finger.buttons()["ppm"].cells[-1].text == "In use"
