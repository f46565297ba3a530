"""An incident's assignee and notes. All results are made up."""

from harness.builds import id_of
from harness.triage import Project, change, report


def take(project, status=200, **fields):
    return change(project.exporter, f"/api/v1/incidents/{project.incident()}", status, **fields)


def assignees(project, state="open"):
    return [it["assignee"] for it in project.json(f"/api/v1/incidents?state={state}")["incidents"]]


def test_taking_it_changes_no_alert_and_shows_everywhere(broken):
    before = broken.alerts()

    take(broken, assignee="ana", note="looking")
    taken = take(broken, note="it is the driver")

    assert [(it["assignee"], it["note"]) for it in taken["notes"]] == [("ana", "looking"), (None, "it is the driver")]
    assert broken.alerts() == before
    broken.restart()
    assert assignees(broken) == [it["assignee"] for it in broken.json("/api/v1/summary")["incidents"]] == ["ana"]
    for page in "/", f"/incidents/{broken.incident()}":
        assert "it is the driver" in broken.exporter.get(page).text
    assert take(broken, assignee="")["assignee"] is None


def test_they_stay_when_a_late_run_changes_the_id(project):
    project.add("PPPPPP")
    project.runs += 1
    project.add("FFF")
    old = project.incident()
    take(project, assignee="ana")

    project.upload(7, report("F"))
    project.exporter.wait_until(lambda: project.alerts() and project.incident() != old)

    assert assignees(project) == ["ana"]
    assert project.json(f"/api/v1/incidents/{old}")["incident"] == project.incident()


def test_they_stay_when_retention_removes_the_first_hardware_s_start(start, tmp_path):
    project = Project(start, tmp_path)
    project.add("PPPPPP", ("cpu", "gpu"))
    project.add("F", ("cpu",))
    project.add("FF", ("cpu", "gpu"))
    old = project.incident()
    take(project, assignee="ana")
    project.runs += 120
    project.add("P", ("cpu",))
    project.add("F", ("gpu",))
    project.exporter.close()

    project = Project(start, tmp_path, retention="2d")
    project.exporter.wait_until(lambda: project.exporter.scrape().value("tcid_store_runs") == 2)

    assert project.incident() != old
    assert assignees(project) == ["ana"]


def test_a_closed_incident_keeps_them_and_the_next_with_that_cause_has_none(broken):
    take(broken, assignee="ana")
    broken.add("PPPPPPFFF")
    assert (assignees(broken, "closed"), assignees(broken)) == (["ana"], [None])
    broken.add_issue(test=id_of("test_a"))
    assert assignees(broken, "closed") == [None, "ana"]
