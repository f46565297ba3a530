"""An incident's own page, and the list of the open and the closed."""

import html
import re

import pytest

from harness import drops
from harness.drops import days_ago, node_id
from harness.exporter import replay, write_config
from harness.openapi import Api

MESSAGE = "Traceback (most recent call last):\n  File <x>\nKeyError: 'layer'"


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """bert breaks on amd 4 days ago and on nvidia a day later, where it is mended today. vit fails for three days, and
    gpt2 crashes for two."""
    folder = tmp_path_factory.mktemp("drops")
    for age in range(12):
        for hardware, bad_days in (("amd", range(5)), ("nvidia", range(1, 4))):
            models = {
                "bert": drops.failing("bert", 2 * (age in bad_days), message=MESSAGE),
                "vit": drops.failing("vit", int(age in (4, 5, 6)), message="OSError: no patches"),
                "gpt2": drops.crashed() if hardware == "amd" and age in (2, 3) else drops.entry(),
            }
            drops.put_results(folder / hardware / days_ago(age), **models)
            drops.put_collated(folder / hardware / days_ago(age), "single", commit=f"c0ffee{age:x}")
    sources = [{"hardware": name, "path": name} for name in ("amd", "nvidia")]
    return write_config(folder / "exporter.yml", sources=sources, owners=[{"model": "bert", "owner": "text"}])


@pytest.fixture(scope="module")
def exporter(start_for_module, config):
    return start_for_module.exporter(config)


@pytest.fixture(scope="module")
def ids(config):
    """As the alerts had them."""
    return {alert["model"]: alert["incident"] for alert in replay(config)}


def events(incident):
    return [(it["run"], it["hardware"], it["what"]) for it in incident["events"]]


def test_an_open_incident_has_its_message_tests_range_owners_jobs_and_events(exporter, ids):
    incident = Api(exporter).get(f"/api/v1/incidents/{ids['bert']}")
    page = exporter.get(f"/incidents/{ids['bert']}").text

    assert (incident["state"], incident["owners"], incident["whole_message"]) == ("open", ["text"], MESSAGE)
    assert [(it["hardware"], it["test"], it["state"]) for it in incident["tests"]] == [
        (hardware, node_id("bert", f"test_{number}"), state)
        for hardware, state in (("amd", "failing"), ("nvidia", "fixed"))
        for number in range(2)
    ]
    assert events(incident)[0] == (days_ago(4), "amd", "2 tests began to fail")
    assert events(incident)[-1] == (days_ago(0), "nvidia", "2 tests fixed")
    assert (days_ago(3), "amd", "2 tests became a regression") in events(incident)
    assert MESSAGE in html.unescape(page) and "<x>" not in page
    for words in ("c0ffee5", "c0ffee4", 'href="https://ci.example/job/single"', "#tcidmodelregression", "text"):
        assert words in page


def test_the_link_of_an_alert_that_is_over_still_leads_to_its_incident(exporter, ids):
    mended, crashed = (Api(exporter).get(f"/api/v1/incidents/{ids[model]}") for model in ("vit", "gpt2"))

    assert (mended["state"], mended["end"]["time"][:10], mended["tests_total"]) == ("closed", days_ago(3), 2)
    assert (crashed["state"], crashed["tests"][0]["state"]) == ("closed", "the job crashed")
    assert events(crashed) == [(days_ago(3), "amd", "it began"), (days_ago(1), "amd", "it was over")]


def test_an_incident_can_be_seen_as_it_was(exporter, ids):
    api = Api(exporter)

    assert api.get(f"/api/v1/incidents/{ids['vit']}?at={days_ago(4)}")["state"] == "open"
    assert "there is no incident" in api.get(f"/api/v1/incidents/{ids['vit']}?at={days_ago(9)}", 404)["error"]
    assert "See the incidents" in exporter.get("/incidents/%3Cb%3E").text


def test_the_list_has_the_open_and_then_the_closed(exporter, ids):
    def listed(query):
        return re.findall(r'href="/incidents/([\w-]+)', exporter.get(f"/incidents?{query}").text)

    assert listed("") == [ids["bert"], ids["vit"]]
    assert (listed("state=open"), listed("state=closed")) == ([ids["bert"]], [ids["vit"]])
