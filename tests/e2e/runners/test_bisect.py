"""`bisect`, with real git and real pytest."""

import http.server
import json
import os
import re
import signal
import subprocess
import threading

import pytest

from harness import toy_projects as toys
from harness.drops import put
from harness.exporter import SANITIZERS, run
from harness.openapi import Api
from harness.paths import EXPORTER
from harness.uploads import TOKEN, run_upload, upload, upload_config
from harness.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.slow

TESTS = """
import shop

@pytest.mark.parametrize("name", ["a b"])
def test_total(name):
    step("total")
    assert not os.path.exists(os.environ["CALLS"] + ".outage")
    shop.total()

@pytest.mark.parametrize("name", ["a c"])
def test_other(name):
    pass
"""
WORKS = "def total(): return 1\n"
BROKEN = "def total(): raise KeyError('price')\n"
GIT_SETTINGS = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_SYSTEM": "/dev/null"}


class Ci:
    """A repository whose nightly runs go to an exporter."""

    def __init__(self, project, exporter):
        self.project, self.exporter, self.folder, self.runs = project, exporter, project.folder, 0
        project.env |= GIT_SETTINGS | {"TCID_TOKEN": TOKEN}
        self.daemon = f"--url={exporter.url}", "--hardware=cpu"
        put(self.folder / ".gitignore", "calls*\nreports\nstdout.txt\n__pycache__\nbuild\n")
        self.git("init", "--initial-branch=main")

    def git(self, *args):
        command = ["git", "-c", "user.name=CI", "-c", "user.email=ci@example.com", *args]
        env = os.environ | GIT_SETTINGS
        return subprocess.run(command, cwd=self.folder, env=env, check=True, capture_output=True, text=True).stdout

    def commit(self, shop=None, count=1):
        if shop is not None:
            put(self.folder / "shop.py", shop)
        for _ in range(count):
            self.git("add", "--all")
            self.git("commit", "--allow-empty", "-m", f"Change {os.urandom(4).hex()}")
        return self.git("rev-parse", "HEAD").strip()

    def test(self):
        subprocess.run(["rm", "-rf", "reports", "__pycache__"], cwd=self.folder, check=True)
        self.project.run_tests().confirm("--times=1")
        self.runs += 1

    def nightly(self):
        self.test()
        place = "--branch=main", f"--run={self.runs}", f"--commit={self.git('rev-parse', 'HEAD').strip()}"
        run_upload(*self.daemon, *place, "reports", cwd=self.folder)

    def words(self, *flags, command=None):
        return "bisect", "--runner", self.project.runner, *self.daemon, *flags, "--", *(command or self.project.command)

    def state(self):
        return self.git("status", "--porcelain=2", "--branch")

    def bisect(self, *flags, status=0, **options):
        before = self.state()
        words = self.words("--times=2", *flags, **options)
        result = run(*words, cwd=self.folder, env=self.project.variables(), status=status)
        assert self.state() == before
        return result

    def alerts(self):
        self.exporter.get("/api/v1/bisections?hardware=cpu")  # It waits for the uploads.
        scrape = self.exporter.scrape()
        assert scrape.label_values("tcid_finding", "alertname") <= {"TcidModelRegression"}
        return sorted(scrape.label_values("tcid_finding", "description"))


@pytest.fixture
def ci(start, tmp_path):
    ci = Ci(toys.python_project(tmp_path / "shop", test_a=TESTS), start.exporter(upload_config(tmp_path)))
    ci.commit(WORKS)
    ci.nightly()
    return ci


def break_it(ci):
    ci.commit(count=2)
    culprit = ci.commit(BROKEN)
    ci.commit(count=2)
    ci.nightly()
    return culprit


@pytest.mark.asan
def test_the_culprit_reaches_the_alert_and_stays_with_it(ci):
    culprit = break_it(ci)
    assert f"culprit {culprit}: Change" in ci.bisect().stdout
    [alert] = ci.alerts()
    assert "It was confirmed" in alert and alert.endswith(f"Bisected to commit {culprit[:12]}.")
    ci.nightly()
    assert ci.alerts() == [alert]
    assert "No open regression needs a bisection" in ci.bisect().stdout


