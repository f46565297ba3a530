"""An incident's cause, start, commit range, owners and end. All results are made up."""

import json
import time

import pytest

from harness.drops import DAY, case, junit, put
from harness.exporter import metrics, replay, run, write_config
from harness.made_up_ci import MODELS, Ci, day

NOW = int(time.time()) // 3600 * 3600


def failing(message, tests=(0,)):
    return dict.fromkeys(tests, message)


def messages(incidents):
    return [(it["message"], it["failing_tests"]) for it in incidents]


def test_each_cause_in_a_model_is_an_incident_and_the_largest_is_first(tmp_path):
    ci = Ci(tmp_path)
    ci.add(bert=failing("ValueError: no mask", range(3)) | failing("ImportError: no triton", range(3, 7)))
    assert messages(ci.incidents()) == [("ImportError: no triton", 4), ("ValueError: no mask", 3)]
    assert len({alert["incident"] for alert in ci.regressions()}) == 2


def test_a_second_cause_in_a_test_that_already_fails_is_an_incident_with_its_own_start(tmp_path):
    ci = Ci(tmp_path)
    ci.add(bert=failing("ValueError: no mask"), times=4)
    ci.add(bert=failing("ImportError: no triton"), times=2)
    assert [(it["message"], it["start"][:10], it["last_good"]["commit"]) for it in ci.incidents()] == [
        ("ImportError: no triton", day(12), "c11"),
        ("ValueError: no mask", day(8), "c7"),
    ]


@pytest.mark.parametrize(
    "first, second, later, incidents",
    [
        ("assert 9 == 8", "assert 23 == 22", 1, 2),
        ("assert 9 == 8", "assert 23 == 22", 0, 1),
        ("Process exited with code 1", "Process exited with code 1", 1, 2),
        ("FileNotFoundError: '/etc/shop/rates.yml'", "FileNotFoundError: '/srv/keys/auth.pem'", 0, 2),
        ("OSError: locked: '/tmp/tmpk3x/a.db'", "OSError: locked: '/tmp/tmp_zq/b.db'", 1, 1),
        ("OSError: no https://hub.example/a/b.json", "OSError: no https://hub.example/c", 1, 1),
    ],
)
def test_what_says_little_is_one_incident_only_if_it_began_in_one_run(tmp_path, first, second, later, incidents):
    ci = Ci(tmp_path)
    ci.add(bert=failing(first), times=later)
    ci.add(bert=failing(first), vit=failing(second), times=2)
    assert len(ci.incidents()) == incidents


def test_an_old_failure_with_the_same_cause_lends_an_incident_no_date(tmp_path):
    ci = Ci(tmp_path)
    broken = failing("failed at stage compilation")
    ci.add(bert=broken, times=20)
    ci.add(bert=broken, vit=broken, t5=broken, times=2)
    assert [(it["models"], it["start"][:10], it["state"]) for it in ci.incidents()] == [
        (["t5", "vit"], day(28), "open"),
        (["bert"], day(8), "long_standing"),
    ]
    assert f"long-standing, since {day(8)}" in run("report", ci.config).stdout
    assert len(metrics(ci.config).select("tcid_incident_tests")) == 1


def pushes_and_nightly(folder, commits, bad_from, nightly_commits):
    """A push every 36 minutes, which makes 40 a day."""
    for number in range(commits):
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(NOW - 3 * DAY + 2160 * number))
        body = case("tests.test_cart", "test_total", "failed" if number >= bad_from else "passed", "assert 9 == 8")
        report = junit(body, timestamp=stamp, properties={"commit": f"{number:04}abc"})
        for hardware in ("push", "nightly")[: 1 + (number in nightly_commits)]:
            put(folder / f"{hardware}/build-{number + 1}/junit.xml", report)
    sources = [{"hardware": name, "path": name, "expected_every": 0} for name in ("nightly", "push")]
    return write_config(folder / "exporter.yml", sources=sources)


def test_an_alert_lasts_through_many_pushes_and_has_the_narrowest_range(tmp_path):
    config = pushes_and_nightly(tmp_path, 90, bad_from=33, nightly_commits=(0, 40, 80))

    report = json.loads(run("report", "--format=json", config).stdout)

    (incident,) = report["incidents"]
    assert (incident["title"], incident["hardware"]) == (
        "test_total in tests.test_cart: assert 9 == 8",
        ["nightly", "push"],
    )
    assert len(report["alerts"]) == 2
    for it in (incident, *report["alerts"]):
        assert (it["last_good"]["commit"], it["first_bad"]["commit"], it["range_hardware"]) == (
            "0032abc",
            "0033abc",
            "push",
        )
    (finding,) = metrics(config).select("tcid_finding", hardware="nightly")
    assert "0033abc" in finding.labels["description"] and "0040abc" not in finding.labels["description"]


