"""Which JUnit records are one test, as the running daemon serves them. All reports are made up."""

import pytest

from harness.drops import case, cases, counts, junit, put
from harness.exporter import run, write_config

DAYS = ("2025-03-01", "2025-03-02", "2025-03-03")


def at(minute, *body):
    """A pytest report, from a runner of its own."""
    return junit(*body, timestamp=f"2025-03-01T10:{minute:02}:00+00:00", hostname=f"fv-az{minute}-417")


def suites(*reports):
    inner = (report.split("<testsuites>")[1].split("</testsuites>")[0] for report in reports)
    return f"<testsuites>{''.join(inner)}</testsuites>"


@pytest.fixture
def serve(tmp_path, start):
    """Takes each day's files, and returns a scrape of the last day."""

    def serve_days(*days):
        for date, files in zip(DAYS, days):
            for path, report in files.items():
                put(tmp_path / "drops" / date / path, report)
        config = write_config(tmp_path / "exporter.yml", sources=[{"hardware": "ci", "path": "drops", "wait": 0}])
        exporter = start.exporter(config)
        return exporter.wait_for(lambda found: found.label_values("tcid_run_info", "run"), {DAYS[len(days) - 1]})

    return serve_days


def total(found, name, **labels):
    return sum(sample.value for sample in found.select(name, **labels))


def totals(found):
    return counts() | found.by("tcid_tests", "status")


def failing_ids(found):
    return found.label_values("tcid_failing_test_since_timestamp_seconds", "test")


def assert_only_old_failures(found, count):
    assert total(found, "tcid_model_failing_tests", state="persistent") == count
    assert total(found, "tcid_model_failing_tests") == count
    assert total(found, "tcid_model_regressed_tests") == 0
    assert total(found, "tcid_model_no_longer_failing_tests") == 0


def test_a_copy_and_a_merged_report_count_once(serve):
    first, second = at(1, cases("bert", 3, 1)), at(2, cases("vit", 2))
    found = serve({"a.xml": first, "b.xml": second, "backup/a.xml": first, "merged.xml": suites(first, second)})
    assert found.counts() == {"bert": counts(3, 1), "vit": counts(2)}


def test_a_later_attempt_replaces_the_earlier(serve):
    found = serve(
        {
            "shard-1-attempt-1/junit.xml": at(1, cases("vit", 1, 1)),
            "shard-2-attempt-1/junit.xml": at(2, cases("bert", 1, 2)),
            "shard-2-attempt-2/junit.xml": at(9, cases("bert", 2, 1)),
        }
    )
    assert found.counts() == {"bert": counts(2, 1), "vit": counts(1, 1)}
    assert found.by("tcid_model_flaky_tests", "model").get("bert") == 1


def test_failures_that_are_retried_into_a_second_file_are_the_same_tests(serve):
    found = serve({"tests.xml": at(1, cases("bert", 3, 2)), "tests-rerun.xml": at(2, cases("bert", 1, 1))})
    assert found.counts() == {"bert": counts(4, 1)}
    assert total(found, "tcid_model_flaky_tests") == 1


def test_a_patterns_attempt_group_names_the_attempt_and_check_says_so(tmp_path, start):
    put(tmp_path / "drops/7/1/junit.xml", at(1, cases("bert", 1, 1)))
    put(tmp_path / "drops/7/2/junit.xml", at(2, cases("bert", 2)))
    source = {"hardware": "ci", "path": "drops", "pattern": r"(?P<run>\d+)/(?P<attempt>\d+)/.*"}
    config = write_config(tmp_path / "exporter.yml", sources=[source])
    assert total(start.exporter(config).wait_for(totals, counts(2)), "tcid_model_flaky_tests") == 1
    assert "7/2/junit.xml is a later attempt" in run("check", config).stdout


