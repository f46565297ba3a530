"""Per-commit CI: thousands of small runs, where any work that grows with the history shows."""
# The harness has no type annotations.
# mypy: disable-error-code="import"

import contextlib
import datetime as dt
import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness import exporter

from servers import Bench, Target, pause
from table import Row, figure, under, versus

TESTS = 1000
MODELS = 20
FIRST_RUN = dt.datetime(2025, 1, 1, tzinfo=dt.timezone.utc)


def _report(build: int, branch: str = "", tests: int = TESTS) -> str:
    """Made up: a few tests fail for 50 builds at a time."""
    cases = "".join(
        f'<testcase classname="tests.models.m{test % MODELS}.test_it.Test" name="test_{test}" time="0.{test}">'
        + ('<failure message="AssertionError: not close"/>' if (test + build // 50) % 200 == 0 else "")
        + "</testcase>"
        for test in range(tests)
    )
    started = FIRST_RUN + dt.timedelta(minutes=5 * build)
    properties = branch and f'<properties><property name="branch" value="{branch}"/></properties>'
    return f'<testsuite name="pytest" timestamp="{started.isoformat()}">{properties}{cases}</testsuite>'


def _deliver(cache: Path, folder: Path, builds: range) -> None:
    """Each report is written once and then linked."""
    (cache / "per-commit").mkdir(exist_ok=True)
    (folder / "drops").mkdir(exist_ok=True)
    for build in builds:
        report = cache / f"per-commit/{build}.xml"
        if not report.exists():
            (folder / "report").write_text(_report(build))
            (folder / "report").rename(report)
        (folder / "draft").mkdir()
        os.link(report, folder / "draft/junit.xml")
        (folder / "draft").rename(folder / f"drops/build-{build}")


def _configure(folder: Path, **settings: object) -> str:
    """Whole scans are measured on their own, so none is to fall into another figure."""
    sources = [{"hardware": "ci", "path": folder / "drops"}]
    return str(exporter.write_config(folder / "exporter.yml", sources=sources, **{"scan_interval": "1h"} | settings))


class _Daemon(Target):
    def __init__(self, folder: Path, runs: int, **settings: object) -> None:
        super().__init__(exporter.Exporter(folder, _configure(folder, **settings)))
        self._folder = folder
        start = time.monotonic()
        while self.server.get("/-/ready").status != 200:
            pause(start)
        self.cpu_to_start = self.usage.cpu_at_rest()
        self.wait_for(f"\ntcid_store_runs {runs}\n")

    def wait_for(self, text: str) -> float:
        """Returns the seconds until a scrape has `text`."""
        start = time.monotonic()
        while text not in self.scrape():
            pause(start, 0.02)
        return time.monotonic() - start

    def drop(self, bench: Bench, build: int) -> float:
        """Returns the seconds until the build is served."""
        _deliver(bench.cache, self._folder, range(build, build + 1))
        return self.wait_for(f'run="build-{build}"')

    def cpu_of_a_drop(self, bench: Bench, first_build: int) -> float:
        costs = []
        for build in range(first_build, first_build + bench.size.rounds):
            before = self.usage.cpu_at_rest()
            self.drop(bench, build)
            costs.append(self.usage.cpu_at_rest() - before)
        return median(costs)


@contextlib.contextmanager
def importing_builds(bench: Bench, runs: int) -> Iterator[Target]:
    """A new exporter that has just read that many builds into an empty store."""
    with bench.scratch() as folder:
        _deliver(bench.cache, folder, range(1, runs + 1))
        with contextlib.closing(_Daemon(folder, runs)) as daemon:
            yield daemon


@dataclass(frozen=True)
class _Costs:
    first_import: float
    restart: float
    new_drop: float
    whole_scan: float
    wait_in_rebuild: float
    rebuild: float
    stop_in_reload: float


def _whole_scan(folder: Path, runs: int) -> float:
    with contextlib.closing(_Daemon(folder, runs, scan_interval="2s")) as daemon:
        readings = []
        for _ in range(4):
            last = re.findall(r"\ntcid_source_last_success.*", daemon.scrape())
            while re.findall(r"\ntcid_source_last_success.*", daemon.scrape()) == last:
                time.sleep(0.5)
            readings.append(daemon.usage.cpu())
    return (readings[-1] - readings[1]) / 2


def _measure(bench: Bench, runs: int) -> _Costs:
    with bench.scratch() as folder:
        _deliver(bench.cache, folder, range(1, runs + 1))
        starts = []
        for _ in range(1 + bench.size.rounds):
            with contextlib.closing(_Daemon(folder, runs)) as daemon:
                starts.append(daemon.cpu_to_start)
        whole_scan = _whole_scan(folder, runs)

        with contextlib.closing(_Daemon(folder, runs)) as daemon:
            new_drop = daemon.cpu_of_a_drop(bench, runs + 1)

            _configure(folder, known_issues=[{"model": "m1"}])
            daemon.server.reload()
            wait = daemon.drop(bench, runs + 1 + bench.size.rounds)
            rebuild = wait + daemon.wait_for("\ntcid_model_known_issue{")

            _configure(folder, known_issues=[{"model": "m2"}])
            daemon.server.reload()
            time.sleep(0.1)
            start = time.monotonic()
            daemon.close()
            stop = time.monotonic() - start
    return _Costs(starts[0], median(starts[1:]), new_drop, whole_scan, wait, rebuild, stop)


def per_commit(bench: Bench) -> Iterator[Row]:
    """200, 2,000 and 20,000 builds of 1,000 tests. One first import, and medians of 5 restarts and 5 new drops.
    `scan_interval` is an hour, so the whole scan has its own row, the mean of two. The drop's wait starts directly
    after the SIGHUP."""
    sizes = [bench.size.commits // 100, bench.size.commits // 10, bench.size.commits]
    small, medium, large = (_measure(bench, runs) for runs in sizes)
    few, some, many = (f"{runs:,} runs" for runs in sizes)
    yield versus(f"CPU for a new drop on top of {many}", large.new_drop, "s", {few: small.new_drop}, 2)
    yield versus(f"CPU to import {many}", large.first_import, "s", {some: medium.first_import}, 12)
    yield versus(f"CPU to restart with {many}", large.restart, "s", {some: medium.restart}, 5)
    work = f"A drop's wait after a known issue is added to {many}"
    yield versus(work, large.wait_in_rebuild, "s", {"until the issue applies": large.rebuild}, 0.1)
    yield under(f"SIGTERM to exit, during a reload with {many}", large.stop_in_reload, "s", 2)
    yield Row(f"CPU for the periodic whole scan of {many}", figure(large.whole_scan, "s"))


def _cpu_of_a_small_drop(bench: Bench, runs: int) -> float:
    """The runs so far have a tenth of the tests, or they would fill 10 GB. So has the drop."""
    with bench.scratch() as folder:
        def deliver(build: int) -> None:
            (folder / "draft").mkdir()
            (folder / "draft/junit.xml").write_text(_report(build, tests=TESTS // 10))
            (folder / "draft").rename(folder / f"drops/build-{build}")

        (folder / "drops").mkdir()
        for build in range(1, runs + 1):
            deliver(build)
        with contextlib.closing(_Daemon(folder, runs)) as daemon:
            costs = []
            for build in range(runs + 1, runs + 1 + 3 * bench.size.rounds):
                before = daemon.usage.cpu_at_rest()
                deliver(build)
                daemon.wait_for(f'run="build-{build}"')
                costs.append(daemon.usage.cpu_at_rest() - before)
    return median(costs)


def very_long(bench: Bench) -> Iterator[Row]:
    """A new drop on 200 and on 100,000 builds of 100 tests each. Medians of 15."""
    few, many = bench.size.commits // 100, 5 * bench.size.commits
    small, large = (_cpu_of_a_small_drop(bench, runs) for runs in (few, many))
    yield versus(f"CPU for a new drop on top of {many:,} small runs", large, "s", {f"{few:,} runs": small}, 1.5)


def _beside_pull_requests(bench: Bench, pulls: int) -> tuple[float, int]:
    """The CPU for a drop on main, and the series in a scrape."""
    runs = bench.size.commits // 100
    with bench.scratch() as folder:
        _deliver(bench.cache, folder, range(1, runs + 1))
        for pull in range(pulls):
            (folder / f"drops/build-{10**6 + pull}").mkdir()
            (folder / f"drops/build-{10**6 + pull}/junit.xml").write_text(_report(pull, f"pull/{pull}"))
        with contextlib.closing(_Daemon(folder, runs)) as daemon:
            daemon.wait_for(f'\ntcid_source_files{{source="ci"}} {runs + pulls}\n')
            return daemon.cpu_of_a_drop(bench, runs + 1), len(re.findall(r"\ntcid_(?!exporter_http_)", daemon.scrape()))


def pull_requests(bench: Bench) -> Iterator[Row]:
    """A new drop on the default branch, with and without 10,000 stored runs of other branches."""
    pulls = bench.size.commits // 2
    (cpu_alone, series_alone), (cpu, series) = (_beside_pull_requests(bench, count) for count in (0, pulls))
    yield versus(f"CPU for a drop on main beside {pulls:,} pull requests", cpu, "s", {"none": cpu_alone}, 1.5)
    yield versus(f"Series in a scrape beside {pulls:,} pull requests", series, "", {"none": series_alone}, 1)
