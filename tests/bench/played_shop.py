"""A made-up project in a real git repository, whose tests real pytest runs. Only its flakes are real: each flaky test
replays the results of one test in the corpus's reruns/."""

import json
import lzma
import os
import random
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

MODULES = 25
TESTS_IN_MODULE = 20
PYTEST = ["/usr/bin/python3", "-m", "pytest", "-qq", "--tb=line", "-pno:cacheprovider", "--junitxml=reports/junit.xml"]
# What a break does. The first fails with the same message as a flake does.
FAULTS = ("2", "{{}}['price{0}']", "None.total{0}", "len({0})", "int('part{0}')")

_MODULE = "import base\n\ndef price(n):\n{lines}    return 1\n"
_TESTS = f"""import pytest
import machine
import part{{module}}

@pytest.mark.parametrize("n", range({TESTS_IN_MODULE}))
def test_price(n):
    assert machine.run("{{module}}-%d" % n, part{{module}}.price, n) == 1
"""
# A job's state is outside the checkout: which tests the machine breaks, what the flaky ones do next, and every call.
_MACHINE = """import json, os

with open(os.environ["JOB"] + "/machine.json") as file:
    STATE = json.load(file)
CALLS = open(os.environ["JOB"] + "/calls", "a+", buffering=1)
CALLS.seek(0)
BEFORE = CALLS.read().split()
spoilt = set()

def run(test, price, n):
    CALLS.write(test + "\\n")
    if test in STATE["offline"]:
        raise ConnectionError("connection refused")
    if test in STATE["lacking"]:
        raise FileNotFoundError("no such file: rates.csv")
    value = price(n)
    results = STATE["flaky"].get(test, "P")
    return 2 if test in spoilt or results[BEFORE.count(test) % len(results)] == "F" else value
"""


@dataclass(frozen=True, order=True)
class Test:
    module: int
    number: int

    @property
    def key(self) -> str:
        return f"{self.module}-{self.number}"

    @property
    def id(self) -> str:
        return f"test_part{self.module}::test_price[{self.number}]"


ALL_TESTS = [Test(module, number) for module in range(MODULES) for number in range(TESTS_IN_MODULE)]


class Shop:
    def __init__(self, folder: Path, sequences: Path, rng: random.Random) -> None:
        self.folder, self._job, self._rng = folder / "shop", folder / "job", rng
        with lzma.open(sequences, "rt") as lines:
            batches = [json.loads(line)["batches"] for line in lines]
        self.flaky = dict(zip(rng.sample(ALL_TESTS, len(batches)), batches))
        self.faults: dict[Test, str] = {}  # What price() returns in place of 1.
        self.builds = True
        self.offline: list[Test] = []
        self.lacking: list[Test] = []
        self.env = {
            "JOB": str(self._job),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        self.folder.mkdir()
        self._job.mkdir()
        self.git("init", "--initial-branch=main")
        (self.folder / ".gitignore").write_text("reports\n")
        (self.folder / "pytest.ini").write_text("[pytest]\n")
        (self.folder / "machine.py").write_text(_MACHINE)
        for module in range(MODULES):
            (self.folder / f"test_part{module}.py").write_text(_TESTS.format(module=module))

    def git(self, *args: str) -> str:
        command = ["git", "-c", "user.name=CI", "-c", "user.email=ci@example.com", *args]
        env = os.environ | self.env
        return subprocess.run(command, cwd=self.folder, env=env, check=True, capture_output=True, text=True).stdout

    def commit(self) -> str:
        (self.folder / "base.py").write_text(f"# {self._rng.random()}\n" + ("" if self.builds else "oops(\n"))
        for module in range(MODULES):
            own = sorted((test.number, fault) for test, fault in self.faults.items() if test.module == module)
            lines = "".join(f"    if n == {number}: return {fault}\n" for number, fault in own)
            (self.folder / f"part{module}.py").write_text(_MODULE.format(lines=lines))
        self.git("add", "--all")
        self.git("commit", "--message=A change")
        return self.git("rev-parse", "HEAD").strip()

    def run_tests(self) -> None:
        """Starts a job. Each flaky test begins at a random place in one machine's results, and goes on from there."""
        flaky = {}
        for test, batches in self.flaky.items():
            batch = self._rng.choice(batches)
            start = self._rng.randrange(len(batch))
            flaky[test.key] = batch[start:] + batch[:start]
        state = {"offline": [it.key for it in self.offline], "lacking": [it.key for it in self.lacking]}
        (self._job / "machine.json").write_text(json.dumps(state | {"flaky": flaky}))
        (self._job / "calls").write_text("")
        shutil.rmtree(self.folder / "reports", ignore_errors=True)
        subprocess.run(PYTEST, cwd=self.folder, env=os.environ | self.env, stdout=subprocess.DEVNULL)

    def calls(self) -> int:
        """How many tests this job has run."""
        return len((self._job / "calls").read_text().split())
