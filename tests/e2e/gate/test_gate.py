"""`gate` tells a pull request's own failures from those of the default branch."""

import json
import zipfile

import pytest
from markdown_it import MarkdownIt

from harness import paths
from harness.drops import case, crashed, days_ago, entry, failing, junit, put, put_results
from harness.exporter import run, write_config
from harness.server import free_port
from harness.uploads import NO_CI
from real_history.gating import compare_gates, meets_targets

STATUSES = {"P": "passed", "F": "failed", "S": "skipped"}
STEADY = {f"steady_{number}": "P" * 12 for number in range(20)}
PAST = STEADY | {
    "broken": "PPPPPPPPPFFF",
    "mended": "PPPPPPPPFFFF",
    "flaky": "PFPPFPPPPPPP",
    "flaked_lately": "PPPPPPPPPFPP",
    "flaked_long_ago": "PFPPPPPPPPPP",
    "broke_long_ago": "PFFFFPPPPPPP",
    "failed_then_skipped": "PPPPPPPPPFSS",
    "known": "P" * 12,
}
LISTS = ("new", "already_failing", "flaky", "known_issues", "fixed", "no_longer_run")


def report(results, **options):
    """`results` has a letter for each test. A test with "-" is left out."""
    return junit(*(case("unit", name, STATUSES[it]) for name, it in results.items() if it != "-"), **options)


def commit(number):
    return f"{number:02}" + "ab" * 19


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("main")
    for number in range(12):
        results = {name: past[number] for name, past in PAST.items()}
        put(folder / f"drops/build-{number}/junit.xml", report(results, properties={"commit": commit(number)}))
    issue = {"test": "::known$", "link": "https://bugs.example/1", "reason": "upstream"}
    return write_config(folder / "exporter.yml", sources=[{"hardware": "cpu", "path": "drops"}], known_issues=[issue])


@pytest.fixture(scope="module")
def daemon(config, start_for_module):
    return start_for_module.exporter(config)


@pytest.fixture
def pull(tmp_path):
    """Writes the last run of main, with changes."""
    return lambda name="junit.xml", **changes: put(
        tmp_path / name, report({test: past[-1] for test, past in PAST.items()} | changes)
    )


def gate(*args, status, hardware="cpu", env=None):
    return run("gate", f"--hardware={hardware}", *args, status=status, env=NO_CI | (env or {})).stdout


def verdict(*args, **options):
    return json.loads(gate("--format=json", *args, **options))


def names(suite):
    return {key: {it["test"].removeprefix("unit::") for it in suite[key]} for key in LISTS if suite[key]}


def test_a_daemon_a_store_and_sources_sort_the_failures_alike(config, daemon, pull):
    failures = dict.fromkeys(set(PAST) - set(STEADY) | {"steady_0", "added"}, "F")
    file = pull(**failures | {"mended": "P", "steady_1": "S", "steady_2": "-"})
    ways = [config], [f"--url=http://{daemon.address}"], [config, f"--storage.path={daemon.storage}"]

    first, *others = (verdict(*way, file, status=3) for way in ways)

    assert others == [first, first]
    assert names(first["suites"][0]) == {
        "new": {"steady_0", "added", "flaked_lately", "flaked_long_ago", "broke_long_ago", "failed_then_skipped"},
        "already_failing": {"broken"},
        "flaky": {"flaky"},
        "known_issues": {"known"},
        "fixed": {"mended"},
        "no_longer_run": {"steady_1", "steady_2"},
    }


def test_old_failures_pass(config, pull):
    assert gate(config, pull(flaky="F", known="F"), status=0).startswith("The gate passes")


@pytest.mark.parametrize(
    "base, run_id, status",
    [(commit(5), "build-5", 3), (commit(5)[:7].upper(), "build-5", 3), ("f" * 40, "build-11", 0)],
)
def test_the_base_commit_chooses_the_run(config, pull, base, run_id, status):
    (suite,) = verdict(config, f"--base={base}", pull(), status=status)["suites"]

    assert suite["base"]["run"] == run_id
    assert bool(suite["notes"]) == (run_id == "build-11")


