"""No reply grows with the number of failures, and the pages of a list together have all of it."""

import json

import pytest

from harness import drops
from harness.exporter import run
from harness.openapi import Api
from harness.uploads import upload, upload_config

pytestmark = pytest.mark.slow

FAILURES = 2500
PAGES = ["/", "/models/bert", "/compare", "/search?q=close", "/incidents", "/gate?branch=pull/1"]


def serve(start, folder, failures):
    """bert's tests all pass, and then all fail twice. One of vit's does the same. A pull request has as many others."""
    exporter = start.exporter(upload_config(folder))
    for number, failed in enumerate((0, 0, failures, failures)):
        vit = drops.cases("vit", 1 - bool(failed), bool(failed))
        upload(exporter, drops.junit(drops.cases("bert", failures - failed, failed), vit), run=number)
    others = drops.cases("t5", 0, failures)
    upload(exporter, drops.junit(drops.cases("bert", failures), others), run=9, branch="pull/1")
    exporter.wait_for(lambda scrape: scrape.label_values("tcid_run_info", "run"), {"3"})
    return exporter


@pytest.fixture(scope="module")
def exporter(start_for_module, tmp_path_factory):
    return serve(start_for_module, tmp_path_factory.mktemp("drops"), FAILURES)


def incident_of(exporter):
    return json.loads(exporter.get("/api/v1/incidents").text)["incidents"][0]["incident"]


def test_twice_the_failures_make_no_reply_larger(exporter, start, tmp_path):
    larger = serve(start, tmp_path, 2 * FAILURES)

    for page in (*PAGES, "/compare?to=2", "/incidents/ID"):
        for path in (page, "/api/v1" + page.replace("/", "/summary", page == "/")):
            small, large = (it.get(path.replace("ID", incident_of(it))) for it in (exporter, larger))
            assert (small.status, large.status) == (200, 200), path
            assert len(large.text) < 1.02 * len(small.text), path


def test_the_summary_cuts_only_the_longest_lists_and_counts_them(exporter):
    [latest] = Api(exporter).get("/api/v1/summary")["runs"]
    whole = json.loads(run("report", "--format=json", f"--storage.path={exporter.storage}").stdout)["runs"][0]

    lengths = [(len(it["failing_tests"]), it["failing_tests_total"]) for it in latest["models"]]
    assert lengths == [(999, FAILURES), (1, 1)]
    assert [len(it["failing_tests"]) for it in whole["models"]] == [FAILURES, 1]


@pytest.mark.parametrize(
    "first_page, tests_in",
    [
        ("models/bert?", lambda reply: reply["runs"][0]["models"][0]["failing_tests"]),
        ("gate?branch=pull/1&", lambda reply: reply["suites"][0]["new"]),
        ("incidents/ID?", lambda reply: [it for it in reply["tests"] if it["model"] == "bert"]),
        ("search?q=bert+close&message=MESSAGE&", lambda reply: reply["messages"][0]["tests"]),
    ],
)
def test_following_next_gives_every_failure_once(exporter, first_page, tests_in):
    [message] = json.loads(exporter.get("/api/v1/search?q=bert+close").text)["messages"]
    assert (len(message["tests"]), message["tests_total"]) == (10, FAILURES)
    url = f"/api/v1/{first_page}per_page=1000".replace("ID", incident_of(exporter)).replace("MESSAGE", message["id"])

    tests = []
    while url:
        reply = json.loads(exporter.get(url).text)
        tests += [it["test"] for it in tests_in(reply)]
        url = reply["paging"]["next"]

    assert len(tests) == len(set(tests)) == FAILURES
