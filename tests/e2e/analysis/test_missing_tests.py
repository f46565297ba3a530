"""Missing tests, renamed files and silence, in every output. All results are made up."""

import json
import os
import random
import re
import time
from urllib.parse import quote

import pytest

from harness.drops import DAY, case, junit, put
from harness.exporter import metrics, replay, run, write_config

NOW = int(time.time())


def module(name, tests=5, failing=0, status="passed"):
    return "".join(case(f"tests.test_{name}", f"test_{i}", "failed" if i < failing else status) for i in range(tests))


def modules(count=40, **options):
    return [module(f"m{number}", **options) for number in range(count)]


def source(folder, builds, times=None, **settings):
    """Each build is a list of modules. By default they are ten minutes apart, and the last is recent."""
    for number, build in enumerate(builds):
        at = times[number] if times else NOW - 600 * (len(builds) - number) - DAY
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))
        put(folder / f"drops/build-{number + 1}/junit.xml", junit(*build, timestamp=stamp))
    return write_config(folder / "exporter.yml", sources=[{"hardware": "ci", "path": "drops", "wait": 0}], **settings)


def open_alerts(config):
    return [(it["alert"], it["model"]) for it in json.loads(run("report", config, "--format=json").stdout)["alerts"]]


def test_many_models_that_each_lose_a_few_tests_make_an_incomplete_run(start, tmp_path):
    config = source(tmp_path, [modules(failing=1)] * 12 + [modules(tests=1)])
    exporter = start.exporter(config)

    scrape = exporter.scrape()
    assert scrape.value("tcid_run_missing_tests", scope="all") == 160
    assert scrape.value("tcid_run_incomplete_models", scope="all") == 40
    assert scrape.value("tcid_model_missing_tests", model="tests.test_m7") == 4
    assert open_alerts(config) == [("TcidModelIncomplete", None)]
    assert "<title>ci: incomplete, 160 missing</title>" in exporter.get("/badge.svg").text
    assert "incomplete (0.00%, 160 missing)" in run("report", config).stdout
    assert "160 of the usual 200 tests are missing" in exporter.get("/").text
    for page in ("/", "/runs", "/compare"):
        assert "160&nbsp;missing" in exporter.get(page).text, page
    assert "4&nbsp;missing" in exporter.get("/models/tests.test_m7").text
    assert json.loads(exporter.get("/api/v1/runs").text)["runs"][0]["missing_tests"] == 160


@pytest.mark.parametrize("rest", [modules(4), modules(tests=1), modules(status="skipped")[1:] + modules(1)])
def test_a_loss_of_most_tests_stays_until_it_is_marked_known(tmp_path, rest):
    builds = [modules()] * 8 + [rest] * 30
    assert open_alerts(source(tmp_path, builds))
    assert "incomplete" in run("report", source(tmp_path, builds)).stdout

    known = source(tmp_path, builds, known_issues=[{"model": ".*", "reason": "moved to another CI"}])
    assert not open_alerts(known) and not metrics(known).select("tcid_model_incomplete")


def test_a_smaller_loss_becomes_normal_and_a_large_one_ends_when_the_tests_return(tmp_path):
    assert open_alerts(source(tmp_path / "a", [modules()] * 8 + [modules(tests=4)] * 7))
    assert not open_alerts(source(tmp_path / "b", [modules()] * 8 + [modules(tests=4)] * 8))
    assert not open_alerts(source(tmp_path / "c", [modules()] * 8 + [modules(4)] * 20 + [modules()]))


def test_a_few_deleted_tests_raise_no_alert(tmp_path):
    before, after = [*modules(), module("small", 3)], [module("m0", 4), *modules()[1:]]
    config = source(tmp_path, [before] * 8 + [after] * 3)
    assert replay(config) == []
    assert metrics(config).value("tcid_run_missing_tests", scope="all") == 3


@pytest.mark.parametrize("old, new", [("tests.test_search", "tests.test_index"), ("com.shop.Old", "com.shop.New")])
def test_a_renamed_file_raises_no_alert_and_its_tests_keep_their_history(start, tmp_path, old, new):
    def build(classname, flakes, breaks):
        statuses = {"flaky": flakes, "broken": breaks, **{f"steady_{i}": False for i in range(6)}}
        return [*modules(3), *(case(classname, it, "failed" if bad else "passed") for it, bad in statuses.items())]

    builds = [build(old if day < 16 else new, day in (2, 6, 11), day >= 14) for day in range(18)]
    config = source(tmp_path, builds)
    exporter = start.exporter(config)

    assert not [it for it in replay(config) if it["alert"] != "TcidModelRegression"]
    assert not exporter.scrape().select("tcid_model_incomplete")
    (latest,) = json.loads(exporter.get("/api/v1/summary").text)["runs"]
    (failing,) = [test for model in latest["models"] for test in model["failing_tests"]]
    assert (failing["test"], failing["first_bad"]["run"], failing["regression"]) == (f"{new}::broken", "build-15", True)
    assert f"{new}::flaky" in exporter.get("/api/v1/flaky").text
    assert f"{old}::flaky" not in exporter.get("/api/v1/flaky").text
    story = f"test?id={quote(new + '::flaky')}"
    results = json.loads(exporter.get(f"/api/v1/{story}").text)["results"]
    assert [it["run"] for it in results if it["outcome"] == "failed"] == ["build-12", "build-7", "build-3"]
    for link in set(re.findall(r'href="(/models/[^"#]*)', exporter.get(f"/{story}").text)):
        assert exporter.get(link.replace("&amp;", "&")).status == 200, link


