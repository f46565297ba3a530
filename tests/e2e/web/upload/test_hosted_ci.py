"""Uploads from hosted CIs: the examples that use curl place a run just as the command does."""

import os
import re
import subprocess
import sys

import pytest
import yaml

from harness.drops import cases, counts, junit, put
from harness.github_actions import expand
from harness.monitoring import alertmanager_config, prometheus_config
from harness.paths import ROOT
from harness.uploads import NO_CI, TOKEN, run_upload, upload_config
from harness.waiting import wait_until

TESTS = """
import os
import pytest

@pytest.mark.parametrize("number", range(10))
def test_sum(number):
    assert number >= int(os.environ["FAILING"])
"""


@pytest.fixture
def exporter(start, tmp_path):
    return start.exporter(upload_config(tmp_path))


LINK = "https://ci.example/7"
# Each CI's variables and GitHub's event, as their manuals give them. The default branch is develop.
GITHUB = {"GITHUB_RUN_ID": "7", "GITHUB_RUN_ATTEMPT": "1", "GITHUB_SHA": "c0", "GITHUB_JOB": "test"}
GITHUB |= {"GITHUB_SERVER_URL": LINK, "GITHUB_REPOSITORY": "o/r", "GITHUB_EVENT_NAME": "push", "GITHUB_BASE_REF": ""}
GITHUB_PULL = {"GITHUB_BASE_REF": "develop", "GITHUB_HEAD_REF": "develop", "GITHUB_SHA": "merged"}
PULL_EVENT = {"pull_request": {"number": 12, "head": {"sha": "c0"}, "base": {"sha": "b0"}}}
GITLAB = {"CI_PIPELINE_ID": "7", "CI_COMMIT_SHA": "c0", "CI_JOB_URL": LINK, "CI_DEFAULT_BRANCH": "develop"}
GITLAB |= {"CI_JOB_NAME": "macos", "CI_COMMIT_REF_NAME": "develop"}
JENKINS = {"JENKINS_URL": LINK, "BUILD_NUMBER": "7", "GIT_COMMIT": "c0", "BUILD_URL": LINK}
JOBS = [
    ("github", GITHUB | {"GITHUB_REF": "refs/heads/develop"}, {}, None),
    ("github", GITHUB | {"GITHUB_REF": "refs/tags/develop"}, {}, "tags/develop"),
    ("github", GITHUB | {"GITHUB_REF": "refs/heads/main"}, {}, "heads/main"),
    ("github", GITHUB | GITHUB_PULL | {"GITHUB_REF": "refs/pull/12/merge"}, PULL_EVENT, "pull/12"),
    ("github", GITHUB | GITHUB_PULL | {"GITHUB_REF": "refs/heads/develop"}, PULL_EVENT, "pull/12"),
    ("gitlab", GITLAB | {"CI_COMMIT_BRANCH": "develop"}, {}, None),
    ("gitlab", GITLAB | {"CI_COMMIT_TAG": "develop"}, {}, "tags/develop"),
    ("gitlab", GITLAB | {"CI_MERGE_REQUEST_IID": "12"}, {}, "pull/12"),
    ("jenkins", JENKINS | {"BRANCH_NAME": "develop", "BRANCH_IS_PRIMARY": "true"}, {}, None),
    ("jenkins", JENKINS | {"BRANCH_NAME": "v1", "TAG_NAME": "v1"}, {}, "tags/v1"),
    ("jenkins", JENKINS | {"BRANCH_NAME": "PR-12", "CHANGE_ID": "12", "CHANGE_TARGET": "develop"}, {}, "pull/12"),
]


def curl_example(ci, variables, event):
    """The shell and its script, and the variables that its step sets. The tests have run already."""
    if ci == "jenkins":
        return ["sh", "-euc", (ROOT / "examples/Jenkinsfile").read_text().split("'''")[1]], {}
    if ci == "gitlab":
        script, env = yaml.safe_load((ROOT / "examples/gitlab-ci.yml").read_text())["macos"]["script"][-1], {}
    else:
        step = yaml.safe_load((ROOT / "examples/github-actions.yml").read_text())["jobs"]["macos"]["steps"][-1]
        github = {"event": event, "sha": variables["GITHUB_SHA"], "base_ref": variables["GITHUB_BASE_REF"]}
        script, env = step["run"], expand(step["env"], {"github": github, "secrets": {}})
    return ["bash", "-eo", "pipefail", "-c", f"pytest() {{ :; }}; git() {{ :; }}\n{script}"], env


