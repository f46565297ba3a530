"""A test's story, what differs, the rankings and the search, as JSON and in `report`."""

import json
from urllib.parse import urlencode

import pytest

from harness import builds, drops
from harness.builds import case, id_of, put_build
from harness.drops import days_ago, node_id
from harness.exporter import run, write_config
from harness.openapi import Api

LETTERS = {
    "test_broken": "PPPPPPPPPF",
    "test_broken_too": "PPPPPPPPPF",
    "test_erring": "PPPPPPPPPE",
    "test_born_failing": ".........F",
    "test_fixed": "PPPPPPFFFP",
    "test_steady": "FFFFFFFFFF",
    "test_now_skipped": "PPPPPPPPFS",
    "test_removed": "PPPPPPPPP.",
    "test_added": ".........P",
    "test_flaky": "PFPPRPPFPP",
    "test_größe[a b]": "PPFPPPPPPP",
}
MESSAGES = {
    "test_broken": "IndexError: index 3 is out of range",
    "test_broken_too": "IndexError: index 17 is out of range",
    "test_erring": "torch.OutOfMemoryError: CUDA out of memory",
    "test_größe[a b]": "ValueError: Ärger (50%) with <b>C++</b>",
}
OLD, CUT, WHOLE = (node_id("llama", name) for name in ("test_old", "test_p[a", "test_p[a b]"))


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """Ten JUnit builds on cpu and arm, and four days of the transformers CI on amd and nvidia."""
    folder = tmp_path_factory.mktemp("drops")
    for index in range(10):
        for hardware in ("cpu", "arm"):
            cases = [
                case(name, letters[index] if hardware == "cpu" else "P", message=MESSAGES.get(name, "KeyError: 'x'"))
                for name, letters in LETTERS.items()
            ]
            seconds = 8 if index >= 6 and hardware == "cpu" else 2
            cases.append(case("test_slow", "P", seconds, model="table_transformer"))
            put_build(folder / hardware, index + 1, *cases)
    for age, llama in enumerate((drops.entry(99, multi=[CUT]), drops.entry(99, multi=[CUT]), drops.crashed())):
        drops.put_results(folder / "amd" / days_ago(age), llama=llama)
    drops.put_collated(folder / "amd" / days_ago(0), "multi", llama=[("failed", f"{WHOLE} - TypeError: whole")])
    drops.put_results(folder / "amd" / days_ago(3), llama=drops.entry(99, single=[OLD]))
    for age in range(4):
        drops.put_results(folder / "nvidia" / days_ago(age), llama=drops.entry())
    sources = [{"hardware": hardware, "path": hardware} for hardware in ("cpu", "arm", "amd", "nvidia")]
    return write_config(folder / "exporter.yml", sources=sources)


@pytest.fixture(scope="module")
def ask(start_for_module, config):
    api = Api(start_for_module.exporter(config))
    return lambda route, status=200, **query: api.get(f"/api/v1/{route}?{urlencode(query)}", status)


def names(tests):
    return [it["test"].partition("::")[2] for it in tests]


def test_a_test_that_passes_today_has_its_failures_on_each_hardware(ask):
    story = ask("test", id=id_of("test_fixed"), only="failures")

    arm, cpu = story["summaries"]
    assert (arm["last_failure"], arm["outcomes"]["passed"]) == (None, 10)
    assert (cpu["outcome"], cpu["last_failure"]["commit"], cpu["failing_since"]) == ("passed", "c000009", None)
    assert [(it["hardware"], it["run"], it["message"]) for it in story["results"]] == [
        ("cpu", f"build-{number}", "KeyError: 'x'") for number in (9, 8, 7)
    ]


def test_where_only_failures_are_named_no_run_is_called_a_pass(ask):
    story = ask("test", id=OLD)

    outcomes = [(it["hardware"], it["outcome"]) for it in story["results"]]
    on_amd = ["not_failed", "not_failed", "no_result", "failed"]
    assert [outcome for hardware, outcome in outcomes if hardware == "amd"] == on_amd
    assert [outcome for hardware, outcome in outcomes if hardware == "nvidia"] == ["not_failed"] * 4
    [failure] = ask("test", id=OLD, only="failures")["results"]
    assert (list(failure["gpu_modes"]), failure["job_link"]) == (["single"], "https://ci.example/job/single")
    assert ask("test", id=OLD, hardware="nvidia")["summaries"][0]["outcomes"]["not_failed"] == 4
    assert "names a test only when it fails" in ask("test", 404, id=node_id("llama", "test_fine"))["error"]


def test_an_id_that_some_runs_cut_short_is_one_test(ask):
    [amd] = ask("test", id=WHOLE, hardware="amd")["summaries"]
    differences = ask("compare", hardware="amd")

    assert amd["failing_since"]["run"] == days_ago(1)
    assert {change: count for change, count in differences["counts"].items() if count} == {"still_failing": 1}


