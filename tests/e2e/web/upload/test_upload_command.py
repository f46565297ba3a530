"""`tcid_exporter upload`."""

import gzip
import http.server
import json
import threading
import urllib.parse

import pytest

from harness.drops import cases, counts, junit, node_id, put
from harness.exporter import metrics
from harness.server import free_port
from harness.uploads import TOKEN, run_upload

GOOD = junit(cases("bert", 3, 1))
RECEIPT = dict.fromkeys(("result", "hardware", "suite", "run", "url"), "")
RECEIPT |= {"files": 1, "counts": counts(), "notes": []}


@pytest.fixture
def stand_in():
    """A server that keeps each request's parameters. It gives its `answers` first, and then takes everything."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            server.queries.append(dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.path).query)))
            status, body = server.answers.pop(0) if server.answers else (201, json.dumps(RECEIPT))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *args):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.queries, server.answers, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_files_of_one_name_and_a_folder_make_one_run(exporter, tmp_path):
    put(tmp_path / "a/junit.xml", GOOD)
    put(tmp_path / "b/junit.xml", junit(cases("vit", 2)))
    put(tmp_path / "reports/deep/t5.xml", junit(cases("t5", 1)))
    put(tmp_path / "reports/coverage.xml", "<coverage/>")
    put(tmp_path / "reports/screenshot.png", bytes(100))
    args = "--url", exporter.url + "/", "--hardware=cpu", "--run=7", "a/junit.xml", tmp_path / "b/junit.xml", "reports/"

    *lines, link = run_upload(*args, "./a/junit.xml", cwd=tmp_path).stdout.splitlines()

    assert lines == [
        "a/junit.xml: 3 passed, 1 failed, 0 skipped, 0 error; stored in run 7 of cpu/tests",
        "b/junit.xml: 2 passed, 0 failed, 0 skipped, 0 error; stored in run 7 of cpu/tests",
        "reports.tar.gz: 1 passed, 0 failed, 0 skipped, 0 error; stored in run 7 of cpu/tests",
    ]
    exporter.wait_for(lambda scrape: scrape.counts(), {"bert": counts(3, 1), "vit": counts(2), "t5": counts(1)})
    assert exporter.get(link.removeprefix(exporter.url)).status == 200
    assert run_upload(*args, cwd=tmp_path).stdout.count("unchanged") == 3

    put(tmp_path / "a/junit.xml", junit(cases("bert", 4)))
    assert "a/junit.xml has replaced a different file" in run_upload(*args, cwd=tmp_path).stderr


def test_a_folder_counts_as_it_would_in_a_source(exporter, tmp_path):
    reports = tmp_path / "reports"
    summary = f"PASSED {node_id('bert', 'a')}\n"
    put(reports / "single-gpu_run_models_gpu_models_bert_test_reports/summary_short.txt", summary)
    (reports / "single-gpu_run_models_gpu_models_vit_test_reports").mkdir()
    (reports / "linked").symlink_to(put(tmp_path / "elsewhere/junit.xml", GOOD).parent)
    put(reports / "t5.xml.gz", gzip.compress(junit(cases("t5", 2)).encode()))
    names = {"tcid_tests", "tcid_model_incomplete"}
    expected = metrics(f"--source=cpu={reports}").series(names)
    assert {dict(labels)["model"] for _, labels in expected} == {"bert", "vit", "t5"}

    uploaded = run_upload(f"--url={exporter.url}", "--hardware=cpu", reports)

    assert "a new run of the default branch" in uploaded.stderr
    exporter.wait_for(lambda scrape: scrape.series(names), expected)


def test_a_bad_file_fails_the_command_and_the_others_are_stored(exporter, tmp_path):
    files = put(tmp_path / "cut.xml", GOOD[:-30]), put(tmp_path / "good.xml", GOOD), "absent.xml"
    result = run_upload("--hardware=cpu", *files, env={"TCID_URL": exporter.url}, cwd=tmp_path, status=1)
    assert "HTTP 422: cut.xml: ends" in result.stderr and "No such file" in result.stderr
    exporter.wait_for(lambda scrape: scrape.counts(), {"bert": counts(3, 1)})


def test_wrong_usage_and_a_wrong_token(exporter, tmp_path):
    args = "--hardware=cpu", put(tmp_path / "junit.xml", GOOD)
    url = f"--url={exporter.url}"
    assert "TCID_TOKEN" in run_upload(url, *args, env={"TCID_TOKEN": ""}, status=2).stderr
    assert "need --run" in run_upload(url, "--shard=1/2", *args, status=2).stderr
    assert "--url must be" in run_upload("--url=ftp://127.0.0.1", *args, status=2).stderr
    refused = run_upload(url, *args, env={"TCID_TOKEN": "stale-token"}, status=1).stderr
    assert "HTTP 401" in refused and "stale-token" not in refused and "trying again" not in refused
    run_upload(url, f"--token-file={put(tmp_path / 'secret', TOKEN)}", *args, env={"TCID_TOKEN": "stale-token"})


def test_each_replica_gets_the_files_also_if_one_is_down(start, config, tmp_path):
    replicas = [start.exporter(config) for _ in range(2)]
    urls = [f"--url={url}" for url in (replicas[0].url, f"http://127.0.0.1:{free_port()}", replicas[1].url)]
    result = run_upload(*urls, "--retries=0", "--hardware=cpu", put(tmp_path / "junit.xml", GOOD), status=1)
    assert "cannot connect" in result.stderr
    for replica in replicas:
        replica.wait_for(lambda scrape: scrape.counts(), {"bert": counts(3, 1)})


@pytest.mark.slow
def test_it_tries_again_and_takes_no_web_page_for_a_receipt(stand_in, tmp_path):
    args = f"--url={stand_in.url}", "--run=1", put(tmp_path / "junit.xml", GOOD)
    stand_in.answers += [(503, "")]
    assert "HTTP 503; trying again" in run_upload(*args).stderr
    assert len(stand_in.queries) == 2
    stand_in.answers += [(200, "<html>Sign in</html>")]
    assert "login page" in run_upload(*args, status=1).stderr


GITHUB = {"GITHUB_RUN_ID": "81", "GITHUB_SHA": "c0", "GITHUB_REF": "refs/heads/main"}
GITLAB = {"CI_PIPELINE_ID": "81", "CI_COMMIT_SHA": "c0", "CI_COMMIT_REF_NAME": "main", "CI_NODE_INDEX": "2"}
JENKINS = {"JENKINS_URL": "https://ci.example/", "BUILD_NUMBER": "81", "GIT_COMMIT": "c0", "GIT_BRANCH": "origin/main"}
BUILDKITE = {"BUILDKITE": "true", "BUILDKITE_BUILD_NUMBER": "81", "BUILDKITE_COMMIT": "c0", "BUILDKITE_BRANCH": "main"}
CIRCLE = {"CIRCLECI": "true", "CIRCLE_WORKFLOW_WORKSPACE_ID": "81", "CIRCLE_WORKFLOW_ID": "82", "CIRCLE_SHA1": "c0"}
CIRCLE |= {"CIRCLE_BRANCH": "main"}
WITH_OPEN_PULL = {"CIRCLE_PULL_REQUEST": "https://code.example/o/r/pull/5"}
AZURE = {"TF_BUILD": "True", "BUILD_BUILDID": "81", "BUILD_SOURCEVERSION": "c0", "SYSTEM_STAGENAME": "__default"}
AZURE |= {"BUILD_SOURCEBRANCH": "refs/heads/main", "SYSTEM_JOBPOSITIONINPHASE": "2", "SYSTEM_TOTALJOBSINPHASE": "3"}
ONCE = {"attempt": "1"}
FORK = {"head_branch": "main", "head_sha": "c1", "head_repository": {"id": 2}, "repository": {"id": 1}}
# The variables, GitHub's event, and how the parameters differ from run 81 of commit c0 on main.
ENVIRONMENTS = [
    (
        GITHUB | {"GITHUB_SERVER_URL": "https://ci.example", "GITHUB_REPOSITORY": "o/r", "GITHUB_RUN_ATTEMPT": "2"},
        None,
        {"attempt": "2", "job_url": "https://ci.example/o/r/actions/runs/81/attempts/2"},
    ),
    (GITHUB | {"GITHUB_JOB": "unit"}, None, {"job": "unit"}),
    (GITHUB | {"GITHUB_REF": "refs/tags/main"}, None, {"branch": "tags/main"}),
    (GITHUB | {"GITHUB_REF": "refs/pull/5/merge", "GITHUB_HEAD_REF": "main"}, None, {"branch": "pull/5"}),
    (GITHUB, {"pull_request": {"number": 5, "head": {"sha": "c1"}}}, {"branch": "pull/5", "commit": "c1"}),
    (GITHUB, {"workflow_run": FORK}, {"branch": "pull/main", "commit": "c1"}),
    (GITHUB, {"issue": {"number": 5, "pull_request": {"url": "u"}}}, {"branch": "pull/5"}),
    (GITLAB | {"CI_JOB_NAME": "unit 2/4"}, None, {"job": "unit", "shard": "2/4"}),
    (GITLAB | {"CI_JOB_NAME": "unit: [arm]"}, None, {"job": "unit: [arm]"}),
    (GITLAB | {"CI_MERGE_REQUEST_IID": "5", "CI_JOB_RETRY_COUNT": "1"}, None, {"branch": "pull/5", "attempt": "2"}),
    (JENKINS | {"BUILD_URL": "https://ci.example/81/"}, None, {"job_url": "https://ci.example/81/"} | ONCE),
    (JENKINS | {"CHANGE_ID": "5", "CHANGE_BRANCH": "main"}, None, {"branch": "pull/5"} | ONCE),
    (JENKINS | {"BRANCH_NAME": "main", "BRANCH_IS_PRIMARY": "true"}, None, {"default_branch": "main"} | ONCE),
    (GITHUB, {"repository": {"default_branch": "trunk"}}, {"default_branch": "trunk"}),
    (GITHUB | {"GITHUB_EVENT_NAME": "workflow_run"}, {"workflow_run": {"event": "push", "head_branch": "main"}}, {}),
    (GITLAB | {"CI_DEFAULT_BRANCH": "develop"}, None, {"default_branch": "develop"}),
    (BUILDKITE | {"BUILDKITE_STEP_KEY": "unit", "BUILDKITE_LABEL": "unit 3.12"}, None, {"job": "unit 3.12"}),
    (CIRCLE | {"CIRCLE_JOB": "unit", "CIRCLE_NODE_INDEX": "0", "CIRCLE_NODE_TOTAL": "1"}, None, {"job": "unit"}),
    (CIRCLE | {"CIRCLE_NODE_INDEX": "1", "CIRCLE_NODE_TOTAL": "4"}, None, {"shard": "2/4"}),
    (CIRCLE | WITH_OPEN_PULL | {"CIRCLE_BRANCH": "topic"}, None, {"branch": "pull/5"}),
    (CIRCLE | WITH_OPEN_PULL, None, {}),
    (CIRCLE | WITH_OPEN_PULL | {"CIRCLE_PR_NUMBER": "5"}, None, {"branch": "pull/5"}),
    (CIRCLE | {"CIRCLE_PR_NUMBER": "5"}, None, {"branch": "pull/5"}),
    (CIRCLE | {"CIRCLE_BRANCH": "", "CIRCLE_TAG": "v1"}, None, {"branch": "tags/v1"}),
    (AZURE | {"SYSTEM_JOBNAME": "Job2", "SYSTEM_JOBATTEMPT": "2"}, None, {"shard": "2/3", "attempt": "2"}),
    (AZURE | {"SYSTEM_PHASENAME": "unit", "SYSTEM_JOBNAME": "mac"}, None, {"job": "unit.mac"}),
    (AZURE | {"BUILD_SOURCEBRANCH": "refs/tags/v1"}, None, {"branch": "tags/v1", "shard": "2/3"}),
    (
        AZURE
        | {"BUILD_SOURCEBRANCH": "refs/pull/5/merge", "SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/main"}
        | {"SYSTEM_COLLECTIONURI": "https://ci.example/org/", "SYSTEM_TEAMPROJECT": "My Shop"},
        None,
        {"branch": "pull/5", "base_branch": "main", "shard": "2/3"}
        | {"job_url": "https://ci.example/org/My%20Shop/_build/results?buildId=81"},
    ),
    (BUILDKITE | {"BUILDKITE_PULL_REQUEST": "5"}, None, {"branch": "pull/5"}),
    (BUILDKITE | {"BUILDKITE_PULL_REQUEST": "false", "BUILDKITE_RETRY_COUNT": "0"}, None, {"attempt": "1"}),
    (BUILDKITE | {"BUILDKITE_PARALLEL_JOB": "0", "BUILDKITE_PARALLEL_JOB_COUNT": "3"}, None, {"shard": "1/3"}),
]


def test_what_each_ci_says_and_that_flags_override_it(stand_in, tmp_path):
    args = f"--url={stand_in.url}", put(tmp_path / "junit.xml", GOOD)
    usual = {"run": "81", "commit": "c0", "branch": "main", "file": "junit.xml"}
    for variables, event, differences in ENVIRONMENTS:
        env = variables | ({"GITHUB_EVENT_PATH": str(put(tmp_path / "event.json", event))} if event else {})
        run_upload(*args, env=env, cwd=tmp_path)
        assert stand_in.queries.pop() == usual | differences, variables

    run_upload(*args, "--branch=a&b", "--run=x", env=JENKINS, cwd=tmp_path)
    assert stand_in.queries.pop() == usual | {"branch": "a&b", "run": "x"} | ONCE


@pytest.mark.parametrize(
    "variables, event",
    [
        ({"CI": "true"}, None),
        ({"TEAMCITY_VERSION": "2026.1"}, None),
        (JENKINS | {"GIT_BRANCH": ""}, None),
        (JENKINS | {"GIT_BRANCH": "origin/HEAD"}, None),
        (GITHUB | {"GITHUB_EVENT_NAME": "repository_dispatch"}, None),
        (GITHUB | {"GITHUB_EVENT_NAME": "deployment_status", "GITHUB_REF": ""}, None),
        (GITHUB, {"workflow_run": {"event": "issue_comment", "head_branch": "main"}}),
        (GITHUB, {"workflow_run": {"event": "workflow_run", "head_branch": "main"}}),
    ],
)
def test_inside_a_ci_nothing_is_sent_without_a_branch(stand_in, tmp_path, variables, event):
    args = f"--url={stand_in.url}", put(tmp_path / "junit.xml", GOOD)
    env = variables | ({"GITHUB_EVENT_PATH": str(put(tmp_path / "event.json", event))} if event else {})
    assert "give --branch" in run_upload(*args, env=env, status=2).stderr
    assert not stand_in.queries
    run_upload(*args, "--branch=pull/5", env=env)
    assert stand_in.queries.pop()["branch"] == "pull/5"
