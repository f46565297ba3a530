"""The recipes of docs/backends.md for alerts without Prometheus's rules engine, and for Mimir's blocks."""

import json
import re

import pytest
import yaml

from dashboards.deployment import export, scraping_victoria
from dashboards.queries import Dashboard
from harness.drops import DAY, cases, days_ago, entry, failing, junit, midnight, put, put_results
from harness.exporter import write_config
from harness.monitoring import agent_flag, create_blocks, prometheus_config
from harness.paths import ROOT
from harness.waiting import wait_for, wait_until

pytestmark = pytest.mark.slow

RULES = ROOT / "config/alerts.yml"
PAST = midnight(days_ago(3)) + DAY // 2


@pytest.fixture
def config(tmp_path):
    """bert broke three days ago. vit broke the day after, and nothing has arrived since."""
    for age in range(2, 10):
        models = {"bert": failing("bert", 4 * (age <= 3)), "vit": failing("vit", 3) if age == 2 else entry()}
        put_results(tmp_path / "drops" / days_ago(age), **models)
    source = {"hardware": "amd", "path": "drops", "expected_every": "24h", "grace": "1h"}
    return write_config(tmp_path / "exporter.yml", sources=[source], owners=[{"model": "bert", "owner": "text"}])


def assert_alerts_are_whole(alerts, exporter):
    """`alerts` gives those that fire, each with its labels and annotations."""

    def by_subject():
        return {(it["labels"]["alertname"], it["labels"].get("model")): it for it in alerts()}

    expected = {("TcidModelRegression", "bert"), ("TcidModelRegression", "vit"), ("TcidRunOverdue", None)}
    wait_until(lambda: set(by_subject()) >= expected, describe=by_subject)
    wait_until(lambda: by_subject()["TcidModelRegression", "bert"]["annotations"].get("description"))
    bert, overdue = (by_subject()[key] for key in (("TcidModelRegression", "bert"), ("TcidRunOverdue", None)))
    assert (bert["labels"]["owner"], overdue["labels"]["incident"]) == ("text", "overdue-amd")
    assert bert["annotations"]["description"].startswith("4 tests of bert began to fail on amd")
    assert bert["annotations"]["page_url"] == f"{exporter.url}/incidents/{bert['labels']['incident']}"
    assert bert["annotations"]["runbook_url"] == f"{exporter.url}/runbooks#tcidmodelregression"
    assert overdue["annotations"]["description"].startswith("The next run of models on amd is overdue by")


def test_vmalert_takes_the_rules_unchanged_and_words_each_alert_as_prometheus_does(start, tmp_path, config):
    """A cut file and a source that is down give alerts with no model and no instance."""
    put(tmp_path / "junit/build-1/a.xml", junit(cases("bert", 5)))
    put(tmp_path / "junit/build-1/b.xml", "<testsuite><testcase")
    exporter = start.exporter(config, f"--source=cpu={tmp_path}/junit", f"--source=tpu={tmp_path}/absent")
    wait_until(lambda: exporter.scrape().select("tcid_finding", hardware="cpu"))
    prometheus = start.prometheus(prometheus_config(exporter.address, rules=RULES))
    victoria = scraping_victoria(start, tmp_path, exporter)
    alertmanager = start.alertmanager({"route": {"receiver": "nobody"}, "receivers": [{"name": "nobody"}]})
    flags = [f"-rule={RULES}", f"-datasource.url={victoria.url}", f"-notifier.url={alertmanager.url}"]
    vmalert = start.vmalert(*flags, "-evaluationInterval=1s", "-datasource.queryStep=5m")

    assert_alerts_are_whole(lambda: json.loads(alertmanager.get("/api/v2/alerts").body), exporter)

    def worded(server):
        """Also those that are still pending. How long a run is overdue changes by the second."""
        alerts = json.loads(server.get("/api/v1/alerts").body)["data"]["alerts"] or []
        texts = (json.dumps(alert["annotations"], sort_keys=True) for alert in alerts)
        return sorted(re.sub("overdue by [^.]*[.\\w]*", "", text) for text in texts)

    wait_until(lambda: len(worded(prometheus)) == 6, describe=lambda: worded(prometheus))
    wait_for(lambda: worded(vmalert), worded(prometheus))
    assert "failed to" not in vmalert.log()


def test_an_agent_feeds_a_hosted_backends_alerts_and_a_small_prometheus_has_the_past(start, config):
    """A Prometheus that only receives stands in for the service."""
    exporter = start.exporter(config)
    rules_alone = {"global": {"evaluation_interval": "1s"}, "rule_files": [str(RULES)]}
    service = start.prometheus(rules_alone, "--web.enable-remote-write-receiver")
    agent = yaml.safe_load((ROOT / "config/agent.yml").read_text().replace("127.0.0.1:10325", exporter.address))
    agent["global"]["scrape_interval"] = "1s"
    (destination,) = agent["remote_write"]
    destination |= {"url": f"{service.url}/api/v1/write", "queue_config": {"batch_send_deadline": "100ms"}}
    start.prometheus(agent, agent_flag())
    small = start.prometheus(prometheus_config(exporter.address), "--storage.tsdb.retention.time=2d")

    def regressed(backend):
        answers = Dashboard("summary", backend, PAST, suite="models", scope="all").instants()
        return answers["Models that got worse", "regressed"]

    assert_alerts_are_whole(service.firing, exporter)
    assert (regressed(small), regressed(service)) == ({("amd", "bert"): 4}, {})


def test_the_blocks_for_mimir_lie_within_one_day_also_if_the_history_is_exported_in_parts(start, tmp_path, config):
    recipe = (ROOT / "docs/backends.md").read_text().partition("## Mimir")[2]
    longest = re.search(r"--max-block-duration=(\w+)", recipe)[1]
    # Runs at any hour, besides those at midnight.
    for age, hour in [(6, 5), (6, 19), (5, 1), (5, 23), (4, 13)]:
        report = f'<testsuite timestamp="{days_ago(age)}T{hour:02}:30:00Z"><testcase name="t{hour}"/></testsuite>'
        put(tmp_path / f"junit/{age}-{hour}/report.xml", report)
    for part in (f"--until={days_ago(4)}", f"--since={days_ago(3)}"):
        create_blocks(export(tmp_path, config, f"--source=cpu={tmp_path}/junit", part), tmp_path / "data", longest)

    spans = [json.loads(path.read_text()) for path in tmp_path.glob("data/*/meta.json")]
    assert len(spans) > 10
    for span in spans:
        assert span["minTime"] // (1000 * DAY) == (span["maxTime"] - 1) // (1000 * DAY)
    blocks = start.prometheus({}, folder=tmp_path)
    for moment, failed in {PAST - DAY: 0, PAST: 4}.items():
        answers = Dashboard("model", blocks, moment, suite="models", model="bert").instants()
        assert answers["$model on $hardware", "failed"] == {("amd",): failed}
