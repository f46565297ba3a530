"""The command line, the configuration file and `check`."""

import pytest

from harness.drops import MODELS_JOB, cases, counts, entry, junit, node_id, put, put_collated, put_results
from harness.exporter import metrics, run, write_config
from harness.paths import ROOT

pytestmark = pytest.mark.asan


@pytest.fixture
def drops(tmp_path):
    put_results(tmp_path / "drops/2025-03-01", bert=entry())
    return tmp_path / "drops"


@pytest.mark.parametrize(
    "args, words",
    [
        (["metrics"], "--source"),
        (["metrics", "--source", "no-equals-sign"], "HARDWARE=PATH"),
        (["metrics", "--sauce=a=b"], "--sauce"),
        (["mterics"], "mterics"),
        (["metrics", "--config.file=absent.yml"], "absent.yml"),
        (["metrics", "--source=a=b", "--log.level=loud"], "loud"),
        (["replay", "--source=a=b", "--format=csv"], "csv"),
        (["serve", "--source=a=b", "--web.listen-address=127.0.0.1:port"], "127.0.0.1:port"),
        (["forget", "--storage.path=."], "--hardware|--run"),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(tmp_path, args, words):
    result = run(*args, status=2, cwd=tmp_path)
    assert result.stdout == ""
    assert any(word in result.stderr for word in words.split("|")), result.stderr


def test_flags_go_before_or_after_the_command_with_or_without_an_equals_sign(drops):
    assert run("--source", f"amd={drops}", "metrics").stdout == run("metrics", f"--source=amd={drops}").stdout != ""


@pytest.mark.parametrize("command", ["metrics", "check", "replay", "export"])
def test_one_shot_commands_write_nothing_and_exit_1_for_a_rejected_drop(tmp_path, drops, command):
    (tmp_path / "cwd").mkdir()
    run(command, f"--source=amd={drops}", cwd=tmp_path / "cwd")
    put(drops / "cut.xml", "<testsuite")
    run(command, f"--source=amd={drops}", cwd=tmp_path / "cwd", status=1)
    assert not list((tmp_path / "cwd").iterdir())


def test_a_source_that_cannot_be_read_is_no_success(tmp_path):
    assert metrics(f"--source=amd={tmp_path / 'absent'}", status=1).value("tcid_source_up") == 0


def test_an_unknown_key_gives_its_line_and_the_nearest_known_one(tmp_path):
    config = put(tmp_path / "exporter.yml", "sources:\n  - path: drops\n    hardwre: amd\n")
    error = run("check", f"--config.file={config}", status=2).stderr
    assert all(part in error for part in ("exporter.yml:3", "hardwre", "hardware")), error


TYPED = "# Nightly runs\nsources:\n- {hardware: amd,   path: 'drops/'}  # the only one\nimportant_models:\n  - BERT\n"


@pytest.mark.parametrize(
    "text",
    [TYPED.encode(), TYPED.encode("utf-8-sig"), TYPED.encode("utf-16"), TYPED.replace("\n", "\r\n").encode()],
    ids=["plain", "byte-order mark", "UTF-16", "CRLF"],
)
def test_a_configuration_as_people_type_it_with_paths_relative_to_itself(tmp_path, drops, text):
    config = put(tmp_path / "exporter.yml", text)
    found = metrics(f"--config.file={config}", cwd="/")
    assert found.counts(hardware="amd") == {"bert": counts(100)}
    assert found.label_values("tcid_important_model", "model") == {"bert"}


def test_config_only_reads_no_source(tmp_path, drops):
    put(drops / "cut.xml", "<testsuite")
    config = write_config(tmp_path / "exporter.yml", sources=[{"hardware": "amd", "path": "drops"}])
    assert "cut.xml" not in run("check", "--config-only", config).stdout


def test_the_shipped_hub_configuration_is_valid():
    run("check", "--config-only", f"--config.file={ROOT / 'config/transformers.yml'}")


def test_check_says_what_each_file_and_run_was_taken_for(tmp_path, drops):
    day = drops / "2025-03-01"
    put_collated(day, "single", bert=[("passed", node_id("bert", "test_a"))])
    put(day / MODELS_JOB / "job_links.json", "{}")
    put(day / "coverage.xml", "<coverage/>")
    put(day / "report.xml", junit(cases("vit", 3)))
    put(day / "cut.xml", "<testsuite")
    put_results(day / "runs/5-19000000001", bert=entry())

    output = run("check", f"--source=amd={drops}", f"--storage.path={tmp_path / 'store'}", status=1).stdout

    def said_of(name):
        return " ".join(line.replace(name, "") for line in output.lower().splitlines() if name in line)

    assert "results" in said_of(f"2025-03-01/{MODELS_JOB}/model_results.json")
    assert "collated" in said_of("collated_reports_single-gpu_abc1234.json")
    assert "junit" in said_of("report.xml")
    assert "ignored" in said_of("job_links.json")
    assert "ignored" in said_of("coverage.xml")
    assert "rejected" in said_of("cut.xml")
    assert "branch" in said_of("5-19000000001")
    assert not (tmp_path / "store").exists()
