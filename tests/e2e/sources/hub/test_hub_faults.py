"""A Hub that fails, stalls or says to wait."""

import itertools
import json

import pytest

from harness import exporter
from harness.drops import counts, days_ago, entry, failing, put_results
from harness.stand_in import Reply, answer, cut_short, cut_short_unannounced, drip, hang, hang_midway

pytestmark = [pytest.mark.asan, pytest.mark.slow]

LATEST = {"bert": counts(99, 1)}
PASSING_FAULTS = {
    **{str(status): answer(status) for status in (408, 429, 500, 502, 503, 504)},
    "cut_short": cut_short,
    "hang": hang,
    "hang_midway": hang_midway,
    "drip": drip,
}


def failure_of(flag):
    result = exporter.run("check", flag, status=1)
    return result.stdout + result.stderr


@pytest.mark.parametrize("name", PASSING_FAULTS)
def test_a_passing_fault_costs_only_a_retry(hub, config, name):
    rules = [hub.fail(PASSING_FAULTS[name], kind, times=1) for kind in ("head", "tree", "content")]
    assert exporter.metrics(config(hub.source(hub={"timeout": "500ms"}))).counts() == LATEST
    assert [rule.hits for rule in rules] == [1, 1, 1]


@pytest.mark.parametrize("fault", [cut_short_unannounced, lambda reply: Reply(body=reply.body + b"<html>")])
def test_a_download_of_the_wrong_size_is_fetched_again(hub, config, fault):
    rule = hub.fail(fault, "content", days_ago(0), times=2)
    assert exporter.metrics(config(hub.source())).counts() == LATEST
    assert rule.hits == 2


def test_pauses_between_attempts_grow(hub, config):
    hub.fail(answer(503), "head", times=3)
    exporter.metrics(config(hub.source()))
    times = [request.time for request in hub.requests if request.kind == "head"]
    assert all(times[i + 1] - times[i] >= 0.1 * 2**i for i in range(3))


@pytest.mark.parametrize(
    "fault",
    [
        answer(429, {"RateLimit": '"api";r=0;t=1'}),
        answer(503, {"Retry-After": "1"}),
        lambda reply: Reply(headers={"RateLimit": '"api";r=0;t=1'}, body=reply.body),
    ],
)
def test_the_hub_is_left_alone_for_as_long_as_it_asks(hub, config, fault):
    hub.fail(fault, "head", times=1)
    assert exporter.metrics(config(hub.source())).counts() == LATEST
    assert hub.requests[1].time - hub.requests[0].time >= 1


def test_a_long_rate_limit_holds_across_polls(start, new_hub, hub, config):
    hub.fail(answer(429, {"RateLimit": '"api";r=0;t=900'}), "head", times=1)
    other = new_hub(hub.folder)
    daemon = start.exporter(config(hub.source(scan_interval="50ms"), other.source("amd", scan_interval="100ms")))
    daemon.wait_for_value("tcid_source_up", 0, source="nvidia")
    daemon.wait_for_scans("amd", 4)
    assert len(hub.requests) == 1
    assert "rate limited until" in daemon.log()


@pytest.mark.parametrize("status", [403, 404])
def test_a_file_that_is_always_refused_costs_only_itself(start, hub, config, status):
    hub.fail(answer(status), "resolve", days_ago(0))
    daemon = start.exporter(config(hub.source()))
    daemon.wait_for_value("tcid_source_rejected_files", 1, reason="unreadable")
    daemon.wait_for(lambda scrape: (scrape.counts(), scrape.value("tcid_source_up")), ({"bert": counts(98, 2)}, 1))
    assert f"HTTP {status}" in daemon.log()


def test_a_dataset_that_refuses_every_file_is_down(start, hub, config):
    hub.fail(answer(403), "resolve")
    daemon = start.exporter(config(hub.source(scan_interval="100ms")))
    scrape = daemon.wait_for_value("tcid_source_up", 0)
    assert scrape.value("tcid_source_rejected_files", reason="unreadable") == 0
    daemon.wait_for_log("no file can be fetched: HTTP 403")
    hub.heal()
    daemon.wait_for(lambda scrape: (scrape.counts(), scrape.value("tcid_source_up")), (LATEST, 1))


