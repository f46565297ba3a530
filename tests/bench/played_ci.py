"""Plays the nightlies and pull requests of played_shop.py, and sends the same first reports to two exporters. One of
them also gets what `confirm` and `bisect` add."""
# The harness has no type annotations.
# mypy: disable-error-code="import"

import contextlib
import datetime as dt
import random
import re
import time
import xml.etree.ElementTree as ElementTree
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import exporter, uploads

from played_shop import ALL_TESTS, FAULTS, PYTEST, Shop, Test

# The mix. The flakes make about 2.3 new failures a night, so this many breaks make a quarter of all new failures last.
BREAKS_A_NIGHT = 0.75
QUIET_NIGHTS = 3
NIGHTS_OF_A_BREAK = (2, 4)
INNOCENT_COMMITS = (2, 8)
DAYS_WITH_A_COMMIT_THAT_DOES_NOT_BUILD = 0.2  # The next commit mends it.
PULL_REQUESTS_A_DAY = 2
BROKEN_PULL_REQUESTS = 1 / 3
MODULES_IN_OUTAGE = 8


@dataclass
class Break:
    test: Test
    first_night: int
    end: int
    commit: str = ""  # Empty if the machine is to blame.
    passes_alone: bool = False


@dataclass
class Side:
    """One exporter, and what it made of the CI."""

    server: Any
    alerts: dict[str, dict[int, str]] = field(default_factory=dict)  # By id, the text of each night.
    gates: Counter[tuple[bool, bool]] = field(default_factory=Counter)  # By whether it was broken, and was stopped.

    @property
    def flags(self) -> list[str]:
        return [f"--url={self.server.url}", "--hardware=cpu"]

    def note_alerts(self, night: int) -> None:
        self.server.get("/api/v1/bisections?hardware=cpu")  # It waits for the uploads.
        for alert in self.server.scrape().select("tcid_finding", alertname="TcidModelRegression"):
            self.alerts.setdefault(alert.labels["finding_id"], {})[night] = alert.labels["description"]


def named_tests(description: str) -> set[Test]:
    own = description.partition(" The same incident")[0]
    return {Test(int(module), int(n)) for module, n in re.findall(r"test_part(\d+)::test_price\[(\d+)\]", own)}


