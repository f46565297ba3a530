"""Which run is the newest and which files are one run, in layouts that real CI systems write.

Each case is given to a running daemon file by file, and must end as a fresh import of the same files does.
"""

import datetime as dt
import os
import shutil
import time

import pytest

from harness.drops import DAY, cases, counts, days_ago, entry, failing, junit, node_id, put, put_collated, put_results
from harness.exporter import metrics, run, write_config

HOUR = 3600
START = int(time.time()) - 20 * DAY


def report(failed=0, at=None, zone="Z", model="bert", **options):
    """Ten tests, with a timestamp `at` seconds after START."""
    if at is not None:
        options["timestamp"] = f"{dt.datetime.fromtimestamp(START + at, dt.timezone.utc):%Y-%m-%dT%H:%M:%S}{zone}"
    return junit(cases(model, 10 - failed, failed), **options)


class Ci:
    """A folder of drops and the daemon that watches it."""

    def __init__(self, folder, start, **source):
        self.drops = folder / "drops"
        self.drops.mkdir()
        sources = [{"hardware": "ci", "path": self.drops, "wait": 0} | source]
        self.config = write_config(folder / "exporter.yml", sources=sources)
        self.daemon = start.exporter(self.config)
        self._files = 0

    def drop(self, path, content, modified=None):
        draft = put(self.drops / ".draft", content)
        if modified is not None:
            os.utime(draft, (modified, modified))
        (self.drops / path).parent.mkdir(parents=True, exist_ok=True)
        draft.replace(self.drops / path)
        self._files += 1
        self.daemon.wait_for_value("tcid_source_files_read_total", self._files)

    def served(self):
        """The latest run's id, its failures and the number of runs, on which a fresh import agrees."""
        found, fresh = self.daemon.wait_for_scans("ci"), metrics(self.config)
        about_the_run = {"tcid_tests", "tcid_run_info"}
        assert found.series(about_the_run) == fresh.series(about_the_run)
        [latest] = found.label_values("tcid_run_info", "run")
        return latest, found.value("tcid_run_tests", status="failed", scope="all"), found.value("tcid_store_runs")

    def assert_warns(self, words):
        assert words in run("check", self.config).stdout
        assert words in self.daemon.log()
        assert words in self.daemon.get("/").text


@pytest.fixture
def ci(tmp_path, start):
    return Ci(tmp_path, start)


@pytest.mark.parametrize("again", [1, 2])
def test_an_old_build_that_is_run_again_does_not_become_the_newest(ci, again):
    for build in (1, 2, 3):
        ci.drop(f"build-{build}/a.xml", report(failed=build, at=build * HOUR))
    ci.drop(f"build-{again}/a.xml", report(at=DAY))
    assert ci.served() == ("build-3", 3, 3)
    assert ci.daemon.scrape().value("tcid_run_timestamp_seconds") == START + 3 * HOUR


def test_nor_does_one_whose_number_is_far_below_the_others(ci):
    for build in (3, 40, 41):
        ci.drop(f"build-{build}/a.xml", report(failed=1, at=build * HOUR), modified=START + build * HOUR)
    ci.drop("build-3/a.xml", report(at=3 * DAY), modified=START + 3 * DAY)
    assert ci.daemon.wait_for_scans("ci").label_values("tcid_run_info", "run") == {"build-41"}


def test_numbering_that_starts_again_is_noticed(ci):
    for hours, build in enumerate((498, 499, 1)):
        ci.drop(f"build-{build}/a.xml", report(failed=hours, at=hours * HOUR))
    assert ci.served() == ("build-1", 2, 3)
    ci.drop("build-2/a.xml", report(failed=4, at=5 * HOUR))
    assert ci.served() == ("build-2", 4, 4)
    assert "The numbering starts again here, after 499." in run("check", ci.config).stdout


@pytest.mark.parametrize("folders", [("build-1", "build-2"), ("3f9c2ab", "0be44d1")], ids=["numbers", "commits"])
def test_a_report_that_is_dated_a_year_ahead_is_reported_and_hides_nothing(ci, folders):
    ci.drop(f"{folders[0]}/a.xml", report(at=365 * DAY), modified=START)
    ci.drop(f"{folders[1]}/a.xml", report(failed=2, at=HOUR), modified=START + HOUR)
    assert ci.served() == (folders[1], 2, 2)
    ci.assert_warns(f"{folders[0]}/a.xml is dated")


@pytest.mark.parametrize("folders", [("build-1", "build-2"), ("3f9c2ab", "0be44d1")], ids=["numbers", "commits"])
def test_a_leftover_from_last_week_does_not_date_its_run(ci, folders):
    ci.drop(f"{folders[0]}/a.xml", report(at=7 * DAY))
    ci.drop(f"{folders[1]}/left.xml", report(at=DAY, model="vit"))
    ci.drop(f"{folders[1]}/a.xml", report(failed=2, at=8 * DAY))
    assert ci.served() == (folders[1], 2, 2)
    assert ci.daemon.scrape().value("tcid_run_timestamp_seconds") == START + 8 * DAY
    ci.assert_warns("over a day before the rest of its run")


