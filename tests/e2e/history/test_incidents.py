"""Breaks, incidents and owners, as `replay`, `report`, the start page and /metrics show them."""

import json
import re

from harness.drops import days_ago, entry, failing, model_results, put, put_results
from harness.exporter import metrics, replay, run, source_flags, write_config
from harness.made_up_ci import MODELS, Ci, day
from harness.waiting import wait_for


def test_each_break_has_its_own_entry_with_its_tests_and_its_end(tmp_path):
    ci = Ci(tmp_path)
    first, second = {0: "KeyError: 'a'"}, {1: "TypeError: b", 2: "TypeError: b"}
    ci.add(bert=first, times=2)
    ci.add(bert=first | second, times=2)
    ci.add(bert=second, vit=first, t5=first, times=2)
    ci.add(bert={1: "skipped"}, vit=first, t5=first)
    ci.add(vit=first, times=12)

    def story(alert):
        tests = [test.rpartition("_")[2] for test in alert["tests"]]
        commits = alert["last_good"]["commit"], alert["first_bad"]["commit"]
        return alert["model"], tests, commits, alert["date"], alert["end"]["date"], alert["end"]["outcome"]

    assert [story(alert) for alert in ci.regressions()] == [
        ("bert", ["0"], ("c7", "c8"), day(9), day(12), "passed"),
        ("bert", ["1", "2"], ("c9", "c10"), day(11), day(14), "not_run"),
        ("t5", ["0"], ("c11", "c12"), day(13), day(15), "passed"),
        ("vit", ["0"], ("c11", "c12"), day(13), day(26), "still_failing"),
    ]


def test_a_break_that_is_skipped_for_a_run_stays_one_entry(tmp_path):
    ci = Ci(tmp_path)
    for outcome in ("KeyError", "KeyError", "skipped", "KeyError"):
        ci.add(bert={0: outcome})
    assert [(alert["date"], alert["end"]) for alert in ci.regressions()] == [(day(9), None)]


def test_one_cause_is_one_incident_across_models_and_hardwares_and_two_stay_two(tmp_path):
    ci = Ci(tmp_path, ("amd", "nvidia"))
    shared = {
        "bert": {0: "AttributeError: 'BertModel' object at 0x7f01 has no layer 12"},
        "llama": {3: "AttributeError: 'LlamaForCausalLM' object at 0x7fee has no layer 3"},
    }
    ci.add("amd", times=3, **shared, vit={0: "ValueError: no patches"})
    ci.add("nvidia")
    ci.add("nvidia", times=2, **shared)

    first, second = ci.incidents()
    assert (first["models"], first["hardware"], first["failing_tests"]) == (["bert", "llama"], ["amd", "nvidia"], 4)
    assert first["start"].startswith(day(8)) and first["message"].startswith("AttributeError")
    assert (second["models"], second["message"]) == (["vit"], "ValueError: no patches")
    assert {alert["incident"] for alert in ci.regressions()} == {first["incident"], second["incident"]}

    # It keeps its id when the hardware on which it began recovers.
    ci.add("amd")
    ci.add("nvidia", **shared)
    assert [incident["incident"] for incident in ci.incidents()] == [first["incident"]]


def test_a_cause_that_comes_back_later_is_a_new_incident(tmp_path):
    ci = Ci(tmp_path)
    broken = {0: "KeyError: 'cache'"}
    ci.add(bert=broken)
    ci.add(bert=broken, vit=broken, times=3)
    ci.add(bert=broken, vit=broken, xlm=broken, times=2)
    ci.add()
    ci.add(t5=broken, times=2)
    bert, vit, xlm, t5 = (alert["incident"] for alert in ci.regressions())
    assert bert == vit and len({bert, xlm, t5}) == 3


def test_what_has_no_message_is_one_incident_for_each_run_and_kind(tmp_path):
    ci = Ci(tmp_path)
    skips, loss = dict.fromkeys(range(10), "skipped"), dict.fromkeys(range(10), "absent")
    troubles = {"bert": {0: ""}, "clip": {1: ""}, "gpt2": skips, "llama": skips, "t5": loss, "vit": loss}
    ci.add(**troubles)
    ci.add(**troubles, xlm={0: ""}, times=2)
    assert sorted(incident["title"] for incident in ci.incidents()) == [
        "bert and clip: tests fail with no message",
        "gpt2 and llama: 20 tests turned into skips",
        "t5 and vit: fewer tests than in its own past runs (20 tests missing)",
        "test_0 in xlm: tests fail with no message",
    ]


def test_a_mass_failure_leads_the_page_and_the_report_and_its_regressions_join_it(tmp_path, start):
    ci = Ci(tmp_path)
    broken = {name: dict.fromkeys(range(4), f"ImportError: <b>{name}</b> needs torch 2.{len(name)}") for name in MODELS}
    broken["xlm"] = dict.fromkeys(range(3), "ZeroDivisionError")
    ci.add(**broken)
    exporter = start.exporter(ci.config)

    large, small = ci.incidents()
    assert (large["models"], large["alerts"]) == (MODELS[:-1], ["TcidFailureRateJump", "TcidMassFailure"])
    assert (small["models"], small["message"]) == (["xlm"], "ZeroDivisionError")
    page = exporter.get("/").text
    assert page.index(large["incident"]) < page.index(small["incident"]) < page.index('id="models"')
    assert "ImportError: &#60;" in page and f"since {day(8)}, 28 failures in 7 models, on amd" in page
    assert re.search(r"2 incidents .*\s+7 models: ImportError", run("report", ci.config).stdout)

    ci.add(**broken)
    wait_for(lambda: len(exporter.scrape().select("tcid_finding", incident=large["incident"])), 2 + 7)


