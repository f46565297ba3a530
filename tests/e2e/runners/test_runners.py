"""`confirm` with each real test runner."""

import json

import pytest

from harness import toy_projects as toys
from harness.drops import put
from harness.exporter import metrics, run
from harness.uploads import NO_CI

pytestmark = pytest.mark.slow

PROJECTS = "pytest", "xdist", "go", "gotestsum", "gtest", "ctest", "jest", "jest_with_templates", "vitest"


def gate(project):
    """The verdict against a base with no runs, for which every failure is new."""
    (project.folder / "base").mkdir(exist_ok=True)
    flags = "--source=cpu=base", "--hardware=cpu", "--format=json", "reports"
    [suite] = json.loads(run("gate", *flags, cwd=project.folder, env=NO_CI, status=(0, 3)).stdout)["suites"]
    return suite


def total(verdict):
    return sum(verdict["counts"][status] for status in ("passed", "failed", "skipped", "error"))


@pytest.mark.parametrize("name", PROJECTS)
def test_only_the_failed_tests_run_again_until_they_pass(tmp_path, name):
    project = getattr(toys, f"{name}_project")(tmp_path).run_tests()
    first = {path: path.read_bytes() for path in project.reports.iterdir()}
    before, once = gate(project), project.calls()
    assert len(before["new"]) == 3

    project.confirm("--times=2")

    assert project.calls() == dict(once) | {"broken": 3, "flaky": 2, "flaky2": 2}
    assert {path: path.read_bytes() for path in first} == first
    assert sorted(path.name for path in project.reports.iterdir() if path.is_dir()) == ["attempt-2", "attempt-3"]
    assert not list(tmp_path.rglob("pwned"))
    after = gate(project)
    [broken] = after["new"]
    assert broken["test"] in [failure["test"] for failure in before["new"]]
    assert total(after) == total(before) and after["counts"]["skipped"] == 0 and after["notes"] == before["notes"]
    project.reports.rename(put(tmp_path / "drops/build-1/.keep", "").with_name("reports"))
    scrape = metrics(f"--source=cpu={tmp_path}/drops")
    assert len(scrape.select("tcid_failing_test_since_timestamp_seconds")) == 1
    assert len(scrape.select("tcid_test_flake_ratio")) >= 2


def test_a_collection_error_stays_a_failure_beside_a_flake(tmp_path):
    project = toys.python_project(tmp_path, test_a="def test_it(): step('flaky')", test_b="import nothing_like_it")
    project.command.append("--continue-on-collection-errors")
    assert "error of a whole file or package (1)\n  tests.test_b" in project.run_tests().confirm().stdout
    assert [failure["test"] for failure in gate(project)["new"]] == ["tests.test_b"]


def test_a_go_build_error_and_a_panic_stay_failures(tmp_path):
    panics = 'func TestA(t *testing.T) { t.Run("x", func(t *testing.T) { if isFirst("panic") { panic("no") } }) }\n'
    project = toys.go_module(tmp_path, cart=panics + 'func TestLater(t *testing.T) { step(t, "ok") }', tax="oops")
    before = gate(project.run_tests())["new"]
    assert "it had crashed its process (1)" in project.confirm().stdout
    assert project.calls() == {"panic": 2}
    assert gate(project)["new"] == before and len(before) == 2


def test_a_go_test_that_passes_in_a_process_that_then_fails_stays_a_failure(tmp_path):
    main = 'func TestMain(m *testing.M) { m.Run(); os.Exit(1) }\nfunc TestA(t *testing.T) { step(t, "flaky") }'
    project = toys.go_module(tmp_path, cart=main).run_tests()
    project.confirm()
    assert project.calls() == {"flaky": 2} and len(gate(project)["new"]) == 1


def test_of_two_jest_tests_with_the_same_titles_the_one_that_failed_gets_the_rerun(tmp_path):
    project = toys.jest_project(tmp_path)
    for name, label in {"cart": "ok", "tax": "flaky"}.items():
        put(tmp_path / f"{name}.test.js", toys.JS_STEP + f'describe("sum", () => test("rounds", step("{label}")));')
    project.run_tests().confirm(command=project.command[:2])
    assert gate(project)["counts"] == {"passed": 2, "failed": 0, "skipped": 0, "error": 0}
