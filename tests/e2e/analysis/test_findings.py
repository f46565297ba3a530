"""The morning's questions, asked of the binary. The unit tests cover the logic case by case."""

import datetime as dt

import pytest

from harness.drops import cases, counts, crashed, entry, failing, junit, midnight, node_id, put, put_results
from harness.exporter import metrics, replay, run, write_config

FAILING = "tcid_failing_test_since_timestamp_seconds"
CALM_DAYS = 10


def date(day):
    return str(dt.date(2025, 3, 1) + dt.timedelta(day))


class Ci:
    """Twelve models that pass on two hardwares. After ten calm days, a test says what differs on amd."""

    def __init__(self, folder):
        self._folder = folder
        self._days = 0
        for _ in range(CALM_DAYS):
            self.add_day()

    def add_day(self, nvidia=None, **amd):
        calm = {name: entry() for name in ("bert", "vit", *(f"m{i}" for i in range(10)))}
        put_results(self._folder / "amd" / date(self._days), **calm | amd)
        put_results(self._folder / "nvidia" / date(self._days), **calm | (nvidia or {}))
        self._days += 1

    def config(self, **settings):
        sources = [{"hardware": name, "path": name, "expected_every": 0} for name in ("amd", "nvidia")]
        return write_config(self._folder / "exporter.yml", sources=sources, **settings)

    def metrics(self, **settings):
        return metrics(self.config(**settings))

    def alerts(self, **settings):
        """(days after the calm ones, alert, model) for each alert that starts on amd."""
        return [
            ((midnight(alert["date"]) - midnight(date(CALM_DAYS))) // 86400, alert["alert"], alert.get("model"))
            for alert in replay(self.config(**settings))
            if alert["hardware"] == "amd"
        ]


@pytest.fixture
def ci(tmp_path):
    return Ci(tmp_path)


def test_calm_days_raise_nothing(ci):
    assert ci.alerts() == []
    assert ci.metrics().value("tcid_run_failure_ratio_baseline", hardware="amd", scope="important") == 0


def test_a_regression_says_which_tests_since_when_and_where(ci):
    ci.add_day(bert=failing("bert", 4), nvidia={"bert": failing("bert", 1)})
    ci.add_day(bert=failing("bert", 5), nvidia={"bert": failing("bert", 1)})

    found = ci.metrics()

    assert ci.alerts() == [(0, "TcidModelRegression", "bert")]
    assert found.by("tcid_model_failing_tests", "state", "cause", hardware="amd") == {
        ("persistent", "mismatch"): 4,
        ("new", "mismatch"): 1,
    }
    test = {"hardware": "amd", "test": node_id("bert", "test_1")}
    assert found.value(FAILING, **test) == midnight(date(CALM_DAYS))
    assert found.value("tcid_failing_test_last_good_timestamp_seconds", **test) == midnight(date(CALM_DAYS - 1))
    assert found.value("tcid_failing_test_hardware_only", **test) == 1
    assert found.by("tcid_model_hardware_only_tests", "hardware") == {"amd": 4}


def test_a_crash_fixes_nothing_and_a_complete_job_does(ci):
    ci.add_day(bert=failing("bert", 4))
    ci.add_day(bert=crashed())
    found = ci.metrics()
    assert not found.select("tcid_model_no_longer_failing_tests")
    assert found.value("tcid_model_regressed_tests", hardware="amd", model="bert") == 4

    ci.add_day()
    found = ci.metrics()
    assert found.by("tcid_model_no_longer_failing_tests", "model", "outcome") == {("bert", "unknown"): 4}
    assert found.value("tcid_model_regressed_tests", hardware="amd", model="bert") == 0
    assert ci.alerts() == [(0, "TcidModelRegression", "bert"), (1, "TcidModelIncomplete", "bert")]


def test_tests_that_come_and_go_stop_raising_alerts(ci):
    for failed in (4, 0, 0, 4, 0, 0, 4, 0, 4):
        ci.add_day(bert=failing("bert", failed))
    assert ci.metrics().label_values(FAILING, "state") == {"intermittent"}
    assert all(day < 6 for day, *_ in ci.alerts())


def test_the_rate_jumps_and_holds_although_the_baseline_catches_up(ci):
    for _ in range(6):
        ci.add_day(**{f"m{i}": failing(f"m{i}", 2) for i in range(6)})
    assert ci.alerts() == [(0, "TcidFailureRateJump", None), *((1, "TcidModelRegression", f"m{i}") for i in range(6))]
    assert ci.metrics().value("tcid_run_failure_ratio_jump", hardware="amd", scope="important") == pytest.approx(0.01)


def test_a_crash_of_the_healthy_models_is_no_jump(tmp_path):
    for day in range(9):
        put_results(tmp_path / date(day), bert=failing("bert", 40), vit=entry(900) if day < 8 else crashed())
    found = metrics(f"--source=amd={tmp_path}")
    assert found.value("tcid_run_failure_ratio", scope="important") == pytest.approx(0.4)
    assert found.value("tcid_run_failure_ratio_jump", scope="important") == 0


def test_a_mass_failure_delays_the_models_own_alerts_but_not_the_jump(ci):
    ci.add_day(**{f"m{i}": failing(f"m{i}", 30, message="ImportError: no torchvision") for i in range(8)})
    assert sorted(ci.alerts()) == [(0, "TcidFailureRateJump", None), (0, "TcidMassFailure", None)]
    assert ci.metrics().value("tcid_run_mass_failure_models", hardware="amd") == 8


def test_improving_by_skipping_or_by_losing_tests_shows(ci):
    ci.add_day(bert=entry(50, skipped=50), vit=entry(50))
    assert sorted(ci.alerts()) == [(0, "TcidModelIncomplete", "vit"), (0, "TcidSkipJump", "bert")]


def test_a_hardware_that_has_fewer_tests_than_another_ran_only_partly(tmp_path):
    put_results(tmp_path / "amd" / date(0), bert=entry(50))
    put_results(tmp_path / "nvidia" / date(0), bert=entry(100))
    found = metrics(f"--source=amd={tmp_path / 'amd'}", f"--source=nvidia={tmp_path / 'nvidia'}")
    assert set(found.by("tcid_model_incomplete", "hardware", "reason")) == {("amd", "behind_peer")}


def test_named_skips_that_run_nowhere(tmp_path):
    for hardware, skipped in (("cpu", 5), ("gpu", 2)):
        put(tmp_path / hardware / date(0) / "report.xml", junit(cases("bert", 20 - skipped, skipped=skipped)))
    found = metrics(f"--source=cpu={tmp_path / 'cpu'}", f"--source=gpu={tmp_path / 'gpu'}")
    assert found.by("tcid_model_never_run_tests", "hardware") == {"cpu": 2, "gpu": 2}


def test_a_known_issue_silences_until_it_expires_and_changes_no_count(ci):
    ci.add_day(bert=failing("bert", 4), vit=crashed())
    link = "https://tracker.example/1"
    known = [{"test": "test_modeling_bert", "link": link}, {"model": "vit", "link": link}]

    assert ci.alerts(known_issues=known) == []
    found = ci.metrics(known_issues=known)
    assert found.counts(hardware="amd")["bert"] == counts(96, 4)
    assert len(found.select("tcid_failing_test_known_issue")) == 4

    expired = [issue | {"expires": date(CALM_DAYS - 1)} for issue in known]
    assert sorted(ci.alerts(known_issues=expired)) == sorted(ci.alerts()) != []


def test_replay_tries_other_thresholds_and_reads_well_as_text(ci):
    ci.add_day(bert=failing("bert", 2))
    assert ci.alerts() == []

    text = run("replay", ci.config(findings={"regression_tests": 2})).stdout

    [line] = [line for line in text.splitlines() if "bert" in line]
    assert all(word in line for word in (date(CALM_DAYS), "TcidModelRegression", "amd"))
