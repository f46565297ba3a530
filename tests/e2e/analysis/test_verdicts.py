"""The verdicts of the transformers CI's bisection, which come hours after their run."""

import json
import os
import time

import pytest

from harness.drops import MODELS_JOB, days_ago, entry, failing, model_results, node_id, put, put_collated, put_results
from harness.exporter import metrics, replay, run, write_config
from harness.monitoring import prometheus_config
from harness.paths import ROOT
from harness.verdicts import CULPRIT, LOGINS, put_verdicts, verdict
from harness.waiting import wait_until

REPOSITORY = "https://github.example/fork/transformers"
PULL_REQUEST = f"{REPOSITORY}/pull/4321"
BISECTED = f"Bisected to commit {CULPRIT[:12]}, pull request #4321 ({PULL_REQUEST})."


@pytest.fixture
def drops(tmp_path):
    """Four tests of bert began to fail three days ago."""
    for age in range(4, 8):
        put_results(tmp_path / "drops" / days_ago(age), bert=entry())
    put_results(tmp_path / "drops" / days_ago(3), bert=failing("bert", 4))
    return tmp_path / "drops"


def with_links(drops):
    return write_config(drops.parent / "links.yml", repository_url=REPOSITORY)


def shown(drops):
    """{(test, GPU mode): verdict} in the JSON report."""
    [latest] = json.loads(run("report", "--format=json", f"--source=amd={drops}").stdout)["runs"]
    tests = [test for model in latest["models"] for test in model["failing_tests"]]
    return {(test["test"].split("::")[-1], test["gpu_mode"]): test["verdict"] for test in tests}


def kinds(drops):
    return {key: found["kind"] for key, found in shown(drops).items() if found}


@pytest.mark.asan
def test_every_kind_of_verdict_is_shown_and_no_login(drops, start):
    put_verdicts(
        drops / days_ago(3),
        bert=[
            verdict("bert", "test_0", pr_number="4321"),
            verdict("bert", "test_1", bad_commit=None),
            verdict("bert", "test_2", bad_commit=None, status="flaky: test both passed and failed"),
            verdict("bert", "test_3", bad_commit="<b>no hash</b>"),
            verdict("bert", "test_that_passes"),
        ],
    )
    source = f"--source=amd={drops}"
    found = shown(drops)
    assert [found[f"test_{i}", "single"]["kind"] for i in range(4)] == ["culprit", "no_culprit", "flaky", "no_culprit"]
    assert found["test_0", "single"].items() >= {"commit": CULPRIT, "pull_request": 4321}.items()

    assert "#4321. " in metrics(source).label_values("tcid_finding", "description", model="bert").pop()

    daemon = start.exporter(source, with_links(drops))
    scrape = daemon.wait_for(lambda scrape: len(scrape.select("tcid_finding", model="bert")), 1)
    [description] = scrape.label_values("tcid_finding", "description", model="bert")
    assert f"{BISECTED} Bisection took 1 test for flaky." in description
    page = daemon.get("/models/bert").text
    assert f'href="{PULL_REQUEST}"' in page and f'href="{REPOSITORY}/commit/{CULPRIT}"' in page
    reports = [run("report", source, *flags).stdout for flags in ((), ("--model=bert",), ("--format=markdown",))]
    assert all(CULPRIT[:12] in report and "4321" in report for report in reports)
    everything = page + "".join(reports) + daemon.get("/metrics").text + run("report", "--format=json", source).stdout
    assert not any(login in everything for login in LOGINS)


def test_a_verdict_lasts_as_long_as_the_failure(drops):
    put_verdicts(drops / days_ago(3), bert=[verdict("bert", "test_0"), verdict("bert", "test_1")])
    put_results(drops / days_ago(2), bert=failing("bert", 1))
    put_results(drops / days_ago(1), bert=failing("bert", 2))
    assert kinds(drops) == {("test_0", "single"): "culprit"}


