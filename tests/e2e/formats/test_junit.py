"""JUnit XML, from real pytest and from other people's runners."""

import csv
import re
import subprocess
import sys

import pytest

from harness.drops import case, cases, counts, junit, midnight, put
from harness.exporter import metrics, write_config
from harness.monitoring import prometheus_config
from harness.paths import SAMPLES, corpus
from harness.waiting import wait_for

pytestmark = pytest.mark.asan

SUITE = """
import pytest

@pytest.fixture
def broken():
    raise RuntimeError("no device")

@pytest.mark.parametrize("text", ["plain", 'qu"ote', "back\\\\slash", "new\\nline", "caf\\xe9", "\\x1b[31m"])
def test_fails(text):
    assert not text

@pytest.mark.parametrize("n", range(11))
def test_passes(n):
    pass

def test_errors(broken):
    pass

@pytest.mark.skip(reason="test requires deepspeed")
@pytest.mark.parametrize("n", range(3))
def test_skips(n):
    pass
"""


@pytest.mark.slow
def test_real_pytest_counts_come_back_through_real_prometheus(tmp_path, start):
    (tmp_path / "drops").mkdir()
    exporter = start.exporter(f"--source=cpu={tmp_path / 'drops'}")
    prometheus = start.prometheus(prometheus_config(exporter.address))
    put(tmp_path / "project/pytest.ini", "[pytest]\n")
    put(tmp_path / "project/tests/models/bert/test_bert.py", SUITE)
    put(tmp_path / "project/tests/models/vit/test_vit.py", "import no_such_module\n")

    command = [sys.executable, "-m", "pytest", "--continue-on-collection-errors", "--junitxml=../drops/report.xml"]
    output = subprocess.run(command, cwd=tmp_path / "project", capture_output=True, text=True).stdout
    own = {word: int(n) for n, word in re.findall(r"(\d+) (passed|failed|skipped|error)", output.splitlines()[-1])}

    assert own == counts(11, 6, 3, 2)
    # With no job="tcid" in them, these queries see only what was scraped.
    wait_for(lambda: prometheus.query("tcid_tests").by("tcid_tests", "status"), own)
    assert prometheus.query("tcid_tests").counts() == {"bert": counts(11, 6, 3, 1), "vit": counts(error=1)}
    assert prometheus.query("count(tcid_failing_test_since_timestamp_seconds)").value("") == 8


@pytest.mark.parametrize("collection", ["made", "public"])
def test_every_corpus_file_gives_its_counts_or_is_rejected(collection):
    folder = SAMPLES / "junit" if collection == "made" else corpus("junit/public")
    with (folder / "expected.tsv").open() as table:
        rows = {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    assert set(rows) == {path.name for path in folder.glob("*.xml")}

    found = metrics(*(f"--source={name}={folder / name}" for name in rows), status=1)

    def outcome(name):
        if found.by("tcid_source_rejected_files", "source").get(name):
            assert not found.select("tcid_tests", hardware=name)
            return "reject"
        flaky = found.by("tcid_model_flaky_tests", "hardware").get(name, 0)
        return counts() | found.by("tcid_tests", "status", hardware=name) | {"flaky": flaky}

    def expected(row):
        return "reject" if row["passed"] == "reject" else {key: int(row[key]) for key in (*counts(), "flaky")}

    assert {name: outcome(name) for name in rows} == {name: expected(row) for name, row in rows.items()}


def test_twenty_megabytes_of_captured_output(tmp_path):
    output = f"<system-out>{'x' * 20_000_000}</system-out>"
    put(tmp_path / "report.xml", junit(cases("bert", passed=2), output))
    assert metrics(f"--source=cpu={tmp_path}").counts() == {"bert": counts(2)}


@pytest.mark.parametrize(
    "classname, name, model",
    [
        ("tests.models.bert.test_modeling_bert.BertTest", "test_a", "bert"),
        ("test.modules.model.TinyLlamaWithFusedAttention.test_model.Test", "test_a", "TinyLlamaWithFusedAttention"),
        ("", "tests.models.vit.test_modeling_vit", "vit"),
        ("", "tests/models/vit/test_modeling_vit.py", "vit"),
        ("tests.test_api.TestX", "test_a", "tests.test_api"),
    ],
)
def test_the_model_is_found_without_configuration(tmp_path, classname, name, model):
    put(tmp_path / "report.xml", junit(case(classname, name, "error")))
    assert metrics(f"--source=cpu={tmp_path}").counts(suite="tests") == {model: counts(error=1)}


def test_patterns_describe_any_layout(tmp_path):
    for hardware, failed in (("cpu", 0), ("gpu", 2)):
        body = [case("ops.conv.Test", f"test_{i}", "failed" if i < failed else "passed") for i in range(5)]
        put(tmp_path / f"nightly/2025-03-01/{hardware}/unit-multi.xml", junit(*body))
    put(tmp_path / "nightly/stray.xml", junit(cases("stray", passed=1)))
    source = {
        "path": "nightly",
        "pattern": r"(?P<date>[^/]+)/(?P<hardware>[^/]+)/(?P<suite>\w+)-(?P<gpu_mode>\w+)\.xml",
        "model_pattern": r"ops\.(?P<model>\w+)",
    }

    found = metrics(write_config(tmp_path / "exporter.yml", sources=[source]))

    assert found.counts(hardware="cpu", suite="unit") == {"conv": counts(5)}
    assert found.by("tcid_gpu_mode_tests", "status", hardware="gpu", gpu_mode="multi") == counts(3, 2)
    assert found.label_values("tcid_tests", "model") == {"conv"}
    assert found.by("tcid_run_timestamp_seconds", "hardware") == dict.fromkeys(("cpu", "gpu"), midnight("2025-03-01"))


def test_listed_properties_go_on_the_run_info(tmp_path):
    properties = {"commit": "abc1234", "python_version": "3.12", "torch_version": "2.9", "cuda": "13", "user": "x"}
    put(tmp_path / "drops/build-7/report.xml", junit(cases("bert", passed=1), properties=properties))
    source = f"--source=cpu={tmp_path / 'drops'}"
    stream = {"hardware": "cpu", "suite": "tests", "run": "build-7", "commit": "abc1234"}

    [info] = metrics(source).select("tcid_run_info")
    assert info.labels == stream | {"python_version": "3.12", "torch_version": "2.9"}

    config = write_config(tmp_path / "exporter.yml", junit_properties=["commit", "cuda"])
    [info] = metrics(source, config).select("tcid_run_info")
    assert info.labels == stream | {"property_cuda": "13"}


@pytest.mark.parametrize("policy, expected", [("worst", counts(0, 1)), ("last", counts(1)), ("each", counts(1, 1))])
def test_a_source_chooses_what_duplicate_records_mean(tmp_path, policy, expected):
    put(tmp_path / "report.xml", junit(cases("bert", failed=1), cases("bert", passed=1)))
    config = write_config(tmp_path / "exporter.yml", sources=[dict(hardware="cpu", path=".", duplicates=policy)])
    assert metrics(config).counts() == {"bert": expected}


def test_equal_ids_in_different_suites_stay_distinct(tmp_path):
    failure = cases("login", failed=1)
    suites = "".join(f'<testsuite name="{browser}">{failure}</testsuite>' for browser in ("webkit", "firefox"))
    put(tmp_path / "report.xml", f"<testsuites>{suites}</testsuites>")

    found = metrics(f"--source=cpu={tmp_path}")

    assert found.counts() == {"login": counts(failed=2)}
    assert len(found.series({"tcid_failing_test_since_timestamp_seconds"})) == 2
