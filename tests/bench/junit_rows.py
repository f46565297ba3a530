"""The cost of reading JUnit: a real history, and single large files."""
# The harness has no type annotations.
# mypy: disable-error-code="import"

import collections
import contextlib
import itertools
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from harness import exporter

from real_history import drops, runs
from servers import EXPORTER, Bench, Target, pause
from table import Row, under, versus

HISTORY = "e2eshark"
FILE_BYTES = 16_000_000

# Times the parsing alone: not the interpreter's start, and not freeing the result.
ELEMENT_TREE = """
import sys, time, xml.etree.ElementTree
spent = 0
for path in sys.argv[1:]:
    start = time.process_time()
    tree = xml.etree.ElementTree.parse(path)
    spent += time.process_time() - start
    del tree
print(spent)
"""


def _import(bench: Bench, config: Path, run_count: int, latest_tests: int) -> tuple[float, float]:
    """The CPU time from the start until it serves the whole history and is at rest, and the MB of its store."""
    with bench.scratch() as folder:
        start = time.monotonic()
        with contextlib.closing(Target(exporter.Exporter(folder, f"--config.file={config}"))) as daemon:
            while daemon.server.get("/-/ready").status != 200:
                pause(start)
            cpu = daemon.usage.cpu_at_rest()
            text = daemon.scrape()
        store_mb = sum(path.stat().st_size for path in daemon.server.storage.iterdir()) / 1e6
    served = [sum(map(float, re.findall(rf"\n{name}\b.* (\S+)", text))) for name in ("tcid_store_runs", "tcid_tests")]
    if served != [run_count, latest_tests]:
        raise RuntimeError(f"the exporter has {served} runs and tests, not {[run_count, latest_tests]}")
    return cpu, store_mb


def real_history(bench: Bench) -> Iterator[Row]:
    """As `day`, for the real history e2eshark, written as one JUnit file for each run."""
    history = Path(os.environ.get("TCID_CORPUS", ""), "history", HISTORY)
    if "TCID_CORPUS" not in os.environ or not history.is_dir():
        yield Row(f"CPU to import the real history `{HISTORY}`", f"skipped: `TCID_CORPUS` has no history/{HISTORY}")
        return
    with bench.scratch() as folder:
        sizes: dict[str, list[int]] = collections.defaultdict(list)
        for run in itertools.islice(runs.read_runs(history), bench.size.real_runs):
            drops.write_drop(folder, run, len(sizes[run["hardware"]]))
            sizes[run["hardware"]].append(len(run["tests"]))
        config = drops.write_config(folder, sizes)
        exporter.write_config(config, scan_interval="1h", **json.loads(config.read_text()))
        files = sorted(folder.rglob("*.xml"))
        latest_tests = sum(tests[-1] for tests in sizes.values())
        ours, python = zip(*(
            (_import(bench, config, len(files), latest_tests),
             float(subprocess.check_output([sys.executable, "-c", ELEMENT_TREE, *map(str, files)])))
            for _ in range(bench.size.rounds)
        ))
    results = sum(itertools.chain(*sizes.values()))
    work = f"CPU to read, store, analyse and publish `{HISTORY}` ({len(files)} runs, {results:,} results)"
    yield versus(work, median(cpu for cpu, _ in ours), "s", {"`ElementTree.parse` alone": median(python)}, 0.5)
    yield under("Its store", max(store_mb for _, store_mb in ours), "MB", 4)


def _case(test: int, outcome: str = "") -> str:
    names = f'classname="tests.test_module_{test // 500}.TestThings" name="test_something_works[{test}]"'
    return f'<testcase {names} time="0.{test % 997:03}"' + (f">{outcome}</testcase>\n" if outcome else "/>\n")


def _failing_case(test: int) -> str:
    return _case(test, f'<failure message="AssertionError: expected {test} here"/>')


LARGE_FILES: dict[str, Callable[[int], str]] = {
    "of which 2% fail": lambda test: _failing_case(test) if test % 50 == 0 else _case(test),
    "which are all skipped": lambda test: _case(test, '<skipped message="needs a GPU"/>'),
    "with very short names": lambda test: f'<testcase classname="a" name="t{test}"/>\n',
    "which all fail": _failing_case,
}


def _write_large_file(path: Path, case: Callable[[int], str]) -> int:
    """Returns the number of its tests."""
    with path.open("w") as file:
        size, tests = file.write('<testsuite name="pytest">\n'), 0
        while size < FILE_BYTES:
            size += file.write(case(tests))
            tests += 1
        file.write("</testsuite>\n")
    return tests


def large_file(bench: Bench) -> Iterator[Row]:
    """`tcid_exporter metrics` on one file of 16 MB, with an empty store, by /usr/bin/time."""
    for what, case in LARGE_FILES.items():
        with bench.scratch() as folder:
            tests = _write_large_file(folder / "junit.xml", case)
            command = [str(EXPORTER), "metrics", f"--source=ci={folder}/junit.xml", f"--storage.path={folder}/data"]
            # Linux would count this process's own peak for a direct child.
            done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=True)
        if sum(map(float, re.findall(r"\ntcid_tests\b.* (\S+)", done.stdout))) != tests:
            raise RuntimeError(f"the exporter does not count {tests} tests:\n{done.stderr}")
        peak_mb = int(done.stderr.split()[-1]) * 1024 / 1e6
        work = f"Peak memory for one JUnit file of {tests:,} tests, {what}"
        yield versus(work, peak_mb, "MB", {"the file": FILE_BYTES / 1e6}, 6)
