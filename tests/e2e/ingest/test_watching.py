"""The daemon follows a folder as drops come, change and go."""

import json
import os
import shutil

import pytest

from harness.drops import MODELS_JOB, cases, counts, entry, junit, model_results, put, put_results
from harness.exporter import write_config

pytestmark = pytest.mark.asan


@pytest.fixture
def drops(tmp_path):
    (tmp_path / "drops").mkdir()
    return tmp_path / "drops"


@pytest.fixture
def watch(tmp_path, drops, start):
    def start_watching(path=drops, **settings):
        sources = [{"hardware": "amd", "path": path, "wait": 0}]
        return start.exporter(write_config(tmp_path / "settings/exporter.yml", sources=sources, **settings))

    return start_watching


def wait_for_passed(exporter, **expected):
    return exporter.wait_for(lambda found: found.by("tcid_tests", "model", status="passed"), expected)


def rejected(found):
    return sum(found.by("tcid_source_rejected_files", "reason").values())


def test_a_drop_wakes_the_daemon_before_its_next_scan(drops, watch):
    exporter = watch(scan_interval="1h", settle="50ms")
    assert not exporter.scrape().select("tcid_tests")
    for day, passed in (("2025-03-01", 100), ("2025-03-02", 101)):
        put_results(drops / day, bert=entry(passed))
        wait_for_passed(exporter, bert=passed)


def test_scanning_finds_a_change_that_the_kernel_does_not_report(tmp_path, drops, watch):
    """As on NFS. A write through a link in another folder sends this one no event."""
    results = put_results(drops / "2025-03-01", bert=entry(100))
    os.link(results, tmp_path / "other name")
    exporter = watch()
    (tmp_path / "other name").write_text(json.dumps(model_results(bert=entry(101))))
    wait_for_passed(exporter, bert=101)


def test_a_rewrite_that_keeps_the_size_and_the_time_is_seen(drops, watch):
    results = put_results(drops / "2025-03-01", bert=entry(100))
    before = results.stat()
    exporter = watch()
    results.write_text(results.read_text().replace("100", "101"))
    os.utime(results, ns=(before.st_atime_ns, before.st_mtime_ns))
    wait_for_passed(exporter, bert=101)


def test_a_kubernetes_configmap_swap(drops, watch):
    def publish(version, passed):
        put(drops / f"..{version}/report.xml", junit(cases("bert", passed)))
        (drops / "..data_tmp").symlink_to(f"..{version}")
        (drops / "..data_tmp").replace(drops / "..data")

    publish("2025_03_01", 10)
    (drops / "report.xml").symlink_to("..data/report.xml")
    exporter = watch()
    wait_for_passed(exporter, bert=10)

    publish("2025_03_02", 11)
    shutil.rmtree(drops / "..2025_03_01")
    wait_for_passed(exporter, bert=11)


def test_an_unchanged_file_is_not_read_again(drops, watch):
    put_results(drops / "2025-03-01", bert=entry())
    put(drops / "2025-03-01/coverage.xml", "<coverage/>")
    put(drops / "2025-03-01/cut.xml", "<testsuite")
    exporter = watch()
    assert exporter.wait_for_scans("amd", 3).value("tcid_source_files_read_total") == 3


def test_touching_a_file_starts_no_run(drops, watch):
    report = put(drops / "report.xml", junit(cases("bert", 10)))
    os.utime(report, (1_700_000_000, 1_700_000_000))
    exporter = watch()
    report.touch()

    found = exporter.wait_for_scans("amd")

    assert found.value("tcid_store_runs") == 1
    assert found.value("tcid_run_timestamp_seconds") == 1_700_000_000


def test_a_folder_appears_vanishes_and_returns(tmp_path, watch):
    folder = tmp_path / "mount/drops"
    exporter = watch(folder)
    assert exporter.scrape().value("tcid_source_up") == 0
    assert str(folder) in exporter.log()

    put_results(folder / "2025-03-01", bert=entry(100))
    wait_for_passed(exporter, bert=100)
    exporter.wait_for_value("tcid_source_up", 1)

    shutil.rmtree(folder.parent)
    assert exporter.wait_for_value("tcid_source_up", 0).counts() == {"bert": counts(100)}

    put_results(folder / "2025-03-02", bert=entry(101))
    wait_for_passed(exporter, bert=101)
    exporter.wait_for_value("tcid_source_up", 1)


