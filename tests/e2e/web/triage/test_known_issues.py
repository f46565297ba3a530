"""Known issues that are added through the API: what they cover, from when, and until when. All results are made up."""

import datetime as dt
import json

import pytest

from harness import drops
from harness.builds import case, id_of, put_builds
from harness.exporter import metrics, replay, run, write_config
from harness.triage import FIRST_RUN, KNOWN_ISSUES, Project, change, report
from harness.uploads import NO_CI

TEST = id_of("test_a")
OTHER_CAUSE = "AssertionError: the cart is empty"


@pytest.mark.asan
def test_it_ends_the_alert_at_once_and_outlasts_a_crash(broken):
    assert len(broken.alerts()) == 1

    fields = {"test": TEST, "reason": "driver", "link": "https://bugs.example", "owner": "ana", "expires": "2099-01-01"}
    added = broken.add_issue(**fields)

    assert broken.alerts() == []
    assert added.items() >= (fields | {"state": "active"}).items()
    assert [(it["test"], it["causes"]) for it in added["covers"]] == [(TEST, ["AssertionError: not close"])]
    broken.restart()
    broken.add("F")
    assert broken.alerts() == []
    assert [it["id"] for it in broken.json(KNOWN_ISSUES)["known_issues"]] == [added["id"]]


def test_it_covers_one_test_and_one_cause_in_alerts_and_the_gate(project, tmp_path):
    project.add("PPPPPPFFFP")
    assert project.gate(1) == 1
    project.add_issue(test=TEST)

    assert (project.gate(2), project.gate(3, message=OTHER_CAUSE), project.gate(4, "P", other="F")) == (0, 1, 1)
    for message, status in ("AssertionError: not close", 0), (OTHER_CAUSE, 3):
        drops.put(tmp_path / "mine/junit.xml", report("F", message))
        for baseline in f"--url={project.exporter.url}", project.flags[1]:
            run("gate", baseline, "--hardware=cpu", tmp_path / "mine", status=status, env=NO_CI)
    project.add("FFFFFFF")
    assert project.alerts() == []
    project.add("FF", message=OTHER_CAUSE)
    assert len(project.alerts()) == 1


def test_another_cause_raises_its_own_alert_and_not_the_known_one_again(broken):
    known = broken.incident()
    broken.add_issue(incident=known)
    broken.add("FF", message=OTHER_CAUSE)
    assert broken.incident() != known


def test_it_ends_the_alert_even_if_the_newest_run_lacks_the_test(broken):
    broken.upload(10, drops.junit(case("test_c", "P", model="vit")), shard="1/1")
    broken.exporter.wait_for_value("tcid_run_info", 1, run="10")
    broken.add_issue(incident=broken.incident())
    assert broken.alerts() == []


def test_neither_adding_nor_removing_it_rewrites_the_past(broken):
    def alerts_of_the_past():
        return [(it["run"], it["end"] and it["end"]["run"]) for it in replay(broken.flags[1])]

    def is_known_in(number):
        (latest,) = broken.json(f"/api/v1/models/bert?at={number}")["runs"]
        return latest["models"][0]["failing_tests"][0]["known_issue_reason"] is not None

    added = broken.add_issue(test=TEST, reason="driver")
    assert alerts_of_the_past() == [("8", "9")]
    broken.add("FF")
    change(broken.exporter, f"{KNOWN_ISSUES}/{added['id']}", 204, "DELETE")

    assert (len(broken.alerts()), broken.states()) == (1, [])
    assert [number for number in range(7, 12) if is_known_in(number)] == [9, 10]
    change(broken.exporter, f"{KNOWN_ISSUES}/{added['id']}", 404, "DELETE")


def test_it_recovers_and_then_excuses_nothing(broken):
    broken.add_issue(test=TEST)
    broken.add("P" * 9 + "SS")
    (progress,) = broken.json(KNOWN_ISSUES)["known_issues"][0]["progress"]
    assert (progress["passes"], progress["passes_needed"], broken.states(), broken.gate(1)) == (9, 10, ["active"], 0)

    broken.add("P")
    assert (broken.states(), broken.gate(2)) == (["recovered"], 1)
    broken.add("FF")
    assert (broken.states(), len(broken.alerts())) == (["recovered"], 1)
    broken.add_issue(test=TEST)
    assert broken.alerts() == []


