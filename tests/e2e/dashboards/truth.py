"""What each query must return for a project, worked out from its plan and without the exporter.

An answer is a dictionary from labels to a value. The labels are a tuple of their values, `hardware` first and the rest
in the order of their names.
"""

import statistics
from collections import Counter

from dashboards import project as plan
from dashboards.project import HARDWARES, LOST_JOBS, MODELS, time_of
from harness.drops import DAY

STATUSES = ("passed", "failed", "error", "skipped")


def known(answer):
    """Leaves out values that are unknown, and labels that are."""
    return {tuple(filter(None, labels)): value for labels, value in answer.items() if value is not None}


def failures(counts):
    return counts["failed"] + counts["error"]


def rate(counts):
    return failures(counts) / ran if (ran := counts["passed"] + failures(counts)) else None


class Run:
    """The run that one hardware shows at `time`, when the newest that has arrived is that of day `newest`."""

    def __init__(self, project, hardware, time, scope, newest=0):
        self.project, self.hardware = project, hardware
        self.day = min(day for day in plan.runs_of(hardware) if time_of(day) <= time and day >= newest)
        self.earlier = [day for day in plan.runs_of(hardware) if day > self.day]
        self.time = time_of(self.day)
        self.due = self.time + DAY + plan.GRACE_HOURS * 3600
        self.overdue = self.due < time
        self.models = project.important if scope == "important" else MODELS
        self.lost = [model for model in self.models if self.is_lost(model, self.day)]
        self.detailed = hardware in project.detailed

    def is_lost(self, model, day):
        return (self.hardware, day, model) in LOST_JOBS

    def counts(self, model):
        """A crashed job has zeros. A missing one has nothing."""
        missing = model in self.lost and self.project.lost == "missing"
        return {} if missing else self.project.counts(self.hardware, self.day, model)

    def rate(self, models, day=None):
        day = self.day if day is None else day
        return rate(sum((Counter(self.project.counts(self.hardware, day, model)) for model in models), Counter()))

    def missing(self, *models):
        """None if no test is."""
        lost = [model for model in models if model in self.lost]
        return sum(sum(self.project.counts(self.hardware, self.earlier[0], model).values()) for model in lost) or None

    def comparison(self):
        """The baseline, and the change from it."""
        pairs = []
        for day in self.earlier[:7]:
            both = [model for model in self.models if model not in self.lost and not self.is_lost(model, day)]
            pairs.append((self.rate(both, day), self.rate(both) - self.rate(both, day)))
        return [statistics.median(column) for column in zip(*pairs)]

    def faults(self, state=None):
        found = [fault for model in self.models for fault in plan.faults_in(self.hardware, self.day, model)]
        return [fault for fault in found if state in (None, fault.state)]

    def tests(self, faults):
        """Each failing test's fault, id and GPU mode."""
        has_modes = self.project.modes != (None,)
        return [(f, self.project.test_id(f.model, i), f.mode if has_modes else None) for f in faults for i in f.tests]

    def streak(self, fault):
        """When it began, and the last run before that."""
        since = self.day
        for day in self.earlier:
            if day not in fault.days:
                return time_of(since), time_of(day)
            since = day
        return time_of(since), None

    def fails_only_here(self, fault):
        # It takes a recent run on amd, with a report that would name such a test.
        recent = any(day in plan.runs_of("amd") for day in (self.day, self.day + 1))
        named = fault.status == "failed" or "amd" in self.project.detailed
        return fault.hardwares == (self.hardware,) and recent and named

    def regressed(self, model):
        return sum(len(fault.tests) for fault in self.faults("new") if fault.model == model)

    def skip_jump(self, model):
        skipping, tests = plan.SKIPPED_TODAY
        return len(tests) * len(self.project.modes) * ((self.hardware, self.day, model) == ("nvidia", 0, skipping))

    def mended(self):
        before = [f for model in self.models for f in plan.faults_in(self.hardware, self.earlier[0], model)]
        return [fault for fault in before if self.day not in fault.days]


def _add_up(pairs):
    total = Counter()
    for labels, value in pairs:
        total[labels] += value
    return dict(total)


