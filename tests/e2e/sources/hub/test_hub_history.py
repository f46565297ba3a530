"""Simulated histories with collated reports, through a Hub that keeps failing."""

import json
import shutil

import pytest

from harness import exporter
from harness.drops import DAY, midnight
from harness.exposition import Metrics
from harness.stand_in import answer, cut_short, cut_short_unannounced, hang_midway
from harness.simulated import simulated
from simulation.history import Settings

pytestmark = [pytest.mark.asan, pytest.mark.tsan, pytest.mark.slow]

HARDWARES = ("nvidia", "amd")


def copy_of_history(folder, **settings):
    shared, truth = simulated(Settings(collated=True, compact=True, **settings))
    shutil.copytree(shared, folder)
    return truth["runs"]


def switch_faults_on(hub):
    hub.page_size, hub.large_from = 3, 50_000
    return [
        hub.fail(answer(503), every=17),
        hub.fail(answer(429, {"Retry-After": "0"}), "tree", every=7),
        hub.fail(cut_short, "content", every=7),
        hub.fail(cut_short_unannounced, "content", every=11),
        hub.fail(hang_midway, "content", every=5, times=1),
    ]


def test_every_run_matches_the_truth(new_hub, config, tmp_path):
    runs = copy_of_history(tmp_path / "history", days=10, models=8, seed=4)
    hubs = {hardware: new_hub(tmp_path / "history" / hardware) for hardware in HARDWARES}
    rules = [rule for hub in hubs.values() for rule in switch_faults_on(hub)]
    flag = config(*(hub.source(hardware, hub={"timeout": "1s"}) for hardware, hub in hubs.items()))

    exported = Metrics.parse(exporter.run("export", flag).stdout).select("tcid_tests")
    for run in runs:
        start_of_day = midnight(run["date"])
        that_day = {
            tuple(sample.labels.items()): sample
            for sample in exported
            if start_of_day <= sample.time < start_of_day + DAY
        }
        assert Metrics(that_day.values()).counts(hardware=run["hardware"]) == run["counts"], run["folder"]
    assert all(rule.hits for rule in rules)
    assert any(not request.on_hub for hub in hubs.values() for request in hub.requests)


@pytest.mark.parametrize("hardware", HARDWARES)
def test_a_day_that_fills_file_by_file_never_shows_in_part(start, new_hub, config, tmp_path, hardware):
    runs = copy_of_history(tmp_path / "history", days=3, models=8, calm=True)
    *_, before, today = (run for run in runs if run["hardware"] == hardware)
    job_folder = tmp_path / "history" / today["folder"]
    single, multi, results = (
        (path, path.read_bytes())
        for pattern in ("*single*", "*multi*", "model_results.json")
        for path in job_folder.glob(pattern)
    )
    first_slice = json.loads(single[1])
    del first_slice["results"][2:]
    shutil.rmtree(job_folder)

    hub = new_hub(tmp_path / "history" / hardware)
    daemon = start.exporter(config(hub.source(hardware, hub={"timeout": "1s"}, scan_interval="100ms")))
    daemon.wait_for(lambda scrape: (scrape.counts(), scrape.value("tcid_source_files")), (before["counts"], 6))
    switch_faults_on(hub)

    def upload(path, content):
        with hub.commit():
            job_folder.mkdir(exist_ok=True)
            path.write_bytes(content)

    for path, content in ((single[0], json.dumps(first_slice).encode()), single, multi):
        upload(path, content)
        scrape = daemon.wait_for_scans(hardware)
        assert scrape.counts() == before["counts"]
        assert scrape.select("tcid_run_held_back_until_timestamp_seconds")
    upload(*results)
    scrape = daemon.wait_for_value("tcid_run_timestamp_seconds", midnight(today["date"]))
    assert scrape.counts() == today["counts"]
