"""Scores alerts, as `replay --format json` lists them, against the events that a simulation planted."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from simulation.history import LOSS_RATES
from simulation.reports import Json

WARM_UP_DAYS = 14
# A rate jump is true if the rate rose this much over any of the runs just before it.
REAL_RISE = 0.003
RECENT_RUNS = 10

REGRESSION = "TcidModelRegression"
BREAKS = ("regression", "small_break", "overlapping_break")

AT_LEAST = {
    "regressions_on_first_run": 0.85,
    "regressions_by_second_run": 0.98,
    "small_breaks_by_second_run": 0.9,
    "overlapping_breaks_by_second_run": 0.9,
    "incomplete_jobs_found": 0.99,
    "skip_jumps_found": 0.95,
    "outages_found": 1.0,
    "rate_jumps_found": 1.0,
}
AT_MOST = {
    "false_regressions_per_1000_model_runs": 2,
    "regressions_for_tests_born_failing": 0,
    "false_incomplete_per_1000_model_runs": 0.5,
    "false_skip_jumps_per_1000_model_runs": 0.5,
    "false_outages": 0,
    "false_rate_jumps": 0,
}

Place = tuple[str, str | None, str]  # Hardware, model and date.


@dataclass(frozen=True)
class Score:
    value: float | None  # None if no such event was planted.
    wrong: list[Place]  # The events that were missed, or the alerts that were false.


def missed_targets(scores: dict[str, Score]) -> dict[str, Score]:
    return {
        name: score
        for name, score in scores.items()
        if score.value is not None and not AT_LEAST.get(name, 0) <= score.value <= AT_MOST.get(name, 1)
    }


def score_alerts(truth: Json, alerts: list[Json]) -> dict[str, Score]:
    judge = _Judge(truth, alerts)
    # Where only failures are named, a test that is born failing looks just like one that broke.
    real = BREAKS if truth["passes_are_named"] else (*BREAKS, "born_failing")
    scores = {
        "regressions_on_first_run": _share(judge.breaks_found_within(1, "regression")),
        "regressions_by_second_run": _share(judge.breaks_found_within(2, "regression")),
        "small_breaks_by_second_run": _share(judge.breaks_found_within(2, "small_break")),
        "overlapping_breaks_by_second_run": _share(judge.breaks_found_within(2, "overlapping_break")),
        "incomplete_jobs_found": _share(judge.found_at_once("TcidModelIncomplete", *LOSS_RATES)),
        "skip_jumps_found": _share(judge.skip_jumps_found()),
        "outages_found": _share(judge.found_at_once("TcidMassFailure", "outage")),
        "rate_jumps_found": _share(judge.outages_with_a_jump()),
        "false_regressions_per_1000_model_runs": _count(judge.false_alerts(REGRESSION, *real), judge.model_runs / 1000),
        "false_incomplete_per_1000_model_runs": _count(
            judge.false_alerts("TcidModelIncomplete", *LOSS_RATES), judge.model_runs / 1000
        ),
        "false_skip_jumps_per_1000_model_runs": _count(
            judge.false_alerts("TcidSkipJump", "mass_skip"), judge.model_runs / 1000
        ),
        "false_outages": _count(judge.false_mass_failures()),
        "false_rate_jumps": _count(judge.false_jumps()),
    }
    if truth["passes_are_named"]:
        scores["regressions_for_tests_born_failing"] = _count(judge.regressions_at_births())
    return scores


def _share(found: dict[Place, bool]) -> Score:
    missed = sorted(place for place, hit in found.items() if not hit)
    return Score((len(found) - len(missed)) / len(found) if found else None, missed)


def _count(false: list[Place], per: float = 1) -> Score:
    return Score(len(false) / per, sorted(false, key=str))


class _Judge:
    def __init__(self, truth: Json, alerts: list[Json]) -> None:
        days = sorted({run["date"] for run in truth["runs"]})
        if len(days) <= WARM_UP_DAYS:
            raise ValueError(f"the first {WARM_UP_DAYS} days are not scored, and this history has {len(days)}")
        self._start = days[WARM_UP_DAYS]
        self._events: list[Json] = truth["events"]
        self._counts = {(run["hardware"], run["date"]): run["counts"] for run in truth["runs"]}
        self._dates: dict[str, list[str]] = defaultdict(list)
        for hardware, date in self._counts:
            self._dates[hardware].append(date)
        self._fired: dict[str, Counter[Place]] = defaultdict(Counter)
        for alert in alerts:
            self._fired[alert["alert"]][alert["hardware"], alert.get("model") or None, alert["date"]] += 1
        self._lost = self._starts(*LOSS_RATES)
        self._outages = self._starts("outage")
        self.model_runs = sum(len(counts) for (_, date), counts in self._counts.items() if date >= self._start)

    def breaks_found_within(self, runs: int, kind: str) -> dict[Place, bool]:
        """For each break of this kind: did a regression of its own start in time? An alert serves one break only."""
        unclaimed = self._fired[REGRESSION].copy()
        found = {}
        for event in self._of(*BREAKS):
            alert = next((place for place in self._first_runs(event, runs) if unclaimed[place]), None)
            if alert:
                unclaimed[alert] -= 1
            if event["kind"] == kind and self._is_scored(event):
                found[event["hardware"], event["model"], event["first"]] = alert is not None
        return found

    def skip_jumps_found(self) -> dict[Place, bool]:
        return {
            (event["hardware"], event["model"], event["first"]): any(
                place in self._fired["TcidSkipJump"] for place in self._first_runs(event, 1)
            )
            for event in self._of("mass_skip")
            if self._is_scored(event)
        }

    def found_at_once(self, alert: str, *kinds: str) -> dict[Place, bool]:
        """An event that directly follows another of its kind starts no new alert, and is left out."""
        starts = self._starts(*kinds)
        return {
            (hardware, model, date): (hardware, model, date) in self._fired[alert]
            for hardware, model, date in starts
            if date >= self._start and (hardware, model, self._recent(hardware, date)[-2]) not in starts
        }

    def outages_with_a_jump(self) -> dict[Place, bool]:
        """Every outage is a jump, and one that is already open counts."""
        jumps = self._fired["TcidFailureRateJump"]
        return {
            (hardware, None, date): any((hardware, None, day) in jumps for day in self._recent(hardware, date))
            for hardware, _, date in self._outages
            if date >= self._start
        }

    def false_alerts(self, alert: str, *kinds: str) -> list[Place]:
        spans = defaultdict(list)
        for event in self._of(*kinds):
            spans[event["hardware"], event["model"]].append((event["first"], event["last"]))
        return [
            (hardware, model, date)
            for hardware, model, date in self._fired[alert]
            if date >= self._start and not any(first <= date <= last for first, last in spans[hardware, model])
        ]

    def false_mass_failures(self) -> list[Place]:
        """A shared blip has one cause too, so it may be called a mass failure, but need not be."""
        blips = {(hardware, None, date) for hardware, _, date in self._starts("shared_blip")}
        return [place for place in self.false_alerts("TcidMassFailure", "outage") if place not in blips]

    def regressions_at_births(self) -> list[Place]:
        """Regressions in the first two runs of tests that were born failing, which no break explains."""
        births = {place for event in self._of("born_failing") for place in self._first_runs(event, 2)}
        return [place for place in self.false_alerts(REGRESSION, *BREAKS) if place in births]

    def false_jumps(self) -> list[Place]:
        return [
            (hardware, None, date)
            for hardware, _, date in self._fired["TcidFailureRateJump"]
            if date >= self._start
            and all(self._rise(hardware, before, date) < REAL_RISE for before in self._recent(hardware, date))
        ]

    def _clear_dates(self, event: Json) -> list[str]:
        """The dates of the event's runs that were free of losses and outages."""
        hardware, model = event["hardware"], event["model"]
        return [
            date
            for date in self._dates[hardware]
            if event["first"] <= date <= event["last"]
            and (hardware, model, date) not in self._lost
            and (hardware, None, date) not in self._outages
        ]

    def _is_scored(self, event: Json) -> bool:
        return event["first"] >= self._start and len(self._clear_dates(event)) >= 2

    def _first_runs(self, event: Json, runs: int) -> list[Place]:
        """The event's runs, up to the Nth that was free of losses and outages."""
        hardware, clear = event["hardware"], self._clear_dates(event)
        last = clear[runs - 1] if len(clear) >= runs else event["last"]
        return [(hardware, event["model"], date) for date in self._dates[hardware] if event["first"] <= date <= last]

    def _of(self, *kinds: str) -> list[Json]:
        return [event for event in self._events if event["kind"] in kinds]

    def _starts(self, *kinds: str) -> set[Place]:
        return {(event["hardware"], event["model"], event["first"]) for event in self._of(*kinds)}

    def _recent(self, hardware: str, date: str) -> list[str]:
        return [day for day in self._dates[hardware] if day <= date][-RECENT_RUNS:]

    def _rise(self, hardware: str, before: str, date: str) -> float:
        """The change of the failure rate, over the models that are complete in both runs."""
        complete = [
            model
            for model in self._counts[hardware, date]
            if (hardware, model, before) not in self._lost and (hardware, model, date) not in self._lost
        ]

        def rate(day: str) -> float:
            counts: list[dict[str, int]] = [self._counts[hardware, day][model] for model in complete]
            bad = sum(count["failed"] + count["error"] for count in counts)
            return bad / (bad + sum(count["passed"] for count in counts))

        return rate(date) - rate(before)