class PlayedCi:
    def __init__(self, folder: Path, sequences: Path, with_loop: Any, without: Any, seed: int) -> None:
        self._rng = random.Random(seed)
        self._shop = Shop(folder, sequences, random.Random(f"shop {seed}"))
        self._env = uploads.NO_CI | self._shop.env | {"TCID_TOKEN": uploads.TOKEN}
        self._runs = 0
        self.with_loop, self.without = Side(with_loop), Side(without)
        self.breaks: list[Break] = []
        self.failing: list[set[str]] = []  # The first attempt of each night but the outage's.
        self.seconds: dict[str, float] = dict.fromkeys(("tests", "confirm", "bisect"), 0)
        self.calls = dict(self.seconds)

    def play(self, nights: int) -> None:
        """Once each, it has an outage, a change in the machine, and a test that another begins to spoil."""
        outage, change, spoiling = self._rng.sample(range(QUIET_NIGHTS, nights - 3), 3)
        shop = self._shop
        for night in range(nights):
            started = dt.datetime.now(dt.timezone.utc) - dt.timedelta(days=nights - night)
            if night == change:
                self.breaks.append(Break(self._healthy_test(night), night, night + 3))
            shop.lacking = [it.test for it in self._open(night) if not it.commit]
            shop.offline = [it for it in ALL_TESTS if night == outage and it.module < MODULES_IN_OUTAGE]
            head = self._commit_a_day(night, night == spoiling)
            self._run_job(f"--commit={head}", "--branch=main", f"--time={started:%FT%TZ}")
            if night != outage:
                cases = ElementTree.parse(shop.folder / "reports/junit.xml").iter("testcase")
                self.failing.append({f"{it.get('classname')}::{it.get('name')}" for it in cases if len(it)})
            with self._measured("bisect"):
                self._run("bisect", "--runner=pytest", *self.with_loop.flags, "--", *PYTEST)
            for side in (self.with_loop, self.without):
                side.note_alerts(night)
            for _ in range(PULL_REQUESTS_A_DAY if night >= QUIET_NIGHTS else 0):
                self._pull_request(night, head)

    def _open(self, night: int) -> list[Break]:
        return [it for it in self.breaks if it.first_night <= night < it.end]

    def _healthy_test(self, night: int) -> Test:
        """Any test, flaky or not, that has had no break for a night."""
        taken = {it.test for it in self.breaks if night <= it.end}
        return self._rng.choice([it for it in ALL_TESTS if it not in taken])

    def _commit_a_day(self, night: int, spoils: bool) -> str:
        shop, rng = self._shop, self._rng
        changes = ["innocent"] * rng.randint(*INNOCENT_COMMITS) + ["spoils"] * spoils
        changes += ["breaks"] * (night >= QUIET_NIGHTS and rng.random() < BREAKS_A_NIGHT)
        changes += ["does not build"] * (rng.random() < DAYS_WITH_A_COMMIT_THAT_DOES_NOT_BUILD)
        rng.shuffle(changes)
        for mended in (it for it in self.breaks if it.end == night and it.commit):
            del shop.faults[Test(mended.test.module, 0) if mended.passes_alone else mended.test]
        for change in changes:
            test = self._healthy_test(night)
            if change == "does not build":
                shop.builds = False
                shop.commit()
                shop.builds = True
            if change == "spoils":
                while test.number == 0 or Test(test.module, 0) in shop.faults:
                    test = self._healthy_test(night)
                shop.faults[Test(test.module, 0)] = f"__import__('machine').spoilt.add('{test.key}') or 1"
            if change == "breaks":
                while test in shop.faults:
                    test = self._healthy_test(night)
                shop.faults[test] = rng.choice(FAULTS).format(test.module)
            head = shop.commit()
            if change in ("breaks", "spoils"):
                nights = 6 if change == "spoils" else rng.randint(*NIGHTS_OF_A_BREAK)
                self.breaks.append(Break(test, night, night + nights, head, change == "spoils"))
        return head

    def _pull_request(self, night: int, base: str) -> None:
        shop, faults = self._shop, dict(self._shop.faults)
        shop.git("checkout", "--detach")
        if is_broken := self._rng.random() < BROKEN_PULL_REQUESTS:
            test = self._healthy_test(night)
            shop.faults[test] = self._rng.choice(FAULTS).format(test.module)
        self._run_job(f"--commit={shop.commit()}", f"--branch=pull/{self._runs}", base=base)
        for side, reports in ((self.with_loop, "reports"), (self.without, "reports/junit.xml")):
            result = self._run("gate", *side.flags, f"--base={base}", reports, status=(0, 3))
            side.gates[is_broken, result.returncode == 3] += 1
        shop.faults = faults
        shop.git("checkout", "main")

    def _run_job(self, *upload_flags: str, base: str = "") -> None:
        self._runs += 1
        start = time.monotonic()
        self._shop.run_tests()
        self.seconds["tests"] += time.monotonic() - start
        self.calls["tests"] += self._shop.calls()
        of_base = [f"--base={base}"] if base else []
        with self._measured("confirm"):
            asks = [*self.with_loop.flags, *of_base, "--retries=0"]
            self._run("confirm", "--runner=pytest", *asks, "reports", "--", *PYTEST)
        for side, reports in ((self.with_loop, "reports"), (self.without, "reports/junit.xml")):
            self._run("upload", *side.flags, f"--run={self._runs}", *upload_flags, *of_base, reports)

    def _run(self, *args: str, status: int | tuple[int, ...] = 0) -> Any:
        return exporter.run(*args, cwd=self._shop.folder, env=self._env, status=status)

    @contextlib.contextmanager
    def _measured(self, step: str) -> Iterator[None]:
        start, calls = time.monotonic(), self._shop.calls()
        yield
        self.seconds[step] += time.monotonic() - start
        self.calls[step] += self._shop.calls() - calls
