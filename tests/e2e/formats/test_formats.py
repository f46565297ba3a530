"""CTRF, TRX, NUnit 3, xUnit.net, go test -json and TAP."""

import contextlib
import csv
import json
import shutil
import sqlite3

import pytest

from harness.drops import case, cases, counts, junit, midnight, put
from harness.exporter import metrics, run, write_config
from harness.paths import SAMPLES, corpus

FORMATS = SAMPLES / "formats"
FAILING = "tcid_failing_test_since_timestamp_seconds"
CART = "example.com/shop/cart"


def expected_counts(folder):
    with (folder / "expected.tsv").open() as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {row["file"]: {status: int(row[status]) for status in counts()} for row in rows}


def counts_of_each(files, **options):
    """Each file is a source of its own."""
    found = metrics(*(f"--source=h{index}={path}" for index, path in enumerate(files.values())), **options)
    return {name: total(found, hardware=f"h{index}") for index, name in enumerate(files)}


ROBOT = '<robot><suite name="Shop"><test name="Pay"><status status="{}"/></test></suite></robot>'
JENKINS = "<result><suites><suite><cases><case><testName>t</testName>{}</case></cases></suite></suites></result>"


def total(found, **labels):
    return counts() | found.by("tcid_tests", "status", **labels)


def go(*events, package=CART):
    """Each event is "ACTION" or "ACTION TEST"."""
    objects = (dict(zip(("Action", "Test"), event.split())) | {"Package": package} for event in events)
    return "".join(json.dumps(event) + "\n" for event in objects)


def trx(start="2025-03-01T03:00:00Z", classname="Shop.Tests.CartTests", **outcomes):
    results = "".join(f'<UnitTestResult testId="1" testName="{k}" outcome="{v}"/>' for k, v in outcomes.items())
    return (
        f'<TestRun><Times start="{start}"/><Results>{results}</Results><TestDefinitions><UnitTest id="1">'
        f'<TestMethod className="{classname}"/></UnitTest></TestDefinitions></TestRun>'
    )


@pytest.mark.asan
@pytest.mark.parametrize("collection", ["made", "public"])
def test_every_sample_gives_its_counts(collection):
    folder = FORMATS if collection == "made" else corpus("formats")
    expected = expected_counts(folder)
    assert len(expected) > 8
    assert counts_of_each({name: folder / name for name in expected}) == expected


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.rstrip().encode(),
    ],
    ids=["as it is", "BOM and CRLF", "UTF-16", "no last newline"],
)
def test_a_file_that_is_named_directly_is_known_by_its_content(tmp_path, save):
    expected = expected_counts(FORMATS)
    files = {name: put(tmp_path / name / "output", save((FORMATS / name).read_text())) for name in expected}
    assert counts_of_each(files) == expected


@pytest.mark.parametrize(
    "sample, tests",
    [
        (
            "cart-ctrf.json",
            {
                ("cart.spec.ts", "firefox > cart.spec.ts > total::rounds"),
                ("pay.spec.ts", "firefox > pay.spec.ts::pays"),
            },
        ),
        (
            "cart.trx",
            {
                ("Shop.Tests", "Shop.Tests.CartTests::Rounds (2)"),
                ("Shop.Tests.Pay", "Shop.Tests.Pay.CardTests(1.5,2)::Refunds"),
            },
        ),
        ("dead-host.trx", {("Shop.Tests", "(test run)")}),
        (
            "cart-nunit.xml",
            {
                ("Shop.Tests", f"Shop.Tests.{it}")
                for it in ("CartTests(2)::Rounds", "CartTests(2)::Empties", "PayTests")
            },
        ),
        ("cart-xunit.xml", {("Shop.Tests", f"Shop.Tests.CartTests{it}") for it in ("", "::Rounds(x: 2.5)")}),
        ("cart-go-test.jsonl", {(CART, f"{CART}::{it}") for it in ("TestRounds/down", "TestEmpties", "TestPays")}),
        ("cart.tap", {("cart", "cart::total > rounds # down"), ("cart", "cart::pays")}),
    ],
)
def test_failures_have_their_ids_and_models(sample, tests):
    assert set(metrics(f"--source=ci={FORMATS / sample}").by(FAILING, "model", "test")) == tests


