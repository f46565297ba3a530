"""A run's jobs in the shapes that the transformers CI uploads, with that producer's quirks."""

import itertools
from dataclasses import dataclass, field
from typing import Any

from simulation.models import GPU_NAMES, Job

Json = dict[str, Any]

CATEGORIES = "PyTorch Tokenizers Pipelines Trainer ONNX Auto Quantization Unclassified".split()


@dataclass
class Run:
    hardware: str
    id: int
    commit: str
    jobs: dict[str, dict[str, Job]] = field(default_factory=dict)  # By model, then by GPU mode.
    crashed: set[str] = field(default_factory=set)
    slower: set[str] = field(default_factory=set)  # The models that take twice their time.


def errors_as_summarised(jobs: dict[str, Job]) -> int:
    """The producer of model_results.json reads "1 error" as none."""
    return sum(len(job.errored) for job in jobs.values() if len(job.errored) > 1)


def model_results(run: Run) -> Json:
    return {f"models_{model}": _entry(run, model) for model in run.jobs}


def _entry(run: Run, model: str) -> Json:
    jobs = run.jobs[model]
    failed = {category: {"unclassified": 0, "single": 0, "multi": 0} for category in CATEGORIES}
    failed["PyTorch"] |= {mode: len(job.failed) for mode, job in jobs.items()}
    return {
        "failed": failed,
        "errors": errors_as_summarised(jobs),
        "success": sum(job.passed for job in jobs.values()),
        "skipped": sum(len(job.skipped) for job in jobs.values()),
        "time_spent": [round((2 if model in run.slower else 1) * (0.7 * job.passed + 3.1), 2) for job in jobs.values()],
        "error": model in run.crashed,
        "failures": {
            mode: [{"line": test, "trace": f"(line 212)  {message}"} for test, message in sorted(job.failed.items())]
            for mode, job in jobs.items()
            if job.failed
        },
        "job_link": {mode: f"https://ci.example/actions/runs/{run.id}/job/{mode}" for mode in jobs},
        "captured_info": {},
    }


def collated_report(run: Run, mode: str) -> Json:
    results: list[Json] = []
    for model, jobs in run.jobs.items():
        if model in run.crashed:
            note = f"Missing summary_short.txt in artifact {mode}-gpu_run_models_gpu_models_{model}_test_reports"
            results.append({"model": model, "results": [_row("error", note)]})
        elif mode in jobs:
            results.append({"model": model, "results": _rows(jobs[mode])})

    totals = dict.fromkeys(("passed", "failed", "skipped", "error", "null"), 0)
    for result in results:
        for row in result["results"]:
            totals[row["status"]] += row["count"]
    return {
        "gpu_name": GPU_NAMES[run.hardware],
        "machine_type": f"{mode}-gpu",
        "commit_hash": run.commit,
        "total_status_count": totals,
        "results": results,
    }


def _row(status: str, test: str, count: int = 1) -> Json:
    return {"status": status, "test": test, "count": count}


def _rows(job: Job) -> list[Json]:
    not_passed = {*job.skipped, *job.failed, *job.errored}
    rows = [_row("passed", test) for test in job.tests if test not in not_passed]

    # pytest groups skips by their line and reason, and names no test.
    line = 900 + len(job.skipped)
    for reason, group in itertools.groupby(reversed(job.skipped.values())):
        count = len(list(group))
        line -= count
        rows.append(_row("skipped", f"[{count}] tests/test_modeling_common.py:{line}: {reason}", count))

    rows += [_row("error", f"{test} - RuntimeError: fixture failed") for test in job.errored]
    rows += [_row("failed", f"{test} - {message}") for test, message in sorted(job.failed.items())]
    return rows
