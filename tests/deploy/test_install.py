"""Installs outside the checkout, from the package and from a clone, and runs the main job. No service is started."""

import contextlib
import json
import os
import re
import shlex
import subprocess

import pytest
import yaml

from harness.drops import cases, counts, days_ago, junit, put
from harness.exposition import Metrics
from harness.monitoring import Prometheus, prometheus_config, run_tool
from harness.paths import ROOT
from harness.server import Server
from harness.waiting import wait_for


def output_of(*command, **options):
    result = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def package():
    found = list((ROOT / "build/package").glob("*.deb"))
    assert len(found) == 1, "`make package` builds it"
    return found[0]


@pytest.fixture(scope="module")
def unpacked(package, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    output_of("dpkg-deb", "--raw-extract", package, root)
    return root


def assert_does_the_main_job(prefix, unit, default_config, root):
    """Runs the unit's own command line on the default configuration, with their absolute paths moved below `root`."""
    config = yaml.safe_load(default_config.read_text())
    (source,) = config["sources"]
    watched = root / source["path"].lstrip("/")
    assert f"d {source['path']} " in (prefix / "lib/tmpfiles.d/tcid-exporter.conf").read_text()
    watched.mkdir(parents=True)
    source["path"] = str(watched)
    put(root / "etc/tcid_exporter/exporter.yml", yaml.safe_dump(config))
    put(watched / days_ago(3) / "report.xml", junit(cases("bert", passed=5, failed=1)))

    command_line = re.search(r"^ExecStart=(.*)", unit.read_text(), re.MULTILINE)[1]
    program, *flags = shlex.split(command_line.replace("$ARGS", "--web.listen-address=127.0.0.1:0"))
    command = [prefix / "bin" / program, *(flag.replace("=/", f"={root}/") for flag in flags)]
    with contextlib.closing(Server(command, root / "exporter")) as exporter:
        exporter.wait_ready()
        put(watched / days_ago(0) / "report.xml", junit(cases("bert", passed=3, failed=2, skipped=1)))
        latest = counts(passed=3, failed=2, skipped=1)
        wait_for(lambda: Metrics.parse(exporter.get("/metrics").text).by("tcid_tests", "status"), latest)

        settings = prometheus_config(exporter.address, rules=prefix / "share/tcid_exporter/alerts.yml")
        with contextlib.closing(Prometheus(root / "prometheus", settings)) as prometheus:
            prometheus.wait_ready()
            wait_for(lambda: prometheus.query('tcid_tests{job=~"tcid"}').by("tcid_tests", "status"), latest)
            past = prometheus.query('tcid_tests{job="tcid"} offset 2d')
            assert past.by("tcid_tests", "status") == counts(passed=5, failed=1)
        assert exporter.stop() == 0


def test_the_package_does_the_main_job(unpacked, tmp_path):
    unit = unpacked / "lib/systemd/system/tcid-exporter.service"
    assert_does_the_main_job(unpacked / "usr", unit, unpacked / "etc/tcid_exporter/exporter.yml", tmp_path)


def test_a_clone_builds_installs_and_does_the_main_job(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    clone, prefix = tmp_path / "clone", tmp_path / "prefix"
    output_of("git", "clone", "--quiet", ROOT.as_uri(), clone)
    # ccache still has the objects of the checkout's own build, so only what differs from that is compiled.
    output_of("make", "build", cwd=clone, env=os.environ | {"MAKEFLAGS": ""})
    output_of("cmake", "--install", "build/release", "--prefix", prefix, cwd=clone)
    clone.rename(tmp_path / "gone")

    unit = prefix / "lib/systemd/system/tcid-exporter.service"
    assert_does_the_main_job(prefix, unit, prefix / "share/tcid_exporter/examples/exporter.yml", tmp_path / "root")


def test_lintian_finds_no_error_no_warning_and_no_missing_hardening(package):
    assert "hardening-" not in output_of("lintian", "--display-info", "--fail-on=error,warning", package)


def test_the_unit_is_valid_and_confined(unpacked, tmp_path):
    text = (unpacked / "lib/systemd/system/tcid-exporter.service").read_text()
    unit = put(tmp_path / "tcid-exporter.service", text.replace("ExecStart=", f"ExecStart={unpacked}/usr/bin/"))
    # An unknown key is only a message, so there must be none.
    assert output_of("systemd-analyze", "verify", unit, env=os.environ | {"MANPATH": f"{unpacked}/usr/share/man"}) == ""
    # The exposure is in tenths, from 0 to 100. A unit with no confinement has 96.
    output_of("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)

    user = re.search(r"^User=(.*)", text, re.MULTILINE)[1]
    assert (unpacked / "usr/lib/sysusers.d/tcid-exporter.conf").read_text().startswith(f"u {user} ")


def test_an_upgrade_keeps_the_configuration(unpacked):
    kept = (unpacked / "DEBIAN/conffiles").read_text().split()
    assert kept == ["/etc/default/tcid-exporter", "/etc/tcid_exporter/exporter.yml"]


def test_the_rules_and_every_dashboard_are_shipped(unpacked):
    shipped = unpacked / "usr/share/tcid_exporter"
    run_tool("promtool", "check", "rules", shipped / "alerts.yml")
    dashboards = {path.name for path in ROOT.glob("dashboards/*.json") if "panels" in json.loads(path.read_text())}
    assert {path.name for path in (shipped / "dashboards").iterdir()} == dashboards != set()


def test_every_file_that_names_the_version_agrees(package, unpacked):
    version = output_of(unpacked / "usr/bin/tcid_exporter", "--version").split()[1]
    assert output_of("dpkg-deb", "--field", package, "Version").strip() == version
    assert f"image: tcid-exporter:{version}\n" in (ROOT / "deploy/compose/services.yaml").read_text()
    assert f"newTag: {version}}}" in (ROOT / "deploy/kubernetes/base/kustomization.yaml").read_text()


def test_the_man_page_has_exactly_the_programs_commands_and_flags(unpacked):
    program = unpacked / "usr/bin/tcid_exporter"
    page = (ROOT / "deploy/tcid_exporter.1").read_text().replace("\\-", "-")
    usage = output_of(program, "--help")
    commands = re.findall(r"^  ([a-z]+)  ", usage.partition("Subcommands:")[2], re.MULTILINE)
    section = page.partition(".SH COMMANDS")[2].partition(".SH")[0]
    assert re.findall(r'^\.TP\n\.BI? "?(\w+)', section, re.MULTILINE) == commands != []

    def flags(text):
        return set(re.findall(r"--[a-z][a-z.-]*[a-z]", text))

    assert flags(page) == flags(usage + "".join(output_of(program, command, "--help") for command in commands))
