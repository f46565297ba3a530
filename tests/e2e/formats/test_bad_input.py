"""A bad file costs only itself, and says what is wrong with it."""

import json
import os

import pytest

from harness.drops import MODELS_JOB, cases, counts, entry, junit, model_results, put, put_results
from harness.exporter import metrics, run, write_config
from harness.exposition import Metrics

pytestmark = pytest.mark.asan

RESULTS = f"2025-03-02/{MODELS_JOB}/model_results.json"
REPORT = "2025-03-02/report.xml"
WHOLE = json.dumps(model_results(bert=entry(7), llama=entry(7)))
ENTITIES = '<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><testsuite><testcase name="&b;"/></testsuite>'

# The path, its content, the reason on the metric, and a word of the message.
BAD_FILES = {
    "empty": (RESULTS, lambda: "", "truncated", "empty"),
    "cut JSON": (RESULTS, lambda: WHOLE[:-40], "truncated", "llama"),
    "cut XML": (REPORT, lambda: junit(cases("bert", passed=3))[:-40], "truncated", "byte|line"),
    "an error page": (RESULTS, lambda: "<html>504 Gateway Time-out</html>", "malformed", ""),
    "other JSON": (RESULTS, lambda: "[1, 2, 3]", "malformed", ""),
    "entities": (REPORT, lambda: ENTITIES, "malformed", "entit"),
    "deep JSON": (RESULTS, lambda: '{"a":' * 100_000 + "1" + "}" * 100_000, "over_limit", "limit of 64"),
    "deep XML": (REPORT, lambda: "<testsuite>" * 100_000 + "</testsuite>" * 100_000, "over_limit", "limit of 256"),
    "many models": (RESULTS, lambda: {f"m{i}": {"success": 1} for i in range(20_001)}, "over_limit", "limit of 20"),
    "a long name": (RESULTS, lambda: model_results(**{"m" * 300: entry()}), "over_limit", "limit of 256"),
}


def rejected(found):
    return {reason: count for reason, count in found.by("tcid_source_rejected_files", "reason").items() if count}


@pytest.fixture
def drops(tmp_path):
    put_results(tmp_path / "drops/2025-03-01", bert=entry(50))
    return tmp_path / "drops"


def assert_only_rejected(result, path, reason, words):
    found = Metrics.parse(result.stdout)
    assert found.counts() == {"bert": counts(50)}
    assert rejected(found) == {reason: 1}
    [line] = [line for line in result.stderr.splitlines() if str(path) in line]
    assert any(word in line.lower() for word in words.split("|")), line


@pytest.mark.parametrize("kind", BAD_FILES)
def test_is_rejected_with_its_path_and_cause(drops, kind):
    path, content, reason, words = BAD_FILES[kind]
    put(drops / path, content())
    assert_only_rejected(run("metrics", f"--source=amd={drops}", status=1), drops / path, reason, words)


def test_a_file_over_the_size_limit_is_refused_unread(drops):
    os.truncate(put(drops / RESULTS, WHOLE), 100 << 30)
    result = run("metrics", f"--source=amd={drops}", status=1)
    assert_only_rejected(result, drops / RESULTS, "over_limit", "limits.file_size")


def test_too_many_files_take_the_source_down(tmp_path, drops):
    for i in range(20):
        put(drops / f"{i}.log", "")
    config = write_config(tmp_path / "exporter.yml", limits={"files_per_scan": 10})

    result = run("metrics", config, f"--source=amd={drops}", status=1)

    assert Metrics.parse(result.stdout).value("tcid_source_up") == 0
    assert "limits.files_per_scan" in result.stderr


@pytest.mark.parametrize(
    "make",
    [os.mkfifo, lambda path: path.symlink_to(path), lambda path: path.symlink_to("gone")],
    ids=["FIFO", "link to itself", "dangling link"],
)
def test_what_is_no_file_does_not_hang_the_scan(drops, make):
    make(drops / "report.xml")
    assert_only_rejected(run("metrics", f"--source=amd={drops}", status=1), drops / "report.xml", "unreadable", "")


def test_a_loop_of_folders_is_walked_once(drops):
    (drops / "2025-03-01/up").symlink_to("..")
    (drops / "latest").symlink_to("2025-03-01")
    assert metrics(f"--source=amd={drops}").counts() == {"bert": counts(50)}


@pytest.mark.parametrize(
    "bad",
    ["text", None, entry(-5), entry(10**15), entry("many"), entry(skipped=-1), entry(float("nan"))],
    ids=["text", "null", "negative", "absurd", "a word", "negative skips", "NaN"],
)
def test_a_malformed_entry_marks_its_model_and_keeps_the_rest(tmp_path, bad):
    put_results(tmp_path / "2025-03-01", bert=entry(50), llama=bad)

    found = metrics(f"--source=amd={tmp_path}")

    assert found.counts()["bert"] == counts(50)
    assert set(found.by("tcid_model_incomplete", "model", "reason")) == {("llama", "malformed")}
    assert all(0 <= sample.value <= 150 for sample in found.select("tcid_tests") + found.select("tcid_run_tests"))
    assert found.value("tcid_model_failure_ratio", model="llama") is None


def test_other_files_are_ignored_quietly(drops):
    day = drops / "2025-03-01"
    for name in (".model_results.json.Xy3fQ1", "model_results.json~", ".model_results.json.swp", "job_links.json",
                 "model_results_extra.json", "new_failures.json", "test_results_diff.json", "model_results.md"):
        put(day / MODELS_JOB / name, "{ not results")
    put(day / "report.xml.tmp", "<testsuite")
    put(day / "coverage.xml", '<?xml version="1.0"?><coverage line-rate="0.9"><packages/></coverage>')
    put(drops / "runner_map.json", "{}")

    result = run("metrics", "--log.level=warn", f"--source=amd={drops}")

    assert result.stderr == ""
    assert Metrics.parse(result.stdout).counts() == {"bert": counts(50)}


def test_a_file_that_is_named_directly_is_never_ignored(tmp_path):
    coverage = put(tmp_path / "coverage.xml", "<coverage/>")
    assert rejected(metrics(f"--source=cpu={coverage}", status=1)) == {"malformed": 1}
    hidden = put(tmp_path / ".report.tmp", junit(cases("bert", passed=1)))
    assert metrics(f"--source=cpu={hidden}").counts() == {"bert": counts(1)}
