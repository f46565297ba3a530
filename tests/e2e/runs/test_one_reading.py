"""Which files are a run and which records are a test: by their own paths, or else with a warning. All are made up."""

import datetime as dt
import json
import re
import time

import pytest

from harness.drops import DAY, case, cases, counts, days_ago, entry, junit, put, put_results
from harness.exporter import metrics, replay, run, write_config
from harness.uploads import NO_CI, upload, upload_config

START = int(time.time()) - 10 * DAY
AMBIGUOUS = "tcid_run_ambiguous_files"


def iso(seconds):
    return f"{dt.datetime.fromtimestamp(seconds, dt.timezone.utc):%Y-%m-%dT%H:%M:%SZ}"


def report(outcomes, at=0, classname="shop.CartTest", **attributes):
    """A letter for each test: P passes, F fails and - is left out. Each execution has durations of its own."""
    statuses = {"P": "passed", "F": "failed"}
    records = "".join(case(classname, f"t{i}", statuses[it]) for i, it in enumerate(outcomes) if it != "-")
    timed = records.replace("<testcase ", f'<testcase time="0.{at % 997 + 1}" ')
    return junit(timed, timestamp=iso(START + at), **attributes)


def named(*records, at=0, classname="shop.CartTest"):
    """Each record is a name and a status."""
    return junit(*(case(classname, name, status) for name, status in records), timestamp=iso(START + at))


class Tree:
    """The drops of main, and the files of a pull request."""

    def __init__(self, folder):
        self.folder = folder

    def main(self, files):
        for path, content in files.items():
            put(self.folder / "drops" / path, content)
        return self

    def config(self, **source):
        return write_config(self.folder / "exporter.yml", sources=[{"hardware": "ci", "path": "drops"} | source])

    def check(self, **source):
        return run("check", self.config(**source)).stdout

    def runs(self, **source):
        return re.findall(r"^  (\d{4}-\S+Z  .*)", self.check(**source), re.MULTILINE)

    def patterns(self):
        return re.findall(r"give the source pattern: '([^']*)'", self.check())

    def totals(self, **source):
        """Passed, failed and flaky tests, and ambiguous files."""
        found = metrics(self.config(**source))
        tests = [found.value("tcid_run_tests", scope="all", status=status) for status in ("passed", "failed")]
        return *tests, sum(it.value for it in found.select("tcid_model_flaky_tests")), found.value(AMBIGUOUS)

    def failing(self):
        (latest,) = json.loads(run("report", self.config(), "--all", "--format=json").stdout)["runs"]
        return {test["test"]: test for model in latest["models"] for test in model["failing_tests"]}

    def gate(self, files):
        for path, content in files.items():
            put(self.folder / "pr" / path, content)
        flags = self.config(), "--hardware=ci", "--format=json", self.folder / "pr"
        (suite,) = json.loads(run("gate", *flags, status=(0, 3), env=NO_CI).stdout)["suites"]
        return suite


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def in_build(number, files):
    return {f"build-{number}/{path}": content for path, content in files.items()}


def ids(listed):
    return [it["test"] for it in listed]


@pytest.mark.parametrize("other", ["sqlite/j.xml", "retry-policy/j.xml", "postgres/smoke.xml"])
def test_another_jobs_pass_hides_no_failure_on_main_or_in_the_gate(tree, other):
    files = {"postgres/j.xml": report("PF", 1), other: report("-P", 2)}
    assert tree.main(in_build(1, files)).totals()[:3] == (2, 1, 0)

    green = {"postgres/j.xml": report("PP", DAY), other: report("-P", DAY + 1)}
    assert len(tree.main(in_build(2, green)).gate(files)["new"]) == 1


def test_names_that_differ_only_in_what_looks_like_an_address_are_two_tests(tree):
    def both(first, second, at):
        return {"j.xml": named(("t[0x100000000]", first), ("t[0x200000000]", second), at=at)}

    for build in (1, 2, 3):
        tree.main(in_build(build, both("failed", "passed", build)))
    assert ids(tree.gate(both("passed", "failed", 4))["new"]) == ["shop.CartTest::t[0x200000000]"]
    assert [it["state"] for it in tree.main(in_build(4, both("passed", "failed", 4))).failing().values()] == ["new"]


def test_a_fixed_test_does_not_excuse_the_other_of_its_name(tree):
    def both(first, second, at):
        return {"j.xml": named(("[1] a", first), ("[1] a", second), at=at)}

    tree.main(in_build(1, both("failed", "passed", 1)))
    assert tree.totals() == (1, 1, 0, 0)
    assert ids(tree.gate(both("passed", "failed", 2))["new"]) == ["shop.CartTest::[1] a #2"]


