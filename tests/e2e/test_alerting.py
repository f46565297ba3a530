"""Findings on their way through the shipped rules, a real Prometheus and a real Alertmanager."""

import datetime as dt
import json
import re
import time
import urllib.parse

import pytest
import yaml

from harness.drops import DAY, days_ago, entry, failing, midnight, put_results
from harness.exporter import replay, source_flags, write_config
from harness.monitoring import prometheus_config
from harness.paths import ROOT
from harness.waiting import wait_for, wait_until
from simulation.history import Settings, simulate

pytestmark = pytest.mark.slow

RULES = ROOT / "config/alerts.yml"


def alertmanager_config(webhook):
    """config/alertmanager.yml without its waits."""
    text = (ROOT / "config/alertmanager.yml").read_text()
    config = yaml.safe_load(text.replace("http://127.0.0.1:5001/", webhook.url))
    [findings] = config["route"]["routes"]
    findings.update(group_wait="1s", group_interval="1s", mute_time_intervals=[])
    return config


def dashboard_numbers(prometheus, moment):
    """What every query of the summary dashboard answers."""
    variables = {"$job": "tcid", "$suite": "models", "$hardware": ".*", "$scope": "all", "${__to:date:seconds}": moment}
    numbers = {}
    for quoted in re.findall(r'"expr": ("(?:[^"\\]|\\.)*")', (ROOT / "dashboards/summary.json").read_text()):
        expression = json.loads(quoted)
        for name, value in variables.items():
            expression = expression.replace(name, str(value))
        for series in prometheus.api("query", query=expression, time=moment)["result"]:
            for at, value in series.get("values") or [series["value"]]:
                numbers[expression, frozenset(series["metric"].items()), at] = float(value)
    return numbers


@pytest.fixture
def drops(tmp_path):
    for age in range(4, 12):
        put_results(tmp_path / "drops" / days_ago(age), bert=entry(), vit=entry())
    return tmp_path / "drops"


@pytest.fixture
def config(tmp_path, drops):
    sources = [{"hardware": "amd", "path": drops, "expected_every": 0}]
    return write_config(tmp_path / "exporter.yml", sources=sources, important_models=["bert"])


def test_regressions_reach_a_webhook_in_one_message_and_then_resolve(start, drops, config):
    webhook = start.webhook()
    alertmanager = start.alertmanager(alertmanager_config(webhook))
    exporter = start.exporter(config)
    prometheus = start.prometheus(prometheus_config(exporter.address, alertmanager, RULES))
    wait_until(lambda: prometheus.api("alertmanagers")["activeAlertmanagers"] and prometheus.query("up == 1").samples)
    assert prometheus.firing() == []

    def alerts_in(message):
        labels = ("alertname", "model", "severity")
        return sorted((*(alert["labels"][key] for key in labels), alert["status"]) for alert in message["alerts"])

    def resolved():
        return sorted({alert for m in list(webhook.messages) for alert in alerts_in(m) if "resolved" in alert})

    def both(status):
        return [("TcidModelRegression", "bert", "warning", status), ("TcidModelRegression", "vit", "info", status)]

    put_results(drops / days_ago(3), bert=failing("bert", 4), vit=failing("vit", 3))
    wait_for(lambda: webhook.messages and alerts_in(webhook.messages[-1]), both("firing"))

    message = webhook.messages[-1]
    [notes] = [alert["annotations"] for alert in message["alerts"] if alert["labels"]["model"] == "bert"]
    assert message["receiver"] == "triage"
    assert notes["description"].startswith("4 tests of bert")
    link = urllib.parse.urlsplit(notes["dashboard_url"])
    page = exporter.get(f"{link.path}?{link.query}").text
    assert link.netloc == exporter.address and "test_3" in page and f'id="{link.fragment}"' in page

    put_results(drops / days_ago(2), bert=entry(), vit=entry())
    # The two severities are two rules, and a scrape can land between their evaluations.
    wait_for(resolved, both("resolved"))