def cart_cases(name, numbers):
    return "".join(case(f"tests.test_{name}", f"test_cart_{number}", "passed") for number in numbers)


@pytest.mark.parametrize("names", [("add", "remove"), ("cart", "remove"), ("m0", "m0")])
def test_tests_that_move_to_other_files_are_not_missing(tmp_path, names):
    after = [*modules(4), cart_cases(names[0], range(5)), cart_cases(names[1], range(5, 10))]
    config = source(tmp_path, [[*modules(4), cart_cases("cart", range(10))]] * 8 + [after] * 2)
    assert replay(config) == []
    assert metrics(config).value("tcid_run_missing_tests", scope="all") == 0


def test_a_loss_soon_after_the_suite_grew_is_seen(tmp_path):
    config = source(tmp_path, [modules(4)] * 5 + [modules(4, tests=50)] * 3 + [modules(4)] * 10)
    assert metrics(config).value("tcid_run_missing_tests", scope="all") == 180


def test_an_unreadable_newest_run_shows_where_folders_are_named_by_commits(tmp_path):
    for number, commit in enumerate(("fe12ab34", "0c9d8e7f", "a1b2c3d4")):
        body = junit(*modules(2))
        path = put(tmp_path / f"drops/{commit * 5}/junit.xml", body[:-30] if number == 2 else body)
        os.utime(path, (NOW - DAY + 600 * number,) * 2)
    (latest,) = json.loads(run("report", f"--source=ci={tmp_path / 'drops'}", "--format=json", status=(0, 1)).stdout)[
        "runs"
    ]
    assert latest["unread_newer"]


def test_one_new_file_does_not_stand_in_for_several_lost_ones(tmp_path):
    config = source(tmp_path, [modules(6)] * 8 + [[*modules(3), module("m5_renamed")]])
    assert open_alerts(config) == [("TcidModelIncomplete", "tests.test_m3"), ("TcidModelIncomplete", "tests.test_m4")]


def test_the_change_says_when_it_is_not_of_all_models(tmp_path):
    config = source(tmp_path, [[module("a", 20, 2)]] * 4 + [[module("a", 20, 1), module("b", 10, 10)]])
    words = "-5.00 points against a baseline of 10.00%, in the modules that can be compared (5.00%)"
    assert words in run("report", config).stdout


MONDAY = 1_767_571_200  # 2026-01-05
HOUR = 3600
DRAW = random.Random(1)
# The times of a stream's runs, and for how many hours after the last one the next is not overdue.
RHYTHMS = {
    "nightly": ([day * DAY + DRAW.randrange(HOUR) for day in range(20)], 43),
    "nightly with a run by hand and a missed night": ([d * DAY for d in (*range(9), 5.4, *range(10, 20))], 42),
    "weekdays, after a Thursday": ([day * DAY for day in range(25) if day % 7 < 5], 42),
    "weekdays, after a Friday": ([day * DAY for day in range(26) if day % 7 < 5], 90),
    "weekly": ([week * 7 * DAY for week in range(6)], 186),
    "hourly": ([hour * HOUR for hour in range(24 * 8)], 19),
    "a young nightly with a run by hand": ([d * DAY for d in (*range(7), 2.4)], 42),
    "nightly with several runs by hand": ([d * DAY for d in (*range(18), 5.4, 9.3, 12.7)], 42),
    "Monday, Wednesday and Friday": ([day * DAY for day in range(26) if day % 7 in (0, 2, 4)], 90),
    "twice a day": ([day * DAY + hour * HOUR for day in range(10) for hour in (2, 10)], 34),
    "pushes": ([d * DAY + DRAW.randrange(9 * HOUR) for d in range(40) for _ in range(DRAW.randrange(4))], None),
    "even pushes for a day": ([minute * 60 for minute in range(0, 600, 15)], None),
}


@pytest.mark.parametrize("rhythm", RHYTHMS)
def test_a_run_is_due_by_the_rhythm_of_those_before(tmp_path, rhythm):
    offsets, hours = RHYTHMS[rhythm]
    times = sorted(MONDAY + offset for offset in offsets)
    config = source(tmp_path, [modules(1)] * len(times), times)

    due = [sample.value for sample in metrics(config).select("tcid_run_due_timestamp_seconds")]

    assert due == ([pytest.approx(times[-1] + hours * HOUR, abs=HOUR)] if hours else [])
    ended = [it for it in replay(config) if it["alert"] == "TcidRunOverdue" and it["end"]]
    assert len(ended) == ("missed" in rhythm)
