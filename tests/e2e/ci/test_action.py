"""action.yml by itself: its inputs, its download, its comment, and the example in docs/ci.md."""

import contextlib
import itertools
import re

import pytest

from harness.ci_jobs import ARCHIVE, VERSION, Change, Machine, Repository, put_release
from harness.drops import case, cases, junit, put
from harness.github_actions import ACTION, ACTION_REPOSITORY, WorkflowRun, event_of
from harness.github_site import GitHubSite
from harness.paths import ROOT
from harness.recipes import code_blocks
from harness.uploads import TOKEN, upload, upload_config

HEAD = "c" * 40
SECRET = "made-up-pin-4711"
BCRYPT_OF_SECRET = "$2b$04$92rvtArsWbYKjURBwfku3eFR10Lqx/axn954Os8X7qUyIZSBHauAe"
numbers = itertools.count(1)


def report(failed):
    return junit(cases("bert", 30 - failed, failed))


@pytest.fixture(scope="module")
def exporter(tmp_path_factory, start_for_module):
    """Main has one old failure."""
    exporter = start_for_module.exporter(upload_config(tmp_path_factory.mktemp("config"), redact=[r"made-up-pin-\d+"]))
    upload(exporter, report(1), hardware="linux", branch="main")
    return exporter


@pytest.fixture
def number(site):
    site.heads[number := next(numbers)] = HEAD
    return number


@pytest.fixture
def act(tmp_path, site, exporter, number):
    """Runs a pull request's job whose only step is the action."""

    def act(text=report(1), path="reports/junit.xml", site=site, env=None, **inputs):
        machine = Machine(tmp_path)
        machine.env |= env or {}
        put(machine.workspace / path, text)
        inputs = {"url": exporter.url, "hardware": "linux"} | {k.replace("_", "-"): v for k, v in inputs.items()}
        job = {"permissions": {"pull-requests": "write"}, "steps": [{"uses": ACTION_REPOSITORY, "with": inputs}]}
        run = WorkflowRun(tmp_path, site, event_of("pull_request", Change(HEAD, HEAD), number), secrets={})
        return run.run_job("test", job, machine=machine)

    return act


@pytest.mark.slow
def test_the_manuals_example_takes_a_project_from_nothing_to_a_gated_pull_request(start, site, number, tmp_path):
    config, workflow = (text for language, text in code_blocks("docs/ci.md") if language == "yaml")
    put(tmp_path / "upload-token", TOKEN)
    exporter = start.exporter(f"--config.file={put(tmp_path / 'exporter.yml', config)}")
    workflow, repository = workflow.replace("https://tcid.example", exporter.url), Repository(tmp_path / "repository")

    def run(*event):
        return WorkflowRun(tmp_path, site, event_of(*event), {"TCID_TOKEN": TOKEN}, repository).run(workflow)

    run("push", repository.push()).assert_failed()
    change = repository.propose("broken/card")
    site.heads[number] = change.head
    run("pull_request", change, number).assert_failed("test")

    (comment,) = site.comments_on(number)
    assert "1 new failure" in comment and "test_card" in comment


def test_the_manual_has_every_input_and_the_examples_name_this_version():
    page = (ROOT / "docs/ci.md").read_text()
    first_cells = "".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
    assert sorted(re.findall(r"`(.*?)`", first_cells)) == sorted(ACTION["inputs"])
    texts = page + "".join(path.read_text() for path in (ROOT / "examples").iterdir())
    assert set(re.findall(r"tcid_exporter(?:@v|-)(\d+\.\d+\.\d+)", texts)) == {VERSION}


def test_the_comment_is_found_on_any_page_and_no_one_elses_is_changed(act, site, number):
    act(report(2))
    own = site.comments.pop()
    others = [site.add_comment(number, own["body"], "User")["body"] for _ in range(150)]
    site.add_comment(number, own["body"])

    assert act(report(1)).passed

    *before, last = site.comments_on(number)
    assert before == others and "The gate passes" in last and "The gate fails" in own["body"]


def test_each_suite_has_its_own_comment(act, site, number):
    for suite in "tests", "slow tests --> $(id)", "tests":
        act(report(0), suite=suite)
    assert [len(it.splitlines()[0].split("-->")) for it in site.comments_on(number)] == [2, 2]


def test_a_run_of_an_older_commit_leaves_the_comment_alone(act, site, number):
    site.heads[number] = "d" * 40
    job = act(report(2))
    assert not job.passed and "1 new failure" in job.summary and site.comments_on(number) == []


