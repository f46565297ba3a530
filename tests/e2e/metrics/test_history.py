"""A simulated history of 120 days, as real servers show it: through remote read, as blocks, and imported."""

import datetime as dt
import shutil
import time

import pytest

from harness.drops import DAY, days_ago, failing, midnight, put_results
from harness.exporter import metrics, run, source_flags, write_config
from harness.exposition import Metrics
from harness.monitoring import create_blocks, prometheus_config
from harness.waiting import wait_for, wait_until
from simulation.history import Settings, simulate

pytestmark = pytest.mark.slow

DAYS = 120
TREND = 'last_over_time(tcid_tests{job="tcid"}[1d])'


class History:
    def __init__(self, folder):
        self.folder = folder
        self.truth = simulate(folder, Settings(DAYS, models=8, seed=2, end=dt.date.fromisoformat(days_ago(1))))
        self.config = write_config(folder / "exporter.yml", important_models=["bert", "t5"])
        first = midnight(self.truth["runs"][0]["date"]) + DAY // 2
        self.noons = range(first, first + DAYS * DAY, DAY)

    def runs_until(self, moment):
        return [run for run in self.truth["runs"] if midnight(run["date"]) <= moment]

    def counts_at(self, moment):
        latest = {run["hardware"]: run for run in self.runs_until(moment)}
        return {
            (hardware, model, status): count
            for hardware, run in latest.items()
            for model, counts in run["counts"].items()
            for status, count in counts.items()
        }

    def true_trend(self):
        return {(noon, *key): count for noon in self.noons for key, count in self.counts_at(noon).items()}

    def trend_in(self, server):
        trend = {}
        for labels, values in server.query_range(TREND, self.noons[0], self.noons[-1], DAY):
            for noon, value in values.items():
                key = noon, labels["hardware"], labels["model"], labels["status"]
                assert key not in trend, "a series is doubled"
                trend[key] = value
        return trend


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    history = History(tmp_path_factory.mktemp("history"))
    assert len(history.truth["runs"]) < 2 * DAYS, "some day must lack a run"
    return history


@pytest.fixture(scope="module")
def prometheus(start_for_module, history):
    exporter = start_for_module.exporter(history.config, *source_flags(history.folder))
    config = prometheus_config(exporter.address)
    config["global"]["external_labels"] = {"site": "lab"}
    return start_for_module.prometheus(config)


@pytest.fixture(scope="module")
def exported(history):
    path = history.folder / "history.om"
    path.write_text(run("export", history.config, *source_flags(history.folder)).stdout)
    return path


def test_an_empty_prometheus_gives_the_truth_for_every_day(history, prometheus):
    assert history.trend_in(prometheus) == history.true_trend()


@pytest.mark.parametrize("day, second", [(0, 0), (37, 61), (80, DAY - 1), (DAYS - 1, 40_000)])
def test_a_bare_selector_gives_what_metrics_would_have_shown_then(tmp_path, history, prometheus, day, second):
    moment = history.noons[day] - DAY // 2 + second
    for past in history.runs_until(moment):
        shutil.copytree(history.folder / past["folder"], tmp_path / past["folder"])
    then = metrics(history.config, *source_flags(tmp_path))
    about_runs = {sample.name for sample in then.samples if "hardware" in sample.labels} | {"tcid_important_model"}
    about_runs |= {name for name in then.names() if name.startswith("tcid_weekly_")}

    answer = prometheus.query('{job="tcid", __name__!="tcid_exporter_info"}', time=moment)

    assert "tcid_failing_test_since_timestamp_seconds" in about_runs
    assert answer.series(without=("job", "instance")) == pytest.approx(then.series(about_runs), rel=1e-12)


def test_offset(history, prometheus):
    moment = history.noons[60]
    now, earlier = history.counts_at(moment), history.counts_at(moment - 7 * DAY)

    change = prometheus.query('tcid_tests{job="tcid"} - tcid_tests{job="tcid"} offset 7d', time=moment)

    expected = {key: now[key] - earlier[key] for key in now if key in earlier}
    assert change.by("", "hardware", "model", "status") == expected
    assert any(sample.value for sample in change.samples)