def test_two_runs_differ_by_each_kind_of_change_and_failures_are_grouped_by_cause(ask):
    differences = ask("compare", hardware="cpu")

    assert (differences["from"]["run"], differences["to"]["run"]) == ("build-9", "build-10")
    assert {change: names(differences[change]) for change in ("fixed", "skipped", "removed", "added", "slower")} == {
        "fixed": ["test_fixed"],
        "skipped": ["test_now_skipped"],
        "removed": ["test_removed"],
        "added": ["test_added", "test_born_failing"],
        "slower": [],
    }
    assert [(it["change"], it["tests"], it["cause"]) for it in differences["causes"]] == [
        ("newly_failing", 2, "other"),
        ("newly_failing", 1, "other"),
        ("newly_failing", 1, "out_of_memory"),
        ("fixed", 1, "other"),
    ]
    largest = ask("compare", hardware="cpu", cause=differences["causes"][0]["id"])
    assert names(largest["newly_failing"]) == ["test_broken", "test_broken_too"]
    assert differences["counts"]["still_failing"] == 1 and differences["names_passes"]


def test_a_date_names_a_run_and_two_hardwares_can_be_compared(ask):
    over_time = ask("compare", hardware="cpu", change="slower", **{"from": "2026-03-02", "to": "build-8"})
    between = ask("compare", hardware="cpu", from_hardware="arm", to="build-3")

    [slower] = over_time["slower"]
    assert (slower["before"]["duration_seconds"], slower["after"]["duration_seconds"]) == (2, 8)
    assert over_time["paging"]["total"] == 1 and over_time["counts"]["newly_failing"] == 1
    assert (between["from"]["hardware"], between["from"]["run"]) == ("arm", "build-3")
    assert set(names(between["newly_failing"])) == {"test_steady", "test_größe[a b]"}


def test_a_crash_fixes_nothing(ask):
    differences = ask("compare", hardware="amd", to=days_ago(2))

    assert (differences["fixed"], [it["test"] for it in differences["no_result"]]) == ([], [OLD])
    assert differences["models"][0]["after"]["incomplete"] == "crashed"


def test_the_rankings_say_how_often_and_since_when_also_for_the_past(ask):
    [flaky] = ask("flaky")["tests"]
    [slower] = ask("slower")["tests"]

    assert (flaky["test"], flaky["flakes"], flaky["retries"]) == (id_of("test_flaky"), 3, 1)
    assert (flaky["recent"], flaky["last_flake"]) == (LETTERS["test_flaky"], "2026-03-08T06:00:00Z")
    assert (slower["hardware"], slower["slowdown_ratio"], slower["first_slow"]["run"]) == ("cpu", 4, "build-7")
    assert [it["model"] for it in ask("slower")["models"]] == ["table_transformer"]
    assert ask("flaky", at="build-4")["tests"] == ask("slower", at="build-8")["tests"] == []
    assert ask("test", id=flaky["test"], hardware="cpu")["summaries"][0]["flaky"] == flaky


@pytest.mark.asan
@pytest.mark.parametrize(
    "words, models, tests, messages",
    [
        ("Table-Transformer", ["table_transformer"], ["test_slow"], []),
        ("BROKEN", [], ["test_broken", "test_broken_too"], []),
        ("GRÖßE[A", [], ["test_größe[a b]"], []),
        ("ärger (50%) c++", [], [], [MESSAGES["test_größe[a b]"]]),
        ("range  indexerror\t_too", [], [], [MESSAGES["test_broken_too"]]),
        ("test_old", [], ["ModelTest::test_old"], []),
        (".*", [], [], []),
        ('"index 17  is"', [], [], [MESSAGES["test_broken_too"]]),
        ('"is index" 17', [], [], []),
    ],
)
def test_the_search_takes_words_as_text_in_any_case_and_order(ask, words, models, tests, messages):
    found = ask("search", q=words)

    assert [it["model"] for it in found["models"]] == models
    assert names(found["tests"]) == tests
    assert [it["message"] for it in found["messages"]] == messages


def test_a_message_is_found_once_with_its_tests_and_dates(ask):
    [found] = ask("search", q="keyerror", at="build-9")["messages"]

    assert (found["failures"], found["first_seen"][:10], found["last_seen"][:10]) == (16, "2026-03-01", "2026-03-09")
    assert names(found["tests"])[-1] == "test_flaky" and len(found["tests"]) == 4


@pytest.mark.asan
@pytest.mark.parametrize(
    "route, query, status, words",
    [
        ("test", {}, 400, "id must be given"),
        ("test", {"id": "test_fixed"}, 404, f"did you mean {id_of('test_fixed')}?"),
        ("test", {"id": b"\xff"}, 404, "no run names a test"),
        ("test", {"id": OLD, "only": "passes"}, 400, "only can be failures"),
        ("compare", {}, 400, "hardware must be given"),
        ("compare", {"hardware": "cpu", "to": "build-1"}, 404, "build-1 is the first run on cpu"),
        ("compare", {"hardware": "cpu", "from": "build-99"}, 404, "no run is called build-99"),
        ("compare", {"hardware": "cpu", "from_hardware": "amd"}, 404, "no hardware called amd in tests"),
        ("compare", {"hardware": "cpu", "change": "worse"}, 400, "change must be one of newly_failing, fixed"),
        ("compare", {"hardware": "cpu", "cause": "0"}, 404, "a cause with the id 0"),
        ("flaky", {"at": "1999-01-01"}, 404, "there is no run on 1999-01-01"),
        ("search", {"q": " "}, 400, "q must be given"),
        ("search", {"q": b"\xff"}, 400, "not UTF-8"),
        ("search", {"q": "x" * 2001}, 400, "at most 2000 bytes"),
    ],
)
def test_a_question_that_has_no_answer_is_told_why(ask, route, query, status, words):
    assert words in ask(route, status, **query)["error"]