def test_an_incident_keeps_its_start_and_range_when_the_first_to_break_is_fixed(tmp_path):
    ci = Ci(tmp_path)
    broken = failing("KeyError: 'cache'")
    ci.add(bert=broken)
    ci.add(bert=broken, vit=broken)
    ci.add(vit=broken, times=2)
    assert [(it["models"], it["start"][:10], it["first_bad"]["commit"]) for it in ci.incidents()] == [
        (["vit"], day(8), "c8")
    ]


def test_a_message_that_changes_keeps_its_start(tmp_path):
    ci = Ci(tmp_path)
    for user in ("alpha", "beta", "gamma"):
        ci.add(bert=failing(f"KeyError: 'user_{user}'"))
    assert [(it["start"][:10], it["first_bad"]["commit"]) for it in ci.incidents()] == [(day(8), "c8")]


def test_a_break_does_not_join_an_incident_that_ends_in_its_first_run(tmp_path):
    ci = Ci(tmp_path)
    for model in ("bert", "vit", "vit"):
        ci.add(**{model: failing("KeyError: 'cache'", range(3))})
    assert len({alert["incident"] for alert in ci.regressions()}) == 2


def test_a_mass_failure_on_top_of_another_has_its_own_alert(tmp_path):
    ci = Ci(tmp_path)
    first = failing("AttributeError: no rope", range(4))
    ci.add(**dict.fromkeys(MODELS, first), times=3)
    ci.add(**dict.fromkeys(MODELS, first | failing("ImportError: no triton", range(4, 11))))
    assert [it["date"] for it in replay(ci.config) if it["alert"] == "TcidMassFailure"] == [day(8), day(11)]


def test_a_mass_failure_has_the_owners_of_its_tests_at_once(tmp_path, start):
    owners = [{"model": "xlm", "owner": "text"}, {"model": "vit|clip", "owner": "vision"}, {"owner": "everyone"}]
    ci = Ci(tmp_path, owners=owners)
    broken = dict.fromkeys(MODELS, failing("AttributeError: no rope", range(4)))
    ci.add(**broken | {"xlm": failing("ValueError: no mask", range(4))})
    exporter = start.exporter(ci.config)

    def of(owner):
        return [it["message"] for it in json.loads(exporter.get(f"/api/v1/incidents?owner={owner}").text)["incidents"]]

    assert [it["owners"] for it in ci.incidents()] == [["everyone", "vision"], ["text"]]
    assert (of("vision"), of("text")) == (["AttributeError: no rope"], ["ValueError: no mask"])


def test_one_skip_jump_on_two_hardwares_is_one_incident(tmp_path):
    ci = Ci(tmp_path, ("amd", "nvidia"))
    for hardware in ("amd", "nvidia"):
        ci.add(hardware, bert=failing("skipped", range(10)))
    assert [(it["title"], it["hardware"]) for it in ci.incidents()] == [
        ("bert: 20 tests turned into skips", ["amd", "nvidia"])
    ]


def test_an_incident_ends_with_its_reason_and_a_new_known_issue_leaves_the_past(tmp_path, start):
    ci = Ci(tmp_path)
    broken = {name: failing(f"KeyError: '{key}'") for name, key in zip(("bert", "vit", "t5", "xlm"), "wxyz")}
    ci.add(**broken, times=3)
    ci.add(vit=failing("skipped"), t5=failing("absent"), xlm=broken["xlm"], times=2)
    store = f"--storage.path={tmp_path / 'data'}"
    ids = {alert["model"]: alert["incident"] for alert in replay(ci.config, store)}

    sources = [{"hardware": "amd", "path": tmp_path / "amd", "expected_every": 0}]
    write_config(tmp_path / "exporter.yml", sources=sources, known_issues=[{"model": "xlm", "test": "test_0"}])
    exporter = start.exporter(ci.config, store)

    def incidents(query):
        return json.loads(exporter.get(f"/api/v1/incidents?{query}").text)["incidents"]

    exporter.wait_until(lambda: incidents("state=open") == [])
    assert {it["incident"]: (it["end"]["reason"], it["end"]["time"][:10]) for it in incidents("state=closed")} == {
        ids["bert"]: ("fixed", day(11)),
        ids["vit"]: ("skipped", day(11)),
        ids["t5"]: ("removed", day(11)),
        ids["xlm"]: ("known", day(12)),
    }
    assert incidents("state=all") == incidents("state=closed") == ci.incidents("--closed", store)
    assert f"marked known on {day(12)}" in run("report", "--closed", ci.config, store).stdout
    assert [it["models"] for it in incidents(f"at={day(11)}")] == [["xlm"]]
    assert {alert["model"]: alert["incident"] for alert in replay(ci.config, store)} == ids
    assert exporter.get("/api/v1/incidents?state=shut").status == 400


@pytest.mark.parametrize(
    "key", ["intermittent_window_runs", "intermittent_episode_runs", "flaky_streak_chance", "machine_cause_runs"]
)
def test_a_removed_threshold_says_what_to_do(tmp_path, key):
    said = run("check", Ci(tmp_path, findings={key: 1}).config, status=2).stderr
    assert key in said and "removed, so delete it" in said