@pytest.mark.parametrize("folders", [("1", "2", "3"), ("c0ffee1", "badf00d", "a11ce42")], ids=["numbers", "commits"])
def test_timestamps_without_a_zone_order_files_that_were_unpacked_in_another_order(ci, folders):
    for unpacked, index in enumerate((2, 1, 0)):
        ci.drop(f"{folders[index]}/a.xml", report(index, at=index * HOUR, zone=""), START + 3 * HOUR + 300 * unpacked)
    assert ci.served() == (folders[2], 2, 3)


@pytest.mark.parametrize("folders", [("build-1", "build-2"), ("3f9c2ab", "0be44d1")], ids=["numbers", "commits"])
def test_a_file_that_is_dated_1970_counts_from_its_arrival(ci, folders):
    ci.drop(f"{folders[0]}/a.xml", report(), modified=START)
    ci.drop(f"{folders[1]}/a.xml", report(failed=2), modified=0)
    assert ci.served() == (folders[1], 2, 2)
    assert len(run("export", ci.config).stdout) < 200_000
    ci.assert_warns("1970-01-01T00:00:00Z, which cannot be right")


@pytest.mark.parametrize("wrong", ["1970-01-01", days_ago(-365)])
def test_a_folder_with_an_impossible_date_counts_only_if_its_reports_have_a_time(ci, wrong):
    ci.drop(f"{days_ago(5)}/a.xml", report(failed=2))
    ci.drop(f"{wrong}/a.xml", report())
    assert ci.served() == (days_ago(5), 2, 1)
    ci.assert_warns(f"the date in {wrong}/a.xml cannot be right")

    ci.drop(f"{wrong}/a.xml", report(failed=3, at=19 * DAY))
    assert ci.served() == (wrong, 3, 2)


@pytest.mark.parametrize("copy", ["latest", "published"])
def test_a_copy_of_a_day_that_is_run_again_is_no_run(ci, copy):
    for failed in (0, 3):
        for folder in (days_ago(1), copy):
            ci.drop(f"{folder}/a.xml", report(failed))
    assert ci.served() == (days_ago(1), 3, 1)


@pytest.mark.parametrize("parent", ["", f"{days_ago(20)}/"], ids=["alone", "below a date"])
def test_folders_named_by_commit_are_runs_with_their_commits(ci, parent):
    commits = ["9e107d9", "e4d909c", "5531042", "d41d8cd", "1204419", "0cc175b"]
    for index, commit in enumerate(commits if not parent else [it for it in commits if not it.isdigit()]):
        ci.drop(f"{parent}{commit}/a.xml", report(failed=index, at=index))
    assert ci.served() == ("0cc175b", index, index + 1)
    assert ci.daemon.scrape().label_values("tcid_run_info", "commit") == {"0cc175b"}


def test_hashed_folders_with_different_tests_below_a_date_are_one_run(ci):
    for folder, model in (("9e107d9", "bert"), ("e4d909c", "vit")):
        ci.drop(f"2026-03-01/{folder}/a.xml", report(failed=1, model=model))
    assert ci.served() == ("2026-03-01", 2, 1)


def test_numbered_files_with_the_same_tests_hours_apart_are_two_runs(ci):
    ci.drop("results-1.xml", report(failed=1, at=0))
    ci.drop("results-2.xml", report(failed=2, at=3 * HOUR))
    assert ci.served()[1:] == (2, 2)
    assert "results-2.xml starts this run: it has the same tests as results-1.xml" in run("check", ci.config).stdout


def test_so_are_two_with_the_same_bytes_and_no_timestamp(ci):
    for number in (1, 2):
        ci.drop(f"results-{number}.xml", report(failed=1), modified=START + 3 * number * HOUR)
    assert ci.served()[1:] == (1, 2)


def test_the_same_files_minutes_apart_get_a_warning_whose_pattern_tells_them_apart(tmp_path, ci):
    ci.drop("results-1.xml", report(failed=1, at=0))
    ci.drop("results-2.xml", report(failed=2, at=300))
    assert ci.served()[2] == 1
    ci.assert_warns("results-1.xml and results-2.xml have the same tests")

    pattern = run("check", ci.config).stdout.split("pattern: '")[1].split("'")[0]
    write_config(tmp_path / "exporter.yml", sources=[{"hardware": "ci", "path": ci.drops, "pattern": pattern}])
    ci.daemon.reload()
    ci.daemon.wait_for_value("tcid_store_runs", 2)
    assert ci.served() == ("2", 2, 2)
    assert "the same tests" not in ci.daemon.get("/").text


def test_a_reused_workspace_leaves_out_the_report_of_a_deleted_class(ci):
    ci.drop("TEST-Fax.xml", report(failed=4, at=0, model="fax"), modified=START)
    ci.drop("TEST-Cart.xml", report(at=1), modified=START + 1)
    ci.drop("TEST-Cart.xml", report(failed=1, at=DAY), modified=START + DAY)
    assert ci.served()[1:] == (1, 2)


