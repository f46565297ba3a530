"""The whole examples for GitHub Actions and GitLab, with real git and pytest. Both must give the same results."""

import itertools
import json

import pytest

from harness import gitlab_ci
from harness.ci_jobs import ARCHIVE, Repository
from harness.drops import counts
from harness.github_actions import WorkflowRun, event_of
from harness.paths import ROOT
from harness.uploads import TOKEN, upload_config

pytestmark = pytest.mark.slow

LINUX = "test", "gate"
numbers = itertools.count(1)


class Project:
    """Main has had two runs. In the second, test_old broke."""

    def __init__(self, service, folder, site, exporter):
        self.service, self.folder, self.site, self.exporter = service, folder, site, exporter
        self.repository = Repository(folder / "repository")
        self.good_push = self.run("push", self.repository.push())
        self.bad_push = self.run("push", self.repository.push("broken/old"))

    def run(self, event, change, number=None, only=None, fork=False, url=None):
        text = (ROOT / f"examples/{self.service}.yml").read_text()
        text = text.replace("https://tcid.example", url or self.exporter.url)
        secrets = None if fork else {"TCID_TOKEN": TOKEN}
        if self.service == "github-actions":
            self.site.heads[number] = change.head
            run = WorkflowRun(self.folder, self.site, event_of(event, change, number), secrets, self.repository)
            return run.run(text, only)
        text = text.replace("https://downloads.example", self.site.url + self.site.RELEASE)
        assert f"{self.site.RELEASE}/{ARCHIVE}" in text
        source = {"pull_request": "merged_result", "merge_group": "merge_train"}.get(event, event)
        variables = gitlab_ci.variables_of(source, change, number) | (secrets or {})
        return gitlab_ci.run_pipeline(text, self.folder, self.repository, variables, only)

    def ask(self, route):
        response = self.exporter.get(f"/api/v1/{route}")
        assert response.status == 200, response.text
        return json.loads(response.text)

    def stored(self):
        """The runs of main, and the other branches."""
        self.ask("baseline?hardware=linux")  # It waits for the uploads.
        return self.exporter.scrape().by("tcid_run_info", "hardware", "suite", "run"), self.ask("pull-requests")


@pytest.fixture(scope="module", params=["github-actions", "gitlab-ci"])
def project(request, tmp_path_factory, site, start_for_module):
    folder = tmp_path_factory.mktemp("project")
    return Project(request.param, folder, site, start_for_module.exporter(upload_config(folder)))


def test_a_push_fails_if_it_breaks_a_test_and_its_shards_form_one_run(project):
    assert list(project.good_push.assert_failed()) == ["test 1", "test 2", "gate", "macos"]
    jobs = project.bad_push.assert_failed("test 1", "gate", "macos")
    assert "Failed again in 3 re-runs" in jobs["test 1"].log and "1 new failure" in jobs["gate"].log
    assert not any("No longer run" in job.log for job in jobs.values())

    project.stored()
    for hardware in "linux", "macos":
        found = project.exporter.scrape().counts(hardware=hardware, suite="tests")
        assert found == {"tests.test_cart": counts(1, 1), "tests.test_pay": counts(1)}


def test_a_pull_request_is_stopped_only_for_what_it_breaks_and_has_one_comment(project):
    number, (runs_of_main, _) = next(numbers), project.stored()
    broken, mended = project.repository.propose("broken/card"), project.repository.propose("flaky/card")

    jobs = project.run("pull_request", broken, number).assert_failed("test 2", "gate", "macos")
    for name in "gate", "macos":
        assert "1 new failure" in jobs[name].log and "Already failing (1)" in jobs[name].log
        assert broken.base[:7] in jobs[name].log
    if project.service == "github-actions":
        (comment,) = project.site.comments_on(number)
        assert "test_card" in comment and broken.head in comment and jobs["gate"].summary in comment
        assert all("The gate " in job.summary for job in jobs.values())

    jobs = project.run("pull_request", mended, number, only=LINUX).assert_failed()
    assert "Passed on a re-run" in jobs["test 2"].log and "it already fails on the base" in jobs["test 1"].log
    if project.service == "github-actions":
        (comment,) = project.site.comments_on(number)
        assert "The gate passes" in comment and mended.head in comment and jobs["gate"].summary in comment
    assert project.exporter.get(f"/api/v1/gate?branch=pull/{number}&hardware=linux&check=1").status == 200
    assert project.stored()[0] == runs_of_main


def test_a_shard_that_leaves_no_report_fails_the_gate(project):
    jobs = project.run("pull_request", project.repository.propose("crash/card"), next(numbers), only=LINUX)
    assert "shard 2 of 2" in jobs.assert_failed("test 2", "gate")["gate"].log


def test_a_fork_is_judged_like_any_pull_request_and_writes_nothing(project):
    number, before = next(numbers), project.stored()

    # With curl alone the old failure counts, because a verdict needs an upload.
    jobs = project.run("pull_request", project.repository.propose(), number, fork=True).assert_failed("macos")

    assert "Already failing (1)" in jobs["gate"].log
    assert project.stored() == before and project.site.comments_on(number) == []
    if project.service == "github-actions":
        assert "The gate passes" in jobs["gate"].summary and "::notice::No comment" in jobs["gate"].log


def test_a_fork_that_cannot_reach_the_exporter_fails_on_any_failure_and_only_then(project, unreachable):
    change = project.repository.propose()
    jobs = project.run("pull_request", change, next(numbers), only=LINUX, fork=True, url=unreachable)
    assert "1 new failure" in jobs.assert_failed("test 1", "gate")["gate"].log


def test_a_merge_queue_is_compared_with_its_base_and_stays_off_main(project):
    number, (runs_of_main, _) = next(numbers), project.stored()
    change = project.repository.propose()

    jobs = project.run("merge_group", change, number).assert_failed()

    for name in "gate", "macos":
        assert "Already failing (1)" in jobs[name].log and change.base[:7] in jobs[name].log
    assert project.stored()[0] == runs_of_main and project.site.comments_on(number) == []


# It moves main, so it comes last.
def test_a_nightly_names_the_commit_that_broke_a_slow_test(project):
    assert list(project.run("schedule", project.repository.push()).assert_failed()) == ["nightly"]
    culprit, last = project.repository.push("broken/sum").commit, project.repository.push()

    jobs = project.run("schedule", last).assert_failed("nightly")

    assert culprit[:12] in jobs["nightly"].log
    assert project.ask("bisections?hardware=linux&suite=nightly")["bisections"] == []
    assert culprit in json.dumps(project.ask("incidents"))
