"""The list, the gauges, the alerts and the gate agree on what is flaky. All results are made up."""

import json
import random

import pytest

from harness.drops import case, cases, junit, put
from harness.exporter import metrics, run
from harness.made_up_ci import CALM_RUNS, MODELS, Ci, day
from harness.uploads import upload, upload_config

FLAKE, OTHER = "TimeoutError: no answer in 30 s", "KeyError: 'total'"


def play(ci, letters, hardware="amd"):
    for letter in letters:
        ci.add(hardware, bert={0: FLAKE} if letter == "F" else {})


def flaky_tests(ci):
    return json.loads(run("report", "--flaky", "--format=json", ci.config).stdout)["tests"]


def gate_kind(ci, message, hardware="amd"):
    report = put(ci.folder / "pr.xml", junit(case("tests.models.bert.T", "test_0", "failed", message)))
    flags = f"--hardware={hardware}", "--allow-subset", "--format=json"
    (suite,) = json.loads(run("gate", ci.config, *flags, report, status=(0, 3)).stdout)["suites"]
    return next(kind for kind in ("new", "flaky", "already_failing") if suite[kind])


def states(ci, hardware="amd"):
    return {it.labels["state"] for it in metrics(ci.config).select("tcid_model_failing_tests", hardware=hardware)}


@pytest.mark.parametrize("letters, is_flaky", [("PFFFPFFFPFFFPPPPPP", True), ("PPPFPP", False), ("FPFP", True)])
def test_all_agree_on_whether_a_test_is_flaky(tmp_path, letters, is_flaky):
    ci = Ci(tmp_path)
    play(ci, letters)
    assert [it["causes"] for it in flaky_tests(ci)] == [[FLAKE]] * is_flaky
    assert len(metrics(ci.config).select("tcid_test_flake_ratio")) == is_flaky
    assert gate_kind(ci, FLAKE.replace("30", "31")) == ("flaky" if is_flaky else "new")
    assert gate_kind(ci, OTHER) == "new"
    play(ci, "F")
    assert states(ci) == {"intermittent" if is_flaky else "new"}


def test_a_test_that_flakes_on_one_hardware_is_flaky_with_that_cause_on_all(tmp_path):
    ci = Ci(tmp_path, ("amd", "nvidia"))
    play(ci, "FPFP", "nvidia")
    assert gate_kind(ci, FLAKE) == "flaky"
    play(ci, "PPFF")
    assert states(ci) == {"intermittent"}
    (finding,) = metrics(ci.config).select("tcid_finding")
    assert "no commit is blamed" in finding.labels["description"] and "c10" not in finding.labels["description"]
    (incident,) = ci.incidents()
    assert (incident["flaky"], incident["first_bad"]["commit"]) == (True, None)

    play(ci, "FFFF")
    (broken,) = ci.incidents()
    assert (broken["incident"], broken["flaky"], broken["first_bad"]["commit"]) == (incident["incident"], False, "c10")


def test_recoveries_from_failures_with_no_message_count_only_for_a_while(tmp_path):
    ci = Ci(tmp_path)
    for outcome in ({0: ""}, {}) * 2:
        ci.add(bert=outcome)
    assert len(flaky_tests(ci)) == 1
    ci.add(times=11)
    assert flaky_tests(ci) == []


def test_a_test_that_has_become_much_flakier_is_said_to_and_has_its_new_rate(tmp_path):
    ci = Ci(tmp_path)
    play(ci, "PPF" + "P" * 12 + "F" + "P" * 20 + "FPFPPFPFFPPFPFP")
    (test,) = flaky_tests(ci)
    assert test["flakier"]["since"][:10] == day(CALM_RUNS + 36) and test["flakier"]["ratio_before"] == 2 / 44
    assert (test["flakes"], test["runs"]) == (7, 15)
    assert f"flakier since {day(CALM_RUNS + 36)}; 5% before" in run("report", "--flaky", ci.config).stdout
    assert all(alert["flaky"] for alert in ci.regressions())


def test_a_steady_rate_of_flakes_is_seldom_taken_for_a_rise(tmp_path):
    ci, draw = Ci(tmp_path), random.Random(1)
    ci.runs["amd"] = 0
    for _ in range(58):
        ci.add(bert={test: FLAKE for test in range(20) if draw.random() < 0.15})
    tests = flaky_tests(ci)
    assert len(tests) == 20 and sum(bool(it["flakier"]) for it in tests) <= 2


def report(message=None):
    return junit(
        cases("vit", 5), case("tests.test_cart", "test_total", "failed" if message else "passed", message or "")
    )


@pytest.mark.parametrize("second", [{"run": 2, "attempt": 2}, {"run": 3}])
def test_a_flake_in_a_pull_request_counts_for_the_default_branch(start, tmp_path, second):
    exporter = start.exporter(upload_config(tmp_path))

    def get(path):
        return json.loads(exporter.get(f"/api/v1/{path}").text)

    upload(exporter, report(), run=1, commit="aaaaaaa")
    upload(exporter, report(FLAKE), run=2, attempt=1, branch="pull/1", commit="bbbbbbb")
    upload(exporter, report(), branch="pull/1", commit="bbbbbbb", **second)
    # Another commit that passes is a fix.
    upload(exporter, report(OTHER), run=4, branch="pull/2", commit="ccccccc")
    upload(exporter, report(), run=5, branch="pull/2", commit="ddddddd")
    upload(exporter, report(FLAKE), run=6, branch="pull/3", commit="eeeeeee")
    upload(exporter, report(OTHER), run=7, branch="pull/4", commit="fffffff")
    exporter.wait_until(lambda: "pull/4" in exporter.get("/api/v1/pull-requests").text and get("flaky")["tests"])

    (test,) = get("flaky")["tests"]
    assert (test["test"], test["causes"], test["flakes_on_other_branches"]) == (
        "tests.test_cart::test_total",
        [FLAKE],
        1,
    )
    assert [get(f"gate?branch=pull/{number}")["passed"] for number in (3, 4)] == [True, False]
    upload(exporter, report(FLAKE), run=8, commit="1111111")
    exporter.wait_for(lambda scrape: scrape.label_values("tcid_model_failing_tests", "state"), {"intermittent"})


def test_a_retry_after_an_outage_makes_nothing_flaky(tmp_path):
    ci = Ci(tmp_path)
    ci.add(**dict.fromkeys(MODELS, dict.fromkeys(range(4), "ConnectionError: refused")))
    folder = tmp_path / "amd" / day(CALM_RUNS)
    put(folder / "attempt-2/report.xml", (tmp_path / "amd" / day(0) / "report.xml").read_text())
    assert len(metrics(ci.config).select("tcid_model_flaky_tests")) == len(MODELS)
    assert flaky_tests(ci) == []
