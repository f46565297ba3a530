"""What it costs to answer questions about the past: each page, and a scrape meanwhile."""

import json
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import median
from typing import Any
from urllib.parse import quote, urlencode

import data
from per_commit_rows import importing_builds
from servers import Bench, Target, importing
from table import Row, figure, under

READERS = 4
SCRAPES = 50


def _ask(daemon: Target, route: str, **query: object) -> Any:
    return json.loads(daemon.server.get(f"/api/v1/{route}?{urlencode(query)}").text)


def _pages(daemon: Target) -> dict[str, str]:
    """Each page, also with the parameters that make it read the most."""
    runs = _ask(daemon, "runs", per_page=1)
    hardware = runs["runs"][0]["hardware"]
    oldest = _ask(daemon, "runs", hardware=hardware, per_page=1)["paging"]["total"]
    first = _ask(daemon, "runs", hardware=hardware, per_page=1, page=oldest)["runs"][0]["at"]
    failing = _ask(daemon, "search", q="error")["messages"][0]["tests"][0]
    test = f"/test?id={quote(failing['test'])}"
    last_page = (_ask(daemon, "test", id=failing["test"])["paging"]["total"] + 49) // 50
    return {
        "start page": "/",
        "start page with all models": "/?all=1",
        "start page of the first run": f"/?all=1&at={first}",
        "summary as JSON": "/api/v1/summary",
        "badge": f"/badge.svg?hardware={hardware}",
        "model": f"/models/{failing['model']}",
        "model in the first run": f"/models/{failing['model']}?at={first}",
        "runs": "/runs",
        "oldest runs": f"/runs?page={(runs['paging']['total'] + 49) // 50}",
        "test": test,
        "test's failures": f"{test}&only=failures",
        "test's oldest results": f"{test}&page={last_page}",
        "compare": f"/compare?hardware={hardware}",
        "compare with the first run": f"/compare?hardware={hardware}&from={first}",
        "flaky": "/flaky",
        "slower": "/slower",
        "search that finds nothing": "/search?q=nowhere",
        "search that finds everything": "/search?q=e",
    }


def _cpu_of_page(daemon: Target, path: str, rounds: int) -> float:
    """The first load or the median of them all, whichever costs more."""
    costs = []
    for _ in range(rounds):
        before = daemon.usage.cpu_at_rest()
        daemon.get(path)
        costs.append(daemon.usage.cpu_at_rest() - before)
    return max(costs[0], median(costs))


def _slowest_scrape(daemon: Target, paths: list[str]) -> float:
    done = threading.Event()

    def read() -> None:
        while not done.is_set():
            for path in paths:
                daemon.get(path)

    waits = []
    with ThreadPoolExecutor(READERS) as pool:
        readers = [pool.submit(read) for _ in range(READERS)]
        try:
            for _ in range(SCRAPES):
                time.sleep(0.05)
                start = time.monotonic()
                daemon.get("/metrics")
                waits.append(time.monotonic() - start)
        finally:
            done.set()
        for reader in readers:
            reader.result()
    return max(waits)


def _rows(bench: Bench, daemon: Target, history: str) -> Iterator[Row]:
    pages = _pages(daemon)
    costs = {name: _cpu_of_page(daemon, path, bench.size.rounds) for name, path in pages.items()}
    ranked = sorted(costs, key=lambda name: -costs[name])
    others = ", ".join(f"{name} {figure(costs[name], 's')}" for name in ranked[1:4])
    cost = costs[ranked[0]]
    yield replace(under(f"CPU for the costliest page, {history}: {ranked[0]}", cost, "s", 0.2), other=others)
    work = f"Slowest of {SCRAPES} scrapes while {READERS} clients load those pages"
    yield under(work, _slowest_scrape(daemon, list(pages.values())), "s", 0.1)


def pages_year(bench: Bench) -> Iterator[Row]:
    """Every page over the store of `year`, also with the parameters that make it read the most. Its cost is the first
    load or the median of 5, whichever is higher."""
    drops = data.year(bench.cache, bench.size)
    with importing(bench, drops) as daemon:
        daemon.verify(drops.runs)
        yield from _rows(bench, daemon, f"{bench.size.days} days of {bench.size.models} models")


def pages_collated(bench: Bench) -> Iterator[Row]:
    """As `pages_year`, over the store of `disk`."""
    drops = data.collated_days(bench.cache, bench.size.models, bench.size.collated_days)
    with importing(bench, drops) as daemon:
        daemon.verify(drops.runs)
        yield from _rows(bench, daemon, f"{bench.size.collated_days} days with collated reports")


def pages_per_commit(bench: Bench) -> Iterator[Row]:
    """As `pages_year`, over the store of `per_commit`."""
    with importing_builds(bench, bench.size.commits) as daemon:
        yield from _rows(bench, daemon, f"{bench.size.commits:,} runs")