@pytest.mark.parametrize("ci, variables, event, branch", JOBS)
def test_the_curl_examples_and_the_command_agree(exporter, tmp_path, ci, variables, event, branch):
    put(tmp_path / "junit.xml", junit(cases("bert", 4)))
    event = event | {"repository": {"default_branch": "develop"}}
    command, of_step = curl_example(ci, variables, event)
    env = NO_CI | variables | of_step | {"TCID_URL": exporter.url, "TCID_TOKEN": TOKEN}
    env |= {"GITHUB_EVENT_PATH": str(put(tmp_path / "event.json", event)), "GITHUB_STEP_SUMMARY": "summary.md"}

    subprocess.run(command, cwd=tmp_path, env=os.environ | env, check=True, capture_output=True)

    hardware = "linux" if ci == "jenkins" else "macos"
    assert "unchanged in run 7" in run_upload(f"--hardware={hardware}", "junit.xml", env=env, cwd=tmp_path).stdout
    if branch is None:
        scrape = exporter.wait_for(lambda scrape: scrape.by("tcid_run_info", "run", "commit"), {("7", "c0"): 1})
        assert scrape.counts(hardware=hardware) == {"bert": counts(4)}
    else:
        exporter.wait_until(lambda: f'"{branch}"' in exporter.get("/api/v1/pull-requests").text)
        assert not exporter.scrape().select("tcid_run_info")


def test_the_jenkinsfile_sends_nothing_to_the_default_branch_without_a_branch(exporter, tmp_path):
    put(tmp_path / "junit.xml", junit(cases("bert", 3, 1)))
    env = os.environ | NO_CI | JENKINS | {"TCID_URL": exporter.url, "TCID_TOKEN": TOKEN}
    (*_, script), _ = curl_example("jenkins", JENKINS, {})
    sent = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True)
    assert sent.returncode != 0 and b"branch is empty" in sent.stdout


@pytest.mark.slow
def test_pytest_in_two_shards_with_one_run_again_reaches_a_notification(start, exporter, tmp_path):
    webhook = start.webhook()
    alertmanager = start.alertmanager(alertmanager_config(webhook, start.webhook()))
    prometheus = start.prometheus(prometheus_config(exporter.address, alertmanager, ROOT / "config/alerts.yml"))
    modules = {1: "test_api", 2: "test_db"}
    for module in modules.values():
        put(tmp_path / f"project/{module}.py", TESTS)

    def job(run, shard, failing, attempt=1):
        env = {"FAILING": str(failing), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "TCID_URL": exporter.url}
        env |= {"GITHUB_RUN_ID": str(run), "GITHUB_RUN_ATTEMPT": str(attempt), "GITHUB_SHA": f"c0ffee{run}"}
        env |= {"GITHUB_REF": "refs/heads/main", "GITHUB_SERVER_URL": "https://ci.example", "GITHUB_REPOSITORY": "o/r"}
        command = [sys.executable, "-m", "pytest", "--tb=line", "--junitxml=junit.xml", f"{modules[shard]}.py"]
        ran = subprocess.run(command, cwd=tmp_path / "project", env=os.environ | env, capture_output=True)
        assert ran.returncode == (1 if failing else 0), ran.stdout
        run_upload("--hardware=linux", f"--shard={shard}/2", "junit.xml", env=env, cwd=tmp_path / "project")

    job(1, shard=1, failing=0)
    job(1, shard=2, failing=0)
    # The second shard loses its database, and is run again while the first is still going. The first finds a real bug.
    job(2, shard=2, failing=10)
    job(2, shard=2, failing=0, attempt=2)
    job(2, shard=1, failing=4)

    exporter.wait_for(lambda scrape: scrape.counts(), {"test_api": counts(6, 4), "test_db": counts(10)})
    wait_until(lambda: webhook.messages, describe=prometheus.firing)
    [alert] = [alert for message in webhook.messages for alert in message["alerts"]]
    assert (alert["labels"]["alertname"], alert["labels"]["model"]) == ("TcidModelRegression", "test_api")
    assert re.match(r"4 tests of test_api.*c0ffee2", alert["annotations"]["description"], re.DOTALL)
