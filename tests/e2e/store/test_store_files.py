"""The store's files are deleted, replaced, emptied, read-only or on a full disk."""

import os
import shutil

import pytest

from harness.drops import counts, failing, put_results
from harness.exporter import UNPRIVILEGED, metrics, run, write_config
from harness.paths import SAMPLES
from harness.waiting import wait_until

pytestmark = pytest.mark.asan

THIRD_DAY = {"bert": counts(97, 3)}


def put_day(drops, day):
    put_results(drops / f"2025-03-0{day}", bert=failing("bert", day))


@pytest.fixture
def drops(tmp_path):
    for day in (1, 2, 3):
        put_day(tmp_path / "drops", day)
    return tmp_path / "drops"


@pytest.fixture
def config(tmp_path, drops):
    return write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": drops}])


@pytest.fixture
def folder(tmp_path):
    """Its name would mean something else in a URI."""
    return tmp_path / "store 100%25?#"


@pytest.fixture
def store(folder):
    return f"--storage.path={folder}"


@pytest.fixture
def other(tmp_path):
    """The database of another store, which has one run."""
    put_results(tmp_path / "other drops/2025-01-01", vit=failing("vit", 1))
    run("metrics", f"--source=cpu={tmp_path / 'other drops'}", f"--storage.path={tmp_path / 'other'}")
    return tmp_path / "other/tcid.db"


MISHAPS = {
    "folder deleted": lambda database, other: shutil.rmtree(database.parent),
    "file deleted": lambda database, other: database.unlink(),
    "log deleted": lambda database, other: database.with_name("tcid.db-wal").unlink(),
    "replaced": lambda database, other: other.replace(database),
    "overwritten": lambda database, other: shutil.copyfile(other, database),
    "emptied": lambda database, other: os.truncate(database, 0),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_store_that_is_lost_under_the_daemon_is_down_and_named(start, config, folder, store, other, mishap):
    exporter = start.exporter(config, store)
    assert exporter.scrape().value("tcid_store_up") == 1

    MISHAPS[mishap](folder / "tcid.db", other)

    assert exporter.wait_for_value("tcid_store_up", 0).counts() == THIRD_DAY
    exporter.wait_for_log("level=error.*tcid.db.* was (deleted|overwritten)")


@pytest.mark.parametrize("noticed", [True, False], ids=["noticed", "stopped at once"])
def test_a_replacement_is_not_mixed_with_the_old_stores_log(start, config, folder, store, other, noticed):
    exporter = start.exporter(config, store)
    other.replace(folder / "tcid.db")
    if noticed:
        exporter.wait_for_value("tcid_store_up", 0)
        exporter.kill()
    exporter.close()

    assert metrics(store).counts() == {"vit": counts(99, 1)}


def test_a_file_that_is_moved_away_is_whole_and_can_be_moved_back(tmp_path, start, drops, config, folder, store):
    exporter = start.exporter(config, store)
    (folder / "tcid.db").rename(tmp_path / "tcid.db")
    exporter.wait_for_value("tcid_store_up", 0)
    put_day(drops, 4)
    assert exporter.wait_for_scans("amd").counts() == THIRD_DAY

    (tmp_path / "copy").mkdir()
    shutil.copy(tmp_path / "tcid.db", tmp_path / "copy")
    assert metrics(f"--storage.path={tmp_path / 'copy'}").counts() == THIRD_DAY

    (tmp_path / "tcid.db").rename(folder / "tcid.db")
    exporter.wait_for_value("tcid_store_runs", 4)
    exporter.wait_for_value("tcid_store_up", 1)


def test_commands_and_a_touch_are_not_taken_for_a_lost_store(tmp_path, start, drops, config, folder, store):
    exporter = start.exporter(config, store)
    (folder / "tcid.db").touch()
    run("backup", store, tmp_path / "copy")
    run("forget", store, "--run=2025-03-01")
    exporter.wait_for_value("tcid_store_runs", 2)
    put_day(drops, 4)

    assert exporter.wait_for_value("tcid_store_runs", 3).value("tcid_store_up") == 1
    assert "level=error" not in exporter.log()


def test_a_store_of_zero_bytes_starts_afresh_with_a_warning(start, config, folder, store):
    assert "is empty" not in run("metrics", config, store).stderr
    os.truncate(folder / "tcid.db", 0)
    assert "holds nothing" in run("report", store, status=2).stderr

    exporter = start.exporter(config, store)

    exporter.wait_for_log("level=warn.*tcid.db is empty")
    assert exporter.scrape().counts() == THIRD_DAY


def make_read_only(folder):
    """Returns what the files hold."""
    for file in folder.iterdir():
        file.chmod(0o444)
    folder.chmod(0o555)
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("ending", ["stopped", "killed", "killed, and copied without the index"])
def test_reading_needs_no_write_permission(tmp_path, start, config, folder, store, ending):
    exporter = start.exporter(config, store)
    shows = {("report", "--model=bert", "--format=json"): "test_2", ("metrics",): "test_2", ("replay",): "3 runs"}
    exporter.close() if ending == "stopped" else exporter.kill()
    if "index" in ending:
        (folder / "tcid.db-shm").unlink()
    shutil.copytree(folder, tmp_path / "writable")
    files = make_read_only(folder)

    for command, text in shows.items():
        expected = run(*command, f"--storage.path={tmp_path / 'writable'}").stdout
        assert run(*command, store, prefix=UNPRIVILEGED).stdout == expected and text in expected
    assert metrics(config, store, prefix=UNPRIVILEGED).counts() == THIRD_DAY
    run("backup", store, tmp_path / "copy", prefix=UNPRIVILEGED)

    assert metrics(f"--storage.path={tmp_path / 'copy'}").counts() == THIRD_DAY
    assert "tcid.db" in run("forget", store, "--run=2025-03-01", prefix=UNPRIVILEGED, status=2).stderr
    assert make_read_only(folder) == files


@pytest.mark.parametrize("released", sorted((SAMPLES / "stores").iterdir()), ids=lambda path: f"schema {path.name}")
def test_a_read_only_store_of_any_release_can_be_read(folder, store, released):
    shutil.copytree(released, folder)
    make_read_only(folder)

    found = metrics(store, prefix=UNPRIVILEGED, status=1)

    assert found.counts(hardware="cpu") == {"vit": counts(1, 1, 1)}


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["stopped", "killed"])
def test_a_daemon_started_on_a_full_disk_admits_commands(tmp_path, start, faults, drops, config, folder, store, ending):
    first = start.exporter(config, store)
    first.close() if ending == "stopped" else first.kill()
    faults.begin("disk_full")
    full = faults.env(folder)
    assert metrics(store, env=full).counts() == THIRD_DAY
    exporter = start.exporter(config, store, env=full)

    assert metrics(store, env=full).counts() == metrics(config, store, env=full).counts() == THIRD_DAY
    run("backup", store, tmp_path / "copy", env=full)
    assert metrics(f"--storage.path={tmp_path / 'copy'}").counts() == THIRD_DAY

    faults.end("disk_full")
    wait_until(lambda: run("forget", store, "--run=2025-03-03", status=(0, 2)).returncode == 0)
    exporter.wait_for_value("tcid_store_runs", 2)
    put_day(drops, 4)
    assert exporter.wait_for_value("tcid_store_runs", 3).value("tcid_store_up") == 1
