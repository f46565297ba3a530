"""The rules that anyone would write first."""

from real_history.results import Results
from real_history.scoring import PASSES_BEFORE_BREAK, REGRESSION, Alert
from simulation.obvious_rule import RISE


def rate_rise_alerts(results: Results) -> list[Alert]:
    """A model's failure rate is 5 points above its last run's."""
    alerts = []
    last_rates: dict[str, float] = {}
    for run, models in enumerate(results.counts):
        for model, counts in models.items():
            rate = counts.failed / (counts.passed + counts.failed)
            if rate - last_rates.get(model, rate) >= RISE:
                alerts.append(Alert(REGRESSION, run, model))
            last_rates[model] = rate
    return alerts


def new_failure_alerts(results: Results) -> list[Alert]:
    """A model has a test that fails now, and whose last result was a pass."""
    return [
        Alert(REGRESSION, test.runs[start], model)
        for (model, _), test in results.tests.items()
        for start, _ in test.streaks()
    ]


def second_failure_alerts(results: Results) -> list[Alert]:
    """A model has a test that fails for the second time in a row, after five passes."""
    return [
        Alert(REGRESSION, test.runs[start + 1], model)
        for (model, _), test in results.tests.items()
        for start, end in test.streaks()
        if end - start >= 2 and test.results.endswith("P" * PASSES_BEFORE_BREAK, 0, start)
    ]
