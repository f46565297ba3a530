"""Scores alerts against labels that a rule gives in hindsight. tools/score_real.py explains each figure."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from real_history.results import Results

REGRESSION = "TcidModelRegression"

WARM_UP_RUNS = 7
PASSES_BEFORE_BREAK = 5
LASTING_FAILURES = 3
RECENT_RESULTS = 10
# A history with fewer breaks stays out of the mean.
ENOUGH_BREAKS = 15

AT_LEAST = {"found_by_second_run": 0.97, "right": 0.63, "mean_found_by_second_run": 0.95, "mean_right": 0.60}
AT_MOST = {"incidents_at_95th_percentile": 3, "incidents_in_worst_run": 10}

Place = tuple[int, str]  # Run and model.


class Alert(NamedTuple):
    name: str
    run: int
    model: str
    incident: str = ""


@dataclass
class Tally:
    breaks: int = 0
    found_on_first_run: int = 0
    found_by_second_run: int = 0
    raised: int = 0
    right: int = 0
    incidents: list[int] = field(default_factory=list)  # One count for each scored run.

    def figures(self) -> dict[str, float]:
        incidents = sorted(self.incidents) or [0]
        return {
            "breaks": self.breaks,
            "found_on_first_run": self.found_on_first_run / max(self.breaks, 1),
            "found_by_second_run": self.found_by_second_run / max(self.breaks, 1),
            "raised": self.raised,
            "right": self.right / max(self.raised, 1),
            "incidents_at_95th_percentile": incidents[int(0.95 * (len(incidents) - 1))],
            "incidents_in_worst_run": incidents[-1],
        }


def total(tallies: Iterable[Tally]) -> Tally:
    result = Tally()
    for tally in tallies:
        result.breaks += tally.breaks
        result.found_on_first_run += tally.found_on_first_run
        result.found_by_second_run += tally.found_by_second_run
        result.raised += tally.raised
        result.right += tally.right
        result.incidents += tally.incidents
    return result


def overall_figures(histories: list[Tally]) -> dict[str, float]:
    """The figures of all histories together, and means in which a large history weighs no more than a small one."""
    pooled = total(histories).figures()
    large = [tally.figures() for tally in histories if tally.breaks >= ENOUGH_BREAKS] or [pooled]
    means = {f"mean_{name}": statistics.mean(it[name] for it in large) for name in ("found_by_second_run", "right")}
    return pooled | means


def missed_targets(figures: dict[str, float]) -> dict[str, float]:
    return {
        name: value for name, value in figures.items() if not AT_LEAST.get(name, 0) <= value <= AT_MOST.get(name, value)
    }


class Judge:
    """Knows the breaks of one hardware."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self.scored = range(WARM_UP_RUNS, len(results.counts) - (LASTING_FAILURES - 1))
        self.breaks: set[Place] = set()
        # For each place where a regression would be right: the runs in which the failures that make it so began.
        self._reasons: dict[Place, set[int]] = defaultdict(set)
        for (model, _), test in results.tests.items():
            for start, end in test.streaks():
                began = test.runs[start]
                was_passing = test.results.endswith("P" * PASSES_BEFORE_BREAK, 0, start)
                if began in self.scored and was_passing and end - start >= LASTING_FAILURES:
                    self.breaks.add((began, model))
                for index in range(start, min(start + RECENT_RESULTS, end - (LASTING_FAILURES - 1))):
                    self._reasons[test.runs[index], model].add(began)

    def tally(self, alerts: list[Alert]) -> Tally:
        regressions = {(alert.run, alert.model) for alert in alerts if alert.name == REGRESSION}
        raised = sorted((run, model) for run, model in regressions if run in self.scored)
        at_once = self.breaks & regressions
        next_run = self._results.next_run
        late = {(run, model) for run, model in self.breaks if (next_run(run, model), model) in regressions}
        incidents = Counter(run for run, _ in {(alert.run, alert.incident or alert) for alert in alerts})
        return Tally(
            breaks=len(self.breaks),
            found_on_first_run=len(at_once),
            found_by_second_run=len(at_once | late),
            raised=len(raised),
            right=self._count_right(raised),
            incidents=[incidents[run] for run in self.scored],
        )

    def _count_right(self, raised: list[Place]) -> int:
        used: set[Place] = set()
        for run, model in raised:
            if unused := [began for began in self._reasons[run, model] if (began, model) not in used]:
                used.add((min(unused), model))
        return len(used)
