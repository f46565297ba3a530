"""A history of hundreds of runs: changes to old ones, restarts, and working it out again while drops go on."""

import contextlib
import os
import shutil
import sqlite3
import time

import pytest

from harness import remote_read
from harness.drops import cases, counts, junit, put
from harness.exporter import metrics, replay, run, write_config
from harness.waiting import wait_until

pytestmark = [pytest.mark.asan, pytest.mark.tsan]

BUILDS = 200
START = int(time.time()) - 10 * 86400


def put_build(drops, number, failed=0):
    report = put(drops / f"build-{number}/a.xml", junit(cases("bert", 10 - failed, failed)))
    os.utime(report, (START + 60 * number,) * 2)


def configure(folder, **settings):
    return write_config(folder / "exporter.yml", sources=[{"hardware": "ci", "path": folder / "drops"}], **settings)


@pytest.fixture
def drops(tmp_path):
    for number in range(1, BUILDS + 1):
        put_build(tmp_path / "drops", number, failed=4 if number > 20 else 0)
    return tmp_path / "drops"


def failing_since(found):
    test = "tests.models.bert.test_modeling.ModelTest::test_0"
    return found.value("tcid_failing_test_since_timestamp_seconds", test=test)


def query(store, sql):
    with contextlib.closing(sqlite3.connect(store / "tcid.db")) as database:
        return database.execute(sql).fetchall()


def test_changes_to_old_runs_end_as_a_fresh_import_does(tmp_path, start, drops):
    config = configure(tmp_path)
    exporter = start.exporter(config)
    assert failing_since(exporter.scrape()) == START + 60 * 21

    put_build(drops, 20, failed=4)
    put_build(drops, BUILDS + 1, failed=5)
    exporter.wait_for(failing_since, START + 60 * 20)
    run("forget", f"--storage.path={exporter.storage}", "--run=build-20")
    exporter.wait_for(failing_since, START + 60 * 21)
    put(drops / "build-20/late.xml", junit(cases("vit", 1)))
    found = exporter.wait_for_scans("ci")

    assert (found.value("tcid_store_runs"), found.counts()) == (BUILDS, {"bert": counts(5, 5)})
    shutil.rmtree(drops / "build-20")
    assert replay(config, f"--storage.path={exporter.storage}") == replay(config) != []
    exporter.close()
    assert query(exporter.storage, "SELECT count(*) FROM runs WHERE findings <> 0") == [(BUILDS,)]
    assert query(exporter.storage, "SELECT count(*) FROM findings") == [(BUILDS,)]
    assert query(exporter.storage, "SELECT count(*) FROM changes") == [(0,)]


def test_a_restart_looks_at_old_run_folders_only_in_its_second_scan(tmp_path, start, drops):
    first = start.exporter(configure(tmp_path))
    first.close()
    put_build(drops, 20, failed=4)
    store = f"--storage.path={first.storage}"

    exporter = start.exporter(configure(tmp_path, scan_interval="1h"), store)
    found = exporter.scrape()
    assert (found.value("tcid_source_files"), found.value("tcid_source_files_read_total")) == (BUILDS, 0)
    put_build(drops, BUILDS + 1, failed=5)
    assert exporter.wait_for_value("tcid_source_files", BUILDS + 1).counts() == {"bert": counts(5, 5)}
    exporter.close()

    start.exporter(configure(tmp_path), store).wait_for(failing_since, START + 60 * 20)


def test_an_old_run_folder_that_was_moved_while_the_daemon_was_down_counts_once(tmp_path, start, drops):
    first = start.exporter(configure(tmp_path))
    first.close()
    (drops / "archive").mkdir()
    (drops / "build-3").rename(drops / "archive/build-3")
    exporter = start.exporter(configure(tmp_path), f"--storage.path={first.storage}")
    assert exporter.wait_for_scans("ci").value("tcid_store_runs") == BUILDS


@pytest.fixture
def rebuilding(tmp_path, start, faults, drops):
    """A daemon that is working out its history under a new setting, on a disk so slow that this takes minutes."""
    config = configure(tmp_path, scan_interval="1h")
    exporter = start.exporter(config, *stored(tmp_path), env=faults.env(tmp_path / "store"))
    faults.begin("locks_are_slow")
    configure(tmp_path, scan_interval="1h", important_models=["vit"])
    exporter.reload()
    exporter.wait_for_log("working out the history")
    return exporter


def stored(folder):
    return [f"--storage.path={folder / 'store'}"]


@pytest.mark.slow
def test_new_drops_are_served_while_the_past_is_worked_out_again(rebuilding, faults, drops):
    put_build(drops, BUILDS + 1, failed=5)
    found = rebuilding.wait_for_value("tcid_run_info", 1, run=f"build-{BUILDS + 1}")
    assert (failing_since(found), found.select("tcid_important_model_unmatched")) == (START + 60 * 21, [])

    faults.end("locks_are_slow")
    found = rebuilding.wait_for_value("tcid_important_model_unmatched", 1)
    assert (found.value("tcid_store_runs"), found.counts()) == (BUILDS + 1, {"bert": counts(5, 5)})


def test_sigterm_ends_a_reload_that_waits_for_the_store(tmp_path, start, faults, drops):
    exporter = start.exporter(configure(tmp_path), *stored(tmp_path), env=faults.env(tmp_path / "store"))
    faults.begin("locks_hang")
    wait_until(faults.struck)
    exporter.reload()
    assert exporter.stop() == 0

    faults.end("locks_hang")
    assert start.exporter(configure(tmp_path), *stored(tmp_path)).scrape().value("tcid_store_runs") == BUILDS


def test_pages_and_remote_read_answer_while_an_import_waits_to_write(tmp_path, start, drops):
    first = start.exporter(configure(tmp_path))
    first.close()
    exporter = start.exporter(configure(tmp_path), f"--storage.path={first.storage}")
    with contextlib.closing(sqlite3.connect(first.storage / "tcid.db", isolation_level=None)) as other_writer:
        other_writer.execute("BEGIN IMMEDIATE")
        put_build(drops, BUILDS + 1)
        [(_, samples)] = remote_read.read(
            exporter, START, time.time(), ("__name__", "=", "tcid_tests"), ("status", "=", "failed")
        )
        assert len(samples) >= BUILDS
        assert exporter.get("/").status == exporter.get("/models/bert").status == 200
        assert "database is locked" not in exporter.log()
        other_writer.execute("ROLLBACK")
    assert exporter.wait_for_value("tcid_store_runs", BUILDS + 1).value("tcid_store_up") == 1


def test_a_command_goes_on_from_the_stored_runs(tmp_path, drops):
    config = configure(tmp_path)
    metrics(config, *stored(tmp_path))
    put_build(drops, BUILDS + 1, failed=6)
    assert run("metrics", config, *stored(tmp_path)).stdout == run("metrics", config).stdout