def _run_panels(run, time):
    baseline, change = run.comparison()
    causes = [("run overdue", run.overdue), ("jumped", run.faults("new")), ("run incomplete", run.lost)]
    caption = next((f"Failure rate ({cause})" for cause, applies in causes if applies), "Failure rate")
    folder = plan.date_of(run.day)
    info = (plan.commit_of(run.day), run.project.gpu_name, folder) if run.detailed else (folder,)
    worse = [model for model in run.models if run.regressed(model) or run.skip_jump(model)]
    outcome = "passed" if run.detailed else "unknown"
    return {
        "$hardware": {
            "rate": {(caption,): run.rate(run.models)},
            "change": {(): 100 * change},
            "missing": {(): run.missing(*run.models)},
        },
        "Latest runs": {
            "age": {(): time - run.time},
            "models": {(): len(run.models)},
            "incomplete": {(): len(run.lost)},
            "baseline": {(): baseline},
            "arrived": {("overdue",): run.due} if run.overdue else {("on_time",): run.time},
            "info": {info: 1},
        },
        "Incomplete jobs": {"incomplete": {(model, run.project.lost): 1 for model in run.lost}},
        "Models that got worse": {
            "new": {(model,): run.regressed(model) for model in worse},
            "regressed": {(model,): run.regressed(model) for model in worse},
            "skipped": {(model,): run.skip_jump(model) or None for model in worse},
        },
        "Newly failing tests": {
            "since": {(f.cause, mode, f.model, test): run.time for f, test, mode in run.tests(run.faults("new"))}
        },
        "No longer failing": {"tests": {(fault.model, outcome): len(fault.tests) for fault in run.mended()}},
    }


def _summary(run, time):
    shares = {(model, "incomplete"): 1 for model in run.lost}
    for model in set(run.models) - set(run.lost):
        shares |= {(model, s): count / sum(run.counts(model).values()) for s, count in run.counts(model).items()}
    return _run_panels(run, time) | {
        "Test mix on $hardware": {"shares": shares},
        "Models on $hardware": {
            "rate": {(model,): run.rate([model]) for model in run.models},
            **{status: {(model,): run.counts(model).get(status) for model in run.models} for status in STATUSES},
            "incomplete": {(m, run.project.lost if m in run.lost else "complete"): m in run.lost for m in run.models},
            "missing": {(model,): run.missing(model) for model in run.models},
            "rank": {(model,): 2 if model in run.lost else run.rate([model]) for model in run.models},
        },
    }


def _triage(run, time):
    def count(faults):
        return {(): sum(len(fault.tests) for fault in faults)}

    def listed(faults, state=True, cause=True):
        return {
            "since": {
                (cause and f.cause, mode, f.model, state and f.state, test): 1000 * run.streak(f)[0]
                for f, test, mode in run.tests(faults)
            }
        }

    only_here = list(filter(run.fails_only_here, run.faults()))
    return _run_panels(run, time) | {
        "$hardware": {
            "new": count(run.faults("new")),
            "gone": count(run.mended()),
            "only": count(only_here),
            "intermittent": count(run.faults("intermittent")),
            "incomplete": {(): len(run.lost)},
            "omitted": {},
        },
        "Failures by cause": {
            "tests": _add_up(((fault.cause,), len(fault.tests)) for fault in run.faults()),
            "new": _add_up(((fault.cause,), len(fault.tests)) for fault in run.faults("new")),
            "models": _add_up(((fault.cause,), 1) for fault in run.faults()),
        },
        "Failing on one hardware only": listed(only_here, cause=False),
        "Intermittent tests": listed(run.faults("intermittent"), state=False),
        "All failing tests": listed(run.faults()),
        "Runs still arriving": {"until": {}},
        "Flakiest tests": {"ratio": _flake_ratios(run)},
        "Slower tests": {"ratio": {}},
        "Slower models": {"ratio": {}},
    }


def _flake_ratios(run):
    """A failure counts once a pass has followed it."""
    return {
        (fault.model, test): sum(day > run.day for day in fault.days) / (len(run.earlier) + 1)
        for fault, test, _ in run.tests(fault for fault in plan.FAULTS if fault.state == "intermittent")
        if run.hardware in fault.hardwares and fault.model in run.models
    }


def _incidents(run):
    """Each row has the hardware, the exception, the owner, and the numbers of models and tests."""
    lost = "the job crashed" if run.project.lost == "crashed" else "the job is missing"
    rows = [(f"{model}: {lost} ({plan.TESTS * len(run.project.modes)} tests missing)", 1, 0) for model in run.lost]
    rows += [
        (f"{model}: {skips} tests turned into skips", 1, 0) for model in run.models if (skips := run.skip_jump(model))
    ]
    rows += [(plan.MESSAGES[fault.cause].split(":")[0], 1, len(fault.tests)) for fault in run.faults("new")]
    return {(run.hardware, summary, None, models, tests): run.time for summary, models, tests in rows}