def test_a_long_verdict_fits_in_a_comment(act, site, number):
    act(junit(*(case("unit", f"test_{it}_{'x' * 200}", "failed", f"{'y' * 300} e{it}") for it in range(500))))
    (comment,) = site.comments_on(number)
    assert "500 new failures" in comment


def test_the_other_inputs_reach_the_command(act, site, number):
    few = junit(cases("bert", 3))
    where = {"path": "a b/out/junit.xml", "working_directory": "a b", "reports": "out", "comment": False}
    assert not act(few, **where).passed
    assert act(few, allow_subset=True, **where).passed
    assert site.comments_on(number) == []


def test_a_folder_without_reports_fails(act):
    job = act(path="elsewhere/junit.xml")
    assert not job.passed and "results are missing" in job.summary


@pytest.mark.parametrize("failed", [0, 1])
def test_without_an_address_as_in_a_fork_every_failure_is_new(act, failed):
    job = act(report(failed), url="")
    assert job.passed == (failed == 0) and "every failure counts as new" in job.summary, job.log


def test_no_comment_holds_what_the_exporter_masks_even_if_it_cannot_be_asked(act, site, number, unreachable):
    leaking = junit(cases("bert", 30), case("unit", "test_login", "failed", f"refused {SECRET}"))
    for inputs in {}, {"url": unreachable, "token": TOKEN}:
        assert not act(leaking, **inputs).passed
        (comment,) = site.comments_on(number)
        assert "1 new failure" in comment and SECRET not in comment


def test_a_password_in_the_address_is_used_and_never_shown(act, start, site, number, tmp_path):
    users = {"basic_auth_users": {"ci": BCRYPT_OF_SECRET}}
    exporter = start.exporter(upload_config(tmp_path), f"--web.config.file={put(tmp_path / 'web.yml', users)}")
    upload(exporter, report(1), hardware="linux", branch="main")

    job = act(url=f"http://ci:{SECRET}@{exporter.address}", token=TOKEN)
    assert job.passed and "::warning::" not in job.log and exporter.address in job.summary, job.log
    assert SECRET not in job.log + job.summary + site.comments_on(number)[0]

    of_fork = act(url=exporter.url)
    assert not of_fork.passed and "it needs a password" in of_fork.log and "1 new failure" in of_fork.summary


def test_a_refused_upload_is_a_warning_and_the_verdict_still_decides(act):
    job = act(token="made-up-wrong-token")
    assert job.passed and "::warning::The reports were not all uploaded" in job.log


def test_the_tests_that_run_again_get_their_words_as_given_and_no_token(act, tmp_path):
    command = f"""sh -c 'env >"$0"; echo "$1" >>"$0"' '{tmp_path}/seen' "$HOME *" """
    act(report(2), token=TOKEN, runner="pytest", command=command)
    seen = (tmp_path / "seen").read_text()
    assert seen.endswith("\n$HOME *\n") and TOKEN not in seen and GitHubSite.WRITE_TOKEN not in seen


def test_a_command_with_an_open_quote_is_not_run(act, tmp_path):
    job = act(report(2), runner="pytest", command=f"""sh -c 'touch "$0"' '{tmp_path}/ran' 'open""")
    assert "::warning::The failed tests were not run again" in job.log and "1 new failure" in job.summary
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "inputs, words",
    [
        ({"hardware": ""}, "The input hardware is needed"),
        ({"url": "", "token": TOKEN}, "Give the input url"),
        ({"env": {"RUNNER_OS": "macOS"}}, "On macOS/X64, use curl"),
        ({"env": {"RUNNER_ARCH": "ARM64"}}, f"Could not download tcid_exporter-{VERSION}.linux-arm64.tar.gz"),
    ],
)
def test_a_wrong_set_up_fails_and_says_why(act, inputs, words):
    job = act(**inputs)
    assert not job.passed and re.search(f"^::error::.*{words}", job.log, re.MULTILINE), job.log


def test_a_damaged_archive_is_refused_and_another_release_can_be_named(act, site, tmp_path):
    with (put_release(tmp_path / "damaged") / ARCHIVE).open("ab") as archive:
        archive.write(b"\0")
    with contextlib.closing(GitHubSite(tmp_path / "damaged")) as damaged:
        job = act(site=damaged)
        assert not job.passed and "does not have the release's checksum" in job.log and job.summary == ""
        assert act(site=damaged, release_url=f"{site.url}/files/", comment=False).passed
