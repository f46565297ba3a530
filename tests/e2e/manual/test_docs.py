"""The reference pages, the rules and the binary name the same things."""

import contextlib
import re

import pytest

from harness.builds import case, put_build
from harness.drops import cases, crashed, days_ago, entry, failing, junit, node_id, put, put_collated, put_results
from harness.exporter import run, source_flags
from harness.github import GitHub
from harness.paths import ROOT
from harness.remote_read import read
from harness.uploads import upload, upload_config

STREAM_LABELS = {"hardware", "suite"}


def tables(page):
    """{heading: {name in backticks in the first column: the other cells}}"""
    sections, rows = {}, {}
    for line in (ROOT / "docs" / page).read_text().splitlines():
        if line.startswith("#"):
            rows = sections.setdefault(line.lstrip("# "), {})
        elif line.startswith("| `"):
            first, *rest = (cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1])
            rows |= dict.fromkeys(re.findall(r"`([^`]+)`", first), rest)
    return sections


def documented_metrics(*headings):
    """{metric: its labels}"""
    sections = tables("metrics.md")
    sections["The latest run"] |= tables("transformers.md")["GPU modes"]
    return {
        name: set(re.findall(r"[\w*]+", labels)) | (STREAM_LABELS if heading == "The latest run" else set())
        for heading in headings or ("The latest run", "Settings", "The week", "The exporter")
        for name, (labels, _) in sections[heading].items()
    }


def labels_by_metric(samples):
    found = {}
    for name, labels, *_ in samples:
        found.setdefault(name, set()).update(re.sub("^property_.*", "property_*", label) for label in labels)
    return found


@pytest.fixture(scope="module")
def github():
    with contextlib.closing(GitHub()) as stand_in:
        yield stand_in


@pytest.fixture(scope="module")
def exporter(tmp_path_factory, start_for_module, github):
    """An exporter to which everything has happened, so that even the sparse gauges have a series."""
    folder = tmp_path_factory.mktemp("drops")
    properties = dict.fromkeys(("commit", "python_version", "torch_version", "cuda"), "1")
    flaky = '<testcase classname="models.bert.T" name="test_retried"><flakyFailure/></testcase>'
    for hardware in ("amd", "nvidia"):
        for age in range(3, 10):
            put_results(folder / hardware / days_ago(age), bert=entry(), vit=failing("vit", 1), t5=entry())
        latest = folder / hardware / days_ago(2)
        put_results(latest, bert=failing("bert", 4 if hardware == "amd" else 0), vit=entry(), t5=crashed())
        put(latest / "report.xml", junit(cases("bert", 5, skipped=1), flaky, properties=properties))
    put_collated(folder / "tpu" / days_ago(2), "single", clip=[("passed", node_id("clip", "test_a"))])
    for number, seconds in enumerate([1] * 5 + [2] * 3, 1):
        put_build(folder / "cpu", number, case("test_slower", "P", seconds))
    for age, letter in zip(range(9, 1, -1), "PPPPPFFP"):
        put(folder / "arm" / days_ago(age) / "junit.xml", junit(case("test_fixed", letter, model="clip")))
    settings = {
        "important_models": ["bert", "nothing"],
        "grafana_url": "http://grafana.example",
        "runbook_url": "http://wiki.example",
        "owners": [{"owner": "everyone"}],
        "junit_properties": list(properties),
        "known_issues": [{"model": "t5", "hardware": "amd"}, {"test": ".*_0"}, {"model": "nothing"}],
    }
    others = [github.source(name="github", scan_interval="1h")]
    hardwares = "amd", "nvidia", "tpu", "cpu", "arm"
    flags = upload_config(folder, others=others, **settings), *source_flags(folder, hardwares)
    exporter = start_for_module.exporter(*flags, env={"GITHUB_TOKEN": ""})
    exporter.wait_for_value("tcid_source_up", 1, source="github")

    put_collated(folder / "amd" / days_ago(1), "single", bert=[("passed", node_id("bert", "test_a"))])
    exporter.wait_until(lambda: exporter.scrape().select("tcid_run_held_back_until_timestamp_seconds"))
    upload(exporter, junit(cases("bert", 1)), hardware="linux")
    exporter.request("POST", "/api/v1/read", b"", {"Content-Length": str(1 << 30)})
    return exporter


