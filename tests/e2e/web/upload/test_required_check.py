"""The gate as a required check: by its route, with curl, and by the command. All results are made up."""

import json
import os
import subprocess

import pytest

from harness.drops import case, junit, put
from harness.exporter import run
from harness.recipes import code_blocks
from harness.uploads import NO_CI, TOKEN, run_upload, upload, upload_config

DOWN, SLOW, WRONG = "ConnectionError: the database is down", "TimeoutError: no answer", "ImportError: no tax"
STATUS = {"passes": 200, "fails": 409, "waiting": 503}
PULL = {"branch": "pull/1", "run": 100, "commit": "aaaaaaa"}


def report(failing=None, tests=range(20)):
    """`failing` has the message of each test that fails, by its number."""
    failing = failing or {}
    return junit(
        *(
            case("tests.test_shop", f"test_{it}", "failed" if it in failing else "passed", failing.get(it, ""))
            for it in tests
        )
    )


def add_to_main(exporter, *failures, first=1):
    for number, failing in enumerate(failures, first):
        upload(exporter, report(failing), run=number, commit=f"{number:07}")


def verdict(exporter, query="", branch="pull/1"):
    """It is asked at once, since the route itself waits for what has been uploaded."""
    response = exporter.get(f"/api/v1/gate?branch={branch}&check=1&{query}")
    answer = json.loads(response.text)
    assert response.status == STATUS[answer["state"]] and answer["passed"] == (response.status == 200)
    return answer


def by_command(exporter, folder, *flags, env=None):
    env = NO_CI | (env or {"CI_PIPELINE_ID": "100", "CI_MERGE_REQUEST_IID": "1"})
    flags = f"--url={exporter.url}", "--hardware=cpu", "--format=json", *flags
    return json.loads(run("gate", *flags, "reports", cwd=folder, env=env, status=(0, 3)).stdout)


def both_verdicts(exporter, folder):
    stored = verdict(exporter)
    stored["suites"][0].pop("run")
    assert stored == by_command(exporter, folder)
    return stored


def judge(exporter, folder, failing, **place):
    put(folder / "reports/junit.xml", report(failing))
    upload(exporter, report(failing), **PULL, **place)
    return both_verdicts(exporter, folder)


ALL_DOWN = dict.fromkeys(range(20), DOWN)
CASES = {
    "the outage's own cause": ([{}, ALL_DOWN], {1: DOWN}, "already_failing", DOWN),
    "another cause in an outage": ([{}, ALL_DOWN], {1: WRONG}, "new", DOWN),
    "an old failure below an outage": ([{1: SLOW}, ALL_DOWN], {1: SLOW}, "already_failing", SLOW),
    "after an outage": ([{}, ALL_DOWN, {}], {1: DOWN}, "new", None),
    "a cause that has been mended": ([{}, {1: WRONG}, {1: SLOW}], {1: WRONG}, "new", SLOW),
    "a cause that keeps coming back": ([{1: WRONG}, {1: SLOW}] * 2, {1: WRONG}, "already_failing", WRONG),
    "a reverted bug": ([{}, {1: WRONG}, {}], {1: WRONG}, "new", None),
    "a flake": ([{}, {1: SLOW}] * 2 + [{}], {1: SLOW}, "flaky", SLOW),
    "another cause in a flaky test": ([{}, {1: SLOW}] * 2 + [{}], {1: WRONG}, "new", SLOW),
}


@pytest.mark.parametrize("name", CASES)
def test_a_failure_is_excused_only_with_its_cause(exporter, tmp_path, name):
    main, failing, kind, on_base = CASES[name]
    add_to_main(exporter, *main)

    answer = judge(exporter, tmp_path, failing)

    (failure,) = answer["suites"][0][kind]
    assert (answer["passed"], failure["message"], failure["base_message"]) == (kind != "new", failing[1], on_base)
    text = exporter.get("/api/v1/gate?branch=pull/1&format=text").text
    assert all(part in text for part in (failing[1], on_base or "", failure["why"] or ""))


def test_a_run_keeps_its_baseline_and_shows_its_attempts(exporter, tmp_path):
    add_to_main(exporter, {1: SLOW})
    upload(exporter, report(tests=range(10)), run=2, commit="bbbbbbb", shard="1/2")
    assert judge(exporter, tmp_path, {1: SLOW, 2: WRONG}, attempt=1)["new_failures"] == 1

    upload(exporter, report(tests=range(10, 20)), run=2, commit="bbbbbbb", shard="2/2")
    add_to_main(exporter, {}, first=3)
    put(tmp_path / "reports/attempt-2/junit.xml", report({1: SLOW}))
    upload(exporter, report({1: SLOW}), **PULL, attempt=2)

    answer = both_verdicts(exporter, tmp_path)
    (suite,) = answer["suites"]
    assert (answer["state"], suite["base"]["run"], suite["attempts"]) == ("passes", "1", 2)
    assert [it["message"] for it in suite["retried"]] == [WRONG]


