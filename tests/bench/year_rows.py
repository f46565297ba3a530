"""An exporter that holds a year of model_results.json."""

import contextlib
import time
from collections.abc import Iterator
from statistics import median

import data
from servers import SCAN_INTERVAL, Bench, Daemon, importing
from table import Row, figure, under, versus


def year(bench: Bench) -> Iterator[Row]:
    """One first import of 365 days, and the median of 5 restarts, each until /-/ready. Memory is the highest steady
    reading after any of them. Disk is the whole store after a clean stop."""
    drops = data.year(bench.cache, bench.size)
    with importing(bench, drops) as first:
        import_cpu = first.usage.cpu_at_rest()
        first.verify(drops.runs)
        resident = [first.usage.resident_mb()]
        first.close()
        disk = first.store_mb() / len(drops.runs)

        restarts = []
        for _ in range(bench.size.rounds):
            with contextlib.closing(Daemon(first.store.parent)) as again:
                restarts.append((again.seconds_to_ready, again.usage.cpu_at_rest()))
                again.verify(drops.runs)
                resident.append(again.usage.resident_mb())

    yield under(f"Resident memory with {bench.size.days} days ({len(drops.runs)} runs)", max(resident), "MB", 150)
    yield under("Disk per run, `model_results.json` only", disk, "MB", 1)
    wall, cpu = (median(times) for times in zip(*restarts))
    yield versus("Restart with those days, wall time", wall, "s", {"first import": first.seconds_to_ready}, 0.1)
    yield versus("Restart with those days, CPU", cpu, "s", {"first import": import_cpu}, 0.1)
    cores = import_cpu / first.seconds_to_ready
    yield Row("Cores busy during the first import", figure(cores), target="over 1.5", met=cores > 1.5)


def idle(bench: Bench) -> Iterator[Row]:
    """Two scan intervals of 30 s, with no request. Each scan opens every folder."""
    drops = data.year(bench.cache, bench.size)
    with importing(bench, drops) as daemon:
        daemon.verify(drops.runs)
        time.sleep(2)  # Moves the window's ends away from the scans, so that it holds a whole number of them.
        before, seconds = daemon.usage.cpu_at_rest(), bench.size.idle_scans * SCAN_INTERVAL
        time.sleep(seconds)
        share = 100 * (daemon.usage.cpu() - before) / seconds
    yield under(f"Idle, watching {bench.size.days} days of drops", share, "% of a core", 0.2)


def new_drop(bench: Bench) -> Iterator[Row]:
    """Two exporters, one with the year and one with its last week, get the same runs of 5 more days. The median per
    run, with the scrapes that wait for it."""
    drops = data.year(bench.cache, bench.size)
    held = bench.size.rounds
    costs: tuple[list[float], list[float]] = ([], [])
    with importing(bench, drops.days(None, -held)) as long, importing(bench, drops.days(-held - 7, -held)) as short:
        for run in drops.days(-held).runs:
            for daemon, spent in zip((long, short), costs):
                before = daemon.usage.cpu_at_rest()
                drops.deliver([run], daemon.watched)
                daemon.wait_for(run)
                spent.append(daemon.usage.cpu_at_rest() - before)
        long.verify(drops.runs)
        short.verify(drops.days(-held - 7).runs)
    work = f"CPU for a new drop on top of {bench.size.days - held} days"
    yield versus(work, median(costs[0]), "s", {"on top of a week": median(costs[1])}, 2)
