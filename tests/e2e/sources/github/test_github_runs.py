"""How a workflow's runs and artifacts become runs."""

import pytest

from harness.archives import gzipped, tarred, zipped
from harness.drops import cases, counts, junit
from harness.exporter import metrics, run
from harness.github import error
from harness.paths import SAMPLES

RED, GREEN, OTHER = (junit(cases(*args)) for args in (("bert", 3, 2), ("bert", 5), ("llama", 4)))


def latest(scrape):
    return {int(run) for run in scrape.label_values("tcid_run_info", "run")}


def test_a_run_has_its_commit_time_and_link(start, github, config):
    github.add_run(30, {"results": GREEN})
    last = github.add_run(6, {"results": RED, "more": OTHER}, conclusion="failure")
    daemon = start.exporter(config())
    scrape = daemon.wait_for_value("tcid_store_runs", 2)
    assert scrape.counts(hardware="cpu") == {"bert": counts(3, 2), "llama": counts(4)}
    [info] = scrape.select("tcid_run_info", run=str(last.id))
    assert last.commit.startswith(info.labels["commit"]) and info.labels["commit"]
    assert scrape.value("tcid_run_timestamp_seconds") == last.starts[0]
    assert scrape.value("tcid_model_incomplete", model="bert") in (None, 0)
    assert last.page in daemon.get("/models/bert").text


def test_the_groups_of_artifacts_place_them(github, config):
    github.add_run(1, {"unit-linux-1-of-2": RED, "unit-linux-2-of-2": OTHER, "e2e-mac-1-of-2": GREEN, "wheel": b"x"})
    flag = config({"hardware": None}, artifacts=r"(?P<suite>\w+)-(?P<hardware>\w+)-.*")
    found = metrics(flag)
    assert found.counts(hardware="linux", suite="unit") == {"bert": counts(3, 2), "llama": counts(4)}
    assert found.counts(hardware="mac", suite="e2e") == {"bert": counts(5)}
    assert {key for key, value in found.by("tcid_model_incomplete", "hardware").items() if value} == {"mac"}
    assert len(github.paths("download")) == 3
    assert "wheel: does not match github.artifacts" in run("check", flag).stdout


def test_an_artifact_may_be_a_zip_or_one_file_as_it_is(github, config):
    artifacts = {"junit.xml": RED.encode(), "all.tgz": gzipped(tarred({"a.xml": OTHER})), "log.txt": b"done"}
    github.add_run(1, artifacts)
    assert metrics(config()).counts() == {"bert": counts(3, 2), "llama": counts(4)}


def test_an_artifact_may_be_a_report_folder(github, config):
    reports = SAMPLES / "transformers/pytest-9.1.1/reports"
    folders = {folder.name: {file.name: file.read_bytes() for file in folder.iterdir()} for folder in reports.iterdir()}
    github.add_run(1, {name: zipped(files) for name, files in folders.items()})
    assert metrics(config()).counts() == metrics(f"--source=cpu={reports}").counts() != {}


def test_a_run_is_served_once_it_has_ended_however_small_it_is(start, github, config):
    first = github.add_run(3, {"a": GREEN, "b": OTHER})
    daemon = start.exporter(config())
    daemon.wait_for(latest, {first.id})
    second = github.add_run(1, {"a": RED}, conclusion=None)
    assert latest(daemon.wait_for_scans("cpu")) == {first.id}
    second.conclusion = "failure"
    assert daemon.wait_for(latest, {second.id}).counts()["bert"] == counts(3, 2)


@pytest.mark.parametrize("earlier", ["stay", "vanish"])
def test_a_later_attempt_replaces_its_artifact_and_no_other(start, github, config, earlier):
    first = github.add_run(1, {"a": zipped({"TEST-a81f.xml": RED}), "b": OTHER}, conclusion="failure")
    daemon = start.exporter(config())
    daemon.wait_for(lambda scrape: scrape.counts(), {"bert": counts(3, 2), "llama": counts(4)})
    github.run_again(first, {"a": zipped({"TEST-0c2d.xml": GREEN})}, conclusion=None)
    if earlier == "vanish":
        del first.artifacts[:2]
    first.conclusion = "success"
    scrape = daemon.wait_for(lambda scrape: scrape.counts(), {"bert": counts(5), "llama": counts(4)})
    assert scrape.value("tcid_store_runs") == 1 and len(github.paths("download")) == 3


def test_attempts_are_told_apart_by_their_times(github, config):
    first = github.add_run(1, {"a": RED, "b": OTHER})
    github.run_again(first, {"a": RED})
    github.run_again(first, {"a": RED})
    github.upload(first, {"a": GREEN})
    found = metrics(config())
    assert found.counts() == {"bert": counts(5), "llama": counts(4)}
    assert found.value("tcid_model_flaky_tests", model="bert") == 2
    assert all(f"{first.id}/attempt-{number}/a.zip/junit.xml" in run("check", config()).stdout for number in (1, 2, 3))


@pytest.mark.parametrize(
    "fields",
    [
        {"origin": "someone/project", "event": "pull_request"},
        {"origin": "someone/project"},
        {"event": "pull_request_target"},
        {"event": "issue_comment"},
        {"event": "workflow_run"},
        {"event": "repository_dispatch"},
        {"event": "release"},
        {"branch": "master"},
        {"branch": "feature"},
    ],
    ids=str,
)
def test_only_the_default_branch_is_served_as_such(github, config, fields):
    main = github.add_run(2, {"results": GREEN})
    github.add_run(1.5, {"results": RED}, **fields)
    github.add_run(1, {}, conclusion="failure", **fields)
    assert "unreadable" not in run("report", config()).stdout
    found = metrics(config())
    assert (latest(found), found.counts()) == ({main.id}, {"bert": counts(5)})


