"""The store keeps every run, and the commands that look after it."""

import contextlib
import os
import pty
import select
import shutil
import sqlite3
import subprocess

import pytest

from harness import remote_read
from harness.drops import DAY, cases, counts, days_ago, entry, failing, junit, midnight, put, put_results
from harness.exporter import SANITIZERS, metrics, replay, run, source_flags, write_config
from harness.exposition import Metrics
from harness.paths import EXPORTER
from harness.simulated import simulated
from harness.waiting import wait_until
from simulation.history import Settings

pytestmark = pytest.mark.asan


@pytest.fixture
def drops(tmp_path):
    for day, failed in ((1, 0), (2, 0), (3, 5)):
        put_results(tmp_path / f"drops/2025-03-0{day}", bert=failing("bert", failed))
    return tmp_path / "drops"


@pytest.fixture
def store(tmp_path):
    return f"--storage.path={tmp_path / 'store'}"


@pytest.fixture
def config(tmp_path, drops):
    return write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": drops}])


def stored_runs(*flags):
    history = Metrics.parse(run("export", *flags).stdout)
    return sorted(history.label_values("tcid_run_info", "run"))


def test_a_restart_reads_no_unchanged_file_and_serves_the_same(start, config, store):
    first = start.exporter(config, store)
    before = first.scrape()
    first.close()

    after = start.exporter(config, store).wait_for_scans("amd")

    assert (before.value("tcid_source_files_read_total"), after.value("tcid_source_files_read_total")) == (3, 0)
    results = metrics(config).names() - {"tcid_exporter_info"}
    assert after.series(results) == before.series(results)


def test_history_outlives_its_files(start, drops, config, store):
    start.exporter(config, store).close()
    for day in drops.iterdir():
        shutil.rmtree(day)

    found = start.exporter(config, store).scrape()

    assert found.counts() == {"bert": counts(95, 5)}
    assert found.value("tcid_model_regressed_tests") == 5
    assert stored_runs(store) == ["2025-03-01", "2025-03-02", "2025-03-03"]


def test_history_outlives_a_file_that_is_overwritten(tmp_path, store):
    for day, failed in ((1, 0), (2, 4)):
        report = put(tmp_path / "report.xml", junit(cases("bert", 20 - failed, failed)))
        os.utime(report, (0, midnight(f"2025-03-0{day}")))
        found = metrics(f"--source=cpu={report}", store)
    assert found.value("tcid_model_regressed_tests") == 4
    assert len(stored_runs(store)) == 2


def test_a_changed_setting_rewrites_history_without_the_files(tmp_path, drops, config, store):
    assert metrics(config, store).value("tcid_model_regressed_tests") == 5
    for day in drops.iterdir():
        shutil.rmtree(day)
    settings = dict(findings={"regression_tests": 6}, causes=[{"pattern": "not close", "cause": "device"}])
    config = write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": drops}], **settings)

    found = metrics(config, store)

    assert found.value("tcid_model_regressed_tests") == 0
    assert found.label_values("tcid_model_failing_tests", "cause") == {"device"}


def make_newer(database):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 9999")