def test_metrics_and_their_labels(exporter):
    documented = documented_metrics()
    # transformers.md says so in a sentence, since no other CI has the label.
    for labels in (labels for name, labels in documented.items() if name.startswith("tcid_failing_test_")):
        labels.add("gpu_mode")
    assert labels_by_metric(exporter.scrape().samples) == documented


def test_everything_is_a_gauge_unless_it_ends_in_total(exporter):
    types = dict(re.findall(r"^# TYPE (\w+) (\w+)$", exporter.get("/metrics").text, re.MULTILINE))
    assert types == {name: "counter" if name.endswith("_total") else "gauge" for name in documented_metrics()}


def test_label_values(exporter):
    documented = tables("metrics.md")["Metrics"] | {"gpu_mode": [(ROOT / "docs/transformers.md").read_text()]}
    of_known_issues = tables("metrics.md")["The exporter"]["tcid_known_issues"][1]
    for sample in exporter.scrape().samples:
        for label in {"status", "gpu_mode", "scope", "state", "cause"} & set(sample.labels):
            values = of_known_issues if sample.name == "tcid_known_issues" else documented[label][0]
            assert f"`{sample.labels[label]}`" in values


def test_what_remote_read_carries(exporter):
    in_history = set(documented_metrics("The latest run", "Settings", "The week"))
    assert {labels["__name__"] for labels, _ in read(exporter, 0, 2**40, ("job", "=", "tcid"))} == in_history


@pytest.mark.parametrize("path", ["config/alerts.yml", "docs/runbooks.md", "docs/backends.md"])
def test_no_unknown_metric_is_used(path):
    used = set(re.findall(r"\btcid_\w+[a-z]\b(?!\*)", (ROOT / path).read_text())) - {"tcid_exporter"}
    assert used and used <= {*documented_metrics(), *documented_metrics("Only in an export")}


def test_flags():
    overview = run("--help").stdout
    commands = re.findall(r"^  (\w+) ", overview.partition("Subcommands:")[2], re.MULTILINE)
    helps = overview + "".join(run(command, "--help").stdout for command in commands)
    accepted = set(re.findall(r"^  (--[\w.-]+)", helps, re.MULTILINE))

    documented = set(re.findall(r"`(--[\w.-]+)", (ROOT / "docs/configuration.md").read_text()))

    assert documented - {"--help"} == accepted


def test_configuration_keys(tmp_path):
    def keys_beside(unknown):
        config = put(tmp_path / "a.yml", unknown)
        said = run("check", "--config-only", "--source=spare=drops", f"--config.file={config}", status=2).stderr
        return set(re.search(r"the keys are ([\w, ]+)", said)[1].split(", "))

    places = ["{qqq: 1}"]
    places += [f"{key}: {{qqq: 1}}" for key in ("findings", "limits", "history", "triage")]
    places += [f"{key}: [{{qqq: 1}}]" for key in ("sources", "known_issues", "owners")]
    places += [f"sources: [{{hardware: a, {key}: {{qqq: 1}}}}]" for key in ("upload", "github", "hub")]
    accepted = set().union(*map(keys_beside, places))

    of_configuration = (rows for heading, rows in tables("configuration.md").items() if heading != "Commands")
    remote, transformers = tables("sources.md")["Remote sources"], tables("transformers.md")["Settings of a source"]
    documented = {part for rows in (*of_configuration, remote, transformers) for key in rows for part in key.split(".")}
    assert documented == accepted


def test_the_configuration_examples_are_valid(tmp_path):
    examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/configuration.md").read_text(), re.DOTALL)
    assert examples
    for example in examples:
        run("check", "--config-only", "--source=spare=drops", f"--config.file={put(tmp_path / 'a.yml', example)}")
