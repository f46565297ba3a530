"""Causes and skip reasons of real messages from other projects. The expected classes are model-labelled."""

from xml.etree import ElementTree

import pytest

from harness.exporter import metrics
from harness.paths import corpus

LEAST_SHARE_RIGHT = 0.9


def read_examples(path):
    """Pairs of a text and its class. A line holds the text, its class and its source, with tabs between them."""
    lines = [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("# ")]
    return [(text.replace("\\n", "\n"), expected) for text, expected, _ in (line.split("\t") for line in lines)]


def write_report(path, element, texts):
    """Text number N becomes the only test of the model mN, so that the metrics show its class."""
    suite = ElementTree.Element("testsuite", name="pytest")
    for index, text in enumerate(texts):
        case = ElementTree.SubElement(suite, "testcase", classname=f"tests.models.m{index}.test_x.Test", name="test")
        ElementTree.SubElement(case, element, message=text)
    ElementTree.ElementTree(suite).write(path, encoding="utf-8")


@pytest.mark.parametrize(
    "file, element, metric, label",
    [
        ("causes.tsv", "failure", "tcid_model_failing_tests", "cause"),
        ("skips.tsv", "skipped", "tcid_skipped_tests", "reason"),
    ],
    ids=["causes", "skips"],
)
def test_nine_in_ten_real_messages_get_their_class(tmp_path, file, element, metric, label):
    examples = read_examples(corpus("classes") / file)
    write_report(tmp_path / "report.xml", element, [text for text, _ in examples])

    samples = metrics(f"--source=any={tmp_path}").samples
    found = {it.labels["model"]: it.labels[label] for it in samples if it.name == metric and it.value > 0}

    wrong = [(text, expected) for index, (text, expected) in enumerate(examples) if found[f"m{index}"] != expected]
    assert 1 - len(wrong) / len(examples) >= LEAST_SHARE_RIGHT, wrong
