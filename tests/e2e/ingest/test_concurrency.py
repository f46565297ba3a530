"""Readers at work while drops are rewritten and the configuration is reloaded."""

import concurrent.futures
import gzip
import threading
import time

import pytest

from harness import remote_read
from harness.drops import DAY, days_ago, entry, failing, put_results
from harness.exporter import metrics, write_config
from harness.exposition import Metrics

pytestmark = [pytest.mark.tsan, pytest.mark.asan, pytest.mark.slow]

MODELS = [f"m{i}" for i in range(20)]
VERSIONS = 40


def assert_one_snapshot(found):
    """In each version of a drop all models have the same number of failures, so a mixture shows."""
    important = found.label_values("tcid_important_model", "model")
    for hardware in ("amd", "nvidia"):
        [failed] = set(found.by("tcid_tests", "model", hardware=hardware, status="failed").values())
        totals = found.by("tcid_run_tests", "scope", hardware=hardware, status="failed")
        assert totals == {"all": failed * len(MODELS), "important": failed * len(important)}
        assert len(found.select("tcid_failing_test_since_timestamp_seconds", hardware=hardware)) == totals["all"]


def test_each_reader_sees_one_whole_snapshot(tmp_path, start):
    today = days_ago(1)

    def rewrite(version):
        for hardware in ("amd", "nvidia"):
            results = {model: failing(model, version % 5, total=100 + version % 2) for model in MODELS}
            put_results(tmp_path / hardware / today, **results)

    def reconfigure(version):
        # A changed scan interval also restarts the sources.
        sources = [{"hardware": name, "path": name} for name in ("amd", "nvidia")]
        settings = dict(important_models=MODELS[: 1 + version % 7], scan_interval=f"{100 + version % 3}ms")
        return write_config(tmp_path / "exporter.yml", sources=sources, **settings)

    for hardware in ("amd", "nvidia"):
        put_results(tmp_path / hardware / days_ago(2), **dict.fromkeys(MODELS, entry()))
    rewrite(0)
    config = reconfigure(0)
    exporter = start.exporter(config)

    def scrape():
        assert_one_snapshot(exporter.scrape())

    def scrape_zipped():
        body = exporter.get("/metrics", {"Accept-Encoding": "gzip"}).body
        assert_one_snapshot(Metrics.parse(gzip.decompress(body).decode()))

    def read_history():
        matchers = ("__name__", "=", "tcid_tests"), ("hardware", "=", "amd"), ("status", "=", "failed")
        series = remote_read.read(exporter, time.time() - 3 * DAY, time.time(), *matchers)
        assert len(series) == len(MODELS)
        assert len({tuple(samples) for _, samples in series}) == 1

    def browse():
        assert exporter.get("/").status == exporter.get("/models/m1?suite=models").status == 200

    done = threading.Event()

    def repeat(reader):
        reader()
        while not done.is_set():
            reader()

    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(repeat, reader) for reader in (scrape, scrape_zipped, read_history, browse)]
        try:
            for version in range(1, VERSIONS + 1):
                rewrite(version)
                reconfigure(version)
                exporter.reload()
                # Pacing by one hardware alone leaves the other's ingest and the reload to overlap the next round.
                exporter.wait_for_value("tcid_tests", version % 5, hardware="amd", model="m0", status="failed")
        finally:
            done.set()
        for reader in readers:
            reader.result()

    expected = metrics(config)
    about_runs = {sample.name for sample in expected.samples if "hardware" in sample.labels}
    exporter.wait_for(lambda found: found.series(about_runs), expected.series(about_runs))