def test_the_default_branch_is_the_repositorys_unless_branches_says(github, config):
    github.default_branch = "develop"
    develop = github.add_run(3, {"results": GREEN}, branch="develop")
    main = github.add_run(2, {"results": RED})
    github.add_run(1, {"results": RED}, origin="someone/project", event="pull_request")
    assert latest(metrics(config())) == {develop.id}
    found = metrics(config(settings={"branches": ["main", ".*"]}))
    assert {(info.labels.get("branch"), int(info.labels["run"])) for info in found.select("tcid_run_info")} == {
        (None, main.id),
        ("develop", develop.id),
    }


def test_other_branches_are_fetched_only_while_they_are_kept(github, config):
    runs = [github.add_run(hours, {"a": GREEN}, branch=name) for hours in (72, 1) for name in ("main", "feature")]
    metrics(config(settings={"branch_retention": "2d"}))
    assert sorted(github.paths("artifacts")) == [str(each.id) for each in (runs[0], runs[2], runs[3])]


@pytest.mark.parametrize("artifacts", [{}, {"logs": zipped({"log.txt": "out of disk"})}], ids=["none", "only logs"])
@pytest.mark.parametrize("conclusion", ["failure", "cancelled"])
def test_a_run_that_fails_without_results_is_not_green(start, github, config, artifacts, conclusion):
    def state(scrape):
        return latest(scrape), scrape.value("tcid_source_rejected_files", reason="unreadable")

    good = github.add_run(3, {"results": GREEN})
    failed = github.add_run(2, artifacts, conclusion=conclusion)
    said = run("report", config(), status=1).stdout
    assert "unreadable (last: 0.00%)" in said and f"{failed.id}/results" in said and "left no results" in said
    daemon = start.exporter(config())
    daemon.wait_for(state, ({good.id}, 1))
    daemon.wait_for(state, ({github.add_run(1, {"results": GREEN}).id}, 0))


def test_a_hardware_that_a_failed_run_lacks_is_missed(github, config):
    github.add_run(2, {"linux": GREEN, "mac": GREEN})
    failed = github.add_run(1, {"linux": RED}, conclusion="failure")
    said = run("check", config({"hardware": None}, artifacts="(?P<hardware>.*)"), status=1).stdout
    assert f"{failed.id}#results mac: the workflow run ended as failure" in said and "results linux" not in said


def test_a_run_that_gave_way_to_the_next_is_passed_over(github, config):
    cancelled = github.add_run(2, {"results": RED}, conclusion="cancelled", lasts=3700)
    github.add_run(1, {}, conclusion=None)
    assert f"{cancelled.id}: cancelled after the next run had started" in run("check", config()).stdout
    assert github.paths("artifacts") == []


def test_a_run_that_timed_out_counts_although_the_next_had_begun(github, config):
    github.add_run(5, {"results": GREEN})
    timed_out = [github.add_run(hours, {"results": RED}, conclusion="cancelled", lasts=5400) for hours in (4, 3, 2)]
    github.add_run(0.55, {}, conclusion="skipped")
    found = metrics(config())
    assert (latest(found), found.counts()) == ({timed_out[-1].id}, {"bert": counts(3, 2)})


def test_cancelling_a_second_attempt_keeps_the_first(github, config):
    first = github.add_run(2, {"results": RED}, conclusion="failure")
    github.run_again(first, {}, conclusion="cancelled")
    github.add_run(1.99, {}, conclusion=None)
    assert metrics(config()).counts() == {"bert": counts(3, 2)}


def test_events_says_which_runs_test_their_branch(github, config):
    chained = github.add_run(1, {"results": RED}, event="workflow_run")
    assert "workflow_run:main has" in run("check", config()).stdout
    assert latest(metrics(config(events=["workflow_run"]))) == {chained.id}


def test_a_tag_is_no_tracked_branch(github, config):
    github.tags.add("release-1.0.0")
    for branch in ("main", "release-1", "release-1.0.0"):
        github.add_run(1, {"results": GREEN}, branch=branch)
    found = metrics(config(settings={"branches": ["main", "release-.*"]}))
    assert {sample.labels.get("branch") for sample in found.select("tcid_run_info")} == {None, "release-1"}


def test_a_token_that_may_not_read_the_repository_learns_the_default_branch_from_a_schedule(github, config):
    github.fail(lambda _: error(403, "Resource not accessible by personal access token"), "repository")
    nightly = github.add_run(1, {"results": GREEN}, branch="trunk", event="schedule")
    assert latest(metrics(config())) == {nightly.id}


def test_a_build_that_cannot_be_opened_costs_no_results(github, config):
    github.add_run(1, {"results": GREEN, "docker-image": b" " * 2001, "wheels": zipped({"a": "b"})[:-9]})
    found = metrics(config(settings={"limits": {"file_size": 2000}}))
    assert found.counts() == {"bert": counts(5)} and not found.select("tcid_model_incomplete")


def test_an_expired_artifact_leaves_its_run_incomplete_unless_it_was_stored(github, config, tmp_path):
    def state(*flags):
        found = metrics(config(artifacts="a|b"), *flags)
        return set(found.counts()), bool(found.value("tcid_model_incomplete", model="llama"))

    only = github.add_run(1, {"a": RED, "b": OTHER})
    store = f"--storage.path={tmp_path / 'store'}"
    assert state(store) == ({"bert", "llama"}, False)
    only.artifacts[0].expired = True
    assert state(store) == ({"bert", "llama"}, False)
    assert state() == ({"llama"}, True)
    assert github.paths("download").count(str(only.artifacts[0].id)) == 1