def test_a_base_whose_last_shard_comes_late_changes_no_verdict(exporter):
    add_to_main(exporter, {1: SLOW})
    upload(exporter, report(tests=range(10)), run=2, commit="bbbbbbb", shard="1/2")
    upload(exporter, report({1: SLOW}), **PULL, base="bbbbbbb")
    before = verdict(exporter)
    upload(exporter, report(tests=range(10, 20)), run=2, commit="bbbbbbb", shard="2/2")
    assert verdict(exporter) == before and before["passed"]
    assert not verdict(exporter, "base=2")["passed"]


def test_a_re_run_of_the_base_changes_no_verdict(exporter, tmp_path):
    add_to_main(exporter, {1: SLOW})
    before = judge(exporter, tmp_path, {1: SLOW, 2: WRONG})
    upload(exporter, report({1: DOWN, 2: WRONG}), run=1, commit="0000001", attempt=2)
    assert both_verdicts(exporter, tmp_path) == before and before["new_failures"] == 1


def test_a_second_workflow_of_the_commit_hides_no_failure(exporter):
    add_to_main(exporter, {})
    upload(exporter, report({19: WRONG}, range(18, 20)), **PULL, job="e2e")
    upload(exporter, report(tests=range(18)), **PULL | {"run": 101}, job="unit")
    assert verdict(exporter)["new_failures"] == verdict(exporter, "job=e2e")["new_failures"] == 1
    upload(exporter, report(tests=range(18, 20)), **PULL | {"run": 102}, job="e2e")
    assert verdict(exporter)["passed"]


def test_one_cell_of_a_matrix_is_judged_against_its_own_and_waits_for_the_others(exporter, tmp_path):
    for place in ({}, {"branch": "pull/2", "run": 90}):
        for job, failing in (("py311", {1: SLOW}), ("py312", {})):
            upload(exporter, report(failing), job=job, **place)
    upload(exporter, report({1: SLOW}), **PULL, job="py311")
    put(tmp_path / "reports/junit.xml", report({1: SLOW}))

    assert verdict(exporter)["waiting_for"] == ["the job py312 on cpu/tests"]
    assert verdict(exporter, "job=py311")["passed"]
    assert by_command(exporter, tmp_path, "--job=py311", "--allow-subset")["passed"]
    assert not by_command(exporter, tmp_path, "--job=py312", "--allow-subset")["passed"]


def test_a_commit_waits_for_every_usual_hardware(exporter):
    for hardware in ("cpu", "win"):
        upload(exporter, report(), hardware=hardware)
        upload(exporter, report(), hardware=hardware, branch="pull/2", run=90, commit="ccccccc")
    upload(exporter, report(), hardware="nightly")
    assert verdict(exporter, "commit=aaaaaaa")["waiting_for"] == ["the first results"]

    for branch in ("pull/1", "pull/2"):
        upload(exporter, report(), **PULL | {"branch": branch})
        assert verdict(exporter, branch=branch)["waiting_for"] == ["win/tests"]
    assert verdict(exporter, "hardware=cpu")["passed"] and verdict(exporter, "commit=ccccccc", "pull/2")["passed"]
    assert verdict(exporter, "without=mac,win")["passed"]
    assert verdict(exporter, "hardware=win")["state"] == "waiting"

    upload(exporter, report(), **PULL | {"run": 101}, hardware="win")
    assert [it["hardware"] for it in verdict(exporter)["suites"]] == ["cpu", "win"] and verdict(exporter)["passed"]
    assert "choose from cpu, nightly, win" in exporter.get("/api/v1/gate?branch=pull/1&hardware=wn").text


def test_a_shard_and_a_job_have_verdicts_of_their_own(exporter):
    add_to_main(exporter, {})
    upload(exporter, report(tests=range(10)), **PULL, job="unit", shard="1/2")
    assert (
        verdict(exporter)["waiting_for"]
        == verdict(exporter, "job=unit")["waiting_for"]
        == ["shard 2 of 2 on cpu/tests"]
    )
    assert [verdict(exporter, f"shard={it}/2")["state"] for it in (1, 2)] == ["passes", "waiting"]

    upload(exporter, report({12: WRONG}, range(10, 20)), **PULL, job="unit", shard="2/2")
    upload(exporter, report()[:-30], 422, **PULL, job="e2e")
    states = {query: verdict(exporter, query)["state"] for query in ("", "shard=1/2", "shard=2/2", "job=e2e")}
    assert states == {"": "fails", "shard=1/2": "passes", "shard=2/2": "fails", "job=e2e": "fails"}


