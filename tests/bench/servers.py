"""The exporter and the servers around it, on top of the end-to-end harness."""
# The harness has no type annotations.
# mypy: disable-error-code="import"

import contextlib
import gzip
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import exporter, monitoring, paths, remote_read, server

from data import HARDWARES, Drops, Run, Size
from simulation.models import IMPORTANT
from usage import Usage

ROOT: Path = paths.ROOT
EXPORTER: Path = paths.EXPORTER
TOOLS: Path = paths.TOOLS
PATIENCE = 900
SCAN_INTERVAL = 30


@dataclass(frozen=True)
class Bench:
    cache: Path
    size: Size

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder on the cache's file system, so that drops can be linked into it."""
        self.cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=self.cache) as folder:
            yield Path(folder)


class Target:
    """A running server that can be scraped."""

    def __init__(self, running: Any) -> None:
        self.server = running
        self.usage = Usage(running.process.pid)

    def get(self, path: str) -> bytes:
        """The body as sent, with gzip on offer."""
        response = self.server.get(path, {"Accept-Encoding": "gzip"})
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {response.body[:200]!r}")
        return bytes(response.body)

    def scrape(self) -> str:
        return gzip.decompress(self.get("/metrics")).decode()

    def close(self) -> None:
        self.server.close()


class Daemon(Target):
    """The exporter, watching `folder`/drops with its store in `folder`/data. Its settings are the defaults, except that
    files need not settle. Returns once it is ready."""

    def __init__(self, folder: Path) -> None:
        self.watched, self.store = folder / "drops", folder / "data"
        self.config = folder / "exporter.yml"
        sources = [{"hardware": hardware, "path": self.watched / hardware} for hardware in HARDWARES]
        interval = f"{SCAN_INTERVAL}s"
        flag = exporter.write_config(self.config, scan_interval=interval, important_models=IMPORTANT, sources=sources)

        start = time.monotonic()
        super().__init__(exporter.Exporter(folder, flag))
        try:
            while self.server.get("/-/ready").status != 200:
                pause(start)
        except BaseException:
            self.server.kill()
            raise
        self.seconds_to_ready = time.monotonic() - start

    def wait_for(self, run: Run) -> None:
        start = time.monotonic()
        while _sum(self.scrape(), "tcid_run_timestamp_seconds", run.hardware) != run.time:
            pause(start, 0.05)

    def verify(self, runs: Sequence[Run]) -> None:
        """A figure counts only if the work was done."""
        text = self.scrape()
        expected = {"": len(runs)} | {run.hardware: run.tests for run in runs}
        for hardware, count in expected.items():
            name = "tcid_tests" if hardware else "tcid_store_runs"
            if (found := _sum(text, name, hardware)) != count:
                raise RuntimeError(f"{name} {hardware} sums to {found}, not {count}:\n{self.server.log()[-2000:]}")

    def read_history(self, start: float, end: float, name: str, **labels: str) -> int:
        """One remote read. Returns the size of the answer."""
        matchers = [(label, "=", value) for label, value in ({"__name__": name, "job": "tcid"} | labels).items()]
        response = remote_read.post(self.server, remote_read.request_body(remote_read.query(start, end, *matchers)))
        if response.status != 200:
            raise RuntimeError(f"remote read answered {response.status}: {response.body[:200]!r}")
        return len(response.body)

    def store_mb(self) -> float:
        return sum(path.stat().st_size for path in self.store.iterdir()) / 1e6


@contextlib.contextmanager
def importing(bench: Bench, drops: Drops) -> Iterator[Daemon]:
    """A new exporter that has just read `drops` into an empty store."""
    with bench.scratch() as folder:
        drops.deliver(drops.runs, folder / "drops")
        with contextlib.closing(Daemon(folder)) as daemon:
            yield daemon


def start_peer(command: Sequence[object], folder: Path) -> Target:
    return Target(server.Server(command, folder))


def start_prometheus(folder: Path, reading_from: Daemon | None) -> Target:
    """Scrapes nothing. Answers from the blocks in `folder`/data, or through the shipped remote read settings."""
    config = {}
    if reading_from:
        config["remote_read"] = monitoring.prometheus_config(reading_from.server.address)["remote_read"]
    return Target(monitoring.Prometheus(folder, config, "--storage.tsdb.retention.time=10y").wait_ready())


def _sum(text: str, name: str, hardware: str) -> float:
    labels = rf'\{{.*hardware="{hardware}".*\}}' if hardware else ""
    return sum(map(float, re.findall(rf"\n{name}{labels} (\S+)", text)))


def pause(start: float, least: float = 0.002) -> None:
    """Short enough to time a wait to 2%, and long enough that asking costs the exporter next to nothing."""
    waited = time.monotonic() - start
    if waited > PATIENCE:
        raise RuntimeError(f"the exporter has not finished after {PATIENCE} s")
    time.sleep(max(least, waited / 50))
