"""Every query of every dashboard, against real backends that the exporter feeds, compared with known truth."""

import math
import time
from types import SimpleNamespace

import pytest

from dashboards import project as plan
from dashboards import truth
from dashboards.deployment import BACKENDS, export, import_into_both, serve, wait_for_scrapes, watch
from dashboards.project import HARDWARES, MODELS, time_of
from dashboards.queries import Dashboard
from harness import drops
from harness.exporter import write_config

pytestmark = pytest.mark.slow

HOUR = 3600
# Then nvidia's run has a lost job, and amd's is overdue.
PAST = time_of(5) + 12 * HOUR
RESULT_DASHBOARDS = [("summary", "important", None), ("summary", "all", None), ("triage", "important", None)]
RESULT_DASHBOARDS += [("triage", "all", None), *(("model", "important", model) for model in MODELS)]


def whole_second_after(moment):
    """Waits for it, so that the moment and all that a query asks about lie in the past."""
    second = math.ceil(moment)
    time.sleep(max(0, second - time.time()))
    return second


def rounded(answer):
    return {labels: round(value, 9) for labels, value in answer.items()}


def assert_same(answers, expected):
    assert answers.keys() == expected.keys(), "a query has no truth, or the other way round"
    for key, answer in answers.items():
        assert rounded(answer) == rounded(expected[key]), key


@pytest.fixture(scope="module")
def replicas(start_for_module, tmp_path_factory):
    """Three replicas serve yesterday's runs. Then one goes for good, one is replaced, and today's runs arrive."""
    start, folder, project = start_for_module, tmp_path_factory.mktemp("drops"), plan.Transformers()
    project.write(folder, plan.ALWAYS[1:])
    drops.put(folder / "amd" / plan.date_of(6) / drops.MODELS_JOB / "model_results.json", '{"models_bert": {')
    config = write_config(folder / "tcid.yml", **project.settings(folder))
    exporters = {name: start.exporter(config, f"--history.instance={name}") for name in ("kept", "replaced", "gone")}
    with_history, without = watch(start, exporters, ["kept", "replaced"]), watch(start, exporters, [])
    before = whole_second_after(max(wait_for_scrapes(one, 3) for one in (with_history, without)))

    exporters["gone"].close()
    exporters["replaced"].close()
    project.write(folder, [0])
    exporters["replaced"] = start.exporter(config, "--history.instance=replaced", port=exporters["replaced"].port)
    for hardware in HARDWARES:
        exporters["kept"].wait_for_scans(hardware)
        exporters["kept"].wait_for_value("tcid_run_timestamp_seconds", time_of(0), hardware=hardware)
    now = whole_second_after(max(wait_for_scrapes(one, 3) for one in (with_history, without)))
    servers = {"exporters": exporters, "with_history": with_history, "without": without}
    elsewhere = tmp_path_factory.mktemp("imports")
    servers |= import_into_both(start, elsewhere, *(export(elsewhere, config, instance=name) for name in "ab"))
    return SimpleNamespace(project=project, before=before, now=now, **servers)


@pytest.fixture(scope="module")
def junit(start_for_module, tmp_path_factory):
    project, folder = plan.Junit(), tmp_path_factory.mktemp("junit")
    _, prometheus = serve(start_for_module, folder, project)
    now = whole_second_after(time.time())
    imports = import_into_both(start_for_module, folder, export(folder, f"--config.file={folder}/tcid.yml"))
    return SimpleNamespace(project=project, with_history=prometheus, now=now, **imports)


@pytest.fixture(scope="module")
def lagging(start_for_module, tmp_path_factory):
    """Two replicas, of which one has not seen today's runs."""
    project, exporters = plan.Transformers(), {}
    for name, days in {"behind": plan.ALWAYS[1:], "current": plan.ALWAYS}.items():
        folder = tmp_path_factory.mktemp(name)
        project.write(folder, days)
        exporters[name] = start_for_module.exporter(write_config(folder / "tcid.yml", **project.settings(folder)))
    without = watch(start_for_module, exporters, [])
    return SimpleNamespace(project=project, without=without, now=whole_second_after(wait_for_scrapes(without, 2)))


