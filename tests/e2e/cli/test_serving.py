"""/metrics, and the life of the daemon."""

import gzip
import json
import re
import signal

import pytest

from harness.drops import case, counts, entry, failing, junit, node_id, put, put_results
from harness.exporter import metrics, run, write_config
from harness.exposition import Metrics
from harness.monitoring import run_tool

pytestmark = pytest.mark.asan

FAILING = "tcid_failing_test_since_timestamp_seconds"
RELOADED = "tcid_exporter_config_last_reload_successful"


@pytest.fixture
def source(tmp_path):
    put_results(tmp_path / "drops/2025-03-01", bert=failing("bert", 10), gptj=failing("gptj", 30))
    return f"--source=amd={tmp_path / 'drops'}"


def test_a_scrape_is_what_the_metrics_command_prints_and_more(start, source):
    response = start.exporter(source).get("/metrics")
    scraped = Metrics.parse(response.text)

    assert response.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    assert run_tool("promtool", "check", "metrics", stdin=response.text) == ""
    printed = metrics(source)
    shared = printed.names() - {"tcid_exporter_info"}
    assert scraped.series(shared) == printed.series(shared)
    assert all(sample.time is None for sample in scraped.samples)
    assert scraped.value("process_resident_memory_bytes") > 1e6
    [version] = scraped.label_values("tcid_exporter_build_info", "version")
    assert version in run("--version").stdout


def test_gzip_is_applied_once_and_brotli_never(start, source):
    exporter = start.exporter(source)

    response = exporter.get("/metrics", {"Accept-Encoding": "br, gzip"})
    assert response.headers["Content-Encoding"] == "gzip"
    unzipped = Metrics.parse(gzip.decompress(response.body).decode())
    assert unzipped.counts() == exporter.scrape().counts() == {"bert": counts(90, 10), "gptj": counts(70, 30)}
    assert unzipped.value("process_open_fds") > 0

    assert exporter.get("/metrics", {"Accept-Encoding": "br"}).headers["Content-Encoding"] is None


def test_any_test_name_is_safe(tmp_path, start):
    kept = ['qu"ote', "back\\slash", "new\nline", "ünï 😀", "}{,=#"]
    names = [*kept, "bad BYTE1", "bad BYTE2", "x" * 5000 + "1", "x" * 5000 + "2", "bell\x7f\u202e"]
    report = junit(*(case("models.bert.T", name, "failed") for name in names)).encode()
    put(tmp_path / "report.xml", report.replace(b"BYTE1", b"\xff").replace(b"BYTE2", b"\xc3"))
    put_results(tmp_path / "2025-03-01", **{'m"\\\n': entry(1, ["t[a", "t[a", "\ud800", "\0"])})
    hardware = 'am"d\\'

    text = start.exporter(f"--source={hardware}={tmp_path}").get("/metrics").text

    assert run_tool("promtool", "check", "metrics", stdin=text) == ""
    found = Metrics.parse(text)
    assert found.series(), "no series is there twice"
    assert found.counts(hardware=hardware, suite="models").popitem()[1] == counts(1, 4)
    tests = found.label_values(FAILING, "test", suite="tests")
    assert tests >= {f"models.bert.T::{name}" for name in kept}
    assert "models.bert.T::bell\\x7f\\u202e" in tests and not re.search("[\0-\t\v-\x1f\x7f\u202e]", text)
    assert len([test for test in tests if "xxx" in test]) == 2
    assert max(len(test.encode()) for test in tests) <= 512


def test_the_cap_keeps_important_models_and_new_failures_and_counts_the_rest(tmp_path, source):
    put_results(tmp_path / "drops/2025-03-02", bert=failing("bert", 10), gptj=failing("gptj", 32))
    config = write_config(tmp_path / "exporter.yml", important_models=["bert"], max_failing_tests=12)

    found = metrics(source, config)

    assert len(found.select(FAILING, model="bert")) == 10
    assert found.label_values(FAILING, "test", model="gptj") == {node_id("gptj", f"test_{i}") for i in (30, 31)}
    assert found.value("tcid_run_omitted_failing_tests") == 30
    assert found.value("tcid_tests", model="gptj", status="failed") == 32


