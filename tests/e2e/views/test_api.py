"""The JSON routes, their description, the past, and the badge."""

import datetime as dt
import json
import os
import re
import time
from xml.etree import ElementTree

import pytest
from jsonschema import Draft202012Validator

from harness import drops
from harness.drops import cases, days_ago, junit, put
from harness.exporter import replay, run, write_config
from harness.openapi import Api

BROKEN = drops.node_id("bert", "test_0")
GREY = "#757575"
# At least one request for each JSON route. Every reply is checked against the description.
REQUESTS = [
    "/api/v1/openapi.json",
    "/api/v1/summary",
    f"/api/v1/summary?at={days_ago(2)}&hardware=amd&suite=models&branch=main&owner=text&filter=ERT",
    "/api/v1/models/bert",
    f"/api/v1/models/gpt2?at={days_ago(1)}",
    "/api/v1/runs?per_page=3",
    "/api/v1/incidents",
    "/api/v1/pull-requests",
    "/api/v1/gate?branch=pull/1",
    "/api/v1/baseline?hardware=amd&suite=models",
    "/api/v1/bisections?hardware=amd",
    f"/api/v1/test?id={BROKEN}",
    "/api/v1/compare?hardware=amd",
    "/api/v1/known-issues",
    "/api/v1/known-issues/config-0",
    "/api/v1/weekly",
    "/api/v1/flaky",
    "/api/v1/slower",
    "/api/v1/search?q=bert",
]


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """Five days, but for the day before yesterday on nvidia. On amd, bert broke two days ago and gpt2 crashed today."""
    folder = tmp_path_factory.mktemp("drops")
    for age in (5, 3, 2, 1, 0):
        for hardware in ("amd", "nvidia") if age != 2 else ("amd",):
            on_amd = hardware == "amd"
            models = {
                "bert": drops.failing("bert", 4 if on_amd and age <= 2 else 0),
                "gpt2": drops.crashed() if on_amd and age == 0 else drops.entry(),
                "table_transformer": drops.failing("table_transformer", 3 if age in (3, 2) else 0),
            }
            drops.put_results(folder / hardware / days_ago(age), **models)
    put(folder / "amd/build-1/junit.xml", junit(cases("bert", 1, 1), properties={"branch": "pull/1"}))
    sources = [{"hardware": hardware, "path": hardware} for hardware in ("amd", "nvidia")]
    owners = [{"model": "bert|gpt2", "owner": "text"}, {"owner": "vision"}]
    known = [{"test": "test_mended", "expires": "2001-01-01"}]
    return write_config(folder / "exporter.yml", sources=sources, owners=owners, known_issues=known)


@pytest.fixture(scope="module")
def exporter(start_for_module, config):
    return start_for_module.exporter(config, "--web.external-url=https://ci.example/tcid")


@pytest.fixture(scope="module")
def api(exporter):
    return Api(exporter)


def runs_in(summary):
    return {each["hardware"]: each["run"] for each in summary["runs"]}


def put_build(folder, name, started, failed=0):
    put(folder / name / "junit.xml", junit(cases("bert", 10 - failed, failed), timestamp=started.isoformat()))


