"""Tracked branches have a history each, and all other branches stay out of the series and the alerts."""

import contextlib
import json
import sqlite3

import pytest

from harness.drops import cases, days_ago, junit, put
from harness.exporter import metrics, replay, run, write_config

PATTERN = r"(?P<branch>[^/]+)/(?P<date>[\d-]+)/.*"
TRACKED = ["main", "release-.*"]


def put_run(folder, age, failed=0, name="report.xml", **options):
    return put(folder / days_ago(age) / name, junit(cases("bert", 20 - failed, failed), **options))


def by_path(tmp_path, **settings):
    sources = [{"hardware": "cpu", "path": "drops", "pattern": PATTERN}]
    return write_config(tmp_path / "exporter.yml", sources=sources, **settings)


def by_property(tmp_path, **settings):
    return write_config(tmp_path / "exporter.yml", sources=[{"hardware": "cpu", "path": "drops"}], **settings)


def failed_by_branch(found):
    return {
        labels.get("branch", ""): value
        for name, labels, value, *_ in found.samples
        if name == "tcid_run_tests" and (labels["scope"], labels["status"]) == ("all", "failed")
    }


def stored_paths(exporter):
    with contextlib.closing(sqlite3.connect(f"file:{exporter.storage}/tcid.db?mode=ro", uri=True)) as database:
        return {path for (path,) in database.execute("SELECT path FROM versions")}


@pytest.fixture
def drops(tmp_path):
    for age in range(1, 9):
        put_run(tmp_path / "drops/main", age)
    return tmp_path / "drops"


def test_other_branches_change_no_byte_of_the_default_branch(tmp_path, drops):
    config = by_path(tmp_path, branches=TRACKED)
    before = run("metrics", config).stdout

    put_run(drops / "pull-7", 0, failed=9)
    assert (run("metrics", config).stdout, replay(config)) == (before, [])

    put_run(drops / "release-1", 0, failed=9)
    after = run("metrics", config).stdout
    unlabelled = [line for line in after.splitlines() if 'branch="release-1"' not in line and line[0] != "#"]
    assert unlabelled == [line for line in before.splitlines() if line[0] != "#"]
    assert 'branch="release-1"' in after


def test_a_tracked_branch_has_its_own_findings(tmp_path, drops):
    for age in range(1, 9):
        put_run(drops / "release-1", age, failed=4 if age < 3 else 0)
    config = by_path(tmp_path, branches=TRACKED)

    assert failed_by_branch(metrics(config)) == {"": 0, "release-1": 4}
    assert [(it["alert"], it["branch"]) for it in replay(config)] == [("TcidModelRegression", "release-1")]
    for flags, branch in ([], None), (["--branch=main"], None), (["--branch=release-1"], "release-1"):
        assert [it["branch"] for it in json.loads(run("report", config, "--format=json", *flags).stdout)["runs"]] == [
            branch
        ]
    assert "release-2" in run("report", config, "--branch=release-2", status=2).stderr
    assert 'branch="release-1"' in run("export", config, "--metrics=tcid_run_tests").stdout


@pytest.mark.parametrize(
    "name, branch, is_default",
    [
        ("branch", "master", True),
        ("GIT_BRANCH", "origin/main", True),
        ("git.branch", "refs/heads/main", True),
        ("branch", "HEAD", True),
        ("branch", "feature/x", False),
        ("CI_COMMIT_REF_NAME", "maintenance", False),
        ("branch_coverage", "81", True),
    ],
)
def test_a_property_names_the_branch(tmp_path, name, branch, is_default):
    put_run(tmp_path / "drops", 2)
    put_run(tmp_path / "drops", 1, failed=5, properties={name: branch})

    assert failed_by_branch(metrics(by_property(tmp_path))) == {"": 5 if is_default else 0}