@pytest.mark.parametrize(
    "names",
    [
        [f"TestReach/a.echo-{space}.svc" for space in (48213, 90417, 17702, 66530)],
        [f"loads({guid}1e2d-4c3b-9a8f-0b7c-6d5e4f3a2b1c)" for guid in ("3f2a", "9c41", "07be", "d5d8")],
        [f"t[<Rule object at 0x7f{address}>]" for address in ("1e389960f0", "2a0c11d2b8", "77e01f3a90", "b4c2d6e810")],
    ],
)
def test_a_name_with_a_random_part_keeps_its_history(tree, names):
    def files(build, status):
        return {"j.xml": named((names[build], status), ("steady", "passed"), at=build)}

    for build, status in enumerate(("passed", "failed", "failed")):
        tree.main(in_build(build, files(build, status)))

    (test,) = tree.failing().values()
    assert (test["recent"], test["first_bad"]["run"]) == ("PFF", "build-1")
    story = json.loads(run("report", tree.config(), "--test", test["test"], "--format=json").stdout)
    assert [it["outcome"] for it in story["results"]] == ["failed", "failed", "passed"]
    verdict = tree.gate(files(3, "failed"))
    assert (verdict["passed"], len(verdict["already_failing"]), verdict["no_longer_run"]) == (True, 1, [])


def test_the_same_tree_gives_the_same_ids_on_main_and_in_the_gate(tree):
    files = {"integration/postgres/junit.xml": report("PF", 1), "integration/mysql/junit.xml": report("PP", 2)}
    verdict = tree.main(in_build(1, files)).gate(files)
    assert (verdict["passed"], ids(verdict["already_failing"])) == (True, list(tree.failing()))


def test_the_gate_misses_a_shard_as_main_does(tree):
    files = {f"junit-{shard}-of-12.xml": report("PP", shard, f"shop.Part{shard}Test") for shard in range(1, 13)}
    tree.main(in_build(1, files))
    del files["junit-7-of-12.xml"]
    assert tree.gate(files)["problems"] == ["The run is incomplete: it lacks shard 7 of 12."]


@pytest.mark.parametrize(
    "files, flaky",
    [
        ({"cart/test.xml": report("PPP", 9), "cart/test_attempts/attempt_1.xml": report("PFP", 1)}, 1),
        ({"pixel/test_result_1.xml": report("FPP", 1), "pixel/rerun_1/test_result_1.xml": report("PPF", 9)}, 2),
    ],
    ids=["Bazel", "Firebase Test Lab"],
)
def test_a_test_that_passed_in_any_attempt_is_flaky(tree, files, flaky):
    tree.main(in_build(1, {next(iter(files)): report("PPP")}))
    assert tree.gate(files)["passed"]
    assert tree.main(in_build(2, files)).totals() == (3, 0, flaky, 0)


def test_bazels_repeats_are_one_test_that_is_flaky(tree):
    files = {f"cart/run_{n}_of_10/test.xml": report("PFP" if n in (2, 5) else "PPP", n) for n in range(1, 11)}
    assert tree.main(in_build(1, files)).totals() == (2, 1, 1, 0)


def test_a_go_test_that_passes_when_its_package_is_run_again_is_flaky(tree):
    def package(*tests):
        events = [{"Action": "start"}]
        for name, action in tests:
            events += [{"Action": "run", "Test": name}, {"Action": action, "Test": name}]
        events.append({"Action": "fail" if any(action == "fail" for _, action in tests) else "pass"})
        return "".join(json.dumps({"Time": iso(START), "Package": "shop/cart"} | it) + "\n" for it in events)

    files = {"go-test.json": package(("TestA", "pass"), ("TestB", "fail")) + package(("TestB", "pass"))}
    tree.main(in_build(1, {"go-test.json": package(("TestA", "pass"), ("TestB", "pass"))}))
    assert tree.gate(files)["passed"]
    assert tree.main(in_build(2, files)).totals() == (2, 0, 1, 0)


def test_files_that_can_be_read_in_two_ways_are_named_everywhere_until_a_pattern_says_which(tree, start):
    tree.main(in_build(1, {"junit.xml": report("FFP", 1), "junit-2.xml": report("PPP", 3600)}))
    daemon = start.exporter(tree.config())
    words = "build-1/junit.xml and build-1/junit-2.xml have the same tests"
    assert daemon.scrape().value(AMBIGUOUS) == 2
    assert daemon.scrape().value("tcid_run_tests", scope="all", status="failed") == 2
    for text in (daemon.log(), daemon.get("/").text, run("report", tree.config()).stdout, tree.check()):
        assert words in " ".join(text.replace("&#x2F;", "/").split())

    readings = {(len(tree.runs(pattern=pattern)), tree.totals(pattern=pattern)) for pattern in tree.patterns()}
    assert (1, (3, 0, 2, 0)) in readings, "as two attempts"
    assert all(totals[-1] == 0 for _, totals in readings)


