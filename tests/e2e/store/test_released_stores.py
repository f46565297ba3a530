"""A store that any release wrote opens whole. harness/sample_store.py has the made-up runs that they hold."""

import contextlib
import json
import shutil
import sqlite3

import pytest

from harness import drops
from harness.exporter import metrics, replay, run, write_config
from harness.paths import SAMPLES
from harness.sample_store import KEEP_BRANCHES, place_of_upload
from harness.uploads import upload, upload_config

pytestmark = pytest.mark.asan

STORES = sorted((SAMPLES / "stores").iterdir())


@pytest.fixture(params=STORES, ids=lambda folder: f"schema {folder.name}")
def storage(request, tmp_path):
    shutil.copytree(request.param, tmp_path / "data")
    return f"--storage.path={tmp_path / 'data'}"


def test_there_is_a_store_of_the_present_schema(tmp_path):
    run("metrics", f"--source=amd={tmp_path}", f"--storage.path={tmp_path / 'data'}")

    user_version = int.from_bytes((tmp_path / "data/tcid.db").read_bytes()[60:64], "big")
    assert str(user_version) in [folder.name for folder in STORES]


def test_its_sources_formats_and_rejections_are_all_there(storage):
    found = metrics(storage, status=1)

    assert found.counts(hardware="amd", suite="models")["bert"] == drops.counts(97, 3, 2, 1)
    assert found.value("tcid_model_incomplete", model="gpt2", reason="crashed") == 1
    assert found.value("tcid_skipped_tests", model="bert", reason="slow") == 2
    assert found.value("tcid_model_duration_seconds", suite="examples") == 2.5
    assert found.counts(hardware="cpu") == {"vit": drops.counts(1, 1, 1)}
    assert found.value("tcid_run_info", run="7", python_version="3.11") == 1
    assert found.value("tcid_source_rejected_files", source="junit", reason="truncated") == 1


def test_its_history_messages_and_links_are_there_and_a_forgotten_run_is_not(storage):
    (latest,) = json.loads(run("report", storage, "--model=bert", "--format=json", status=1).stdout)["runs"]

    test = latest["models"][0]["failing_tests"][0]
    assert (latest["run"], test["recent"], test["last_good"]["commit"]) == ("1-3", "PPF", "c0ffee2")
    assert (test["message"], test["job_link"]) == ("AssertionError: not close", "https://ci.example/job/single")
    assert ("2026-03-03", "TcidModelRegression") in [(a["date"], a["alert"]) for a in replay(storage, status=1)]


def test_a_daemon_carries_on_from_it(storage, start, tmp_path):
    drops.put_results(tmp_path / "amd/2026-03-05/runs/1-5", bert=drops.failing("bert", 3), gpt2=drops.entry(50))
    config = write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": "amd"}])

    found = start.exporter(config, storage).scrape()

    since = found.value("tcid_failing_test_since_timestamp_seconds", test=drops.node_id("bert", "test_0"))
    assert (found.value("tcid_run_info", run="1-5"), since) == (1, drops.midnight("2026-03-03"))


def test_a_conversion_is_logged_once(schema_1, start, tmp_path):
    (tmp_path / "drops").mkdir()
    logs = []
    for _ in range(2):
        daemon = start.exporter(f"--source=new={tmp_path / 'drops'}", f"--storage.path={schema_1}")
        logs.append(daemon.log())
        daemon.close()

    assert ["from schema 1 to" in log for log in logs] == [True, False]


def rows(folder, query):
    with contextlib.closing(sqlite3.connect(folder / "tcid.db")) as database:
        return database.execute(query).fetchall()


@pytest.fixture
def schema_1(tmp_path):
    return shutil.copytree(SAMPLES / "stores/1", tmp_path / "data")


