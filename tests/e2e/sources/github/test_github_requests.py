"""What is asked of GitHub, and what happens when it refuses."""

import email.utils
import time

import pytest

from harness.drops import cases, counts, junit, put
from harness.exporter import metrics, run
from harness.github import TOKEN, error
from harness.stand_in import Reply, answer, cut_short, cut_short_unannounced, hang

RED, GREEN, OTHER = (junit(cases(*args)) for args in (("bert", 3, 2), ("bert", 5), ("llama", 4)))
BOTH = {"bert": counts(3, 2), "llama": counts(4)}


def failure_of(flag, **options):
    result = run("check", flag, status=1, **options)
    return result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.tsan
def test_a_history_comes_newest_first_and_is_not_fetched_twice(start, github, config, tmp_path):
    github.page_size = 7
    runs = [github.add_run(11.9 * age, {"results": GREEN}) for age in range(46, 0, -1)]
    flags = config(days=15), f"--storage.path={tmp_path / 'store'}"
    daemon = start.exporter(*flags)
    daemon.wait_for_log("first import done, 31 files")
    daemon.wait_for_value("tcid_store_runs", 31)
    assert github.paths("artifacts") == [str(each.id) for each in runs[:-32:-1]]
    assert not any("page=6" in request.target for request in github.requests)
    times = {request.kind: request.time for request in github.requests}
    assert min(request.time for request in github.requests if request.kind == "download") < times["artifacts"]
    daemon.close()

    daemon = start.exporter(*flags)
    assert daemon.wait_for_scans("cpu").value("tcid_source_files") == 31
    assert len(github.paths("download")) == 31

    # A run on the last page is run again.
    github.run_again(runs[-30], {"results": RED})
    daemon.wait_for_value("tcid_source_files", 32)


@pytest.mark.slow
def test_more_runs_and_artifacts_than_a_search_or_a_page_holds(github, config):
    github.add_run(20, {f"part-{number}": junit(cases(f"m{number}", 1)) for number in range(101)})
    for _ in range(1000):
        github.add_run(1, {}, conclusion=None)
    assert len(metrics(config()).counts()) == 101


def test_an_idle_poll_costs_nothing_of_the_rate_limit(start, github, config):
    github.add_run(1, {"results": GREEN})
    daemon = start.exporter(config())
    left = daemon.wait_for_scans("cpu", 4).value("tcid_source_rate_limit_remaining", source="cpu")
    assert left == github.requests_left == 5000 - 4  # The runs, the repository, the artifacts and the download.


def used_up(status):
    """From a server whose clock is an hour behind."""

    def fault(reply):
        now = int(time.time()) - 3600
        headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(now)}
        headers["Date"] = email.utils.formatdate(now, usegmt=True)
        return Reply(status, reply.headers | headers, reply.body)

    return fault


@pytest.mark.slow
@pytest.mark.parametrize("fault", [used_up(403), used_up(429), used_up(200), answer(403, {"Retry-After": "1"})])
def test_a_short_rate_limit_is_waited_out(github, config, fault):
    github.add_run(1, {"a": RED, "b": OTHER})
    github.fail(fault, "runs", times=1)
    assert metrics(config()).counts() == BOTH
    assert github.requests[1].time - github.requests[0].time >= 1


def test_a_limit_that_shows_only_in_the_message_is_kept_to(start, github, config):
    github.add_run(1, {"a": RED})
    rule = github.fail(lambda _: error(403, "You have exceeded a secondary rate limit."), "download")
    daemon = start.exporter(config({"name": "limited"}, {"scan_timeout": "500ms"}))
    scrape = daemon.wait_for(lambda scrape: (rule.hits, scrape.value("tcid_source_up")), (1, 0))
    assert not any(scrape.by("tcid_source_rejected_files", "reason").values()) and "denied" not in daemon.log()
    assert daemon.stop() == 0 and rule.hits == 1


@pytest.mark.asan
def test_a_run_is_incomplete_until_all_of_it_is_downloaded(start, github, config):
    def state(scrape):
        incomplete = bool(scrape.value("tcid_model_incomplete", model="llama"))
        return scrape.counts(), incomplete, scrape.value("tcid_source_up")

    red = github.add_run(1, {"a": RED, "b": OTHER}).artifacts[0]
    github.fail(answer(400), "download", str(red.id))
    daemon = start.exporter(config())
    daemon.wait_for(state, ({"llama": counts(4)}, True, 0))
    github.heal()
    daemon.wait_for(state, (BOTH, False, 1))
    assert len(github.paths("content")) == 2


