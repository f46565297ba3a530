"""What the transformers CI uploads gives the right counts, in each of its shapes and layouts."""

import json
import shutil

import pytest

from harness.drops import (MODELS_JOB, counts, crashed, entry, failing, midnight, model_results, node_id, put,
                           put_collated, put_results)
from harness.exporter import metrics, run, source_flags, write_config
from harness.monitoring import run_tool
from harness.paths import SAMPLES
from harness.simulated import simulated
from simulation.history import Settings

pytestmark = pytest.mark.asan

DATE = "2025-03-01"
FAILING = "tcid_failing_test_since_timestamp_seconds"


@pytest.mark.slow
@pytest.mark.parametrize("collated", [False, True], ids=["results only", "collated"])
def test_a_simulated_history_gives_its_truth_and_passes_promtool(tmp_path, collated):
    folder, truth = simulated(Settings(days=6, models=30, seed=4, collated=collated))
    config = write_config(tmp_path / "exporter.yml", important_models=truth["important"])

    found = metrics(config, *source_flags(folder))

    for hardware, latest in {run["hardware"]: run for run in truth["runs"]}.items():
        assert found.counts(hardware=hardware, suite="models") == latest["counts"]
        assert found.value("tcid_run_timestamp_seconds", hardware=hardware) == midnight(latest["date"])
        [commit] = found.label_values("tcid_run_info", "commit", hardware=hardware)
        assert commit == (latest["commit"] if collated else "")
        important = [latest["counts"][model] for model in truth["important"] if model in latest["counts"]]
        bad = sum(count["failed"] + count["error"] for count in important)
        rate = bad / (bad + sum(count["passed"] for count in important))
        assert found.value("tcid_run_failure_ratio", hardware=hardware, scope="important") == pytest.approx(rate)
    assert run_tool("promtool", "check", "metrics", stdin=run("metrics", config, *source_flags(folder)).stdout) == ""


def test_one_model_in_full(tmp_path):
    a, b = node_id("bert", "test_a"), node_id("bert", "test_b")
    drop = put(tmp_path / "any name.json", model_results(bert=entry(95, [a], [a, b], skipped=30, errors=2)))

    found = metrics(f"--source=amd={drop}")

    assert found.counts(hardware="amd", suite="models") == {"bert": counts(95, 3, 30, 2)}
    assert found.by("tcid_gpu_mode_tests", "gpu_mode", "status") == {("single", "failed"): 1, ("multi", "failed"): 2}
    assert found.value("tcid_model_failure_ratio") == pytest.approx(0.05)
    assert found.value("tcid_model_duration_seconds") == 30.5
    assert set(found.by(FAILING, "test", "gpu_mode")) == {(a, "single"), (a, "multi"), (b, "multi")}
    assert found.by("tcid_run_tests", "status", scope="all") == counts(95, 3, 30, 2)


def test_counts_that_an_old_drop_lacks_are_unknown_and_not_zero(tmp_path):
    old = entry(412, time_spent="0:02:10, 0:01:00, ")
    del old["skipped"], old["errors"], old["error"]
    put_results(tmp_path / DATE, toy=old)

    found = metrics(f"--source=amd={tmp_path}")

    assert found.counts() == {"toy": {"passed": 412, "failed": 0}}
    assert found.value("tcid_model_duration_seconds") == 190
    assert found.value("tcid_model_failure_ratio") == 0


def test_a_job_that_ran_nothing_has_no_ratio_and_says_why(tmp_path):
    put_results(tmp_path / DATE, killed=crashed(), unimportable=entry(0), fine=entry(10))

    found = metrics(f"--source=amd={tmp_path}")

    assert found.counts()["killed"] == counts()
    assert found.by("tcid_model_failure_ratio", "model") == {"fine": 0}
    incomplete = set(found.by("tcid_model_incomplete", "model", "reason"))
    assert incomplete == {("killed", "crashed"), ("unimportable", "empty")}
    assert found.value("tcid_run_incomplete_models", scope="all") == 2