def test_in_actions_it_takes_the_base_from_the_event_and_writes_the_summary(daemon, pull, tmp_path):
    event = put(tmp_path / "event.json", {"pull_request": {"number": 7, "base": {"sha": commit(5)}}})
    env = {"GITHUB_RUN_ID": "1", "GITHUB_EVENT_PATH": str(event), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}

    assert "run build-5" in gate(pull(), status=3, env=env | {"TCID_URL": f"http://{daemon.address}"})

    summary = (tmp_path / "summary").read_text()
    assert summary.startswith("### The gate fails: 2 new failures")
    assert daemon.get(summary.split("[history](<")[1].split(">")[0].split(daemon.address)[1]).status == 200


def test_with_no_baseline_every_failure_is_new(config, pull):
    text = gate(config, "--suite=other", pull(), status=3)

    assert "no baseline" in text and "2 new failures" in text and "cpu/tests" in text
    gate(config, pull(broken="P", mended="P"), "--suite=other", status=0)


def test_a_hardware_that_the_exporter_does_not_know_is_an_error(config, daemon, pull):
    for way in (config, f"--url={daemon.url}"):
        said = run("gate", way, "--hardware=cpux", "--if-unreachable=pass", pull(), status=2, env=NO_CI).stderr
        assert "no hardware called cpux; choose from cpu" in said


def test_a_suite_that_is_listed_with_no_test_fails_and_one_that_is_deleted_passes(tmp_path):
    def suites(**sizes):
        cases = {name: "".join(case(name, f"case {number}") for number in range(size)) for name, size in sizes.items()}
        return (
            "<testsuites>"
            + "".join(f'<testsuite name="{it}">{cases[it]}</testsuite>' for it in cases)
            + "</testsuites>"
        )

    put(tmp_path / "main/build-1/junit.xml", suites(cart=200, tax=15))
    source = f"--source=cpu={tmp_path / 'main'}"
    assert "tax is still there, but ran none of its 15" in gate(
        source, put(tmp_path / "a.xml", suites(cart=200, tax=0)), status=3
    )
    assert "No longer run (15)" in gate(source, put(tmp_path / "b.xml", suites(cart=200)), status=0)


def test_check_says_what_each_known_issue_matches(config):
    assert "known_issues[0] (::known$) matches 1 test in the latest runs: unit::known" in run("check", config).stdout


@pytest.mark.asan
def test_missing_results_never_pass(config, pull, tmp_path):
    whole = pull()
    cut = put(tmp_path / "cut.xml", whole.read_text()[:-40])
    (tmp_path / "empty").mkdir()
    skipped = pull("skipped.xml", **dict.fromkeys(PAST, "S"))

    for files, cause in (
        ([whole, cut], "cut.xml could not be read"),
        ([whole, tmp_path / "*.trx"], "*.trx"),
        ([tmp_path / "empty"], "no result file"),
        ([], "No result file"),
        ([skipped], "No test ran"),
    ):
        assert cause in gate(config, "--allow-subset", *files, status=3)


@pytest.mark.parametrize("instead", "-S")
def test_a_run_that_lacks_many_tests_passes_only_as_a_subset(config, pull, instead):
    file = pull(**dict.fromkeys(list(STEADY)[:6], instead))

    assert "6 of the baseline's 27 tests did not run" in gate(config, file, status=3)
    gate(config, "--allow-subset", file, status=0)
    gate(config, "--allow-subset", pull(**dict.fromkeys(STEADY, instead) | {"steady_0": "F"}), status=3)


def test_a_shard_is_not_blamed_for_the_tests_of_the_others(config, pull):
    file = pull(**dict.fromkeys(STEADY, "-"))
    on_gitlab = {"CI_PIPELINE_ID": "7", "CI_JOB_NAME": "test 2/4", "CI_NODE_INDEX": "2"}

    for found in verdict(config, "--shard=2/4", file, status=0), verdict(config, file, status=0, env=on_gitlab):
        assert "no_longer_run" not in names(found["suites"][0])
    gate(config, "--shard=1/1", file, status=3)
    gate(config, "--shard=2/4", pull(steady_0="F"), status=3)


def test_shards_in_folders_and_archives_are_one_run(config, pull, tmp_path):
    first = pull("1/junit.xml", **dict.fromkeys(STEADY, "-"))
    with zipfile.ZipFile(tmp_path / "2.zip", "w") as archive:
        archive.writestr("junit.xml", report(dict.fromkeys(STEADY, "P")))

    (suite,) = verdict(config, first.parent, first, tmp_path / "2.zip", status=0)["suites"]

    assert suite["counts"] == {"passed": 25, "failed": 2, "skipped": 1, "error": 0}


