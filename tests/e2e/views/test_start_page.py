"""What the start page says first, in each state that a project can be in."""

import datetime as dt
import html
import re
import subprocess

import pytest

from harness import drops
from harness.builds import case, put_build
from harness.exporter import run, source_flags, write_config
from harness.uploads import TOKEN, upload, upload_config

TODAY = dt.datetime.now(dt.timezone.utc).replace(hour=0, minute=0, second=0, microsecond=0)


def put_days(folder, letters, ending=TODAY, message="KeyError: 'x'"):
    first = ending - dt.timedelta(len(letters) - 1)
    for number, letter in enumerate(letters, 1):
        put_build(folder, number, case("test_a", letter, message=message), first=first)


@pytest.mark.parametrize(
    "letters, headline",
    [
        ("PFP", "The default branch is green"),
        ("FPFF", f"The default branch is red (since {drops.days_ago(1)})"),
        ("PFSF", f"The default branch is red (since {drops.days_ago(2)})"),
        ("PPS", "The default branch is not known to be green"),
    ],
)
def test_the_first_line_answers(tmp_path, letters, headline):
    put_days(tmp_path, letters)

    assert run("report", f"--source=cpu={tmp_path}").stdout.splitlines()[0] == headline


@pytest.mark.parametrize("takes_uploads", [True, False])
def test_with_no_run_the_page_has_a_command_that_sends_one(start, tmp_path, takes_uploads):
    drops.put(tmp_path / "job/junit.xml", drops.junit(drops.cases("bert", 3)))
    (tmp_path / "it's here").mkdir()
    sources = [{"hardware": "cpu", "path": "it's here"}]
    exporter = start.exporter(
        upload_config(tmp_path) if takes_uploads else write_config(tmp_path / "exporter.yml", sources=sources)
    )

    (command,) = re.findall(r"<pre[^>]*>(.*?)</pre>", exporter.get("/").text, re.DOTALL)
    # By default the exporter gives the machine's name as its address.
    command = re.sub(r"http://[^/]+", exporter.url, html.unescape(command))
    subprocess.run(["sh", "-ec", f"TCID_TOKEN={TOKEN}\n{command}"], cwd=tmp_path / "job", check=True)

    exporter.wait_until(lambda: "3&nbsp;passed" in exporter.get("/").text)


def test_hardware_that_has_gone_quiet_comes_last_and_its_run_has_its_own_age(tmp_path):
    put_days(tmp_path / "amd", "PPPPPFFF", ending=TODAY - dt.timedelta(480), message="OSError: retired")
    put_days(tmp_path / "nvidia", "PPPPPFFF")

    text = run("report", *source_flags(tmp_path)).stdout

    assert text.startswith(f"The default branch is red (since {drops.days_ago(2)})\n  1 failure on nvidia.")
    assert text.index("\n  nvidia\n") < text.index("\n  amd\n") and "ran 480 days ago" in text
    assert text.index("KeyError") < text.index("OSError: retired")


def test_failures_come_before_a_larger_jump_in_skips(tmp_path):
    for age in range(7, -1, -1):
        skipped = 60 if age < 3 else 0
        models = {"vit": drops.entry(100 - skipped, skipped=skipped), "bert": drops.failing("bert", 4 * (age < 3))}
        drops.put_results(tmp_path / drops.days_ago(age), **models)

    text = run("report", f"--source=amd={tmp_path}").stdout

    assert text.index("bert: AssertionError") < text.index("vit: 60 tests turned into skips")


def test_every_suite_has_its_table_and_a_project_without_models_has_modules(start, tmp_path):
    exporter = start.exporter(upload_config(tmp_path))
    for suite in ("nightly", "unit"):
        upload(exporter, drops.junit(drops.case(f"tests.test_{suite}", "test_a", "failed")), suite=suite, run="run-225")

    page = exporter.wait_until(lambda: "Suite unit" in (text := exporter.get("/").text) and text)

    words = re.sub(r"<style>.*</style>|<[^>]*>", " ", page, flags=re.DOTALL)
    assert "tests.test_nightly" in words and "tests.test_unit" in words
    assert "1 module complete" in words and "model" not in words.lower() and "run run-225" not in words


def test_the_link_in_the_receipt_of_a_first_shard_shows_what_has_arrived(start, tmp_path):
    exporter = start.exporter(upload_config(tmp_path))
    report = drops.junit(drops.cases("bert", 3, 1))
    upload(exporter, report, run=1)
    exporter.wait_until(lambda: "25.00%" in exporter.get("/").text)

    receipt = upload(exporter, report, run=2, shard="1/2").text
    page = exporter.get("/?" + re.search(r'"url":"[^?]*\?([^"]*)', receipt)[1])

    assert page.status == 200 and "Run 2 is still arriving" in page.text