def test_each_sibling_job_is_a_suite(tmp_path):
    flat = entry(90, ["tests/test_x.py::test_a"], skipped=7) | {"failed": {"unclassified": 0, "single": 1, "multi": 0}}
    siblings = {
        "run_trainer_and_fsdp_gpu/trainer_and_fsdp_results.json": {"fsdp": failing("fsdp", 1)},
        "run_quantization_torch_gpu/quantization_results.json": {"quantization_bnb": failing("bnb", 1)},
        "run_pipelines_torch_gpu/torch_pipeline_results.json": flat,
        "run_pipelines_tf_gpu/tf_pipeline_results.json": flat,
        "run_examples_gpu/example_results.json": flat,
        "run_torch_cuda_extensions_gpu/deepspeed_results.json": flat,
        "run_kernels_gpu/kernels_results.json": flat,
    }
    for path, content in siblings.items():
        put(tmp_path / "amd" / DATE / f"ci_results_{path}", content)
    put_results(tmp_path / "amd" / DATE, bert=entry(5))

    found = metrics(f"--source=amd={tmp_path / 'amd'}")

    flat_suites = dict.fromkeys(("pipelines", "tf_pipelines", "examples", "deepspeed", "kernels"), 90)
    assert found.by("tcid_tests", "suite", status="passed") == dict(models=5, trainer=99, quantization=99) | flat_suites
    assert found.counts(suite="kernels") == {"kernels": counts(90, 1, 7)}

    config = write_config(tmp_path / "exporter.yml", sources=[dict(hardware="amd", path="amd", suites=["trainer"])])
    assert metrics(config).label_values("tcid_tests", "suite") == {"trainer"}


@pytest.fixture
def collated_day(tmp_path):
    """One model, with a failure whose id model_results.json cuts at the space, and a lone error that it loses."""
    day = tmp_path / "amd" / DATE
    rows = [
        ("passed", node_id("bert", "test_ok")),
        ("skipped", "[3] tests/test_common.py:12: test requires deepspeed", 3),
        ("failed", node_id("bert", "test_p[a b] - torch.OutOfMemoryError: HIP out of memory")),
    ]
    put_collated(day, "single", gpu_name="mi300", bert=[*rows, ("error", node_id("bert", "test_e - OSError: x"))])
    put_collated(day, "multi", gpu_name="mi300", bert=rows[:2])
    return day, put_results(day, bert=entry(2, [node_id("bert", "test_p[a")], skipped=6))


def test_collated_reports_add_to_the_results_file(collated_day):
    day, _ = collated_day

    found = metrics(f"--source=amd={day.parent}")

    assert found.counts() == {"bert": counts(2, 1, 6, 1)}
    assert found.by("tcid_gpu_mode_tests", "status", gpu_mode="multi") == counts(1, 0, 3)
    assert found.by("tcid_skipped_tests", "reason")["package"] == 6
    assert set(found.by("tcid_run_info", "run", "commit", "gpu_name")) == {(DATE, "abc1234", "mi300")}
    assert found.label_values(FAILING, "test", status="error") == {node_id("bert", "test_e")}
    [failure] = found.select(FAILING, status="failed")
    assert failure.labels["cause"] == "out_of_memory"


def test_collated_reports_alone_are_summed(collated_day):
    day, results = collated_day
    results.unlink()
    assert metrics(f"--source=amd={day.parent}").counts() == {"bert": counts(2, 1, 6, 1)}


def test_a_source_can_leave_out_collated_reports(tmp_path, collated_day):
    config = write_config(tmp_path / "exporter.yml", sources=[dict(hardware="amd", path="amd", collated=False)])
    assert metrics(config).counts() == {"bert": counts(2, 1, 6, 0)}


def test_a_missing_summary_is_a_crash_and_not_a_test(tmp_path):
    note = "Missing summary_short.txt in artifact single-gpu_run_models_gpu_models_bert_test_reports"
    put_collated(tmp_path / DATE, "single", bert=[("error", note)], vit=[("passed", node_id("vit", "test_a"))])

    found = metrics(f"--source=amd={tmp_path}")

    assert found.counts()["bert"] == counts()
    assert set(found.by("tcid_model_incomplete", "model", "reason")) == {("bert", "crashed")}
    assert not found.select(FAILING)


def test_a_raw_report_folder(tmp_path):
    reports = tmp_path / DATE / "reports"
    folder = reports / "multi-gpu_run_models_gpu_models_bert_test_reports"
    put(folder / "stats.txt", "=== 1 failed, 1 passed, 2 skipped, 1 error in 75.20s (0:01:15) ===\n")
    summary = f"""=== short test summary info ===
PASSED {node_id("bert", "test_ok")}
SKIPPED [2] tests/test_common.py:13: test requires
a second line
ERROR {node_id("bert", "test_setup")} - RuntimeError: setup broke
FAILED {node_id("bert", "test_close")} - AssertionError: Tensor-likes are not close!

Mismatched elements: 3 / 9
"""
    put(folder / "summary_short.txt", summary)
    put(reports / "multi-gpu_run_models_gpu_models_vit_test_reports/dummy.txt", "")

    found = metrics(f"--source=tpu={tmp_path}")

    assert found.counts() == {"bert": counts(1, 1, 2, 1), "vit": counts()}
    assert found.value("tcid_model_duration_seconds", model="bert") == 75.2
    assert set(found.by(FAILING, "test", "gpu_mode", "cause", status="failed")) == {
        (node_id("bert", "test_close"), "multi", "mismatch")
    }
    assert found.value("tcid_model_incomplete", model="vit", reason="crashed") == 1