def test_the_incident_shows_the_reruns_and_the_verdict_also_once_it_is_closed(ci):
    culprit, api = break_it(ci), Api(ci.exporter)
    [wanted] = api.get("/api/v1/bisections?hardware=cpu")["bisections"]
    ci.bisect()
    for state in ("open", "closed"):
        ci.alerts()
        incident = api.get(f"/api/v1/incidents/{wanted['incident']}")
        assert (incident["state"], incident["confirmed"], incident["failed_reruns"]) == (state, True, 1)
        assert incident["verdicts"] == [{"kind": "culprit", "commit": culprit, "pull_request": None}]
        page = ci.exporter.get(f"/incidents/{wanted['incident']}").text
        assert "confirmed by 1 re-run" in page and f"culprit: commit {culprit[:12]}" in page
        assert "huggingface" not in page
        ci.commit(WORKS)
        ci.nightly()


def test_the_culprit_is_a_link_into_the_configured_repository(start, tmp_path):
    exporter = start.exporter(upload_config(tmp_path, repository_url="https://gitlab.example/shop/cart"))
    ci = Ci(toys.python_project(tmp_path / "shop", test_a=TESTS), exporter)
    ci.commit(WORKS)
    ci.nightly()
    link = f"https://gitlab.example/shop/cart/-/commit/{ci.commit(BROKEN)}"
    ci.nightly()
    ci.bisect()
    assert f"({link})." in ci.alerts()[0]
    page = exporter.get("/incidents").text
    assert re.search(f'href="{link}"[^>]*>(<[^>]*>)*culprit', page)


def test_one_test_of_an_incident_is_bisected_and_each_of_its_alerts_says_so(ci):
    toys.python_project(ci.folder, test_b="import shop\ndef test_too():\n    step('too')\n    shop.total()")
    ci.commit()
    ci.nightly()
    culprit = break_it(ci)
    before = ci.project.calls()
    ci.bisect()
    assert set(ci.project.calls() - before) == {"total"}
    assert [f"Bisected to commit {culprit[:12]}" in alert for alert in ci.alerts()] == [True, True]


def test_models_that_share_only_a_vague_message_each_get_their_own_culprit(ci):
    source = "def test_price(): assert 1 == {}"
    toys.python_project(ci.folder, test_b=source.format(1), test_c=source.format(1))
    ci.commit()
    ci.nightly()
    culprits = []
    for module in ("test_b", "test_c"):
        toys.python_project(ci.folder, **{module: source.format(22)})
        culprits.append(ci.commit()[:12])
    ci.nightly()
    ci.bisect()
    assert [re.findall(r"Bisected to commit (\w+)", alert) for alert in ci.alerts()] == [[it] for it in culprits]
    assert len(ci.exporter.scrape().label_values("tcid_finding", "incident")) == 1


def test_a_break_that_follows_a_flake_of_its_test_is_not_given_an_earlier_culprit(ci):
    source = "def test_too():\n    {}"
    flakes_once = "if not os.path.exists('calls.once'): open('calls.once', 'w'); raise OSError('busy')"
    toys.python_project(ci.folder, test_b=source.format(flakes_once))
    ci.commit()
    ci.nightly()
    toys.python_project(ci.folder, test_b=source.format("raise OSError('busy')"))
    first = ci.commit(BROKEN)
    ci.nightly()
    toys.python_project(ci.folder, test_b=source.format("raise KeyError('price')"))
    ci.commit()
    ci.nightly()
    ci.bisect()
    blamed = [alert.partition(" Exception")[0] for alert in ci.alerts() if f"Bisected to commit {first[:12]}" in alert]
    assert ["test_total" in tests for tests in blamed] == [True]


def test_a_later_break_that_joins_the_incident_gets_its_own_culprit(ci):
    source = "def test_too(): {}"
    toys.python_project(ci.folder, test_b=source.format("pass"))
    first = break_it(ci)
    ci.bisect()
    toys.python_project(ci.folder, test_b=source.format("raise KeyError('price')"))
    second = ci.commit()
    ci.nightly()
    assert ["Bisected" in alert for alert in ci.alerts()] == [True, False]
    assert len(ci.exporter.scrape().label_values("tcid_finding", "incident")) == 1
    ci.bisect()
    assert [alert[-13:-1] for alert in ci.alerts()] == [first[:12], second[:12]]


