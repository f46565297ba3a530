"""An archive is read as a folder of its name."""

import zipfile

import pytest

from harness.archives import PACKERS, gzipped, tarred, zipped
from harness.drops import cases, counts, junit, put
from harness.exporter import metrics, run, write_config
from harness.paths import SAMPLES

RED, GREEN = junit(cases("bert", passed=3, failed=2)), junit(cases("llama", passed=4))
BOTH = {"bert": counts(3, 2), "llama": counts(4)}
FILES = {"unit.xml": RED, "e2e/prüfung 测试.xml": GREEN, "coverage.xml": "<coverage/>", "__MACOSX/unit.xml": "junk"}
RESULTS = ("tcid_tests", "tcid_run_info", "tcid_model_incomplete", "tcid_source_files")


def source(path):
    return f"--source=cpu={path}"


def config(folder, **keys):
    settings = {name: keys.pop(name) for name in ("limits",) if name in keys}
    sources = [{"hardware": "cpu", "path": folder / "drops"} | keys]
    return write_config(folder / "exporter.yml", sources=sources, **settings)


def rejected(found):
    return {reason: count for reason, count in found.by("tcid_source_rejected_files", "reason").items() if count}


@pytest.mark.parametrize("ending", PACKERS)
def test_gives_the_same_as_its_unpacked_folder(tmp_path, ending):
    for name, files in {"build-9": {"unit.xml": GREEN}, "build-10": FILES}.items():
        put(tmp_path / "packed" / (name + ending), PACKERS[ending](files))
        for path, content in files.items():
            put(tmp_path / "unpacked" / name / path, content)
    found = metrics(source(tmp_path / "packed"))
    assert found.counts() == BOTH and found.label_values("tcid_run_info", "run") == {"build-10"}
    assert found.series(RESULTS) == metrics(source(tmp_path / "unpacked")).series(RESULTS)


def test_compressed_files_and_archives_inside_archives_are_read(tmp_path):
    put(tmp_path / "build-1/unit.xml.gz", gzipped(RED))
    put(tmp_path / "build-1/log.txt.gz", b"\x1f\x8b is never opened")
    put(tmp_path / "build-1/artifact.zip", zipped({"all.tar": tarred({"e2e.xml.gz": gzipped(GREEN)})}))
    assert metrics(source(tmp_path)).counts() == BOTH


@pytest.mark.parametrize("name", ["results.zip", "download"])
def test_a_source_may_name_it_directly(tmp_path, name):
    assert metrics(source(put(tmp_path / name, zipped(FILES)))).counts() == BOTH
    assert metrics(source(put(tmp_path / "report.gz", gzipped(RED)))).counts() == {"bert": counts(3, 2)}
    empty = run("check", source(put(tmp_path / name, zipped({"log.txt": "ok"}))), status=1)
    assert "an archive with no result file in it" in empty.stdout


def test_a_compressed_file_of_another_kind_is_ignored_in_an_archive_that_is_named_directly(tmp_path):
    archive = put(tmp_path / "results.zip", zipped({"unit.xml": RED, "coverage.xml.gz": gzipped("<coverage/>")}))
    found = metrics(source(archive))
    assert found.counts() == {"bert": counts(3, 2)} and not rejected(found)


@pytest.mark.parametrize("pattern", [r"(?P<run>\w+)/(?P<suite>unit)\.xml", r"(?P<run>\w+)\.zip/(?P<suite>unit)\.xml"])
def test_a_pattern_matches_with_or_without_the_ending(tmp_path, pattern):
    put(tmp_path / "drops/monday.zip", zipped(FILES))
    found = metrics(config(tmp_path, pattern=pattern))
    assert found.counts(suite="unit") == {"bert": counts(3, 2)}
    assert found.label_values("tcid_run_info", "run") == {"monday"}


def test_report_folders_are_found_at_its_root_and_below(tmp_path):
    reports = SAMPLES / "transformers/pytest-9.1.1/reports"
    for number, folder in enumerate(reports.iterdir()):
        files = {file.name: file.read_bytes() for file in folder.iterdir()}
        below = {f"{folder.name}/{name}": content for name, content in files.items()}
        put(tmp_path / f"each/{folder.name}.zip", zipped(files))
        put(tmp_path / f"below/part{number}.tar", tarred(below))
    expected = metrics(source(reports)).counts()
    assert expected and metrics(source(tmp_path / "each")).counts() == expected
    assert metrics(source(tmp_path / "below")).counts() == expected


def test_the_times_of_its_members_order_their_runs(tmp_path):
    files = {"3f9c2ab/unit.xml": RED, "fbe44d1/unit.xml": GREEN}
    put(tmp_path / "history.tar", tarred(files, dict(zip(files, (1_700_090_000, 1_700_000_000)))))
    assert metrics(source(tmp_path)).label_values("tcid_run_info", "commit") == {"3f9c2ab"}


def test_check_says_what_it_holds(tmp_path):
    put(tmp_path / "build-1.zip", zipped(FILES | {"log.txt": ""}))
    put(tmp_path / "screenshots.zip", zipped({}))
    said = run("check", source(tmp_path)).stdout
    assert "read      build-1.zip/e2e/prüfung 测试.xml: JUnit XML" in said
    assert "ignored   build-1.zip/log.txt: not named like a result file" in said
    assert "ignored   screenshots.zip: an archive with no result file in it" in said
    assert "ignored   build-1.zip:" not in said and "2 files read, 0 rejected" in said


