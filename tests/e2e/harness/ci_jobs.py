"""What the stand-ins for CI services share: a repository with made-up tests, and a machine that runs a job's script."""

import os
import re
import shlex
import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness.drops import put
from harness.exporter import SANITIZERS
from harness.paths import EXPORTER, ROOT
from harness.waiting import PATIENCE

VERSION = re.search(r"project\(tcid_exporter VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
ARCHIVE = f"tcid_exporter-{VERSION}.linux-amd64.tar.gz"
GIT_SETTINGS = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_SYSTEM": "/dev/null"}


def script(path, text):
    put(path, f"#!/bin/sh\n{text}\n").chmod(0o755)
    return path


def put_release(folder):
    """A release whose archive starts the program under test. It does not wait for an address that ends in /down."""
    launcher = 'case "$1 $TCID_URL" in upload*/down | gate*/down) set -- "$@" --retries=0 ;; esac\n'
    launcher += f'exec {shlex.quote(str(EXPORTER))} "$@"'
    with tarfile.open(put(folder / ARCHIVE, ""), "w:gz") as archive:
        archive.add(script(folder / "launcher", launcher), ARCHIVE.removesuffix(".tar.gz") + "/tcid_exporter")
    (folder / "launcher").unlink()
    subprocess.run(f"sha256sum {ARCHIVE} >sha256sums.txt", shell=True, cwd=folder, check=True)
    return folder


def git(folder, *args):
    command = ["git", "-c", "user.name=CI", "-c", "user.email=ci@example.com", *map(str, args)]
    ran = subprocess.run(command, cwd=folder, env=os.environ | GIT_SETTINGS, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.strip()


@dataclass
class Change:
    """What a run tests. For a pull request or a merge queue, `commit` is the merge of `head` into `base`."""

    commit: str
    head: str = ""
    base: str = ""


class Repository:
    """A test fails if the file broken/NAME exists, fails once with flaky/NAME, and ends pytest with crash/NAME."""

    TESTS = {"tests/test_cart.py": ["add", "old"], "tests/test_pay.py": ["card"], "slow_tests/test_all.py": ["sum"]}
    STEP = """
import os
from pathlib import Path

def step(name):
    if Path("crash", name).exists():
        os._exit(1)
    if Path("broken", name).exists():
        raise KeyError(name)
    if Path("flaky", name).exists() and not Path("has-flaked").exists():
        Path("has-flaked").touch()
        raise TimeoutError(name)
"""

    def __init__(self, folder):
        self.folder = folder
        put(folder / "pytest.ini", "[pytest]\ntestpaths = tests\n")
        for path, names in self.TESTS.items():
            put(folder / path, self.STEP + "".join(f"def test_{name}(): step('{name}')\n" for name in names))
        git(folder, "init", "--initial-branch=main")
        self._commit()

    def push(self, *new_files):
        git(self.folder, "checkout", "main")
        return Change(self._commit(*new_files))

    def propose(self, *new_files):
        """It branches off one commit before the tip of main, so that the merge is a commit of its own."""
        git(self.folder, "checkout", "--detach", "main~")
        head = self._commit(*new_files)
        git(self.folder, "checkout", "--detach", "main")
        git(self.folder, "merge", "--no-ff", "--no-edit", head)
        return Change(git(self.folder, "rev-parse", "HEAD"), head, git(self.folder, "rev-parse", "main"))

    def _commit(self, *new_files):
        for path in new_files:
            put(self.folder / path, "")
        git(self.folder, "add", "--all")
        git(self.folder, "commit", "--allow-empty", "--message", f"Change {os.urandom(4).hex()}")
        return git(self.folder, "rev-parse", "HEAD")


class Machine:
    """A new runner for one job. It has Debian's pytest, and a pip that has nothing left to install."""

    def __init__(self, parent):
        self.folder = Path(tempfile.mkdtemp(dir=parent, prefix="job "))
        self.workspace, self.temp, self.log = self.folder / "workspace", self.folder / "temp", ""
        self.workspace.mkdir()
        self.temp.mkdir()
        script(self.folder / "bin/pytest", 'exec /usr/bin/python3 -m pytest "$@"')
        script(self.folder / "bin/pip", "true")
        self.env = {"PATH": f"{self.folder}/bin:{os.environ['PATH']}", "HOME": str(self.folder), "CI": "true"}
        self.env |= {"TMPDIR": str(self.temp), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | GIT_SETTINGS | SANITIZERS

    def check_out(self, repository, commit, depth):
        git(self.workspace, "init")
        git(self.workspace, "fetch", *([f"--depth={depth}"] if int(depth) else []), repository.folder.as_uri(), commit)
        git(self.workspace, "checkout", commit)

    def run(self, shell, text, env, directory="."):
        """Whether the script succeeded."""
        command = [*shell.split(), put(self.folder / "script", text)]
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        ran = subprocess.run(command, cwd=self.workspace / directory, env=self.env | env, timeout=PATIENCE, **options)
        self.log += ran.stdout
        return ran.returncode == 0


@dataclass
class Job:
    passed: bool
    log: str
    summary: str = ""


class Jobs(dict):
    """The jobs that ran, by names such as "gate" and "test 1"."""

    def assert_failed(self, *names):
        logs = "\n".join(f"===== {name}\n{job.log}" for name, job in self.items())
        assert self and {name for name, job in self.items() if not job.passed} == set(names), logs
        return self
