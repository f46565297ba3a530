"""What an upload was told is kept stays, and what was refused is not forgotten. All results are made up."""

import json
import os

import pytest

from harness.archives import zipped
from harness.drops import DAY, cases, counts, days_ago, junit, put
from harness.exporter import metrics, run
from harness.uploads import run_upload, upload, upload_config

RED, GREEN, OTHER = junit(cases("bert", 3, 2)), junit(cases("bert", 5)), junit(cases("vit", 4))


def receipt(*args, **parameters):
    return json.loads(upload(*args, **parameters).body)


def wait_for_counts(exporter, **models):
    return exporter.wait_for(lambda scrape: scrape.counts(), models)


def runs(exporter, query=""):
    return [(it["run"], it["commit"]) for it in json.loads(exporter.get(f"/api/v1/runs{query}").text).get("runs", [])]


def wait_for_rejections(exporter, count):
    exporter.wait_for(lambda scrape: sum(it.value for it in scrape.select("tcid_source_rejected_files")), count)


def test_other_tests_under_the_same_parameters_are_kept_side_by_side(exporter):
    upload(exporter, RED)
    assert "both count" in receipt(exporter, OTHER)["notes"][0]
    wait_for_counts(exporter, bert=counts(3, 2), vit=counts(4))
    assert [receipt(exporter, body, 200)["result"] for body in (RED, OTHER)] == ["unchanged"] * 2

    assert receipt(exporter, junit(cases("vit", 3, 1)))["result"] == "replaced"
    wait_for_counts(exporter, bert=counts(3, 2), vit=counts(3, 1))


@pytest.mark.parametrize("later", [junit(cases("bert", 1)), junit(cases("bert", 3, skipped=2))])
def test_a_file_replaces_no_test_that_it_did_not_run(exporter, later):
    upload(exporter, RED)
    assert receipt(exporter, later)["result"] == "stored"
    upload(exporter, OTHER, file="other.xml")
    wait_for_counts(exporter, bert=counts(3, 2), vit=counts(4))


@pytest.mark.parametrize("bodies", [(RED, GREEN), (GREEN, RED)])
def test_the_jobs_of_a_matrix_do_not_erase_each_others_failures(exporter, tmp_path, bodies):
    env = {"GITHUB_RUN_ID": "7", "GITHUB_RUN_ATTEMPT": "1", "GITHUB_JOB": "test", "GITHUB_REF": "refs/heads/main"}
    for body in bodies:
        put(tmp_path / "junit.xml", body)
        run_upload(f"--url={exporter.url}", "--hardware=cpu", "junit.xml", env=env, cwd=tmp_path)
    scrape = exporter.wait_for(lambda scrape: scrape.by("tcid_run_ambiguous_files", "hardware"), {"cpu": 2})
    assert scrape.counts() == {"bert": counts(3, 2)}


def test_a_later_attempt_of_one_file_does_not_stand_in_for_another_that_was_refused(exporter):
    upload(exporter, RED, file="unit.xml", shard="1/1")
    upload(exporter, OTHER[:-30], 422, file="e2e.xml", shard="1/1")
    upload(exporter, GREEN, file="unit.xml", shard="1/1", attempt=2)
    assert wait_for_counts(exporter, bert=counts(5)).value("tcid_model_incomplete", reason="unread_file") == 1


@pytest.mark.parametrize("order", [1, -1])
def test_one_job_of_a_matrix_does_not_erase_anothers_refusal(exporter, order):
    for body, status in [(RED[:-30], 422), (GREEN, 201)][::order]:
        upload(exporter, body, status, attempt=1)
    exporter.wait_for(lambda scrape: scrape.label_values("tcid_model_incomplete", "reason"), {"unread_file"})
    upload(exporter, GREEN, attempt=2)
    exporter.wait_for(lambda scrape: scrape.label_values("tcid_model_incomplete", "reason"), set())


def test_a_later_attempt_of_one_failed_job_does_not_stand_in_for_another(exporter):
    for body in (RED, junit(cases("bert", 4, 1))):
        upload(exporter, body, attempt=1)
    upload(exporter, GREEN, attempt=2)
    assert wait_for_counts(exporter, bert=counts(5)).value("tcid_model_incomplete", reason="missing_shard") == 1


def test_main_is_not_the_default_branch_once_another_has_been_named(exporter):
    upload(exporter, RED, run=1, branch="develop", default_branch="develop")
    exporter.wait_until(lambda: runs(exporter) == [("1", None)])
    upload(exporter, GREEN, run=2, branch="main")
    exporter.wait_until(lambda: "heads/main" in exporter.get("/api/v1/pull-requests").text)


def test_a_refusal_does_not_quote_a_secret(exporter):
    assert "hunter2" not in receipt(exporter, RED, 422, job_url="ftp://u:hunter2@ci.example/")["error"]


