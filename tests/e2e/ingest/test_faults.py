"""Hung mounts, failing disks and kill -9: nothing is lost, and the failure shows in a metric."""

import concurrent.futures
import contextlib
import itertools
import random
import shutil
import sqlite3
import subprocess
import time

import pytest

from harness import remote_read
from harness.drops import counts, entry, failing, midnight, put_results
from harness.exporter import replay, run, source_flags, write_config
from harness.paths import EXPORTER, SAMPLES
from harness.waiting import wait_until
from simulation.history import Settings, simulate

pytestmark = pytest.mark.slow


def wait_for_passed(exporter, hardware, passed):
    return exporter.wait_for_value("tcid_tests", passed, hardware=hardware, status="passed")


@pytest.fixture
def flags(tmp_path):
    for hardware in ("nvidia", "amd"):
        put_results(tmp_path / hardware / "2025-03-01", bert=entry(100))
    config = write_config(tmp_path / "exporter.yml", scan_timeout="500ms")
    return config, f"--storage.path={tmp_path / 'store'}", *source_flags(tmp_path)


@pytest.mark.asan
@pytest.mark.tsan
@pytest.mark.parametrize("fault", ["reads_hang", "listing_hangs"])
def test_a_hung_source_blocks_neither_scrapes_nor_other_sources_and_recovers(tmp_path, start, faults, flags, fault):
    exporter = start.exporter(*flags, env=faults.env(tmp_path / "amd"))
    faults.begin(fault)
    put_results(tmp_path / "amd/2025-03-02", bert=entry(101))
    wait_until(faults.struck)

    put_results(tmp_path / "nvidia/2025-03-02", bert=entry(102))
    wait_for_passed(exporter, "nvidia", 102)
    assert exporter.wait_for_value("tcid_source_up", 0, source="amd").counts(hardware="amd") == {"bert": counts(100)}

    faults.end(fault)
    wait_for_passed(exporter, "amd", 101)
    exporter.wait_for_value("tcid_source_up", 1, source="amd")


def test_a_hang_from_the_start_blocks_neither_readiness_nor_reload_nor_shutdown(tmp_path, start, faults, flags):
    faults.begin("reads_hang")
    exporter = start.exporter(*flags, env=faults.env(tmp_path / "amd"))
    assert exporter.scrape().value("tcid_source_up", source="amd") == 0
    wait_for_passed(exporter, "nvidia", 100)

    write_config(tmp_path / "exporter.yml", scan_timeout="400ms", important_models=["vit"])
    exporter.reload()
    exporter.wait_for_value("tcid_important_model_unmatched", 1)

    assert exporter.stop() == 0


def test_a_file_that_may_not_be_read_is_rejected_until_that_is_mended(tmp_path, start, faults, flags):
    faults.begin("reads_denied")
    exporter = start.exporter(*flags, env=faults.env(tmp_path / "amd"))
    assert exporter.scrape().value("tcid_source_rejected_files", source="amd", reason="unreadable") == 1
    assert "Permission denied" in exporter.log()

    faults.end("reads_denied")
    next(tmp_path.glob("amd/*/*/model_results.json")).chmod(0o644)
    wait_for_passed(exporter, "amd", 100)


@pytest.mark.asan
@pytest.mark.tsan
@pytest.mark.parametrize("fault", ["disk_full", "writes_fail"])
def test_while_the_store_cannot_be_written_it_serves_on_and_then_catches_up(tmp_path, start, faults, flags, fault):
    exporter = start.exporter(*flags, env=faults.env(tmp_path / "store"))
    faults.begin(fault)
    for day in (2, 3):
        put_results(tmp_path / f"amd/2025-03-0{day}", bert=failing("bert", 2 * day))

    assert exporter.wait_for_value("tcid_store_up", 0).counts(hardware="amd") == {"bert": counts(100)}
    assert exporter.get("/-/healthy").status == exporter.get("/-/ready").status == exporter.get("/").status == 200
    exporter.wait_for_log("level=error.*(disk|store)")

    faults.end(fault)
    exporter.wait_for_value("tcid_store_runs", 4)
    exporter.wait_for_value("tcid_store_up", 1)
    exporter.close()
    assert run("metrics", *flags).stdout == run("metrics", *source_flags(tmp_path)).stdout


def test_a_restart_on_a_full_disk_serves_what_is_stored(tmp_path, start, faults, flags):
    start.exporter(*flags).close()
    faults.begin("disk_full")
    put_results(tmp_path / "amd/2025-03-02", bert=entry(101))

    exporter = start.exporter(*flags, env=faults.env(tmp_path / "store"))
    exporter.wait_for_value("tcid_store_up", 0)
    wait_for_passed(exporter, "amd", 100)

    faults.end("disk_full")
    wait_for_passed(exporter, "amd", 101)
    exporter.wait_for_value("tcid_store_up", 1)


