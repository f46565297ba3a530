"""Compare, against a count that is made here from the real histories' own rows."""

import collections
import json
import os

import pytest

from harness import paths
from harness.exporter import Exporter
from real_history.drops import write_config, write_drop
from real_history.runs import find_histories, read_runs

pytestmark = pytest.mark.slow

# Of each hardware. With TCID_ALL_RUNS set, every run is compared with the one before.
LAST_RUNS = 0 if os.environ.get("TCID_ALL_RUNS") else 6
FAILING = {"failed", "error"}


def count(before, after):
    """Both have each test's status. Whether a failing test that the first run lacks is new takes the runs before it."""
    counts = collections.Counter(added=len(after.keys() - before.keys()), removed=len(before.keys() - after.keys()))
    counts["failing"] = sum(status in FAILING for status in after.values())
    for test in before.keys() & after.keys():
        was, now = before[test], after[test]
        counts["known_to_be_new"] += now in FAILING and was not in FAILING
        counts["known_to_be_old"] += now in FAILING and was in FAILING
        counts["fixed"] += now == "passed" and was in FAILING
        counts["skipped"] += now == "skipped" and was != "skipped"
        counts["unskipped"] += now == "passed" and was == "skipped"
    return counts


def test_every_count_agrees_with_the_files(tmp_path):
    compared = 0
    for history in find_histories(paths.corpus("history")):
        runs = collections.defaultdict(lambda: collections.deque(maxlen=LAST_RUNS or None))
        for run in read_runs(history):
            runs[run["hardware"]].append(run)
        folder = tmp_path / history.name
        for own in runs.values():
            for number, run in enumerate(own):
                write_drop(folder, run, number)
        exporter = Exporter(folder, f"--config.file={write_config(folder, runs)}")
        try:
            exporter.wait_ready().wait_for(lambda it: {s.value for s in it.select("tcid_run_findings_pending")}, {0})
            for hardware, own in runs.items():
                statuses = [{(row[0], row[1]): row[2] for row in run["tests"]} for run in own]
                for number in range(1, len(own)):
                    query = f"hardware={hardware}&from=run-{number - 1}&to=run-{number}"
                    said = json.loads(exporter.get(f"/api/v1/compare?{query}").text)["counts"]
                    right = count(statuses[number - 1], statuses[number])
                    same = "added", "removed", "fixed", "skipped", "unskipped", "no_result"
                    assert {it: said[it] for it in same} == {it: right[it] for it in same}, (history.name, query)
                    assert said["newly_failing"] + said["still_failing"] == right["failing"], (history.name, query)
                    assert said["newly_failing"] >= right["known_to_be_new"], (history.name, query)
                    assert said["still_failing"] >= right["known_to_be_old"], (history.name, query)
                    compared += 1
        finally:
            exporter.close()
    print(compared, "comparisons")
    assert compared > 50