def test_one_bad_file_does_not_cost_its_folder(exporter, tmp_path):
    put(tmp_path / "reports/a.xml", RED)
    put(tmp_path / "reports/b.xml", OTHER[:-30])
    args = f"--url={exporter.url}", "--hardware=cpu", "--run=1", "--branch=main", "reports"

    said = run_upload(*args, cwd=tmp_path, status=1).stderr

    assert "b.xml: ends" in said and "its 1 other file is stored" in said
    assert wait_for_counts(exporter, bert=counts(3, 2)).value("tcid_model_incomplete", reason="unread_file") == 1
    wait_for_rejections(exporter, 1)
    put(tmp_path / "reports/b.xml", OTHER)
    run_upload(*args, cwd=tmp_path)
    assert not wait_for_counts(exporter, bert=counts(3, 2), vit=counts(4)).select("tcid_model_incomplete")
    wait_for_rejections(exporter, 0)


def test_one_file_that_cannot_be_opened_does_not_cost_its_folder(exporter, tmp_path):
    put(tmp_path / "reports/a.xml", RED)
    os.truncate(put(tmp_path / "reports/b.xml", OTHER), 3 << 30)
    said = run_upload(f"--url={exporter.url}", "--hardware=cpu", "--run=1", "reports", cwd=tmp_path, status=1).stderr
    assert "b.xml" in said
    assert wait_for_counts(exporter, bert=counts(3, 2)).value("tcid_model_incomplete", reason="unread_file") == 1


def test_a_build_number_with_another_commit_is_a_new_run(exporter):
    for number in (1, 2, 3):
        upload(exporter, GREEN, run=number, commit=f"aaaaaa{number}", time=days_ago(9 - number))
    upload(exporter, OTHER, run=3, commit="aaaaaa3" + "0" * 33, file="other.xml")
    assert receipt(exporter, RED, run=1, commit="b" * 40, time=days_ago(1))["run"] == "1@bbbbbbb"
    upload(exporter, OTHER, run=1, commit="b" * 9, file="other.xml")

    wait_for_counts(exporter, bert=counts(3, 2), vit=counts(4))
    assert [run for run, _ in runs(exporter)] == ["1@bbbbbbb", "3", "2", "1"]


def test_the_same_file_with_more_to_say_is_taken(exporter):
    upload(exporter, RED)
    upload(exporter, RED, 200, commit="aaaaaaa")
    exporter.wait_until(lambda: runs(exporter) == [("1", "aaaaaaa")])


def test_an_upload_to_a_forgotten_run_is_shown_alone(exporter):
    upload(exporter, OTHER, file="wrong.xml")
    wait_for_counts(exporter, vit=counts(4))
    run("forget", "1", f"--storage.path={exporter.folder / 'data'}")
    wait_for_counts(exporter)
    upload(exporter, RED, attempt=2)
    wait_for_counts(exporter, bert=counts(3, 2))


def test_a_refusal_is_a_rejected_file_until_the_same_job_is_accepted(start, config, tmp_path):
    flags = config, f"--storage.path={tmp_path / 'data'}"
    exporter = start.exporter(*flags)
    upload(exporter, RED[:-30], 422, run=1, job="unit")
    upload(exporter, RED, 422, run=1, job="e2e", shard="0/2")
    upload(exporter, RED[:-30], 422, branch="pull/5")
    upload(exporter, zipped({"coverage.xml": "<coverage/>"}), 422, file="coverage.zip")
    upload(exporter, OTHER, run=2, job="lint")
    exporter.close()

    exporter = start.exporter(*flags)
    wait_for_rejections(exporter, 2)
    assert "shard must be like 2/4" in exporter.get("/").text
    upload(exporter, RED, run=3, job="unit")
    wait_for_rejections(exporter, 1)
    upload(exporter, RED, run=3, job="e2e", shard="1/2")
    wait_for_rejections(exporter, 0)


def test_a_nightly_that_stops_is_overdue(exporter):
    for age in range(14, 4, -1):
        upload(exporter, GREEN, run=100 - age, time=f"{days_ago(age)}T02:{age + 10}:00Z")
    scrape = exporter.wait_for(lambda scrape: scrape.label_values("tcid_run_info", "run"), {"95"})
    waited = scrape.value("tcid_run_due_timestamp_seconds") - scrape.value("tcid_run_timestamp_seconds")
    assert 1.7 * DAY < waited < 1.8 * DAY
    assert "overdue" in exporter.get("/badge.svg").text


def test_the_default_branch_is_what_an_upload_says_and_nothing_expires_before(start, tmp_path):
    storage = f"--storage.path={tmp_path / 'data'}"
    exporter = start.exporter(upload_config(tmp_path, branch_retention="1s", scan_interval="1s"), storage)
    upload(exporter, OTHER, run=42)
    assert "default_branch=develop" in receipt(exporter, GREEN, run=100, branch="develop")["notes"][0]
    assert not receipt(exporter, RED, run=101, branch="pull/5")["notes"]
    exporter.wait_until(lambda: "name is not known, and develop has runs" in exporter.get("/").text)
    exporter.wait_for_scans("upload", 4)
    assert "pull/5" in exporter.get("/api/v1/pull-requests").text

    upload(exporter, RED, run=102, branch="main", default_branch="develop")

    exporter.wait_until(lambda: runs(exporter) == [("100", None), ("42", None)])
    exporter.wait_until(lambda: "pull/5" not in exporter.get("/api/v1/pull-requests").text)
    assert "not known" not in exporter.get("/").text
    assert not receipt(exporter, RED, run=103, branch="feature")["notes"]
    exporter.close()
    assert metrics(storage).label_values("tcid_run_info", "run") == {"100"}