@pytest.mark.parametrize(
    "flags, route, query, words",
    [
        (["--test", id_of("test_broken")], "test", {"id": id_of("test_broken")}, "Failing since build-10"),
        (["--compare", "--hardware=cpu"], "compare", {"hardware": "cpu"}, "is out of range (2 tests in 1 model)"),
        (["--flaky"], "flaky", {}, "3 flakes in 10 runs, 1 passed on a retry"),
        (["--slower", "--at=build-9"], "slower", {"at": "build-9"}, "4.0× its usual time"),
        (["--search=out of memory"], "search", {"q": "out of memory"}, "1 failure on 2026-03-10"),
    ],
)
def test_report_gives_the_same_answers(ask, config, flags, route, query, words):
    printed = json.loads(run("report", config, *flags, "--format=json").stdout)

    assert printed | {"paging": None} == ask(route, **query) | {"paging": None}
    assert words in run("report", config, *flags).stdout


def test_report_takes_one_question_and_keeps_users_text_as_text_in_markdown(config):
    assert "only one of" in run("report", config, "--flaky", "--from=build-1", status=2).stderr
    assert "did you mean" in run("report", config, "--test=test_fixed", status=2).stderr
    markdown = run("report", config, "--to=build-3", "--hardware=cpu", "--format=markdown").stdout
    assert "Ärger" in markdown and "<b>" not in markdown.replace("\\<", "")


@pytest.mark.parametrize("name, escaped", [("- a", r"\- a"), ("1. a", r"1\. a")])
def test_a_message_like_a_list_item_begins_no_list_in_markdown(tmp_path, name, escaped):
    for number, letter in enumerate("PF", 1):
        put_build(tmp_path, number, case("test_a", letter, message=name))

    markdown = run("report", f"--source=cpu={tmp_path}", "--format=markdown").stdout

    assert f"\n  {escaped}\\\n" in markdown


def test_a_test_that_is_skipped_or_deleted_is_not_failing_since(ask):
    [skipped] = ask("test", id=id_of("test_now_skipped"), hardware="cpu")["summaries"]
    [then] = ask("test", id=id_of("test_now_skipped"), hardware="cpu", at="build-9")["summaries"]

    assert (skipped["failing_since"], skipped["last_failure"]["run"]) == (None, "build-9")
    assert then["failing_since"]["run"] == "build-9"


def test_the_message_of_a_failure_that_a_retry_made_up_for_is_shown(ask):
    results = ask("test", id=id_of("test_flaky"), only="failures")["results"]

    assert [(it["run"], it["message"]) for it in results if it["retried"]] == [("build-5", "KeyError: 'x'")]


@pytest.mark.parametrize("when", ["c000004", "2026-03-04 06:00", "2026-03-04T07:00Z", "build-4@2026-03-04T06:00Z"])
def test_a_commit_or_a_time_names_a_run_too(ask, when):
    assert ask("compare", hardware="cpu", **{"from": when})["from"]["run"] == "build-4"
    assert ask("runs", hardware="cpu", at=when)["runs"][0]["run"] == "build-4"


def compared(folder, *flags):
    return json.loads(run("report", f"--source=cpu={folder}", "--compare", "--format=json", *flags).stdout)


def test_what_an_incomplete_job_left_out_is_not_newly_failing_and_a_deleted_test_is_removed(tmp_path):
    letters = {"old": "FFFF.F", "new": "PPPP.F", "back": "SSSSSP"} | {f"other_{n}": "PPPP.P" for n in range(20)}
    builds.put_builds(tmp_path, stays="PPPPPP", **letters)

    after = compared(tmp_path)
    short = compared(tmp_path, "--to=build-5")

    assert (names(after["newly_failing"]), after["counts"]["still_failing"]) == (["new"], 1)
    assert (names(after["unskipped"]), after["counts"]["added"]) == (["back"], 22)
    assert (short["counts"]["removed"], short["no_result"], short["fixed"]) == (22, [], [])


def test_each_compared_test_has_its_own_message(tmp_path):
    for number, letter in enumerate("PF", 1):
        put_build(tmp_path, number, *(case(f"t{n}", letter, message=f"IndexError: no row {n}") for n in (17, 23)))

    text = run("report", f"--source=cpu={tmp_path}", "--compare").stdout

    assert "IndexError: no row 17 (2 tests in 1 model)" in text
    assert f"{id_of('t23')}\n      IndexError: no row 23" in text
