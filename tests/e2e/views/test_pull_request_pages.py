"""The list of pull requests, a verdict's page, and the search among their failures."""

import re

import pytest

from harness.builds import case, id_of
from harness.drops import junit
from harness.openapi import Api
from harness.uploads import upload, upload_config


def report(a="P", b="P"):
    return junit(case("test_a", a, message="KeyError: 'coupon'"), case("test_b", b, message="TimeoutError: port"))


@pytest.fixture(scope="module")
def exporter(start_for_module, tmp_path_factory):
    """pull/1 breaks a test, and after a push another fails once. pull/2 stays broken, and pull/3 sends a cut file."""
    exporter = start_for_module.exporter(upload_config(tmp_path_factory.mktemp("uploads")))
    upload(exporter, report(), run=1, branch="main", commit="aaaaaaa")
    upload(exporter, report(a="F"), run=2, branch="pull/1", commit="bbbbbbb", job_url="https://ci.example/2")
    for attempt, letter in enumerate("FP", 1):
        upload(exporter, report(b=letter), run=3, attempt=attempt, branch="pull/1", commit="ccccccc")
    upload(exporter, report(a="F"), run=4, branch="pull/2", commit="ddddddd")
    upload(exporter, "<testsuite>", 422, run=5, branch="pull/3", commit="eeeeeee")
    assert exporter.get("/api/v1/gate?branch=pull/2").status == 200
    return exporter


def words_of(exporter, page):
    return " ".join(re.sub(r"<style>.*</style>|<[^>]*>", " ", exporter.get(page).text, flags=re.DOTALL).split())


def test_the_list_has_verdicts_commits_a_filter_and_a_branch_whose_upload_was_refused(exporter):
    def listed(query):
        branches = Api(exporter).get(f"/api/v1/pull-requests?{query}")["branches"]
        return {it["branch"]: (it["state"], it["commit"]) for it in branches}

    assert listed("") == {"pull/1": ("passes", "ccccccc"), "pull/2": ("fails", "ddddddd"), "pull/3": ("fails", None)}
    assert list(listed("filter=L/2")) == ["pull/2"]
    assert "pull/2 fails: 1 new failure ddddddd" in words_of(exporter, "/pull-requests")
    assert "could not be read" in words_of(exporter, "/gate?branch=pull/3")


def test_a_verdict_tells_of_attempts_newer_runs_and_its_job(exporter):
    newest, older = words_of(exporter, "/gate?branch=pull/1"), words_of(exporter, "/gate?branch=pull/1&run=2")

    assert "in 2 attempts" in newest and f"Passed in another attempt (1) {id_of('test_b')}" in newest
    assert "not the newest" not in newest and "This is not the newest run. See run 3" in older
    assert re.search(r"ccccccc passes, and 1 test passed only in another attempt 2 .* bbbbbbb fails: 1 new", older)
    assert 'href="https://ci.example/2"' in exporter.get("/gate?branch=pull/1&run=2").text


def test_the_search_covers_the_last_run_of_each_or_all_runs_of_one(exporter):
    def found(query):
        return [(it["branch"], it["run"]) for it in Api(exporter).get(f"/api/v1/search?{query}")["pull_requests"]]

    assert found("q=coupon") == [("pull/2", "4")]
    assert found("q=coupon&pull_request=pull/1") == [("pull/1", "2")]
    assert found("q=timeouterror") == [("pull/1", "3")]