def test_a_flake_just_before_the_break_does_not_mislead_it(ci):
    ci.commit("import os\ndef total():\n    if os.path.exists('calls.flake'): raise KeyError('price')")
    flake = put(ci.folder / "calls.flake", "")
    ci.nightly()
    flake.unlink()
    culprit = break_it(ci)
    assert f"culprit {culprit}" in ci.bisect().stdout


def test_commits_that_do_not_build_or_fail_otherwise_are_skipped(ci):
    ci.commit("def total(:", count=2)
    ci.commit("def total(): raise OSError()")
    ci.commit(WORKS)
    culprit = ci.commit(BROKEN)
    ci.commit("def total(:")
    ci.commit(BROKEN)
    ci.nightly()
    assert f"culprit {culprit}" in ci.bisect().stdout


def test_no_commit_is_blamed_if_the_one_before_it_does_not_build(ci):
    ci.commit("def total(:")
    ci.commit(BROKEN)
    ci.nightly()
    assert "no culprit: it is one of the 2 commits" in ci.bisect().stdout
    assert "Bisected" not in ci.alerts()[0]


def test_it_says_that_a_module_which_cannot_be_imported_is_not_bisected(ci):
    ci.project.command.append("--continue-on-collection-errors")
    toys.python_project(ci.folder, test_b="@pytest.mark.parametrize('n', range(30))\ndef test_it(n): pass")
    for shop in (WORKS, "def total(:", None):
        ci.commit(shop)
        ci.nightly()
    assert "tests.test_a\n  not bisected: it names no single test" in ci.bisect().stdout


def test_it_follows_a_merge_to_the_commit_in_its_branch(ci):
    ci.git("checkout", "-b", "feature")
    ci.commit()
    culprit = ci.commit(BROKEN)
    ci.commit()
    ci.git("checkout", "main")
    ci.commit(count=2)
    ci.git("merge", "--no-ff", "feature")
    ci.commit()
    ci.nightly()
    ci.git("checkout", "--detach", "HEAD~")
    assert f"culprit {culprit}" in ci.bisect().stdout


def test_the_ends_tell_a_change_in_the_machine_from_a_flake(ci):
    ci.commit(count=2)
    outage = put(ci.folder / "calls.outage", "")
    ci.nightly()
    outage.unlink()
    assert "flaky: it now passes" in ci.bisect().stdout
    assert "Bisection took 1 test for flaky." in ci.alerts()[0]
    outage.touch()
    assert "the machine has changed" in ci.bisect().stdout
    assert "The last good commit now fails too" in ci.alerts()[0]


def test_a_test_that_passes_alone_is_bisected_with_its_suite(ci):
    ci.commit()
    toys.python_project(ci.folder, test_0="import shop\ndef test_spoils(): shop.total = None")
    culprit = ci.commit()
    for _ in range(3):
        ci.commit()
        ci.nightly()
    assert f"culprit {culprit}" in ci.bisect().stdout


def test_a_compiled_project_is_built_on_each_commit(start, tmp_path):
    project = toys.Project(tmp_path / "shop", "ctest", ["ctest", "--test-dir", "build"])
    project.command += ["--output-junit", str(project.reports / "ctest.xml")]
    put(project.folder / "build/CTestTestfile.cmake", "add_test(total sh program)")
    ci = Ci(project, start.exporter(upload_config(tmp_path)))
    build = "sh -n shop.py && cp shop.py build/program"
    commits = [ci.commit("true")]
    subprocess.run(build, shell=True, cwd=ci.folder, check=True)
    ci.nightly()
    commits += [ci.commit(source) for source in ("true;", "if", "true", "false", "false;")]
    subprocess.run(build, shell=True, cwd=ci.folder, check=True)
    ci.nightly()
    assert f"culprit {commits[4]}" in ci.bisect(f"--build={build}").stdout