@pytest.mark.parametrize(
    "sample, model, seconds, messages",
    [
        ("cart-ctrf.json", "cart.spec.ts", 2.02, ["Error: expected 3, got 4\n\nat cart.spec.ts:12:5"]),
        ("cart.trx", "Shop.Tests", 62.5, ["Assert.AreEqual failed.\n\nat Rounds()"]),
        ("cart-nunit.xml", "Shop.Tests", 0.25, ["Expected: 3\n\nat Rounds()", "TearDown : System.IO.IOException"]),
        ("cart-xunit.xml", "Shop.Tests", 0.25, ["Xunit.Sdk.EqualException: Values differ", "System.IO.IOException: "]),
        ("cart-go-test.jsonl", CART, 0.25, ["cart_test.go:31: got 4, want 3", "panic: test timed out"]),
        ("cart.tap", "cart", 0.25, ["expected 3, got 4\n", "the teardown died"]),
    ],
)
def test_messages_and_times_are_read(sample, model, seconds, messages):
    source = f"--source=ci={FORMATS / sample}"
    report = run("report", "--format=json", source).stdout
    assert all(f'"{json.dumps(message)[1:-1]}' in report for message in messages), report
    found = metrics(source)
    assert found.value("tcid_model_duration_seconds", model=model) == pytest.approx(seconds)
    if not sample.endswith(".tap"):
        assert found.value("tcid_run_timestamp_seconds") == midnight("2026-03-01") + 3 * 3600


@pytest.mark.parametrize(
    "sample, name",
    [
        ("cart.trx", "unit.trx"),
        ("cart-nunit.xml", "TestResult.xml"),
        ("cart-xunit.xml", "results.xml"),
        ("cart-ctrf.json", "report.json"),
        ("cart-go-test.jsonl", "unit.out"),
        ("cart-go-test.jsonl", "gotest.log"),
        ("cart.tap", "cart.tap"),
    ],
)
def test_a_red_file_beside_green_junit_makes_the_run_red(tmp_path, sample, name):
    put(tmp_path / "build-1/junit.xml", junit(cases("bert", passed=10)))
    shutil.copy(FORMATS / sample, tmp_path / "build-1" / name)
    expected = expected_counts(FORMATS)[sample]
    assert total(metrics(f"--source=ci={tmp_path}")) == expected | {"passed": expected["passed"] + 10}


def test_other_files_with_such_names_cost_nothing(tmp_path):
    put(tmp_path / "drops/build-1/junit.xml", junit(cases("bert", passed=1)))
    others = {"coverage.json": '{"cut": [', "empty.json": "", "large.json": " " * 2000, "a.out": b"\x7fELF\0\xff"}
    for name, content in (others | {"go-test.log": "=== RUN TestA\n--- PASS: TestA\n"}).items():
        put(tmp_path / "drops/build-1" / name, content)
    config = write_config(tmp_path / "exporter.yml", limits={"file_size": 1000})
    found = metrics(config, f"--source=ci={tmp_path / 'drops'}")
    assert total(found) == counts(1) and not found.select("tcid_finding")


@pytest.mark.asan
@pytest.mark.parametrize("sample", ["cart.trx", "cart-nunit.xml", "cart-ctrf.json", "cart-go-test.jsonl"])
def test_a_cut_file_is_rejected_and_its_run_is_incomplete(tmp_path, sample):
    put(tmp_path / "build-1/junit.xml", junit(cases("bert", passed=1)))
    put(tmp_path / "build-1" / sample, (FORMATS / sample).read_bytes()[:-10])
    found = metrics(f"--source=ci={tmp_path}", status=1)
    assert found.value("tcid_source_rejected_files", reason="truncated") == 1
    assert found.value("tcid_model_incomplete", model="bert", reason="unread_file") == 1


