"""Builds small made-up drops, and puts them in place."""

import datetime as dt
import json
from xml.sax.saxutils import quoteattr

DAY = 86400
MODELS_JOB = "ci_results_run_models_gpu"


def days_ago(days):
    return str(dt.datetime.now(dt.timezone.utc).date() - dt.timedelta(days))


def midnight(date):
    return int(dt.datetime.fromisoformat(date).replace(tzinfo=dt.timezone.utc).timestamp())


def counts(passed=0, failed=0, skipped=0, error=0):
    return {"passed": passed, "failed": failed, "skipped": skipped, "error": error}


def node_id(model, name):
    return f"tests/models/{model}/test_modeling_{model}.py::ModelTest::{name}"


def put(path, content):
    """Writes text, bytes or JSON so that the file appears whole, and returns its path."""
    if not isinstance(content, (str, bytes)):
        content = json.dumps(content, indent=4)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_bytes(content.encode() if isinstance(content, str) else content)
    draft.replace(path)
    return path


def entry(passed=100, single=(), multi=(), skipped=0, errors=0, message="AssertionError: not close", **fields):
    """One model of model_results.json. `single` and `multi` are the ids of the tests that fail in each GPU mode."""
    failures = {"single": single, "multi": multi}
    return {
        "failed": {"PyTorch": {"unclassified": 0, "single": len(single), "multi": len(multi)}},
        "errors": errors,
        "success": passed,
        "skipped": skipped,
        "time_spent": [10.5, 20.0],
        "error": False,
        "failures": {
            mode: [{"line": test, "trace": f"(line 7)  {message}"} for test in tests]
            for mode, tests in failures.items()
            if tests
        },
        "job_link": {mode: f"https://ci.example/job/{mode}" for mode in failures},
    } | fields


def failing(model, count, total=100, **fields):
    """An entry in which the first `count` of `total` tests fail on a single GPU."""
    return entry(total - count, single=[node_id(model, f"test_{i}") for i in range(count)], **fields)


def crashed():
    return entry(0, error=True, time_spent=[], job_link={})


def model_results(**entries):
    return {f"models_{model}": value for model, value in entries.items()}


def put_results(run_folder, **entries):
    """Writes a run's model_results.json. Keywords are models."""
    return put(run_folder / MODELS_JOB / "model_results.json", model_results(**entries))


def collated(mode, commit="abc1234", gpu_name="a10", **models):
    """A collated report. Keywords are models, each a list of (status, test) or (status, test, count)."""
    totals = counts() | {"null": 0}
    results = []
    for model, rows in models.items():
        rows = [{"status": status, "test": test, "count": count[0] if count else 1} for status, test, *count in rows]
        for row in rows:
            totals[row["status"]] += row["count"]
        results.append({"model": model, "results": rows})
    return {
        "gpu_name": gpu_name,
        "machine_type": f"{mode}-gpu",
        "commit_hash": commit,
        "total_status_count": totals,
        "results": results,
    }


def put_collated(run_folder, mode, commit="abc1234", **fields):
    name = f"collated_reports_{mode}-gpu_{commit}.json"
    return put(run_folder / MODELS_JOB / name, collated(mode, commit, **fields))


def case(classname, name, status="passed", message="AssertionError: not close"):
    child = {"passed": "", "failed": "failure", "skipped": "skipped", "error": "error"}[status]
    body = child and f"<{child} message={quoteattr(message)}/>"
    return f'<testcase classname={quoteattr(classname)} name={quoteattr(name)} time="0.5">{body}</testcase>'


def cases(model, passed=0, failed=0, skipped=0, error=0, prefix="test"):
    """JUnit cases of one model. A test keeps its name when the counts change, and the first ones fail."""
    statuses = ["failed"] * failed + ["error"] * error + ["skipped"] * skipped + ["passed"] * passed
    classname = f"tests.models.{model}.test_modeling.ModelTest"
    return "".join(case(classname, f"{prefix}_{i}", status) for i, status in enumerate(statuses))


def junit(*body, properties=None, **attributes):
    attributes = " ".join(f"{key}={quoteattr(value)}" for key, value in ({"name": "pytest"} | attributes).items())
    listed = "".join(f"<property name={quoteattr(k)} value={quoteattr(v)}/>" for k, v in (properties or {}).items())
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites><testsuite {attributes}>'
        f'{listed and f"<properties>{listed}</properties>"}{"".join(body)}</testsuite></testsuites>\n'
    )
