"""What `make release` builds. The archive runs in a root file system that has only glibc.

That is this machine's glibc. To try another, unpack its Debian package libc6 and name the folder in TCID_GLIBC.
"""

import contextlib
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from harness.ci_jobs import ARCHIVE, VERSION, Change, Machine, script
from harness.drops import cases, counts, junit, put
from harness.exposition import Metrics
from harness.github_actions import ACTION_REPOSITORY, WorkflowRun, event_of
from harness.github_site import GitHubSite
from harness.paths import ROOT
from harness.server import Server
from harness.uploads import NO_CI, TOKEN
from harness.waiting import PATIENCE, wait_for

DIST = ROOT / "build/dist"
CHROOT = shutil.which("chroot", path=f"{os.environ['PATH']}:/usr/sbin")
ENTER = [CHROOT] if os.geteuid() == 0 else ["unshare", "--map-root-user", CHROOT]
# Debian and Ubuntu; Fedora and Red Hat; SUSE; others.
BUNDLES = [
    "etc/ssl/certs/ca-certificates.crt",
    "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "etc/ssl/ca-bundle.pem",
    "etc/ssl/cert.pem",
]


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def archive():
    found = list(DIST.glob("*.tar.gz"))
    assert len(found) == 1, "`make release` builds it"
    return found[0]


def copy_glibc(root):
    if os.environ.get("TCID_GLIBC"):
        shutil.copytree(os.environ["TCID_GLIBC"], root, symlinks=True, dirs_exist_ok=True)
        for name in {"lib", "lib64"} - set(os.listdir(root)):
            (root / name).symlink_to(f"usr/{name}")
        return
    for path in map(Path, output_of("dpkg-query", "--listfiles", "libc6").splitlines()):
        if ".so." in path.name and path.is_file():
            put(root / path.relative_to("/"), path.read_bytes()).chmod(0o755)


class BareRoot:
    def __init__(self, folder, archive):
        self.folder, self.program = folder, f"/opt/{archive.name.removesuffix('.tar.gz')}/tcid_exporter"
        copy_glibc(folder)
        for name in "opt", "tmp", "proc/self":
            (folder / name).mkdir(parents=True)
        output_of("tar", "--extract", "--file", archive, "--directory", folder / "opt")
        # The loader reads this link to find lib/. Mounting /proc would need more rights than a container has.
        (folder / "proc/self/exe").symlink_to(self.program)
        put(folder / "etc/hosts", "127.0.0.1 localhost\n")
        put(folder / "token", TOKEN)
        put(folder / "exporter.yml", "sources: [{upload: {token_file: token}}]")

    def run(self, *args, status=0):
        command, env = [*ENTER, self.folder, self.program, *args], {"PATH": os.environ["PATH"], "TCID_TOKEN": TOKEN}
        ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE)
        assert ran.returncode == status, ran.stdout + ran.stderr
        return ran.stdout + ran.stderr

    @contextlib.contextmanager
    def serve(self, log_folder, *flags):
        flags = "--config.file=/exporter.yml", f"--storage.path=/{log_folder.name}", *flags
        command = [*ENTER, self.folder, self.program, "serve", "--web.listen-address=127.0.0.1:0", *flags]
        with contextlib.closing(Server(command, log_folder, NO_CI)) as exporter:
            yield exporter
            assert exporter.stop() == 0


@pytest.fixture(scope="module")
def root(archive, tmp_path_factory):
    probe = subprocess.run([*ENTER, "/", "true"], capture_output=True, text=True)
    if probe.returncode != 0:
        pytest.skip(f"chroot needs root or a user namespace: {probe.stderr.strip()}")
    return BareRoot(tmp_path_factory.mktemp("root"), archive)


def test_it_serves_uploads_and_gates_with_only_glibc(root, tmp_path):
    assert root.run("--version").split()[1] == VERSION
    put(root.folder / "main/junit.xml", junit(cases("bert", 9, 1)))
    put(root.folder / "broken/junit.xml", junit(cases("bert", 8, 2)))
    output_of("tar", "--create", "--gzip", "--file", "main.tar.gz", "main", cwd=root.folder)

    with root.serve(tmp_path) as exporter:
        place = f"--url=http://localhost:{exporter.wait_ready().port}", "--hardware=linux"
        root.run("upload", *place, "--run=1", "/main.tar.gz")
        wait_for(lambda: Metrics.parse(exporter.get("/metrics").text).counts(), {"bert": counts(9, 1)})
        assert "Already failing (1)" in root.run("gate", *place, "/main")
        assert "1 new failure" in root.run("gate", *place, "/broken", status=3)
        assert "linux" in exporter.get("/").text