def test_passes_on_other_hardware_do_not_count(project):
    project.add("PPPPPP", ("cpu", "gpu"))
    project.add("FFF", ("gpu",))
    project.add_issue(test=TEST)
    project.add("P" * 12, ("cpu",))
    assert project.states() == ["active"]
    project.add("P" * 10, ("gpu",))
    assert project.states() == ["recovered"]


def test_a_test_that_flakes_only_in_pull_requests_needs_as_many_passes_as_those_call_for(project):
    project.add("PPP")
    for number, letter in enumerate("RPPPP"):
        project.gate(100 + number, letter)
    (progress,) = project.add_issue(test=TEST)["progress"]
    assert (progress["passes_needed"], progress["last_failure"]) == (21, None)


def test_it_expires(broken):
    added = broken.add_issue(test=TEST, expires=str(FIRST_RUN.date() + dt.timedelta(days=1)))
    assert (added["state"], broken.alerts()) == ("expired", [])
    broken.runs += 48
    broken.add("F")
    assert len(broken.alerts()) == 1


def test_an_incomplete_job_is_covered_on_its_own_hardware(project):
    def add(number, hardware, tests):
        body = drops.junit(*(case(f"test_{n}", "P") for n in range(tests)))
        project.upload(number, body, hardware=hardware, shard="1/1")

    def short_jobs():
        return sorted(it["hardware"] for it in project.alerts("TcidModelIncomplete"))

    for number in range(1, 6):
        for hardware in "cpu", "gpu":
            add(number, hardware, 40 if number < 5 else 25)
    project.exporter.wait_until(lambda: short_jobs() == ["cpu", "gpu"])
    incidents = {it["hardware"]: it["incident"] for it in project.alerts("TcidModelIncomplete")}
    project.add_issue(incident=incidents["gpu"])
    assert short_jobs() == ["cpu"]


def test_a_repeat_of_the_request_adds_nothing(broken):
    assert broken.add_issue(test=TEST, reason="a")["id"] == broken.add_issue(200, test=TEST, reason="a")["id"]


def test_configured_issues_are_listed_and_recover_but_cannot_be_removed(start, tmp_path):
    project = Project(start, tmp_path, known_issues=[{"test": "test_a", "owner": "ana"}, {"model": "fixtures"}])
    project.add("PPPPPPFF" + "P" * 10 + "FF")

    listed = project.json(KNOWN_ISSUES)["known_issues"]
    assert {it["id"]: (it["state"], it["owner"]) for it in listed} == {
        "config-0": ("recovered", "ana"),
        "config-1": ("active", None),
    }
    assert len(project.alerts()) == 1
    assert "configuration" in change(project.exporter, f"{KNOWN_ISSUES}/config-0", 409, "DELETE")["error"]


def test_a_recovery_in_an_imported_past_does_not_use_a_configured_issue_up(tmp_path):
    put_builds(tmp_path / "drops", test_a="PPFF" + "P" * 12 + "FFF")
    sources = [{"hardware": "cpu", "path": "drops", "expected_every": 0}]
    found = metrics(write_config(tmp_path / "a.yml", sources=sources, known_issues=[{"test": "test_a"}]))
    assert (found.select("tcid_finding"), found.value("tcid_known_issues", state="active")) == ([], 1)


def test_changes_are_in_a_backup_and_are_masked_with_the_rest(broken, start, tmp_path):
    incident = f"/api/v1/incidents/{broken.incident()}"
    change(broken.exporter, incident, 200, assignee="ana", note="the key is corp-1234")
    broken.add_issue(test=TEST, reason="since corp-1234 and ghp_" + "a1" * 18)

    run("backup", broken.flags[1], tmp_path / "copy/data")
    restored = Project(start, tmp_path / "copy", redact=[r"corp-\d+"])

    assert restored.json(KNOWN_ISSUES)["known_issues"][0]["reason"] == "since *** and ***"
    assert "the key is ***" in json.dumps(restored.json(incident))
    assert restored.alerts() == []
