"""The rules that anyone would write first. Their alerts have the shape of `replay --format json`."""

import json
from collections import defaultdict
from pathlib import Path

from simulation.reports import Json

RISE = 0.05


def obvious_alerts(truth: Json) -> list[Json]:
    """A model's true failure rate is 5 points above the last run's."""
    alerts = []
    last_rates: dict[tuple[str, str], float] = {}
    for run in truth["runs"]:
        date, hardware = run["date"], run["hardware"]
        for model, counts in run["counts"].items():
            bad = counts["failed"] + counts["error"]
            if bad + counts["passed"] == 0:
                continue
            rate = bad / (bad + counts["passed"])
            if rate - last_rates.get((hardware, model), rate) >= RISE:
                alerts.append(dict(alert="TcidModelRegression", date=date, hardware=hardware, model=model))
            last_rates[hardware, model] = rate
    return alerts


def second_failure_alerts(history: Path) -> list[Json]:
    """A test fails for the second time in a row, in either GPU mode, after five passes."""
    alerts = []
    failures: dict[tuple[str, str], list[set[str]]] = defaultdict(list)
    for path in sorted(history.glob("*/**/model_results.json")):
        hardware, date = path.relative_to(history).parts[:2]
        for key, entry in json.loads(path.read_text()).items():
            if entry["error"]:
                continue
            model = key.removeprefix("models_")
            runs = failures[hardware, model]
            runs.append({failure["line"] for in_mode in entry["failures"].values() for failure in in_mode})
            if len(runs) >= 7 and (runs[-1] & runs[-2]).difference(*runs[-7:-2]):
                alerts.append(dict(alert="TcidModelRegression", date=date, hardware=hardware, model=model))
    return alerts