def test_https_trusts_the_hosts_authorities_wherever_it_keeps_them_and_no_others(root, tmp_path):
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()
    for name in "ca", "stranger":
        output_of(*request, "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem", cwd=root.folder)
    signed = "-CA ca.pem -CAkey ca.key -subj /CN=server -addext subjectAltName=DNS:localhost".split()
    output_of(*request, *signed, "-keyout", "server.key", "-out", "server.pem", cwd=root.folder)
    put(root.folder / "web.yml", "tls_server_config: {cert_file: /server.pem, key_file: /server.key}")
    put(root.folder / "junit.xml", junit(cases("bert", 3)))

    with root.serve(tmp_path, "--web.config.file=/web.yml") as exporter:
        upload = "upload", f"--url=https://localhost:{exporter.port}", "--hardware=linux", "--run=1", "/junit.xml"
        assert "certificate" in root.run(*upload, "--retries=0", status=1)
        for bundle in (root.folder / it for it in BUNDLES):
            put(bundle, (root.folder / "ca.pem").read_text())
            root.run(*upload)
            put(bundle, (root.folder / "stranger.pem").read_text())
            assert "certificate" in root.run(*upload, "--retries=0", status=1)
            root.run(*upload, "--ca-file=/ca.pem")
            bundle.unlink()


def test_it_is_one_folder_with_the_rules_dashboards_examples_and_licences(archive):
    with tarfile.open(archive) as opened:
        members = opened.getmembers()
    assert {(it.name.split("/")[0], it.uid, it.mode & 0o026) for it in members} == {(archive.name[:-7], 0, 0o004)}
    names = {it.name.partition("/")[2] for it in members}
    assert {"alerts.yml", "dashboards/summary.json", "docs/ci.md", "examples/gitlab-ci.yml"} <= names
    assert {"lib/libcurl.so.4", "licenses/libcurl4", "licenses/README"} <= names and "lib/libc.so.6" not in names


def test_the_checksums_cover_the_archive_and_the_package(archive):
    (package,) = DIST.glob("*.deb")
    checked = output_of("sha256sum", "--check", "--strict", "sha256sums.txt", cwd=DIST)
    assert checked.splitlines() == [f"{archive.name}: OK", f"{package.name}: OK"]


def test_the_action_installs_what_the_release_workflow_publishes_under_the_right_tag(archive, tmp_path):
    """A script stands in for `gh`."""
    if archive.name != ARCHIVE:
        pytest.skip("the release workflow builds for amd64")
    workflow, published = (ROOT / ".github/workflows/release.yml").read_text(), tmp_path / "published"
    published.mkdir()
    gh = script(tmp_path / "bin/gh", f'echo "$1 $2 $3"; for it; do test ! -f "$it" || cp "$it" "{published}"; done')

    def publish(tag):
        run = WorkflowRun(tmp_path, site, event_of("push", Change("c0")) | {"ref": f"refs/tags/{tag}"}, secrets={})
        shutil.copytree(DIST, run.artifacts / "release")
        return run.run(workflow.replace("run: gh ", f"run: {gh} "), only=["publish"])

    with contextlib.closing(GitHubSite(published)) as site:
        publish("v0.0.0").assert_failed("publish")
        assert os.listdir(published) == []
        assert f"release create v{VERSION}" in publish(f"v{VERSION}").assert_failed()["publish"].log
        assert sorted(os.listdir(published)) == sorted(os.listdir(DIST))

        machine = Machine(tmp_path)
        put(machine.workspace / "reports/junit.xml", junit(cases("bert", 3)))
        steps = [{"uses": ACTION_REPOSITORY, "with": {"hardware": "linux"}}, {"run": "command -v tcid_exporter"}]
        run = WorkflowRun(tmp_path, site, event_of("push", Change("c0")), secrets={})
        job = run.run_job("test", {"steps": steps}, machine=machine)
        assert job.passed and "The gate passes" in job.summary and str(machine.temp) in job.log, job.log
