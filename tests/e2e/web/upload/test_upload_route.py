"""What POST /api/v1/upload answers, and what it keeps."""

import concurrent.futures
import contextlib
import gzip
import io
import json
import os
import zipfile

import pytest

from harness.drops import cases, counts, days_ago, junit, put
from harness.exporter import metrics, run, write_config
from harness.openapi import Api
from harness.uploads import ROUTE, TOKEN, begin_upload, status_on, target, upload, upload_config

GOOD = junit(cases("bert", 3, 1))
BERT = {"bert": counts(3, 1)}
CONTINUE = "Expect: 100-continue"


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(f"reports/{name}.xml", content)
    return buffer.getvalue()


def wait_for_counts(exporter, expected, **labels):
    return exporter.wait_for(lambda scrape: scrape.counts(**labels), expected)


def test_a_file_is_stored_then_repeated_then_corrected(exporter):
    receipt = json.loads(upload(exporter, GOOD, commit="abc1234", job_url="https://ci.example/1?a=b").body)
    assert (receipt["result"], receipt["counts"], receipt["suite"]) == ("stored", counts(3, 1), "tests")
    scrape = wait_for_counts(exporter, BERT)
    assert scrape.value("tcid_run_info", hardware="cpu", run="1", commit="abc1234") == 1
    assert "https://ci.example/1?a=b" in exporter.get("/models/bert").text
    assert exporter.get(receipt["url"]).status == 200
    Api(exporter).check(receipt, "UploadReceipt")

    repeat = json.loads(upload(exporter, GOOD, 200, attempt=1, file="./junit.xml").body)
    assert (repeat["result"], repeat["counts"]) == ("unchanged", counts(3, 1))
    assert json.loads(upload(exporter, junit(cases("bert", 4))).body)["result"] == "replaced"

    scrape = wait_for_counts(exporter, {"bert": counts(4)})
    answers = scrape.by("tcid_uploads_total", "code", source="upload")
    assert (answers["201"], answers["200"], answers["422"]) == (2, 1, 0)
    assert (scrape.value("tcid_store_runs"), scrape.value("tcid_source_files")) == (1, 1)


def test_201_means_stored_and_a_kill_leaves_no_file_behind(start, config, tmp_path):
    storage = f"--storage.path={tmp_path / 'data'}"
    exporter = start.exporter(config, storage)
    with begin_upload(exporter, CONTINUE, "Content-Length: 999999", run="2") as unfinished:
        assert status_on(unfinished) == 100
        unfinished.sendall(b"<testsuite>")
        upload(exporter, GOOD)
        exporter.kill()
    assert not [path for path in os.listdir(tmp_path / "data") if not path.startswith(("tcid.db", "lock"))]

    # With the configuration or without it, a command reads the uploads and takes none for gone.
    assert metrics(config, storage).counts() == metrics(storage).counts() == BERT
    restarted = start.exporter(config, storage)
    assert wait_for_counts(restarted, BERT).value("tcid_upload_last_success_timestamp_seconds", source="upload")
    upload(restarted, GOOD, 200)


def test_uploads_are_off_without_a_source(start, tmp_path):
    assert "uploads are off" in upload(start.exporter(f"--source=cpu={tmp_path}"), GOOD, 404).text


def test_the_description_names_every_parameter(exporter):
    accepted = json.loads(upload(exporter, GOOD, 422, unknown=1).body)["error"].partition("parameters are ")[2]
    described = Api(exporter).description["paths"][ROUTE]["post"]["parameters"]
    assert set(accepted.split(", ")) <= {parameter["name"] for parameter in described}


def test_tokens_are_rotated_without_a_reload_and_never_logged(start, config, tmp_path):
    exporter = start.exporter(config, "--log.level=debug")
    for wrong in (None, "", TOKEN[:-1], TOKEN + "x"):
        assert upload(exporter, GOOD, 401, token=wrong).headers["WWW-Authenticate"].startswith("Bearer")
    put(tmp_path / "token", f"{TOKEN}\r\nnext-token\r\n".encode("utf-16"))
    upload(exporter, GOOD)
    upload(exporter, GOOD, 200, token="next-token")
    put(tmp_path / "token", "next-token")
    upload(exporter, GOOD, 401)

    put(tmp_path / "token", "\n")
    upload(exporter, GOOD, 401, token="")
    assert exporter.wait_for_value("tcid_source_up", 0, source="upload").counts() == BERT
    exporter.wait_for_log("holds no token")
    assert "holds no token" in run("check", config, status=1).stdout
    assert TOKEN[:-1] not in exporter.log() and "next-token" not in exporter.log()


def test_each_token_opens_its_own_source_also_after_a_reload(exporter, tmp_path):
    upload(exporter, GOOD)
    gpu = {"hardware": "gpu", "upload": {"token_file": put(tmp_path / "gpu-token", "gpu-token")}}
    write_config(tmp_path / "exporter.yml", sources=[gpu, {"upload": {"token_file": tmp_path / "token"}}])
    exporter.reload()
    exporter.wait_for_log("reloaded")

    assert "hardware gpu alone" in upload(exporter, GOOD, 422, token="gpu-token").text
    upload(exporter, GOOD, 401, token="gpu-token", source="upload")
    upload(exporter, GOOD, token="gpu-token", hardware=None)
    upload(exporter, GOOD, 200)
    exporter.wait_for(lambda scrape: scrape.by("tcid_tests", "hardware"), {"cpu": 4, "gpu": 4})


