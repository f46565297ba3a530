"""Which files make a run, which run is the latest, and when it is published."""

import os
import time

import pytest

from harness.drops import (DAY, cases, counts, days_ago, entry, junit, midnight, node_id, put, put_collated,
                           put_results)
from harness.exporter import metrics, run, write_config

HELD_BACK = "tcid_run_held_back_until_timestamp_seconds"
DUE = "tcid_run_due_timestamp_seconds"


def latest_run(found):
    [run] = found.label_values("tcid_run_info", "run")
    return run


def models(count, passed=100):
    return {f"m{i}": entry(passed) for i in range(count)}


def configure(folder, **source):
    return write_config(folder / "exporter.yml", sources=[{"hardware": "amd", "path": "drops"} | source])


def test_shards_at_any_depth_make_one_run(tmp_path):
    put(tmp_path / "2025-03-01/a.xml", junit(cases("bert", 3, prefix="a")))
    put(tmp_path / "2025-03-01/worker/2/b.xml", junit(cases("bert", 4, 1, prefix="b"), cases("vit", 2)))
    assert metrics(f"--source=cpu={tmp_path}").counts() == {"bert": counts(7, 1), "vit": counts(2)}


@pytest.mark.parametrize("parent", ["", "2025-03-01/"])
def test_runs_of_the_same_time_are_ordered_by_number(tmp_path, parent):
    for number in (100, 9, 99):
        os.utime(put(tmp_path / f"{parent}build-{number}/a.xml", junit(cases("bert", number))), (1e9, 1e9))
    found = metrics(f"--source=cpu={tmp_path}")
    assert (latest_run(found), found.counts()) == ("build-100", {"bert": counts(100)})


@pytest.mark.parametrize(
    "path, timestamp, expected",
    [
        ("2025-03-01/a.xml", "2025-03-02T10:00:00+00:00", midnight("2025-03-01")),
        ("7/a.xml", "2025-03-02T10:00:00+02:00", midnight("2025-03-02") + 8 * 3600),
        ("7/a.xml", "2025-03-02T10:00:00", 1_700_000_000),
    ],
    ids=["date folder", "zoned timestamp", "modification time"],
)
def test_a_runs_time(tmp_path, path, timestamp, expected):
    os.utime(put(tmp_path / path, junit(cases("bert", 1), timestamp=timestamp)), (1_700_000_000, 1_700_000_000))
    found = metrics(f"--source=cpu={tmp_path}", env={"TZ": "XXX-9"})
    assert found.value("tcid_run_timestamp_seconds") == expected


def test_under_runs_a_later_run_of_an_unknown_commit_does_not_take_the_day(tmp_path):
    put_results(tmp_path / "2025-03-01/runs/98-19000000000", **models(1))
    put_results(tmp_path / "2025-03-01/runs/99-19000000001", **models(10))
    put_results(tmp_path / "2025-03-01/runs/100-19000000002", **models(10))
    assert latest_run(metrics(f"--source=amd={tmp_path}")) == "99-19000000001"
    assert "100-19000000002 is taken for a branch's run" in run("check", f"--source=amd={tmp_path}").stdout


def test_a_branch_run_does_not_displace_the_date_level_drop(tmp_path):
    for day in ("2025-03-01", "2025-03-02"):
        put_results(tmp_path / "drops" / day, **models(3))
    put_results(tmp_path / "drops/2025-03-02/runs/5-19000000001", **models(3))
    assert latest_run(metrics(configure(tmp_path))) == "2025-03-02"
    assert latest_run(metrics(configure(tmp_path, layout="runs"))) == "5-19000000001"


def test_a_source_can_keep_one_gpu_of_a_mixed_dataset(tmp_path):
    for name, gpu_name in (("1-11", "mi300"), ("2-12", "mi355")):
        folder = tmp_path / "drops/2025-03-01/runs" / name
        put_results(folder, bert=entry(1))
        put_collated(folder, "single", gpu_name=gpu_name, bert=[("passed", node_id("bert", "test_a"))])
    assert latest_run(metrics(configure(tmp_path, gpu_name="MI300"))) == "1-11"


