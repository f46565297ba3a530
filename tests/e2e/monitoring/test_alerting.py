"""Findings on their way through the shipped rules, a real Prometheus and a real Alertmanager."""

import datetime as dt
import json
import re
import time
import urllib.parse

import pytest
import yaml

from harness.drops import DAY, case, cases, days_ago, entry, failing, junit, midnight, put, put_results
from harness.exporter import replay, source_flags, write_config
from harness.monitoring import alertmanager_config, prometheus_config
from harness.paths import ROOT
from harness.waiting import wait_for, wait_until
from simulation.history import Settings, simulate

pytestmark = pytest.mark.slow

RULES = ROOT / "config/alerts.yml"


def dashboard_numbers(prometheus, moment):
    """What every query of the summary dashboard answers."""
    variables = {"$job": "tcid", "$branch": "", "$suite": "models", "$hardware": ".*", "$scope": "all"}
    variables["${__to:date:seconds}"] = moment
    numbers = {}
    for quoted in re.findall(r'"expr": ("(?:[^"\\]|\\.)*")', (ROOT / "dashboards/summary.json").read_text()):
        expression = json.loads(quoted)
        for name, value in variables.items():
            expression = expression.replace(name, str(value))
        for series in prometheus.api("query", query=expression, time=moment)["result"]:
            numbers[expression, frozenset(series["metric"].items())] = float(series["value"][1])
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
    alertmanager = start.alertmanager(alertmanager_config(webhook, start.webhook()))
    exporter = start.exporter(config)
    prometheus = start.prometheus(prometheus_config(exporter.address, alertmanager, RULES))
    wait_until(lambda: prometheus.api("alertmanagers")["activeAlertmanagers"] and prometheus.query("up == 1").samples)
    assert prometheus.firing() == []

    def alerts_in(message):
        labels = ("alertname", "model", "severity")
        return sorted((*(alert["labels"][key] for key in labels), alert["status"]) for alert in message["alerts"])

    both = [("TcidModelRegression", "bert", "warning", "firing"), ("TcidModelRegression", "vit", "info", "firing")]
    put_results(drops / days_ago(3), bert=failing("bert", 4), vit=failing("vit", 3))
    wait_for(lambda: webhook.messages and alerts_in(webhook.messages[-1]), both)

    message = webhook.messages[-1]
    [notes] = [alert["annotations"] for alert in message["alerts"] if alert["labels"]["model"] == "bert"]
    assert message["receiver"] == "triage"
    assert notes["description"].startswith("4 tests of bert")
    link = urllib.parse.urlsplit(notes["dashboard_url"])
    page = exporter.get(f"{link.path}?{link.query}").text
    assert link.netloc == exporter.address and "test_3" in page and f'id="{link.fragment}"' in page

    put_results(drops / days_ago(2), bert=entry(), vit=entry())
    wait_for(prometheus.firing, [])