@pytest.mark.asan
def test_the_ways_in_which_go_and_tap_end_badly_or_oddly(tmp_path):
    passing = go("start", "run TestA", "pass TestA", "pass")
    build = json.dumps({"ImportPath": "example.com/pay [example.com/pay.test]", "Action": "build-output"})
    streams = {
        "no end.jsonl": (go("start", "run TestA", "pass TestA"), counts(1, error=1)),
        "old build.jsonl": (f"# pay\nx.go:1: no\n{passing}FAIL\texample.com/pay [build failed]\n", counts(1, error=1)),
        "cut in a build.jsonl": (passing + build, counts(1, error=1)),
        "build warning.jsonl": (f"{build}\n{passing}", counts(1)),
        "downloads.jsonl": ("go: downloading example.com/a v1.0.0\n" * 200 + passing, counts(1)),
        "benchmark.jsonl": (go("run BenchmarkA", "run BenchmarkB", "pass"), counts(2)),
        "no test files.jsonl": (passing + go("start", "skip", package="example.com/cmd"), counts(1)),
        "count.jsonl": (go("run TestA", "fail TestA", "run TestA", "pass TestA", "fail"), counts(failed=1)),
        "no plan.tap": ("ok 1\nok 2\n", counts(2, error=1)),
        "too many.tap": ("1..1\nok 1\nok 2\n", counts(2, error=1)),
        "early bail-out.tap": ("Bail out! no database\n1..0\n", counts(error=1)),
        "inner bail-out.tap": ("1..1\n    ok 1\n    Bail out!\nok 1\n", counts(1, error=1)),
        "inner plan.tap": ("1..1\n    1..2\n    ok 1\nok 1\n", counts(1, error=1)),
        "todo parent.tap": ("1..1\n    not ok 1\n    1..1\nnot ok 1 # todo\n", counts(skipped=1)),
        "stray words.tap": ("> npm test\nokay\n  ok 1\n\tok 1\nok 1 - a\nok 2 - a\n1..2\n", counts(2)),
    }
    files = {name: put(tmp_path / name, content) for name, (content, _) in streams.items()}
    assert counts_of_each(files) == {name: expected for name, (_, expected) in streams.items()}


@pytest.mark.parametrize(
    "broken, test",
    [(go("start", "fail"), CART), (go("run TestA", "fail TestA", "fail"), f"{CART}::TestA")],
    ids=["package", "parent that fails before its subtests"],
)
def test_a_failure_above_the_tests_is_no_new_test_and_is_seen_to_be_fixed(tmp_path, broken, test):
    green = go("run TestA", "run TestA/x", "pass TestA/x", "pass TestA", "pass")
    for build, events in enumerate([green, green, broken], 1):
        put(tmp_path / f"build-{build}/go-test.json", events)
    source = f"--source=ci={tmp_path}"
    assert metrics(source).label_values("tcid_failing_test_last_good_timestamp_seconds", "test") == {test}
    put(tmp_path / "build-4/go-test.json", green)
    found = metrics(source)
    assert total(found) == counts(1)
    assert found.by("tcid_model_no_longer_failing_tests", "outcome") == {"passed": 1}


