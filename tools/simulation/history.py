"""Plays the made-up CI day by day, writes its drops, and notes the truth about them.

The order of the draws is part of what a seed means. Complications have a generator of their own, so changing their
rates moves no other event.
"""

import datetime as dt
import json
import random
from dataclasses import dataclass, field
from pathlib import Path

from simulation.complications import add_failing_tests, can_break_again, make_blips, make_second_break
from simulation.models import GPU_NAMES, IMPORTANT, MODES, Break, Job, Model, make_break, make_model, run_job
from simulation.reports import Json, Run, collated_report, errors_as_summarised, model_results

# Chance per model and day that a break starts.
BREAK_RATES = {"regression": 0.007, "small_break": 0.010, "mass_skip": 0.0015}
# Chance per model, hardware and day that the job does not finish.
LOSS_RATES = {"crash": 0.004, "lost_device": 0.004, "missing": 0.002, "import_error": 0.0015}
# Chances per hardware and day.
NO_RUN_RATE = 0.03
OUTAGE_RATE = 0.015
SHARED_BLIP_RATE = 0.04
# Chance per model and day that it gains tests which fail from the start.
BORN_FAILING_RATE = 0.003
# Chance per day that a broken model breaks again.
SECOND_BREAK_RATE = 0.03

SHARE_HIT_BY_OUTAGE = 0.7
QUIET_DAYS_AFTER_BREAK = 6
SLOW_DAYS = 5


def today() -> dt.date:
    return dt.datetime.now(dt.timezone.utc).date()


@dataclass(frozen=True)
class Settings:
    days: int = 60
    models: int = 40
    seed: int = 1
    end: dt.date = field(default_factory=today)
    collated: bool = False
    calm: bool = False
    compact: bool = False
    slower_model: str = ""  # It takes twice its time in the last SLOW_DAYS.


def simulate(out: Path, settings: Settings) -> Json:
    """Writes OUT/nvidia, OUT/amd and OUT/truth.json, and returns the last."""
    simulation = _Simulation(out, settings)
    for day in range(settings.days):
        simulation.play(day)
    truth = {
        "important": IMPORTANT[: settings.models],
        "passes_are_named": settings.collated,
        "runs": simulation.runs,
        "events": simulation.events,
    }
    out.mkdir(parents=True, exist_ok=True)
    (out / "truth.json").write_text(json.dumps(truth))
    return truth