@pytest.mark.parametrize(
    "paths",
    [
        [f"ann_PC1_2026-03-01_12_{minutes}_00.xml" for minutes in (10, 20, 30)],
        [f"report_{number}/results.xml" for number in (22, 23, 24)],
        ["out.1/report.xml", "out.2/report.xml", "out/report.xml"],
    ],
)
def test_the_same_tests_at_rising_times_are_runs_by_default_or_by_the_first_advice(tree, paths):
    tree.main({path: report(outcomes, 600 * n) for n, (path, outcomes) in enumerate(zip(paths, ("FF", "FP", "PP")))})
    advised = [tree.runs(pattern=pattern) for pattern in tree.patterns()[:1]]
    for runs in advised if paths[-1].startswith("out/") else [tree.runs(), *advised]:
        assert len(runs) == 3 and "2 passed, 0 failed" in runs[-1]
    assert advised or len(tree.runs()) == 3


def test_a_copy_under_another_suites_name_counts_once_and_is_no_ambiguity(tree):
    tree.main({f"out/{name}.xml": report("PF", name=name) for name in ("report", "suite_report")})
    assert tree.totals() == (1, 1, 0, 0)


def test_a_merged_tap_file_beside_its_parts_counts_once_or_is_reported(tree):
    parts = {"cart": ["adds", "removes"], "tax": ["rounds", "sums", "waives"]}
    for name, tests in (parts | {"all": parts["cart"] + parts["tax"]}).items():
        lines = "".join(f"ok {number} {test}\n" for number, test in enumerate(tests, 1))
        tree.main({f"{name}-2026-03-01.tap": f"1..{len(tests)}\n{lines}"})
    passed, _, _, ambiguous = tree.totals()
    assert passed == 5 or ambiguous > 0


def test_the_outer_time_folder_is_the_run_and_gives_its_time_of_day(tree):
    for day in (1, 2):
        for second, suite in ((2, "Login"), (9, "Cart")):
            tree.main({f"2026030{day}_172144/{suite}/2026030{day}_17214{second}/r.xml": junit(cases(suite, 2))})
    assert [(it[:20], "4 passed" in it) for it in tree.runs()] == [
        (f"2026-03-0{day}T17:21:44Z", True) for day in (1, 2)
    ]


def test_an_error_of_a_whole_class_belongs_to_the_model_of_its_tests(tree):
    cart = "com.shop.TestCart"
    for build, records in enumerate(([("t", "passed")], [(cart, "failed")], [("t", "passed")])):
        tree.main({f"build-{build}/TEST-{cart}.xml": named(*records, at=build, classname=cart).replace("pytest", cart)})
    found = metrics(tree.config())
    assert (len(found.counts()), found.select("tcid_model_incomplete")) == (1, [])


def test_an_old_build_under_a_later_date_is_not_the_newest(tree):
    for age, build in ((3, 41), (2, 42), (1, 41)):
        tree.main({f"{days_ago(age)}/build-{build}/junit.xml": report("PP", (10 - age) * DAY)})
    assert metrics(tree.config()).label_values("tcid_run_info", "run") == {"build-42"}


def test_runs_from_a_clock_that_is_far_ahead_hide_no_later_build(tree, start):
    (tree.folder / "drops").mkdir()
    daemon = start.exporter(tree.config(wait=0))
    for build in range(1, 6):
        at = 40 * DAY + build if build <= 3 else int(time.time()) - START
        tree.main({f"build-{build}/junit.xml": report("PP", at)})
        daemon.wait_for_value("tcid_source_files_read_total", build)
    daemon.wait_for_value("tcid_run_info", 1, run="build-5")


def test_a_run_from_a_clock_that_is_hours_ahead_hides_no_later_run(tmp_path, start):
    daemon = start.exporter(upload_config(tmp_path))
    upload(daemon, report("PP", int(time.time()) - START + 19 * 3600), run="abcdef0")
    daemon.wait_for_value("tcid_run_info", 1, run="abcdef0")
    upload(daemon, report("PF", int(time.time()) - START + 2), run="fedcba1")
    daemon.wait_for_value("tcid_run_info", 1, run="fedcba1")


def test_a_daemon_and_a_command_agree_when_the_hubs_layout_changes_midway(tree, start):
    def day(number):
        return tree.folder / "drops" / days_ago(200 - number)

    for number in range(100):
        put_results(day(number), bert=entry(100))
    daemon = start.exporter(tree.config(wait=0))
    for number in range(100, 170):
        put_results(day(number) / f"runs/{number}-{9000 + number}", bert=entry(number))
        if number % 10 == 9:
            daemon.wait_for_value("tcid_source_files_read_total", number + 1)

    daemon.wait_for(lambda scrape: scrape.counts(), {"bert": counts(169)})
    assert metrics(tree.config(wait=0)).counts() == {"bert": counts(169)}
    assert replay(f"--storage.path={daemon.storage}") == replay(tree.config(wait=0))