def test_the_body_is_asked_for_only_if_it_may_be_stored(start, tmp_path):
    exporter = start.exporter(upload_config(tmp_path, limits={"file_size": "1MiB"}))
    for status, length, changes in ((401, 9, {"token": "no"}), (422, 9, {"shard": "5/4"}), (413, 2**20 + 1, {})):
        with begin_upload(exporter, CONTINUE, f"Content-Length: {length}", **changes) as client:
            assert status_on(client) == status
    with begin_upload(exporter, "Transfer-Encoding: chunked") as client:
        client.sendall(b"7fffffff\r\n" + bytes(2**20 + 9000))
        assert status_on(client) == 413

    padded = GOOD.encode().ljust(2**20)
    upload(exporter, (padded[at:][:70_000] for at in range(0, len(padded), 70_000)))
    wait_for_counts(exporter, BERT)


@pytest.mark.asan
def test_bad_input_gets_its_cause_and_stores_nothing(exporter):
    for cause, parameters in {
        "run is needed": {"run": ""},
        "file is needed": {"file": None},
        "hardware is needed": {"hardware": None},
        'unknown parameter "atempt"': {"atempt": 2},
        "like 2/4": {"shard": "0/4"},
        "attempt must be a number": {"attempt": "-1"},
        "time must be like": {"time": "yesterday"},
        "over a day ahead": {"time": days_ago(-3)},
        "http or https": {"job_url": "javascript:alert(1)"},
        "without control characters": {"branch": "a\nb"},
        "branch is empty": {"branch": ""},
        "branch must be the name": {"branch": "HEAD"},
        "must be UTF-8": {"suite": b"\xff"},
        "longer than 128 bytes": {"hardware": "x" * 129},
    }.items():
        assert cause in json.loads(upload(exporter, GOOD, 422, **parameters).body)["error"]
    for cause, body in {
        "junit.xml: ends": GOOD[:-30],
        "the body is empty": b"",
        "<coverage>": "<coverage/>",
        "reports/b.xml: ends": zipped(b=GOOD[:-30]),
        "holds no result file": zipped(),
        "junit.xml: ": zipped(a=GOOD)[:-30],
    }.items():
        assert cause in upload(exporter, body, 422).text
    assert exporter.get(ROUTE).status == 405
    assert exporter.wait_for_scans("upload").value("tcid_store_runs") == 0


def test_an_archive_is_stored_and_replaced_file_by_file(exporter):
    vit = junit(cases("vit", 2))
    receipt = json.loads(upload(exporter, zipped(a=GOOD, b=vit, coverage="<coverage/>"), file="all.zip").body)
    assert (receipt["files"], receipt["counts"]) == (2, counts(5, 1))
    wait_for_counts(exporter, BERT | {"vit": counts(2)})
    upload(exporter, zipped(b=vit, a=GOOD), 200, file="all.zip")
    upload(exporter, zipped(a=junit(cases("bert", 4)), b="<testsuite"), 422, file="all.zip")

    upload(exporter, zipped(a=GOOD), file="all.zip")
    upload(exporter, gzip.compress(junit(cases("t5", 1)).encode()), file="t5.xml.gz")
    wait_for_counts(exporter, BERT | {"vit": counts(2), "t5": counts(1)})


def test_a_token_creates_only_so_many_hardwares_and_suites(start, tmp_path):
    flags = upload_config(tmp_path, {"upload": {"max_suites": 2}}), f"--storage.path={tmp_path / 'data'}"
    exporter = start.exporter(*flags)
    upload(exporter, GOOD)
    upload(exporter, GOOD, suite="unit")
    exporter.close()

    exporter = start.exporter(*flags)
    assert "upload.max_suites" in upload(exporter, GOOD, 422, hardware="runner-17").text
    upload(exporter, GOOD, 422, suite="build-17")
    upload(exporter, GOOD, run="2")


@pytest.mark.tsan
def test_uploads_wait_their_turn_and_scrapes_do_not(exporter):
    with contextlib.ExitStack() as stack, concurrent.futures.ThreadPoolExecutor(20) as pool:
        for number in range(16):
            stalled = stack.enter_context(begin_upload(exporter, CONTINUE, "Content-Length: 9", run=number))
            assert status_on(stalled) == 100
        shards = [pool.submit(upload, exporter, junit(cases(f"m{i}", 1)), shard=f"{i}/20") for i in range(1, 21)]
        scrape = exporter.scrape()
        assert (scrape.value("tcid_uploads_in_progress"), scrape.value("tcid_uploads_total", code="201")) == (16, 0)
        stack.close()
        for shard in shards:
            shard.result()
    scrape = wait_for_counts(exporter, {f"m{i}": counts(1) for i in range(1, 21)})
    assert scrape.value("tcid_store_runs") == 1
    exporter.wait_for_value("tcid_uploads_in_progress", 0)


def test_a_full_disk_is_never_answered_with_201(start, config, faults, tmp_path):
    storage = f"--storage.path={tmp_path / 'data'}"
    run("metrics", config, storage)
    # Once the body cannot be kept, and once it can but the store cannot be written.
    for affected in ("data", "data/tcid.db"):
        exporter = start.exporter(config, storage, env=faults.env(tmp_path / affected))
        faults.begin("disk_full")
        assert "Retry-After" in upload(exporter, GOOD, 503, run=affected).headers
        faults.end("disk_full")
        upload(exporter, GOOD, run=affected)
        exporter.close()


def test_the_route_and_its_link_follow_the_external_url(start, config):
    exporter = start.exporter(config, "--web.external-url=https://ci.example/tcid")
    assert json.loads(upload(exporter, GOOD, prefix="/tcid").body)["url"].startswith("https://ci.example/tcid/?")
    unencoded = target(run="2") + "&time=2026-03-01T03:00:00+01:00&job_url=https://ci.example/?job=7"
    assert exporter.request("POST", unencoded, GOOD, {"Authorization": f"bearer {TOKEN}"}).status == 201