def test_a_test_that_other_shards_list_as_skipped_ran_once(serve):
    def shard(number):
        return at(number, *(case("m", f"t{i}", "passed" if i // 2 == number else "skipped") for i in range(7)))

    assert totals(serve({f"shard-{n}/junit.xml": shard(n) for n in range(3)})) == counts(6, skipped=1)


def test_adding_a_browser_makes_no_failure_new_or_fixed(serve):
    def report(*browsers):
        def suite(browser):
            test = case("menu.spec.js", "opens", "failed" if browser == "firefox" else "passed")
            return junit(test, name="menu.spec.js", hostname=browser)

        return {"results.xml": suites(*map(suite, browsers))}

    found = serve(report("firefox"), report("firefox"), report("edge", "firefox"))
    assert failing_ids(found) == {"menu.spec.js::opens [firefox]"}
    assert_only_old_failures(found, 1)


def test_hashed_file_names_make_no_failure_new_or_fixed(serve):
    def reports(failing_hash, passing_hash):
        def report(spec, status):
            return suites(junit(name="Root Suite", file=spec), junit(case("loads", "page loads", status), name="page"))

        return {
            f"results-{failing_hash}.xml": report("cart.cy.js", "failed"),
            f"results-{passing_hash}.xml": report("home.cy.js", "passed"),
        }

    found = serve(reports("0a1b2c3d", "f9e8d7c6"), reports("1a1b2c3d", "e9e8d7c6"), reports("d9e8d7c6", "2a1b2c3d"))
    assert failing_ids(found) == {"loads::page loads [cart.cy.js]"}
    assert_only_old_failures(found, 1)


@pytest.mark.parametrize("before, after", [("b", "ab"), ("ab", "b"), ("bc", "abc")])
def test_matrix_cells_stay_apart_and_may_come_and_go(serve, before, after):
    def day(number, cells):
        statuses = {cell: "failed" if cell == "b" else "passed" for cell in cells}
        return {f"{c}/junit.xml": at(10 * number + ord(c) % 10, case("m", "t", s)) for c, s in statuses.items()}

    found = serve(day(1, before), day(2, before), day(3, after))
    assert totals(found) == counts(len(after) - 1, 1)
    assert total(found, "tcid_model_flaky_tests") == 0
    assert_only_old_failures(found, 1)


def test_a_test_whose_name_looks_suffixed_does_not_take_anothers_history(serve):
    def day(plain, suffixed):
        return {"junit.xml": junit(case("m", "t", plain), case("m", "t [slow]", suffixed))}

    found = serve(day("failed", "passed"), day("failed", "passed"), day("passed", "failed"))
    assert total(found, "tcid_model_failing_tests", state="new") == 1
    assert total(found, "tcid_model_no_longer_failing_tests", outcome="passed") == 1


def test_addresses_and_temporary_paths_make_no_new_test(serve):
    def day(n):
        names = (f"t[<Rule object at 0x7f1e3899{n}0f0>]", f"t[/tmp/pytest-of-ci/pytest-{n}/data0/a.csv]")
        return {"junit.xml": junit(*(case("m", name, "failed") for name in names))}

    assert_only_old_failures(serve(day(1), day(2), day(3)), 2)


def test_a_parent_of_a_failed_subtest_is_counted_but_is_no_further_broken_test(serve):
    def day(status):
        names = ("TestParse", "TestParse/euro", "TestParse/euro/comma")
        return {"junit.xml": junit(*(case("shop/price", name, status, "Failed") for name in names))}

    found = serve(day("passed"), day("passed"), day("failed"))
    assert totals(found) == counts(failed=3)
    assert failing_ids(found) == {"shop/price::TestParse/euro/comma"}
    assert total(found, "tcid_model_regressed_tests") == 0


def test_a_known_format_that_is_not_read_is_named_and_changes_no_exit_status(tmp_path):
    put(tmp_path / "2025-03-01/junit.xml", junit(cases("bert", 1)))
    put(tmp_path / "2025-03-01/TestResult.xml", '<test-results failures="1"/>')
    assert "NUnit 2" in run("check", f"--source=ci={tmp_path}").stdout


def test_a_name_cannot_reorder_the_text_around_it(tmp_path, start):
    put(tmp_path / "2025-03-01/junit.xml", junit(case("m\u202e", "t\u202e\u200b", "failed", "no\u2066")))
    put(tmp_path / "2025-03-01/cut\u202e.xml", "<testsuite")
    source = f"--source=ci={tmp_path}"
    exporter = start.exporter(source)
    exporter.wait_for(totals, counts(failed=1))
    shown = [exporter.get("/").text, exporter.get("/models/m%E2%80%AE").text, exporter.log()]
    for command in (["check"], ["report"], ["report", "--format=markdown"]):
        result = run(*command, source, status=1)
        shown.append(result.stdout + result.stderr)
    for text in shown:
        assert "u202e" in text and not set(text) & set("\u202e\u200b\u2066"), text


@pytest.mark.parametrize("failing_on, regressed", [("linux", 3), ("windows", 0)])
def test_a_platform_that_is_added_neither_hides_a_break_nor_makes_one(serve, failing_on, regressed):
    both = {f"{name}/junit.xml": at(1, cases("bert", 9)) for name in ("linux", "windows")}
    both[f"{failing_on}/junit.xml"] = at(2, cases("bert", 6, 3))
    found = serve({"linux/junit.xml": at(1, cases("bert", 9))}, both)
    assert total(found, "tcid_model_regressed_tests") == regressed


@pytest.mark.parametrize("first, second, tests", [("full", "sqlite", 2), ("linux", "linux-gpu", 1)])
def test_a_smaller_job_of_another_name_is_no_retry(serve, first, second, tests):
    larger = at(1, cases("bert", 1, 1), cases("vit", 1))
    found = serve({f"{first}/junit.xml": larger, f"{second}/junit.xml": at(2, cases("bert", tests))})
    assert found.counts()["bert"] == counts(1 + tests, 1)