@pytest.mark.parametrize("branch", ["pull-7", "release-1"])
@pytest.mark.parametrize("order", [1, -1], ids=["property first", "property last"])
def test_one_files_property_holds_for_its_whole_run(tmp_path, start, order, branch):
    put_run(tmp_path / "drops", 2)
    config = by_property(tmp_path, branches=TRACKED)
    exporter = start.exporter(config)

    with_branch = junit(cases("vit", 1, 1), properties={"branch": branch})
    files = [("a.xml", with_branch), ("b.xml", junit(cases("bert", 15, 5)))]
    for name, content in files[::order]:
        put(tmp_path / "drops" / days_ago(1) / name, content)
        exporter.wait_for_scans("cpu")

    expected = {"": 0} | ({branch: 6} if branch == "release-1" else {})
    exporter.wait_for(lambda it: (failed_by_branch(it), it.value("tcid_store_runs")), (expected, len(expected)))
    assert failed_by_branch(metrics(config)) == expected


def test_a_quiet_branch_leaves_the_series_and_is_not_overdue(tmp_path, drops):
    put_run(drops / "release-1", 40)
    put_run(drops / "release-2", 5)
    config = by_path(tmp_path, branches=TRACKED)

    assert "release-1" not in run("metrics", config).stdout
    assert metrics(config).value("tcid_run_due_timestamp_seconds", branch="release-2")
    overdue = {
        branch: "TcidRunOverdue" in run("report", config, f"--branch={branch}", "--format=json").stdout
        for branch in ("release-1", "release-2")
    }
    assert overdue == {"release-1": False, "release-2": True}


def test_runs_of_other_branches_expire_and_are_not_read_again(tmp_path, drops, start):
    put_run(drops / "release-1", 1)
    pull = put_run(drops / "pull-7", 1).relative_to(drops).as_posix()
    exporter = start.exporter(by_path(tmp_path, branches=TRACKED))
    everything = stored_paths(exporter)
    assert pull in everything

    by_path(tmp_path, branches=TRACKED, branch_retention="200ms")
    exporter.reload()

    exporter.wait_until(lambda: pull not in stored_paths(exporter))
    exporter.wait_for_scans("cpu")
    assert stored_paths(exporter) == everything - {pull}


def test_a_default_branch_of_another_name_is_pointed_out_and_loses_nothing(tmp_path, start):
    put_run(tmp_path / "drops/develop", 1, failed=2)
    exporter = start.exporter(by_path(tmp_path, branch_retention="100ms"))
    exporter.wait_until(lambda: "the default branch has no run, but develop has" in exporter.log())
    exporter.wait_for_scans("cpu", 15)

    by_path(tmp_path, branch_retention="100ms", branches="develop")
    exporter.reload()

    exporter.wait_for(failed_by_branch, {"": 2})


def test_the_store_remembers_the_branches_and_forget_keeps_to_one(tmp_path, drops, start):
    for age in (1, 2):
        put_run(drops / "release-1", age, failed=age)
    exporter = start.exporter(by_path(tmp_path, branches=TRACKED))
    storage = f"--storage.path={exporter.storage}"
    assert failed_by_branch(metrics(storage)) == {"": 0, "release-1": 1}

    run("forget", storage, "--branch=release-1", f"--run={days_ago(1)}")

    found = exporter.wait_for(failed_by_branch, {"": 0, "release-1": 2})
    assert found.value("tcid_store_runs") == 9


def test_a_cut_file_of_a_pull_request_troubles_no_tracked_branch(tmp_path, drops, start):
    config = by_path(tmp_path)
    before = run("report", config).stdout
    put(drops / "pull-7" / days_ago(0) / "report.xml", "<testsuite><testcase")

    assert run("report", config, status=(0, 1)).stdout == before
    assert start.exporter(config).scrape().value("tcid_source_rejected_files", reason="truncated") == 0
    assert "pull-7" in run("check", config, status=1).stdout


def test_a_branch_that_one_source_tracks_keeps_its_overview(tmp_path, start):
    for hardware in ("cpu", "gpu"):
        for branch in ("main", "release-1"):
            put_run(tmp_path / hardware / branch, 1)
    sources = [{"hardware": name, "path": name, "pattern": PATTERN} for name in ("cpu", "gpu")]
    sources[0]["branches"] = TRACKED
    exporter = start.exporter(write_config(tmp_path / "exporter.yml", sources=sources))

    exporter.wait_until(lambda: "The gate " in exporter.get("/?branch=release-1&hardware=gpu").text)

    for target in "/?branch=release-1", "/?branch=release-1&hardware=cpu", "/runs?branch=release-1":
        page = exporter.get(target)
        assert page.status == 200 and "The gate " not in page.text
