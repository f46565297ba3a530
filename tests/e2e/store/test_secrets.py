"""Secrets are masked before they are stored or printed, and in what is stored already. All of them are made up."""

import contextlib
import ctypes
import ctypes.util
import json
import shutil
import sqlite3

import pytest

from harness.drops import case, junit, put
from harness.exporter import run
from harness.paths import SAMPLES
from harness.uploads import NO_CI, upload, upload_config

TOKEN = "ghp_" + "Ab3x" * 9
OWN = "corp-7Hq2Lm9Zr4"


def leaky(secret):
    records = case("tests.test_db", f"test_login[{secret}]", "failed", f"HTTPError: 401 for {secret}")
    records += case(f"tests.test_{secret}", "test_a") + case("tests.test_db", "test_b", "skipped", f"needs {secret}")
    return junit(records, name=f"suite {secret}", properties={"python_version": secret})


def unpacked(blob):
    zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
    zstd.ZSTD_decompress.restype = ctypes.c_ssize_t
    text = ctypes.create_string_buffer(1 << 20)
    size = zstd.ZSTD_decompress(text, ctypes.c_size_t(len(text)), blob, ctypes.c_size_t(len(blob)))
    return text.raw[: max(size, 0)]


def blobs_of(folder):
    with contextlib.closing(sqlite3.connect(f"file:{folder / 'tcid.db'}?mode=ro", uri=True)) as database:
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        rows = [row for (table,) in tables for row in database.execute(f"SELECT * FROM {table}")]
    return [value for row in rows for value in row if isinstance(value, bytes)]


def all_that_is_stored(folder):
    """The bytes of the store's files, and of every zstd frame in its tables."""
    return b"".join([*(path.read_bytes() for path in folder.iterdir()), *map(unpacked, blobs_of(folder))])


def all_that_is_shown(exporter):
    routes = "/", "/metrics", "/models/tests.test_db", "/api/v1/summary", "/api/v1/search?q=HTTPError"
    return "".join(exporter.get(route).text for route in (*routes, "/api/v1/gate?branch=pull/5"))


def upload_leaks(exporter, secret):
    for branch in ("main", "pull/5"):
        upload(exporter, leaky(secret), branch=branch, job_url=f"https://ci.example/{secret}")
    upload(exporter, f"<{secret}/>", 422, file="other.xml", files=1, branch="main")
    exporter.wait_until(lambda: "test_login" in exporter.get("/api/v1/gate?branch=pull/5").text)
    exporter.wait_until(lambda: "test_login" in exporter.get("/metrics").text)


@pytest.mark.asan
@pytest.mark.parametrize("secret", [TOKEN, OWN])
def test_a_secret_is_neither_stored_nor_shown(start, tmp_path, secret):
    exporter = start.exporter(upload_config(tmp_path, redact=[r"corp-\w+"]), f"--storage.path={tmp_path / 'data'}")
    upload_leaks(exporter, secret)

    shown = all_that_is_shown(exporter)
    assert "tests.test_db::test_login[***]" in shown and "401 for ***" in shown
    assert secret not in shown + exporter.log()
    stored = all_that_is_stored(tmp_path / "data")
    assert b"401 for ***" in stored and secret.encode() not in stored


@pytest.mark.asan
@pytest.mark.parametrize("how", ["reload", "restart"])
def test_a_new_pattern_masks_what_is_stored_and_leaves_no_copy(start, tmp_path, how):
    flags = upload_config(tmp_path), f"--storage.path={tmp_path / 'data'}"
    exporter = start.exporter(*flags)
    upload_leaks(exporter, OWN)
    leaks = [blob for blob in blobs_of(tmp_path / "data") if OWN.encode() in unpacked(blob)]
    assert leaks and OWN in all_that_is_shown(exporter)

    upload_config(tmp_path, redact=[OWN])
    if how == "reload":
        exporter.reload()
    else:
        exporter.close()
        exporter = start.exporter(*flags)

    exporter.wait_until(lambda: "test_login[***]" in exporter.get("/metrics").text)
    assert OWN not in all_that_is_shown(exporter)
    stored = all_that_is_stored(tmp_path / "data")
    assert not [leak for leak in (OWN.encode(), *leaks) if leak in stored]
    # The test is still one test, whether its name was masked in the store or on its way in.
    upload(exporter, leaky(OWN), run=2, branch="main")
    exporter.wait_until(lambda: '"recent": "FF"' in exporter.get("/api/v1/summary").text)


def test_a_store_of_an_earlier_release_is_masked(tmp_path):
    store = shutil.copytree(SAMPLES / "stores/3", tmp_path / "data")
    config = put(tmp_path / "exporter.yml", {"redact": ["not close"]})
    flags = f"--storage.path={store}", f"--config.file={config}"
    assert "AssertionError: ***" in run("report", *flags, "--model=bert", status=1).stdout


def test_the_gate_masks_as_the_exporter_does_and_is_not_told_the_patterns(start, tmp_path):
    exporter = start.exporter(upload_config(tmp_path, redact=[OWN]))
    upload(exporter, leaky(OWN), branch="main")
    exporter.wait_until(lambda: "test_login" in exporter.get("/metrics").text)
    new = case("tests.test_db", "test_new", "failed", f"KeyError: {OWN} {TOKEN}")
    many = "".join(case("tests.test_many", f"test_{number}_{'x' * 200}") for number in range(2000))
    put(tmp_path / "pr/junit.xml", leaky(OWN))
    put(tmp_path / "pr/new.xml", junit(new, many))

    args = f"--url={exporter.url}", "--hardware=cpu", "--format=json", tmp_path / "pr"
    verdict = run("gate", *args, env=NO_CI, status=3)

    (suite,) = json.loads(verdict.stdout)["suites"]
    assert [it["message"] for it in suite["new"]] == ["KeyError: *** ***"]
    assert [it["test"] for it in suite["already_failing"]] == ["tests.test_db::test_login[***]"]
    assert OWN not in verdict.stdout + verdict.stderr + exporter.get("/api/v1/baseline?hardware=cpu").text
    assert exporter.request("POST", "/api/v1/secrets", b"[1]").status == 400


@pytest.mark.parametrize("pattern", [".*", r"\S+", r"\w+", "x?", f"({OWN}"])
def test_a_pattern_that_is_wrong_or_would_mask_everything_is_refused(tmp_path, pattern):
    said = run("check", upload_config(tmp_path, redact=[pattern]), status=2).stderr
    assert "redact[0]" in said and OWN not in said