def test_important_names_match_loosely_and_a_stray_one_is_reported(tmp_path, source):
    found = metrics(source, write_config(tmp_path / "exporter.yml", important_models=["GPT-J", "speech_t5"]))

    assert found.by("tcid_run_failure_ratio", "scope") == pytest.approx({"important": 0.3, "all": 0.2})
    assert found.value("tcid_important_model", model="gptj") == 1
    assert found.label_values("tcid_important_model_unmatched", "model") == {"speech_t5"}


def test_sighup_applies_a_good_configuration_and_survives_a_bad_one(tmp_path, start, source):
    path = tmp_path / "exporter.yml"
    exporter = start.exporter(source, write_config(path, important_models=["bert"]))
    put_results(tmp_path / "tpu/2025-03-01", bert=entry())

    write_config(path, important_models=["gptj"], sources=[{"hardware": "tpu", "path": "tpu"}])
    exporter.reload()
    exporter.wait_for(lambda found: found.label_values("tcid_tests", "hardware"), {"amd", "tpu"})

    put(path, "important_modles: [bert]\n")
    exporter.reload()
    found = exporter.wait_for_value(RELOADED, 0)
    assert found.value("tcid_run_failure_ratio", hardware="amd", scope="important") == pytest.approx(0.3)
    exporter.wait_for_log("exporter.yml:1: .*important_modles")

    write_config(path)
    exporter.reload()
    exporter.wait_for_value(RELOADED, 1)
    found = exporter.wait_for(lambda found: found.label_values("tcid_tests", "hardware"), {"amd"})
    assert found.label_values("tcid_source_up", "source") == {"amd"}


def test_it_is_healthy_at_once_and_ready_only_after_the_first_scan(tmp_path, start, source):
    exporter = start.exporter(source, write_config(tmp_path / "exporter.yml", settle="1h"), ready=False)
    exporter.wait_for_value("tcid_source_pending_files", 1)
    assert (exporter.get("/-/healthy").status, exporter.get("/-/ready").status) == (200, 503)

    write_config(tmp_path / "exporter.yml", settle=0)
    exporter.reload()
    assert exporter.wait_ready().scrape().select("tcid_tests")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly_without_waiting_for_the_next_scan(tmp_path, start, source, ending):
    exporter = start.exporter(source, write_config(tmp_path / "exporter.yml", scan_interval="1h"))
    assert exporter.stop(ending) == 0


def test_two_daemons_cannot_share_a_port(tmp_path, start, source):
    taken = start.exporter(source).address
    assert taken in run(source, f"--web.listen-address={taken}", status=2, cwd=tmp_path).stderr


def test_the_external_url_is_exported_and_its_path_is_a_prefix(start, source):
    exporter = start.exporter(source, "--web.external-url=https://ci.example/tcid/")
    assert exporter.scrape().label_values("tcid_exporter_info", "external_url") == {"https://ci.example/tcid"}
    assert [exporter.get(path).status for path in ("/tcid/metrics", "/tcid/-/ready", "/tcidx")] == [200, 200, 404]

    exporter = start.exporter(source)
    assert exporter.scrape().label_values("tcid_exporter_info", "external_url") == {exporter.url}


def test_json_logs_stay_json_whatever_a_file_is_called(tmp_path):
    put(tmp_path / 'a"\nlevel=error \udcff.xml', "<testsuite")
    log = run("metrics", "--log.format=json", "--log.level=warn", f"--source=cpu={tmp_path}", status=1).stderr
    [record] = map(json.loads, log.splitlines())
    assert record["level"] == "warn"
    assert r'a"\nlevel=error' in record["msg"]