def test_a_refused_file_is_read_once_access_is_back(hub, config, tmp_path):
    flags = config(hub.source()), f"--storage.path={tmp_path / 'store'}"
    hub.fail(answer(403), "resolve", days_ago(0))
    assert exporter.metrics(*flags, status=1).counts() == {"bert": counts(98, 2)}
    hub.heal()
    assert exporter.metrics(*flags).counts() == LATEST


def test_a_file_that_never_arrives_does_not_starve_older_ones(start, hub, config):
    for age in range(3, 12):
        put_results(hub.folder / days_ago(age), bert=entry())
    hub.fail(answer(400), "resolve", days_ago(0))
    daemon = start.exporter(config(hub.source(scan_interval="100ms")))
    daemon.wait_for(lambda scrape: (scrape.value("tcid_store_runs"), scrape.value("tcid_source_up")), (11, 0))


def test_a_day_that_cannot_be_listed_is_not_taken_for_deleted(start, hub, config):
    daemon = start.exporter(config(hub.source(scan_interval="100ms")))
    daemon.wait_for_value("tcid_source_files", 3)
    hub.fail(answer(404), "tree", days_ago(0))
    with hub.commit() as folder:
        put_results(folder / days_ago(0), bert=failing("bert", 7))
    scrape = daemon.wait_for_value("tcid_source_up", 0)
    assert (scrape.counts(), scrape.value("tcid_source_files")) == (LATEST, 3)
    hub.heal()
    daemon.wait_for(lambda scrape: (scrape.counts(), scrape.value("tcid_source_up")), ({"bert": counts(93, 7)}, 1))


def test_a_first_import_goes_on_where_it_stopped(start, hub, config):
    hub.fail(answer(400), "tree", days_ago(2), times=2)
    start.exporter(config(hub.source(scan_interval="100ms"))).wait_for_value("tcid_store_runs", 3)
    assert hub.paths("tree") == ["", days_ago(0), days_ago(1)] + [days_ago(2)] * 3


@pytest.mark.tsan
@pytest.mark.parametrize(
    "fault, kind", [(hang, "head"), (hang_midway, "content"), (answer(429, {"Retry-After": "100"}), "tree")]
)
def test_a_stuck_source_holds_up_neither_another_nor_a_stop(start, new_hub, hub, config, fault, kind):
    rule = hub.fail(fault, kind)
    daemon = start.exporter(config(hub.source(hub={"timeout": "1h"}), new_hub(hub.folder).source("amd")))
    daemon.wait_for(lambda scrape: (scrape.counts(hardware="amd"), rule.hits > 0), (LATEST, True))
    assert daemon.stop() == 0


def endless_pages():
    cursor = itertools.count()
    return lambda _: Reply(headers={"Link": f"<?cursor={next(cursor)}>; rel=next"}, body=b"[]")


@pytest.mark.parametrize(
    "fault, kind, message",
    [
        (answer(401), "head", "missing or private"),
        (answer(403, {"X-Error-Code": "GatedRepo"}), "resolve", "gated"),
        (answer(404, {"X-Error-Code": "RevisionNotFound"}), "head", "no such revision"),
        (answer(200, body=b"<html>Sign in</html>"), "head", "check hub.endpoint"),
        (answer(200, body=json.dumps({"error": "no"}).encode()), "tree", "not a list of files"),
        (answer(200, {"Link": "<?cursor=1>; rel=next"}, b"[]"), "tree", "form a loop"),
        (answer(200, {"Link": "<file:///no/such/page>; rel=next"}, b"[]"), "tree", "no http or https address"),
        (endless_pages(), "tree", "limit of 1000 pages"),
        (answer(302, {"Location": "file:///no/such/file"}), "resolve", "no http or https address"),
        (answer(302, {"Location": "?again"}), "head", "more than 10 redirects"),
    ],
)
def test_a_lasting_fault_is_named(hub, config, fault, kind, message):
    hub.fail(fault, kind)
    output = failure_of(config(hub.source()))
    assert message in output and f"{hub.url}/datasets/example/daily_ci" in output


def test_too_many_files_name_the_limit(hub, config):
    assert "limits.files_per_scan" in failure_of(config(hub.source(), limits={"files_per_scan": 2}))
