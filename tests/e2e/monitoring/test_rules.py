"""The shipped alert rules and server configurations, under promtool and amtool. No exporter runs here."""

import re
from typing import NamedTuple

import pytest
import yaml

from harness.monitoring import run_tool
from harness.paths import ROOT
from harness.rule_scenarios import ABSENT, MINUTES, Scenario, run_scenarios, series

RULES_FILE = ROOT / "config/alerts.yml"
RULES = [rule for group in yaml.safe_load(RULES_FILE.read_text())["groups"] for rule in group["rules"]]

RUN = {"hardware": "amd", "suite": "models"}
MODEL = RUN | {"model": "llama"}


class Case(NamedTuple):
    alert: str
    gauge: str
    labels: dict
    bad: float
    good: float | str
    severity: str = "warning"


def finding(alert, labels, severity="warning"):
    given = {"alertname": alert, "severity": severity, "incident": "2026-03-01-ab", "finding_id": "1"}
    return Case(alert, "tcid_finding", labels | given | {"description": "words"}, 1, ABSENT, severity)


SELECTED = [
    finding("TcidFailureRateJump", RUN),
    finding("TcidMassFailure", RUN),
    finding("TcidModelRegression", MODEL | {"owner": "vision"}, "info"),
    finding("TcidModelIncomplete", MODEL | {"reason": "crashed"}),
    finding("TcidSkipJump", MODEL, "info"),
]
FINDINGS = SELECTED + [Case("TcidRunOverdue", "tcid_run_due_timestamp_seconds", RUN, 1, 86400)]
HEALTH = [
    Case("TcidDropRejected", "tcid_source_rejected_files", {"source": "amd", "reason": "malformed"}, 2, 0),
    Case("TcidSourceDown", "tcid_source_up", {"source": "amd"}, 0, 1),
    Case("TcidReloadFailed", "tcid_exporter_config_last_reload_successful", {}, 0, 1),
    Case("TcidStoreUnwritable", "tcid_store_up", {"instance": "a"}, 0, 1, "critical"),
]


def alert_of(case, **changes):
    labels = {key: value for key, value in case.labels.items() if key != "description"}
    if case.alert == "TcidRunOverdue":
        labels["incident"] = "overdue-amd"
    return {"job": "ci", "severity": case.severity} | labels | changes


SCENARIOS = {}


def for_each(cases):
    """Adds the Scenario that the function makes of each case, under the name FUNCTION-ALERT."""

    def add(function):
        for case in cases:
            name = f"{function.__name__}-{case.alert}"
            assert name not in SCENARIOS
            SCENARIOS[name] = function(case)

    return add


def once(function):
    SCENARIOS[function.__name__] = function()


@for_each(FINDINGS + HEALTH)
def is_silent_while_all_is_well(case):
    return Scenario(case.alert, [series(case.gauge, case.labels, case.good)], [], range(MINUTES))


@for_each(FINDINGS)
def a_finding_fires_at_once(case):
    inputs = [series(case.gauge, case.labels, *[case.good] * 5, case.bad)]
    return Scenario(case.alert, inputs, [alert_of(case)], range(5, MINUTES))


@for_each(HEALTH)
def brief_trouble_is_silent(case):
    inputs = [series(case.gauge, case.labels, case.good, *[case.bad] * 4, case.good)]
    return Scenario(case.alert, inputs, [], range(MINUTES))


@for_each(FINDINGS + HEALTH)
def holds_through_a_missed_scrape_and_a_ten_minute_restart(case):
    values = [case.bad] * 22 + [ABSENT] + [case.bad] * 3 + [ABSENT] + ["_"] * 9 + [case.bad]
    return Scenario(case.alert, [series(case.gauge, case.labels, *values)], [alert_of(case)])


@for_each(FINDINGS + HEALTH)
def resolves_when_its_cause_ends(case):
    inputs = [series(case.gauge, case.labels, *[case.bad] * 25, case.good)]
    return Scenario(case.alert, inputs, [], range(40 if case.good == ABSENT else 25, MINUTES))


@for_each(case for case in FINDINGS + HEALTH if "instance" not in case.labels)
def replicas_that_come_and_go_give_one_alert(case):
    leaving = series(case.gauge, case.labels, *[case.bad] * 28, ABSENT, instance="a")
    joining = series(case.gauge, case.labels, *["_"] * 24, case.bad, instance="b")
    return Scenario(case.alert, [leaving, joining], [alert_of(case)])


@for_each(SELECTED)
def resolves_at_once_while_the_exporter_serves_findings(case):
    inputs = [series(case.gauge, case.labels, *[1] * 25, ABSENT), series("tcid_run_findings_pending", RUN, 0)]
    return Scenario(case.alert, inputs, [], range(25, MINUTES))


@for_each(SELECTED)
def holds_while_a_new_store_is_filled(case):
    inputs = [
        series(case.gauge, case.labels, *[1] * 25, *[ABSENT] * 10, 1),
        series("tcid_run_findings_pending", RUN, *[0] * 25, *[1] * 10, 0),
    ]
    return Scenario(case.alert, inputs, [alert_of(case)])