@pytest.fixture(params=["replicas", "junit"])
def world(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=BACKENDS)
def backend(request, world):
    return getattr(world, request.param)


def view(world, name, prometheus, moment, **variables):
    return Dashboard(name, prometheus, moment, suite=world.project.suite, **variables)


@pytest.mark.parametrize("name, scope, model", RESULT_DASHBOARDS)
class TestLatestRun:
    def check(self, world, prometheus, moment, name, scope, model, newest=0):
        answers = view(world, name, prometheus, moment, scope=scope, model=model).instants()
        assert_same(answers, truth.at_instant(world.project, name, moment, scope, model, newest))

    def test_today(self, world, backend, name, scope, model):
        self.check(world, backend, world.now, name, scope, model)

    def test_a_day_before_the_first_scrape(self, world, backend, name, scope, model):
        self.check(world, backend, PAST, name, scope, model)

    def test_the_very_midnight_of_a_run(self, replicas, name, scope, model):
        self.check(replicas, replicas.victoria, time_of(0), name, scope, model)

    def test_today_without_remote_read(self, replicas, name, scope, model):
        self.check(replicas, replicas.without, replicas.now, name, scope, model)

    def test_a_replica_that_lags_is_not_blended_in(self, lagging, name, scope, model):
        self.check(lagging, lagging.without, lagging.now, name, scope, model)

    def test_a_scraped_past_without_remote_read(self, replicas, name, scope, model):
        self.check(replicas, replicas.without, replicas.before, name, scope, model, newest=1)

    def test_an_unscraped_past_shows_nothing_rather_than_zeros(self, replicas, name, scope, model):
        answers = view(replicas, name, replicas.without, PAST, scope=scope, model=model).instants()
        assert answers and not any(answers.values())


@pytest.mark.parametrize("name, scope, model", [case for case in RESULT_DASHBOARDS if case[:2] != ("triage", "all")])
class TestGraphs:
    def check(self, world, prometheus, times, name, scope, model):
        for moment, answers in view(world, name, prometheus, world.now, scope=scope, model=model).graphs(times).items():
            assert_same(answers, truth.in_graphs(world.project, name, moment, scope, model, moment == world.now))

    def test_history(self, world, backend, name, scope, model):
        before_the_first_scrape = range(time_of(13), world.now - HOUR, 7 * HOUR)
        self.check(world, backend, before_the_first_scrape, name, scope, model)

    @pytest.mark.parametrize("prometheus", ["with_history", "without"])
    def test_a_replica_that_has_gone_does_not_linger(self, replicas, prometheus, name, scope, model):
        self.check(replicas, getattr(replicas, prometheus), range(replicas.now, replicas.now + 1), name, scope, model)


@pytest.mark.parametrize("scope", ["important", "all"])
class TestMap:
    def test_each_run_stands_under_its_own_date(self, world, backend, scope):
        for moment in (world.now, PAST):
            cells = view(world, "summary", backend, moment, scope=scope).map()
            assert cells == truth.in_map(world.project, moment, scope)

    def test_without_remote_read_only_scraped_days_have_cells(self, replicas, scope):
        cells = view(replicas, "summary", replicas.without, replicas.now, scope=scope).map()
        whole = truth.in_map(replicas.project, replicas.now, scope)
        assert cells == {key: value for key, value in whole.items() if key[-1] == time_of(0)}


@pytest.mark.parametrize("name", ["summary", "model"])
def test_each_run_is_marked_once_with_its_commit(world, backend, name):
    marks = view(world, name, backend, world.now).marks(range(time_of(13), time_of(0) + 1, HOUR))
    assert marks == {
        (hardware, *[plan.commit_of(day)] * (hardware in world.project.detailed), plan.date_of(day), time_of(day))
        for hardware in HARDWARES
        for day in plan.runs_of(hardware)
    }


