"""What a Hub source asks for, and what it does not."""

import json
import shutil

import pytest

from harness import exporter
from harness.drops import MODELS_JOB, counts, days_ago, entry, failing, midnight, put, put_collated, put_results
from harness.stand_in import Reply
from harness.paths import ROOT
from harness.verdicts import CULPRIT, put_verdicts, verdict


def results_of(age):
    return f"{days_ago(age)}/{MODELS_JOB}/model_results.json"


def serve(start, *args, runs=3):
    daemon = start.exporter(*args)
    daemon.wait_for_value("tcid_store_runs", runs)
    daemon.wait_for_value("tcid_source_up", 1)
    return daemon


def test_an_idle_poll_costs_one_request(start, hub, config):
    daemon = serve(start, config(hub.source(scan_interval="100ms")))
    hub.requests.clear()
    daemon.wait_for_scans("nvidia", 3)
    assert {request.kind for request in hub.requests} == {"head"}


def test_only_the_changed_day_is_listed_and_only_the_changed_file_fetched(start, hub, config):
    put(hub.folder / days_ago(0) / "ci_results_run_examples_gpu/example_results.json", entry())
    daemon = serve(start, config(hub.source(scan_interval="100ms")), runs=4)
    hub.requests.clear()
    with hub.commit() as folder:
        put_results(folder / days_ago(0), bert=failing("bert", 9))
    daemon.wait_for_value("tcid_tests", 9, suite="models", status="failed")
    assert hub.paths("tree") == ["", days_ago(0)]
    assert hub.paths("content") == [results_of(0)]


def test_a_restart_fetches_nothing_again_and_no_download_is_kept(start, hub, config, tmp_path):
    flags = config(hub.source()), f"--storage.path={tmp_path / 'store'}"
    assert serve(start, *flags).stop() == 0
    assert len(hub.paths("content")) == 3
    assert all(path.name.startswith(("tcid.db", "lock")) for path in (tmp_path / "store").rglob("*"))

    hub.requests.clear()
    assert serve(start, *flags).scrape().counts() == {"bert": counts(99, 1)}
    assert hub.paths("tree") and not hub.paths("resolve")


def test_pages_in_any_order_are_all_read_and_the_newest_day_comes_first(hub, config):
    for age in range(3, 12):
        put_results(hub.folder / days_ago(age), bert=entry())
    put(hub.folder / "runner_map.json", {})
    hub.page_size = 1
    assert exporter.metrics(config(hub.source())).counts() == {"bert": counts(99, 1)}
    fetched = hub.paths("resolve")
    assert sorted(fetched, reverse=True) == [results_of(age) for age in range(12)]
    assert results_of(0) in fetched[:2]  # Two downloads may race.


def test_days_bounds_what_is_listed_and_stored_runs_outlive_it(start, hub, config):
    shutil.rmtree(hub.folder / days_ago(0))
    daemon = serve(start, config(hub.source(hub={"days": 1}, scan_interval="100ms")), runs=1)
    assert hub.paths("tree") == ["", days_ago(1)]
    with hub.commit() as folder:
        put_results(folder / days_ago(0), bert=entry())
    daemon.wait_for_value("tcid_run_timestamp_seconds", midnight(days_ago(0)))
    assert daemon.wait_for_scans("nvidia").value("tcid_store_runs") == 2


@pytest.mark.parametrize(
    "keys, left_out",
    [
        ({}, set()),
        ({"collated": False}, {"collated"}),
        ({"suites": ["models"]}, {"examples"}),
        ({"layout": "date"}, {"branch"}),
        ({"layout": "runs"}, {"daily", "collated", "examples"}),
    ],
)
def test_what_a_source_leaves_out_is_not_fetched(new_hub, config, keys, left_out):
    hub = new_hub()
    day = hub.folder / days_ago(0)
    files = {
        "daily": put_results(day, bert=entry()),
        "collated": put_collated(day, "single", bert=[("passed", "tests/a.py::test_a")]),
        "examples": put(day / "ci_results_run_examples_gpu/example_results.json", entry()),
        "branch": put_results(day / "runs/7-123", bert=entry()),
    }
    put(day / MODELS_JOB / "model_results_extra.json", {})
    exporter.run("check", config(hub.source(**keys)))
    assert {hub.folder / path for path in hub.paths("content")} == {files[name] for name in files.keys() - left_out}


