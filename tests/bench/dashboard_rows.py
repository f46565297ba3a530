"""The summary dashboard's queries through remote read, and over the same samples in Prometheus's own blocks."""

import contextlib
import json
import math
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from string import Template
from typing import Any

import data
from servers import EXPORTER, ROOT, TOOLS, Bench, Daemon, Target, importing, start_prometheus
from table import Row, versus

DAY = 86400
Answer = dict[tuple[str, float], float]  # By labels and time.


@dataclass(frozen=True)
class Query:
    expression: str
    instant: bool

    def ask(self, prometheus: Target, start: int, end: int) -> Any:
        if self.instant:
            return prometheus.server.api("query", query=self.expression, time=end)
        return prometheus.server.api("query_range", query=self.expression, start=start, end=end, step=DAY)


def _panels(parent: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for panel in parent.get("panels", []):
        yield panel
        yield from _panels(panel)


def _queries(start: int, end: int) -> Iterator[Query]:
    """Every query of every panel, with the variables as the dashboard opens and a step of one day."""
    dashboard = json.loads((ROOT / "dashboards/summary.json").read_text())
    values = {"job": "tcid", "suite": "models", "scope": "important", "__range": f"{end - start}s", "__to": str(end)}
    values["branch"] = ""
    for panel in _panels(dashboard):
        for hardware in data.HARDWARES if panel.get("repeat") == "hardware" else ["|".join(data.HARDWARES)]:
            for target in panel.get("targets", []):
                template = Template(re.sub(r"\$\{(\w+):[\w:]+\}", r"${\1}", target["expr"]))
                yield Query(template.safe_substitute(values, hardware=hardware), bool(target.get("instant")))


def _write_blocks(daemon: Daemon, names: set[str], end: int, folder: Path) -> None:
    """Backfills the metrics that the queries name. Leaving out the others can only make the blocks quicker."""
    folder.mkdir()
    command = [str(EXPORTER), "export", f"--config.file={daemon.config}", f"--storage.path={daemon.store}"]
    wanted = tuple(f"{name}{{".encode() for name in names)
    with (folder / "history").open("wb") as history:
        with subprocess.Popen([*command, "--log.level=error"], stdout=subprocess.PIPE) as export:
            lines = (line for line in export.stdout or () if line.startswith(wanted))
            history.writelines(line for line in lines if float(line.rpartition(b" ")[2]) <= end)
        history.write(b"# EOF\n")
    if export.returncode != 0:
        raise RuntimeError(f"export exited with {export.returncode}")
    # promtool reads the whole file for each block. One long block is also the quickest to query.
    backfill = ["tsdb", "create-blocks-from", "openmetrics", "--quiet", "--max-block-duration=40000h", "history"]
    subprocess.run([str(TOOLS / "promtool"), *backfill], cwd=folder, check=True)


def _flatten(result: Any) -> Answer:
    return {
        (json.dumps(series["metric"], sort_keys=True), moment): float(value)
        for series in result["result"]
        for moment, value in series.get("values") or [series["value"]]
    }


def _same(one: Answer, other: Answer) -> bool:
    return one.keys() == other.keys() and all(
        math.isclose(value, other[key], abs_tol=1e-9) or math.isnan(value + other[key]) for key, value in one.items()
    )


def dashboard(bench: Bench) -> Iterator[Row]:
    """Every query of the Summary dashboard, in turn, over the year at a step of one day. One Prometheus uses remote
    read. Another holds the export in one long block, which is the quickest to query. Their answers must agree. The
    median of 5, after a round that warms both."""
    drops = data.year(bench.cache, bench.size)
    start, end = drops.runs[0].time, drops.runs[-1].time
    queries = list(_queries(start, end))
    with importing(bench, drops) as daemon, bench.scratch() as folder, contextlib.ExitStack() as stack:
        daemon.verify(drops.runs)
        names = {name for query in queries for name in re.findall(r"tcid_\w+", query.expression)}
        _write_blocks(daemon, names, end, folder / "blocks")
        remote = stack.enter_context(contextlib.closing(start_prometheus(folder / "remote", daemon)))
        blocks = stack.enter_context(contextlib.closing(start_prometheus(folder / "blocks", None)))

        points = 0
        for query in queries:
            through_remote, from_blocks = (_flatten(query.ask(side, start, end)) for side in (remote, blocks))
            if not _same(through_remote, from_blocks):
                raise RuntimeError(f"remote read and blocks disagree on {query.expression}")
            points += len(from_blocks)
        if points < bench.size.days:
            raise RuntimeError(f"the dashboard's queries give only {points} points")

        def load(side: Target) -> float:
            began = time.monotonic()
            for query in queries:
                query.ask(side, start, end)
            return time.monotonic() - began

        ours, theirs = zip(*((load(remote), load(blocks)) for _ in range(bench.size.rounds)))
    work = f"The summary dashboard's {len(queries)} queries over {bench.size.days} days, wall time"
    yield versus(work, median(ours), "s", {"Prometheus's own blocks": median(theirs)}, 2)
