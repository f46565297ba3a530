#!/usr/bin/python3
"""Score the exporter's alerts on made-up histories, and compare them with those of a simple rule.

For each seed this simulates a history, replays it, and compares the alerts with the events that were planted. It prints
a Markdown table, and exits 1 if the exporter misses a target.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from simulation.history import Settings, simulate
from simulation.obvious_rule import second_failure_alerts
from simulation.reports import Json
from simulation.scoring import AT_LEAST, AT_MOST, Score, missed_targets, score_alerts


def replay(exporter: Path, history: Path) -> list[Json]:
    sources = [f"--source={hardware}={history / hardware}" for hardware in ("nvidia", "amd")]
    command = [str(exporter), "replay", "--format=json", "--log.level=warn", *sources]
    alerts: list[Json] = json.loads(subprocess.check_output(command))
    return alerts


def span(name: str, scores: list[dict[str, Score]]) -> str:
    """The lowest and the highest value over the seeds."""
    values = [value for score in scores if (value := score[name].value) is not None]
    if not values:
        return "no such event"
    low, high = (f"{value:.1%}" if name in AT_LEAST else f"{value:.2f}" for value in (min(values), max(values)))
    return low if low == high else f"{low} to {high}"


def print_table(ours: list[dict[str, Score]], obvious: list[dict[str, Score]]) -> None:
    print("| Score | Target | Exporter | Two failures after five passes |\n|---|---|---|---|")
    for name in ours[0]:
        target = f"at least {AT_LEAST[name]:.0%}" if name in AT_LEAST else f"at most {AT_MOST[name]}"
        theirs = span(name, obvious) if "regressions" in name or "breaks" in name else ""
        print(f"| {name.replace('_', ' ')} | {target} | {span(name, ours)} | {theirs} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--exporter", type=Path, default=Path("build/release/tcid_exporter"))
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--days", type=int, default=180)
    parser.add_argument("--models", type=int, default=100)
    parser.add_argument("--collated", action="store_true", help="takes about 2 GB of temporary files at a time")
    args = parser.parse_args()

    ours, obvious = [], []
    for seed in args.seeds:
        with tempfile.TemporaryDirectory() as folder:
            settings = Settings(args.days, args.models, seed, collated=args.collated, compact=True)
            truth = simulate(Path(folder), settings)
            ours.append(score_alerts(truth, replay(args.exporter.absolute(), Path(folder))))
            obvious.append(score_alerts(truth, second_failure_alerts(Path(folder))))
        for name, score in missed_targets(ours[-1]).items():
            print(f"seed {seed} misses {name} with {score.value:.3f}: {score.wrong}", file=sys.stderr)

    print_table(ours, obvious)
    return 1 if any(map(missed_targets, ours)) else 0


if __name__ == "__main__":
    sys.exit(main())