def test_the_first_owner_that_matches_owns_a_failure(tmp_path):
    owners = [{"test": "test_1$", "owner": "caches"}, {"model": "be.*", "owner": "text"}, {"owner": "everyone"}]
    ci = Ci(tmp_path, owners=owners)
    broken = dict.fromkeys(range(4), "KeyError")
    ci.add(bert=broken, vit=broken, t5=dict.fromkeys(range(10), "skipped"))
    assert [(alert["model"], alert["owner"], len(alert.get("tests", []))) for alert in replay(ci.config)] == [
        ("bert", "caches", 1),
        ("bert", "text", 3),
        ("t5", "everyone", 0),
        ("vit", "caches", 1),
        ("vit", "everyone", 3),
    ]


def test_message_text_is_in_no_label_unless_that_is_allowed(tmp_path):
    for folder, settings, shown in (("a", {}, False), ("b", {"messages_in_alerts": True}, True)):
        ci = Ci(tmp_path / folder, **settings)
        ci.add(bert=dict.fromkeys(range(3), "KeyError: 'made-up-secret'"))
        text = run("metrics", ci.config).stdout
        assert "Exception: KeyError" in text and ("made-up-secret" in text) == shown


def test_a_failing_test_that_is_skipped_or_removed_is_not_shown_as_fixed(tmp_path, start):
    ci = Ci(tmp_path)
    ci.add(bert={0: "KeyError"}, vit={0: "KeyError"}, t5={0: "KeyError"})
    ci.add(bert={0: "skipped"}, vit={0: "absent"})

    for words in (re.sub("<[^>]*>", " ", start.exporter(ci.config).get("/").text), run("report", ci.config).stdout):
        changes = re.findall(r"(\w+);? +amd;? +\[?(skipped or gone|passed)", words.partition("Since the run before")[2])
        assert changes == [("bert", "skipped or gone"), ("vit", "skipped or gone"), ("t5", "passed")]


def test_a_known_issue_shows_its_reason_and_warns_if_it_matches_nothing(tmp_path, start):
    issues = [
        {"model": "bert", "test": "test_0", "suite": "tests", "reason": "the <driver> leaks"},
        {"model": "vit", "test": "test_0", "suite": "other"},
        {"model": "t6", "expires": "2020-01-01"},
    ]
    ci = Ci(tmp_path, known_issues=issues)
    ci.add(bert={0: "KeyError"}, vit={0: "KeyError"}, times=2)
    assert [alert["model"] for alert in ci.regressions()] == ["vit"]
    exporter = start.exporter(ci.config)
    assert "known issue: the &#60;driver&#62; leaks" in exporter.get("/models/bert").text
    assert exporter.scrape().by("tcid_known_issue_unmatched", "index") == {"1": 1}
    for text in (exporter.log(), exporter.get("/").text, run("check", ci.config).stdout):
        assert re.findall(r"known_issues\[\d\] \(\w+\) matches nothing", text) == [
            "known_issues[1] (test_0) matches nothing"
        ]


def test_hardware_that_never_delivered_is_overdue_everywhere(tmp_path, start):
    (tmp_path / "tpu").mkdir()
    put_results(tmp_path / "amd" / days_ago(0), bert=entry())
    late = {"hardware": "tpu", "path": "tpu", "expected_every": "1s", "grace": 0}
    config = write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": "amd"}, late])
    exporter = start.exporter(config)
    store = f"--storage.path={exporter.storage}"

    exporter.wait_until(lambda: "/incidents/overdue-tpu" in exporter.get("/").text)
    assert "TcidRunOverdue" in exporter.get("/incidents/overdue-tpu").text
    for alerts in (replay(config, store), json.loads(run("report", "--format=json", config, store).stdout)["alerts"]):
        [alert] = alerts
        assert (alert["alert"], alert["hardware"], alert["incident"]) == ("TcidRunOverdue", "tpu", "overdue-tpu")
    assert "the first run was due" in run("report", config, store).stdout


def test_a_retired_sibling_job_is_no_longer_expected_after_seven_runs(tmp_path):
    put(tmp_path / "amd" / day(0) / "ci_results_run_examples_gpu/example_results.json", model_results(examples=entry()))
    for number in range(8):
        put_results(tmp_path / "amd" / day(number), bert=entry())
        found = metrics(*source_flags(tmp_path, ["amd"]))
        assert ("examples" in found.by("tcid_run_due_timestamp_seconds", "suite")) == (number < 7)
    assert "examples" in found.by("tcid_run_timestamp_seconds", "suite")


def test_an_outage_on_one_hardware_leaves_the_other_its_share_of_the_cap(tmp_path):
    for number in range(4):
        put_results(tmp_path / "amd" / day(number), bert=failing("bert", 90 if number == 3 else 0), vit=entry())
        put_results(tmp_path / "nvidia" / day(number), bert=failing("bert", 9), vit=failing("vit", min(number, 1) * 4))
    config = write_config(tmp_path / "exporter.yml", max_failing_tests=10, important_models=["bert"])
    listed = metrics(config, *source_flags(tmp_path)).select("tcid_failing_test_since_timestamp_seconds")
    shown = sorted((sample.labels["hardware"], sample.labels["model"]) for sample in listed)
    assert shown == [("amd", "bert")] * 5 + [("nvidia", "bert")] + [("nvidia", "vit")] * 4