def test_a_test_that_passes_when_run_again_is_flaky(tmp_path):
    put(tmp_path / "go/go-test.json", go("run TestA", "fail TestA", "fail") + go("run TestA", "pass TestA", "pass"))
    last = trx("2025-03-01T03:02:00Z", B="Passed")
    put(tmp_path / "trx/Retries/Ab3xZ/1/ci_03_00.trx", trx(A="Passed", B="Failed", C="Failed"))
    put(tmp_path / "trx/Retries/Ab3xZ/2/ci_03_01.trx", trx("2025-03-01T03:01:00Z", B="Failed", C="Passed"))
    put(tmp_path / "trx/Retries/Ab3xZ/3/ci_03_02.trx", last)
    put(tmp_path / "trx/ci_03_02.trx", last)

    sources = {"go": tmp_path / "go", "trx": tmp_path / "trx", "ctrf": FORMATS / "cart-ctrf.json"}
    found = metrics(*(f"--source={name}={path}" for name, path in sources.items()))

    assert found.by("tcid_model_flaky_tests", "hardware") == {"go": 1, "trx": 2, "ctrf": 1}
    assert total(found, hardware="trx") == counts(3)


def test_tap_files_without_names_are_not_copies_or_retries_of_each_other(tmp_path):
    for number, content in enumerate(["1..2\nnot ok\nok\n", "1..1\nok\n", "1..1\nok\n"]):
        put(tmp_path / f"build-1/test_{number}.tap", content)
    assert total(metrics(f"--source=ci={tmp_path}")) == counts(3, 1)


@pytest.mark.parametrize("tool", sorted(path.name for path in (FORMATS / "twice").iterdir()))
def test_a_run_that_a_tool_wrote_in_two_formats_counts_once(tool):
    folder = FORMATS / "twice" / tool
    alone, both = metrics(f"--source=ci={folder / 'junit.xml'}"), metrics(f"--source=ci={folder}")
    assert total(alone)["failed"] > 0
    assert both.series({"tcid_tests"}) == alone.series({"tcid_tests"})
    assert set(both.by(FAILING, "test")) == set(alone.by(FAILING, "test"))
    said = run("check", f"--source=ci={folder}").stdout
    assert "in another format: each counts once" in said and "WARNING" not in said


def test_pytests_ctrf_is_matched_without_its_parameters(tmp_path):
    put(tmp_path / "junit.xml", junit(*(case("tests.test_cart", f"test_adds[{n}]") for n in (1, 2))))
    tests = [{"name": "tests/test_cart.py::test_adds", "status": "passed", "retries": 2}]
    put(tmp_path / "report.json", {"results": {"tool": {"name": "pytest"}, "tests": tests}})
    found = metrics(f"--source=ci={tmp_path}")
    assert found.counts() == {"tests.test_cart": counts(2)} and not found.select("tcid_model_flaky_tests")


@pytest.mark.parametrize(
    "path, content, expected",
    [
        ("unit.trx", trx(A="Passed", B="Passed"), counts(2)),
        ("unit.trx", trx(A="Passed", B="Failed"), counts(3, 1)),
        ("unit.trx", trx(classname="Shop.Tests.PayTests", A="Passed", B="Passed"), counts(4)),
        ("windows/unit.trx", trx(A="Passed", B="Passed"), counts(4)),
    ],
    ids=["the same", "another outcome", "another class", "another platform"],
)
def test_only_the_same_tests_with_the_same_outcomes_count_once(tmp_path, path, content, expected):
    put(tmp_path / "build-1/linux/junit.xml", junit(*(case("Shop.Tests.CartTests", name) for name in "AB")))
    put(tmp_path / "build-1" / path, content)
    assert total(metrics(f"--source=ci={tmp_path}")) == expected


@pytest.mark.parametrize(
    "name, content, option",
    [
        ("testng-results.xml", '<testng-results failed="0"/>', "JUnitReportReporter"),
        ("output.xml", ROBOT.format("PASS"), "--xunit"),
        ("junitResult.xml", JENKINS.format(""), "archiveArtifacts"),
        ("report.json", {"created": 1.5, "duration": 1, "exitcode": 1}, "--junitxml"),
        ("log.jsonl", '{"pytest_version": "9.0.0", "$report_type": "SessionStart"}\n{}\n', "--junitxml"),
    ],
)
def test_a_runners_own_format_is_missed_only_where_there_is_no_junit(tmp_path, name, content, option):
    source = f"--source=ci={tmp_path}"
    put(tmp_path / "build-1" / name, content)
    assert option in run("metrics", source).stderr

    put(tmp_path / "build-1/unit.trx", trx(A="Passed"))
    assert metrics(source).value("tcid_model_incomplete", reason="unread_file") == 1
    assert option in run("report", source).stdout

    put(tmp_path / "build-1/junit.xml", junit(cases("bert", passed=1)))
    assert not metrics(source).select("tcid_finding")
    assert option not in run("metrics", source).stderr


