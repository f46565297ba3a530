"""Who may change known issues and incidents, and with what. All results and tokens are made up."""

import urllib.parse

import pytest

from harness import uploads
from harness.builds import id_of
from harness.drops import put
from harness.exporter import run
from harness.triage import KNOWN_ISSUES, TOKEN, Project, change

TEST = id_of("test_a")


@pytest.fixture(scope="module")
def shared(start_for_module, tmp_path_factory):
    project = Project(start_for_module, tmp_path_factory.mktemp("project"), "--web.external-url=https://ci.example")
    project.add("PPPPPPFFF")
    return project


def post_form(exporter, path, headers=None, **fields):
    return exporter.request("POST", path, urllib.parse.urlencode(fields), headers)


def test_without_triage_nothing_changes_and_the_pages_say_how_to_turn_it_on(start, tmp_path):
    project = Project(start, tmp_path, triage=None)
    project.add("PPPPPPFFF")
    incident = f"/incidents/{project.incident()}"

    assert "triage: {token_file" in project.add_issue(403, test=TEST)["error"]
    change(project.exporter, f"/api/v1{incident}", 403, assignee="ana")
    change(project.exporter, f"{KNOWN_ISSUES}/1", 403, "DELETE")
    assert post_form(project.exporter, "/known-issues", test=TEST, token=TOKEN).status == 403
    for page in "/known-issues", incident, f"/test?id={TEST}":
        text = project.exporter.get(page).text
        assert "triage: {token_file" in text and 'method="post"' not in text


@pytest.mark.parametrize("token, status", [(None, 401), ("wrong", 401), (uploads.TOKEN, 403)])
def test_only_the_triage_token_may(shared, token, status):
    shared.add_issue(status, token=token, test=TEST)
    change(shared.exporter, f"/api/v1/incidents/{shared.incident()}", status, token=token, assignee="ana")
    change(shared.exporter, f"{KNOWN_ISSUES}/1", status, "DELETE", token=token)
    assert post_form(shared.exporter, "/known-issues", test=TEST, token=token or "").status == 403
    assert shared.states() == []


def test_the_token_files_hold_at_once_and_an_upload_token_never_does(broken, tmp_path):
    uploads.upload(broken.exporter, "<testsuite/>", 401, token=TOKEN)
    put(tmp_path / "triage-token", f"{uploads.TOKEN}\r\nnew-token\r\n".encode("utf-16"))
    broken.add_issue(403, token=uploads.TOKEN, test=TEST)
    broken.add_issue(401, test=TEST)
    broken.add_issue(201, token="new-token", test=TEST)
    (tmp_path / "triage-token").unlink()
    broken.add_issue(503, token="new-token", test=TEST)
    assert "triage-token" in run("check", broken.flags[0], status=2).stderr


@pytest.mark.parametrize(
    "headers, status",
    [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": "https://ci.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "https://ci.example.other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.example"}, 303),
        ({"Origin": "https://ci.example"}, 303),
        ({"Origin": "http://tcid.lan:10325", "Host": "tcid.lan:10325"}, 303),
    ],
)
def test_a_form_counts_only_from_our_own_pages(shared, headers, status):
    path = f"/incidents/{shared.incident()}"
    assert post_form(shared.exporter, path, headers, note="a", token=TOKEN).status == status


@pytest.mark.parametrize(
    "fields, status, words",
    [
        ({"test": None}, 400, "either test or incident"),
        ({"incident": "2026-03-01-00000000"}, 400, "either test or incident"),
        ({"test": None, "incident": "2026-03-01-00000000"}, 404, "no incident"),
        ({"test": "test_a"}, 404, "whole id"),
        ({"test": ".*"}, 404, "whole id"),
        ({"link": "javascript:alert(1)"}, 400, "http://"),
        ({"link": "https://a.example/\u202ex"}, 400, "http://"),
        ({"expires": "soon"}, 400, "date"),
        ({"expires": "2026-02-30"}, 400, "date"),
        ({"reason": "é" * 501}, 400, "500 characters"),
        ({"reason": ["a"]}, 400, "must be a text"),
        ({"expiry": "2099-01-01"}, 400, "expires"),
    ],
)
def test_a_bad_request_says_why_and_stores_nothing(shared, fields, status, words):
    assert words in shared.add_issue(status, **{"test": TEST} | fields)["error"]
    assert shared.states() == []


@pytest.mark.parametrize("body, status", [("", 400), ("[]", 400), ("[" * 100_000, 400)], ids=range(3))
def test_a_body_that_is_no_object_is_refused(shared, body, status):
    assert shared.exporter.request("POST", KNOWN_ISSUES, body, {"Authorization": f"Bearer {TOKEN}"}).status == status


@pytest.mark.slow
def test_an_incident_takes_only_so_many_notes(broken):
    path = f"/api/v1/incidents/{broken.incident()}"
    for number in range(200):
        change(broken.exporter, path, 200, note=str(number))
    assert "200" in change(broken.exporter, path, 409, note="one more")["error"]


def test_a_change_that_the_disk_cannot_take_is_not_acknowledged(start, tmp_path, faults):
    project = Project(start, tmp_path, env=faults.env(tmp_path / "data"))
    project.add("PPPPPPFFF")
    faults.begin("disk_full")
    project.add_issue(503, test=TEST)
    faults.end("disk_full")
    assert project.states() == []
    project.add_issue(test=TEST)
