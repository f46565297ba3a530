"""/api/v1/read at the level of the protocol. test_history.py has a real Prometheus at the other end."""

import time

import pytest
import snappy

from harness import remote_read
from harness.drops import DAY, days_ago, entry, failing, midnight, node_id, put_results
from harness.exporter import write_config
from harness.remote_read import STALE, post, query, read, request_body

pytestmark = pytest.mark.asan

FIRST = midnight("2025-03-01")
TESTS = ("__name__", "=", "tcid_tests")
FAILED = (TESTS, ("model", "=", "bert"), ("status", "=", "failed"))


def day(number):
    return FIRST + (number - 1) * DAY


@pytest.fixture(scope="module")
def exporter(tmp_path_factory, start_for_module):
    folder = tmp_path_factory.mktemp("drops")
    for number, failed in ((1, 0), (2, 1), (5, 0)):
        put_results(folder / f"2025-03-0{number}", bert=failing("bert", failed), bert2=entry(), vit=entry())
    config = write_config(folder / "exporter.yml", history={"max_samples": 2000})
    return start_for_module.exporter(config, f"--source=amd={folder}", "--history.instance=replica-1")


def test_samples_lie_at_midnights_and_at_the_end_of_the_window(exporter):
    [(labels, samples)] = read(exporter, day(0), day(5) + 100, *FAILED)

    assert list(labels.items()) == sorted(labels.items())
    assert labels == dict(
        __name__="tcid_tests", job="tcid", instance="replica-1", hardware="amd", suite="models", model="bert",
        status="failed",
    )
    assert samples == [(day(1), 0), (day(2), 1), (day(3), 1), (day(4), 1), (day(5), 0), (day(5) + 100, 0)]


def test_the_hinted_end_gets_a_sample_for_the_sake_of_offset(exporter):
    [(_, samples)] = read(exporter, day(2) + 10, day(2) + 900, *FAILED, hints_end=day(2) + 300)
    assert samples[-2:] == [(day(2) + 300, 1), (day(2) + 900, 1)]


def test_nothing_lies_before_the_first_run_or_in_the_future(exporter):
    assert read(exporter, 0, day(1) - 1, *FAILED) == []
    [(_, samples)] = read(exporter, time.time() - DAY, time.time() + 9 * DAY, *FAILED)
    assert samples[-1][0] <= time.time()


def test_a_series_that_ends_is_marked_stale(exporter):
    matchers = ("__name__", "=", "tcid_failing_test_since_timestamp_seconds"), ("state", "=", "new")
    [(labels, samples)] = read(exporter, day(1), day(7), *matchers)
    assert labels["test"] == node_id("bert", "test_0")
    assert samples == [(day(2), day(2)), (day(3), day(2)), (day(4), day(2)), (day(5), STALE)]


@pytest.mark.parametrize(
    "matcher, models",
    [
        (("model", "=", "bert"), ["bert"]),
        (("model", "!=", "bert"), ["bert2", "vit"]),
        (("model", "=~", "bert|vi"), ["bert"]),
        (("model", "!~", "bert.*"), ["vit"]),
        (("absent", "=", ""), ["bert", "bert2", "vit"]),
        (("absent", "=~", ".+"), []),
        (("absent", "!=", ""), []),
        (("job", "=", "other"), []),
        (("instance", "=~", "replica-."), ["bert", "bert2", "vit"]),
        (("__name__", "!~", "tcid_.*"), []),
    ],
    ids=str,
)
def test_matchers_are_anchored_and_take_an_absent_label_for_empty(exporter, matcher, models):
    found = read(exporter, day(1), day(1), TESTS, ("status", "=", "passed"), matcher)
    assert [labels["model"] for labels, _ in found] == models


def test_series_come_sorted_as_prometheus_needs_to_merge_them(exporter):
    found = [list(labels.items()) for labels, _ in read(exporter, day(2), day(2), ("job", "=", "tcid"))]
    assert len(found) > 30
    assert found == sorted(found)


def test_several_queries_are_answered_in_order(exporter):
    results = remote_read.read_all(exporter, *(query(day(n), day(n), *FAILED) for n in (2, 0, 1)))
    assert [[samples for _, samples in result] for result in results] == [[[(day(2), 1)]], [], [[(day(1), 0)]]]


GOOD = request_body(query(day(1), day(2), *FAILED))
BAD_REQUESTS = {
    "not snappy": (b"\xff" * 50, {}, 400),
    "cut short": (GOOD[:-5], {}, 400),
    "not protobuf": (snappy.compress(b"\x0a\xff\xff\x03junk"), {}, 400),
    "bad regex": (request_body(query(0, 1, ("model", "=~", "("))), {}, 400),
    "unpacks to too much": (b"\xff\xff\xff\xff\x07" + bytes(20), {}, 413),
    "too large": (b"", {"Content-Length": str(1 << 30)}, 413),
    "wrong encoding": (GOOD, {"Content-Encoding": "zstd"}, 415),
    "too many samples": (request_body(query(0, 2**40, ("job", "=", "tcid"))), {}, 422),
}


@pytest.mark.parametrize("kind", BAD_REQUESTS)
def test_a_bad_request_gets_a_4xx_with_a_reason(exporter, kind):
    body, headers, status = BAD_REQUESTS[kind]
    response = post(exporter, body, headers)
    assert response.status == status, response
    assert response.text.strip()
    assert status != 422 or "history.max_samples" in response.text
    assert post(exporter, GOOD).status == 200


def test_a_new_run_takes_effect_when_it_is_first_served_and_a_restart_remembers_that(tmp_path, start):
    put_results(tmp_path / "drops" / days_ago(3), bert=failing("bert", 1))
    flags = write_config(tmp_path / "exporter.yml"), f"--source=amd={tmp_path / 'drops'}"
    exporter = start.exporter(*flags)

    before = time.time()
    put_results(tmp_path / "drops" / days_ago(1), bert=failing("bert", 2))
    exporter.wait_for_value("tcid_tests", 2, status="failed")
    after = int(time.time() * 1000) / 1000  # Rounded up, it could lie in the future, where there are no samples.

    [(_, samples)] = read(exporter, before - 5 * DAY, after, *FAILED)
    values = [value for _, value in samples]
    assert values == sorted(values)
    assert before - 0.001 <= samples[values.index(2)][0] <= after + 0.001

    exporter.close()
    restarted = start.exporter(*flags, f"--storage.path={exporter.storage}")
    assert read(restarted, before - 5 * DAY, after, *FAILED)[0][1] == samples


def test_a_late_older_run_takes_effect_at_its_own_time(tmp_path, start):
    for number in (1, 3):
        put_results(tmp_path / f"drops/2025-03-0{number}", bert=failing("bert", number))
    exporter = start.exporter(write_config(tmp_path / "exporter.yml"), f"--source=amd={tmp_path / 'drops'}")

    put_results(tmp_path / "drops/2025-03-02", bert=failing("bert", 2))
    exporter.wait_for_value("tcid_store_runs", 3)

    assert read(exporter, day(1), day(3), *FAILED)[0][1] == [(day(1), 1), (day(2), 2), (day(3), 3)]