def test_one_job_of_a_matrix_is_excused_only_by_what_fails_in_every_job(tmp_path):
    put(tmp_path / "main/build-1/linux/junit.xml", report({"both": "F", "one": "P", "none": "P"}))
    put(tmp_path / "main/build-1/windows/junit.xml", report({"both": "F", "one": "F", "none": "P"}))
    file = put(tmp_path / "junit.xml", report({"both": "F", "one": "F", "none": "P"}))

    (suite,) = verdict(f"--source=cpu={tmp_path / 'main'}", file, status=3)["suites"]

    assert names(suite) == {"new": {"one"}, "already_failing": {"both"}}


def test_a_test_that_passes_on_retries_is_flaky(tmp_path):
    retried = '<testcase classname="unit" name="a"><flakyFailure/></testcase>'
    for build in range(3):
        put(tmp_path / f"main/build-{build}/junit.xml", junit(retried, case("unit", f"b{build}"), case("unit", "c")))
    file = put(tmp_path / "junit.xml", report({"a": "F", "b2": "P", "c": "P"}))

    assert names(verdict(f"--source=cpu={tmp_path / 'main'}", file, status=0)["suites"][0]) == {"flaky": {"a"}}


@pytest.mark.parametrize(
    "bert, cause",
    [
        (failing("bert", 1), "Fixed (1)"),
        (failing("bert", 3), "1 new failure"),
        (failing("bert", 2, errors=4), "4 failures that they do not name"),
        (crashed(), "bert did not finish"),
    ],
)
def test_files_that_name_only_their_failures(tmp_path, bert, cause):
    put_results(tmp_path / "main" / days_ago(1), bert=failing("bert", 2), vit=entry(5000))
    file = put_results(tmp_path / "pull", bert=bert, vit=entry(5000))

    assert cause in gate(f"--source=cpu={tmp_path / 'main'}", file, status=0 if "Fixed" in cause else 3)


def test_markdown_holds_no_mention_link_or_table_of_the_users(config, tmp_path):
    hostile = "@team #12 GH-3 www.evil.example https://evil.example [x](y) <img src=x> ``` | a |\n|---|\n# b"
    files = [
        put(tmp_path / "a.xml", junit(case(hostile, hostile, "failed", hostile))),
        put(tmp_path / "@team www.evil.example [x](y) #1|`.xml", "<testsuite>"),
    ]

    markdown = gate(config, "--format=markdown", *files, status=3)

    blocks = MarkdownIt("commonmark").enable("table").parse(markdown)
    tokens = blocks + [child for block in blocks for child in block.children or []]
    assert not {"link_open", "image", "table_open", "html_inline", "html_block"} & {it.type for it in tokens}
    prose = " ".join(it.content for it in tokens if it.type == "text")
    assert [it for it in ("@", "#1", "GH-3", "www.", "://") if it in prose] == []
    assert any(it.type == "fence" and "@team #12" in it.content for it in tokens)


def test_markdown_fits_in_a_comment(config, tmp_path):
    file = put(tmp_path / "a.xml", junit(*(case("é" * 900, f"t{n}", "failed", "é" * 3000) for n in range(500))))

    markdown = gate(config, "--format=markdown", file, status=3)

    assert len(markdown) < 65536 and "500 new failures" in markdown


def test_a_daemon_that_cannot_be_asked_is_no_verdict(daemon, pull):
    down = f"--url=http://127.0.0.1:{free_port()}"

    assert gate(down, "--retries=0", pull(), status=2) == ""
    assert "passes unchecked" in gate(down, "--retries=0", "--if-unreachable=pass", pull(), status=0)
    assert gate(f"--url=http://{daemon.address}/elsewhere", pull(), status=2) == ""
    gate(down, f"--url=http://{daemon.address}", "--retries=0", pull(), status=0)


@pytest.mark.slow
def test_it_lets_few_breaks_through_in_a_real_history():
    assert meets_targets(compare_gates(paths.EXPORTER, paths.corpus("history") / "vllm-jobs"))
