"""When a run is finished, what is shown while it arrives, and runs that lack a part. All against the daemon."""

import json
import os
import re
import shutil
import time

import pytest

from harness.drops import cases, days_ago, junit, put
from harness.exporter import run, write_config

HELD_BACK = "tcid_run_held_back_until_timestamp_seconds"
MODELS = ("bert", "t5", "vit")
HOUR = 3600
NUNIT_2 = '<test-results failures="1"/>'


def aged(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


class Ci:
    def __init__(self, folder, start):
        self.drops, self._start = folder / "drops", start

    def shard(self, build, number, failed=0, name="shard-{}", tests=10):
        """Each shard has some tests of every model. Those that fail are bert's."""
        failing = dict.fromkeys(MODELS, 0) | {"bert": failed}
        body = (cases(model, tests - count, count, prefix=f"s{number}") for model, count in failing.items())
        return put(self.drops / f"build-{build}" / name.format(number) / "report.xml", junit(*body))

    def module(self, build, model, failed=0):
        body = junit(cases(model, 30 - failed, failed), properties={"build": str(build)})
        return put(self.drops / f"build-{build}/{model}.xml", body)

    def past_builds(self, count=3, **options):
        """Builds of four shards, a day apart. Each took half an hour to arrive."""
        for build in range(1, count + 1):
            for number in range(1, 5):
                aged(self.shard(build, number, **options), (count + 1 - build) * 24 * HOUR - 600 * number)

    def start(self, **source):
        self.drops.mkdir(exist_ok=True)
        sources = [{"hardware": "amd", "path": self.drops} | source]
        self.daemon = self._start.exporter(write_config(self.drops.parent / "exporter.yml", sources=sources))
        return self.daemon

    def wait_for_run(self, build):
        return self.daemon.wait_for_value("tcid_run_info", 1, run=f"build-{build}")

    def wait_until_held(self, reason):
        return self.daemon.wait_for(lambda found: found.label_values(HELD_BACK, "reason"), {reason})

    def report(self, *flags):
        return run("report", f"--storage.path={self.daemon.storage}", *flags, status=(0, 1)).stdout


@pytest.fixture
def ci(tmp_path, start):
    return Ci(tmp_path, start)


def test_one_shard_of_four_is_held_back_raises_nothing_and_hides_nothing(ci):
    ci.past_builds()
    daemon = ci.start()
    ci.shard(4, 1, failed=3)
    held = ci.wait_until_held("tests")
    assert held.label_values("tcid_run_info", "run") == {"build-3"} and not held.select("tcid_finding")
    assert held.value(HELD_BACK) == pytest.approx(time.time() + 1.5 * HOUR, abs=600)

    for text in (daemon.get("/").text, daemon.get("/models/bert").text, ci.report(), ci.report("--model=bert")):
        assert "Run build-4 is still arriving, with 3 failing of 30 tests so far" in text
        assert "90 of the usual 120 tests" in text and "s1_2" in text
    assert re.findall(r'class="rate[^>]*>([^<]*)', daemon.get("/").text) == ["arriving"]
    assert "models complete" not in daemon.get("/").text
    [reported] = json.loads(ci.report("--format=json"))["runs"]
    assert (reported["run"], reported["arriving"]["run"]) == ("build-3", "build-4")
    assert len(reported["arriving"]["failing_tests"]) == 3

    for number in (2, 3, 4):
        ci.shard(4, number)
    whole = ci.wait_for_run(4)
    assert whole.label_values("tcid_finding", "alertname") == {"TcidModelRegression"} and not whole.select(HELD_BACK)
    assert json.loads(ci.report("--format=json"))["runs"][0]["run"] == "build-4"


def test_a_small_shard_is_waited_for_too(ci):
    for number, tests in ((1, 100), (2, 1)):
        aged(ci.shard(1, number, tests=tests), HOUR * number)
    ci.start()
    ci.shard(2, 1, tests=100)
    ci.wait_until_held("tests")


@pytest.mark.parametrize("name, source", [("shard-{}", {"shards": 4}), ("{}-of-4", {}), ("part{}x", {"shards": 4})])
def test_declared_shards_are_waited_for_and_finish_a_run_however_small(ci, name, source):
    ci.past_builds(name=name)
    daemon = ci.start(**source)
    for number in (1, 2, 4):
        ci.shard(4, number, name=name, tests=3)
    daemon.wait_for_log("waiting for " + ("1 of 4 shards" if "part" in name else "shard 3 of 4"))
    assert ci.wait_until_held("shards").value(HELD_BACK) == pytest.approx(time.time() + 12 * HOUR, abs=600)
    ci.shard(4, 3, name=name, tests=3)
    ci.wait_for_run(4)


def test_a_first_run_that_lacks_shards_is_shown_as_arriving_and_raises_nothing(ci):
    daemon = ci.start(shards=2)
    ci.shard(1, 1)
    found = ci.wait_until_held("shards")
    assert found.value("tcid_run_incomplete_models", scope="all") == 3 and not found.select("tcid_finding")
    assert "Run build-1 is still arriving" in daemon.get("/").text
    ci.shard(1, 2)
    daemon.wait_for_value("tcid_run_incomplete_models", 0, scope="all")


def test_after_the_wait_a_run_that_lacks_a_shard_is_incomplete(ci):
    for number, tests in ((1, 100), (2, 1)):
        aged(ci.shard(1, number, failed=number - 1, tests=tests), HOUR)
    ci.start(shards=2, wait="1s")
    ci.shard(2, 1, tests=100)
    found = ci.wait_for_run(2)
    assert found.label_values("tcid_model_incomplete", "reason") == {"missing_shard"}
    assert not found.select("tcid_model_no_longer_failing_tests")
    assert "Run build-2 is incomplete: it lacks shard 2 of 2" in ci.report()


def test_a_later_run_that_is_finished_finishes_those_before_it(ci):
    ci.past_builds()
    ci.start()
    ci.shard(4, 1)
    ci.wait_until_held("tests")
    for number in range(1, 5):
        ci.shard(5, number)
    assert not ci.wait_for_run(5).select(HELD_BACK)


def test_a_deleted_module_delays_a_build_only_while_it_may_still_come(ci):
    models = [*MODELS, "clip", "gpt2"]
    for build in range(1, 6):
        for model in models if build <= 3 else models[:-1]:
            aged(ci.module(build, model), (6 - build) * 300)
    ci.start()
    assert not ci.wait_for_run(5).select(HELD_BACK)

    # By now most of the last runs are that small, so the next does not wait at all.
    for model in models[:-1]:
        ci.module(6, model, failed=3)
    assert not ci.wait_for_run(6).select(HELD_BACK)

    ci.module(7, "bert")
    assert ci.wait_until_held("models").value(HELD_BACK) < time.time() + 31


@pytest.mark.parametrize(
    "name, content", [("shard-2/report.xml", "<testsuite><testca"), ("shard-2/nunit.xml", NUNIT_2)]
)
def test_a_file_that_cannot_be_read_makes_its_run_incomplete_and_fixes_nothing(ci, name, content):
    for build, failed in ((1, 0), (2, 3)):
        aged(ci.shard(build, 1, tests=100), (4 - build) * HOUR)
        aged(ci.shard(build, 2, failed, tests=3), (4 - build) * HOUR)
    daemon = ci.start(wait="1s")
    ci.shard(3, 1, tests=100)
    bad = put(ci.drops / "build-3" / name, content)

    found = daemon.wait_for_value("tcid_model_incomplete", 1, model="bert", reason="unread_file")
    assert found.value("tcid_run_incomplete_models", scope="all") == 3
    assert not found.select("tcid_model_no_longer_failing_tests")
    assert set(found.by("tcid_finding", "alertname")) == {"TcidModelRegression", "TcidModelIncomplete"}
    for text in (daemon.get("/").text, daemon.get("/models/bert").text, ci.report()):
        assert f"Run build-3 is incomplete: build-3/{name} could not be read" in text
    assert re.findall(r'class="rate[^>]*>([^<]*)', daemon.get("/").text) == ["incomplete"]

    bad.unlink()
    ci.shard(3, 2, tests=3)
    fixed = daemon.wait_for_value("tcid_model_no_longer_failing_tests", 3, model="bert", outcome="passed")
    assert not fixed.select("tcid_model_incomplete") and not fixed.select("tcid_finding")


def test_a_bad_file_in_another_run_leaves_the_newest_whole(ci):
    ci.past_builds()
    put(ci.drops / "build-2/cut.xml", "<testsuite><testca")
    assert not ci.start().scrape().select("tcid_model_incomplete")


def test_the_model_page_shows_every_doubt_that_the_start_page_does(ci):
    put(ci.drops / days_ago(5) / "report.xml", junit(cases("bert", 5)))
    put(ci.drops / days_ago(6) / "cut.xml", "<testsuite><testca")
    daemon = ci.start()

    def doubts(path):
        return re.findall(r'<p class="notice[^>]*>(.*?)</p>', daemon.get(path).text)

    assert doubts("/models/bert") == doubts("/")
    assert "1 rejected file" in doubts("/")[0] and "overdue" in doubts("/")[1]
    shutil.rmtree(ci.drops)
    daemon.wait_for_value("tcid_source_up", 0)
    assert "is down" in doubts("/models/bert")[0]


def test_a_shard_of_several_files_is_one_shard(ci):
    daemon = ci.start(shards=2)
    for model in MODELS:
        put(ci.drops / f"build-1/node-1/{model}.xml", junit(cases(model, 5)))
    daemon.wait_for_scans("amd")
    assert "It waits for 1 of 2 shards" in daemon.get("/").text


def test_each_platform_needs_its_own_shards(ci):
    for platform in ("linux", "windows"):
        for number in (1, 2):
            aged(ci.shard(1, number, name=platform + "/{}-of-2"), HOUR * number)
    daemon = ci.start()
    for number in (1, 2):
        ci.shard(2, number, name="linux/{}-of-2")
    ci.wait_until_held("tests")
    ci.shard(2, 1, name="windows/{}-of-2")
    daemon.wait_for_log("waiting for shard 2 of 2 on windows")
    ci.shard(2, 2, name="windows/{}-of-2")
    ci.wait_for_run(2)


def test_a_later_attempt_makes_up_for_one_that_was_cut_off(ci):
    put(ci.drops / "build-1/shard-1-attempt-1/report.xml", "<testsuite><testca")
    ci.shard(1, 1, name="shard-{}-attempt-2")
    assert ci.start().scrape().value("tcid_run_incomplete_models", scope="all") == 0


@pytest.mark.parametrize("good, cut", [("build-1/a.xml", "build-2/a.xml"), ("a.xml", "a.xml")])
def test_a_run_of_which_nothing_can_be_read_does_not_leave_the_last_green_standing(ci, good, cut):
    put(ci.drops / good, junit(cases("bert", 5)))
    daemon = ci.start()
    put(ci.drops / cut, "<testsuite><testca")
    daemon.wait_until(lambda: re.findall(r'class="rate[^>]*>([^<]*)', daemon.get("/").text) == ["unreadable"])
    assert "unreadable (last: 0.00%)" in ci.report() and f"but {cut} could not be read" in ci.report()
