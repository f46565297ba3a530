"""What passed and failed on one hardware. Errors are failures. Skips and absences are left out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from real_history.runs import Run


@dataclass
class TestRecord:
    runs: list[int] = field(default_factory=list)  # The runs in which the test has a result.
    results: str = ""  # Those results, as P and F.

    def streaks(self) -> Iterator[tuple[int, int]]:
        """The start and end, in `results`, of each streak of failures that follows a pass."""
        return (match.span() for match in re.finditer("(?<=P)F+", self.results))


@dataclass
class Counts:
    passed: int = 0
    failed: int = 0


class Results:
    """Runs are numbered from 0, in the order in which they are added."""

    def __init__(self) -> None:
        self.tests: dict[tuple[str, str], TestRecord] = defaultdict(TestRecord)  # By model and name.
        self.counts: list[dict[str, Counts]] = []  # By run, then by model.

    def add(self, run: Run) -> None:
        number = len(self.counts)
        counts: dict[str, Counts] = defaultdict(Counts)
        for model, name, status, _, _ in run["tests"]:
            if status == "skipped":
                continue
            test = self.tests[model, name]
            test.runs.append(number)
            if status == "passed":
                test.results += "P"
                counts[model].passed += 1
            else:
                test.results += "F"
                counts[model].failed += 1
        self.counts.append(dict(counts))

    def next_run(self, run: int, model: str) -> int:
        """The model's next run with a result, or this one if it has no other."""
        return next((later for later in range(run + 1, len(self.counts)) if model in self.counts[later]), run)
