"""Links lead to the same answer, or to the same time, as the page that has them."""

import datetime as dt
import html
import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from harness.builds import FIRST_BUILD, case, id_of, put_build
from harness.exporter import source_flags, write_config

PAGES = ["/", "/runs", "/incidents", "/compare", "/flaky", "/slower", "/models/vit", "/search", "/pull-requests"]


@pytest.fixture(scope="module")
def exporter(start_for_module, tmp_path_factory):
    """The suite `fast` has 12 builds, with gpt2 in the first 3. `slow` has 10, and vit breaks in the 9th."""
    folder = tmp_path_factory.mktemp("drops")
    for hardware in ("amd", "nvidia"):
        for number in range(1, 13):
            gpt2 = case("test_old", "P" if number <= 3 else ".", model="gpt2")
            put_build(folder / "drops" / hardware / "fast", number, case("test_a", "P"), gpt2)
        for number in range(1, 11):
            vit = [case(f"test_{i}", "F" if number > 8 else "P", model="vit") for i in range(4)]
            put_build(folder / "drops" / hardware / "slow", number, case("test_a", "R"), *vit)
    source = {"path": "drops", "wait": "0s", "pattern": "(?P<hardware>[^/]+)/(?P<suite>[^/]+)/(?P<run>[^/]+)/.*"}
    return start_for_module.exporter(write_config(folder / "exporter.yml", sources=[source]))


def links(exporter, page, start):
    addresses = re.findall(r'href="([^"]*)', exporter.get(page).text)
    return {html.unescape(it).partition("#")[0] for it in addresses if it.startswith(start)}


def runs_at(exporter, query):
    runs = json.loads(exporter.get(f"/api/v1/summary?{query}").text)["runs"]
    return {(it["hardware"], it["suite"]): it["run"] for it in runs}


@pytest.mark.parametrize("start", ["/", "/?at=build-11", "/?at=2026-03-11&hardware=amd", "/search?q=gpt2&at=build-2"])
def test_no_link_within_two_clicks_is_dead_and_every_refusal_leads_on(exporter, start):
    first = links(exporter, start, "/")
    # One of each kind will do, since a trend has a link for each run.
    for page in {re.sub(r"\d+", "", link): link for link in sorted(first)}.values():
        for link in {re.sub(r"\d+", "", link): link for link in sorted(links(exporter, page, "/"))}.values():
            reply = exporter.get(link)
            is_refusal = reply.status in (400, 404) and "Go to the start page" in reply.text
            assert reply.status == 200 or is_refusal or link.startswith("/api/"), (page, link, reply.text)
    assert {link: status for link in first if (status := exporter.get(link).status) != 200} == {}


@pytest.mark.parametrize("page", PAGES)
def test_the_day_the_hardware_and_the_suite_stay_on_every_page(exporter, page):
    kept = {"at": "2026-03-10", "hardware": "nvidia", "suite": "slow"}
    text = exporter.get(f"{page}?q=vit&{urlencode(kept)}").text

    tabs = re.findall(r'href="([^"]*)', re.search(r'aria-label="Pages">(.*?)</nav>', text)[1])
    assert len(tabs) > 5 and all(dict(parse_qsl(urlsplit(html.unescape(it)).query)) == kept for it in tabs)
    assert 'name="at" value="2026-03-10"' in text and ("This is the past" in text or page == "/pull-requests")


def test_a_link_to_a_suite_that_lacks_the_run_leads_to_the_run_that_it_had_then(exporter):
    (link,) = {it for it in links(exporter, "/?at=build-11", "/?") if "suite=slow" in it}

    assert runs_at(exporter, link[2:]) == {("amd", "slow"): "build-10", ("nvidia", "slow"): "build-10"}


def test_a_day_with_no_run_leads_to_its_neighbours_and_a_wrong_entry_keeps_its_form(exporter):
    no_run = exporter.get("/flaky?at=2026-02-20")
    wrong = exporter.get("/compare?hardware=amd&suite=fast&from=biuld-3&to=build-5")

    assert (no_run.status, wrong.status) == (404, 404)
    assert "Go to build-1 of 2026-03-01" in no_run.text
    assert 'name="from" value="biuld-3"' in wrong.text and 'name="to" value="build-5"' in wrong.text
    assert "Swap them" in exporter.get("/compare?hardware=amd&suite=fast&from=build-5&to=build-3").text


def test_a_link_to_the_past_keeps_its_meaning_when_other_hardware_reaches_that_number(start, tmp_path):
    def put(hardware, number, day):
        first = FIRST_BUILD + dt.timedelta(day - number)
        put_build(tmp_path / hardware, number, case("test_a", "P"), commit=f"c{day:06}", first=first)

    for day in (1, 2, 3):
        put("amd", day, day)
    put("nvidia", 1, 2)
    sources = [{"hardware": name, "path": name, "wait": "0s"} for name in ("amd", "nvidia")]
    exporter = start.exporter(write_config(tmp_path / "exporter.yml", sources=sources))
    (link,) = links(exporter, "/runs", "/?at=build-2")
    then = {("amd", "tests"): "build-2", ("nvidia", "tests"): "build-1"}
    assert runs_at(exporter, link[2:]) == then

    put("nvidia", 2, 90)
    exporter.wait_until(lambda: runs_at(exporter, "")["nvidia", "tests"] == "build-2")

    assert runs_at(exporter, link[2:]) == runs_at(exporter, "at=build-2") == then


def test_compare_takes_a_hardware_that_has_two_runs(start, tmp_path):
    for hardware, number in (("amd", 1), ("nvidia", 1), ("nvidia", 2)):
        put_build(tmp_path / hardware, number, case("test_a", "P"))
    exporter = start.exporter(*source_flags(tmp_path))

    assert "To nvidia" in exporter.get("/compare").text
    assert "Compare it with nvidia" in exporter.get("/compare?hardware=amd").text


@pytest.mark.parametrize("name", ["test_" + "é" * 4500, "test_\u202e\x7f"], ids=["long", "control characters"])
def test_any_test_can_be_reached_by_its_link_and_by_its_label(start, tmp_path, name):
    put_build(tmp_path, 1, case(name, "F"), case(name + "2", "F"))
    exporter = start.exporter(f"--source=amd={tmp_path}")

    labels = exporter.scrape().label_values("tcid_failing_test_since_timestamp_seconds", "test")
    for pages in (links(exporter, "/models/bert", "/test"), [f"/test?{urlencode({'id': it})}" for it in labels]):
        tests = {json.loads(exporter.get(f"/api/v1{page}").text)["test"] for page in pages}
        assert tests == {id_of(name), id_of(name + "2")}


def test_the_json_of_a_comparison_is_of_the_hardware_that_its_page_chose(exporter):
    (link,) = links(exporter, "/compare", "/api/v1/compare")

    to = json.loads(exporter.get(link).text)["to"]
    assert (to["hardware"], to["suite"], to["run"]) == ("amd", "fast", "build-12")