def test_every_route_is_described_and_its_replies_fit_the_description(api):
    described = {path for path, methods in api.description["paths"].items() if "get" in methods} - {"/badge.svg"}

    requests = [*REQUESTS, "/api/v1/incidents/" + api.get("/api/v1/incidents")["incidents"][0]["incident"]]
    for url in requests:
        api.get(url)

    assert {api.route_of(url) for url in requests} == described
    assert api.description["servers"] == [{"url": "/tcid"}]
    for schema in api.description["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
    for reference in re.findall(r'"\$ref": "([^"]+)"', json.dumps(api.description)):
        assert api.resolved({"$ref": reference})


def test_an_upload_is_described_and_its_receipt_leads_to_the_run(start, tmp_path):
    source = {"name": "ci", "upload": {"token_file": put(tmp_path / "token", "a-made-up-token-for-this-test")}}
    exporter = start.exporter(write_config(tmp_path / "exporter.yml", sources=[source]))
    api = Api(exporter)

    def upload(query):
        headers = {"Authorization": "Bearer a-made-up-token-for-this-test"}
        return exporter.request("POST", f"/api/v1/upload?{query}", junit(cases("bert", 3, 1)).encode(), headers)

    receipt = json.loads(upload("hardware=amd&run=7&file=junit.xml").text)

    api.check(receipt, "UploadReceipt")
    exporter.wait_until(lambda: "25.00%" in exporter.get("/?" + receipt["url"].partition("?")[2]).text)
    described = [each["name"] for each in api.description["paths"]["/api/v1/upload"]["post"]["parameters"]]
    refusal = json.loads(upload("unknown=1").text)["error"]
    assert set(described) == set(re.findall(r"\w+", refusal.partition("the parameters are")[2]))


def test_report_and_replay_print_what_is_described(api, config):
    report = json.loads(run("report", "--format=json", f"--at={days_ago(2)}", config).stdout)
    alerts = replay(config)

    summary = api.get(f"/api/v1/summary?at={days_ago(2)}")
    assert summary.pop("paging")["next"] is None and report == summary
    assert {bool(alert["end"]) for alert in alerts} == {True, False}
    api.check(alerts, "Replay")


def test_a_date_shows_each_hardwares_run_of_that_day_or_its_last_before(api):
    then = api.get(f"/api/v1/summary?at={days_ago(2)}")

    assert runs_in(then) == {"amd": days_ago(2), "nvidia": days_ago(3)}
    assert then["past"] == {"time": f"{days_ago(2)}T00:00:00Z", "before": days_ago(3), "after": days_ago(1)}
    assert then["runs"][0]["all"]["counts"] == drops.counts(passed=293, failed=7)
    assert "gpt2" not in {alert["model"] for alert in then["alerts"]}
    assert not any(each["overdue"] for each in then["runs"])
    assert api.get("/api/v1/summary")["past"] is None


def test_the_report_of_a_past_run_says_so(config):
    text = run("report", f"--at={days_ago(3)}", "--model=Table-Transformer", "--hardware=amd", config).stdout

    assert f"This is the past, as of {days_ago(3)}" in text.splitlines()[1]
    assert f"The run before is {days_ago(5)}. The run after is {days_ago(2)}." in text
    assert "97/3/0/0" in text and "nvidia" not in text
    assert "there is no run on" in run("report", f"--at={days_ago(4)}", config, status=2).stderr
    assert "no run had arrived by" in run("report", "--at=2001-01-01T00:00:00Z", config, status=2).stderr


def test_a_date_is_the_days_last_run_and_an_id_is_that_very_run(start, tmp_path):
    morning = dt.datetime(2026, 3, 1, 6, tzinfo=dt.timezone.utc)
    for number, hours in enumerate((0, 1, 2, 24), start=1):
        for hardware, minutes in (("amd", 0), ("nvidia", 10)):
            name = f"build-{number}" if hardware == "amd" else f"run-{number}"
            put_build(tmp_path / hardware, name, morning + dt.timedelta(hours=hours, minutes=minutes), failed=number)
    api = Api(start.exporter(f"--source=amd={tmp_path / 'amd'}", f"--source=nvidia={tmp_path / 'nvidia'}"))

    assert runs_in(api.get("/api/v1/summary?at=2026-03-01")) == {"amd": "build-3", "nvidia": "run-3"}
    assert runs_in(api.get("/api/v1/summary?at=build-2")) == {"amd": "build-2", "nvidia": "run-2"}
    # A time is what the dashboards link to.
    assert runs_in(api.get("/api/v1/summary?at=2026-03-01T07:09:59.999Z")) == {"amd": "build-2", "nvidia": "run-1"}
    then = api.get("/api/v1/summary?at=2026-03-01T07:05:00%2B01:00")
    assert (runs_in(then), then["past"]["time"]) == ({"amd": "build-1"}, "2026-03-01T06:05:00Z")


def test_runs_that_share_an_id_can_each_be_asked_for(start, tmp_path):
    for hour, job in enumerate(("a", "b", "c")):
        report = junit(cases("bert", 5, hour), timestamp=f"2026-03-01T0{hour}:00:00+00:00")
        put(tmp_path / f"drops/2026-03-01/{hour}{job}cdef1/junit.xml", report)
    put(tmp_path / "drops/2026-03-02/junit.xml", junit(cases("bert", 5, 3)))
    api = Api(start.exporter(f"--source=amd={tmp_path / 'drops'}"))

    listed = api.get("/api/v1/runs")["runs"]

    assert len({each["at"] for each in listed}) == len(listed) == 4
    for each in listed:
        assert api.get(f"/api/v1/summary?at={each['at']}")["runs"][0]["all"]["counts"] == each["counts"]


def test_following_next_gives_every_run_once_newest_first(api):
    url, runs = "/api/v1/runs?per_page=4", []
    while url:
        reply = api.get(url)
        runs += reply["runs"]
        url = reply["paging"]["next"]
        assert url is None or url.startswith("/tcid/api/v1/runs?")

    assert [(each["run"], each["hardware"]) for each in runs] == [
        (days_ago(age), hardware)
        for age in (0, 1, 2, 3, 5)
        for hardware in ("amd", "nvidia")
        if (age, hardware) != (2, "nvidia")
    ]
    assert [(each["state"], each["incomplete_models"]) for each in runs[:2]] == [("incomplete", 1), ("complete", 0)]
    assert api.get("/api/v1/runs?page=9")["runs"] == []


def test_the_models_of_a_summary_have_pages(api):
    reply = api.get("/api/v1/summary?per_page=2&page=2")

    assert [[model["model"] for model in each["models"]] for each in reply["runs"]] == [["table_transformer"]] * 2
    assert reply["paging"] == {"page": 2, "per_page": 2, "total": 3, "next": None}


def test_the_runs_before_and_after_are_those_of_the_main_suite(start, tmp_path):
    for day in (1, 2, 3):
        drops.put_results(tmp_path / f"daily/2026-03-0{day}", bert=drops.entry())
        put_build(tmp_path / "builds", f"build-{day}", dt.datetime(2026, 3, day, 12, tzinfo=dt.timezone.utc))
    api = Api(start.exporter(f"--source=amd={tmp_path / 'daily'}", f"--source=amd={tmp_path / 'builds'}"))

    assert api.get("/api/v1/summary?at=2026-03-02")["past"]["before"] == "2026-03-01"
    assert api.get("/api/v1/summary?at=build-2")["past"]["before"] == "build-1"


def test_a_run_arrives_when_its_file_lands_and_a_restart_keeps_that(start, tmp_path):
    landed = int(time.time()) - 120
    os.utime(drops.put_results(tmp_path / "amd" / days_ago(1), bert=drops.entry()), (landed, landed))
    flags = f"--source=amd={tmp_path / 'amd'}", f"--storage.path={tmp_path / 'store'}"

    for _ in range(2):
        exporter = start.exporter(*flags)
        [listed] = Api(exporter).get("/api/v1/runs")["runs"]
        assert dt.datetime.fromisoformat(listed["arrived"]).timestamp() == landed
        assert re.search(r"arrived \dm ago", exporter.get("/").text)
        exporter.close()


def test_a_model_has_its_runs_and_the_tests_that_failed_in_them(api):
    reply = api.get("/api/v1/models/BERT?hardware=amd&per_page=3")

    [history] = reply["history"]
    assert reply["model"] == "bert"
    assert [each["failure_ratio"] for each in history["runs"]] == [0, 0, 0.04, 0.04, 0.04]
    assert history["failed_tests"][0] == {"test": BROKEN, "outcomes": ["not_failed"] * 2 + ["failed"] * 3}
    assert (len(history["failed_tests"]), reply["paging"]["total"]) == (3, 4)


def test_an_owner_narrows_the_models_and_the_incidents(api):
    summary = api.get("/api/v1/summary?owner=vision")

    assert {model["model"] for each in summary["runs"] for model in each["models"]} == {"table_transformer"}
    assert api.get("/api/v1/incidents?owner=vision")["incidents"] == []
    assert [each["models"] for each in api.get("/api/v1/incidents?owner=text")["incidents"]] == [["gpt2"], ["bert"]]


@pytest.mark.asan
@pytest.mark.parametrize(
    "query, status, words",
    [
        (f"summary?at={days_ago(4)}", 404, f"before it is on {days_ago(5)}; the first after it is on {days_ago(3)}"),
        (f"summary?at={days_ago(2)}&hardware=nvidia", 404, f"there is no run on {days_ago(2)}"),
        ("summary?at=yesterday%FF@99999999999999999999", 404, "no run is called yesterday"),
        ("summary?suite=modles", 404, "there is no suite called modles; choose from models"),
        ("runs?hardware=tpu", 404, "there is no hardware called tpu; choose from amd, nvidia"),
        ("runs?branch=pr-7", 404, "there is no tracked branch called pr-7"),
        ("incidents?owner=nobody", 404, "choose from text, vision"),
        ("models/nobody", 404, "no model called nobody"),
        ("runs?page=0", 400, "page must be a whole number from 1"),
        ("runs?page=-1", 400, "page must be a whole number from 1"),
        ("incidents?per_page=1001", 400, "per_page must be a whole number from 1 to 1000"),
    ],
)
def test_an_error_is_json_and_names_the_way_out(api, exporter, query, status, words):
    reply = api.get(f"/api/v1/{query}", status)

    assert reply["status"] == status and words in reply["error"]
    page = exporter.get("/" + query.removeprefix("summary"))
    assert page.status == status and words in page.text


def test_an_unknown_route_and_a_wrong_method_get_json_too(api, exporter):
    for response, status in ((exporter.get("/api/v1/run"), 404), (exporter.request("POST", "/api/v1/runs", b""), 405)):
        assert response.status == status
        api.check(json.loads(response.text), "Error")


def badge(exporter, query=""):
    response = exporter.get(f"/badge.svg?{query}")
    assert response.headers["Content-Type"].startswith("image/svg+xml")
    image = ElementTree.fromstring(response.text)
    return image.get("aria-label"), image.find(".//*[@id='value']").get("fill")


def test_the_badge_is_grey_unless_the_run_is_whole_and_on_time(start, exporter, tmp_path):
    drops.put_results(tmp_path / "late" / days_ago(9), bert=drops.entry())
    drops.put_results(tmp_path / "failing" / days_ago(0), bert=drops.failing("bert", 2))
    (tmp_path / "silent").mkdir()
    hardwares = {"<late>": "late", "failing": "failing", "silent": "silent"}
    sources = [{"hardware": name, "path": path, "expected_every": "1d"} for name, path in hardwares.items()]
    other = start.exporter(write_config(tmp_path / "exporter.yml", sources=sources))

    assert badge(exporter, "hardware=nvidia") == ("nvidia: 0.00% failing", "#238636")
    assert badge(other, "hardware=failing") == ("failing: 2.00% failing", "#b35900")
    assert badge(exporter, "hardware=amd") == ("amd: incomplete, 100 missing", GREY)
    assert badge(other, "hardware=%3Clate%3E") == ("<late>: 0.00% failing, overdue", GREY)
    assert badge(other, "hardware=silent") == ("silent: no run yet", GREY)
    assert exporter.get("/badge.svg").status == 400


RELEASED_KEYS = {
    "Summary": "past incidents runs alerts",
    "Past": "time before after",
    "Incident": "incident title state start message failing_tests models hardware owners assignee notes "
    "alerts first_bad last_good range_hardware range_url flaky confirmed failed_reruns "
    "passes_alone verdicts end",
    "Run": "hardware suite branch run time arrived overdue info arriving unread_newer gaps important all "
    "models",
    "Totals": "counts failure_ratio missing_tests baseline jump incomplete_models",
    "Model": "model important owners counts failure_ratio missing_tests duration_seconds incomplete "
    "regressed_tests skip_jump_tests failing_tests no_longer_failing",
    "FailingTest": "test gpu_mode status state cause regression hardware_only new_test known_issue "
    "known_issue_reason first_bad last_good recent job_link message confirmed failed_reruns "
    "passes_alone verdict",
    "Alert": "alert hardware suite branch model summary incident owner job_link tests message first_bad "
    "last_good range_hardware range_url flaky confirmed failed_reruns passes_alone verdicts",
    "ReplayedAlert": "date run alert hardware suite branch summary incident end model reason owner job_link tests "
    "message first_bad last_good range_hardware range_url flaky confirmed failed_reruns "
    "passes_alone verdicts",
}


@pytest.mark.parametrize("schema", RELEASED_KEYS)
def test_the_released_keys_of_report_and_replay_stay(api, schema):
    assert set(RELEASED_KEYS[schema].split()) <= set(api.description["components"]["schemas"][schema]["properties"])
