"""The weekly report and its gauges, for three made-up weeks of one build a day, at 06:00 from 2026-03-01."""

import json

import pytest

from harness.builds import case, id_of, put_build
from harness.drops import DAY, put
from harness.exporter import run, write_config

HOUR = 3600
#                  1       8      15
TESTS = {
    "test_early": "PPPPPPPPFFPPPPPPPPPPP",
    "test_fixed": "PPPPPPPPPPPPPFFFPPPPP",
    "test_stays": "PPPPPPPPPPPPPPPPPPPFF",
    "test_flaky": "PPPPPPPPPPRPPPPPRFPPP",
}
WEEK = "from=2026-03-15&to=2026-03-21"


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for day in range(1, 22):
        cases = [case(name, it[day - 1], 2, f"ValueError: {name[5:]} fault", name[5:]) for name, it in TESTS.items()]
        cases.append(case("test_slow", "P", 10 if day < 15 else 30))
        put_build(folder / "drops", day, *cases, commit=f"abcdef{18 if day == 19 else day:02}")
    return write_config(
        folder / "a.yml",
        sources=[{"hardware": "cpu", "path": "drops", "expected_every": "1d", "grace": "6h"}],
        codeowners=put(folder / "CODEOWNERS", "/tests/models/fixed/ @a @b\n/tests/models/flaky/ @b\n"),
        known_issues=[{"test": "test_gone", "expires": "2026-03-10", "owner": "@c", "reason": "<b>|old"}],
    )


@pytest.fixture(scope="module")
def exporter(start_for_module, config):
    return start_for_module.exporter(config, "--web.external-url=https://ci.example/tcid")


def weekly(exporter, query=WEEK):
    return json.loads(exporter.get(f"/api/v1/weekly?{query}").text)


def test_red_time(exporter):
    red = weekly(exporter)["red"]
    # From the start until the 17th, the 18th, and from the 20th on. Before: the 9th, the 10th, and from the 14th on.
    assert (red["red_seconds"], red["green_seconds"], red["runs"], red["failed_runs"]) == (5 * DAY, 2 * DAY, 7, 5)
    assert (red["before"]["red_seconds"], red["before"]["failed_runs"]) == (2 * DAY + 18 * HOUR, 3)


def test_time_with_no_run_is_not_green(exporter):
    first = weekly(exporter, "to=2026-03-01")["red"]
    assert (first["red_seconds"], first["green_seconds"]) == (0, 18 * HOUR)
    assert weekly(exporter, "from=2026-06-01")["red"]["green_seconds"] == 0
    assert "No run took place" in exporter.get("/weekly?from=2026-06-01").text


def test_a_past_day_gives_the_week_up_to_its_run(exporter):
    found = weekly(exporter, "at=2026-03-14")
    assert (found["from"], found["red"]["runs"], found["red"]["failed_runs"]) == ("2026-03-07T06:00:00Z", 7, 3)


def test_incidents(exporter):
    found = weekly(exporter)
    before = {"opened": 2, "closed": 1, "still_open": 1, "time_to_fix_seconds": 2 * DAY}
    assert found["incident_counts"] == before | {"opened": 1, "time_to_fix_seconds": 3 * DAY, "before": before}
    assert [it["models"] for it in found["incidents"]] == [["stays"], ["fixed"]]


def test_flaky_and_slow_tests(exporter):
    found = weekly(exporter)
    (flaky,) = found["flaky_tests"]
    # One retry of 2 seconds, and the whole of the 19th, which ran the commit of the 18th again.
    assert (flaky["test"], flaky["failed_runs"], flaky["retries"]) == (id_of("test_flaky", "flaky"), 1, 1)
    assert (flaky["rerun_seconds"], flaky["before"]["rerun_seconds"]) == (2 + 38, 2)
    slowest = found["slowest_tests"][0]
    assert (slowest["test"], slowest["seconds"], slowest["seconds_before"]) == (id_of("test_slow"), 30, 10)


def test_by_owner(exporter):
    assert {
        it["owner"]: (it["incident_counts"]["closed"], it["flakes"]["failed_runs"], it["issues_to_review"])
        for it in weekly(exporter)["by_owner"]
    } == {None: (0, 0, 0), "@a": (1, 0, 0), "@b": (1, 1, 0), "@c": (0, 0, 1)}
    own = weekly(exporter, f"{WEEK}&owner=@a")
    assert ([it["models"] for it in own["incidents"]], own["flaky_tests"], own["known_issues"]) == ([["fixed"]], [], [])
    assert [it["test"] for it in own["slowest_tests"]] == [id_of("test_fixed", "fixed")]


def test_the_gauges_give_the_figures_of_the_week_up_to_the_newest_run(exporter):
    found, gauges = weekly(exporter, "to=2026-03-21T06:00:01Z"), exporter.scrape()
    assert gauges.value("tcid_weekly_red_seconds") == found["red"]["red_seconds"] == 5 * DAY
    counts = found["incident_counts"]
    assert gauges.by("tcid_weekly_incidents", "event") == {"opened": counts["opened"], "closed": counts["closed"]}
    assert gauges.value("tcid_weekly_time_to_fix_seconds") == counts["time_to_fix_seconds"] == 3 * DAY


def test_the_command_and_the_markdown(exporter, config):
    flags = "report", config, "--weekly", "--from=2026-03-15", "--to=2026-03-21"
    assert json.loads(run(*flags, "--format=json").stdout) | {"paging": None} == weekly(exporter) | {"paging": None}
    assert "Median time to fix" in run(*flags).stdout
    markdown = exporter.get(f"/api/v1/weekly?{WEEK}&format=markdown").text
    assert "](<https://ci.example/tcid/incidents/2026-03-20-" in markdown
    assert "expired after 2026-03-10" in markdown and "<b>" not in markdown


def test_the_command_keeps_to_one_owner(exporter, config):
    flags = "report", config, "--weekly", "--from=2026-03-15", "--to=2026-03-21", "--format=json"
    own = json.loads(run(*flags, "--owner=@a").stdout)
    assert [it["models"] for it in own["incidents"]] == [["fixed"]]
    assert own | {"paging": None} == weekly(exporter, f"{WEEK}&owner=@a") | {"paging": None}
    assert "there is no owner called @d" in run(*flags, "--owner=@d", status=2).stderr
    assert "--owner narrows only" in run("report", config, "--flaky", "--owner=@a", status=2).stderr


@pytest.mark.parametrize("query", ["from=soon", "from=2026-03-09&to=2026-03-01", "from=2020-01-01&to=2026-01-01"])
def test_a_period_that_cannot_be_is_refused(exporter, query):
    assert weekly(exporter, query)["status"] == 400
