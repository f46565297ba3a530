"""What `confirm` does whatever the runner is. It is pytest here."""

import os
import signal
import subprocess

import pytest

from harness import drops
from harness.exporter import SANITIZERS, run
from harness.paths import EXPORTER
from harness.server import free_port
from harness.toy_projects import python_project
from harness.uploads import run_upload, upload_config
from harness.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.slow

EACH = "@pytest.mark.parametrize('label', {!r})\ndef test_it(label): step(label)\n"
# Its child holds on until it is killed.
HANGS = ["sh", "-c", "(trap '' TERM; exec sleep 600) & echo $! >child.tmp; mv child.tmp child; wait"]


def project_with(folder, *labels):
    return python_project(folder, test_a=EACH.format(labels)).run_tests()


def attempts(project):
    return sorted(str(path.relative_to(project.reports)) for path in project.reports.glob("attempt-*/*"))


def has_ended(pid_file):
    try:
        with open(f"/proc/{pid_file.read_text().strip()}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.asan
def test_it_tries_three_times_and_sums_up(tmp_path):
    project = project_with(tmp_path, "broken", "flaky", "ok")
    result = project.confirm()
    assert result.stdout.splitlines() == [
        "Of 2 failures, 1 failed again and 1 passed on a re-run.",
        "",
        "Failed again in 3 re-runs (1)",
        "  tests.test_a::test_it[broken]",
        "",
        "Passed on a re-run (1)",
        "  tests.test_a::test_it[flaky]",
        "",
        *(f"Wrote reports/attempt-{number}" for number in (2, 3, 4)),
    ]
    assert "re-run 1 of 3: 2 tests" in result.stderr and "re-run 3 of 3: 1 test" in result.stderr


def test_with_no_failure_it_starts_nothing(tmp_path):
    assert "No test is failing" in project_with(tmp_path, "ok").confirm(command=["no-such-program"]).stdout


def test_a_missing_program_or_report_is_refused(tmp_path):
    project = python_project(tmp_path, test_a=EACH.format(["broken"]))
    assert "reports: " in project.confirm(status=2).stderr
    project.reports.mkdir()
    assert "reports has no report" in project.confirm(status=2).stderr
    assert "cannot start no-such-program" in project.run_tests().confirm(command=["no-such-program"], status=2).stderr


@pytest.mark.parametrize("source", ["def test_other(): pass", "@pytest.mark.skip\n" + EACH.format(["flaky"]), "oops("])
def test_a_rerun_that_does_not_run_the_test_proves_nothing(tmp_path, source):
    project = project_with(tmp_path, "flaky")
    python_project(tmp_path, test_a=source)
    assert "the command did not run it (1)" in project.confirm().stdout
    assert attempts(project) == []


def test_a_command_that_overwrites_the_first_report_loses_nothing(tmp_path):
    project = project_with(tmp_path, "flaky", "ok")
    first = (project.reports / "junit.xml").read_bytes()
    project.confirm(command=["sh", "-c", 'echo "<testsuite/>" >reports/junit.xml; exec "$@"', "sh", *project.command])
    assert (project.reports / "junit.xml").read_bytes() == first and attempts(project) == ["attempt-2/junit.xml"]


def test_the_words_of_the_command_arrive_as_they_are(tmp_path):
    words = ["[a,b]", "", "--", "gate", "--times=1", "$HOME"]
    project_with(tmp_path, "flaky").confirm(command=["sh", "-c", 'printf "%s\\n" "$@" >words', "sh", *words])
    assert (tmp_path / "words").read_text().splitlines()[: len(words)] == words


def test_the_passes_of_an_earlier_job_in_the_same_workspace_hide_nothing(tmp_path):
    project = project_with(tmp_path, "flaky")
    project.confirm()
    assert "No test is failing" in project.confirm().stdout
    python_project(tmp_path, test_a=EACH.format(["flaky"]).replace("step(label)", "step('broken')")).run_tests()
    assert "Failed again in 1 re-run (1)" in project.confirm("--times=1").stdout
    assert attempts(project) == ["attempt-2/junit.xml"]
    assert "<failure" in (project.reports / "attempt-2/junit.xml").read_text()


def test_one_command_does_not_speak_for_several_cells_of_a_matrix(tmp_path):
    project = project_with(tmp_path, "flaky")
    drops.put(project.reports / "windows/junit.xml", (project.reports / "junit.xml").read_text())
    assert "it is in several reports" in project.confirm().stdout
    assert project.calls() == {"flaky": 1}


def test_in_a_mass_failure_it_tries_a_sample_of_each_cause(tmp_path):
    rare = "def test_rare():\n    step('rare')\n    raise KeyError('price')\n"
    project = python_project(tmp_path, test_a=EACH.format([f"broken{n}" for n in range(40)]), test_z=rare).run_tests()
    assert "not in the sample (--max-tests) (37)" in project.confirm("--max-tests=4", "--times=1").stdout
    again = {label for label, count in project.calls().items() if count == 2}
    assert len(again) == 4 and "rare" in again


def test_the_time_limit_ends_the_command_and_its_children(tmp_path):
    project = project_with(tmp_path, "broken")
    assert "Not run again in time (--time-limit) (1)" in project.confirm("--time-limit=2s", command=HANGS).stdout
    wait_until(lambda: has_ended(tmp_path / "child"))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_command_and_its_children(tmp_path, ending):
    project = project_with(tmp_path, "broken")
    command = [EXPORTER, "confirm", "--runner=pytest", "reports", "--", *HANGS]
    (tmp_path / "tmp").mkdir()
    env = os.environ | SANITIZERS | project.variables() | {"TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen(command, cwd=tmp_path, env=env) as confirm:
        wait_until((tmp_path / "child").exists)
        confirm.send_signal(ending)
        assert confirm.wait(PATIENCE) == 128 + ending
    wait_until(lambda: has_ended(tmp_path / "child"))
    assert not list((tmp_path / "tmp").iterdir())


def test_with_a_daemon_it_leaves_out_what_fails_on_the_base_and_the_gate_takes_the_upload(start, tmp_path):
    exporter = start.exporter(upload_config(tmp_path / "exporter"))
    daemon = f"--url={exporter.url}", "--hardware=cpu"
    project = project_with(tmp_path, "broken", "ok")
    run_upload(*daemon, "--branch=main", "--run=1", "reports", cwd=tmp_path)

    project = project_with(tmp_path, "broken", "ok", "flaky")
    assert "it already fails on the base (1)\n  tests.test_a::test_it[broken]" in project.confirm(*daemon).stdout
    assert project.calls() == {"broken": 2, "ok": 2, "flaky": 2}
    run_upload(*daemon, "--branch=pull/1", "--run=2", "--attempt=1", "reports", cwd=tmp_path)
    assert exporter.get("/api/v1/gate?branch=pull/1&check=1").status == 200
    run("gate", *daemon, "reports", cwd=tmp_path, env=project.variables())


def test_a_daemon_that_does_not_answer_only_costs_time(tmp_path):
    project = project_with(tmp_path, "flaky")
    result = project.confirm(f"--url=http://127.0.0.1:{free_port()}", "--hardware=cpu", "--retries=0")
    assert "every failure runs again" in result.stderr and project.calls() == {"flaky": 2}