def test_it_is_not_given_to_an_older_failure_on_several_gpus_and_finds_a_cut_id(tmp_path):
    old, new = node_id("bert", "test_old"), node_id("bert", "test_new[a")
    put_results(tmp_path / days_ago(2), bert=entry(multi=[old]))
    put_results(tmp_path / days_ago(1), bert=entry(single=[old, new], multi=[old, new]))
    put_collated(tmp_path / days_ago(1), "single", bert=[("failed", f"{new} b] - ValueError: no")])
    put_verdicts(tmp_path / days_ago(1), bert=[verdict("bert", "test_old"), verdict("bert", "test_new[a")])
    assert set(kinds(tmp_path)) == {("test_old", "single"), ("test_new[a b]", "single"), ("test_new[a", "multi")}


def test_a_job_that_is_one_model_gets_its_verdicts(tmp_path):
    job = "ci_results_run_examples_gpu"
    put(tmp_path / days_ago(1) / job / "example_results.json", failing("any", 1))
    put_verdicts(tmp_path / days_ago(1), job, other_name=[verdict("any", "test_0")])
    assert kinds(tmp_path) == {("test_0", "single"): "culprit"}


def test_verdicts_change_no_count_and_no_alert_and_make_no_run(drops):
    source = f"--source=amd={drops}"

    def outcome():
        names = {"tcid_tests", "tcid_finding", "tcid_run_info", "tcid_run_timestamp_seconds", "tcid_store_runs"}
        alerts = [{key: value for key, value in alert.items() if key != "verdicts"} for alert in replay(source)]
        return metrics(source).series(names, without={"description"}), alerts

    before = outcome()
    for age in (3, 2):
        put_verdicts(drops / days_ago(age), bert=[verdict("bert", "test_0")])
    assert outcome() == before
    assert "it has bisect verdicts, but no results" in run("check", source).stdout


def test_with_no_run_folder_they_join_the_run_before_them_however_late(tmp_path):
    results = put(tmp_path / "model_results.json", model_results(bert=failing("bert", 1)))
    os.utime(results, (time.time() - 20 * 3600,) * 2)
    put_verdicts(tmp_path, ".", bert=[verdict("bert", "test_0")])
    assert kinds(tmp_path) == {("test_0", "single"): "culprit"}


def test_cut_verdicts_are_rejected_but_leave_their_run_whole(tmp_path):
    put_collated(tmp_path / days_ago(1), "single", bert=[("passed", node_id("bert", "test_0"))])
    put(tmp_path / days_ago(1) / MODELS_JOB / "new_failures_with_bad_commit.json", '{"models_bert": {')
    found = metrics(f"--source=amd={tmp_path}", status=1)
    assert found.value("tcid_source_rejected_files", reason="truncated") == 1
    assert not found.select("tcid_finding")


@pytest.mark.slow
@pytest.mark.parametrize("later_runs", [0, 2], ids=["before the next run", "after it"])
def test_a_firing_alert_gains_the_culprit_and_stays_the_same_alert(drops, start, later_runs):
    for age in range(later_runs):
        put_results(drops / days_ago(2 - age), bert=failing("bert", 4))
    daemon = start.exporter(f"--source=amd={drops}", with_links(drops))
    prometheus = start.prometheus(prometheus_config(daemon.address, None, ROOT / "config/alerts.yml"))

    def regressions(saying):
        alerts = [it for it in prometheus.api("alerts")["alerts"] if it["labels"]["alertname"] == "TcidModelRegression"]
        return [it for it in alerts if saying in it["annotations"]["description"]]

    [before] = wait_until(lambda: regressions("4 tests of bert"))
    put_verdicts(drops / days_ago(3), bert=[verdict("bert", "test_0")])
    [after] = wait_until(lambda: regressions(BISECTED))

    assert (after["labels"], after["activeAt"]) == (before["labels"], before["activeAt"])
    assert len(regressions("")) == 1
