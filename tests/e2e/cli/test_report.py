"""The `report` command."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from harness import drops
from harness.exporter import run, source_flags

pytestmark = pytest.mark.asan

AWKWARD_MODEL = "a|b*c* <i>[x](https://ci.example)"


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Two days. On the second, bert breaks on amd, gpt2 crashes there, and llama recovers."""
    folder = tmp_path_factory.mktemp("drops")
    awkward = drops.entry(9, single=["t.py::test_`x`|\x1b[31m"], message="ValueError: ```\n# <b>")
    for age in (1, 0):
        for hardware in ("amd", "nvidia"):
            changed = age == 0 and hardware == "amd"
            models = {
                "bert": drops.failing("bert", 4 if changed else 0),
                "gpt2": drops.crashed() if changed else drops.entry(),
                "llama": drops.failing("llama", 0 if changed else 1),
                AWKWARD_MODEL: awkward,
            }
            drops.put_results(folder / hardware / drops.days_ago(age), **models)
    return source_flags(folder)


def rendered(markdown):
    return MarkdownIt("commonmark").enable("table").render(markdown)


def test_the_summary_has_rates_bars_and_what_changed(sources):
    text = run("report", *sources).stdout

    assert text.startswith("The default branch is red") and "Results are missing or late on amd." in text
    assert f"incomplete ({5 / 210:.2%}, 100 missing)" in text and "[1 of 4 models incomplete]" in text
    assert re.search(r"bert +4 +4.00% █━{15} 96/4/0/0 +0.00% ━{16} 100/0/0/0", text)
    assert re.search(r"gpt2 +0 +– 100 missing \[incomplete: the job crashed\] +0.00% ━{16}", text)
    assert "bert: AssertionError: not close" in text
    assert f"{drops.node_id('llama', 'test_0')}\n      llama; amd; [no longer failing]" in text
    assert "\x1b" not in text


def test_colour_is_ours_alone(sources):
    text = run("report", "--color=always", f"--model={AWKWARD_MODEL}", *sources).stdout

    assert "\x1b[31m█\x1b[0m" in text
    assert "test_`x`|\\x1b[31m" in text


def test_one_model_in_detail_whatever_its_spelling(sources):
    text = run("report", "--model=BERT", *sources).stdout

    assert text.count("[mismatch] [new] [regression] [only on amd]") == 4
    assert f"since {drops.days_ago(0)}, last good on {drops.days_ago(1)}" in text
    assert "│ AssertionError: not close" in text
    assert "llama" not in text
    assert "no model called nobody" in run("report", "--model=nobody", *sources, status=2).stderr


def test_markdown_keeps_names_and_messages_as_text(sources):
    summary = rendered(run("report", "--format=markdown", *sources).stdout)
    detail = rendered(run("report", "--format=markdown", f"--model={AWKWARD_MODEL}", *sources).stdout)

    assert "<td>a|b*c* <code>&lt;i&gt;[x](https://ci.example)</code></td>" in summary
    assert "<strong>4.00%</strong> 🟥" in summary
    assert "<code>t.py::test_`x`|\\x1b[31m</code>" in detail
    assert "<pre><code>ValueError: ```\n# &lt;b&gt;\n</code></pre>" in detail


def test_markdown_fits_a_job_summary_however_much_fails(tmp_path):
    tests = [f"t.py::test_{i}" for i in range(1500)]
    drops.put_results(tmp_path / drops.days_ago(0), bert=drops.entry(single=tests, message="E" * 1000))

    markdown = run("report", "--format=markdown", "--model=bert", "--all", f"--source=amd={tmp_path}").stdout

    assert 900_000 < len(markdown.encode()) < 1 << 20
    assert rendered(markdown).endswith("<p>The rest does not fit in a job summary.</p>\n")


def test_json_has_the_same_facts(sources):
    report = json.loads(run("report", "--format=json", *sources).stdout)

    amd = report["runs"][0]
    models = {model["model"]: model for model in amd["models"]}
    assert (amd["hardware"], amd["important"]["counts"]) == ("amd", drops.counts(passed=205, failed=5))
    assert (models["gpt2"]["incomplete"], models["gpt2"]["failure_ratio"]) == ("crashed", None)
    assert [test["state"] for test in models["bert"]["failing_tests"]] == ["new"] * 4
    assert [(alert["alert"], alert["model"]) for alert in report["alerts"]] == [
        ("TcidModelRegression", "bert"),
        ("TcidModelIncomplete", "gpt2"),
    ]
