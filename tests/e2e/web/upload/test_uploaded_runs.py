"""How uploads become runs: shards, attempts, order and gaps."""

import json

import pytest

from harness.drops import cases, counts, days_ago, entry, junit, midnight, model_results
from harness.exporter import run
from harness.uploads import upload, upload_config

HELD = "tcid_run_held_back_until_timestamp_seconds"


def report(model, passed=3, failed=0):
    return junit(cases(model, passed, failed))


def wait_for_run(exporter, run_id, expected, runs=None):
    def observe(scrape):
        return scrape.label_values("tcid_run_info", "run"), scrape.counts(), runs and scrape.value("tcid_store_runs")

    return exporter.wait_for(observe, ({run_id}, expected, runs))


def is_incomplete(scrape):
    return "unread_file" in scrape.label_values("tcid_model_incomplete", "reason")


def test_a_run_waits_for_its_shards_and_for_their_files(exporter):
    upload(exporter, report("bert"))
    wait_for_run(exporter, "1", {"bert": counts(3)})

    upload(exporter, report("bert", 2, 1), run="2", shard="1/2")
    upload(exporter, report("vit"), run="2", shard="2/2", files=2, file="a/junit.xml")
    scrape = exporter.wait_for(lambda scrape: (scrape.value("tcid_source_files"), len(scrape.select(HELD))), (3, 1))
    assert scrape.label_values("tcid_run_info", "run") == {"1"}

    upload(exporter, report("t5"), run="2", shard="2/2", files=2, file="b/junit.xml")
    wait_for_run(exporter, "2", {"bert": counts(2, 1), "vit": counts(3), "t5": counts(3)})


def test_each_job_has_shards_of_its_own(exporter):
    def missing(scrape):
        return scrape.value("tcid_source_files"), len(scrape.select(HELD))

    steps = [("unit", "1/2", 1), ("lint", "1/1", 1), ("slow", "1/2", 1), ("unit", "2/2", 1), ("slow", "2/2", 0)]
    for files, (job, shard, is_held) in enumerate(steps, 1):
        upload(exporter, report(f"m{files}"), job=job, shard=shard)
        exporter.wait_for(missing, (files, is_held))

    # Jobs that each run one shard share them.
    upload(exporter, report("bert"), hardware="gpu", job="first", shard="1/2")
    upload(exporter, report("vit"), hardware="gpu", job="second", shard="2/2")
    exporter.wait_for(missing, (7, 0))


def test_a_pull_request_stays_out_of_the_default_branch(exporter):
    upload(exporter, report("bert", 0, 3), run="2", branch="pull/5")
    upload(exporter, report("bert"), branch="refs/heads/main")
    exporter.wait_for_value("tcid_source_files", 2)
    wait_for_run(exporter, "1", {"bert": counts(3)})


def test_a_later_attempt_replaces_what_it_ran_again_in_any_order(exporter):
    uploads = [
        (report("bert", 2, 1), {"shard": "1/2"}),
        (report("clip", 2, 1), {"shard": "1/2", "file": "only-at-first.xml"}),
        (report("vit", 2, 1), {"shard": "2/2"}),
        (report("t5", 2, 1), {"shard": "1/2", "job": "integration"}),
        (report("bert"), {"shard": "1/2", "attempt": 2}),
    ]
    for hardware, order in (("forwards", uploads), ("backwards", uploads[::-1])):
        for body, parameters in order:
            upload(exporter, body, hardware=hardware, **parameters)
        expected = {"bert": counts(3), "clip": counts(2, 1), "vit": counts(2, 1), "t5": counts(2, 1)}
        exporter.wait_for_value("tcid_model_flaky_tests", 1, hardware=hardware, model="bert")
        exporter.wait_for(lambda scrape: scrape.counts(hardware=hardware), expected)


def test_without_shards_a_later_attempt_replaces_only_its_file(exporter):
    upload(exporter, report("bert", 2, 1), file="unit.xml")
    upload(exporter, report("vit", 2, 1), file="integration.xml")
    upload(exporter, report("bert"), file="unit.xml", attempt=2)
    wait_for_run(exporter, "1", {"bert": counts(3), "vit": counts(2, 1)})


@pytest.mark.parametrize(
    "older, newer",
    [
        ({"run": "9"}, {"run": "10"}),
        ({"run": "f3a9c01"}, {"run": "1234567", "commit": "1234567abc"}),
        ({"run": "9b2e41d7-77aa-4c1e-9d30-aa0000000019"}, {"run": "0c2e41d7-77aa-4c1e-9d30-aa0000000002"}),
        ({"run": "10", "time": days_ago(2)}, {"run": "9", "time": midnight(days_ago(1))}),
    ],
)
def test_a_rerun_of_an_old_run_does_not_become_the_newest(exporter, older, newer):
    upload(exporter, report("bert", 2, 1), **older)
    upload(exporter, report("bert"), **newer)
    upload(exporter, report("bert", 1, 2), **older | {"attempt": 2, "time": "time" in older and days_ago(0) or ""})
    exporter.wait_for_value("tcid_source_files", 3)
    wait_for_run(exporter, newer["run"], {"bert": counts(3)}, runs=2)


def test_a_rerun_whose_first_attempt_never_came_goes_by_its_number(exporter):
    upload(exporter, junit(cases("bert", 3), timestamp=f"{days_ago(2)}T00:00:00Z"), run="500")
    upload(exporter, report("bert", 1, 2), run="7", attempt=2)
    wait_for_run(exporter, "500", {"bert": counts(3)}, runs=2)


def test_a_refused_file_is_a_gap_until_it_is_made_good(start, config, tmp_path):
    storage = f"--storage.path={tmp_path / 'data'}"
    exporter = start.exporter(config, storage)
    upload(exporter, report("bert"))
    upload(exporter, report("vit", 2, 1)[:-30], 422, file="vit.xml")
    exporter.wait_for(is_incomplete, True)
    assert "vit.xml could not be read" in run("report", storage).stdout

    upload(exporter, report("vit", 2, 1), file="vit.xml", attempt=2)
    assert not is_incomplete(wait_for_run(exporter, "1", {"bert": counts(3), "vit": counts(2, 1)}))


def test_the_transformers_files_keep_their_suites(exporter):
    upload(exporter, json.dumps(model_results(bert=entry(7))), file="model_results.json")
    exporter.wait_for(lambda scrape: scrape.by("tcid_tests", "suite", "model"), {("models", "bert"): 7})


def test_retention_and_forget_remove_uploaded_runs(start, tmp_path):
    storage = f"--storage.path={tmp_path / 'data'}"
    exporter = start.exporter(upload_config(tmp_path), storage)
    for age in (9, 2, 1):
        upload(exporter, report("bert", 10 - age, age), run=f"day-{age}", time=days_ago(age))
    exporter.close()
    exporter = start.exporter(upload_config(tmp_path, retention="5d"), storage)
    assert "past the retention" in upload(exporter, report("bert", 2, 8), 422, run="day-8", time=days_ago(8)).text
    wait_for_run(exporter, "day-1", {"bert": counts(9, 1)}, runs=2)

    run("forget", "day-1", storage)
    wait_for_run(exporter, "day-2", {"bert": counts(8, 2)}, runs=1)
    upload(exporter, report("bert", 9, 1), run="day-1", time=days_ago(1))
    wait_for_run(exporter, "day-1", {"bert": counts(9, 1)}, runs=2)
