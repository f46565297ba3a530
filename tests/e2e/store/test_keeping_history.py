"""Wrong clocks, retention, trial runs, a corrected parser and too little memory must not damage the history."""

import contextlib
import json
import re
import resource
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from harness import remote_read
from harness.drops import DAY, cases, counts, days_ago, failing, junit, midnight, node_id, put, put_results
from harness.exporter import metrics, replay, run, write_config
from harness.exposition import Metrics
from harness.paths import EXPORTER

SINCE = "tcid_failing_test_since_timestamp_seconds"


@pytest.fixture
def store(tmp_path):
    return f"--storage.path={tmp_path / 'store'}"


def configure(folder, **settings):
    return write_config(folder / "exporter.yml", sources=[{"hardware": "amd", "path": folder / "drops"}], **settings)


def put_days(folder, ages, failing_from=0):
    for age in ages:
        put_results(folder / "drops" / days_ago(age), bert=failing("bert", 4 if age <= failing_from else 0, 100 + age))


def query(folder, sql):
    with contextlib.closing(sqlite3.connect(folder / "store/tcid.db")) as database, database:
        return database.execute(sql).fetchall()


def trend(exporter):
    matchers = ("__name__", "=", "tcid_tests"), ("status", "=", "passed")
    [(_, samples)] = remote_read.read(exporter, midnight(days_ago(90)), midnight(days_ago(0)) - 1, *matchers)
    return samples


@pytest.mark.parametrize("first_import", ["before", "meanwhile"])
def test_a_start_with_the_clock_30_days_behind_leaves_the_trend_as_it_is(tmp_path, start, faults, store, first_import):
    put_days(tmp_path, range(2, 9))
    config = configure(tmp_path)
    if first_import == "before":
        start.exporter(config, store).close()

    behind = start.exporter(config, store, env=faults.clock_ahead_by(-30 * DAY))
    put_days(tmp_path, [1])
    behind.wait_for_value("tcid_run_info", 1, run=days_ago(1))
    behind.close()

    assert trend(start.exporter(config, store)) == trend(start.exporter(config))


def test_a_start_with_the_clock_60_days_ahead_removes_nothing(tmp_path, start, faults, store):
    put_days(tmp_path, range(2, 9))
    config = configure(tmp_path, retention="30d")
    start.exporter(config, store).close()

    ahead = start.exporter(config, store, env=faults.clock_ahead_by(60 * DAY))
    put_days(tmp_path, [1])
    ahead.wait_for_value("tcid_store_runs", 8)
    ahead.close()

    assert trend(start.exporter(config, store)) == trend(start.exporter(config))


def first_failure(*flags):
    [latest] = json.loads(run("report", *flags, "--model=bert", "--format=json").stdout)["runs"]
    test = latest["models"][0]["failing_tests"][0]
    return test["first_bad"], test["last_good"]


@pytest.mark.asan
def test_retention_keeps_a_failures_start_and_its_last_good_run_also_when_settings_change(tmp_path, start, store):
    put_days(tmp_path, range(1, 41), failing_from=29)
    whole = first_failure(configure(tmp_path))
    exporter = start.exporter(configure(tmp_path, retention="20d"), store)
    exporter.wait_for_value("tcid_store_runs", 20)
    shutil.rmtree(tmp_path / "drops")
    (tmp_path / "drops").mkdir()

    config = configure(tmp_path, retention="10d", findings={"regression_tests": 2})
    exporter.reload()
    exporter.wait_for_value("tcid_store_runs", 10)
    exporter.close()
    put_days(tmp_path, [0])

    found = start.exporter(config, store).wait_for_value("tcid_store_runs", 11)
    assert found.value(SINCE, test=node_id("bert", "test_0")) == midnight(days_ago(29))
    assert first_failure(config, store) == whole