@pytest.mark.parametrize(
    "content",
    [ROBOT.format("FAIL"), JENKINS.format("<errorStackTrace>boom</errorStackTrace>"), '<testng-results failed="1"/>'],
)
def test_failures_in_a_runners_own_format_are_not_covered_by_green_junit(tmp_path, content):
    source = f"--source=ci={tmp_path}"
    put(tmp_path / "build-1/own.xml", content)
    put(tmp_path / "build-1/unit.xml", junit(cases("bert", passed=1)))
    assert metrics(source).value("tcid_model_incomplete", reason="unread_file") == 1
    assert "own.xml could not be read" in run("gate", source, "--hardware=ci", tmp_path / "build-1", status=3).stdout

    put(tmp_path / "build-1/xunit.xml", junit(cases("shop", failed=1)))
    assert not metrics(source).select("tcid_model_incomplete")


def failing_tests(folder):
    (latest,) = json.loads(run("report", f"--source=ci={folder}", "--format=json").stdout)["runs"]
    return {test["test"]: test["message"] for model in latest["models"] for test in model["failing_tests"]}


def ctrf(*tests, **environment):
    return {"results": {"tool": {"name": "jest"}, "tests": list(tests), "environment": environment}}


def test_a_todo_in_ctrf_is_a_skip_and_an_unknown_status_is_an_error_that_names_it(tmp_path):
    statuses = {"a": ("other", "todo"), "b": ("other", "interrupted"), "c": ("exploded", ""), "d": ("other", "")}
    tests = [{"name": name, "status": status, "rawStatus": raw} for name, (status, raw) in statuses.items()]
    put(tmp_path / "build-1/ctrf.json", ctrf(*tests))
    assert total(metrics(f"--source=ci={tmp_path}")) == counts(skipped=1, error=3)
    named = {test: message.split('"')[1] for test, message in failing_tests(tmp_path).items()}
    assert named == {"b": "interrupted", "c": "exploded", "d": "other"}


def test_a_ctrf_report_of_another_branch_stays_off_the_default_branch(tmp_path):
    put(tmp_path / "build-1/ctrf.json", ctrf({"name": "a", "status": "passed"}, branchName="main"))
    other = put(tmp_path / "build-2/ctrf.json", ctrf({"name": "a", "status": "failed"}, branchName="feature"))
    assert total(metrics(f"--source=ci={tmp_path}")) == counts(1)
    assert total(metrics(f"--source=ci={other}")) == counts(failed=1)


@pytest.mark.parametrize(
    "outcome, logged, crashes",
    [
        ("Failed", "[xUnit.net 00:00:00.39]     Shows its own title [FAIL]", False),
        ("Failed", "Test method Shop.Tests.CartTests.Adds threw an exception", False),
        ("Failed", "Der aktive Testlauf wurde abgebrochen.", True),
        ("Aborted", "Adds [FAIL]", True),
    ],
)
def test_a_failing_test_does_not_hide_a_dead_test_host(tmp_path, outcome, logged, crashes):
    info = f'<RunInfos><RunInfo outcome="Error"><Text>{logged}</Text></RunInfo></RunInfos>'
    summary = f'<ResultSummary outcome="{outcome}">{info}</ResultSummary></TestRun>'
    put(tmp_path / "build-1/unit.trx", trx(Adds="Failed").replace("</TestRun>", summary))
    assert ("(test run)" in failing_tests(tmp_path)) == crashes


