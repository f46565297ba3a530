"""Situations from public bug reports, with their right values. They are in the corpus, which is not in the project."""

import json
import os
import shutil

import pytest

from harness.exporter import metrics
from harness.paths import corpus

# Fixed, so that no result depends on how the files were checked out.
MODIFIED = {"before": 1772496000, "drops": 1772582400}


def lay_out(source, target):
    """Makes `target` hold what `source` does. A file that is already the same is not touched."""
    wanted = {path.relative_to(source): path.read_bytes() for path in source.rglob("*") if path.is_file()}
    for path in [path for path in target.rglob("*") if path.is_file()]:
        if path.read_bytes() == wanted.get(path.relative_to(target)):
            del wanted[path.relative_to(target)]
        else:
            path.unlink()
    for name, content in wanted.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)
        os.utime(target / name, (MODIFIED[source.name],) * 2)


def wrong_values(case, work):
    (work / "drops").mkdir(parents=True)
    shutil.copy(case / "config.yml", work)
    for stage in MODIFIED:
        if (case / stage).is_dir():
            lay_out(case / stage, work / "drops")
            found = metrics(f"--config.file={work / 'config.yml'}", f"--storage.path={work / 'data'}")
    for expected in json.loads((case / "expected.json").read_text())["metrics"]:
        total = sum(sample.value for sample in found.select(expected["name"], **expected.get("labels", {})))
        if total != pytest.approx(expected["value"], rel=0, abs=1e-3):
            yield f"{case.name}: {expected} is {total}"


def test_each_case_gives_its_right_values(tmp_path):
    cases = sorted(path.parent for path in corpus("runs").glob("*/expected.json"))
    assert cases
    assert [wrong for case in cases for wrong in wrong_values(case, tmp_path / case.name)] == []