class _Simulation:
    def __init__(self, out: Path, settings: Settings) -> None:
        self.runs: list[Json] = []
        self.events: list[Json] = []
        self._out = out
        self._settings = settings
        self._rng = random.Random(settings.seed)
        self._complication_rng = random.Random(f"complications {settings.seed}")
        names = IMPORTANT + [f"model{i:04d}" for i in range(settings.models)]
        self._models = [make_model(self._rng, name) for name in names[: settings.models]]

    def play(self, day: int) -> None:
        for model in self._models:
            self._mend_or_break(model, day)
        if not self._settings.calm:
            self._complicate(day)
        commit = f"{self._rng.getrandbits(28):07x}"
        for hardware in GPU_NAMES:
            if not self._happens(NO_RUN_RATE):
                self._write(self._run(hardware, day, commit), day)

    def _happens(self, rate: float) -> bool:
        return not self._settings.calm and self._rng.random() < rate

    def _one_of(self, rates: dict[str, float]) -> str | None:
        if self._settings.calm:
            return None
        return self._rng.choices([*rates, None], [*rates.values(), 1 - sum(rates.values())])[0]

    def _date(self, day: int) -> str:
        return str(self._settings.end - dt.timedelta(self._settings.days - 1 - day))

    def _event(self, kind: str, hardware: str, model: str | None, first: int, last: int) -> Json:
        return dict(kind=kind, hardware=hardware, model=model, first=self._date(first), last=self._date(last))

    def _mend_or_break(self, model: Model, day: int) -> None:
        if model.broken and day <= model.broken.last_day:
            return
        model.broken = None
        kind = self._one_of(BREAK_RATES)
        if kind is None or day < model.quiet_until:
            return
        model.broken = broken = make_break(self._rng, model, kind, day)
        model.quiet_until = broken.last_day + QUIET_DAYS_AFTER_BREAK
        self._note(model, broken)

    def _complicate(self, day: int) -> None:
        rng = self._complication_rng
        started: list[tuple[Model, Break]] = []
        for model in self._models:
            model.complications = [it for it in model.complications if day <= it.last_day]
            if can_break_again(model, day) and rng.random() < SECOND_BREAK_RATE:
                started.append((model, make_second_break(rng, model, day)))
            if rng.random() < BORN_FAILING_RATE:
                started.append((model, add_failing_tests(rng, model, day)))
        for hardware in GPU_NAMES:
            if rng.random() < SHARED_BLIP_RATE:
                started += make_blips(rng, self._models, hardware, day)
        for model, complication in started:
            model.complications.append(complication)
            self._note(model, complication)

    def _note(self, model: Model, broken: Break) -> None:
        for hardware in broken.hardware:
            event = self._event(broken.kind, hardware, model.name, broken.first_day, broken.last_day)
            self.events.append(event | {"tests": broken.tests})

    def _run(self, hardware: str, day: int, commit: str) -> Run:
        run = Run(hardware, 19_000_000_000 + day * 1000, commit)
        if day >= self._settings.days - SLOW_DAYS:
            run.slower.add(self._settings.slower_model)
        outage = self._happens(OUTAGE_RATE)
        if outage:
            self.events.append(self._event("outage", hardware, None, day, day))
        for model in self._models:
            hit = outage and self._happens(SHARE_HIT_BY_OUTAGE)
            run.jobs[model.name] = {mode: run_job(self._rng, model, hardware, mode, outage=hit) for mode in MODES}
            if loss := self._one_of(LOSS_RATES):
                self.events.append(self._event(loss, hardware, model.name, day, day))
                self._lose(run, model, loss)
        return run

    def _lose(self, run: Run, model: Model, loss: str) -> None:
        match loss:
            case "crash":
                run.jobs[model.name] = {}
                run.crashed.add(model.name)
            case "lost_device":
                del run.jobs[model.name][self._rng.choice(MODES)]
            case "import_error":
                run.jobs[model.name] = {mode: Job(errored=[model.tests[0].split("::")[0]]) for mode in MODES}
            case "missing":
                del run.jobs[model.name]

    def _write(self, run: Run, day: int) -> None:
        # One hardware for each of the two layouts that the Hub's datasets have.
        date = self._date(day)
        run_folder = f"{date}/runs/{day + 95}-{run.id}" if run.hardware == "amd" else date
        folder = f"{run.hardware}/{run_folder}/ci_results_run_models_gpu"
        (self._out / folder).mkdir(parents=True, exist_ok=True)

        def write(name: str, content: Json, indent: int) -> None:
            text = json.dumps(content, indent=None if self._settings.compact else indent)
            (self._out / folder / name).write_text(text)

        if self._settings.collated:
            for mode in MODES:
                write(f"collated_reports_{mode}-gpu_{run.commit}.json", collated_report(run, mode), indent=2)
        write("model_results.json", model_results(run), indent=4)

        counts = {model: self._counts(jobs) for model, jobs in run.jobs.items()}
        self.runs.append(dict(hardware=run.hardware, date=date, commit=run.commit, folder=folder, counts=counts))

    def _counts(self, jobs: dict[str, Job]) -> dict[str, int]:
        errors = sum(len(job.errored) for job in jobs.values())
        return {
            "passed": sum(job.passed for job in jobs.values()),
            "failed": sum(len(job.failed) for job in jobs.values()),
            "skipped": sum(len(job.skipped) for job in jobs.values()),
            "error": errors if self._settings.collated else errors_as_summarised(jobs),
        }
