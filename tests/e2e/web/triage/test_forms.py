"""The forms in Chromium, on an open exporter and on one behind a password and a path prefix. All is made up."""

import base64
import functools
import http.server
import threading
import urllib.parse

import pytest
import yaml
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

from harness.browser import find, find_all, follow, status_of, texts
from harness.builds import id_of
from harness.drops import put
from harness.triage import KNOWN_ISSUES, TOKEN, Project, change
from harness.waiting import PATIENCE

pytestmark = pytest.mark.slow

USER, PASSWORD, HASH = "reader", "open:sesame", "$2b$04$Oo0Oe7NHOnMW/cWO2Mh76e1QtoV1uZqzszEIU3FzKnyNhVqcjEZVe"
TEST = id_of("test_a")
MARKUP = """<img src=x onerror="alert(1)"> & 100% é+"""


def send(browser, form_id, **fields):
    form = find(browser, f"#{form_id}")
    for name, value in ({"token": TOKEN} | fields).items():
        find(form, f"[name={name}]").send_keys(value)
    find(form, "button").click()
    WebDriverWait(browser, PATIENCE, poll_frequency=0.05).until(staleness_of(form))


def content(browser):
    return " ".join(texts(browser, "main"))


@pytest.fixture(params=["open", "guarded"])
def site(request, start, tmp_path, browser):
    """The project, with the start page open in the browser. `user` is what changes are recorded with."""
    is_guarded = request.param == "guarded"
    web = put(tmp_path / "web.yml", yaml.safe_dump({"basic_auth_users": {USER: HASH}}))
    flags = (f"--web.config.file={web}", "--web.external-url=https://ci.example/tcid") if is_guarded else ()
    project = Project(start, tmp_path, *flags)
    project.by, project.url = f" by {USER}" * is_guarded, project.exporter.url + "/tcid" * is_guarded
    password = {"Authorization": "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()}
    project.exporter.get = functools.partial(project.exporter.get, headers=password)
    project.add("PPPPPPFFF")
    # The browser remembers the password for the addresses that do not have it.
    browser.get(project.url.replace("//", f"//{USER}:{urllib.parse.quote(PASSWORD)}@") + "/")
    browser.get(project.url + "/")
    return project


def test_taking_an_incident_and_making_it_a_known_issue(site, browser):
    incident = site.incident()
    find(browser, "a[href*='/incidents/']").click()
    send(browser, "take", assignee="ana", note=f"{MARKUP}\nsecond line")

    assert browser.current_url == f"{site.url}/incidents/{incident}"
    assert find(browser, "#notes pre").text == f"{MARKUP}\nsecond line"
    assert texts(browser, "#notes .title")[0].endswith(site.by) and "assigned to ana" in content(browser)
    follow(browser, "Overview")
    assert f"assigned to ana {MARKUP}" in content(browser) and not find_all(browser, "main img")

    find(browser, "a[href*='/incidents/']").click()
    send(browser, "add-known-issue", reason=MARKUP)
    assert browser.current_url == f"{site.url}/known-issues/1"
    assert MARKUP in content(browser) and TEST in content(browser) and site.alerts() == []


def test_quarantining_a_test_and_ending_that(site, browser):
    browser.get(f"{site.url}/test?id={TEST}")
    send(browser, "add-known-issue", token="wrong")
    assert (status_of(browser), site.states()) == (403, [])
    assert "token is missing or wrong" in content(browser)

    browser.get(f"{site.url}/test?id={TEST}")
    send(browser, "add-known-issue", link="https://bugs.example/1?a=b&c", owner="qa", expires="01022099")
    assert find(browser, "#known-issues a[href^=https]").get_attribute("href") == "https://bugs.example/1?a=b&c"
    assert f"{site.by}, owned by qa, last day 2099-01-02" in content(browser) and site.alerts() == []

    send(browser, "remove")
    assert (browser.current_url, len(site.alerts())) == (f"{site.url}/known-issues", 1)
    send(browser, "add-known-issue", test=TEST)
    assert site.states() == ["active"]


@pytest.mark.parametrize("site", ["guarded"], indirect=True)
def test_a_form_needs_the_password_too_and_the_api_only_the_token(site):
    form = urllib.parse.urlencode({"test": TEST, "token": TOKEN})
    assert site.exporter.request("POST", "/tcid/known-issues", form).status == 401
    assert site.add_issue(test=TEST)["added"]["user"] is None
    change(site.exporter, KNOWN_ISSUES + "/1", 204, "DELETE")
    assert site.exporter.request("GET", KNOWN_ISSUES, None, {"Authorization": f"Bearer {TOKEN}"}).status == 401


@pytest.mark.parametrize("site", ["guarded"], indirect=True)
def test_a_page_of_another_site_cannot_send_it_even_with_the_token(site, browser, tmp_path):
    inputs = f'<input name="test" value="{TEST}"><input name="token"><button>Go</button>'
    put(tmp_path / "other/index.html", f'<form id="f" method="post" action="{site.url}/known-issues">{inputs}</form>')
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "other")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        browser.get(f"http://127.0.0.1:{other.server_port}/")
        other.shutdown()
    send(browser, "f")
    assert (status_of(browser), site.states()) == (403, [])
    assert "another site" in content(browser)


def test_a_note_from_an_old_page_takes_nobody_s_incident_away(broken, browser):
    path = f"/incidents/{broken.incident()}"
    browser.get(broken.exporter.url + path)
    broken.exporter.request("POST", path, urllib.parse.urlencode({"assignee": "ana", "token": TOKEN}))
    send(browser, "take", note="seen")
    assert broken.json(f"/api/v1{path}")["assignee"] == "ana"
