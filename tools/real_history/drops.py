"""Writes a real history's runs as JUnit drops, with a configuration that reads them."""

import functools
import json
import re
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import quoteattr

from real_history.runs import Run

RUN_PREFIX = "run-"
MODEL_PATTERN = r"^models/(?P<model>.+?)/tests\."
ELEMENTS = {"failed": "failure", "error": "error", "skipped": "skipped"}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def report_path(out: Path, hardware: str, number: int) -> Path:
    return out / hardware / f"{RUN_PREFIX}{number}" / "report.xml"


def write_drop(out: Path, run: Run, number: int, *, timed: bool = False) -> None:
    """Writes OUT/HARDWARE/run-NUMBER/report.xml. Durations, on which no alert depends, only if `timed`."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<testsuite name="history" timestamp={_quoted(run["time"])}>']
    if run["commit"]:
        lines.append(f'<properties><property name="commit" value={_quoted(run["commit"])}/></properties>')
    lines += [_test_case(*row[:4], row[4] if timed else None) for row in run["tests"]]
    report = report_path(out, run["hardware"], number)
    report.parent.mkdir(parents=True)
    report.write_text("\n".join([*lines, "</testsuite>\n"]), encoding="utf-8")


def write_config(out: Path, hardwares: Iterable[str]) -> Path:
    sources = [{"hardware": name, "path": name, "model_pattern": MODEL_PATTERN} for name in sorted(hardwares)]
    config = out / "exporter.yml"
    config.write_text(json.dumps({"sources": sources}))  # JSON is YAML, and needs no library.
    return config


# Most lines are the same in every run.
@functools.lru_cache(maxsize=100_000)
def _test_case(model: str, name: str, status: str, message: str | None, seconds: float | None) -> str:
    head = f"<testcase classname={_quoted(f'models/{model}/tests')} name={_quoted(name)}"
    if seconds is not None:
        head += f' time="{seconds}"'
    if status == "passed":
        return f"{head}/>"
    return f"{head}><{ELEMENTS[status]} message={_quoted(message or '')}/></testcase>"


def _quoted(text: str) -> str:
    return quoteattr(NOT_XML.sub("\ufffd", text))