def _model(run, time, model):
    project, lost, counts = run.project, model in run.lost, run.counts(model)
    tests = run.tests(fault for fault in run.faults() if fault.model == model)
    only_here = [(mode, test) for fault, test, mode in tests if run.fails_only_here(fault)]
    never_run = project.suite == "tests" and model == plan.ALWAYS_SKIPPED[0]
    by_mode = {mode: project.counts(run.hardware, run.day, model, [mode]) for mode in project.modes if mode}

    def failing_in(wanted):
        return {"since": {(f.status, test): run.streak(f)[0] for f, test, mode in tests if mode == wanted}}

    def by_mode_of(status):
        return {(mode,): some[status] for mode, some in by_mode.items() if run.detailed or status == "failed"}

    return {
        "$model on $hardware": {
            "warning": {("Run",): 1} if run.overdue else {("Job",): 2} if lost else {},
            "rate": {(): run.rate([model])},
            "missing": {(): run.missing(model)},
            **{status: {(): counts.get(status)} for status in STATUSES},
        },
        "Jobs": {
            "run": {(): 1000 * run.time},
            "duration": {(): project.seconds(run.hardware, run.day, model)},
            "regressed": {(): run.regressed(model) if counts else None},
            "only": {(): len(only_here) or None},
            "retried": {},
            "never": {(): len(plan.ALWAYS_SKIPPED[1])} if never_run else {},
            "incomplete": {(project.lost if lost else "complete",): lost},
        },
        "By GPU mode": {status: {} if lost else by_mode_of(status) for status in STATUSES},
        "Failing on a single GPU": failing_in("single"),
        "Failing on several GPUs": failing_in("multi"),
        "Failing tests": {
            "age": {(mode, test): time - run.streak(f)[0] for f, test, mode in tests},
            "since": {(f.cause, mode, f.state, test): 1000 * run.streak(f)[0] for f, test, mode in tests},
            "good": {(mode, test): (good := run.streak(f)[1]) and 1000 * good for f, test, mode in tests},
            "only": dict.fromkeys(only_here, 1),
            "known": {},
        },
        "Why tests are skipped": {"tests": {("package",): run.detailed and counts.get("skipped") or None}},
    }


def _on_each_hardware(answers_of):
    merged = {}
    for hardware in HARDWARES:
        for panel, queries in answers_of(hardware).items():
            for query, answer in queries.items():
                labelled = {(hardware, *labels): float(value) for labels, value in known(answer).items()}
                merged.setdefault((panel, query), {}).update(labelled)
    return merged


def at_instant(project, dashboard, time, scope, model=None, newest=0):
    """The answers of a dashboard's instant queries, by panel and query."""

    def answers_of(hardware):
        run = Run(project, hardware, time, "all" if dashboard == "model" else scope, newest)
        if dashboard == "model":
            return _model(run, time, model)
        return {"summary": _summary, "triage": _triage}[dashboard](run, time)

    answers = _on_each_hardware(answers_of)
    if dashboard == "triage":
        runs = [Run(project, hardware, time, "all", newest) for hardware in HARDWARES]
        answers["Incidents", "rows"] = {row: start for run in runs for row, start in _incidents(run).items()}
    return answers


def _weekly_trends(time, is_scraped):
    """Some test fails in every run. The one incident of failing tests begins today, and none is ever fixed."""
    newest = min(day for day in plan.ALWAYS if time_of(day) <= time)
    return {
        ("Red in the last week", "red"): {(): DAY * min(7, plan.FIRST_DAY - newest)},
        ("Incidents in the last week", "opened"): {(): int(newest == 0)},
        ("Incidents in the last week", "closed"): {(): 0},
        ("Time to fix", "fix"): {},
        ("Known issues", "issues"): {(state,): 0 for state in ("active", "expired", "recovered") if is_scraped},
    }


def in_graphs(project, dashboard, time, scope, model=None, is_scraped=False):
    """The same for one step of its graphs, which break where a run is overdue or the model's job is lost."""
    if dashboard == "triage":
        return _weekly_trends(time, is_scraped)

    def answers_of(hardware):
        run = Run(project, hardware, time, "all" if dashboard == "model" else scope)

        def point(value):
            return {} if run.overdue or model in run.lost else {(): value}

        if dashboard == "summary":
            return {"Failure rate over time": {"rate": point(run.rate(run.models))}}
        return {
            "Failure rate over time": {"rate": point(run.rate([model]))},
            "Duration over time": {"duration": point(project.seconds(hardware, run.day, model))},
            "Tests over time on $hardware": {status: point(run.counts(model).get(status)) for status in STATUSES},
        }

    return _on_each_hardware(answers_of)


def in_map(project, time, scope):
    """The cells of the map, by hardware, model and midnight. An incomplete job is -1, and an overdue run -2."""
    cells = {}
    for midnight in (time_of(day) for day in plan.ALWAYS if time_of(day) <= time):
        for hardware in HARDWARES:
            run = Run(project, hardware, midnight + DAY - 1, scope)
            for model in run.models:
                mark = -2 if run.overdue and run.due < time else -1 if model in run.lost else None
                cells[hardware, model, midnight] = mark or failures(run.counts(model))
    return cells
