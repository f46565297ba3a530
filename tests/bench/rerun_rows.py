"""What `confirm` and `bisect` gain and cost, in the CI of played_ci.py."""
# The harness has no type annotations.
# mypy: disable-error-code="import"

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from harness import exporter, uploads

import data
from played_ci import Break, PlayedCi, Side, named_tests
from servers import Bench
from table import Row, figure

Share = tuple[int, int]


def _alerts_of(broken: Break, side: Side) -> list[str]:
    """The ids of the alerts that began while it was broken, and named its test."""
    return [
        alert
        for alert, texts in side.alerts.items()
        if broken.first_night <= min(texts) < broken.end and broken.test in named_tests(texts[min(texts)])
    ]


def _blamed(alert: str, side: Side) -> set[str]:
    return set(re.findall(r"(?:Bisected to|and) commit (\w+)", " ".join(side.alerts[alert].values())))


def _alerted_at_once(ci: PlayedCi, side: Side) -> Share:
    at_once = (any(it.first_night in side.alerts[alert] for alert in _alerts_of(it, side)) for it in ci.breaks)
    return sum(at_once), len(ci.breaks)


def _alerted(ci: PlayedCi, side: Side) -> Share:
    return sum(bool(_alerts_of(it, side)) for it in ci.breaks), len(ci.breaks)


def _right_alerts(ci: PlayedCi, side: Side) -> Share:
    return len({alert for it in ci.breaks for alert in _alerts_of(it, side)}), len(side.alerts)


def _right_culprits(ci: PlayedCi, side: Side) -> Share:
    by_commits = [it for it in ci.breaks if it.commit]
    named = (any(it.commit[:12] in _blamed(alert, side) for alert in _alerts_of(it, side)) for it in by_commits)
    return sum(named), len(by_commits)


def _wrong_culprits(ci: PlayedCi, side: Side) -> Share:
    """Of all alerts, those that on any night name a commit which did not break their tests."""
    right = {(alert, it.commit[:12]) for it in ci.breaks for alert in _alerts_of(it, side)}
    wrong = (any((alert, commit) not in right for commit in _blamed(alert, side)) for alert in side.alerts)
    return sum(wrong), len(side.alerts)


def _gates(broken: bool, stopped: bool) -> Callable[[PlayedCi, Side], Share]:
    return lambda _, side: (side.gates[broken, stopped], side.gates[broken, True] + side.gates[broken, False])


def _shown(share: Share) -> str:
    return f"{share[0] / share[1]:.1%} ({share[0]} of {share[1]})" if share[1] else "none"


# Each has its target, if any, and whether more is better.
FIGURES: dict[str, tuple[Callable[[PlayedCi, Side], Share], float | None, bool]] = {
    "Breaks alerted in their first run": (_alerted_at_once, 0.95, True),
    "Breaks alerted at all": (_alerted, None, True),
    "Regression alerts that are right": (_right_alerts, 0.85, True),
    "Good pull requests stopped": (_gates(broken=False, stopped=True), 0.05, False),
    "Broken pull requests passed": (_gates(broken=True, stopped=False), 0.01, False),
    "Culprits named rightly": (_right_culprits, 0.95, True),
    "Alerts that name a wrong culprit": (_wrong_culprits, 0.01, False),
}


def _flakes(ci: PlayedCi) -> Share:
    new = sum(len(now - before) for before, now in zip(ci.failing, ci.failing[1:]))
    return new - len(ci.breaks), new


def _pooled(shares: Iterable[Share]) -> Share:
    parts, wholes = zip(*shares)
    return sum(parts), sum(wholes)


def rows_of(plays: list[PlayedCi]) -> Iterator[Row]:
    yield Row("New failures of the nightlies that are flakes", _shown(_pooled(map(_flakes, plays))))
    for work, (measure, target, is_good) in FIGURES.items():
        part, whole = _pooled(measure(ci, ci.with_loop) for ci in plays)
        without = _pooled(measure(ci, ci.without) for ci in plays)
        shown = work, _shown((part, whole)), f"without the loop {_shown(without)}"
        if target is None or whole == 0:
            yield Row(*shown)
        else:
            met = part / whole >= target if is_good else part / whole <= target
            yield Row(*shown, target=f"{'at least' if is_good else 'at most'} {target:.0%}", met=met)
    calls, seconds = [ci.calls for ci in plays], [ci.seconds for ci in plays]
    for step in ("confirm", "bisect"):
        for work, counts, unit in (("Tests run by", calls, ""), ("Time in", seconds, "s")):
            ours, first = (sum(it[name] for it in counts) for name in (step, "tests"))
            other = f"first attempts {figure(first, unit)}"
            yield Row(f"{work} `{step}`", figure(ours, unit), other, figure(ours / first))


@contextlib.contextmanager
def played(folder: Path, sequences: Path, nights: int, seed: int) -> Iterator[PlayedCi]:
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(contextlib.closing(exporter.Exporter(own, uploads.upload_config(own)))).wait_ready()
            for own in (folder / "with", folder / "without")
        ]
        ci = PlayedCi(folder, sequences, servers[0], servers[1], seed)
        ci.play(nights)
        yield ci


def reruns(bench: Bench) -> Iterator[Row]:
    """Five plays of 20 nights, counted together."""
    sequences = Path(os.environ.get("TCID_CORPUS", ""), "reruns/sequences.jsonl.xz")
    if "TCID_CORPUS" not in os.environ or not sequences.exists():
        yield Row("A played CI with `confirm` and `bisect`", "skipped: `TCID_CORPUS` has no reruns/")
        return
    # Try a change of the rules on seeds below 100, so that those which are scored stay unseen.
    nights, seeds = (9, range(1, 2)) if bench.size is data.QUICK else (20, range(101, 106))
    plays = []
    for seed in seeds:
        with bench.scratch() as folder, played(folder, sequences, nights, seed) as ci:
            plays.append(ci)
    yield from rows_of(plays)
