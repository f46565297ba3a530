"""The cost of reading drops into an empty store, and how it grows."""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import data
from data import Drops
from servers import Bench, importing
from table import Row, under, versus

# Times the parsing alone: not the interpreter's start, and not freeing the result.
JSON_LOAD = """
import json, sys, time
spent = 0
for path in sys.argv[1:]:
    with open(path) as file:
        start = time.process_time()
        document = json.load(file)
        spent += time.process_time() - start
    del document
print(spent)
"""


@dataclass(frozen=True)
class Import:
    cpu: float
    peak_mb: float


def _import(bench: Bench, drops: Drops) -> Import:
    """From the process's start until it is ready and at rest."""
    with importing(bench, drops) as daemon:
        cost = Import(daemon.usage.cpu_at_rest(), daemon.usage.peak_mb())
        daemon.verify(drops.runs)
    return cost


def _json_load(drops: Drops) -> float:
    return float(subprocess.check_output([sys.executable, "-c", JSON_LOAD, *map(str, drops.files())]))


def day(bench: Bench) -> Iterator[Row]:
    """From the process's start, with an empty store, to one day being served. Python's time is `json.load` alone.
    Medians of 5, and the highest peak."""
    drops = data.collated_days(bench.cache, bench.size.models)
    megabytes = sum(path.stat().st_size for path in drops.files()) / 1e6
    ours, python = zip(*((_import(bench, drops), _json_load(drops)) for _ in range(bench.size.rounds)))
    work = f"CPU to read, store, analyse and publish a day ({megabytes:.0f} MB)"
    yield versus(work, median(cost.cpu for cost in ours), "s", {"`json.load` alone": median(python)}, 1)
    yield under("Peak memory for that day", max(cost.peak_mb for cost in ours), "MB", 150)


def disk(bench: Bench) -> Iterator[Row]:
    """The whole store after a clean stop, with 7 days of collated reports. A year of those would be 33 GB of input."""
    drops = data.collated_days(bench.cache, bench.size.models, bench.size.collated_days)
    with importing(bench, drops) as daemon:
        daemon.verify(drops.runs)
        daemon.close()
        work = f"Disk per run with collated reports, over {bench.size.collated_days} days"
        yield under(work, daemon.store_mb() / len(drops.runs), "MB", 0.3)


def _growth(bench: Bench, what: str, small: Drops, large: Drops, name_of_small: str) -> Iterator[Row]:
    smalls, larges = zip(*((_import(bench, small), _import(bench, large)) for _ in range(min(bench.size.rounds, 3))))
    for title, field, unit in (("CPU", "cpu", "s"), ("Peak memory", "peak_mb", "MB")):
        before, after = (median(getattr(cost, field) for cost in costs) for costs in (smalls, larges))
        yield versus(f"{title} to import ten times the {what}", after, unit, {name_of_small: before}, 12)


def more_models(bench: Bench) -> Iterator[Row]:
    """A first import of one day with collated reports, at 520 and 5,200 models. Medians of 3."""
    models = bench.size.models
    small, large = (data.collated_days(bench.cache, count) for count in (models, 10 * models))
    yield from _growth(bench, "models", small, large, f"{models} models")


def more_days(bench: Bench) -> Iterator[Row]:
    """A first import of 36 and of 360 days. Medians of 3."""
    year = data.year(bench.cache, bench.size)
    days = len({run.date for run in year.runs}) // 10
    yield from _growth(bench, "days", year.days(-days), year.days(-10 * days), f"{days} days")
