"""A small made-up JUnit suite that runs on each commit. It has what the transformers files lack: the times of single
tests, retries, re-runs of one commit, and pull requests."""

import datetime as dt
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import quoteattr

from simulation.models import GPU_NAMES

BUILDS = 48
HOURS_BETWEEN_BUILDS = 5
TESTS = {
    "cache": "evicts_oldest resizes reorders_beams offloads_to_cpu quantizes crops_window",
    "generation": "greedy beam_search sampling stops_on_string streams_tokens assisted contrastive",
    "hub": "downloads_snapshot resumes_download reads_offline uploads_folder",
    "tokenizers": "pads_left truncates_pairs adds_tokens round_trips_unicode chat_template legacy_decode",
}
# The builds in which things happen.
BREAK = range(20, 29)
RERUNS = (12, 37)
FIRST_SLOW = 40
LAST = BUILDS
# Each pull request has the results of one of the builds. Only the second has new failures.
PULL_REQUESTS = {412: LAST, 415: BREAK.start}


@dataclass
class _Result:
    seconds: float
    element: str = ""  # Empty for a plain pass.
    message: str = ""


def write_builds(out: Path, end: dt.datetime) -> None:
    """Writes OUT/HARDWARE/build-N/junit.xml. The last build starts at `end`."""
    rng = random.Random("unit tests")
    usual = {(model, test): rng.lognormvariate(0.3, 0.8) for model, tests in TESTS.items() for test in tests.split()}
    commit = ""
    for build in range(1, BUILDS + 1):
        if build not in RERUNS:
            commit = f"{rng.getrandbits(28):07x}"
        started = end - dt.timedelta(hours=HOURS_BETWEEN_BUILDS * (BUILDS - build))
        for hardware in GPU_NAMES:
            cases = _cases(rng, usual, hardware, build)
            _write_report(out / hardware / f"build-{build}", started, cases, commit=commit)
    for build, (number, like_build) in enumerate(PULL_REQUESTS.items(), start=BUILDS + 1):
        commit = f"{rng.getrandbits(28):07x}"
        for hardware in GPU_NAMES:
            cases = _cases(rng, usual, hardware, like_build)
            _write_report(out / hardware / f"build-{build}", end, cases, commit=commit, branch=f"pull/{number}")


def _write_report(folder: Path, started: dt.datetime, cases: Iterator[str], **properties: str) -> None:
    listed = "".join(f'<property name="{name}" value="{value}"/>' for name, value in properties.items())
    folder.mkdir(parents=True)
    (folder / "junit.xml").write_text(
        f'<testsuite name="pytest" timestamp="{started.isoformat(timespec="seconds")}">\n'
        f'<properties>{listed}</properties>\n{"".join(cases)}</testsuite>\n'
    )


def _cases(rng: random.Random, usual: dict[tuple[str, str], float], hardware: str, build: int) -> Iterator[str]:
    for (model, test), seconds in usual.items():
        if test == ("legacy_decode" if build == LAST else "chat_template"):
            continue  # The last build removes one test, and adds another.
        result = _result(rng, test, seconds * rng.uniform(0.93, 1.07), hardware, build)
        body = result.element and f"<{result.element} message={quoteattr(result.message)}/>"
        names = f'classname="tests.models.{model}.test_{model}" name="test_{test}"'
        yield f'<testcase {names} time="{result.seconds:.3f}">{body}</testcase>\n'


def _result(rng: random.Random, test: str, seconds: float, hardware: str, build: int) -> _Result:
    match test:
        case "resumes_download" if rng.random() < 0.25:
            return _Result(2 * seconds, "flakyFailure", "ConnectionResetError: [Errno 104] Connection reset by peer")
        case "streams_tokens" if build + 1 in RERUNS and hardware == "amd":
            return _Result(30, "failure", "TimeoutError: no token arrived within 30 s")
        case "reorders_beams" | "beam_search" if build in BREAK:
            return _Result(0.1, "failure", f"IndexError: index {len(test)} is out of bounds for dimension 0")
        case "truncates_pairs" if build < LAST:
            return _Result(seconds, "failure", "AssertionError: 513 != 512")
        case "quantizes" | "crops_window" if build == LAST:
            return _Result(0.1, "failure", f"KeyError: 'layer {len(test)} has no cache'")
        case "offloads_to_cpu" if hardware == "amd" or build == LAST:
            return _Result(0, "skipped", "test requires accelerate")
        case "assisted" if build >= FIRST_SLOW:
            return _Result(3 * seconds + 8)
        case "pads_left" if build == LAST:
            return _Result(2 * seconds + 1)
    return _Result(seconds)