@pytest.mark.asan
def test_retention_shrinks_every_table(tmp_path, start, store):
    put_days(tmp_path, range(1, 31))
    exporter = start.exporter(configure(tmp_path), store)
    for age in range(21, 31):
        shutil.rmtree(tmp_path / "drops" / days_ago(age))
    exporter.wait_for_value("tcid_source_files", 20)
    configure(tmp_path, retention="10d")
    exporter.reload()
    exporter.wait_for_value("tcid_store_runs", 10)
    assert query(tmp_path, "SELECT count(*) FROM files") == [(20,)], "a file that is still there is not read again"

    for age in range(11, 21):
        shutil.rmtree(tmp_path / "drops" / days_ago(age))
    exporter.wait_for_value("tcid_source_files", 10)
    exporter.close()

    tables = [name for (name,) in query(tmp_path, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    sizes = {table: query(tmp_path, f"SELECT count(*) FROM {table}")[0][0] for table in tables}
    assert {table: size for table, size in sizes.items() if size > 2} == dict.fromkeys(
        ("files", "versions", "reports", "run_files"), 10
    ) | dict.fromkeys(("runs", "results", "findings"), 11) | {"states": 4}, "the last expired run is among these"


@pytest.mark.asan
@pytest.mark.parametrize("writer", ["daemon", "command"])
def test_a_trial_changes_neither_the_findings_nor_the_remembered_sources(tmp_path, start, store, writer):
    put_days(tmp_path, range(1, 9), failing_from=3)
    start.exporter(configure(tmp_path), store).close() if writer == "daemon" else metrics(configure(tmp_path), store)
    tables = [f"SELECT * FROM {table}" for table in ("findings", "runs", "sources", "versions")]
    before = [query(tmp_path, table) for table in tables], run("metrics", store).stdout

    assert replay(configure(tmp_path, findings={"regression_tests": 50}), store) != replay(store)
    put(tmp_path / "other/a.xml", junit(cases("vit", 1)))
    assert metrics(f"--source=cpu={tmp_path / 'other'}", store).counts() == {"vit": counts(1)}

    assert ([query(tmp_path, table) for table in tables], run("metrics", store).stdout) == before


@pytest.mark.asan
def test_a_corrected_parser_reads_the_files_that_still_exist_again_and_makes_no_new_run(tmp_path, start, store):
    config = configure(tmp_path)
    for name, content in (("a.xml", cases("bert", 1)), ("gone.xml", cases("vit", 2))):
        put(tmp_path / "drops" / name, junit(content))
    start.exporter(config, store).close()
    (tmp_path / "drops/gone.xml").unlink()
    # As if an older parser had taken a.xml for the other file.
    facts = "SELECT data FROM reports JOIN versions ON id = version WHERE path = 'gone.xml'"
    query(tmp_path, f"UPDATE reports SET data = ({facts})")
    query(tmp_path, "UPDATE files SET parser = -1")
    query(tmp_path, "UPDATE origin SET code = 0")
    ids = query(tmp_path, "SELECT id, modified FROM versions")

    assert metrics(config, store).counts() == {"bert": counts(1), "vit": counts(2)}

    found = start.exporter(config, store).wait_for_scans("amd")
    assert (found.value("tcid_store_runs"), found.value("tcid_source_files_read_total")) == (1, 0)
    assert query(tmp_path, "SELECT id, modified FROM versions") == ids


def test_a_file_that_does_not_fit_in_memory_is_rejected_by_name_and_the_rest_is_served(tmp_path):
    put(tmp_path / "build-1/small.xml", junit(cases("bert", 3)))
    with put(tmp_path / "build-1/huge.xml", "<testsuite>").open("ab") as huge:
        huge.truncate(500 << 20)

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (300 << 20, 300 << 20))

    command = [EXPORTER, "metrics", f"--source=cpu={tmp_path}"]
    result = subprocess.run(command, preexec_fn=limit_memory, capture_output=True, text=True)

    found = Metrics.parse(result.stdout)
    assert (result.returncode, found.counts()) == (1, {"bert": counts(3)})
    assert found.value("tcid_source_rejected_files", reason="over_limit") == 1
    assert "huge.xml: there is not enough memory" in result.stderr


def test_a_run_that_does_not_fit_in_memory_is_named_and_does_not_end_the_daemon(tmp_path, start, store):
    for shard in range(20):
        put(tmp_path / f"drops/build-1/shard-{shard}.xml", junit(cases("bert", failed=20_000, prefix=f"test_{shard}")))
    metrics(configure(tmp_path), store)
    daemon = start.exporter(configure(tmp_path), store)
    in_use = int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1]) << 10
    resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (in_use + (20 << 20), resource.RLIM_INFINITY))

    configure(tmp_path, important_models=["bert"])
    daemon.reload()
    daemon.wait_for_log("not enough memory to load run build-1")
    assert daemon.get("/-/healthy").status == 200

    resource.prlimit(daemon.process.pid, resource.RLIMIT_DATA, (resource.RLIM_INFINITY,) * 2)
    daemon.wait_for_value("tcid_store_up", 1)


@pytest.mark.asan
def test_check_and_backup_find_a_damaged_record_in_a_store_too_large_to_check_at_each_start(tmp_path, store):
    put_days(tmp_path, [2, 1])
    config = configure(tmp_path)
    metrics(config, store)
    query(tmp_path, "INSERT INTO states VALUES (999, zeroblob(2000000))")

    assert metrics(config, store).counts() == {"bert": counts(101)}
    assert "is damaged" in run("check", config, store, status=2).stderr
    assert "is damaged" in run("backup", store, tmp_path / "copy", status=2).stderr
