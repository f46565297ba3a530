"""Compose, Grafana's provisioning, the workflows and the action, as their own tools read them. No container is run."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from harness.drops import put
from harness.github_actions import ACTION, ACTION_REPOSITORY
from harness.monitoring import run_tool
from harness.paths import DASHBOARDS, ROOT
from harness.recipes import code_blocks
from harness.validators import assert_exporter_accepts, assert_takes_an_upload, validate


def composed(name, **env):
    return yaml.safe_load(validate("docker-compose", "--file", ROOT / "deploy/compose" / name, "config", **env))


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return composed("compose.yaml", TCID_DROPS=str(tmp_path_factory.mktemp("drops")))["services"]


def mounts(service):
    return {each["target"]: Path(each["source"]) for each in service["volumes"] if each["type"] == "bind"}


def test_compose_pins_versions_stays_local_and_mounts_what_exists(services):
    assert set(services) == {"exporter", "prometheus", "alertmanager", "grafana"}
    for service in services.values():
        assert re.search(r":v?\d+\.\d+\.\d+$", service["image"])
        assert [port["host_ip"] for port in service["ports"]] == ["127.0.0.1"]
        assert [source for source in mounts(service).values() if not source.exists()] == []
    exporter = services["exporter"]
    assert_exporter_accepts(exporter["command"], mounts(exporter)["/etc/tcid_exporter/exporter.yml"])


def test_compose_gives_prometheus_the_tested_configuration(services, tmp_path):
    for target, source in mounts(services["prometheus"]).items():
        shutil.copy(source, tmp_path / Path(target).name)
    run_tool("promtool", "check", "config", tmp_path / "prometheus.yml")
    config = yaml.safe_load((tmp_path / "prometheus.yml").read_text().replace("exporter:", "127.0.0.1:"))
    del config["alerting"]
    assert config == yaml.safe_load((ROOT / "config/prometheus.yml").read_text())


def test_compose_provisions_every_dashboard(services):
    mounted = mounts(services["grafana"])
    (provider,) = yaml.safe_load(mounted["/etc/grafana/provisioning/dashboards/tcid.yml"].read_text())["providers"]
    provisioned = {source for target, source in mounted.items() if target.startswith(provider["options"]["path"])}
    assert provisioned == set(DASHBOARDS) != set()


def test_compose_runs_on_uploads_alone_with_the_same_other_services(services, tmp_path):
    settings = {"TCID_TOKEN_FILE": f"{tmp_path}/token", "TCID_LISTEN": "0.0.0.0", "TCID_URL": "https://tcid.example"}
    project = composed("uploads.yaml", **settings)
    exporter = project["services"].pop("exporter")
    assert project["services"] == {name: service for name, service in services.items() if name != "exporter"}
    assert [port["host_ip"] for port in exporter["ports"]] == ["0.0.0.0"]
    assert "--web.external-url=https://tcid.example" in exporter["command"]
    assert sorted(each["target"] for each in exporter["volumes"]) == ["/data", "/etc/tcid_exporter/exporter.yml"]

    (secret,), (config,) = exporter["secrets"], mounts(exporter).values()
    assert project["secrets"][secret["source"]]["file"] == settings["TCID_TOKEN_FILE"]
    assert_takes_an_upload(tmp_path, exporter["command"], config.read_text(), secret["target"])


def test_the_data_source_does_not_collide_with_one_that_grafana_has():
    """The first release's file made one with this name and uid, and many a Grafana has its own of that name."""
    (source,) = yaml.safe_load((ROOT / "deploy/grafana/datasource.yml").read_text())["datasources"]
    assert not source.get("isDefault") and source["name"] != "Prometheus" and source["uid"] != "tcid-prometheus"


def test_the_workflow_is_valid_and_calls_targets_that_exist():
    workflow = ROOT / ".github/workflows/ci.yml"
    validate("actionlint", workflow)
    targets = yaml.safe_load(workflow.read_text())["jobs"]["make"]["strategy"]["matrix"]["target"]
    listed = subprocess.run(["make", "--silent", "help"], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert set(targets) <= {line.split()[0] for line in listed.splitlines()}


def test_the_release_workflow_is_valid():
    validate("actionlint", ROOT / ".github/workflows/release.yml")


def test_the_example_workflows_are_valid_and_use_the_action_rightly(tmp_path):
    """actionlint checks an action's file and inputs only if the action is in the workflow's own repository."""
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    (short,) = (text for _, text in code_blocks("docs/ci.md") if "runs-on" in text)
    for workflow in short, (ROOT / "examples/github-actions.yml").read_text():
        local = re.sub(f"{ACTION_REPOSITORY}@\\S+", "./", workflow)
        validate("actionlint", put(tmp_path / ".github/workflows/tests.yml", local))


def test_the_actions_steps_are_valid(tmp_path):
    """actionlint reads steps only in a workflow."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    validate("actionlint", put(tmp_path / "workflow.yml", yaml.safe_dump(workflow)))
