"""The shipped alert rules and server configurations, under promtool and amtool. No exporter runs here."""

import re
from typing import NamedTuple

import pytest
import yaml

from harness.monitoring import run_tool
from harness.paths import ROOT

RULES_FILE = ROOT / "config/alerts.yml"
RULES = [rule for group in yaml.safe_load(RULES_FILE.read_text())["groups"] for rule in group["rules"]]

RUN = {"hardware": "amd", "suite": "models"}
MODEL = RUN | {"model": "llama"}
ABSENT = "stale"
MINUTES = 50


class Case(NamedTuple):
    alert: str
    gauge: str
    labels: dict
    bad: float
    good: float | str
    severity: str = "warning"


FINDINGS = [
    Case("TcidFailureRateJump", "tcid_run_failure_ratio_jump", RUN | {"scope": "important"}, 0.01, 0),
    Case("TcidMassFailure", "tcid_run_mass_failure_models", RUN, 20, 0),
    Case("TcidRunOverdue", "tcid_run_due_timestamp_seconds", RUN, 1, 86400),
    Case("TcidModelRegression", "tcid_model_regressed_tests", MODEL, 3, 0, "info"),
    Case("TcidModelIncomplete", "tcid_model_incomplete", MODEL | {"reason": "crashed"}, 1, ABSENT, "info"),
    Case("TcidSkipJump", "tcid_model_skip_jump_tests", MODEL, 40, 0, "info"),
]
HEALTH = [
    Case("TcidDropRejected", "tcid_source_rejected_files", {"source": "amd", "reason": "malformed"}, 2, 0),
    Case("TcidSourceDown", "tcid_source_up", {"source": "amd"}, 0, 1),
    Case("TcidReloadFailed", "tcid_exporter_config_last_reload_successful", {}, 0, 1),
    Case("TcidStoreUnwritable", "tcid_store_up", {"instance": "a"}, 0, 1, "critical"),
]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.alert)


def selector(name, labels):
    return name + "{" + ", ".join(f'{key}="{value}"' for key, value in labels.items()) + "}"


def series(name, labels, *values, instance="a"):
    """One value a minute, the last of them repeated to the end. The job is not called tcid, on purpose."""
    values = [*values, *values[-1:] * MINUTES][:MINUTES]
    labels = {"job": "ci"} | labels | {"instance": instance}
    return {"series": selector(name, labels), "values": " ".join(map(str, values))}


def alert_of(case, **changes):
    labels = {key: value for key, value in case.labels.items() if key != "scope"}
    return {"job": "ci", "severity": case.severity} | labels | changes


@pytest.fixture
def expect(tmp_path):
    """Checks that `alerts`, and no others of that name, fire at each of `minutes`."""

    def check(name, inputs, alerts, minutes=range(20, MINUTES)):
        firing = {"alertname": name, "alertstate": "firing"}
        samples = [{"labels": selector("ALERTS", firing | alert), "value": 1} for alert in alerts]
        checks = [{"expr": selector("ALERTS", firing), "eval_time": f"{m}m", "exp_samples": samples} for m in minutes]
        test = {"interval": "1m", "input_series": inputs, "promql_expr_test": checks}
        (tmp_path / "test.yml").write_text(yaml.safe_dump({"rule_files": [str(RULES_FILE)], "tests": [test]}))
        run_tool("promtool", "test", "rules", tmp_path / "test.yml")

    return check


@each(FINDINGS + HEALTH)
def test_is_silent_while_all_is_well(expect, case):
    expect(case.alert, [series(case.gauge, case.labels, case.good)], [], range(MINUTES))


@each(FINDINGS)
def test_a_finding_fires_at_once(expect, case):
    inputs = [series(case.gauge, case.labels, *[case.good] * 5, case.bad)]
    expect(case.alert, inputs, [alert_of(case)], range(5, MINUTES))


@each(HEALTH)
def test_brief_trouble_is_silent(expect, case):
    expect(case.alert, [series(case.gauge, case.labels, case.good, *[case.bad] * 4, case.good)], [], range(MINUTES))


@each(FINDINGS + HEALTH)
def test_holds_through_a_missed_scrape_and_a_ten_minute_restart(expect, case):
    values = [case.bad] * 22 + [ABSENT] + [case.bad] * 3 + [ABSENT] + ["_"] * 9 + [case.bad]
    expect(case.alert, [series(case.gauge, case.labels, *values)], [alert_of(case)])


@each(FINDINGS + HEALTH)
def test_resolves_when_its_cause_ends(expect, case):
    inputs = [series(case.gauge, case.labels, *[case.bad] * 25, case.good)]
    expect(case.alert, inputs, [], range(40 if case.good == ABSENT else 25, MINUTES))


@each(case for case in FINDINGS + HEALTH if "instance" not in case.labels)
def test_replicas_that_come_and_go_give_one_alert(expect, case):
    leaving = series(case.gauge, case.labels, *[case.bad] * 28, ABSENT, instance="a")
    joining = series(case.gauge, case.labels, *["_"] * 24, case.bad, instance="b")
    expect(case.alert, [leaving, joining], [alert_of(case)])


