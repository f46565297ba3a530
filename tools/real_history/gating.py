"""Treats each run of a real history as a pull request against the runs before it. tools/score_gate.py has the terms."""

import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from real_history.comparison import EXPORTER, write_history
from real_history.drops import RUN_PREFIX, report_path
from real_history.results import Results
from real_history.scoring import Judge

ANY_FAILURE = "Fail on any failure"
PASSED_LAST_TIME = "Fail on any test that passed last time"
GATE_FAILED = 3
MOST_LET_THROUGH = 0.005


def compare_gates(exporter: Path, history: Path) -> dict[str, Counter[str]]:
    """For the gate and for each simple rule, the counts "good", "stopped", "breaks" and "let_through"."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hardwares, config = write_history(history, folder)
        command = [str(exporter), "--log.level=error", f"--storage.path={folder / 'store'}"]
        subprocess.run([*command, f"--config.file={config}", "metrics"], check=True, stdout=subprocess.DEVNULL)
        for hardware, results in hardwares.items():
            judge = Judge(results)
            gate = {run for run in judge.scored if _gate_stops(command, folder, hardware, run)}
            for rule, stopped in ({EXPORTER: gate} | _simple_rules(results)).items():
                tallies[rule].update(_tally(judge, stopped))
    return tallies


def shares(tally: Counter[str]) -> tuple[float, float]:
    """The good runs that are stopped, and the breaks that are let through."""
    return tally["stopped"] / max(tally["good"], 1), tally["let_through"] / max(tally["breaks"], 1)


def meets_targets(tallies: dict[str, Counter[str]]) -> bool:
    stopped, let_through = shares(tallies[EXPORTER])
    return stopped < shares(tallies[ANY_FAILURE])[0] and let_through <= MOST_LET_THROUGH


def _gate_stops(command: list[str], folder: Path, hardware: str, run: int) -> bool:
    flags = [f"--hardware={hardware}", f"--base={RUN_PREFIX}{run - 1}", "--format=json"]
    result = subprocess.run([*command, "gate", *flags, report_path(folder, hardware, run)], stdout=subprocess.DEVNULL)
    if result.returncode != GATE_FAILED:
        result.check_returncode()
    return result.returncode == GATE_FAILED


def _simple_rules(results: Results) -> dict[str, set[int]]:
    """The runs that each rule stops."""
    return {
        ANY_FAILURE: {run for run, counts in enumerate(results.counts) if any(it.failed for it in counts.values())},
        PASSED_LAST_TIME: {test.runs[start] for test in results.tests.values() for start, _ in test.streaks()},
    }


def _tally(judge: Judge, stopped: set[int]) -> dict[str, int]:
    good = set(judge.scored) - {run for run, _ in judge.breaks}
    return {
        "good": len(good),
        "stopped": len(good & stopped),
        "breaks": len(judge.breaks),
        "let_through": sum(run not in stopped for run, _ in judge.breaks),
    }
