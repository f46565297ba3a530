"""The rule that anyone would write first: a model's failure rate is 5 points above the last run's."""

from simulation.reports import Json

RISE = 0.05


def obvious_alerts(truth: Json) -> list[Json]:
    """What the rule raises on the true counts, in the shape of `replay --format json`."""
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