@for_each(SELECTED)
def a_new_description_is_the_same_alert_and_a_new_finding_is_another(case):
    inputs = [
        series(case.gauge, case.labels, *[1] * 25, ABSENT),
        series(case.gauge, case.labels | {"description": "other words"}, *["_"] * 25, 1),
        series(case.gauge, case.labels | {"finding_id": "2"}, 1),
        series(case.gauge, case.labels | {"alertname": "TcidOther"}, 1),
    ]
    return Scenario(case.alert, inputs, [alert_of(case), alert_of(case, finding_id="2")])


@once
def a_job_that_is_no_longer_expected_stops_being_overdue_at_once():
    inputs = [
        series("tcid_run_due_timestamp_seconds", RUN, *[1] * 20, ABSENT),
        series("tcid_run_timestamp_seconds", RUN, 0),
    ]
    return Scenario("TcidRunOverdue", inputs, [])


@once
def a_run_is_not_overdue_while_one_replica_has_it():
    due = "tcid_run_due_timestamp_seconds"
    return Scenario("TcidRunOverdue", [series(due, RUN, 1), series(due, RUN, 86400, instance="b")], [])


@once
def a_source_is_down_if_one_replica_is_cut_off():
    inputs = [series("tcid_source_up", {"source": "amd"}, up, instance=name) for name, up in (("a", 1), ("b", 0))]
    return Scenario("TcidSourceDown", inputs, [{"job": "ci", "source": "amd", "severity": "warning"}])


def target(*ups, instance="a"):
    served = [1 if up == 1 else ABSENT for up in ups]
    return [
        series("up", {}, *ups, instance=instance),
        series("tcid_exporter_build_info", {}, *served, instance=instance),
    ]


def exporter_down(inputs, *alerts):
    return Scenario("TcidExporterDown", inputs, [alert | {"severity": "critical"} for alert in alerts])


SCENARIOS |= {
    "exporter_is_up": exporter_down(target(1)),
    "exporter_restarted": exporter_down(target(*[1] * 22, 0, 0, 0, 0, 1)),
    "another_target_is_down": exporter_down(target(1) + target(0, instance="no exporter")),
    "exporter_is_down": exporter_down(target(1, 0), {"job": "ci", "instance": "a"}),
    "one_replica_is_down": exporter_down(target(1) + target(1, 0, instance="b"), {"job": "ci", "instance": "b"}),
    "exporter_never_answered": exporter_down(target(0), {}),
    "exporter_is_gone_from_service_discovery": exporter_down(target(1, ABSENT), {}),
}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    return run_scenarios(SCENARIOS, RULES_FILE, tmp_path_factory.mktemp("scenarios"))


@pytest.mark.parametrize("name", SCENARIOS)
@pytest.mark.slow
def test_scenario(verdicts, name):
    assert verdicts[name] == "SUCCESS", verdicts[name]


def test_a_wrong_expectation_fails_alone(tmp_path):
    right = SCENARIOS["exporter_is_down"]
    verdicts = run_scenarios({"wrong": right._replace(firing=[]), "right": right}, RULES_FILE, tmp_path)
    assert verdicts["right"] == "SUCCESS"
    assert verdicts["wrong"].startswith("FAILED") and 'alertname="TcidExporterDown"' in verdicts["wrong"]


def test_texts_and_links():
    run_tool("promtool", "test", "rules", ROOT / "tests/e2e/monitoring/alert_texts.yml")


def test_every_alert_is_tested_and_has_a_runbook():
    texts = (ROOT / "tests/e2e/monitoring/alert_texts.yml").read_text()
    manual = (ROOT / "docs/runbooks.md").read_text()
    assert {rule["alert"] for rule in RULES} == {case.alert for case in FINDINGS + HEALTH} | {"TcidExporterDown"}
    for rule in RULES:
        assert f"alertname: {rule['alert']}\n" in texts
        assert f"\n## {rule['alert']}\n" in manual
        assert re.search(rf"runbook_url: \S+#{rule['alert'].lower()}\n", texts)
        assert "{{" not in rule["annotations"]["summary"]


def test_no_rule_or_template_would_call_remote_read():
    for rule in RULES:
        for text in (rule["expr"], *rule["annotations"].values()):
            assert not re.search(r"[{,\s]job\s*=[^~]", text), rule["alert"]


def test_prometheus_accepts_the_configuration_and_its_rules():
    output = run_tool("promtool", "check", "config", "--lint-fatal", ROOT / "config/prometheus.yml")
    assert f"{len(RULES)} rules found" in output


@pytest.mark.parametrize("case", FINDINGS + HEALTH, ids=lambda case: case.alert)
def test_alertmanager_sends_findings_to_triage_and_the_rest_to_operators(case):
    config = f"--config.file={ROOT / 'config/alertmanager.yml'}"
    output = run_tool("amtool", "config", "routes", "test", config, f"alertname={case.alert}")
    assert output.split()[-1] == ("triage" if case in FINDINGS else "operators")


def test_alertmanager_sends_an_owners_findings_to_that_team_alone():
    config = f"--config.file={ROOT / 'config/alertmanager.yml'}"
    output = run_tool("amtool", "config", "routes", "test", config, "alertname=TcidSkipJump", "owner=example-team")
    assert output.split()[-1] == "example-team"
