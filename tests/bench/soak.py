"""Feeds a year of drops to one exporter under scrape and read load, and fails unless its resources stay level.

Run it as `make soak`.
"""

import argparse
import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import data
from data import Drops
from servers import Bench, Daemon, importing
from stalled import stalled_clients
from table import HEADER, Row, figure, under, versus

STALLED_CLIENTS = 100
PAUSE = 0.1  # Between two requests of one client.


@dataclass(frozen=True)
class Reading:
    resident_mb: float
    descriptors: int
    threads: int


@contextlib.contextmanager
def under_load(daemon: Daemon, drops: Drops) -> Iterator[list[int]]:
    """Keeps four clients asking. A request that fails ends the soak. Yields their numbers of requests."""
    start, end = drops.runs[0].time, time.time()
    clients: list[Callable[[], object]] = [
        daemon.scrape,
        lambda: (daemon.get("/"), daemon.get("/models/bert?suite=models")),
        lambda: daemon.read_history(start, end, "tcid_run_tests"),
        lambda: daemon.read_history(start, end, "tcid_tests", model="bert"),
    ]
    done = threading.Event()
    requests = [0] * len(clients)

    def repeat(index: int) -> None:
        while not done.wait(PAUSE):
            clients[index]()
            requests[index] += 1

    with ThreadPoolExecutor(len(clients)) as pool:
        loops = [pool.submit(repeat, index) for index in range(len(clients))]
        try:
            yield requests
        finally:
            done.set()
        for loop in loops:
            loop.result()


def feed(daemon: Daemon, drops: Drops) -> list[Reading]:
    readings = []
    runs = drops.days(1).runs
    for number, run in enumerate(runs, 1):
        drops.deliver([run], daemon.watched)
        daemon.wait_for(run)
        readings.append(Reading(daemon.usage.resident_mb(), daemon.usage.descriptors(), daemon.usage.threads()))
        if number % (len(runs) // 10) == 0:
            print(f"{number} of {len(runs)} runs: {readings[-1]}", file=sys.stderr)
    daemon.verify(drops.runs)
    return readings


def levels(readings: list[Reading]) -> Iterator[Row]:
    """The first quarter is left out: the findings' windows and the allocator's pools are still filling."""
    quarter = len(readings) // 4
    early, late = readings[quarter:2 * quarter], readings[-quarter:]
    before, after = (median(reading.resident_mb for reading in part) for part in (early, late))
    yield versus("Resident memory, median of the last quarter", after, "MB", {"second quarter": before}, 1.25)
    # These come and go with each request.
    for field in ("descriptors", "threads"):
        most, usual = max(getattr(it, field) for it in early), median(getattr(it, field) for it in late)
        yield versus(f"{field.title()}, median of the last quarter", usual, "", {"most in the second": most}, 1)
    yield under("Resident memory, highest reading", max(reading.resident_mb for reading in readings), "MB", 150)


def stall(daemon: Daemon) -> Iterator[Row]:
    daemon.usage.cpu_at_rest()
    memory, descriptors = daemon.usage.resident_mb(), daemon.usage.descriptors()
    seconds, growth = [], []
    for _ in range(5):
        with stalled_clients(daemon.server.port, STALLED_CLIENTS):
            start = time.monotonic()
            daemon.scrape()
            seconds.append(time.monotonic() - start)
            daemon.usage.cpu_at_rest()
            growth.append(daemon.usage.resident_mb() - memory)
    yield under(f"Slowest of 5 scrapes with {STALLED_CLIENTS} stalled clients", max(seconds), "s", 5)
    yield under("Memory that those clients add", max(0, *growth), "MB", 20)
    daemon.usage.cpu_at_rest()
    yield versus("Descriptors once they have left", daemon.usage.descriptors(), "", {"before": descriptors}, 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="where simulated drops are kept")
    parser.add_argument("--quick", action="store_true", help="a tenth of the models and of the days")
    args = parser.parse_args()

    bench = Bench(args.data.absolute(), data.QUICK if args.quick else data.REAL)
    drops = data.year(bench.cache, bench.size)
    start = time.monotonic()
    with importing(bench, drops.days(0, 1)) as daemon:
        with under_load(daemon, drops) as requests:
            readings = feed(daemon, drops)
        rows = [*levels(readings), *stall(daemon)]

    took = figure(time.monotonic() - start, "s")
    print(f"\n{len(drops.runs)} runs of {bench.size.models} models in {took}, during {sum(requests):,} requests.\n")
    print(HEADER, *rows, sep="\n")
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