@pytest.mark.parametrize("pytest_version", ["8.4.2", "9.1.1"])
def test_what_the_real_report_writer_wrote(tmp_path, pytest_version):
    shutil.copytree(SAMPLES / f"transformers/pytest-{pytest_version}/reports", tmp_path / DATE)

    found = metrics(f"--source=amd={tmp_path}")

    by_model = found.counts(suite="models")
    assert by_model["oneerr"] == by_model["generation"] == counts(passed=1, error=1)
    assert by_model["broken"] == counts(error=1)
    assert by_model["sk"] == counts(skipped=3)
    assert (by_model["toy"]["failed"], by_model["toy"]["error"]) == (5, 2)
    assert found.counts(suite="pipelines") == {"pipelines": counts(passed=1, error=1)}
    incomplete = set(found.by("tcid_model_incomplete", "model", "reason"))
    assert incomplete >= {("killed", "crashed"), ("empty", "empty")}


def test_another_hardware_is_only_another_source(tmp_path):
    for hardware in ("nvidia", "amd", "xpu", "gaudi"):
        put_results(tmp_path / hardware / DATE, bert=entry(), obscure=entry())
    put_results(tmp_path / "tpu" / DATE, bert=failing("bert", 4, job_link={}))
    config = write_config(tmp_path / "exporter.yml", important_models=["bert"])

    found = metrics(config, *source_flags(tmp_path, ("nvidia", "amd", "xpu", "gaudi", "tpu")))

    rates = found.by("tcid_run_failure_ratio", "hardware", scope="important")
    assert rates == pytest.approx(dict(nvidia=0, amd=0, xpu=0, gaudi=0, tpu=0.04))
    assert not found.select("tcid_model_incomplete")


def rewritten(change):
    return lambda document: json.dumps(change(document)).encode()


DISGUISES = {
    "byte-order mark": lambda document: json.dumps(document).encode("utf-8-sig"),
    "UTF-16": lambda document: json.dumps(document, ensure_ascii=False).encode("utf-16"),
    "CRLF and tabs": lambda document: json.dumps(document, indent="\t").replace("\n", "\r\n").encode(),
    "key order": lambda document: json.dumps(document, sort_keys=True).encode(),
    "unknown fields": rewritten(lambda d: {key: {"new": [{"success": 7}]} | value for key, value in d.items()}),
    "NaN": rewritten(lambda d: {key: value | {"time_spent": [float("nan"), float("inf")]} for key, value in d.items()}),
    "lone surrogate": lambda document: json.dumps(document).replace("not close", "\\ud800").encode(),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_the_same_results_written_differently_give_the_same_counts(tmp_path, disguise):
    document = model_results(bert=entry(9, [node_id("bert", "test_é")], skipped=4), vit=entry(20, errors=2))
    put(tmp_path / DATE / MODELS_JOB / "model_results.json", DISGUISES[disguise](document))

    found = metrics(f"--source=amd={tmp_path}")

    assert found.counts() == {"bert": counts(9, 1, 4), "vit": counts(20, error=2)}
    assert found.label_values(FAILING, "test") == {node_id("bert", "test_é")}


def test_skips_that_a_partial_collated_report_lacks_have_an_unknown_reason(tmp_path):
    put_results(tmp_path / DATE, bert=entry(skipped=60), vit=entry(skipped=8), clip=entry(skipped=2))
    slow = "tests/test_shared.py:1: test is slow"
    rows = {model: [("skipped", f"[{count}] {slow}", count)] for model, count in (("bert", 30), ("clip", 2))}
    put_collated(tmp_path / DATE, "single", **rows)
    skips = metrics(f"--source=amd={tmp_path}").by("tcid_skipped_tests", "model", "reason")
    assert {key: count for key, count in skips.items() if count or key[1] == "unknown"} == {
        ("bert", "slow"): 30,
        ("bert", "unknown"): 30,
        ("vit", "unknown"): 8,
        ("clip", "slow"): 2,
    }


@pytest.mark.parametrize("times, modes", [([9.5], {"multi"}), ("0:02:10, ", {"multi"}), ([9, 8], {"single", "multi"})])
def test_a_drop_without_links_has_only_the_mode_that_ran(tmp_path, times, modes):
    manual = {"job_link": {}, "time_spent": times}
    put_results(tmp_path / DATE, bert=entry(multi=[node_id("bert", "test_a")], **manual), vit=entry(**manual))
    found = metrics(f"--source=tpu={tmp_path}")
    assert all(found.label_values("tcid_gpu_mode_tests", "gpu_mode", model=it) == modes for it in ("bert", "vit"))