def test_a_failing_subtest_does_not_hide_its_go_parents_own_failure(tmp_path):
    own = json.dumps({"Action": "output", "Package": CART, "Test": "TestA", "Output": "  a_test.go:9: leaked\n"})
    start, end = go("run TestA", "run TestA/x", "fail TestA/x"), go("fail TestA", "fail")
    put(tmp_path / "build-1/go-test.json", start + end)
    assert list(failing_tests(tmp_path)) == [f"{CART}::TestA/x"]
    put(tmp_path / "build-1/go-test.json", f"{start}{own}\n{end}")
    assert "leaked" in failing_tests(tmp_path)[f"{CART}::TestA"]


@pytest.mark.parametrize(
    "text, test, message",
    [
        ("1..3\nok 1\nok 2\nok 4\n", "cart", "outside the plan"),
        ("1..3\nok 1 a\nok 1 b\nok 3 c\n", "cart", "reported twice"),
        ("1..3\nnot ok 3\nok 1\nok 2\n", "cart::3", ""),
        ("1..2\rok 1 adds\rnot ok 2 rounds\r", "cart::rounds", ""),
        ("1..2\nok 1 adds\n\x1b[31mnot ok 2 rounds\x1b[0m\n", "cart::rounds", ""),
    ],
)
def test_tap_goes_by_its_numbers_whatever_its_line_ends_and_colours(tmp_path, text, test, message):
    put(tmp_path / "build-1/cart.tap", text)
    ((found, said),) = failing_tests(tmp_path).items()
    assert found == test and message in said


def test_an_empty_file_spoils_a_build_only_if_it_may_be_a_report(tmp_path):
    put(tmp_path / "1/archive/junit.xml", junit(cases("bert", 2)))
    put(tmp_path / "1/changelog.xml", "")
    assert not metrics(f"--source=ci={tmp_path}").select("tcid_model_incomplete")
    put(tmp_path / "1/archive/e2e.xml", "")
    assert metrics(f"--source=ci={tmp_path}", status=1).select("tcid_model_incomplete")


def test_a_file_that_an_earlier_release_could_not_read_is_read_after_the_upgrade(tmp_path):
    flags = (f"--source=ci={tmp_path / 'drops'}", f"--storage.path={tmp_path / 'data'}")
    put(tmp_path / "drops/build-1/junit.xml", junit(cases("bert", passed=1)))
    # The store gets an unread file's row, and the stamp that such a row would have for the TRX file.
    put(tmp_path / "drops/build-1/unit.trx", "<test-results/>")
    assert metrics(*flags).select("tcid_model_incomplete", reason="unread_file")
    with contextlib.closing(sqlite3.connect(tmp_path / "data/tcid.db")) as store:
        [(unread_stamp,)] = store.execute("SELECT stamp FROM files WHERE path LIKE '%.trx'")
    *_, directly, release, parsers = unread_stamp.split()
    put(tmp_path / "drops/build-1/unit.trx", trx(A="Failed"))
    metrics(flags[0], f"--storage.path={tmp_path / 'other'}")
    with contextlib.closing(sqlite3.connect(tmp_path / "other/tcid.db")) as store:
        [(stamp,)] = store.execute("SELECT stamp FROM files WHERE path LIKE '%.trx'")

    def total_if_refused_by(sum_of_parser_versions):
        with contextlib.closing(sqlite3.connect(tmp_path / "data/tcid.db")) as store, store:
            refusal = f"{stamp} {directly} {release} {sum_of_parser_versions}"
            store.execute("UPDATE files SET stamp = ? WHERE path LIKE '%.trx'", (refusal,))
        return total(metrics(*flags))

    assert total_if_refused_by(parsers) == counts(1), "today's parsers are not tried twice"
    assert total_if_refused_by(1) == counts(1, 1)