def test_schema_1_keeps_every_fact_and_time_although_its_drops_are_gone(schema_1, start, tmp_path):
    facts = "SELECT id, source, path, hash, modified, arrived, id IN (SELECT version FROM reports) FROM versions"
    with contextlib.closing(sqlite3.connect(schema_1 / "tcid.db")) as database, database:
        database.execute("UPDATE effects SET time = time + 3600000")  # As if each run had been served an hour later.
    before = rows(schema_1, facts), rows(schema_1, "SELECT time FROM effects ORDER BY time")
    (tmp_path / "amd").mkdir()
    config = write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": "amd"}])

    start.exporter(config, f"--storage.path={schema_1}").close()

    assert rows(schema_1, facts) == before[0]
    assert set(rows(schema_1, "SELECT published_at FROM runs WHERE published_at")) == set(before[1])
    query = (
        "SELECT run.label, run.branch, run.commit_hash, max(same_day.published_at) FROM runs run JOIN runs same_day "
        "USING (hardware, suite, day) WHERE suite = 'models' AND run.findings GROUP BY run.number ORDER BY run.label"
    )
    assert rows(schema_1, query) == [
        (f"1-{day}", "", f"c0ffee{day}", 1000 * (drops.midnight(f"2026-03-0{day}") + 3600)) for day in (1, 2, 3)
    ]


@pytest.mark.parametrize("schema", [1, 3])
def test_a_command_that_only_reads_leaves_it_fit_for_the_older_release(tmp_path, schema):
    store = shutil.copytree(SAMPLES / f"stores/{schema}", tmp_path / "data")
    content = (store / "tcid.db").read_bytes()
    drops.put(tmp_path / "mine/junit.xml", drops.junit(drops.cases("vit", 1)))

    run("report", f"--storage.path={store}", status=1)
    run("metrics", f"--storage.path={store}", f"--source=amd={tmp_path / 'mine'}", status=(0, 1))
    run("forget", f"--storage.path={store}", "--run=no-such-run", status=2)
    run("backup", f"--storage.path={store}", tmp_path / "copy")

    assert (store / "tcid.db").read_bytes() == content
    assert rows(tmp_path / "copy", "PRAGMA user_version") == [(schema,)]


@pytest.mark.parametrize("sample", sorted((SAMPLES / "upload_stores").iterdir()), ids=lambda it: f"schema {it.name}")
def test_uploads_pull_requests_and_the_start_of_an_old_failure_are_all_there(sample, start, tmp_path):
    shutil.copytree(sample, tmp_path / "data")
    config = upload_config(tmp_path, **KEEP_BRANCHES)
    daemon = start.exporter(config, f"--storage.path={tmp_path / 'data'}")

    found = daemon.wait_for_value("tcid_store_runs", 3)
    assert found.counts() == {"bert": drops.counts(4, 1), "vit": drops.counts(2)}
    assert found.value("tcid_failing_test_since_timestamp_seconds") == drops.midnight("2026-03-02")
    assert found.value("tcid_failing_test_last_good_timestamp_seconds") == drops.midnight("2026-03-01")
    assert json.loads(daemon.get("/api/v1/gate?branch=pull/7").text)["new_failures"] == 1
    upload(daemon, drops.junit(drops.cases("vit", 2)), status=200, **place_of_upload(6, shard="2/2"))


def test_known_issues_and_notes_are_there(start, tmp_path):
    shutil.copytree(SAMPLES / "upload_stores/6", tmp_path / "data")
    daemon = start.exporter(upload_config(tmp_path, **KEEP_BRANCHES), f"--storage.path={tmp_path / 'data'}")

    daemon.wait_for_value("tcid_failing_test_known_issue", 1)
    (issue,) = json.loads(daemon.get("/api/v1/known-issues").text)["known_issues"]
    assert (issue["reason"], issue["link"], issue["state"]) == ("made up", "https://bugs.example/1", "active")
    assert json.loads(daemon.get(f"/api/v1/incidents/{issue['incident']}").text)["assignee"] == "qa"


def test_a_tests_past_is_there(storage):
    flags = "--test", drops.node_id("bert", "test_0"), "--format=json"

    results = json.loads(run("report", storage, *flags, status=1).stdout)["results"]

    assert [(it["run"], it["message"]) for it in results if it["outcome"] == "failed"] == [
        ("1-3", "AssertionError: not close")
    ]
    assert len(results) == 3
