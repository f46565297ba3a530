"""Triage of results that come with the later attempts of `confirm`. All results are made up."""

import re

import pytest

from harness.builds import case, id_of
from harness.drops import junit
from harness.triage import KNOWN_ISSUES, Project, change, report

TEST = id_of("test_a")


def add_run(project, letters, in_folders=True, **place):
    """A letter for each attempt of test_a, which takes as many seconds as the attempt's number."""
    project.runs += 1
    for attempt, letter in enumerate(letters, 1):
        body = report(letter) if attempt == 1 else junit(case("test_a", letter, seconds=attempt))
        which = {"file": f"attempt-{attempt}/junit.xml"} if in_folders and attempt > 1 else {"attempt": attempt}
        project.upload(project.runs, body, **which, **place)
    project.json("/api/v1/baseline?hardware=cpu")  # It waits for the uploads.


def incident_counts(project):
    counts = project.json("/api/v1/weekly")["incident_counts"]
    return counts["opened"], counts["closed"], counts["still_open"]


@pytest.mark.parametrize("made_from", ["incident", "test"])
def test_an_incident_that_becomes_known_in_its_first_run_closes_and_keeps_its_notes(project, made_from):
    project.add("PPPPPP")
    add_run(project, "FFFF")
    id = project.incident()
    path = f"/api/v1/incidents/{id}"
    change(project.exporter, path, 200, assignee="qa")

    added = project.add_issue(**{made_from: id if made_from == "incident" else TEST})
    change(project.exporter, path, 200, note="later")

    assert (project.alerts(), incident_counts(project)) == ([], (1, 1, 0))
    project.restart()
    project.add("F")
    found = project.json(path)
    assert (found["state"], found["confirmed"], found["assignee"], found["notes_total"]) == ("closed", True, "qa", 2)
    change(project.exporter, f"{KNOWN_ISSUES}/{added['id']}", 204, "DELETE")
    assert (project.incident(), incident_counts(project)) == (id, (1, 0, 1))


def test_the_pages_show_such_a_failure_as_known_and_not_as_mended(project):
    project.add("PPPPPP")
    add_run(project, "FFFF")
    id = project.incident()
    project.add_issue(incident=id)
    assert ">known issue<" in project.exporter.get("/").text
    (classes,) = re.findall('class="([^"]*)">marked known on', project.exporter.get(f"/incidents/{id}").text)
    assert "good" not in classes


def test_a_mass_failure_that_becomes_known_in_its_first_run_closes(project):
    for number, letter in enumerate("PPPF", 1):
        project.upload(number, junit(*(case("test_a", letter, model=f"m{n}") for n in range(8))))
    project.json("/api/v1/baseline?hardware=cpu")
    (alert,) = project.alerts("TcidMassFailure")

    project.add_issue(incident=alert["incident"])

    assert project.alerts("TcidMassFailure") == []
    found = project.json(f"/api/v1/incidents/{alert['incident']}")
    assert (found["state"], found["models_total"]) == ("closed", 8)


def test_a_known_issue_for_failures_that_were_no_incident_closes_none(project):
    project.add("PPPFPFPFF")
    assert incident_counts(project) == (0, 0, 0)
    project.add_issue(test=TEST)
    assert incident_counts(project) == (0, 0, 0)


@pytest.mark.parametrize("in_pull_request, counts", [("FP", (0, 0, 0)), ("P", (1, 1, 0))])
def test_failed_reruns_of_a_test_that_flakes_in_pull_requests_leave_no_incident(project, in_pull_request, counts):
    project.add("PPP")
    add_run(project, in_pull_request, branch="pull/1")
    add_run(project, "FFFF", time=None)
    add_run(project, "P", time=None)
    assert incident_counts(project) == counts


@pytest.mark.parametrize("attempts, needed", [("FFFF", 10), ("F", 30)])
def test_a_confirmed_failure_needs_the_passes_of_a_break_and_not_of_a_flake(project, attempts, needed):
    project.add("PPPPPP")
    add_run(project, attempts)
    assert project.add_issue(test=TEST)["progress"][0]["passes_needed"] == needed


@pytest.mark.parametrize("in_folders", [True, False])
def test_the_rerun_time_is_that_of_every_later_attempt(project, in_folders):
    for attempts in "P", "FP", "P", "FFFP", "P", "FFFF", "P":
        add_run(project, attempts, in_folders)
    (flaky,) = project.json("/api/v1/weekly")["flaky_tests"]
    assert (flaky["failed_runs"], flaky["retries"], flaky["rerun_seconds"]) == (1, 2, 2 + 2 * (2 + 3 + 4))


def test_a_configured_issue_closes_an_incident_in_its_first_run_too(start, tmp_path):
    project = Project(start, tmp_path)
    project.add("PPPPPP")
    add_run(project, "FFFF")
    id = project.incident()
    project.exporter.kill()
    project = Project(start, tmp_path, known_issues=[{"test": "test_a"}])
    project.exporter.wait_until(lambda: project.alerts() == [] and incident_counts(project) == (1, 1, 0))
    assert project.json(f"/api/v1/incidents/{id}")["state"] == "closed"