@pytest.mark.parametrize("run_folder", ["build-{}", "."])
def test_the_verdict_joins_a_run_that_came_through_a_folder(start, tmp_path, run_folder):
    (tmp_path / "drops").mkdir()
    exporter = start.exporter(upload_config(tmp_path, others=[{"hardware": "cpu", "path": tmp_path / "drops"}]))
    ci = Ci(toys.python_project(tmp_path / "shop", test_a=TESTS), exporter)
    commits = []
    for number, shop in enumerate((WORKS, BROKEN, BROKEN)):
        commits.append(commit := ci.commit(shop))
        ci.test()
        report = (ci.project.reports / "junit.xml").read_text()
        stated = f'<properties><property name="commit" value="{commit}"/></properties><testcase '
        put(tmp_path / "drops" / run_folder.format(number) / "junit.xml", report.replace("<testcase ", stated, 1))
        exporter.wait_for(lambda scrape: scrape.label_values("tcid_run_info", "commit"), {commit})
    ci.bisect()
    assert f"Bisected to commit {commits[1][:12]}" in ci.alerts()[0]


def test_a_dirty_checkout_is_refused_and_a_shallow_one_explained(ci, tmp_path):
    break_it(ci)
    ci.git("clone", "--depth=1", f"file://{ci.folder}", tmp_path / "shallow")
    put(ci.folder / "shop.py", "# Unsaved work.")
    assert "uncommitted changes (M shop.py)" in ci.bisect(status=2).stderr
    assert (ci.folder / "shop.py").read_text() == "# Unsaved work."
    ci.folder = tmp_path / "shallow"
    assert "shallow" in (errors := ci.bisect(status=2).stderr) and "git fetch --unshallow" in errors


def test_the_checkout_is_restored_after_a_signal_the_time_limit_and_an_error(ci):
    break_it(ci)
    before = ci.state()
    hangs = ["sh", "-c", "echo spoilt >>shop.py; touch calls.hanging; sleep 600"]
    env = os.environ | SANITIZERS | ci.project.variables()
    with subprocess.Popen([EXPORTER, *ci.words(command=hangs)], cwd=ci.folder, env=env) as bisect:
        wait_until((ci.folder / "calls.hanging").exists)
        bisect.terminate()
        assert bisect.wait(PATIENCE) == 128 + signal.SIGTERM
    assert ci.state() == before
    assert "the time limit was reached" in ci.bisect("--time-limit=2s", command=hangs).stdout
    assert "cannot start no-such-program" in ci.bisect(command=["no-such-program"], status=2).stderr
    assert "the command does not run it" in ci.bisect(command=["true"]).stdout


def test_only_a_hash_from_the_daemon_reaches_git(ci):
    break_it(ci)
    [wanted] = json.loads(ci.exporter.get("/api/v1/bisections?hardware=cpu").body)["bisections"]
    ci.git("branch", "abcdef12")
    bad_commits = f"--output={ci.folder}/pwned", "main", "HEAD^{/Change}", "abcdef12", ""
    answer = json.dumps({"bisections": [wanted | {"bad_commit": commit} for commit in bad_commits]}).encode()

    class Daemon(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(answer)

    with http.server.HTTPServer(("127.0.0.1", 0), Daemon) as daemon:
        threading.Thread(target=daemon.handle_request, daemon=True).start()
        ci.daemon = f"--url=http://127.0.0.1:{daemon.server_port}", "--hardware=cpu"
        before = ci.project.calls()
        assert ci.bisect().stdout.count("not bisected: ") == len(bad_commits)
    assert ci.project.calls() == before


def test_a_verdict_needs_the_token_and_a_hash(ci):
    break_it(ci)
    ci.project.env["TCID_TOKEN"] = "another"
    assert "the verdict was not stored" in ci.bisect(status=1).stderr
    body = json.dumps({"bisected": [{"model": "m", "test": "t", "kind": "culprit", "commit": "<b>"}]})
    assert "a culprit its commit" in upload(ci.exporter, body, status=422, run="9", file="bisect.json").text
