"""A source keeps its own history when the configuration is reordered, or the source is renamed or moved."""

import shutil

import pytest

from harness.drops import cases, counts, junit, put
from harness.exporter import metrics, run, write_config
from harness.exposition import Metrics
from harness.paths import SAMPLES

DAYS = ["2025-03-01", "2025-03-02"]
BOTH = {"bert": counts(100), "vit": counts(30)}


@pytest.fixture
def store(tmp_path):
    return f"--storage.path={tmp_path / 'store'}"


@pytest.fixture
def configure(tmp_path):
    """Writes a configuration of amd's sources, each a path or (path, name). `a` and `b` hold parts of the same runs."""
    for day in DAYS:
        put(tmp_path / "a" / day / "bert.xml", junit(cases("bert", 100)))
        put(tmp_path / "b" / day / "vit.xml", junit(cases("vit", 30)))

    def write(*sources):
        keys = [dict(zip(("path", "name"), [it] if isinstance(it, str) else it), hardware="amd") for it in sources]
        return write_config(tmp_path / "exporter.yml", sources=keys)

    return write


def delete_drops(tmp_path):
    for day in tmp_path.glob("[ab]/*"):
        shutil.rmtree(day)


def stored_runs(*flags):
    return sorted(Metrics.parse(run("export", *flags).stdout).label_values("tcid_run_info", "run"))


def test_swapping_two_unnamed_sources_changes_no_count(tmp_path, start, configure, store):
    for first, second in ("ab", "ba", "ab"):
        exporter = start.exporter(configure(first, second), store)
        found = exporter.wait_for_scans("amd")
        exporter.close()

        assert found.counts() == BOTH
        assert found.label_values("tcid_source_up", "source") == {"amd", str(tmp_path / second)}
    assert found.value("tcid_source_files_read_total", source="amd") == 0


def test_nor_does_it_in_a_reload(tmp_path, start, configure, store):
    exporter = start.exporter(configure("a", "b"), store)
    for first, second in ("ba", "ab"):
        configure(first, second)
        exporter.reload()
        exporter.wait_for_value("tcid_source_up", 1, source=str(tmp_path / second))

        assert exporter.wait_for_scans("amd").counts() == BOTH


def test_nor_does_it_for_a_command(configure, store):
    for order in ("ab", "ba", "ab"):
        assert metrics(configure(*order), store).counts() == BOTH


def test_a_source_keeps_runs_whose_files_are_gone_when_it_is_named_renamed_and_moved(tmp_path, start, configure, store):
    exporter = start.exporter(configure("a"), store)
    delete_drops(tmp_path)

    for path, name in (("a", "nightly"), ("a", "daily"), ("b", "daily"), ("b", "amd")):
        configure((path, name))
        exporter.reload()
        exporter.wait_for_value("tcid_source_up", 1, source=name)
        found = exporter.wait_for_scans(name)
        assert (found.counts(), found.value("tcid_store_runs")) == ({"bert": counts(100)}, 2)
        assert metrics(store).label_values("tcid_source_rejected_files", "source") == {name}

    assert stored_runs(store) == stored_runs(configure(("b", "only in this command")), store) == DAYS
    assert "hidden" not in exporter.log()


def test_runs_that_become_hidden_get_a_warning_whose_advice_works(tmp_path, start, configure, store):
    start.exporter(configure(("a", "old")), store).close()
    delete_drops(tmp_path)
    config = configure(("b", "new"))
    assert "are hidden" in run("metrics", config, store).stderr

    exporter = start.exporter(config, store)
    exporter.wait_for_log(r"level=warn.*old.* are hidden.*give its source the name .*old")
    assert exporter.scrape().counts() == {}

    configure(("b", "old"))
    exporter.reload()
    exporter.wait_for(Metrics.counts, {"bert": counts(100)})


def test_a_source_of_schema_1_can_be_renamed_in_the_upgrade(tmp_path, start, store):
    shutil.copytree(SAMPLES / "stores/1", tmp_path / "store")
    released = metrics(store, status=1).counts(hardware="amd", suite="models")
    (tmp_path / "amd").mkdir()
    config = write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": "amd", "name": "nightly"}])

    exporter = start.exporter(config, store)

    assert exporter.scrape().counts(hardware="amd", suite="models") == released != {}
    exporter.wait_for_log(r"junit.* are hidden")
