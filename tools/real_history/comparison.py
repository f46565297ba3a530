"""Runs the exporter and the obvious rules on real histories."""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from real_history.drops import RUN_PREFIX, write_config, write_drop
from real_history.obvious_rules import new_failure_alerts, rate_rise_alerts, second_failure_alerts
from real_history.results import Results
from real_history.runs import read_runs
from real_history.scoring import Alert, Judge, Tally, total

EXPORTER = "tcid_exporter"
OBVIOUS_RULES = {
    "Two failures after five passes": second_failure_alerts,
    "Rate up 5 points": rate_rise_alerts,
    "Any new failure": new_failure_alerts,
}


def write_history(history: Path, folder: Path) -> tuple[dict[str, Results], Path]:
    """Writes the history's drops. Returns the results of each hardware, and a configuration that reads the drops."""
    hardwares: dict[str, Results] = defaultdict(Results)
    for run in read_runs(history):
        results = hardwares[run["hardware"]]
        write_drop(folder, run, number=len(results.counts))
        results.add(run)
    return hardwares, write_config(folder, hardwares)


def compare(exporter: Path, history: Path) -> dict[str, Tally]:
    """The tallies of one history, by EXPORTER or by the name of an obvious rule."""
    with tempfile.TemporaryDirectory() as folder:
        hardwares, config = write_history(history, Path(folder))
        alerts = _replay(exporter, config)

    judges = {hardware: Judge(results) for hardware, results in hardwares.items()}
    tallies = {EXPORTER: total(judge.tally(alerts[hardware]) for hardware, judge in judges.items())}
    for name, rule in OBVIOUS_RULES.items():
        tallies[name] = total(judge.tally(rule(hardwares[hardware])) for hardware, judge in judges.items())
    return tallies


def _replay(exporter: Path, config: Path) -> dict[str, list[Alert]]:
    """The alerts of each hardware."""
    command = [str(exporter), "replay", "--format=json", "--log.level=warn", f"--config.file={config}"]
    alerts = defaultdict(list)
    for entry in json.loads(subprocess.check_output(command)):
        run = int(entry["run"].removeprefix(RUN_PREFIX))
        alerts[entry["hardware"]].append(Alert(entry["alert"], run, entry.get("model", ""), entry.get("incident", "")))
    return alerts