def test_a_day_that_fills_file_by_file_is_never_shown_in_part(tmp_path, start):
    def rows(names):
        return {name: [("passed", node_id(name, "test_a"))] for name in names}

    first, second = tmp_path / "drops" / days_ago(1), tmp_path / "drops" / days_ago(0)
    everything = models(10, passed=2)
    for mode in ("single", "multi"):
        put_collated(first, mode, **rows(everything))
    put_results(first, **everything)
    exporter = start.exporter(configure(tmp_path))
    whole = exporter.scrape().counts()

    # Each slice of the CI overwrites the collated reports with what is there so far.
    for mode, names in (("single", ["m0"]), ("multi", ["m0"]), ("single", everything), ("multi", everything)):
        put_collated(second, mode, **rows(names))
        found = exporter.wait_for_scans("amd")
        assert (latest_run(found), found.counts()) == (first.name, whole)
        assert found.label_values(HELD_BACK, "reason") == {"results_file"}
        assert not found.select("tcid_model_incomplete")
    assert "model_results.json" in exporter.log()
    assert "model_results.json" in exporter.get("/").text

    put_results(second, **everything)
    assert not exporter.wait_for(latest_run, second.name).select(HELD_BACK)


@pytest.fixture
def half_a_run(tmp_path):
    # The first run took an hour to arrive, so the second is given time too.
    os.utime(put(tmp_path / "drops/1/a.xml", junit(cases("bert", 5))), (time.time() - 3600,) * 2)
    put(tmp_path / "drops/1/b.xml", junit(cases("vit", 5)))
    return lambda: put(tmp_path / "drops/2/a.xml", junit(cases("bert", 6)))


def test_a_run_that_lacks_models_is_held_back_across_a_restart(tmp_path, start, half_a_run):
    exporter = start.exporter(configure(tmp_path))
    half_a_run()
    held = exporter.wait_for(lambda found: found.label_values(HELD_BACK, "reason"), {"models"})
    assert latest_run(held) == "1"
    exporter.close()

    exporter = start.exporter(configure(tmp_path), f"--storage.path={exporter.storage}")
    found = exporter.scrape()
    assert (latest_run(found), found.value(HELD_BACK)) == ("1", held.value(HELD_BACK))

    put(tmp_path / "drops/2/b.xml", junit(cases("vit", 6)))
    assert exporter.wait_for(latest_run, "2").counts() == {"bert": counts(6), "vit": counts(6)}


def test_after_the_wait_it_is_published_as_incomplete(tmp_path, start, half_a_run):
    exporter = start.exporter(configure(tmp_path, wait="1s", scan_interval="1h"))
    half_a_run()
    found = exporter.wait_for(latest_run, "2")
    assert set(found.by("tcid_model_incomplete", "model", "reason")) == {("vit", "missing")}
    assert not found.select(HELD_BACK)


def test_one_shot_commands_never_wait(tmp_path, half_a_run):
    half_a_run()
    assert latest_run(metrics(configure(tmp_path))) == "2"


def test_when_the_next_run_is_due(tmp_path):
    put_results(tmp_path / "drops/2025-03-01", bert=entry())
    last = midnight("2025-03-01")
    assert metrics(configure(tmp_path)).value(DUE) == last + DAY + 18 * 3600
    assert metrics(configure(tmp_path, expected_every="7d", grace="1h")).value(DUE) == last + 7 * DAY + 3600
    assert metrics(configure(tmp_path, expected_every=0)).value(DUE) is None


def test_runs_without_dates_are_never_overdue_by_default(tmp_path):
    put(tmp_path / "drops/report.xml", junit(cases("bert", 1)))
    assert metrics(configure(tmp_path)).value(DUE) is None


def test_a_hardware_that_never_delivered_falls_due_and_a_restart_does_not_put_that_off(tmp_path, start):
    (tmp_path / "drops").mkdir()
    flags = configure(tmp_path, expected_every="24h", grace=0), f"--storage.path={tmp_path / 'store'}"
    before = time.time()
    exporter = start.exporter(*flags)
    due = exporter.scrape().value(DUE, hardware="amd", suite="")
    assert before - 1 <= due - DAY <= time.time()
    exporter.close()

    assert start.exporter(*flags).scrape().value(DUE, hardware="amd", suite="") == due


def test_overlapping_unfinished_builds_are_both_held_back(tmp_path, start):
    def shard(build, model):
        put(tmp_path / f"drops/build-{build}/{model}.xml", junit(cases(model, passed=build)))

    for model in ("bert", "gpt2", "t5"):
        shard(1, model)
    os.utime(tmp_path / "drops/build-1/bert.xml", (time.time() - 3600,) * 2)
    exporter = start.exporter(write_config(tmp_path / "exporter.yml"), f"--source=amd={tmp_path / 'drops'}")
    shard(2, "bert")
    exporter.wait_for_log("run build-2 is held back")
    shard(3, "bert")

    assert exporter.wait_for_scans("amd").label_values("tcid_run_info", "run") == {"build-1"}
    shard(2, "gpt2")
    shard(2, "t5")
    exporter.wait_for_value("tcid_run_info", 1, run="build-2")
