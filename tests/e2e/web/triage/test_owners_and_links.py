"""Owners from CODEOWNERS, and links to commits. All results are made up."""

import pytest

from harness.drops import junit, put
from harness.exporter import metrics, run, write_config
from harness.triage import Project

RULES = "* @shop/all\n/tests/cart/ @shop/cart qa@shop.example  # both\n/spec/ @shop/ruby\n/tests/pay/\n"
TESTS = {
    "tests.cart.test_total.TestTotal": "",
    "Checkout pays": 'file="./spec/checkout_spec.rb"',
    "tests.pay.test_card": "",
    "Search": "",
}


def put_runs(folder, last_runs="FF", rules=RULES, **settings):
    for number, letter in enumerate("PPPPPP" + last_runs, 1):
        body = '<failure message="ValueError: no"/>' * (letter == "F")
        cases = [f'<testcase classname="{name}" name="t" {file}>{body}</testcase>' for name, file in TESTS.items()]
        put(folder / f"drops/2026-03-{number:02}/junit.xml", junit(*cases[: 1 if letter == "." else None], name="all"))
    sources = [{"hardware": "cpu", "path": "drops", "expected_every": 0}]
    return write_config(folder / "a.yml", sources=sources, codeowners=put(folder / "CODEOWNERS", rules), **settings)


def owners_of_alerts(found):
    alerts = found.select("tcid_finding", alertname="TcidModelRegression")
    return sorted((it.labels["model"], it.labels.get("owner", "")) for it in alerts)


OWNERS = [
    ("Search", "@shop/all"),
    ("all", "@shop/ruby"),
    ("tests.cart.test_total", "@shop/cart"),
    ("tests.cart.test_total", "qa@shop.example"),
    ("tests.pay.test_card", ""),
]


@pytest.mark.parametrize("saved", [RULES, RULES.replace("\n", "\r\n"), RULES.encode("utf-16")], ids=range(3))
def test_each_owner_gets_the_alert(tmp_path, saved):
    found = metrics(put_runs(tmp_path, rules=saved))
    assert owners_of_alerts(found) == OWNERS
    assert found.value("tcid_incident_tests") == 4
    assert len(found.select("tcid_owner_info")) == 4


def test_a_break_keeps_its_owner_while_its_job_is_missing(tmp_path):
    assert ("all", "@shop/ruby") in owners_of_alerts(metrics(put_runs(tmp_path, "FF.")))


def test_the_owners_list_goes_first(tmp_path):
    found = metrics(put_runs(tmp_path, owners=[{"test": "test_total", "owner": "mine"}]))
    assert owners_of_alerts(found) == [*OWNERS[:2], ("tests.cart.test_total", "mine"), OWNERS[-1]]


def test_check_counts_the_owned_tests_and_names_bad_lines(tmp_path):
    said = run("check", put_runs(tmp_path, rules=RULES + "/docs/ writers\n")).stdout
    assert "3 of 4 tests in the latest runs found an owner" in said
    assert "no owner: tests.pay.test_card::t, in tests/pay/test_card.py" in said
    assert "CODEOWNERS:5: writers is not an owner" in said


def test_a_missing_file_is_an_error(tmp_path):
    config = put_runs(tmp_path)
    (tmp_path / "CODEOWNERS").unlink()
    assert "CODEOWNERS: No such file" in run("check", config, status=2).stderr


@pytest.mark.slow
def test_the_file_is_read_again_and_its_loss_takes_no_owner_away(start, tmp_path):
    exporter = start.exporter(put_runs(tmp_path))
    put(tmp_path / "CODEOWNERS", "* @new\n")
    exporter.wait_for(lambda found: {owner for _, owner in owners_of_alerts(found)}, {"@new"})
    (tmp_path / "CODEOWNERS").unlink()
    found = exporter.wait_for_value("tcid_exporter_config_last_reload_successful", 0)
    assert {owner for _, owner in owners_of_alerts(found)} == {"@new"}


@pytest.mark.parametrize(
    "url, pages",
    [
        ("https://git.example/shop/cart.git", "https://git.example/shop/cart"),
        ("https://gitlab.example/shop/cart/", "https://gitlab.example/shop/cart/-"),
    ],
)
def test_commits_and_ranges_are_links(start, tmp_path, url, pages):
    project = Project(start, tmp_path, repository_url=url)
    project.add("PPPPPPFFF")
    changes = f"{pages}/compare/c0ffee0006...c0ffee0007"

    assert changes in project.alerts()[0]["description"]
    assert project.json("/api/v1/incidents")["incidents"][0]["range_url"] == changes
    assert f'href="{changes}"' in project.exporter.get(f"/incidents/{project.incident()}").text
    assert f'href="{pages}/commit/c0ffee0009"' in project.exporter.get("/runs").text
    assert f"(<{changes}>)" in run("report", *project.flags, "--format=markdown").stdout