def make_foreign(database):
    database.unlink()
    with contextlib.closing(sqlite3.connect(database)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


def scramble_all_but_the_first_page(database):
    content = database.read_bytes()
    database.write_bytes(content[:4096] + b"\x5a" * (len(content) - 4096))


DAMAGE = {
    "newer": make_newer,
    "another program's": make_foreign,
    "not a database": lambda database: database.write_text("not a database\n" * 500),
    "cut short": lambda database: os.truncate(database, database.stat().st_size // 2),
    "scrambled": scramble_all_but_the_first_page,
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_newer_or_damaged_store_is_refused_and_left_as_it_is(tmp_path, config, store, kind):
    run("metrics", config, store)
    database = tmp_path / "store/tcid.db"
    DAMAGE[kind](database)
    content = database.read_bytes()

    for command in (["serve", "--web.listen-address=127.0.0.1:0"], ["metrics"]):
        error = run(*command, config, store, status=2).stderr
        assert str(database.parent) in error
        assert kind != "newer" or "newer" in error
    assert database.read_bytes() == content


def test_a_second_daemon_is_refused_while_one_shot_commands_can_read(tmp_path, start, config, store):
    exporter = start.exporter(config, store)

    assert str(tmp_path / "store") in run(config, store, "--web.listen-address=127.0.0.1:0", status=2).stderr
    assert metrics(store).counts() == metrics(config, store).counts() == exporter.scrape().counts() != {}
    assert "TcidModelRegression" in {alert["alert"] for alert in replay(store)}


def test_a_backup_of_a_running_daemon_restores_everything(tmp_path, start, drops, config, store):
    exporter = start.exporter(config, store)
    run("backup", store, tmp_path / "copy")
    history = run("export", store).stdout
    exporter.close()
    shutil.rmtree(tmp_path / "store")
    for day in drops.iterdir():
        shutil.rmtree(day)

    copy = f"--storage.path={tmp_path / 'copy'}"
    assert start.exporter(config, copy).scrape().counts() == {"bert": counts(95, 5)}

    def until_april(text):
        return [sample for sample in Metrics.parse(text).samples if sample.time < midnight("2025-04-01")]

    assert until_april(run("export", copy).stdout) == until_april(history) != []


def test_a_backup_does_not_overwrite_a_store(tmp_path, config, store):
    run("metrics", config, store)
    run("backup", store, tmp_path / "store", status=2)
    assert len(stored_runs(store)) == 3


def test_forget_removes_a_run_for_good_while_the_daemon_runs_and_the_files_remain(start, drops, config, store):
    exporter = start.exporter(config, store)

    run("forget", store, "--hardware=amd", "--run=2025-03-03")

    found = exporter.wait_for_value("tcid_store_runs", 2)
    assert (found.counts(), found.value("tcid_model_regressed_tests")) == ({"bert": counts(100)}, 0)
    noon = midnight("2025-03-03") + DAY / 2
    failed = ("__name__", "=", "tcid_tests"), ("status", "=", "failed")
    [(_, samples)] = remote_read.read(exporter, noon - 1, noon, *failed)
    assert samples[-1] == (noon, 0)
    exporter.close()

    next(drops.glob("2025-03-03/*/*.json")).touch()
    assert start.exporter(config, store).scrape().value("tcid_store_runs") == 2


def test_forget_takes_one_suite_and_refuses_a_run_that_is_not_there(drops, config, store):
    put(drops / "2025-03-03/report.xml", junit(cases("vit", 1)))
    run("metrics", config, store)

    assert "2025-03-09" in run("forget", store, "--hardware=amd", "--run=2025-03-09", status=(1, 2)).stderr
    run("forget", store, "--hardware=amd", "--suite=tests", "--run=2025-03-03")

    assert metrics(config, store).counts() == {"bert": counts(95, 5)}


def test_retention_drops_old_runs_but_never_a_hardwares_latest(tmp_path, start, store):
    for hardware, ages in (("amd", (60, 50, 5, 4)), ("tpu", (70, 65))):
        for age in ages:
            put_results(tmp_path / hardware / days_ago(age), bert=entry())
    sources = source_flags(tmp_path, ("amd", "tpu"))
    exporter = start.exporter(write_config(tmp_path / "exporter.yml"), store, *sources)
    assert exporter.scrape().value("tcid_store_runs") == 6

    config = write_config(tmp_path / "exporter.yml", retention="30d")
    exporter.reload()
    exporter.wait_for_value("tcid_store_runs", 3)
    exporter.close()

    found = start.exporter(config, store, *sources).wait_for_scans("amd")
    assert (found.value("tcid_store_runs"), found.value("tcid_source_files_read_total", source="amd")) == (3, 0)
    assert stored_runs(store) == [days_ago(65), days_ago(5), days_ago(4)]


@pytest.fixture
def long_history():
    return simulated(Settings(days=80, models=15, compact=True))


def test_a_first_import_serves_the_newest_run_first_and_no_finding_before_its_time(tmp_path, start, long_history):
    folder, truth = long_history
    latest = [run for run in truth["runs"] if run["hardware"] == "nvidia"][-1]
    exporter = start.exporter(write_config(tmp_path / "exporter.yml"), *source_flags(folder, ["nvidia"]), ready=False)

    scrapes = []
    while exporter.get("/-/ready").status != 200:
        scrapes.append(exporter.scrape())
    final = exporter.scrape()

    assert final.counts() == latest["counts"]
    assert final.value("tcid_store_runs") == len([run for run in truth["runs"] if run["hardware"] == "nvidia"])
    findings = {"tcid_model_regressed_tests", "tcid_run_failure_ratio_jump", "tcid_model_skip_jump_tests"}
    for found in scrapes:
        assert found.counts() in ({}, latest["counts"])
        assert {key for key, value in found.series(findings).items() if value} <= {
            key for key, value in final.series(findings).items() if value
        }


def test_an_import_logs_its_progress(start, faults, long_history):
    folder, _ = long_history
    faults.begin("reads_hang")
    exporter = start.exporter(*source_flags(folder), env=faults.env(folder), ready=False)
    exporter.wait_for_log(r"importing: 0 of \d+ files")
    faults.end("reads_hang")
    assert "\r" not in exporter.log()


def test_on_a_terminal_its_progress_is_a_bar(faults, long_history):
    folder, _ = long_history
    screen, terminal = pty.openpty()
    shown = bytearray()

    def shows_a_bar():
        shown.extend(os.read(screen, 4096) if select.select([screen], [], [], 0)[0] else b"")
        return b"importing [...." in shown

    faults.begin("reads_hang")
    env = SANITIZERS | faults.env(folder) | {"TERM": "xterm"}
    with subprocess.Popen([EXPORTER, "metrics", *source_flags(folder)], env=env, stderr=terminal) as process:
        try:
            wait_until(shows_a_bar, describe=shown.decode)
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