@pytest.mark.asan
@pytest.mark.parametrize("fault", [answer(502), answer(403), cut_short, cut_short_unannounced, hang])
def test_a_download_that_goes_wrong_is_made_again(github, config, fault):
    github.add_run(1, {"a": RED, "b": OTHER})
    rule = github.fail(fault, "content", times=1)
    assert metrics(config(timeout="300ms")).counts() == BOTH and rule.hits == 1


@pytest.mark.parametrize(
    "has_digest, words", [(True, "does not have the SHA-256 digest"), (False, "not a zip, tar or gzip")]
)
def test_a_wrong_download_costs_only_itself(github, config, has_digest, words):
    red = github.add_run(1, {"a": RED, "b": OTHER}).artifacts[0]
    red.has_digest = has_digest
    github.fail(answer(200, body=b"<html>Sign in</html>"), "content", str(red.id))
    said = failure_of(config())
    assert words in said and "1 file read, 1 rejected" in said


def test_an_artifact_that_expires_or_is_too_large_is_not_asked_for_again(github, config):
    github.add_run(1, {"a": RED, "large": b" " * 2001})
    github.fail(lambda _: error(410, "Artifact has expired"), "download")
    said = failure_of(config(settings={"limits": {"file_size": 2000}}))
    assert "it has expired" in said and "limits.file_size" in said and len(github.paths("download")) == 1


def test_the_token_comes_from_its_file_and_goes_to_the_endpoint_alone(start, github, config, tmp_path):
    github.add_run(1, {"a": RED, "b": OTHER})
    daemon = start.exporter(config(token_file=put(tmp_path / "token", "an_old_token\n")), "--log.level=debug")
    daemon.wait_for_log("HTTP 401 .*github.token_file")
    put(tmp_path / "token", f"{TOKEN}\r\n".encode("utf-16"))
    daemon.wait_for(lambda scrape: scrape.counts(), BOTH)
    assert all(("Authorization" in each.headers) == (each.kind != "content") for each in github.requests)
    shown = daemon.log() + daemon.get("/").text + daemon.get("/metrics").text
    assert not any(secret in shown for secret in (TOKEN, "an_old_token", "s1gned"))


def test_without_a_token_the_source_is_down_and_no_artifact_is_blamed(github, config):
    github.add_run(1, {"a": RED})
    said = failure_of(config(), env={"GITHUB_TOKEN": ""})
    assert "DOWN" in said and "a token that may read Actions" in said and "0 rejected" in said


@pytest.mark.asan
@pytest.mark.parametrize(
    "fault, kind, message",
    [
        (answer(404), "runs", "check github.repository and github.workflow"),
        (answer(200, body=b"<html>Sign in</html>"), "runs", "check github.endpoint"),
        (answer(200, body=b'{"artifacts": [{"name": "a"}]}'), "artifacts", "not a list of artifacts"),
        (answer(200, {"Link": "<file:///no/page>; rel=next"}, b'{"artifacts": []}'), "artifacts", "no http or https"),
        (answer(200, {"Link": "<?page=1>; rel=next"}, b'{"artifacts": []}'), "artifacts", "limit of 200 pages"),
    ],
)
def test_a_lasting_fault_is_named(github, config, fault, kind, message):
    github.add_run(1, {"a": RED})
    github.fail(fault, kind)
    said = failure_of(config())
    assert message in said and f"{github.url}/example/project/actions/workflows/tests.yml" in said


@pytest.mark.parametrize(
    "source, keys, message",
    [
        ({}, {"repository": "project"}, "owner/name"),
        ({}, {"artifacts": "(?P<os>.*)"}, "unknown group"),
        ({"hardware": None}, {}, "hardware"),
        ({"pattern": ".*"}, {}, "github.artifacts"),
        ({"path": "drops"}, {}, "give either"),
    ],
)
def test_a_wrong_setting_is_refused(config, source, keys, message):
    assert message in run("check", "--config-only", config(source, **keys), status=2).stderr