@pytest.mark.asan
def test_paths_that_lead_outside_stay_in_its_run(tmp_path):
    put(tmp_path / "drops/build-1.tar", tarred({"../build-2/unit.xml": RED, f"{tmp_path}/e2e.xml": GREEN}))
    found = metrics(source(tmp_path / "drops"), cwd=tmp_path / "drops")
    assert (found.counts(), found.label_values("tcid_run_info", "run")) == (BOTH, {"build-1"})
    assert [path.name for path in tmp_path.rglob("*")] == ["drops", "build-1.tar"]


@pytest.mark.asan
def test_a_cut_anywhere_rejects_it_whole(tmp_path):
    files = {"unit.xml": RED, "trace.zip": zipped({"e2e.xml": GREEN, "more.xml": GREEN}), "e2e.xml": GREEN}
    cuts = 0
    for number, (ending, pack) in enumerate(PACKERS.items()):
        whole = pack(files)
        # A tar ends with the first empty block after its members.
        length = -(-len(whole.rstrip(b"\0")) // 512) * 512 + 512 if ending == ".tar" else len(whole)
        for size in range(0, length, 128 if ending == ".tar" else 1 if len(whole) < 1000 else 7):
            put(tmp_path / f"{number}-{size}{ending}", whole[:size])
            cuts += 1
    found = metrics(source(tmp_path), status=1)
    assert (found.counts(), sum(rejected(found).values())) == ({}, cuts)
    assert rejected(found)["truncated"] > 0.95 * cuts


def test_a_cut_one_leaves_its_run_incomplete(tmp_path):
    put(tmp_path / "build-1/shard-1.zip", zipped({"unit.xml": GREEN}))
    put(tmp_path / "build-1/shard-2.zip", zipped({"unit.xml": RED})[:-30])
    assert metrics(source(tmp_path), status=1).value("tcid_model_incomplete", model="llama") == 1
    said = run("check", source(tmp_path), status=1).stdout
    assert "the run is incomplete: build-1/shard-2.zip could not be read" in said


def nested(levels):
    return zipped({"inner.zip": nested(levels - 1)}) if levels else zipped({"unit.xml": RED})


# The name, the content, the reason on the metric, and words of the message. limits.file_size is 10 kB.
BAD = {
    "an error page": ("a.zip", lambda: "<html>504</html>", "malformed", "not a zip, tar or gzip"),
    "damaged": ("a.zip", lambda: zipped(FILES, zipfile.ZIP_STORED).replace(b"bert", b"bart"), "malformed", "CRC"),
    "no tar": ("a.tgz", lambda: gzipped(RED), "malformed", "not a tar"),
    "a large member": ("a.zip", lambda: zipped({"a.xml": " " * 10_001}), "over_limit", "limits.file_size"),
    "a large gzip": ("a.xml.gz", lambda: gzipped(" " * 10_001), "over_limit", "limits.file_size"),
    "a large total": ("a.zip", lambda: zipped({f"{i}.xml": RED.ljust(9000) for i in range(5)}), "over_limit", "in all"),
    "a large tar": ("a.tgz", lambda: gzipped(tarred({"log": " " * 50_000, "a.xml": RED})), "over_limit", "in all"),
    "many members": ("a.zip", lambda: zipped(dict.fromkeys(map(str, range(20_001)), ""), 0), "over_limit", "20000 mem"),
    "deep nesting": ("a.zip", lambda: nested(3), "over_limit", "limit of 3"),
}


@pytest.mark.asan
@pytest.mark.parametrize("kind", BAD)
def test_a_bad_one_is_rejected_with_its_cause(tmp_path, kind):
    name, content, reason, words = BAD[kind]
    path = put(tmp_path / "drops" / name, content())
    said = run("check", config(tmp_path, limits={"file_size": 10_000}), status=1).stdout
    [line] = [line for line in said.splitlines() if f"REJECTED  {path}" in line]
    assert words in line and line.endswith(f"({reason})") and "0 files read" in said


def test_it_is_unpacked_again_only_when_it_or_its_settings_change(start, tmp_path):
    put(tmp_path / "drops/build-1.zip", zipped(FILES))
    store = f"--storage.path={tmp_path / 'store'}"
    for reads in (1, 0):
        daemon = start.exporter(config(tmp_path, pattern=r".*/unit\.xml"), store)
        scrape = daemon.wait_for_scans("cpu", 3)
        assert (scrape.counts(), scrape.value("tcid_source_files_read_total")) == ({"bert": counts(3, 2)}, reads)
        daemon.close()
    assert metrics(config(tmp_path), store).counts() == BOTH


def test_it_can_be_corrected_cut_renamed_and_deleted(start, tmp_path):
    def state(scrape):
        return scrape.counts(), scrape.value("tcid_source_files"), rejected(scrape)

    path = put(tmp_path / "drops/build-1/all.zip", zipped({"unit.xml": RED[:-40], "e2e.xml": GREEN}))
    daemon = start.exporter(config(tmp_path))
    daemon.wait_for(state, ({"llama": counts(4)}, 1, {"truncated": 1}))
    put(path, whole := zipped({"renamed.xml": RED, "e2e.xml": GREEN}))
    daemon.wait_for(state, (BOTH, 2, {}))
    put(path, whole[:100])
    daemon.wait_for(state, (BOTH, 2, {"truncated": 1}))
    put(path, whole).rename(path := path.with_name("other.zip"))
    daemon.wait_for(state, (BOTH, 2, {}))
    path.unlink()
    daemon.wait_for(state, (BOTH, 0, {}))
