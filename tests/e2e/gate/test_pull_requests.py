"""Main, a release branch and two pull requests, from their uploads to Prometheus's alerts and the gate's page."""

import html
import json
import re
import urllib.parse

import pytest

from harness.drops import cases, days_ago, junit, put
from harness.exporter import run
from harness.monitoring import prometheus_config
from harness.paths import ROOT
from harness.uploads import NO_CI, TOKEN, upload, upload_config
from harness.waiting import wait_for


def results(failed):
    return junit(cases("bert", 30 - failed, failed))


@pytest.fixture
def exporter(tmp_path, start):
    """Main has one old failure. The release branch has just broken 4 tests."""
    exporter = start.exporter(upload_config(tmp_path, branches=["main", "release-.*"]))
    for build in range(1, 9):
        for branch, failed in ("main", 1), ("release-1", 4 if build == 8 else 0):
            place = {"run": build, "branch": branch, "commit": f"{branch[0]}{build}", "time": days_ago(9 - build)}
            upload(exporter, results(failed), hardware="linux", shard="1/1", **place)
    exporter.wait_for_value("tcid_store_runs", 16)
    return exporter


def run_job(exporter, folder, number, failed, base_branch="main"):
    """Uploads and gates as a pull request's job on GitHub. Returns the gate's status and the summary."""
    put(folder / "reports/junit.xml", results(failed))
    event = {"pull_request": {"number": number, "base": {"sha": f"{base_branch[0]}8"}}}
    env = NO_CI | {
        "TCID_URL": f"http://{exporter.address}",
        "TCID_TOKEN": TOKEN,
        "GITHUB_RUN_ID": str(100 + number),
        "GITHUB_BASE_REF": base_branch,
        "GITHUB_EVENT_PATH": str(put(folder / "event.json", event)),
        "GITHUB_STEP_SUMMARY": str(put(folder / "summary.md", "")),
    }
    uploading, gating = ((command, "--hardware=linux", "reports") for command in ("upload", "gate"))
    link = run(*uploading, env=env, cwd=folder).stdout.split()[-1]
    status = run(*gating, env=env, cwd=folder, status=(0, 3)).returncode
    printed = json.loads(run(*gating, "--format=json", env=env, cwd=folder, status=status).stdout)

    route = f"/api/v1/gate?branch=pull/{number}"
    stored = json.loads(exporter.wait_until(lambda: (it := exporter.get(route)).status == 200 and it.text))
    assert stored["suites"][0].pop("run")["run"] == env["GITHUB_RUN_ID"]
    assert stored == printed
    summary = (folder / "summary.md").read_text()
    assert summary.splitlines()[0].removeprefix("### ") in exporter.get("/?" + urllib.parse.urlsplit(link).query).text
    return status, summary


@pytest.mark.slow
def test_only_tracked_branches_reach_prometheus(exporter, start, tmp_path):
    prometheus = start.prometheus(prometheus_config(exporter.address, rules=ROOT / "config/alerts.yml"))
    series = exporter.scrape().value("tcid_exporter_series")

    assert run_job(exporter, tmp_path, 1, failed=1)[0] == 0
    status, summary = run_job(exporter, tmp_path, 2, failed=9)
    assert status == 3 and "8 new failures" in summary and "Already failing (1)" in summary

    def regressions():
        return [it for it in prometheus.firing() if it["labels"]["alertname"] == "TcidModelRegression"]

    wait_for(lambda: len(regressions()), 1)
    failed = prometheus.query('sum by (branch) (tcid_run_tests{scope="all", status="failed"})')
    assert {it.labels.get("branch"): it.value for it in failed.samples} == {None: 1, "release-1": 4}
    past = prometheus.query('last_over_time(tcid_run_info{job="tcid"}[1d] offset 4d)')
    assert {it.labels.get("branch") for it in past.samples} == {None, "release-1"}
    assert exporter.scrape().value("tcid_exporter_series") == series
    health = {rule["health"] for group in prometheus.api("rules")["groups"] for rule in group["rules"]}
    assert health <= {"ok", "unknown"}
    (alert,) = regressions()
    assert alert["labels"]["branch"] == "release-1" and "Branch release-1" in alert["annotations"]["description"]
    page = urllib.parse.urlsplit(alert["annotations"]["page_url"])
    assert "test_3" in exporter.get(f"{page.path}?{page.query}").text


def test_a_pull_request_is_compared_with_the_branch_that_it_is_for(exporter, tmp_path):
    status, summary = run_job(exporter, tmp_path, 3, failed=4, base_branch="release-1")

    assert status == 0 and "of release-1" in summary


def test_the_page_lists_pull_requests_and_waits_for_one_that_lacks_a_shard(exporter):
    upload(exporter, results(0), hardware="linux", branch="<b>x</b>", shard="1/2")

    exporter.wait_until(lambda: "<b>x</b>" in html.unescape(exporter.get("/pull-requests").text))

    page = exporter.get("/gate?branch=%3Cb%3Ex%3C/b%3E").text
    assert "The gate is waiting" in page and "Waiting for shard 2 of 2" in page and "<b>x" not in page
    assert exporter.get("/gate?branch=pull/404").status == 404


def test_a_run_whose_number_reads_like_a_date_is_found_by_its_number(exporter):
    first = days_ago(1).replace("-", "")
    for hour, build in enumerate((first, "later"), 1):
        upload(exporter, results(0), hardware="linux", branch="pull/4", run=build, time=f"{days_ago(1)}T0{hour}:00:00Z")

    def judged(when):
        response = exporter.get(f"/api/v1/gate?branch=pull/4&at={when}")
        return response.status == 200 and json.loads(response.text)["suites"][0]["run"]["run"]

    wait_for(lambda: judged(days_ago(1)), "later")
    assert judged(first) == first


@pytest.mark.parametrize("branch, failed", [("main", 3), ("release-1", 6), ("release-2", 3)])
def test_a_push_is_compared_with_the_run_before_it_and_never_with_itself(exporter, tmp_path, branch, failed):
    """Each breaks two more tests. release-2 has no run yet, so main stands in."""
    put(tmp_path / "reports/junit.xml", results(failed))

    def gate(build, where=f"--url={exporter.url}"):
        env = NO_CI | {"GITHUB_RUN_ID": str(build), "GITHUB_REF": f"refs/heads/{branch}"}
        printed = run("gate", where, "--hardware=linux", "reports", env=env, cwd=tmp_path, status=(0, 3)).stdout
        return printed.splitlines()[0], re.search(r"Compared with run (\d+)", printed)[1]

    broke = "The gate fails: 2 new failures", "8"
    assert gate(9) == broke
    upload(exporter, results(failed), hardware="linux", branch=branch, run=9)
    assert gate(9) == broke
    upload(exporter, results(failed), hardware="linux", branch=branch, run=10)
    assert gate(10) == ("The gate passes: no new failure", "9")
    assert gate(9) == gate(9, f"--storage.path={exporter.storage}") == broke


def test_the_first_push_of_all_has_no_baseline(exporter, tmp_path):
    upload(exporter, results(1), hardware="arm", branch="main", run=9)
    env = NO_CI | {"GITHUB_RUN_ID": "9", "GITHUB_REF": "refs/heads/main", "TCID_URL": exporter.url}
    printed = run("gate", "--hardware=arm", put(tmp_path / "junit.xml", results(1)), env=env, status=3).stdout
    assert "1 new failure" in printed and "Compared with run" not in printed