def test_a_pattern_reads_any_layout_and_any_name(new_hub, config):
    hub = new_hub()
    put(hub.folder / f"nightly é#?%41+/{days_ago(0)}/model_results.json", {"models_bert": entry()})
    source = hub.source(pattern=r"[^/]+/(?P<date>[^/]+)/.*\.json")
    assert exporter.metrics(config(source)).counts() == {"bert": counts(100)}


def test_a_file_is_fetched_from_the_commit_that_was_listed(hub, config):
    def commit_meanwhile(reply):
        put_results(hub.folder / days_ago(0), bert=failing("bert", 50))
        return reply

    hub.fail(commit_meanwhile, "tree", days_ago(0), times=1)
    assert exporter.metrics(config(hub.source())).counts() == {"bert": counts(99, 1)}


def test_paths_that_lead_elsewhere_are_never_fetched_or_written(hub, config, tmp_path):
    day = days_ago(0)
    hostile = [f"{day}/../../escape", str(tmp_path / "escape"), f"{day}/a\x1b[2Jescape", f"{day}/a\0escape", "escape"]

    def add_hostile_paths(reply):
        added = [{"type": "file", "oid": "1", "size": 2, "path": f"{path}/model_results.json"} for path in hostile]
        added.append({"type": "directory", "oid": "2", "path": f"../escape/{day}"})
        return Reply(body=json.dumps(json.loads(reply.body) + added).encode())

    hub.fail(add_hostile_paths, "tree")
    flag = config(hub.source())
    assert exporter.metrics(flag, f"--storage.path={tmp_path / 'a/b'}").counts() == {"bert": counts(99, 1)}
    assert "\x1b" not in exporter.run("check", flag).stdout
    assert not [request for request in hub.requests if "escape" in request.target]
    assert not list(tmp_path.rglob("*escape*"))


def test_a_file_over_the_limit_is_rejected_unfetched(hub, config):
    put_results(hub.folder / days_ago(2), **{f"model{i}": entry() for i in range(50)})
    result = exporter.run("check", config(hub.source(), limits={"file_size": 10_000}), status=1)
    assert "limits.file_size" in result.stdout + result.stderr
    assert sorted(hub.paths("content")) == [results_of(1), results_of(0)]


def test_check_says_what_each_file_was_taken_for(hub, config):
    put(hub.folder / days_ago(0) / MODELS_JOB / "job_links.json", {})
    output = exporter.run("check", config(hub.source())).stdout
    assert results_of(0) in output and "transformers results" in output
    assert "job_links.json" in output and "not named like a result file" in output


def test_config_only_asks_the_hub_nothing(hub, config):
    exporter.run("check", "--config-only", config(hub.source()))
    shipped = f"--config.file={ROOT / 'config/transformers.yml'}"
    exporter.run("check", "--config-only", shipped, env={"HF_ENDPOINT": hub.url})
    assert not hub.requests


def test_a_verdict_that_comes_later_is_the_only_file_fetched(start, hub, config):
    daemon = serve(start, config(hub.source(scan_interval="100ms")))
    hub.requests.clear()
    with hub.commit() as folder:
        path = put_verdicts(folder / days_ago(0), bert=[verdict("bert", "test_0")])
        put(folder / days_ago(0) / "notes.json", {})
    daemon.wait_until(lambda: CULPRIT[:12] in daemon.get("/models/bert").text)
    assert hub.paths("content") == [str(path.relative_to(folder))]
    assert daemon.scrape().value("tcid_store_runs") == 3