def test_a_run_folder_that_is_wiped_and_written_under_new_names_counts_once(ci):
    ci.drop("build-1/4f1a.xml", report(failed=3))
    ci.drop("build-1/77c0.xml", junit(cases("since_deleted", 2, 1)))
    shutil.rmtree(ci.drops / "build-1")
    ci.drop("build-1/b2e9.xml", report(failed=2))
    assert ci.served() == ("build-1", 2, 1)
    assert ci.daemon.scrape().counts() == {"bert": counts(8, 2)}


def test_shards_that_are_deleted_once_they_are_read_all_count(ci):
    for model in ("bert", "vit"):
        ci.drop(f"build-1/{model}.xml", report(failed=1, model=model))
        (ci.drops / f"build-1/{model}.xml").unlink()
    ci.drop("build-1/retry.xml", junit(cases("bert", failed=1)))
    assert ci.daemon.wait_for_scans("ci").counts() == {"bert": counts(9, 1), "vit": counts(9, 1)}


@pytest.mark.parametrize(
    "first, second",
    [
        ("build-7/shard-2-attempt-1/a.xml", "build-7/shard-2-attempt-2/a.xml"),
        ("build-7/a.xml", "build-7/attempt-2/a.xml"),
        ("build-7-attempt-1/a.xml", "build-7-attempt-2/a.xml"),
        ("build-7/2-of-4.xml", "build-7/2-of-4-attempt-3.xml"),
    ],
)
def test_a_later_attempt_replaces_the_earlier_one_whichever_arrives_first(ci, first, second):
    ci.drop(second, report(failed=1))
    ci.drop(first, report(failed=4))
    assert ci.served() == ("build-7", 1, 1)
    assert ci.daemon.scrape().counts() == {"bert": counts(9, 1)}


def test_a_pattern_names_the_commit_the_shard_and_the_attempt(tmp_path, start):
    pattern = r"(?P<commit>\w+)/(?P<shard>[a-z]+)\.(?P<attempt>\d+)\.xml"
    ci = Ci(tmp_path, start, pattern=pattern, shards=3)
    ci.drop("v1/left.1.xml", report(failed=4))
    ci.drop("v1/right.1.xml", report(failed=2, model="vit"))
    ci.drop("v1/left.2.xml", report(failed=1))
    assert ci.served() == ("v1", 3, 1)
    assert ci.daemon.scrape().label_values("tcid_run_info", "commit") == {"v1"}
    assert "2 of its 3 shards are in" in run("check", ci.config).stdout


@pytest.mark.parametrize(
    "later, collated, takes_the_day",
    [
        ("52-1900000003", dict(commit="b4a2c44", gpu_name="mi300"), False),
        ("310-1900000003", dict(commit="da7e002", gpu_name="mi325"), False),
        ("310-1900000003", None, False),
        ("52-1900000003", dict(commit="da7e002", gpu_name="mi300"), True),
    ],
    ids=["a branch", "another GPU", "another workflow with no collated report", "the same commit again"],
)
def test_the_scheduled_run_keeps_its_day_unless_it_is_repeated(ci, later, collated, takes_the_day):
    def deliver(folder, results, collated):
        put_results(ci.drops / folder, bert=results)
        if collated:
            put_collated(ci.drops / folder, "single", **collated, bert=[("passed", node_id("bert", "test_a"))])

    deliver("2026-03-01/runs/50-1900000001", entry(), dict(commit="da7e001", gpu_name="mi300"))
    deliver("2026-03-02/runs/51-1900000002", entry(), dict(commit="da7e002", gpu_name="mi300"))
    ci.daemon.wait_for_value("tcid_run_info", 1, run="51-1900000002")
    deliver(f"2026-03-02/runs/{later}", failing("bert", 9), collated)
    assert ci.served() == ((later, 9, 2) if takes_the_day else ("51-1900000002", 0, 2))


def test_a_deleted_report_is_not_replaced_by_that_of_another_platform(ci):
    ci.drop("build-1/linux/junit.xml", report(failed=2))
    (ci.drops / "build-1/linux/junit.xml").unlink()
    ci.daemon.wait_for_scans("ci")
    ci.drop("build-1/windows/junit.xml", report())
    assert ci.daemon.wait_for_scans("ci").counts()["bert"] == {"passed": 18, "failed": 2, "skipped": 0, "error": 0}


def test_numbered_folders_below_a_commit_are_its_shards(ci):
    ci.drop("0be44d1/1/junit.xml", report(failed=2))
    ci.drop("0be44d1/2/junit.xml", report(model="vit"))
    assert ci.served() == ("0be44d1", 2, 1)


def test_a_build_is_ordered_by_its_number_whether_or_not_its_folder_names_a_commit(ci):
    ci.drop("build-10-3f9c2ab/junit.xml", report(failed=2, at=0))
    ci.drop("build-9/junit.xml", report(at=7200))
    assert ci.served() == ("build-10-3f9c2ab", 2, 2)


def test_files_in_one_run_folder_that_look_like_two_runs_get_a_warning(ci):
    ci.drop("build-1/results-1.xml", report(at=0))
    ci.drop("build-1/results-2.xml", report(failed=1, at=8 * 3600))
    ci.served()
    ci.assert_warns("have the same tests, and each test counts once, with its worst result")