def test_variables_have_their_choices_also_before_the_first_scrape(world, backend):
    for moment in (world.now, PAST):
        dashboard = view(world, "model", backend, moment)
        assert dashboard.choices("job") == ["tcid"]
        assert dashboard.choices("branch") == [""]
        assert dashboard.choices("suite") == [world.project.suite]
        assert dashboard.choices("hardware") == list(HARDWARES)
        assert dashboard.choices("model") == list(MODELS)
        assert dashboard.choices("external_url")[0].startswith("http://127.0.0.1:")


class Between:
    """For what depends on the machine."""

    def __init__(self, low, high):
        self.low, self.high = low, high

    def __eq__(self, value):
        return self.low <= value <= self.high

    def __repr__(self):
        return f"{self.low}..{self.high}"


@pytest.mark.parametrize("prometheus", ["with_history", "without"])
def test_health(replicas, prometheus):
    dashboard = view(replicas, "health", getattr(replicas, prometheus), replicas.now)
    scrape = replicas.exporters["kept"].scrape()
    live, recent = ("kept", "replaced"), Between(0, HOUR)
    runs = {hardware: len(plan.runs_of(hardware)) for hardware in HARDWARES}
    files = {"amd": runs["amd"], "nvidia": 3 * runs["nvidia"]}

    def replica(value):
        return {(name,): value for name in live}

    def source(value):
        return {(name, hardware): value for name in live for hardware in HARDWARES}

    def run(value):
        return {(hardware, "models"): value for hardware in HARDWARES}

    version = scrape.label_values("tcid_exporter_build_info", "version")
    assert dashboard.choices("instance") == ["gone", *live]
    assert dashboard.instants() == {
        ("Trouble", "replicas"): {(): 1},
        ("Trouble", "sources"): {(): 0},
        ("Trouble", "rejected"): {(): 1},
        ("Trouble", "overdue"): {(): 0},
        ("Trouble", "stores"): {(): 0},
        ("Sources", "up"): source(1),
        ("Sources", "read"): source(recent),
        ("Sources", "files"): {(name, hardware): files[hardware] for name, hardware in source(0)},
        ("Sources", "pending"): source(0),
        ("Rejected files", "files"): {("truncated", "amd"): 1},
        ("Freshness", "age"): run(replicas.now - time_of(0)),
        ("Freshness", "due"): run(1000 * (time_of(-1) + plan.GRACE_HOURS * HOUR)),
        ("Freshness", "overdue"): run(1),
        ("Freshness", "held"): {},
        ("Freshness", "pending"): run(0),
        ("Freshness", "omitted"): run(0),
        ("Freshness", "ambiguous"): run(0),
        ("Freshness", "suspect"): run(0),
        ("Unmatched important models", "unmatched"): {("lama",): 1},
        ("Replicas", "up"): replica(1) | {("gone",): 0},
        ("Replicas", "uptime"): replica(recent),
        ("Replicas", "config"): replica(1),
        ("Replicas", "store"): replica(1),
        ("Replicas", "runs"): replica(sum(runs.values())),
        ("Replicas", "size"): replica(Between(4096, 1e8)),
        ("Replicas", "uploading"): {},
        ("Uploads", "age"): {},
        ("Replicas", "series"): replica(scrape.value("tcid_exporter_series")),
        ("Replicas", "build"): {(name, *version): 1 for name in live},
    }

    graphs = dashboard.graphs(range(replicas.now, replicas.now + 1))[replicas.now]
    assert graphs.pop(("Series", "series")) == replica(scrape.value("tcid_exporter_series"))
    assert graphs.pop(("Memory", "memory")) == replica(Between(1e6, 1e10))
    assert graphs.pop(("CPU", "cpu"))[("kept",)] == Between(0, 64)
    assert graphs.pop(("Requests", "served"))["200", "/metrics"] == Between(1e-3, 1e3)
    assert graphs == {
        ("Requests", "refused"): {},
        ("Answers to uploads", "answers"): {},
        ("GitHub requests left", "left"): {},
    }
