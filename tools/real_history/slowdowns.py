"""Plants slowdowns in a real history, and asks the exporter what got slower in each run."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from local_server import Server, free_address, running
from real_history.drops import RUN_PREFIX, write_config, write_drop
from real_history.runs import Run

FACTOR = 2
LEAST_SECONDS = 1
RESULTS_BEFORE = 10
RESULTS_AFTER = 6
PLANTED_ON_EACH_HARDWARE = {"tests": 40, "models": 10}

Name = tuple[str, str]  # A model and a test. The test is empty for a whole model.


@dataclass(frozen=True)
class Entry:
    name: Name
    first_slow: int


@dataclass
class Tally:
    runs: int = 0
    planted: int = 0
    found: int = 0
    found_with_right_run: int = 0
    unplanted: int = 0


def score(exporter: Path, history: Iterable[Run], seed: int = 1) -> dict[str, Tally]:
    """The tallies for "tests" and for "models"."""
    by_hardware: dict[str, list[Run]] = defaultdict(list)
    for run in history:
        by_hardware[run["hardware"]].append(run)
    rng = random.Random(seed)
    tallies = {kind: Tally() for kind in PLANTED_ON_EACH_HARDWARE}
    for runs in by_hardware.values():
        untouched = _entries(exporter, runs)
        for kind, tally in tallies.items():
            tally.runs += len(runs)
            tally.unplanted += len(untouched[kind])
            planted = _choose(rng, runs, kind)
            listed = _entries(exporter, _with_slowdowns(runs, planted))[kind]
            for name, slow_runs in planted.items():
                entries = [it for it, run in listed.items() if it.name == name and run in slow_runs]
                entries = [it for it in entries if it not in untouched[kind]]
                tally.planted += 1
                tally.found += bool(entries)
                tally.found_with_right_run += Entry(name, slow_runs[0]) in entries
    return tallies


def _choose(rng: random.Random, runs: list[Run], kind: str) -> dict[Name, list[int]]:
    """What to slow down, each with the first RESULTS_AFTER runs in which it then passes."""
    seconds: dict[Name, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for number, run in enumerate(runs):
        for model, test, status, _, time in run["tests"]:
            if status == "passed" and time is not None:
                seconds[model, test if kind == "tests" else ""][number] += time
    fit = [
        name
        for name, times in seconds.items()
        if len(times) >= RESULTS_BEFORE + RESULTS_AFTER and median(times.values()) >= LEAST_SECONDS
    ]
    chosen = {}
    for name in rng.sample(fit, min(len(fit), PLANTED_ON_EACH_HARDWARE[kind])):
        first = rng.randint(RESULTS_BEFORE, len(seconds[name]) - RESULTS_AFTER)
        chosen[name] = list(seconds[name])[first:][:RESULTS_AFTER]
    return chosen


def _with_slowdowns(runs: list[Run], planted: dict[Name, list[int]]) -> list[Run]:
    changed = []
    for number, run in enumerate(runs):
        slow = {name for name, slow_runs in planted.items() if number >= slow_runs[0]}
        copy = run.copy()
        copy["tests"] = [
            (model, test, status, message, time and time * (FACTOR if {(model, test), (model, "")} & slow else 1))
            for model, test, status, message, time in run["tests"]
        ]
        changed.append(copy)
    return changed


def _entries(exporter: Path, runs: list[Run]) -> dict[str, dict[Entry, int]]:
    """For each kind, every entry that the exporter lists in some run, with the first such run."""
    entries: dict[str, dict[Entry, int]] = {kind: {} for kind in PLANTED_ON_EACH_HARDWARE}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, run in enumerate(runs):
            write_drop(folder, run, number, timed=True)
        config = write_config(folder, [runs[0]["hardware"]])
        command = [str(exporter), f"--config.file={config}"]
        with running(Server("tcid_exporter", free_address(0), command, folder)) as server:
            answers = [server.get_json(f"/api/v1/slower?at={RUN_PREFIX}{n}&per_page=1000") for n in range(len(runs))]
    for number, answer in enumerate(answers):
        for kind, of_kind in entries.items():
            for it in answer[kind]:
                test = (it["test"] or "").partition("::")[2]
                first_slow = int(it["first_slow"]["run"].removeprefix(RUN_PREFIX))
                of_kind.setdefault(Entry((it["model"], test), first_slow), number)
    return entries