@each(case for case in FINDINGS if "model" in case.labels)
def test_an_important_model_is_a_warning_and_stays_one_through_a_restart(expect, case):
    gap = [ABSENT] + ["_"] * 9
    inputs = [
        series(case.gauge, case.labels, *[case.bad] * 25, *gap, case.bad),
        series(case.gauge, case.labels | {"model": "other"}, case.bad),
        series("tcid_important_model", {"model": "llama"}, *[1] * 25, *gap, 1),
    ]
    expect(case.alert, inputs, [alert_of(case, severity="warning"), alert_of(case, model="other")])


@each(case for case in FINDINGS if case.alert in ("TcidModelIncomplete", "TcidSkipJump"))
@pytest.mark.parametrize("important", ["llama", "other"])
def test_a_known_issue_silences_its_own_hardware_only(expect, case, important):
    inputs = [
        series(case.gauge, case.labels, case.bad),
        series(case.gauge, case.labels | {"hardware": "nvidia"}, case.bad),
        series("tcid_model_known_issue", MODEL, 1),
        series("tcid_important_model", {"model": important}, 1),
    ]
    severity = "warning" if important == "llama" else "info"
    expect(case.alert, inputs, [alert_of(case, hardware="nvidia", severity=severity)])


def test_a_jump_among_other_models_is_silent(expect):
    expect("TcidFailureRateJump", [series("tcid_run_failure_ratio_jump", RUN | {"scope": "all"}, 0.2)], [])


def test_a_run_is_not_overdue_while_one_replica_has_it(expect):
    due = "tcid_run_due_timestamp_seconds"
    expect("TcidRunOverdue", [series(due, RUN, 1), series(due, RUN, 86400, instance="b")], [])


def test_a_source_is_down_if_one_replica_is_cut_off(expect):
    inputs = [series("tcid_source_up", {"source": "amd"}, up, instance=name) for name, up in (("a", 1), ("b", 0))]
    expect("TcidSourceDown", inputs, [{"job": "ci", "source": "amd", "severity": "warning"}])


def target(*ups, instance="a"):
    served = [1 if up == 1 else ABSENT for up in ups]
    return [
        series("up", {}, *ups, instance=instance),
        series("tcid_exporter_build_info", {}, *served, instance=instance),
    ]


@pytest.mark.parametrize(
    "inputs, alerts",
    [
        pytest.param(target(1), [], id="up"),
        pytest.param(target(*[1] * 22, 0, 0, 0, 0, 1), [], id="restarted"),
        pytest.param(target(1) + target(0, instance="no exporter"), [], id="another target is down"),
        pytest.param(target(1, 0), [{"job": "ci", "instance": "a"}], id="down"),
        pytest.param(target(1) + target(1, 0, instance="b"), [{"job": "ci", "instance": "b"}], id="one replica down"),
        pytest.param(target(0), [{}], id="never answered"),
        pytest.param(target(1, ABSENT), [{}], id="gone from service discovery"),
    ],
)
def test_exporter_down(expect, inputs, alerts):
    expect("TcidExporterDown", inputs, [alert | {"severity": "critical"} for alert in alerts])


def test_texts_and_links():
    run_tool("promtool", "test", "rules", ROOT / "tests/e2e/alert_texts.yml")


def test_every_alert_is_tested_and_has_a_runbook():
    texts = (ROOT / "tests/e2e/alert_texts.yml").read_text()
    manual = (ROOT / "docs/alerts.md").read_text()
    assert {rule["alert"] for rule in RULES} == {case.alert for case in FINDINGS + HEALTH} | {"TcidExporterDown"}
    for rule in RULES:
        assert f"alertname: {rule['alert']}\n" in texts
        assert f"\n### {rule['alert']}\n" in manual
        assert rule["annotations"]["runbook_url"] == f"docs/alerts.md#{rule['alert'].lower()}"
        assert "{{" not in rule["annotations"]["summary"]


def test_no_rule_or_template_would_call_remote_read():
    for rule in RULES:
        for text in (rule["expr"], *rule["annotations"].values()):
            assert not re.search(r"[{,\s]job\s*=[^~]", text), rule["alert"]


def test_prometheus_accepts_the_configuration_and_its_rules():
    output = run_tool("promtool", "check", "config", "--lint-fatal", ROOT / "config/prometheus.yml")
    assert f"{len(RULES)} rules found" in output


@each(FINDINGS + HEALTH)
def test_alertmanager_sends_findings_to_triage_and_the_rest_to_operators(case):
    config = f"--config.file={ROOT / 'config/alertmanager.yml'}"
    output = run_tool("amtool", "config", "routes", "test", config, f"alertname={case.alert}")
    assert output.split()[-1] == ("triage" if case in FINDINGS else "operators")