def test_without_the_job_equality_there_is_no_history(history, prometheus):
    assert not prometheus.query('tcid_tests{job=~"tcid"}', time=history.noons[60]).samples


def test_stored_and_scraped_samples_join_into_one_series_with_no_zig_zag(tmp_path, start):
    put_results(tmp_path / "drops" / days_ago(3), bert=failing("bert", 1))
    exporter = start.exporter(write_config(tmp_path / "exporter.yml"), f"--source=amd={tmp_path / 'drops'}")
    prometheus = start.prometheus(prometheus_config(exporter.address))

    def scraped():
        return prometheus.query('tcid_tests{status="failed"}').value("tcid_tests")

    wait_for(scraped, 1)
    # Dated before the scrapes that saw the old value, as a nightly run always is.
    put_results(tmp_path / "drops" / days_ago(1), bert=failing("bert", 2))
    wait_for(scraped, 2)

    [series] = prometheus.api("query", query='tcid_tests{job="tcid", status="failed"}[5d]')["result"]
    values = [value for _, value in series["values"]]
    assert values == sorted(values) and set(values) == {"1", "2"}
    assert series["values"][0][0] < time.time() - 2 * DAY


def test_a_label_that_the_target_has_too_is_renamed_as_in_a_scrape(tmp_path, start):
    put_results(tmp_path / "drops" / days_ago(3), bert=failing("bert", 1))
    labels = {"job": "tcid", "instance": "tcid", "owner": "platform"}
    settings = {"history": {"labels": labels}, "owners": [{"model": "bert", "owner": "text"}]}
    exporter = start.exporter(write_config(tmp_path / "exporter.yml", **settings), f"--source=amd={tmp_path / 'drops'}")
    config = prometheus_config(exporter.address)
    config["scrape_configs"][0]["static_configs"][0]["labels"] = labels
    prometheus = start.prometheus(config)
    name = "tcid_failing_test_since_timestamp_seconds"

    (scraped,) = wait_until(lambda: prometheus.query(name).samples)
    (stored,) = prometheus.query(name + '{job="tcid"}', time=midnight(days_ago(1))).samples

    assert stored.labels == scraped.labels and stored.labels["exported_owner"] == "text"


def test_the_export_is_openmetrics_with_rising_times(exported):
    text = exported.read_text()
    assert text.endswith("\n# EOF\n")
    last = {}
    for name, labels, _, moment in Metrics.parse(text).samples:
        key = name, tuple(labels.items())
        assert last.get(key, 0) < moment <= time.time()
        last[key] = moment
    assert {dict(labels)["job"] for _, labels in last} == {"tcid"}


def test_promtool_blocks_give_the_same_trend_if_the_retention_is_long_enough(tmp_path, start, history, exported):
    blocks = tmp_path / "long/data"
    create_blocks(exported, blocks)
    shutil.copytree(blocks, tmp_path / "default/data")

    long = start.prometheus({}, "--storage.tsdb.retention.time=2y", folder=tmp_path / "long")
    assert history.trend_in(long) == history.true_trend()

    default = start.prometheus({}, folder=tmp_path / "default")
    assert min(noon for noon, *_ in history.trend_in(default)) > history.noons[60]


def test_victoria_metrics_gives_the_same_trend_if_the_retention_is_long_enough(start, history, exported):
    def imported(*flags):
        victoria = start.victoria_metrics("-search.disableCache", *flags)
        assert victoria.request("POST", "/api/v1/import/prometheus", exported.read_bytes()).status == 204
        return lambda: victoria.get("/internal/force_flush") and history.trend_in(victoria)

    trend, expected = imported("-retentionPeriod=2y"), history.true_trend()
    wait_until(lambda: trend() == expected, describe=lambda: sorted(trend().items() ^ expected.items())[:10])

    assert min(noon for noon, *_ in wait_until(imported())) > history.noons[60]