@pytest.mark.parametrize("runs_a_day", [1, 40])
def test_each_incident_gets_one_message_and_none_says_resolved(start, tmp_path, runs_a_day):
    """Alertmanager looks at each group every second here, so a repeat would come before the next incident's message."""
    webhook = start.webhook()
    alertmanager = start.alertmanager(alertmanager_config(webhook, start.webhook()))
    runs = []

    def add_run(**messages):
        body = (
            case(
                f"tests.test_{model}",
                f"test_{test}",
                "failed" if test < 4 and model in messages else "passed",
                messages.get(model, ""),
            )
            for model in "bcdefghijk"
            for test in range(100)
        )
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(midnight(days_ago(30)) + len(runs) * DAY // runs_a_day))
        runs.append(put(tmp_path / f"drops/build-{len(runs)}/junit.xml", junit(*body, timestamp=stamp)))

    def sent():
        return [sorted({it["labels"]["alertname"] for it in message["alerts"]}) for message in list(webhook.messages)]

    def wait_for_alerts(count):
        wait_for(lambda: len(json.loads(alertmanager.get("/api/v2/alerts").text)), count)

    for _ in range(6):
        add_run()
    sources = [{"hardware": "ci", "path": "drops", "expected_every": 0, "wait": 0}]
    exporter = start.exporter(write_config(tmp_path / "exporter.yml", sources=sources))
    start.prometheus(prometheus_config(exporter.address, alertmanager, RULES))
    first, outage = {"b": "KeyError: 'total'"}, dict.fromkeys("cdefgh", "ImportError: no triton")

    add_run(**first)
    wait_for(sent, [["TcidModelRegression"]])
    add_run(**first, **outage)
    wait_for(sent, [["TcidModelRegression"], ["TcidMassFailure"]])
    for _ in range(9):
        add_run(**first, **outage)
    exporter.wait_for(lambda scrape: scrape.label_values("tcid_run_info", "run"), {"build-16"})
    wait_for_alerts(1 + 1 + 6)
    add_run(**outage)
    wait_for_alerts(1 + 6)
    add_run(**outage, k="TypeError: no mask")

    wait_for(sent, [["TcidModelRegression"], ["TcidMassFailure"], ["TcidModelRegression"]])
    assert [len(message["alerts"]) for message in webhook.messages] == [1, 1, 1]
    assert {message["status"] for message in webhook.messages} == {"firing"}


def test_the_chat_message_says_all_that_is_needed_to_act_and_its_links_open(start, tmp_path):
    broken = {"llama": 4, "bert": 3, "clip": 3, "gpt2": 3, "vit": 5}
    for number in range(3):
        body = "".join(cases(model, 200 - number // 2 * count, number // 2 * count) for model, count in broken.items())
        body += "".join(cases(f"other{other}", 30) for other in range(40))
        properties = {"commit": f"c{number}", "BUILD_URL": f"https://ci.example/{number}"}
        report = junit(body.replace("test_0", "&lt;!all>"), properties=properties)
        put(tmp_path / f"drops/build-{number}/report.xml", report)
    config = write_config(
        tmp_path / "exporter.yml",
        sources=[{"hardware": "amd", "path": "drops"}],
        owners=[{"model": "llama", "owner": "example-team"}],
        findings={"jump_failures": 100},
    )
    chat = start.webhook()
    alertmanager = start.alertmanager(alertmanager_config(start.webhook(), chat))
    exporter = start.exporter(config)
    start.prometheus(prometheus_config(exporter.address, alertmanager, RULES))

    def texts():
        return {it["title"]: it["text"] for message in list(chat.messages) for it in message["attachments"]}

    wait_until(lambda: {"1 CI alert", "4 CI alerts"} <= texts().keys(), describe=texts)
    [incident] = {alert["incident"] for alert in replay(config)}
    test = "tests.models.llama.test_modeling.ModelTest::"
    assert texts()["1 CI alert"].strip().splitlines() == [
        f"Incident {incident} (<{exporter.url}/runbooks#tcidmodelregression|runbook>)",
        f"• 4 tests of llama began to fail on amd: {test}&lt;!all&gt;, {test}test_1, {test}test_2 and 1 more."
        " Exception: AssertionError. First bad run: build-2, commit c2. Last good run: build-1, commit c1."
        f" Job: https://ci.example/2 Owner: example-team. <{exporter.url}/incidents/{incident}|Details>",
    ]
    heading, *lines = texts()["4 CI alerts"].strip().splitlines()
    assert incident in heading and [line.split()[2] for line in lines] == ["tests"] * 3 + ["1"]

    for url in re.findall(r"<(http[^|]+)\|", texts()["1 CI alert"]):
        link = urllib.parse.urlsplit(url)
        assert (f'id="{link.fragment}"' if link.fragment else incident) in exporter.get(link.path).text


def test_every_alert_has_its_section_on_the_runbook_page(start, config):
    page = start.exporter(config).get("/runbooks").text
    names = [rule["alert"] for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]]
    assert sorted(re.findall(r'<h2 id="(\w+)">', page)) == sorted(name.lower() for name in names)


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
            (rule["alert"], *map(sample.labels.get, ("hardware", "model", "reason", "finding_id")))
            for rule in rules
            for sample in prometheus.query(rule["expr"], time=midnight(date) + DAY - 60).samples
        }
        started |= {(date, alert, hardware, model) for alert, hardware, model, *_ in firing - before}

    listed = replay(config, *source_flags(tmp_path))
    listed = {(a["date"], a["alert"], a["hardware"], a.get("model")) for a in listed if a["date"] <= str(end)}
    assert started == listed
    assert {alert for _, alert, *_ in started} == {rule["alert"] for rule in rules}