def test_a_read_that_waits_for_the_disk_delays_no_scrape(tmp_path, start, faults, flags):
    for day in range(2, 9):
        put_results(tmp_path / f"amd/2025-03-0{day}", bert=failing("bert", day))
    write_config(tmp_path / "exporter.yml", scan_interval="1h")
    exporter = start.exporter(*flags, env=faults.env(tmp_path / "store"))
    matcher = "__name__", "=", "tcid_failing_test_since_timestamp_seconds"

    with concurrent.futures.ThreadPoolExecutor() as pool:
        faults.begin("locks_hang")
        try:
            read = pool.submit(remote_read.read, exporter, 0, midnight("2025-03-02"), matcher)
            wait_until(faults.struck)
            assert exporter.scrape().counts(hardware="amd") == {"bert": counts(92, 8)}
            assert not read.done()
        finally:
            faults.end("locks_hang")
        assert len(read.result()) == 2


def test_wherever_the_disk_fills_the_next_start_gives_the_undisturbed_output(tmp_path, faults, flags):
    put_results(tmp_path / "amd/2025-03-02", bert=failing("bert", 4))
    undisturbed = run("metrics", *source_flags(tmp_path)).stdout

    for writes in itertools.count(step=3):
        shutil.rmtree(tmp_path / "store", ignore_errors=True)
        env = faults.env(tmp_path / "store") | {"FAULT_WRITES_LEFT": str(writes)}
        disturbed = run("metrics", *flags, env=env, status=(0, 1, 2))
        if not faults.struck():
            break
        assert disturbed.returncode != 0 or disturbed.stdout == undisturbed, f"no error after {writes} writes"
        assert run("metrics", *flags).stdout == undisturbed, f"after {writes} writes"
    assert writes > 10


@pytest.mark.parametrize("schema", [1, 3])
def test_a_kill_at_any_write_of_a_conversion_loses_nothing(tmp_path, faults, schema):
    sample, store = SAMPLES / f"stores/{schema}", f"--storage.path={tmp_path / 'store'}"

    def history():
        return run("report", store, "--hardware=amd", "--all", "--format=json", status=1).stdout

    shutil.copytree(sample, tmp_path / "store")
    undisturbed = history()
    for writes in itertools.count(step=4):
        shutil.rmtree(tmp_path / "store")
        shutil.copytree(sample, tmp_path / "store")
        env = faults.env(tmp_path / "store") | {"FAULT_WRITES_LEFT": str(writes), "FAULT_KILLS": "1"}
        killed = run("forget", store, "--hardware=cpu", "--run=7", env=env, status=(0, -9)).returncode != 0
        assert history() == undisturbed, f"after {writes} writes"
        if not killed:
            break
    assert writes > 10


def test_a_hundred_kills_lose_nothing(tmp_path, start):
    truth = simulate(tmp_path / "all", Settings(days=100, models=12, seed=3, compact=True))
    arrivals = [run for run in truth["runs"] if run["hardware"] == "nvidia"]
    config = write_config(tmp_path / "exporter.yml")
    flags = [config, f"--storage.path={tmp_path / 'store'}", *source_flags(tmp_path, ["nvidia"])]
    rng = random.Random(1)

    # Kills fall anywhere within the time that a start last took, so that they land in its work on any machine.
    window = 0.05
    for kill in range(100):
        for arrival in arrivals[kill:kill + 1]:
            shutil.copytree(tmp_path / "all" / arrival["folder"], tmp_path / arrival["folder"])
        began = time.monotonic()
        if kill % 10 < 9:
            command = [EXPORTER, "--web.listen-address=127.0.0.1:0", *flags]
            with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
                time.sleep(rng.uniform(0, window))
                process.kill()
                assert process.wait() == -9, process.stderr.read()
        else:
            # What was served must be in the store, so its files may go.
            exporter = start.exporter(*flags)
            window = time.monotonic() - began
            assert exporter.scrape().value("tcid_run_timestamp_seconds") == midnight(arrival["date"])
            exporter.kill()
            for day in (tmp_path / "nvidia").iterdir():
                shutil.rmtree(day)

    exporter = start.exporter(*flags)
    assert exporter.scrape().value("tcid_store_runs") == len(arrivals)
    exporter.close()
    undisturbed = config, *source_flags(tmp_path / "all", ["nvidia"])
    assert run("metrics", *flags).stdout == run("metrics", *undisturbed).stdout
    assert replay(*flags) == replay(*undisturbed) != []
    with contextlib.closing(sqlite3.connect(tmp_path / "store/tcid.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
