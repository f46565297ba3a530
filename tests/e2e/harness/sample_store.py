"""Writes the sample stores of the present schema: PYTHONPATH=tests/e2e python3 -m harness.sample_store NUMBER

Every schema's sample holds these made-up runs. Once a schema is released, its sample is never written again.
"""

import datetime as dt
import shutil
import sys
import tempfile
from pathlib import Path

from harness.drops import cases, crashed, failing, junit, node_id, put, put_collated, put_results
from harness.exporter import Exporter, run, write_config
from harness.paths import SAMPLES
from harness.triage import KNOWN_ISSUES, change, triage_config
from harness.uploads import upload, upload_config

KEEP_BRANCHES = {"branch_retention": "3650d"}


def put_drops(folder):
    for day, failed in ((1, 0), (2, 0), (3, 3), (4, 9)):
        build = folder / f"amd/2026-03-0{day}/runs/1-{day}"
        gpt2 = crashed() if day == 3 else failing("gpt2", 0, 50)
        put_results(build, bert=failing("bert", failed, skipped=2), gpt2=gpt2)
        rows = [("skipped", "test is slow", 2), ("error", node_id("bert", "test_setup"))]
        rows += [("passed", node_id("bert", f"test_{test}")) for test in range(failed, 3)]
        put_collated(build, "single", commit=f"c0ffee{day}", bert=rows)
    examples = folder / "amd/2026-03-03/runs/1-3/reports/multi-gpu_run_examples_gpu_test_reports"
    put(examples / "summary_short.txt", "PASSED a.py::t\n")
    put(examples / "stats.txt", "== 1 passed in 2.5s ==")
    report = junit(cases("vit", 1, 1, 1), properties={"python": "3.11"}, timestamp="2026-03-02T10:00:00Z")
    put(folder / "junit/cpu/7.xml", report)
    put(folder / "junit/cpu/8.xml", "<testsuite>")


def write_store(destination):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        put_drops(folder)
        sources = [
            {"hardware": "amd", "path": "amd"},
            {"name": "junit", "path": "junit", "pattern": r"(?P<hardware>\w+)/(?P<run>\d+)\.xml"},
        ]
        daemon = Exporter(folder, write_config(folder / "exporter.yml", sources=sources)).wait_ready()
        run("forget", f"--storage.path={daemon.storage}", "--hardware=amd", "--run=2026-03-04")
        daemon.wait_for_value("tcid_run_info", 1, run="1-3", suite="models")
        daemon.close()
        destination.mkdir(exist_ok=True)
        shutil.copy(daemon.storage / "tcid.db", destination)


def place_of_upload(day, **more):
    return {"run": day, "time": f"2026-03-0{day}T00:00:00Z"} | more


def write_upload_store(destination):
    """Six runs of two shards, of which the first three have expired, a pull request, a note and a known issue."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        daemon = Exporter(folder, triage_config(folder, **KEEP_BRANCHES)).wait_ready()
        for day in range(1, 7):
            failed = int(day > 1)
            upload(daemon, junit(cases("bert", 5 - failed, failed)), **place_of_upload(day, shard="1/2"))
            upload(daemon, junit(cases("vit", 2)), **place_of_upload(day, shard="2/2"))
        upload(daemon, junit(cases("bert", 3, 2), cases("vit", 2)), **place_of_upload(7, branch="pull/7"))
        (incident,) = daemon.wait_for_value("tcid_store_runs", 6).label_values("tcid_incident_tests", "incident")
        change(daemon, f"/api/v1/incidents/{incident}", 200, assignee="qa", note="made up")
        change(daemon, KNOWN_ISSUES, 201, incident=incident, reason="made up", link="https://bugs.example/1")
        daemon.close()
        days = (dt.datetime.now(dt.timezone.utc).date() - dt.date(2026, 3, 4)).days
        daemon = Exporter(folder, upload_config(folder, retention=f"{days}d", **KEEP_BRANCHES)).wait_ready()
        daemon.wait_for_value("tcid_store_runs", 3)
        daemon.close()
        destination.mkdir(parents=True, exist_ok=True)
        shutil.copy(daemon.storage / "tcid.db", destination)


if __name__ == "__main__":
    write_store(SAMPLES / "stores" / sys.argv[1])
    write_upload_store(SAMPLES / "upload_stores" / sys.argv[1])