def test_two_replicas_one_of_them_replaced_give_the_same_numbers_and_one_alert(start, drops, config):
    put_results(drops / days_ago(3), bert=failing("bert", 4), vit=entry())
    replicas = {name: start.exporter(config, f"--history.instance={name}") for name in "ab"}
    settings = prometheus_config(replicas["a"].address, rules=RULES)
    settings["scrape_configs"][0]["static_configs"] = [
        {"targets": [replica.address], "labels": {"instance": name}} for name, replica in replicas.items()
    ]
    settings["remote_read"] = [
        settings["remote_read"][0] | {"url": f"{replica.url}/api/v1/read"} for replica in replicas.values()
    ]
    prometheus = start.prometheus(settings)
    reference = start.prometheus({"remote_read": settings["remote_read"][:1]})

    def wait_for_targets(**ups):
        wait_for(lambda: prometheus.query("up").by("up", "instance"), ups)

    def alerts():
        """Those that fire after two more evaluations, of which the second began after this call did."""
        for _ in range(2):
            last = evaluated()
            wait_until(lambda: evaluated() != last)
        return [(alert["labels"], alert["activeAt"]) for alert in prometheus.firing()]

    def evaluated():
        return [group["lastEvaluation"] for group in prometheus.api("rules")["groups"] if "models" in group["name"]]

    def assert_numbers_of_one_replica():
        for moment in (midnight(days_ago(6)), int(time.time())):
            expected = dashboard_numbers(reference, moment)
            assert len(expected) > 15
            assert dashboard_numbers(prometheus, moment) == pytest.approx(expected, nan_ok=True)

    wait_for_targets(a=1, b=1)
    one_alert = alerts()
    assert [labels["alertname"] for labels, _ in one_alert] == ["TcidModelRegression"]
    assert_numbers_of_one_replica()

    replicas["b"].kill()
    wait_for_targets(a=1, b=0)
    assert alerts() == one_alert

    start.exporter(config, "--history.instance=b", port=replicas["b"].port)
    wait_for_targets(a=1, b=1)
    assert_numbers_of_one_replica()

    # With the first one gone as well, the alert rests on the newcomer and its empty store.
    replicas["a"].kill()
    wait_for_targets(a=0, b=1)
    assert alerts() == one_alert


def test_replay_lists_what_the_rules_would_have_raised(tmp_path, start):
    days, end = 90, dt.date(2025, 6, 1)
    truth = simulate(tmp_path, Settings(days, models=35, seed=1, end=end, compact=True))
    crash = next(event for event in truth["events"] if event["kind"] == "crash")
    known = [{"model": crash["model"], "link": "https://tracker.example/1"}]
    config = write_config(tmp_path / "exporter.yml", important_models=truth["important"], known_issues=known)
    exporter = start.exporter(config, *source_flags(tmp_path))
    # With no required matcher, the rules' own expressions can be asked about the past.
    prometheus = start.prometheus({"remote_read": [{"url": f"{exporter.url}/api/v1/read", "read_recent": True}]})
    rules = [rule for group in yaml.safe_load(RULES.read_text())["groups"][:2] for rule in group["rules"]]

    started, firing = set(), set()
    for age in reversed(range(days)):
        date = str(end - dt.timedelta(age))
        before, firing = firing, {
            (rule["alert"], sample.labels["hardware"], sample.labels.get("model"), sample.labels.get("reason"))
            for rule in rules
            for sample in prometheus.query(rule["expr"], time=midnight(date) + DAY - 60).samples
        }
        started |= {(date, alert, hardware, model) for alert, hardware, model, _ in firing - before}

    listed = replay(config, *source_flags(tmp_path))
    assert {(a["date"], a["alert"], a["hardware"], a.get("model")) for a in listed if a["date"] <= str(end)} == started
    assert {alert for _, alert, *_ in started} == {rule["alert"] for rule in rules}
