"""The cost of a scrape, and steady memory, compared with three peers that serve the very same series."""

import contextlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import data
from servers import TOOLS, Bench, Target, importing, start_peer
from table import Row, under, versus

LISTEN = "--web.listen-address=127.0.0.1:0"


def _count_series(text: str) -> int:
    return text.count("\ntcid_")


def _start_peers(series: str, folder: Path, stack: contextlib.ExitStack) -> dict[str, Target]:
    textfile = folder / "tcid.prom"
    textfile.write_text(series)
    only_textfile = ["--collector.disable-defaults", "--collector.textfile", "--web.disable-exporter-metrics"]
    commands: dict[str, list[object]] = {
        "node_exporter": [
            TOOLS / "prometheus-node-exporter", LISTEN, *only_textfile, f"--collector.textfile.directory={folder}"
        ],
        "Pushgateway": [TOOLS / "prometheus-pushgateway", LISTEN, "--persistence.file="],
        "prometheus_client": [sys.executable, Path(__file__).with_name("python_peer.py"), textfile],
    }
    peers = {
        name: stack.enter_context(contextlib.closing(start_peer(command, folder / name)))
        for name, command in commands.items()
    }
    peers["Pushgateway"].server.wait_ready().request("PUT", "/metrics/job/tcid", series.encode())
    return peers


def _compare(bench: Bench, models: int, rounds: int) -> Iterator[Row]:
    drops = data.collated_days(bench.cache, models)
    with importing(bench, drops) as daemon, bench.scratch() as folder, contextlib.ExitStack() as stack:
        daemon.verify(drops.runs)
        # The peers have process metrics of their own.
        series = "".join(re.findall(r"(?m)^(?:# \w+ )?tcid_.*\n", daemon.scrape()))
        targets = {"exporter": daemon} | _start_peers(series, folder, stack)
        for name, target in targets.items():
            if (served := _count_series(target.scrape())) < _count_series(series):
                raise RuntimeError(f"{name} serves {served} of {_count_series(series)} series")

        # Totals rather than medians, because a garbage collector's work falls on some scrapes and not on others.
        before = {name: target.usage.cpu_at_rest() for name, target in targets.items()}
        for _ in range(rounds):
            for target in targets.values():
                target.get("/metrics")
        memory = {name: target.usage.resident_mb() for name, target in targets.items()}
        cpu = {name: (target.usage.cpu() - before[name]) / rounds for name, target in targets.items()}

    size = f"{models:,} models ({_count_series(series):,} series)"
    yield versus(f"CPU per gzip scrape, {size}", cpu.pop("exporter"), "s", cpu, 1 / 190)
    ours = memory.pop("exporter")
    yield versus(f"Steady memory with one day, {models:,} models", ours, "MB", memory, 1)
    if models == bench.size.models:
        yield under("The same memory, by itself", ours, "MB", 45)


def scrape(bench: Bench) -> Iterator[Row]:
    """The exporter's series for one day go to node_exporter's textfile collector, Pushgateway, and prometheus_client
    with ready-made families. Each must serve them all. CPU is the mean of 20 gzip scrapes, and memory is read after
    them."""
    yield from _compare(bench, bench.size.models, 4 * bench.size.rounds)


def scrape_tenfold(bench: Bench) -> Iterator[Row]:
    """As `scrape`, with ten times the models and 5 scrapes."""
    yield from _compare(bench, 10 * bench.size.models, bench.size.rounds)