def test_a_usual_job_is_waited_for_while_its_tests_are_missing(exporter):
    add_to_main(exporter, {})
    for job, tests in (("unit", range(18)), ("e2e", range(18, 20))):
        upload(exporter, report(tests=tests), branch="pull/2", run=90, job=job)
    upload(exporter, report(tests=range(18)), **PULL, job="unit")
    assert verdict(exporter)["waiting_for"] == ["the job e2e on cpu/tests"]
    upload(exporter, report(tests=range(18, 20)), **PULL, job="renamed")
    assert verdict(exporter)["passed"]


@pytest.mark.parametrize("failing, status", [({}, 0), ({12: WRONG}, 22)])
def test_the_curl_recipe_waits_for_the_rest_and_fails_the_step(exporter, tmp_path, failing, status):
    add_to_main(exporter, {})
    upload(exporter, report(tests=range(10)), **PULL, shard="1/2")
    (script,) = (text for _, text in code_blocks("docs/gate.md") if "check=1" in text)
    env = os.environ | {"TCID_URL": exporter.url, "PULL": "1", "COMMIT": "aaaaaaa"}
    with subprocess.Popen(["sh", "-c", script], cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True) as step:
        exporter.wait_until(
            lambda: exporter.scrape().select("tcid_exporter_http_requests_total", route="/api/v1/gate", code="503")
        )
        upload(exporter, report(failing, range(10, 20)), **PULL, shard="2/2")
        printed = step.communicate()[0]
    assert step.returncode == status and printed.startswith(f"### The gate {'fails' if failing else 'passes'}")


def test_on_github_the_base_is_the_first_parent_of_the_merge_that_was_tested(exporter, tmp_path):
    def git(*args):
        flags = "-c", "user.name=CI", "-c", "user.email=ci@ci.example"
        return subprocess.check_output(
            ["git", *flags, *args], cwd=tmp_path, text=True, stdin=subprocess.DEVNULL
        ).strip()

    git("init", "--quiet")
    tree = git("mktree")
    old = git("commit-tree", tree, "-m", "old")
    tip, head = (git("commit-tree", tree, "-p", old, "-m", name) for name in ("tip", "head"))
    merge = git("commit-tree", tree, "-p", tip, "-p", head, "-m", "merge")
    for number, (commit, failing) in enumerate([(old, {}), (tip, {1: WRONG}), ("d" * 40, {})], 1):
        upload(exporter, report(failing), run=number, commit=commit)
    put(tmp_path / "reports/junit.xml", report({1: WRONG}))
    event = put(tmp_path / "event.json", {"pull_request": {"number": 1, "head": {"sha": head}, "base": {"sha": old}}})
    env = {"GITHUB_RUN_ID": "100", "GITHUB_SHA": merge, "GITHUB_EVENT_PATH": str(event), "TCID_TOKEN": TOKEN}

    run_upload(f"--url={exporter.url}", "--hardware=cpu", "reports", env=env, cwd=tmp_path)

    for answer in (verdict(exporter), by_command(exporter, tmp_path, env=env)):
        assert answer["passed"] and answer["suites"][0]["base"]["commit"] == tip


@pytest.mark.parametrize(
    "env",
    [
        {"GITHUB_RUN_ID": "7", "GITHUB_EVENT_NAME": "merge_group", "GITHUB_EVENT_PATH": "event.json"},
        {"BUILDKITE": "true", "BUILDKITE_MERGE_QUEUE_BASE_BRANCH": "release-1"},
        {"JENKINS_URL": "https://ci.example", "gitlabTargetBranch": "release-1"},
    ],
)
def test_a_merge_queue_is_compared_with_the_branch_that_it_is_for(start, tmp_path, env):
    exporter = start.exporter(upload_config(tmp_path, branches=["main", "release-.*"]))
    upload(exporter, report(), branch="main")
    upload(exporter, report({1: SLOW}), branch="release-1")
    put(tmp_path / "reports/junit.xml", report({1: SLOW}))
    put(tmp_path / "event.json", {"merge_group": {"base_ref": "refs/heads/release-1"}})
    assert by_command(exporter, tmp_path, env=env)["passed"]