@pytest.mark.parametrize("day", ["2025-03-01", "2025-03-02"], ids=["over the last good one", "of the next run"])
def test_a_half_written_file_keeps_the_last_good_data_until_it_is_whole(drops, watch, day):
    put_results(drops / "2025-03-01", bert=entry(100))
    exporter = watch()
    whole = json.dumps(model_results(bert=entry(101)))

    results = put(drops / day / MODELS_JOB / "model_results.json", whole[:60])
    exporter.wait_for_value("tcid_source_rejected_files", 1, reason="truncated")
    assert exporter.wait_for_scans("amd", 3).counts() == {"bert": counts(100)}
    assert exporter.log().count(str(results)) == 1

    with results.open("a") as file:
        file.write(whole[60:])
    wait_for_passed(exporter, bert=101)
    exporter.wait_for(rejected, 0)


def test_deleting_a_rejected_file_clears_it(drops, watch):
    bad = put(drops / "report.xml", "<testsuite")
    exporter = watch()
    assert rejected(exporter.scrape()) == 1
    bad.unlink()
    exporter.wait_for(rejected, 0)


def test_a_file_is_left_alone_until_it_has_settled(drops, watch):
    exporter = watch(settle="1h")
    put(drops / "report.xml", "<testsuite")

    exporter.wait_for_value("tcid_source_pending_files", 1)
    found = exporter.wait_for_scans("amd")

    assert (found.value("tcid_source_files_read_total"), rejected(found)) == (0, 0)


def test_an_older_drop_that_arrives_late_joins_the_history_only(drops, watch):
    put_results(drops / "2025-03-02", bert=entry(102))
    exporter = watch()
    put_results(drops / "2025-03-01", bert=entry(101))
    assert exporter.wait_for_value("tcid_store_runs", 2).counts() == {"bert": counts(102)}


def test_a_model_that_leaves_the_run_is_missing_for_a_while_and_then_gone(drops, watch):
    put_results(drops / "2025-03-01", bert=entry(), vit=entry())
    exporter = watch(findings={"gone_after_runs": 2})

    put_results(drops / "2025-03-02", bert=entry())
    found = wait_for_passed(exporter, bert=100)
    assert found.value("tcid_model_incomplete", model="vit", reason="missing") == 1

    for day in (3, 4):
        put_results(drops / f"2025-03-0{day}", bert=entry(100 + day))
    found = wait_for_passed(exporter, bert=104)
    assert not [sample for sample in found.samples if sample.labels.get("model") == "vit"]


def test_a_file_that_is_overwritten_in_place_is_a_new_run_each_time(drops, watch):
    report = put(drops / "report.xml", junit(cases("bert", 10), cases("vit", 10)))
    exporter = watch(report)
    for passed in (11, 12):
        report.write_text(junit(cases("bert", passed)))
        found = wait_for_passed(exporter, bert=passed)
    assert found.value("tcid_store_runs") == 3


def test_loose_shards_join_a_run_and_leftovers_stay_out_of_the_next(drops, watch):
    exporter = watch()
    put(drops / "shard-1.xml", junit(cases("bert", 10)))
    put(drops / "shard-2.xml", junit(cases("vit", 20)))
    assert wait_for_passed(exporter, bert=10, vit=20).value("tcid_store_runs") == 1

    put(drops / "shard-1.xml", junit(cases("bert", 11)))
    wait_for_passed(exporter, bert=11)
    put(drops / "shard-2.xml", junit(cases("vit", 21)))
    assert wait_for_passed(exporter, bert=11, vit=21).value("tcid_store_runs") == 2


def test_a_changed_file_in_a_run_folder_corrects_that_run(drops, watch):
    put(drops / "build-7/report.xml", junit(cases("bert", 10)))
    exporter = watch()
    put(drops / "build-7/report.xml", junit(cases("bert", 12)))
    assert wait_for_passed(exporter, bert=12).value("tcid_store_runs") == 1
